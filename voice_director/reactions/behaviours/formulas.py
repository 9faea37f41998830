"""How a behaviour writes conditions and sums. They have no loops, and reach nothing but the names they are given."""

import re

from ...base import limits
from ...base.errors import DirectorError
from ..expression_parser import NAME, Syntax, Term, Vocabulary, parse

_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "in", "not in")
_SYNTAX = Syntax(
    token=re.compile(rf"""\d+(?:\.\d+)?|\.\d+|{NAME}|"[^"]*"|'[^']*'|[<>=!]=|\S"""),
    synonyms={"==": "=", "is": "=", "is not": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*"},
    constants={"true": True, "false": False, "nothing": None},
    prefix={"not": 3, "-": 7},
    infix={"or": 1, "and": 2, **dict.fromkeys(_COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "%": 6},
    most_characters=limits.FORMULA_CHARACTERS,
    most_pieces=limits.FORMULA_CHARACTERS,
    most_depth=limits.FORMULA_DEPTH,
    unchained=_COMPARISONS,
    lists=True,
)
KEYWORDS = ("and", "or", "not", "in", "is", *_SYNTAX.constants)


def read_formula(text: str, vocabulary: Vocabulary) -> Term:
    try:
        return parse(text, _SYNTAX, vocabulary)
    except DirectorError as error:
        raise DirectorError(f"in this formula, {error.cause}") from None
