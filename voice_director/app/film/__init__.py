"""A screenplay staged as a film of several scenes, and the whole of it handed over."""
