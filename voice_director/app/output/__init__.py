"""What is made of a take: exports, boards, animatics and bakes."""
