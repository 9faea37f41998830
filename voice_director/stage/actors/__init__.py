"""A performance as Blender data: strips, contacts, face, props and sound."""
