"""How long a recording's directions take, for deciding whether anything is still playing when the next is heard."""

from collections.abc import Sequence

from ..direction.acts import Direction
from ..direction.take import standing
from ..motion.library.library import Library
from ..world.scenery import Scenery
from .planner import Planner


class Rehearsal:
    """Plans each direction only once, so long as the list only grows."""

    def __init__(self, scenery: Scenery, library: Library) -> None:
        self._scenery, self._library = scenery, library
        self._planner = Planner(scenery, library)
        self._planned: list[Direction] = []

    def __call__(self, directions: Sequence[Direction]) -> float:
        directions = standing(directions)
        if list(directions[: len(self._planned)]) != self._planned:
            self._planner, self._planned = Planner(self._scenery, self._library), []
        for direction in directions[len(self._planned) :]:
            self._planner.direct(direction)
            self._planned.append(direction)
        return self._planner.seconds
