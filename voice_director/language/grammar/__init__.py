"""What can be said: grammar files, compiled to one graph of words."""
