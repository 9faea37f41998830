"""Reads free English wording, and resolves it at once into the directions of the grammar."""
