"""Filming indoors, where walls leave no room to stand back, and a ceiling none to go up.

A wide shot takes a tripod in its subject's room, and pans. Any shot cuts once a wall has come between them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..maths import filters
from ..maths.curves import lengths, on_floor, runs
from ..plan.plan import Beat, Line
from ..plan.shot_setup import LONG, Setup
from ..world.scenery import Obstacle
from . import framing, sightlines
from .framing import UP, Cast
from .lenses import lens_for, spread_of
from .opening_side import partner_of
from .tuning import ROOMS

_WAYS = np.array([[np.cos(turn), np.sin(turn), 0] for turn in np.radians(np.arange(7, 360, 15))])


class Leaf(NamedTuple):
    """A door, where it stands from one frame until another."""

    obstacle: Obstacle
    start: int
    end: int


def walls_between(
    heads: np.ndarray, eyes: np.ndarray, frames: np.ndarray, obstacles: Sequence[Obstacle], leaves: Sequence[Leaf]
) -> np.ndarray:
    """(frames, subjects), for heads of (frames, subjects, 3)."""

    def walled(by: Sequence[Obstacle]) -> np.ndarray:
        return np.hstack([sightlines.walled_off(head, eyes[:, None], by) for head in heads.swapaxes(0, 1)])

    spans = ((leaf, (frames >= leaf.start) & (frames < leaf.end)) for leaf in leaves)
    return np.max(
        [walled(obstacles), *(walled([leaf.obstacle]) * on[:, None] for leaf, on in spans if on.any())], axis=0
    )


def is_indoors(heads: np.ndarray, obstacles: Sequence[Obstacle]) -> bool:
    """Whether any of these heads, (heads, 3), has walls round it."""
    walled = sightlines.walled_off(heads, heads[:, None] + ROOMS.room_reach * _WAYS, obstacles)
    walled = walled >= sightlines.THROUGH_A_DOORWAY
    return bool(walled.mean(axis=1).max() >= ROOMS.walled_share)


def busy(doings: Sequence[Beat | Line], names: tuple[str, ...], frames: np.ndarray) -> np.ndarray:
    """(frames, actors): who is doing or saying something."""
    found = np.zeros((len(frames), len(names)), dtype=bool)
    for each in doings:
        if each.end >= frames[0] and each.actor in names:
            found[:, names.index(each.actor)] |= (each.start <= frames) & (frames < each.end)
    return found


def where_it_happens(
    cast: Cast, doings: Sequence[Beat | Line], frame: int, obstacles: Sequence[Obstacle]
) -> tuple[str, ...]:
    """Those in the room of whoever acts next from `frame`, on the cast's last frame. None, if that is everyone."""
    to_come = [each for each in doings if each.end > frame + 1 and each.actor in cast.names]
    if not to_come:
        return ()
    # Of several who are at it already, a speaker matters most, and then whoever began last.
    leader = min(to_come, key=lambda each: (max(each.start - frame, 0), isinstance(each, Beat), -each.start)).actor
    heads = cast.heads[-1]
    walled = sightlines.walled_off(heads[[cast.names.index(leader)]], heads[None], obstacles)[0]
    present = tuple(name for name, wall in zip(cast.names, walled, strict=True) if wall < sightlines.THROUGH_A_DOORWAY)
    return present if len(present) < len(cast.names) else ()


def fitted(
    setup: Setup, azimuth: float, cast: Cast, first: int, obstacles: Sequence[Obstacle], aspect: float
) -> dict[str, object]:
    """What has to change in a setup for it to be shot in a room.

    `cast` is sampled over what is to come, and `first` of those samples come before it can cut again.
    """
    subjects = cast.indices(setup.subjects)
    if setup.angle == "top":
        soon = cast.feet[1, subjects]
        return (
            {"height": "low"}
            if np.isfinite(sightlines.ceilings(soon[:, :2], soon[:, 2].max(), obstacles)).all()
            else {}
        )
    if setup.size < LONG - setup.moving or setup.angle in ("view", "placed", "over"):
        return {}
    if setup.moving:
        return {"lens": setup.lens or min(ROOMS.lenses[1], lens_for(setup)), "height": setup.height or "eye"}
    return tripod_for(setup, azimuth, cast, first, obstacles, aspect)


