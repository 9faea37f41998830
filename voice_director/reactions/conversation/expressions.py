"""The language of `cond` and `expr`: values, names, comparisons and sums. It has no calls, so it can run nothing."""

import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, plain
from ..elements import Element
from ..expression_parser import NAME, Constant, Syntax, Term, parse

Value = Constant
Values = Mapping[str, Value]

_SCOPE = r"(?:(?:application|document|dialog)\.)?"
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SYNTAX = Syntax(
    token=re.compile(
        rf"""'(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" | \d+(?:\.\d+)? | [=!]==? | [<>]=? | && | \|\|
        | {_SCOPE}({NAME})(?:\$\.(?:utterance|interpretation))? | \S""",
        re.VERBOSE | re.IGNORECASE,
    ),
    synonyms={"and": "&&", "or": "||", "not": "!", "===": "==", "=": "==", "!==": "!="},
    constants={"true": True, "false": False, "undefined": None, "null": None},
    prefix={"!": 2, "-": 6},
    infix={"||": 1, "&&": 2, "==": 3, "!=": 3, **dict.fromkeys(_ORDER, 4), "+": 5, "-": 5},
    most_characters=limits.SPEECH_CHARACTERS,
    most_pieces=limits.EXPRESSION_PIECES,
    most_depth=2 * limits.EXPRESSION_PIECES,  # No more than the pieces can reach.
    escapes=True,
)
_ALLOWED = (
    "it may have names, 'text', numbers, true, false, ==, !=, <, >, +, -, and, or, not and brackets; no code is run"
)


@dataclass(frozen=True)
class Expression:
    worked: Callable[[Values], Value]
    names: frozenset[str] = frozenset()


def constant(value: Value) -> Expression:
    return Expression(lambda _: value)


def name_in(text: str, element: Element) -> str:
    """A variable's name as it is looked up."""
    if not (found := re.fullmatch(rf"{_SCOPE}({NAME})", key_of(text))):
        raise element.error(f'{element.named} needs a name of letters, figures and _, and has "{text[:80]}"')
    return found[1]


def spoken(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.10g}" if isinstance(value, float) else value or ""


def read_expression(text: str, element: Element) -> Expression:
    # An apostrophe within a word does not close a quote.
    cleaned = re.sub(r"(?<=\w)’(?=\w)", r"\\'", unicodedata.normalize("NFC", plain(text))).rstrip("; \t\n")
    try:
        term = parse(cleaned, _SYNTAX)
    except DirectorError as error:
        raise element.error(f'in "{text[:80]}", {error.cause}; {_ALLOWED}') from None
    return Expression(lambda values: _worked(term, values, element), term.names)


def _worked(term: Term, values: Values, element: Element) -> Value:
    if not term.terms:
        return values.get(term.word) if term.kind == "name" else term.value
    first, *others = (_worked(each, values, element) for each in term.terms)
    if term.kind == "prefix":
        return not first if term.word == "!" else _apply(0.0, "-", first)
    value = _apply(first, term.word, others[0])
    if isinstance(value, str) and len(value) > limits.SPEECH_CHARACTERS:
        raise element.error(f"a value has grown past the limit of {limits.SPEECH_CHARACTERS} characters")
    return value


def _apply(left: Value, sign: str, right: Value) -> Value:
    if sign in ("&&", "||"):
        return (left and right) if sign == "&&" else (left or right)
    if sign in ("==", "!="):
        return (_compared(left, right) == _compared(right, left)) == (sign == "==")
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        return spoken(left) + spoken(right)
    first, second = _number(left), _number(right)
    if first is None or second is None:
        return None
    return _ORDER[sign](first, second) if sign in _ORDER else first + second if sign == "+" else first - second


def _number(value: Value) -> float | None:
    if isinstance(value, str):
        return float(value) if re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", value) else None
    return float(value or 0)


def _compared(value: Value, other: Value) -> Value:
    """Text is the same whatever its case, accents and punctuation, since it stands for something said."""
    if not isinstance(value, str):
        return value
    if (number := _number(value)) is not None:
        return number
    words = "".join(each for each in unicodedata.normalize("NFKD", value.casefold()) if each.isalnum()) or value
    truths = {"yes": True, "true": True, "no": False, "false": False}
    return truths.get(words, words) if isinstance(other, bool) else words
