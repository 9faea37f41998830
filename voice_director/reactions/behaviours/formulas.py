"""Reads the small language of conditions and sums. It has no loops, and reaches nothing but the names it is given."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, straight
from .values import Value

NAME = r"[^\W\d]\w*"
CONSTANTS: dict[str, Value] = {"true": True, "false": False, "nothing": None}
_TOKEN = re.compile(rf"""\d+(?:\.\d+)?|\.\d+|{NAME}|"[^"]*"|'[^']*'|[<>=!]=|\S""")
_NOT, _COMPARING, _SIGN = 3, 4, 7
_BINDING = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">=", "in", "not in"), _COMPARING),
    **dict.fromkeys("+-", 5),
    **dict.fromkeys("*/%", 6),
}
_SAME_AS = {"==": "=", "is": "=", "is not": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*"}
KEYWORDS = ("and", "or", "not", "in", "is", *CONSTANTS)


@dataclass(frozen=True)
class Term:
    kind: Literal["constant", "name", "part", "function", "operator", "list"]
    word: str = ""
    terms: tuple["Term", ...] = ()
    value: Value = None
    depth: int = 0


@dataclass(frozen=True)
class Vocabulary:
    """`functions` gives how many arguments each takes."""

    names: Collection[str]
    parts: Collection[str]
    functions: Mapping[str, int]


def read_formula(text: str, vocabulary: Vocabulary) -> Term:
    if len(text) > limits.FORMULA_CHARACTERS:
        raise DirectorError(f"this formula is longer than the limit of {limits.FORMULA_CHARACTERS} characters")
    reader = _Reader(straight(text), vocabulary)
    term = reader.term(0, 0)
    reader.expect("")
    return term


def unknown(what: str, word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:80], known, 1)
    hint = f'did you mean "{close[0]}"?' if close else f"there are {', '.join(list(known)[:30])}"
    return f'unknown {what} "{word[:80]}"; {hint}'


def _term(kind: Literal["part", "function", "operator", "list"], word: str, *terms: Term) -> Term:
    depth = 1 + max((term.depth for term in terms), default=0)
    _check_depth(depth)
    return Term(kind, word, terms, depth=depth)


def _check_depth(depth: int) -> None:
    if depth > limits.FORMULA_DEPTH:
        raise DirectorError(f"this formula goes deeper than the limit of {limits.FORMULA_DEPTH} brackets or operators")


class _Reader:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        words: list[str] = []
        for token in _TOKEN.findall(text):
            word = token if token[0] in "\"'" else key_of(token) or token
            if words and (words[-1], word) in (("not", "in"), ("is", "not")):
                word = f"{words.pop()} {word}"
            words.append(word)
        self._ahead = ["", *(_SAME_AS.get(word, word) for word in reversed(words))]

    def term(self, binding: int, depth: int) -> Term:
        _check_depth(depth)
        term, compared = self._operand(depth + 1), False
        while self._takes("."):
            term = _term("part", self._known("part", self._next(), self._vocabulary.parts), term)
        while (tighter := _BINDING.get(self._ahead[-1], 0)) > binding:
            if compared and tighter == _COMPARING:
                raise DirectorError('compare two things at a time, as in "1 < a and a < 3"')
            compared = tighter == _COMPARING
            term = _term("operator", self._next(), term, self.term(tighter, depth + 1))
        return term

    def expect(self, word: str) -> None:
        if self._ahead[-1] != word:
            wanted, found = (f'"{each[:80]}"' if each else "the end" for each in (word, self._ahead[-1]))
            raise DirectorError(f"in this formula, expected {wanted} and found {found}")
        self._ahead.pop()

    def _operand(self, depth: int) -> Term:
        word = self._next()
        if word == "not":
            return _term("operator", "not", self.term(_NOT, depth))
        if word == "-":
            return _term("operator", "*", Term("constant", value=-1.0), self.term(_SIGN, depth))
        if word == "[":
            return _term("list", "", *self._terms("]", depth))
        if word == "(":
            if len(terms := self._terms(")", depth)) not in (1, 2):
                raise DirectorError("a place is two numbers, as in (3, -2); a list goes in square brackets")
            return terms[0] if len(terms) == 1 else _term("function", "place", *terms)
        if re.fullmatch(r"\d*\.?\d+", word):
            return Term("constant", value=float(word))
        if word[0] in "\"'" and len(word) > 1:
            return Term("constant", value=word[1:-1])
        if word in CONSTANTS:
            return Term("constant", value=CONSTANTS[word])
        if word in KEYWORDS or not re.fullmatch(NAME, word):
            raise DirectorError(f'in this formula, expected a value and found "{word}"')
        if not self._takes("("):
            return Term("name", self._known("value", word, self._vocabulary.names))
        wanted = self._vocabulary.functions[self._known("function", word, self._vocabulary.functions)]
        if len(terms := self._terms(")", depth)) != wanted:
            raise DirectorError(f'"{word}" takes {wanted} in its brackets, and has {len(terms)}')
        return _term("function", word, *terms)

    def _terms(self, closing: str, depth: int) -> list[Term]:
        terms = []
        while self._ahead[-1] != closing:
            terms.append(self.term(0, depth))
            if not self._takes(","):
                break
        self.expect(closing)
        return terms

    def _next(self) -> str:
        if not self._ahead[-1]:
            raise DirectorError("this formula ends too soon")
        return self._ahead.pop()

    def _takes(self, word: str) -> bool:
        return self._ahead[-1] == word and bool(self._ahead.pop())

    @staticmethod
    def _known(what: str, word: str, known: Collection[str]) -> str:
        if word not in known:
            raise DirectorError(unknown(what, word, known))
        return word
