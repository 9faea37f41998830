"""The graph of the steps in downloaded clips, and the search of it."""
