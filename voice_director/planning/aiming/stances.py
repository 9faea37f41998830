"""Where to stand, and which of a verb's clips to play, for a hand to get to a point."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...base.errors import DirectorError
from ...maths.curves import ahead, heading_of, on_floor
from ...motion.clip import Clip, Hand
from ...verbs.verb import Verb
from ...world.clearance import CLEARANCE
from ...world.level import Level
from ...world.place import Place
from ...world.scenery import Prop
from ..body.fitting import fitted, support_of
from ..body.hands import grip_in
from ..body.timeline import Timeline
from ..moving.space import Space
from ..tuning import REACHING, SEATING, SPACING
from .spots import outline_in
from .which_hand import clips_for

_ROUND = np.pi / 8 * np.array([0, *(sign * n for n in range(1, 9) for sign in (1, -1))])


@dataclass(frozen=True)
class Stance:
    clip: Clip
    spot: complex
    heading: float


def reached_from_here(body: Timeline, verb: Verb, clip: Clip | None = None) -> complex:
    """Where a clip, or else the verb's plain one, has the hand without a step."""
    grip = grip_in(clip or body.who.clip(verb.clip), verb.event)
    return complex(body.spot + on_floor(grip) * np.exp(1j * body.heading))


def from_the_seat(
    body: Timeline, verb: Verb, target: np.ndarray, hand: Hand = "right", prop: Prop | None = None
) -> Clip | None:
    """The clip with which somebody who sits gets to a point without standing up, if there is one."""
    if body.posture.on != "seat" or not verb.seated_clips:
        return None
    clips = [
        fitted(body, each, body.posture, support_of(body)[0])
        for each in clips_for(body.who, verb.seated_clips, hand, prop)
    ]
    flat = (on_floor(target) - body.spot) * np.exp(-1j * body.heading)
    off = np.array([flat.real, flat.imag, target[2] - body.z]) - [grip_in(clip, verb.event) for clip in clips]
    # An arm that is out already draws in, or swings aside, more easily than it stretches.
    strain = np.linalg.norm(off * np.where(off[:, 1:2] < 0, (0.6, 2, 1), (0.6, 0.8, 1)), axis=1)
    return clips[int(strain.argmin())] if strain.min() < SEATING.reach * body.who.size else None


def stance_for(
    body: Timeline,
    space: Space,
    verb: Verb,
    target: np.ndarray,
    coming_from: Place,
    hand: Hand = "right",
    prop: Prop | None = None,
) -> Stance:
    """IK raises a hand more easily than it lowers one."""
    point, floor, size = complex(on_floor(target)), space.level, body.who.size
    height = target[2] - floor.place(point).z
    if height > REACHING.highest * body.who.body.height:
        raise DirectorError(f"at {height:.1f} m, that is too high for {body.name} to reach")
    if height < -CLEARANCE.step and not space.ground.is_forgiving:
        raise DirectorError(f"at {-height:.1f} m below their feet, that is too low for {body.name} to reach")
    grips = {clip: grip_in(clip, verb.event) for clip in clips_for(body.who, verb.clips or (verb.clip,), hand, prop)}
    strain = {c: max(height - g[2], 4 * (g[2] - height)) + abs(on_floor(g)) / 3 for c, g in grips.items()}
    clips = sorted((c for c in grips if strain[c] < min(strain.values()) + 0.55), key=lambda clip: strain[clip])
    is_here = coming_from == body.place and abs(body.z - floor.z) < CLEARANCE.climb
    if is_here and abs(reached_from_here(body, verb, clips[0]) - point) < REACHING.ik_reach:
        return Stance(clips[0], body.spot, body.heading)
    headings = _headings(floor, point, coming_from, body.heading)
    if prop and prop.width and abs(on_floor(np.array(prop.centre)) - point) < 0.01:  # A hand goes to each end.
        square = prop.facing + np.array([0, np.pi])
        headings = np.append(square[np.argsort(-np.cos(square - headings[0]))], headings)
    others = space.standing_about(body, body.now + body.frames(SPACING.patience))
    for fussy, room in ((True, SPACING.personal), (False, SPACING.meeting), (False, 0)):
        for clip in clips:
            reach, stoops = on_floor(grips[clip]), grips[clip][2] < REACHING.stoop * size
            for stretch in (0, 0.07) if fussy else (0, 0.15, 0.3):
                spots = point - reach * np.exp(1j * headings) - stretch * ahead(headings)
                unfit = floor.crowded(spots, CLEARANCE.tight if stoops else REACHING.from_table * size)
                unfit |= (abs(spots[:, None] - others) < room).any(axis=1)
                if fussy:
                    unfit |= stoops & floor.crowded(spots + 0.45 * ahead(headings), 0.25)  # room for the head
                for index in np.flatnonzero(~unfit):
                    if not floor.is_walled_off(spots[index], point) and floor.is_reached(coming_from, spots[index]):
                        return Stance(clip, complex(spots[index]), float(headings[index]))
    shut_off = not space.ground.is_bare and not space.ground.joins(coming_from, floor.centre)
    why = f": {space.ground.hindrance(coming_from, floor.centre)}" if shut_off else ""
    raise DirectorError(f"{body.name} cannot get within reach of ({point.real:.3g}, {point.imag:.3g}){why}")


def _headings(floor: Level, point: complex, coming_from: Place, heading: float) -> np.ndarray:
    """Best first: square to the nearest edge of a table, or else as the actor comes up."""
    if support := floor.in_the_way(point):
        spot = shapely.Point(point.real, point.imag)
        edge = complex(*shapely.shortest_line(outline_in(floor, support).boundary, spot).coords[0])
        square = heading_of(point - edge) + np.pi / 2 * np.arange(4)
        square = square[np.argsort(abs(point - 0.6 * ahead(square) - coming_from.flat))]
        return np.concatenate([square, square[0] + _ROUND[1:]])
    way = floor.route(coming_from, floor.nearest_standing(point))
    approach = point - (coming_from.flat if way is None else [coming_from.flat, *way][-2])
    return (heading_of(approach) if abs(approach) > 0.2 else heading) + _ROUND
