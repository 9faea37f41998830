"""A take, planned, as plain data."""
