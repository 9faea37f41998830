"""Where an order is aimed, and where to stand for it."""
