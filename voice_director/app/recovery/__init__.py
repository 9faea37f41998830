"""What stands between a crash and lost work, on top of the journal: autosave, the offer and the restoring."""