def tripod_for(
    asked_for: Setup, azimuth: float, cast: Cast, first: int, obstacles: Sequence[Obstacle], aspect: float
) -> dict[str, object]:
    """It is placed as for a long shot, and zooms in for a tighter one."""
    setup, subjects = replace(asked_for, size=max(asked_for.size, LONG)), cast.indices(asked_for.subjects)
    eyes = _places(setup, cast, subjects, obstacles)
    if not len(eyes):
        return {}
    apart = lengths(cast.heads[:, subjects, None] - eyes)  # (frames, subjects, eyes), as are the next
    walled = _walled(cast.heads[:, subjects], eyes, obstacles)
    seen = (walled < 1) & (apart > ROOMS.nearest)
    lasts = np.logical_and.accumulate(seen.any(axis=1))
    if not lasts.any():
        return {}
    counted = seen * lasts[:, None]
    shares = counted / np.maximum(counted.sum(axis=(0, 1)), 1)
    spreads = _spreads(setup, cast, subjects, eyes, apart, counted, aspect)
    wanted = spread_of(lens_for(setup), aspect)
    score = (
        6 * (counted * (1 - 2 * (walled >= sightlines.THROUGH_A_DOORWAY))).mean(axis=(0, 1))
        - 100 * ~lasts[0]
        - 20 * (~lasts[:first]).mean(axis=0)
        - 1.5 * abs(np.log(spreads / wanted)).clip(0.3)
    )
    # A side that was asked for, or that keeps to the line between two actors, matters more than a good view.
    asked = 6 if setup.opposite or setup.angle != "master" else 0.2 if partner_of(setup, cast) is None else 2
    sights = cast.heads[:, subjects, None] - eyes
    score += asked * (shares * np.cos(framing.bearings(sights)[0] - azimuth)).sum(axis=(0, 1))
    few = np.sort(np.argsort(-score, kind="stable")[: ROOMS.shortlist])
    score = score[few] + (shares[..., few] * _merits(cast, subjects, eyes[few], obstacles)).sum(axis=(0, 1))
    best = int(few[score.round(3).argmax()])
    lens = setup.lens or round(float(np.clip(spread_of(spreads[best], aspect), ROOMS.lenses[0], lens_for(setup))))
    ground = float(cast.ground(subjects)[0])
    return {
        "angle": "placed",
        "marks": ((*eyes[best, :2].tolist(), ground),),
        "lens": lens if setup == asked_for else setup.lens,
    }


def in_sight(cast: Cast, subjects: list[int], eye: np.ndarray, obstacles: Sequence[Obstacle], fps: float) -> Cast:
    """For framing: a subject who is behind a wall slides into one who is not, so that the camera lets them go."""
    seen = _clear(cast.heads[:, subjects], eye[None], obstacles)[..., 0]
    if seen.all() or len(subjects) == 1:
        return cast
    weights = filters.smoothed((seen | ~seen.any(axis=1, keepdims=True)).astype(float), fps)[..., None]
    feet, heads = cast.feet.copy(), cast.heads.copy()
    for places in (feet, heads):
        middle = (weights * places[:, subjects]).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)
        places[:, subjects] = middle + weights * (places[:, subjects] - middle)
    return replace(cast, feet=feet, heads=heads)


def spoiled(
    setup: Setup,
    heads: np.ndarray,
    walls: np.ndarray,
    wanted: np.ndarray,
    eyes: np.ndarray,
    obstacles: Sequence[Obstacle],
    fps: float,
) -> list[int]:
    """The frames on which to cut, given the subjects' (frames, subjects, 3), which are `wanted`, and a lens's places.

    All who are wanted are behind a wall or in the next room, the lens enters a wall, or one walks into a tripod.
    """
    walled = np.where(wanted | ~wanted.any(axis=1, keepdims=True), walls, 1).min(axis=1)
    lead = round(ROOMS.lead * fps)

    def starts(flags: np.ndarray, seconds: float = 0) -> list[int]:
        """A shot that opens so has nowhere better to go."""
        return [start for start, end in runs(flags) if start and end - start >= seconds * fps]

    # From above, the next shot has to wait for them to be well through the door.
    found = [start + (lead if setup.angle == "top" else -lead) for start in starts(walled == 1, ROOMS.lost)]
    found += [start + lead for start in starts(walled >= sightlines.THROUGH_A_DOORWAY, ROOMS.next_door)]
    found += [start - lead for start in starts(sightlines.walled_off(eyes[:-1], eyes[1:, None], obstacles)[:, 0] == 1)]
    if setup.angle == "placed":
        found += starts(abs(on_floor(heads - eyes[:, None])).min(axis=1) < ROOMS.too_near)
    return sorted(found)


