"""The panels that render and bake."""
