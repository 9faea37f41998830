"""Staging a whole file at once, with no window, as the command line does."""
