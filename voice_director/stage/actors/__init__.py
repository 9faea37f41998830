"""A performance as Blender data: strips, contacts, props and sound."""
