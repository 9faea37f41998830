"""Reads conditions and sums into a tree. A `Syntax` says how one language writes them; what they mean is its affair."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from ..base.errors import DirectorError
from ..base.typed_text import key_of, straight

NAME = r"[^\W\d]\w*"
Constant = str | float | bool | None


@dataclass(frozen=True)
class Syntax:
    """An operator with a higher number binds tighter."""

    token: re.Pattern[str]  # Where a group matches, the rest is passed over.
    synonyms: Mapping[str, str]  # of one token, or of two with a space between
    constants: Mapping[str, Constant]
    prefix: Mapping[str, int]
    infix: Mapping[str, int]
    most_characters: int
    most_pieces: int
    most_depth: int
    unchained: Collection[str] = ()  # operators that may not follow one another, as in "1 < a < 3"
    escapes: bool = False  # whether a backslash in quotes stands for the character after it
    lists: bool = False  # whether it has [lists] and (x, y) places


@dataclass(frozen=True)
class Vocabulary:
    """`functions` gives how many arguments each takes."""

    names: Collection[str]
    parts: Collection[str]
    functions: Mapping[str, int]


@dataclass(frozen=True)
class Term:
    kind: Literal["constant", "name", "part", "function", "prefix", "operator", "list"]
    word: str = ""
    terms: tuple["Term", ...] = ()
    value: Constant = None
    depth: int = 0

    @property
    def names(self) -> frozenset[str]:
        return frozenset([self.word] if self.kind == "name" else ()).union(*(term.names for term in self.terms))


def parse(text: str, syntax: Syntax, vocabulary: Vocabulary | None = None) -> Term:
    """With no vocabulary any name will do, and there are no parts or functions."""
    if len(text) > syntax.most_characters:
        raise DirectorError(f"there are more than the limit of {syntax.most_characters} characters")
    if len(words := _words(straight(text), syntax)) > syntax.most_pieces:
        raise DirectorError(f"there are more than the limit of {syntax.most_pieces} pieces")
    parser = _Parser(words, syntax, vocabulary)
    term = parser.term(0, 0)
    parser.expect("")
    return term


def unknown(what: str, word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:80], known, 1)
    hint = f'did you mean "{close[0]}"?' if close else f"there are {', '.join(list(known)[:30])}"
    return f'unknown {what} "{word[:80]}"; {hint}'


def _words(text: str, syntax: Syntax) -> list[str]:
    words: list[str] = []
    for found in syntax.token.finditer(text):
        token = found[found.lastindex or 0]
        word = token if token[0] in "\"'" else key_of(token) or token
        if words and ((pair := f"{words[-1]} {word}") in syntax.synonyms or pair in syntax.infix):
            words[-1] = pair
        else:
            words.append(word)
    return [syntax.synonyms.get(word, word) for word in words]


def _known(what: str, word: str, known: Collection[str]) -> str:
    if word not in known:
        raise DirectorError(unknown(what, word, known))
    return word


class _Parser:
    def __init__(self, words: list[str], syntax: Syntax, vocabulary: Vocabulary | None) -> None:
        self._syntax, self._vocabulary = syntax, vocabulary
        self._ahead = ["", *reversed(words)]

    def term(self, binding: int, depth: int) -> Term:
        self._check_depth(depth)
        term, sign = self._operand(depth + 1), ""
        while self._vocabulary and self._takes("."):
            term = self._joined("part", _known("part", self._next(), self._vocabulary.parts), term)
        while (tighter := self._syntax.infix.get(self._ahead[-1], 0)) > binding:
            before, sign = sign, self._next()
            if before in self._syntax.unchained and sign in self._syntax.unchained:
                raise DirectorError('compare two things at a time, as in "1 < a and a < 3"')
            term = self._joined("operator", sign, term, self.term(tighter, depth + 1))
        return term

    def expect(self, word: str) -> None:
        if self._ahead[-1] != word:
            wanted, found = (f'"{each[:80]}"' if each else "the end" for each in (word, self._ahead[-1]))
            raise DirectorError(f"expected {wanted} and found {found}")
        self._ahead.pop()

    def _operand(self, depth: int) -> Term:
        word, syntax = self._next(), self._syntax
        if word in syntax.prefix:
            return self._joined("prefix", word, self.term(syntax.prefix[word], depth))
        if word == "[" and syntax.lists:
            return self._joined("list", "", *self._terms("]", depth))
        if word == "(":
            return self._bracketed(depth)
        if re.fullmatch(r"\d*\.?\d+", word):
            return Term("constant", value=float(word))
        if word[0] in "\"'":
            if len(word) == 1:
                raise DirectorError("a quote is not closed")
            return Term("constant", value=re.sub(r"\\(.)", r"\1", word[1:-1]) if syntax.escapes else word[1:-1])
        if word in syntax.constants:
            return Term("constant", value=syntax.constants[word])
        if word in syntax.infix or not re.fullmatch(NAME, word):
            raise DirectorError(f'expected a value and found "{word}"')
        return self._named(word, self._vocabulary, depth) if self._vocabulary else Term("name", word)

    def _bracketed(self, depth: int) -> Term:
        if not self._syntax.lists:
            inner = self.term(0, depth)
            self.expect(")")
            return inner
        if len(terms := self._terms(")", depth)) not in (1, 2):
            raise DirectorError("a place is two numbers, as in (3, -2); a list goes in square brackets")
        return terms[0] if len(terms) == 1 else self._joined("function", "place", *terms)

    def _named(self, word: str, vocabulary: Vocabulary, depth: int) -> Term:
        if not self._takes("("):
            return Term("name", _known("value", word, vocabulary.names))
        wanted = vocabulary.functions[_known("function", word, vocabulary.functions)]
        if len(terms := self._terms(")", depth)) != wanted:
            raise DirectorError(f'"{word}" takes {wanted} in its brackets, and has {len(terms)}')
        return self._joined("function", word, *terms)

    def _terms(self, closing: str, depth: int) -> list[Term]:
        terms = []
        while self._ahead[-1] != closing:
            terms.append(self.term(0, depth))
            if not self._takes(","):
                break
        self.expect(closing)
        return terms

    def _joined(self, kind: Literal["part", "function", "prefix", "operator", "list"], word: str, *terms: Term) -> Term:
        depth = 1 + max((term.depth for term in terms), default=0)
        self._check_depth(depth)
        return Term(kind, word, terms, depth=depth)

    def _check_depth(self, depth: int) -> None:
        if depth > self._syntax.most_depth:
            raise DirectorError(f"brackets or operators go deeper than the limit of {self._syntax.most_depth}")

    def _next(self) -> str:
        if not self._ahead[-1]:
            raise DirectorError("a value is missing at the end")
        return self._ahead.pop()

    def _takes(self, word: str) -> bool:
        return self._ahead[-1] == word and bool(self._ahead.pop())
