"""How each kind of verb is played. Each takes a body and its surroundings, and returns an `Outcome`."""
