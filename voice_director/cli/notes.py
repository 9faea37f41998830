"""How the commands tell what was not done to the letter."""

import sys


def note(text: str, line: int | None = None) -> None:
    print(f"Note{f' (line {line})' if line else ''}: {text}", file=sys.stderr)
