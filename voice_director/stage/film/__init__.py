"""The Blender scenes of a screenplay, and the sets that they share."""
