"""The add-on's preferences and downloads."""
