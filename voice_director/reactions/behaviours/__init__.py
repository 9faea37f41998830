"""State machines in data files."""
