"""Sound as arrays, from files and microphones."""
