"""What a behaviour's formulas work with. A place is a complex number, a list is a tuple, and None is `nothing`."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ...base import limits
from ...base.errors import DirectorError

_LARGEST = 1e9


@dataclass(frozen=True)
class Who:
    """Somebody or something that moves about. A visitor who is no actor has no name, and a number if on camera."""

    kind: Literal["actor", "thing", "visitor"]
    name: str = ""
    number: int | None = None


Value: TypeAlias = "bool | float | complex | str | Who | tuple[Value, ...] | None"


def kind_of(value: Value) -> str:
    if isinstance(value, Who):
        return "a thing" if value.kind == "thing" else "somebody"
    kinds = {bool: "true or false", complex: "a place", str: "text", tuple: "a list", type(None): "nothing"}
    return kinds.get(type(value), "a number")


def number(value: Value) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise DirectorError(f"expected a number, and found {kind_of(value)}")
    return value


def listed(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, tuple):
        raise DirectorError(f"expected a list, and found {kind_of(value)}")
    return value


def size_of(value: Value) -> int:
    """Refuses a value that has grown out of bounds."""
    if isinstance(value, int | float | complex) and not abs(value) <= _LARGEST:
        raise DirectorError(f"this comes to more than the limit of {_LARGEST:,.0f}")
    size = 1 + sum(map(size_of, value)) if isinstance(value, tuple) else 1
    if size > limits.VALUE_ITEMS + 1:
        raise DirectorError(f"this list has grown past the limit of {limits.VALUE_ITEMS} items")
    return size


def depth_of(value: Value) -> int:
    return 1 + max(map(depth_of, value), default=0) if isinstance(value, tuple) else 0


def in_words(value: Value) -> str:
    """As an actor says it."""
    if isinstance(value, tuple):
        return ", ".join(map(in_words, value))
    if isinstance(value, Who):
        return value.name or "visitor"
    if isinstance(value, complex):
        return in_words((value.real, value.imag))
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "nothing"}[value]
    return value if isinstance(value, str) else f"{round(value, 2) + 0.0:.12g}"
