"""Measures how well the audience is seen."""
