"""Notes on a take that has been staged: which beat or shot is meant, and how the take changes."""
