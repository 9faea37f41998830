"""Takes a troupe through time as fast as it can be planned."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from ..direction.acts import Direction, Say, Select
from ..plan.plan import Plan
from ..planning.planner import Planner
from ..tracking.seen import Sightings
from .lookout import Visitor, role_of
from .troupe import Troupe
from .world import TICK_SECONDS

Voiced = Callable[[Sequence[Direction]], Sequence[Direction]]  # gives lines their sound


class Playhead:
    """`directions` are all that have been given. The planner that it starts from is left as it is.

    With a `film` of the audience, the visitor is the camera.
    """

    def __init__(
        self, planner: Planner, troupe: Troupe, voiced: Voiced | None, start: float = 0, film: Sightings | None = None
    ) -> None:
        self.planner, self.troupe, self._voiced, self.film = copy(planner), troupe, voiced, film
        troupe.visitor = Visitor("camera") if film else troupe.visitor
        self.directions: list[Direction] = []
        self._start, self._ticks = start, 0
        troupe.casting = planner.casting

    @property
    def seconds(self) -> float:
        """The time of the tick to come."""
        return round(self._start + self._ticks * TICK_SECONDS, 3)

    def give(self, directions: Sequence[Direction]) -> None:
        for direction in directions:
            if self._voiced and direction.source and isinstance(direction.act, Say):
                speaker = Select(role_of(self.planner.selected[0], self.planner.casting))
                direction = replace(direction, act=self._voiced([Direction(speaker), direction])[-1].act)
            self.planner.direct(direction)
            self.directions.append(direction)

    def tick(self) -> None:
        """With nobody there to put it right, a reactor's failure is the run's."""
        self.troupe.step(self.seconds, self.give, self._look, seen=self.film.at(self.seconds) if self.film else ())
        if self.troupe.failure:
            raise self.troupe.failure
        self._ticks += 1

    def finish(self) -> None:
        self.troupe.finish(self.seconds, self.give, self._look)

    def _look(self) -> tuple[Planner, Plan]:
        self.planner.run_until(self.seconds)
        return self.planner, self.planner.plan()
