"""What hangs on the beats, and moves with them: shots and their numbers, and the animator's own work."""
