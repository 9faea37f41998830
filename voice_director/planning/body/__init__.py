"""One actor's body through time: root, strips, hands and planted feet."""
