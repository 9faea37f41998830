"""Typed directions, the take, and the rules of Live and Block."""
