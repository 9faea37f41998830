"""The language of `cond` and `expr`: values, names, comparisons and sums. It has no calls, so it can run nothing."""

import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, plain, straight
from ..elements import Element

Value = str | float | bool | None
Values = Mapping[str, Value]
_Worked = Callable[[Values], Value]

_NAME = r"[^\W\d]\w*"
_SCOPE = r"(?:(?:application|document|dialog)\.)?"
_TOKEN = re.compile(
    rf"""\s*(?: (?P<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*") | (?P<number>\d+(?:\.\d+)?)
        | {_SCOPE}(?P<name>{_NAME})(?:\$\.(?:utterance|interpretation))? | (?P<sign>[=!]==?|[<>]=?|&&|\|\||\S))""",
    re.VERBOSE | re.IGNORECASE,
)
_SYNONYMS = {"and": "&&", "or": "||", "not": "!", "===": "==", "=": "==", "!==": "!="}
_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "undefined": None, "null": None}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BINDS = {"||": 1, "&&": 2, "==": 3, "!=": 3, **dict.fromkeys(_ORDER, 4), "+": 5, "-": 5}
_ALLOWED = (
    "it may have names, 'text', numbers, true, false, ==, !=, <, >, +, -, and, or, not and brackets; no code is run"
)


@dataclass(frozen=True)
class Expression:
    worked: _Worked
    names: frozenset[str] = frozenset()


def constant(value: Value) -> Expression:
    return Expression(lambda _: value)


def name_in(text: str, element: Element) -> str:
    """A variable's name as it is looked up."""
    if not (found := re.fullmatch(rf"{_SCOPE}({_NAME})", key_of(text))):
        raise element.error(f'{element.named} needs a name of letters, figures and _, and has "{text[:80]}"')
    return found[1]


def spoken(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.10g}" if isinstance(value, float) else value or ""


def read_expression(text: str, element: Element) -> Expression:
    try:
        reader = _Reader(text, element)
        worked = reader.expression(0)
        if reader.tokens:
            raise DirectorError(f'"{reader.tokens[-1][1]}" is out of place')
    except DirectorError as error:
        raise element.error(f'in "{text[:80]}", {error.cause}; {_ALLOWED}') from None
    return Expression(worked, frozenset(reader.names))


class _Reader:
    def __init__(self, text: str, element: Element) -> None:
        self.names: set[str] = set()
        self.tokens: list[tuple[str, str]] = []  # the next one last
        self._element = element
        if len(text) > limits.SPEECH_CHARACTERS:
            raise DirectorError(f"there are more than the limit of {limits.SPEECH_CHARACTERS} characters")
        text = re.sub(r"(?<=\w)’(?=\w)", r"\\'", unicodedata.normalize("NFC", plain(text)))
        for found in _TOKEN.finditer(straight(text).rstrip("; \t\n")):
            kind = found.lastgroup or ""
            sign = _SYNONYMS.get(found[kind].lower())
            self.tokens.insert(0, ("sign", sign) if sign else (kind, found[kind]))
        if len(self.tokens) > limits.EXPRESSION_PIECES:
            raise DirectorError(f"there are more than the limit of {limits.EXPRESSION_PIECES} pieces")

    def expression(self, tighter_than: int) -> _Worked:
        left = self._operand()
        while self.tokens and _BINDS.get(self.tokens[-1][1], 0) > tighter_than:
            sign = self.tokens.pop()[1]
            left = self._joined(left, sign, self.expression(_BINDS[sign]))
        return left

    def _operand(self) -> _Worked:
        if not self.tokens:
            raise DirectorError("a value is missing at the end")
        kind, text = self.tokens.pop()
        if kind == "text":
            return constant(re.sub(r"\\(.)", r"\1", text[1:-1])).worked
        if kind == "number":
            return constant(float(text)).worked
        if kind == "name":
            if (name := key_of(text)) in _CONSTANTS:
                return constant(_CONSTANTS[name]).worked
            self.names.add(name)
            return lambda values: values.get(name)
        if text == "!":
            denied = self.expression(_BINDS["&&"])
            return lambda values: not denied(values)
        if text == "-":
            return self._joined(constant(0.0).worked, "-", self._operand())
        if text != "(":
            raise DirectorError("a quote is not closed" if text in "'\"" else f'"{text}" is out of place')
        inner = self.expression(0)
        if not self.tokens or self.tokens.pop()[1] != ")":
            raise DirectorError("a bracket is not closed")
        return inner

    def _joined(self, left: _Worked, sign: str, right: _Worked) -> _Worked:
        def worked(values: Values) -> Value:
            value = _apply(left(values), sign, right(values))
            if isinstance(value, str) and len(value) > limits.SPEECH_CHARACTERS:
                raise self._element.error(f"a value has grown past the limit of {limits.SPEECH_CHARACTERS} characters")
            return value

        return worked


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
