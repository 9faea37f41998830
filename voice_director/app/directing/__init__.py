"""What changes a take: directions, commands, edits, casting and taught clips."""
