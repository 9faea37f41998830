"""The pieces of a set, and how each is used."""
