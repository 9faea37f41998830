"""Keeps constraints from overruling a written clip: the feet's targets go with its keys, and the gaze lets go."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..maths import rotation
from ..maths.curves import clamp, ease, lengths, placed
from ..maths.rotation import X, Y, Z
from ..motion.clip import HIPS_PLACE, WRITTEN, Clip
from ..motion.skeleton import INDEX, SIDES, Body, both
from ..plan.plan import Performance, Strip
from ..plan.track import Track
from .body.mixing import Mix
from .records.written_strips import weight_of

# Hips that go further than this, for a 0.84 m leg, take the feet along. Short of it, the feet stay planted.
TRAVELS, TURNS = 0.3, np.radians(50)
AIRBORNE = (0.05, 0.3)  # the hips' rise over which the feet come to hang from them
DEEPEST_GIVE = 0.08  # that the body sinks for a planted foot to stay in reach
_LEG = ("UpLeg", "Leg", "Foot")
_MOVING = frozenset(("Hips", HIPS_PLACE, *(side + joint for side in SIDES for joint in _LEG)))
_SOCKETS, _ANKLES, _BALLS, _HIPS = both("UpLeg"), both("Foot"), both("ToeBase"), INDEX["Hips"]
_FOOT_TOLERANCE = (0.0004, 0.0004, 0.0004, 0.004, 0.004, 0.004)


class _Pose(NamedTuple):
    """Of joints, in world space."""

    places: np.ndarray
    turns: np.ndarray


def with_written_head(performance: Performance) -> Performance:
    if performance.gaze and (turning := _keying(performance, frozenset(("Neck", "Head")))):
        return replace(performance, gaze=_let_go(performance.gaze, turning))
    return performance


def with_written_legs(performance: Performance, fps: float) -> Performance:
    p = performance
    if not (moving := _keying(p, _MOVING)):
        return p
    left, right, sink, head = _tracks(moving, p.strips, p.root, p.feet, p.sink, p.head, p.elevation, fps)
    return replace(p, feet=(left, right), sink=sink, head=head)


def _keying(performance: Performance, parts: frozenset[str]) -> tuple[Strip, ...]:
    return tuple(s for s in performance.layers if s.clip.source == WRITTEN and not parts.isdisjoint(s.clip.joints))


@lru_cache(maxsize=32)
def _let_go(gaze: Track, written: tuple[Strip, ...]) -> Track:
    first = max(min(strip.start for strip in written) - 1, 0)
    frames = np.arange(first, max(gaze.last, *(strip.end + 1 for strip in written)) + 1)
    rows = gaze.at(frames)
    for strip in written:
        span = slice(max(strip.start - first, 0), strip.end + 1 - first)
        rows[span, 3] *= 1 - weight_of(strip, frames[span])
    return _from(gaze, first, rows, (0.01, 0.01, 0.01, 0.002))


@lru_cache(maxsize=32)
def _tracks(
    written: tuple[Strip, ...],
    strips: tuple[Strip, ...],
    root: Track,
    feet: tuple[Track, ...],
    sink: Track,
    head: Track,
    elevation: Track,
    fps: float,
) -> tuple[Track, ...]:
    first = max(min(strip.start for strip in written) - 1, 0)
    frames = np.arange(first, max(*(strip.end + 1 for strip in written), sink.last, head.last) + 1)
    soles, sunk, heads = np.stack([foot.at(frames) for foot in feet], axis=1), sink.at(frames), head.at(frames)
    ground = elevation.at(frames)
    soles[..., 2] -= ground
    for playing in _together(written):
        span = slice(max(playing[0].start - first, 0), max(strip.end for strip in playing) + 1 - first)
        at, before = frames[span], sunk[span, 0].copy()
        under = Mix(strips, at, fps).pose()
        over, weights = _overlaid(under, playing, at)
        body = playing[0].clip.body
        was, now = (_in_world(body, pose, root.at(at), before) for pose in (under, over))
        soles[span], give = _feet(body, soles[span], was, now, weights, any(_travels(strip.clip) for strip in playing))
        sunk[span, 0] += give
        heads[span] += (now.places - was.places)[:, INDEX["Head"]] - give[:, None] * Z
    soles[..., 2] += ground
    # A foot's angles are unwrapped, or it would spin back at the end of a whole turn.
    soles[..., 3:] = np.unwrap(soles[..., 3:], axis=0)
    left, right = (_from(foot, first, soles[:, side], _FOOT_TOLERANCE) for side, foot in enumerate(feet))
    return left, right, _from(sink, first, sunk, (0.001,)), head.continued(first, heads[1:])


def _from(track: Track, first: int, rows: np.ndarray, tolerance: tuple[float, ...]) -> Track:
    kept = track.until(first) if first else Track.starting(rows[0], apart=track.needed is not None)
    return kept.extended(rows[1:], tolerance)


def _together(strips: Sequence[Strip]) -> Iterator[list[Strip]]:
    """In runs that overlap, each led by the one that starts first."""
    run: list[Strip] = []
    end = 0
    for strip in sorted(strips, key=lambda strip: strip.start):
        if run and strip.start > end:
            yield run
            run = []
        run.append(strip)
        end = max(end, strip.end)
    yield run


def _overlaid(
    under: tuple[np.ndarray, np.ndarray], strips: Sequence[Strip], frames: np.ndarray
) -> tuple[tuple[np.ndarray, np.ndarray], dict[str, np.ndarray]]:
    """The pose as the NLA will blend it; and how much each part is keyed."""
    hips, rotations = under[0].copy(), under[1].copy()
    weights = {part: np.zeros(len(frames)) for part in _MOVING}
    for strip in sorted(strips, key=lambda strip: strip.start + strip.blend):
        span = slice(max(strip.start - frames[0], 0), strip.end + 1 - frames[0])
        clip, samples, weight = strip.clip, frames[span] - strip.start, weight_of(strip, frames[span])
        for part in _MOVING.intersection(clip.joints):
            weights[part][span] = np.maximum(weights[part][span], weight)
            if part == HIPS_PLACE:
                hips[span] += (clip.hips[samples] - hips[span]) * weight[:, None]
            else:
                joint = INDEX[part]
                rotations[span, joint] = rotation.mix(rotations[span, joint], clip.rotations[samples, joint], weight)
    return (hips, rotations), weights


def _travels(clip: Clip) -> bool:
    far = HIPS_PLACE in clip.joints and np.hypot(*clip.hips[:, :2].T).max() > TRAVELS * clip.body.leg_length / 0.84
    return bool(far or ("Hips" in clip.joints and abs(rotation.heading(clip.rotations[:, _HIPS])).max() > TURNS))


def _in_world(body: Body, pose: tuple[np.ndarray, np.ndarray], root: np.ndarray, sink: np.ndarray) -> _Pose:
    places, turns = body.pose(*pose)
    facing = rotation.about(Z, root[:, 2:])
    return _Pose(placed(places, root[:, None]) - sink[:, None, None] * Z, rotation.multiply(facing, turns))


def _feet(
    body: Body, rows: np.ndarray, was: _Pose, now: _Pose, weights: dict[str, np.ndarray], travels: bool
) -> tuple[np.ndarray, np.ndarray]:
    """New rows for the feet's tracks, and how much further the body sinks."""
    to_ball = body.rest[_BALLS] - body.rest[_ANKLES]
    planted_turn = _from_angles(rows[..., 3:])
    planted = rows[..., :3] - rotation.rotate(planted_turn, to_ball)
    keyed = np.array([[weights[side + joint] for side in SIDES] for joint in _LEG]).swapaxes(1, 2)
    swung, turned = keyed[:2].max(axis=0), keyed.max(axis=0)

    rise = np.maximum(now.places[:, _HIPS, 2] - np.maximum(was.places[:, _HIPS, 2], body.rest[_HIPS, 2]), 0)
    ankle, turn = _carried(planted, planted_turn, was, now, travels, rise * 0.84 / body.leg_length)
    longest = np.maximum(lengths(was.places[:, _SOCKETS] - planted), 0.995 * body.leg_length)
    leg = now.places[:, _SOCKETS] - ankle
    short = leg[..., 2] - np.sqrt(np.maximum(longest**2 - leg[..., 0] ** 2 - leg[..., 1] ** 2, 0))
    give = clamp((short * (1 - swung)).max(axis=1) - rise, 0, DEEPEST_GIVE)
    leg -= give[:, None, None] * Z
    ankle += leg * np.maximum(1 - longest / np.maximum(lengths(leg), 1e-9), 0)[..., None]

    ankle += (now.places[:, _ANKLES] - give[:, None, None] * Z - ankle) * swung[..., None]
    turn = rotation.mix(turn, now.turns[:, _ANKLES], turned)
    return np.concatenate([ankle + rotation.rotate(turn, to_ball), _angles(turn, rows[..., 3:])], axis=-1), give


