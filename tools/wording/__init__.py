"""Measures how free wording is read."""
