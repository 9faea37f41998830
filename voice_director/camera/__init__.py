"""Shots, camera moves and coverage."""
