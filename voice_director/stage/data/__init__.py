"""Blender's data-blocks and files, as we read and write them."""
