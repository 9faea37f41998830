"""Rotations, curves, filters and key fitting."""
