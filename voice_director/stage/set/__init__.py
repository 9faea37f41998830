"""Reading the user's set, and making our own pieces of it."""
