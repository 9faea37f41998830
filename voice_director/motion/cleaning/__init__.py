"""Raw motion made into a clip that loops, stands on the floor and travels straight."""
