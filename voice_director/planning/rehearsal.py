"""Plans a take without staging it, to learn what would be playing when the next direction of a recording is heard."""

from copy import copy

from ..direction.acts import Control, Direction
from ..direction.revising.sheet import Sheet
from ..direction.take import Take, casting_of, standing
from ..motion.library.library import Library
from ..plan.sheets import sheet_of
from ..world.scenery import Scenery
from .planner import Planner


def previewed(planner: Planner, action_at: float | None) -> Planner:
    """With whatever is still blocked played, as "action" would play it. The planner is left as it is."""
    if planner.awaits_action:
        planner = copy(planner)
        planner.direct(Direction(Control("action"), at=action_at))
    return planner


class Rehearsal:
    """Plans each direction only once, so long as the take only grows."""

    def __init__(self, scenery: Scenery, library: Library) -> None:
        self._scenery, self._library, self.fps = scenery, library, scenery.fps
        self._begin(())

    def planned(self, take: Take) -> Planner:
        directions, casting = standing(take.directions), casting_of(take)
        if casting != self._casting or directions[: len(self._planned)] != self._planned:
            self._begin(casting)
        for direction in directions[len(self._planned) :]:
            self._planner.direct(direction)
            self._planned.append(direction)
        return self._planner

    def sheet(self, take: Take) -> Sheet:
        planner = self.planned(take)
        return sheet_of(previewed(planner, None).plan(), self._planned, planner.casting.players)

    def last_frame(self, take: Take, action_at: float | None) -> int:
        return previewed(self.planned(take), action_at).plan().last_frame

    def _begin(self, casting: tuple[tuple[str, str], ...]) -> None:
        self._casting, self._planner = casting, Planner(self._scenery, self._library, casting=casting)
        self._planned: list[Direction] = []
