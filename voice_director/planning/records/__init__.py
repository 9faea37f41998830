"""What actors have been told, what they have played, and what has become of the props."""
