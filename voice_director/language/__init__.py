"""Words to directions, and directions back to standard wording."""
