"""Where each prop is and who holds it, through the take."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import ease, on_floor
from ...motion.clip import Hand
from ...plan.drawings import Drawing
from ...plan.plan import PropMotion
from ...plan.track import Track
from ...world.level import Level
from ...world.pieces.poses import Pose
from ...world.scenery import Prop

_PULLS = {
    "right": (1, 1, 0, 0, 0),
    "left": (1, 0, 1, 0, 0),
    "both": (1, 1, 0.5, 0, 0),
    "head": (1, 0, 0, 1, 0),
    "back": (1, 0, 0, 0, 1),
}


@dataclass(frozen=True)
class Handling:
    """A prop as it is once somebody has done something with it."""

    motion: PropMotion
    holder: str | None = None
    by: tuple[str, ...] = ()
    began: int = -1  # the frame on which that action began
    done: int = 0  # and on which the prop was theirs, or at rest
    hand: Hand = "right"  # of the holder
    is_worn: bool = False

    @property
    def name(self) -> str:
        return self.motion.prop.name

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.motion.prop.also_called

    @property
    def resting_place(self) -> np.ndarray:
        return self.motion.place.final

    @property
    def spot(self) -> complex:
        return complex(on_floor(self.resting_place))

    @property
    def bounds(self) -> np.ndarray:
        """Of its middle, as a thing has them."""
        return np.array([self.resting_place] * 2)


@dataclass(frozen=True, eq=False)
class Props:
    _history: Mapping[str, tuple[Handling, ...]] = field(default_factory=dict)
    _meant: str | None = None  # the prop that the present order names

    @classmethod
    def of(cls, props: Iterable[Prop]) -> "Props":
        return cls({prop.name: (_untouched(prop),) for prop in props})

    @cached_property
    def latest(self) -> tuple[Handling, ...]:
        return tuple(history[-1] for history in self._history.values())

    @property
    def lying(self) -> list[Handling]:
        """What could be picked up."""
        return [each for each in self.latest if not each.holder and not isinstance(each.motion.prop, Drawing)]

    @cached_property
    def poses(self) -> dict[str, Pose | None]:
        """Of the set's props that have been handled. Only one that is back on its level is in the way again."""
        found: dict[str, Pose | None] = {}
        for each in self.latest:
            if each.by and not (prop := each.motion.prop).made:
                x, y, z = (each.resting_place - prop.centre).tolist()
                found[each.name] = None if each.holder or abs(z) > 0.05 else Pose(0j, complex(x, y))
        return found

    def held_by(self, actor: str) -> Handling | None:
        """Of two, the one that is meant, or else the last that they took."""
        return self._with(actor, is_worn=False)

    def worn_by(self, actor: str) -> Handling | None:
        return self._with(actor, is_worn=True)

    def _with(self, actor: str, is_worn: bool) -> Handling | None:
        held = (each for each in self.latest if (each.holder, each.is_worn) == (actor, is_worn))
        return max(held, key=lambda each: (each.name == self._meant, each.began), default=None)

    def meaning(self, name: str | None) -> "Props":
        return self if name == self._meant else Props(self._history, name)

    def lying_near(self, point: complex, within: float, level: Level) -> Handling | None:
        near = (each for each in self.lying if abs(each.spot - point) <= within and level.spans(*each.bounds[:, 2]))
        return min((each for each in near if _rests(each, level)), key=lambda e: abs(e.spot - point), default=None)

    def taken_from(self, point: complex, within: float, since: int) -> Handling | None:
        """A prop that somebody has picked up there since a frame, and still holds."""
        return next((h for h in self.latest if h.holder and h.began >= since and abs(h.spot - point) <= within), None)

    def with_prop(self, prop: Prop, by: tuple[str, ...] = (), began: int = -1) -> "Props":
        """It is the last of `latest`. One made `by` an actor's action goes again if that action is taken back."""
        numbered = (f"{prop.name} {number}" for number in range(2, len(self._history) + 2))
        name = next(name for name in (prop.name, *numbered) if name not in self._history)
        return Props({**self._history, name: (replace(_untouched(replace(prop, name=name)), by=by, began=began),)})

    def redrawn(self, drawing: Drawing) -> "Props":
        return Props({**self._history, drawing.name: (replace(_untouched(drawing), done=drawing.size.last),)})

    def after(self, handling: Handling) -> "Props":
        if isinstance(handling.motion.prop, Drawing):
            raise DirectorError(f"{handling.name} is drawn on the floor, and cannot be picked up")
        return Props({**self._history, handling.name: (*self._history[handling.name], handling)})

    def rewound(self, actor: str, frame: int) -> tuple["Props", set[str]]:
        """Without what the actor did with props from a frame on, or what came of it. Also gives who that hits."""
        hit: set[str] = set()
        kept = {}
        for name, history in self._history.items():
            first = next((i for i, h in enumerate(history) if actor in h.by and h.began >= frame), len(history))
            hit.update(name for handling in history[first:] for name in handling.by)
            if first:
                kept[name] = history[:first]
        return Props(kept) if hit else self, hit


def _rests(each: Handling, level: Level) -> bool:
    """What hangs, as a lamp or a picture does, is taken only by name."""
    prop = each.motion.prop
    if each.by or prop.made or prop.is_declared:
        return True
    base, ground = prop.centre[2] - prop.radius, level.place(each.spot).z
    return base - level.surface_at(each.spot, base - ground + 0.05) < 0.08


def _untouched(prop: Prop) -> Handling:
    return Handling(PropMotion(prop, Track.starting(prop.centre), {}))


def with_hold(motion: PropMotion, actor: str, frame: int, frames: int, taking: str | None) -> PropMotion:
    """The actor's hold tightens in that hand or on that part, or else loosens, over the frames that follow `frame`."""
    share = ease(np.arange(1, frames + 1) / frames)[:, None]
    hold = motion.holds.get(actor, Track.starting([0] * 5)).until(frame)
    pulls = (1 - share) * hold.final + share * (_PULLS[taking] if taking else 0)
    if taking and hold.final[0]:  # A later pull overrides an earlier one, which must be whole meanwhile.
        pulls[:-1, 1 + min(hold.final[1:].argmax(), np.argmax(_PULLS[taking][1:]))] = 1
    hold = hold.extended(pulls, 0.02)
    return replace(motion, holds={**motion.holds, actor: hold})


def with_path(motion: PropMotion, frame: int, path: np.ndarray) -> PropMotion:
    """The prop's own place is `path` from `frame` on. It is in a hand on that frame, so the jump there is not seen."""
    place = motion.place.until(frame - 2).extended(path[[0, 0]], 0.002)
    return replace(motion, place=place.extended(path[1:], 0.004))
