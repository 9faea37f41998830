"""What can be told from bare triangles."""