def _carried(
    ankle: np.ndarray, turn: np.ndarray, was: _Pose, now: _Pose, travels: bool, rise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Along the floor with hips that travel, and every way with hips that have left it."""
    hips_were, hips = was.places[:, _HIPS, None], now.places[:, _HIPS, None]
    whole = rotation.multiply(now.turns[:, _HIPS], rotation.inverse(was.turns[:, _HIPS]))
    level = rotation.about(Z, rotation.heading(whole) * travels)[:, None]
    slid = hips_were + (hips - hips_were) * [1, 1, 0] * travels
    slid = slid + rotation.rotate(level, ankle - hips_were)
    hung = hips + rotation.rotate(whole[:, None], ankle - hips_were)
    aloft = ease((rise - AIRBORNE[0]) / (AIRBORNE[1] - AIRBORNE[0]))[:, None]
    turn = rotation.multiply(rotation.mix(level, whole[:, None], aloft), turn)
    return slid + (hung - slid) * aloft[..., None], turn


def _from_angles(angles: np.ndarray) -> np.ndarray:
    pitch, roll, yaw = (rotation.about(axis, angles[..., index]) for index, axis in enumerate((X, Y, Z)))
    return rotation.multiply(yaw, rotation.multiply(roll, pitch))


def _angles(turn: np.ndarray, near: np.ndarray) -> np.ndarray:
    """Euler XYZ, each within half a turn of `near`."""
    x, y, z = (rotation.rotate(turn, axis) for axis in (X, Y, Z))
    pitch, roll = np.arctan2(y[..., 2], z[..., 2]), -np.arcsin(clamp(x[..., 2], -1, 1))
    angles = np.stack([pitch, roll, np.arctan2(x[..., 1], x[..., 0])], axis=-1)
    return angles + 2 * np.pi * np.rint((near - angles) / (2 * np.pi))
