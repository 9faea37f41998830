"""The speed targets, measured in one run: `python -m tools.benchmark`."""
