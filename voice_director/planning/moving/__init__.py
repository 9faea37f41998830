"""Getting a body from one spot to another, round the set and round other people."""
