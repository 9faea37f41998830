"""A screenplay to takes: its files, its cast, what its prose means, a plain set, and blocking."""
