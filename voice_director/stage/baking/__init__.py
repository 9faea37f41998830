"""Baking a take to plain actions, and releasing the scene."""
