"""The clicks that go with a recording, and which phrase each belongs to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base import limits
from ..base.errors import DirectorError
from ..base.typed_text import lines_of, plain, read_limited
from ..direction.acts import Mark

REACH = 5.0  # The most seconds between a phrase and its click.


@dataclass(frozen=True)
class Click:
    seconds: float
    mark: Mark


def read_clicks(path: Path) -> list[Click]:
    """One `seconds x y` a line, which may end in a z; `#` starts a comment."""
    clicks: list[Click] = []
    for number, line in enumerate(lines_of(plain(read_limited(path, limits.SCRIPT_BYTES))), 1):
        if not (fields := line.partition("#")[0].split()):
            continue
        try:
            seconds, *mark = map(float, fields)
            if seconds < 0 or len(mark) not in (2, 3) or not all(map(math.isfinite, (seconds, *mark))):
                raise ValueError
        except ValueError:
            cause = f'a click is its seconds, x, y and perhaps z, such as "2.5 3 -1.5", not "{line.strip()[:80]}"'
            raise DirectorError(cause, path, number) from None
        if max(map(abs, mark)) > limits.METRES:
            raise DirectorError(f"a click must be within {limits.METRES // 1000} km of the origin", path, number)
        if len(clicks) == limits.DIRECTIONS:
            raise DirectorError(f"there are more than the limit of {limits.DIRECTIONS} clicks", path, number)
        clicks.append(Click(seconds, tuple(mark)))
    return sorted(clicks, key=lambda click: click.seconds)


def match_clicks(spans: Sequence[tuple[float, float]], clicks: Sequence[Click]) -> list[Mark | None]:
    """A mark for each (start, end) that wants one: in order, for as many as can be, and then as near as can be."""
    # best[n] is the best that the spans so far can do with the first n clicks: (unmatched, seconds off, marks).
    best: list[tuple[int, float, tuple[Mark | None, ...]]] = [(0, 0.0, ())] * (len(clicks) + 1)
    for start, end in spans:
        row = [(missed + 1, off, (*marks, None)) for missed, off, marks in best]
        for index, click in enumerate(clicks):
            options = [row[index], row[index + 1]]
            gap = max(start - click.seconds, click.seconds - end, 0)
            if gap <= REACH:
                missed, off, marks = best[index]
                options.append((missed, off + gap, (*marks, click.mark)))
            row[index + 1] = min(options, key=lambda option: option[:2])
        best = row
    return list(best[-1][2])
