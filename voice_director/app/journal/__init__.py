"""Unsaved takes, kept on disk against a crash."""
