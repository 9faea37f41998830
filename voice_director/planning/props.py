"""Where each prop is and who holds it, through the take."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import DirectorError
from ..maths.curves import ease, on_floor
from ..plan.drawings import Drawing
from ..plan.plan import PropMotion
from ..plan.track import Track
from ..world.scenery import Prop

BALL_RADIUS = 0.08


@dataclass(frozen=True)
class Handling:
    """A prop as it is once somebody has done something with it."""

    motion: PropMotion
    holder: str | None = None
    by: tuple[str, ...] = ()
    began: int = -1  # the frame on which that action began
    done: int = 0  # and on which the prop was theirs, or at rest


class Props:
    """The history is replaced, never changed in place, so a shallow copy is a snapshot."""

    def __init__(self, props: Iterable[Prop]) -> None:
        self._history: dict[str, tuple[Handling, ...]] = {}
        for prop in props:
            self.add(prop)

    @property
    def latest(self) -> list[Handling]:
        return [history[-1] for history in self._history.values()]

    @property
    def lying(self) -> list[Handling]:
        """What could be picked up."""
        return [each for each in self.latest if not each.holder and not isinstance(each.motion.prop, Drawing)]

    def redraw(self, drawing: Drawing) -> None:
        motion = PropMotion(drawing, Track.starting(drawing.centre), {})
        self._history = {**self._history, drawing.name: (Handling(motion, done=drawing.size.last),)}

    def add(self, prop: Prop, by: tuple[str, ...] = (), began: int = -1) -> Handling:
        """A prop made `by` an actor's action goes again if that action is taken back."""
        numbered = (f"{prop.name} {number}" for number in range(2, len(self._history) + 2))
        name = next(name for name in (prop.name, *numbered) if name not in self._history)
        handling = Handling(PropMotion(replace(prop, name=name), Track.starting(prop.centre), {}), None, by, began)
        self._history = {**self._history, name: (handling,)}
        return handling

    def held_by(self, actor: str) -> Handling | None:
        return next((handling for handling in self.latest if handling.holder == actor), None)

    def lying_near(self, point: complex, within: float) -> Handling | None:
        def distance(handling: Handling) -> float:
            return float(abs(on_floor(resting_place(handling)) - point))

        return min((h for h in self.lying if distance(h) <= within), key=distance, default=None)

    def taken_from(self, point: complex, within: float, since: int) -> Handling | None:
        """A prop that somebody has picked up there since a frame, and still holds."""
        held = (h for h in self.latest if h.holder and h.began >= since)
        return next((h for h in held if abs(on_floor(resting_place(h)) - point) <= within), None)

    def record(self, handling: Handling) -> None:
        name = handling.motion.prop.name
        if isinstance(handling.motion.prop, Drawing):
            raise DirectorError(f"{name} is drawn on the floor, and cannot be picked up")
        self._history = {**self._history, name: (*self._history[name], handling)}

    def rewind(self, actor: str, frame: int) -> set[str]:
        """Forgets what the actor did with props from a frame on, and what came of it. Returns who that hits."""
        hit: set[str] = set()
        kept = {}
        for name, history in self._history.items():
            first = next((i for i, h in enumerate(history) if actor in h.by and h.began >= frame), len(history))
            hit.update(name for handling in history[first:] for name in handling.by)
            if first:
                kept[name] = history[:first]
        self._history = kept
        return hit


def resting_place(handling: Handling) -> np.ndarray:
    return handling.motion.place.final


def with_hold(motion: PropMotion, actor: str, frame: int, frames: int, taking: bool) -> PropMotion:
    """The actor's hold tightens, or loosens, over the frames that follow `frame`."""
    share = ease(np.arange(1, frames + 1) / frames)[:, None]
    hold = motion.holds.get(actor, Track.starting([0])).until(frame).extended(share if taking else 1 - share, 0.02)
    return replace(motion, holds={**motion.holds, actor: hold})


def with_path(motion: PropMotion, frame: int, path: np.ndarray) -> PropMotion:
    """The prop's own place is `path` from `frame` on. It is in a hand on that frame, so the jump there is not seen."""
    place = motion.place.until(frame - 2).extended(path[[0, 0]], 0.002)
    return replace(motion, place=place.extended(path[1:], 0.004))
