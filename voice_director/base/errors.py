"""The one kind of failure that is shown to users as a message, never as a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class DirectorError(Exception):
    """Something the user can put right. Reads as `FILE, line N: cause`, with as much of the place as is known."""

    def __init__(self, cause: str, file: object = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        if self.file is None:
            return f"line {self.line}: {self.cause}" if self.line else self.cause
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """An error that does not yet say where it is gets this line."""
    try:
        yield
    except DirectorError as error:
        if error.file or error.line:
            raise
        raise DirectorError(error.cause, line=line) from None
