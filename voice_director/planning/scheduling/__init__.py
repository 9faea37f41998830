"""When each order is played, and by whom: the one part of planning that holds state."""
