"""The Verb records, and the graph of postures that they start and end in."""
