"""What is drawn over the 3D viewport, and the operators that follow its events."""
