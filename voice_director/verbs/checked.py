"""Makes a record of a TOML table, holding each value to the type of its field."""

from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from ..base.errors import DirectorError

_Record = TypeVar("_Record")


def record_of(kind: type[_Record], table: Any, **given: Any) -> _Record:
    """`given` are the fields that the table does not hold. An error names neither the file nor the record."""
    known = {each.name: each for each in fields(kind) if each.name not in given}  # type: ignore[arg-type]
    if not isinstance(table, dict):
        raise DirectorError(f"expected a table of {', '.join(known)}")
    if unknown := sorted(table.keys() - known.keys()):
        raise DirectorError(f"“{unknown[0]}” is not one of {', '.join(known)}")
    if lacking := [name for name, each in known.items() if each.default is MISSING and name not in table]:
        raise DirectorError(f"“{lacking[0]}” is missing")
    return kind(**given, **{name: _value(name, known[name].type, value) for name, value in table.items()})


def _value(name: str, wanted: Any, value: Any) -> Any:
    origin, options = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):  # with None, which TOML cannot write
        return _value(name, options[0], value)
    if origin is tuple:
        return tuple(_value(name, options[0], each) for each in (value if isinstance(value, list) else [value]))
    if origin is Literal:
        if value not in options:
            raise DirectorError(f"{name} must be one of {', '.join(options)}, not “{value}”")
        return value
    if isinstance(wanted, type) and is_dataclass(wanted):
        return record_of(wanted, value)
    if type(value) not in ((int, float) if wanted is float else (wanted,)):
        described = {bool: "true or false", str: "text in quotes"}.get(wanted, "a number")
        raise DirectorError(f"{name} must be {described}")
    return value
