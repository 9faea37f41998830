"""What the add-on holds and knows: the session, the status, the scene's flags and the preferences."""
