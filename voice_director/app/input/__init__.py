"""From speech, typing and the pointer to whole directions."""
