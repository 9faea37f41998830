"""Voice against the panel, as a model and not a user study: `python -m tools.compare_interfaces`."""
