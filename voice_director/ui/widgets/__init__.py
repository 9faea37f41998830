"""What the panels and the overlays are made of."""