def resumed(setup: Setup, frame: int) -> Setup:
    """What is left of a setup for a shot that opens part of the way through it."""
    if frame == setup.start:
        return setup
    done = [zoom for zoom in setup.zooms if zoom.frame < frame]
    size, subjects = (done[-1].size, done[-1].subjects) if done else (setup.size, setup.subjects)
    moves = tuple(move for move in setup.moves if move.frame >= frame)
    return replace(setup, start=frame, size=size, subjects=subjects, zooms=setup.zooms[len(done) :], moves=moves)


def _places(setup: Setup, cast: Cast, subjects: list[int], obstacles: Sequence[Obstacle]) -> np.ndarray:
    """(places, 3): where a lens could be, and see a subject at the start."""
    steps = np.arange(-ROOMS.tripod_reach, ROOMS.tripod_reach, ROOMS.tripod_step)
    around = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + cast.feet[0, subjects[0], :2]
    ground = float(cast.ground(subjects)[0])
    heights = sightlines.tripod_heights(around, ground, setup.height, cast.heights[subjects].max(), obstacles)
    eyes = np.column_stack([around, heights])
    eyes = eyes[~sightlines.in_obstacle(eyes[None], obstacles)[0]]
    return eyes[_clear(cast.heads[:1, subjects], eyes, obstacles).any(axis=(0, 1))] if len(eyes) else eyes


def _clear(points: np.ndarray, eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    return _walled(points, eyes, obstacles) < 1


def _walled(points: np.ndarray, eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    """For each of (frames, subjects, 3), as seen from each of (eyes, 3)."""
    flat = points.reshape(-1, 3)
    walled = sightlines.walled_off(flat, np.broadcast_to(eyes, (len(flat), *eyes.shape)), obstacles)
    return walled.reshape(*points.shape[:2], -1)


def _spreads(
    setup: Setup, cast: Cast, subjects: list[int], eyes: np.ndarray, apart: np.ndarray, seen: np.ndarray, aspect: float
) -> np.ndarray:
    """For each eye, how wide a lens must be for whole figures at their nearest, and for all of them at once."""
    span = framing.span_of(cast, subjects, setup, setup.size, aspect)
    tall = 0.85 * span / 2 / np.where(seen, apart, 1e3).min(axis=(0, 1))
    bearings = framing.bearings(cast.heads[:, subjects, None] - eyes)[0]
    aside = (bearings - bearings[:, :1] + np.pi) % (2 * np.pi) - np.pi
    between = (np.where(seen, aside, -9).max(axis=1) - np.where(seen, aside, 9).min(axis=1)).max(axis=0)
    return np.maximum(tall, np.tan(np.clip(between / 2 + 0.15, 0, 1.4)) / aspect)


def _merits(cast: Cast, subjects: list[int], eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    """(frames, subjects, eyes): a face, clear of others, legs clear of the furniture, and no wall in the foreground."""
    heads, feet = cast.heads[:, subjects], cast.feet[:, subjects]
    sights = heads[:, :, None] - eyes
    merits = 0.6 * np.cos(framing.bearings(sights)[0] - cast.headings[:, subjects, None])
    merits += _clear(feet + 0.6 * UP, eyes, obstacles)
    everywhere = np.broadcast_to(eyes, (len(heads), *eyes.shape))
    merits -= 3 * np.stack([sightlines.upstaged(cast, subject, everywhere) for subject in subjects], axis=1)
    merits -= 2 * np.log(lengths(sights) / lengths(cast.heads[:, :, None] - eyes).min(axis=1, keepdims=True))  # looming
    near = 2 * sights / lengths(sights)[..., None]
    for side in (-0.6, 0.6):
        edges = eyes + near + side * np.cross(near, UP)
        walled = sightlines.walled_off(eyes, edges.reshape(-1, len(eyes), 3).swapaxes(0, 1), obstacles)
        merits -= walled.T.reshape(merits.shape)
    return merits
