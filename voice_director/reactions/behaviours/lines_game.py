"""Games in which two take squares in turn, and the first to hold a whole line wins."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ...base import limits
from ...base.errors import DirectorError
from .values import Value

_MOST_LINES = 50
Squares = Sequence[Value]


def has_line(held: Squares, lines: Sequence[Squares]) -> bool:
    squares = set(held)
    return any(line and squares.issuperset(line) for line in lines)


def best_move(mine: Squares, theirs: Squares, lines: Sequence[Squares]) -> Value:
    """By searching to the end: the quickest win, or else a draw. Among equals, the square that is on most lines."""
    bits = {square: 1 << index for index, square in enumerate(dict.fromkeys(each for line in lines for each in line))}

    def mask(squares: Squares) -> int:
        return sum(bits.get(square, 0) for square in set(squares))

    me, them = mask(mine), mask(theirs)
    free = [square for square, bit in bits.items() if not bit & (me | them)]
    if len(free) > limits.GAME_SQUARES or len(lines) > _MOST_LINES:
        raise DirectorError(f"a game can have at most {limits.GAME_SQUARES} free squares and {_MOST_LINES} lines")
    worth = _judge(tuple(mask(line) for line in lines if line), len(bits))
    return max(free, key=lambda s: (-worth(them, me | bits[s]), sum(s in line for line in lines)), default=None)


@lru_cache(maxsize=4)
def _judge(lines: tuple[int, ...], squares: int) -> Callable[[int, int], int]:
    bits, has_won = [1 << index for index in range(squares)], lru_cache(4096)(lambda held: _holds(held, lines))

    @lru_cache(maxsize=20_000)  # All that can follow from nine free squares, with room to spare.
    def worth(mover: int, other: int) -> int:
        """To whoever moves next. A win is worth more the more squares it leaves free."""
        free = [bit for bit in bits if not bit & (mover | other)]
        if has_won(other):
            return -1 - len(free)
        return max((-worth(other, mover | bit) for bit in free), default=0)

    return worth


def _holds(held: int, lines: tuple[int, ...]) -> bool:
    return any(line & held == line for line in lines)
