"""Storyboard pages, shot lists and subtitles, from plain data."""
