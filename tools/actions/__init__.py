"""Every action, played in a small scene of its own, to be measured and drawn."""
