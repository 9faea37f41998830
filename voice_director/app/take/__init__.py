"""The scene's take, kept in step with its animation, the playhead and Blender's undo."""
