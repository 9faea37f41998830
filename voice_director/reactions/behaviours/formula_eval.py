"""Works formulas out, within a budget. Sums on `nothing` give nothing, so that a missing visitor is no error."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from ...base import limits
from ...base.errors import DirectorError
from ..expression_parser import Term
from .lines_game import best_move, has_line
from .senses import Senses
from .values import Value, Who, depth_of, kind_of, listed, number, size_of

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": operator.mod}
_NUMBER, _PLACE = "a number", "a place"
_SENSIBLE = {
    *((_NUMBER, sign, _NUMBER) for sign in _SUMS),
    *((_PLACE, sign, _PLACE) for sign in "+-"),
    *((_PLACE, sign, _NUMBER) for sign in "*/"),
    (_NUMBER, "*", _PLACE),
}
_DEAR = {"best_move": limits.FORMULA_WORK // 5, "near": limits.ACTORS, "thing": limits.PIECES}


def _grid_way(step: complex) -> complex:
    if abs(step.real) > abs(step.imag):
        return complex(math.copysign(1, step.real), 0)
    return complex(0, 1 if step.imag > 0 else -1)


def _item(items: tuple[Value, ...], position: float) -> Value:
    return items[int(position) - 1] if 1 <= position < len(items) + 1 else None


# Each argument is a (n)umber, (p)lace, (l)ist, list of (L)ists, or (t)ext. (s) is the senses, unasked.
_FUNCTIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "place": ("nn", complex),
    "distance": ("pp", lambda a, b: abs(a - b)),
    "grid_way": ("p", _grid_way),
    "left_of": ("p", lambda way: way * 1j),
    "along": ("pp", lambda step, way: (step * way.conjugate()).real / abs(way) if way else 0),
    "min": ("nn", min),
    "max": ("nn", max),
    "clamp": ("nnn", lambda value, low, high: min(max(value, low), high)),
    "abs": ("n", abs),
    "round": ("n", lambda value: math.floor(value + 0.5)),
    "count": ("l", len),
    "item": ("ln", _item),
    "actor": ("st", Senses.actor),
    "thing": ("st", Senses.thing),
    "has_line": ("lL", has_line),
    "best_move": ("llL", best_move),
}
FUNCTIONS = {"if": 3, "near": 1} | {name: len(kinds.lstrip("s")) for name, (kinds, _) in _FUNCTIONS.items()}


class Reckoner:
    """`names` are read afresh each time. `work` is what is left of the budget."""

    def __init__(self, names: Mapping[str, Value], senses: Senses) -> None:
        self._names, self._senses = names, senses
        self.work = limits.FORMULA_WORK

    def value(self, term: Term) -> Value:
        value = self._value(term)
        self.work -= size_of(value) + (_DEAR.get(term.word, 0) if term.kind == "function" else 0)
        if self.work < 0:
            raise DirectorError(f"the formulas take more than the limit of {limits.FORMULA_WORK} steps in one tick")
        return value

    def holds(self, term: Term) -> bool:
        """Nothing, false, 0 and an empty list do not. Any place does, even (0, 0)."""
        value = self.value(term)
        return isinstance(value, complex) or bool(value)

    def _value(self, term: Term) -> Value:
        word, terms = term.word, term.terms
        match term.kind, word:
            case "constant", _:
                return term.value
            case "name", _:
                return self._names[word]
            case "list", _:
                if depth_of(items := tuple(map(self.value, terms))) > limits.FORMULA_DEPTH:
                    raise DirectorError(f"this list goes deeper than the limit of {limits.FORMULA_DEPTH} lists")
                return items
            case "part", _:
                return self._senses.part(self.value(terms[0]), word)
            case "prefix", "not":
                return not self.holds(terms[0])
            case "prefix", _:
                return self._operated("*", -1.0, self.value(terms[0]))
            case "operator", "and" | "or":
                return (all if word == "and" else any)(map(self.holds, terms))
            case "operator", _:
                return self._operated(word, *map(self.value, terms))
            case "function", "if":
                return self.value(terms[1] if self.holds(terms[0]) else terms[2])
            case "function", "near":
                return self._near(number(self.value(terms[0])))
        return self._applied(word, [self.value(each) for each in terms])

    def _operated(self, sign: str, left: Value, right: Value) -> Value:
        if sign in ("=", "!="):
            return (left == right) == (sign == "=")
        if sign in ("in", "not in"):
            return (right is not None and left in listed(right)) == (sign == "in")
        if sign in _ORDERS:
            return left is not None and right is not None and bool(_ORDERS[sign](number(left), number(right)))
        if isinstance(left, tuple) and isinstance(right, tuple) and sign in "+-":
            dropped = set(right)
            return left + right if sign == "+" else tuple(item for item in left if item not in dropped)
        left, right = (self._senses.place(each) if isinstance(each, Who) else each for each in (left, right))
        if left is None or right is None:
            return None
        if (kind_of(left), sign, kind_of(right)) not in _SENSIBLE:
            raise DirectorError(f"{kind_of(left)} {sign} {kind_of(right)} makes no sense")
        if sign in "/%" and not right:
            raise DirectorError("this divides by zero")
        result: Value = _SUMS[sign](left, right)
        return result

    def _applied(self, name: str, values: list[Value]) -> Value:
        kinds, function = _FUNCTIONS[name]
        given = [self._as(kind, value) for kind, value in zip(kinds.lstrip("s"), values, strict=True)]
        result: Value = None if None in given else function(*[self._senses] * kinds.count("s"), *given)
        return result

    def _as(self, kind: str, value: Value) -> Value:
        if value is None or kind == "p":
            return self._senses.place(value)
        if kind == "t":
            if not isinstance(value, str):
                raise DirectorError(f"expected a name in quotes, and found {kind_of(value)}")
            return value
        return number(value) if kind == "n" else listed(value) if kind == "l" else tuple(map(listed, listed(value)))

    def _near(self, metres: float) -> Value:
        me = self._names["me"]
        return tuple(who for who in self._senses.near(self._senses.place(me) or 0, metres) if who != me)
