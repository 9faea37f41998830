"""Following what the animator drags, renames and reshapes."""
