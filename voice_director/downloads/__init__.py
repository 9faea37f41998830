"""Fetching what the add-on may use but does not ship."""
