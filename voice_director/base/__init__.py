"""Errors, limits, and reading and writing files."""
