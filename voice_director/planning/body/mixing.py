"""Where the whole-body strips put the feet, hips, head and hands, blended as the NLA blends them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...maths import rotation
from ...maths.curves import clamp, ease, runs
from ...motion.clip import Clip
from ...motion.feet import LIFT, PITCH, X, Y, soles_of
from ...motion.skeleton import INDEX, MANNEQUIN, both
from ...plan.plan import Strip
from ..tuning import FOOTFALLS

# The points that planning needs.
HIPS, WRISTS, HEAD, GRIP, PALM = slice(0, 2), slice(2, 4), 4, 5, 6
DRAWN_IN = "drawn in"  # among the events of a clip that has been fitted: see `fitting`
HANDS = {"left": [0], "right": [1], "both": [0, 1]}
_STANCE = np.array([(0.115, -0.11, 0.12), (-0.115, -0.11, -0.12)])  # the prints of somebody who stands
_GRIP_AND_PALM = np.array([(1, 1, 1), (0.85, 1, 0.3)])


@dataclass(frozen=True, eq=False)
class Measures:
    """A clip's samples, in root space."""

    points: np.ndarray  # (samples, 7, 3)
    soles: np.ndarray  # (samples, 2, 6)
    contacts: np.ndarray  # (samples, 2), as numbers
    middle: float  # of the stride, along Y
    flies: bool  # whether both feet are ever off the floor
    stands: bool  # whether it is a loop in which neither ever is
    # Feet that are up on a bed are left as the clip has them, and planted as if they still stood in front of it.
    borne: np.ndarray | None = None  # (samples,), from 0 to 1
    borne_soles: np.ndarray | None = None


@lru_cache(maxsize=512)
def measures(clip: Clip) -> Measures:
    places, turns = clip.body.pose(clip.hips, clip.rotations)
    hands = HANDS[clip.hand]
    in_hand = np.stack([clip.body.grips(places, turns, each)[:, hands].mean(axis=1) for each in _GRIP_AND_PALM], axis=1)
    points = np.concatenate([places[:, [*both("UpLeg"), *both("Hand"), INDEX["Head"]]], in_hand], axis=1)
    soles, down = soles_of(clip.body, places, turns), clip.contacts
    if clip.source == "built-in" and clip.kind != "gait" and not (down[0].any() and down[-1].any()):
        planted = np.flatnonzero(down.all(axis=1))
        away = abs(np.arange(len(down))[:, None] - planted).min(axis=1, initial=len(down))
        standing, reach = np.zeros_like(soles), abs(soles[..., X]).max()
        if reach > 0.5 * clip.body.leg_length:
            soles[..., X] *= 1 - clip.events.get(DRAWN_IN, 0) / reach
        standing[..., :3] = _STANCE * (*[clip.body.leg_length / MANNEQUIN.leg_length] * 2, 1)
        return Measures(points, standing, np.ones(down.shape), 0, False, True, ease(away / 9), soles)
    flies, stands = not down.any(axis=1).all(), clip.kind == "loop" and bool(down.all())
    return Measures(points, soles, down.astype(float), soles[..., Y].mean(), flies, stands)


def sampled(clip: Clip, values: np.ndarray, seconds: np.ndarray | float) -> np.ndarray:
    """Something that has a value for each of the clip's samples, at any times."""
    share = np.asarray(seconds) / clip.duration
    position = (share % 1 if clip.loops else clamp(share, 0, 1)) * (len(values) - 1)
    before = np.minimum(position.astype(int), len(values) - 2)
    between = (position - before).reshape(position.shape + (1,) * (values.ndim - 1))
    return values.take(before, axis=0) * (1 - between) + values.take(before + 1, axis=0) * between


def clip_time(strip: Strip, frames: np.ndarray | float, fps: float) -> np.ndarray:
    return strip.offset + (np.asarray(frames) - strip.start) / fps * strip.rate


class Mix:
    """The strips of one actor, over a range of frames."""

    def __init__(self, strips: Sequence[Strip], frames: np.ndarray, fps: float) -> None:
        self._count, self._fps = len(frames), fps
        self._parts: list[tuple[Strip, slice, np.ndarray, np.ndarray]] = []
        left = np.ones(len(frames))
        for strip in reversed(strips):
            faded_in = clamp((frames - strip.start) / strip.blend, 0, 1) if strip.blend else 1
            weight, left = left * faded_in, left * (1 - faded_in)
            if (heard := weight.nonzero()[0]).size:
                # A step that begins as the strip fades goes on after it.
                span = slice(heard[0], heard[-1] + 1 + round(0.6 * fps))
                self._parts.append((strip, span, weight[span], clip_time(strip, frames[span], fps)))
            if not left.any():
                break

    def points(self) -> np.ndarray:
        total = np.zeros((self._count, 7, 3))
        for strip, span, weight, seconds in self._parts:
            total[span] += weight[:, None, None] * sampled(strip.clip, measures(strip.clip).points, seconds)
        return total

    def pose(self) -> tuple[np.ndarray, np.ndarray]:
        """The hips and the rotations, as a clip has them."""
        hips, rotations = np.zeros((self._count, 3)), np.zeros((self._count, len(INDEX), 4))
        for strip, span, weight, seconds in self._parts:
            turns = sampled(strip.clip, rotation.continuous(strip.clip.rotations), seconds)
            hips[span] += weight[:, None] * sampled(strip.clip, strip.clip.hips, seconds)
            rotations[span] += weight[:, None, None] * np.where(turns[..., :1] < 0, -turns, turns)
        return hips, rotation.unit(rotations)

    def soles(self, speed: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Soles in root space with a gait's stride taken out; how far it puts each foot ahead; and the gait's speed.

        Feet lift less where the root's `speed` is lower than that.
        """
        natural, striding = np.full(self._count, 1e-6), np.zeros(self._count)
        # The feet need not follow the NLA's straight fades, which start and end with a jolt.
        parts = [(strip, span, ease(weight), seconds) for strip, span, weight, seconds in self._parts]
        for strip, span, weight, _ in parts:
            if strip.clip.kind == "gait":
                natural[span] += weight * strip.clip.speed * strip.rate
                striding[span] += weight
        total, lead = np.zeros((self._count, 2, 6)), np.zeros((self._count, 2))
        for strip, span, weight, seconds in parts:
            soles = sampled(strip.clip, measures(strip.clip).soles, seconds)
            if strip.clip.kind == "gait":
                middle = measures(strip.clip).middle
                lead[span] += weight[:, None] * (soles[..., Y] - middle) * np.sign(strip.clip.root[-1, 1])
                soles[..., Y] = middle
                soles[..., LIFT : PITCH + 1] *= np.minimum(0.35 + 0.65 * speed / natural, 1)[span, None, None]
            total[span] += weight[:, None, None] * soles
        return total, lead * (striding * (2 - striding))[:, None], natural

    def borne(self) -> tuple[np.ndarray, np.ndarray]:
        """How far the feet are left to their clips, and their soles in root space there."""
        share, total = np.zeros(self._count), np.zeros((self._count, 2, 6))
        for strip, span, weight, seconds in self._parts:
            if (own := measures(strip.clip)).borne is not None and own.borne_soles is not None:
                weight = weight * sampled(strip.clip, own.borne, seconds)
                share[span] += weight
                total[span] += weight[:, None, None] * sampled(strip.clip, own.borne_soles, seconds)
        return share, total / np.maximum(share, 1e-9)[:, None, None]

    def recorded(self) -> np.ndarray:
        """Per frame: how much of it is steps from the motion graph, which lean into their own turns."""
        share = np.zeros(self._count)
        for strip, span, weight, _ in self._parts:
            share[span] += weight * bool(strip.label)
        return share

    def flies(self) -> np.ndarray:
        """Per frame: whether a clip is playing that ever has both feet off the floor."""
        flies = np.zeros(self._count, dtype=bool)
        for strip, span, weight, _ in self._parts:
            if measures(strip.clip).flies:
                flies[span] |= weight > 0
        return flies

    def swings(self) -> np.ndarray:
        """(frames, 2): whether each foot is off the floor."""
        air = np.zeros((self._count, 2), dtype=bool)
        for strip, span, weight, seconds in self._parts:
            if measures(strip.clip).stands:
                continue
            lifted = sampled(strip.clip, measures(strip.clip).contacts, seconds) < 0.5
            if strip.label:  # It may be cut off in mid-step, and the next run of steps finishes that.
                lifted &= weight[:, None] > 0
            weights = weight.tolist()
            for foot in (0, 1):
                for start, end in runs(lifted[:, foot]):
                    if max(weights[start:end]) >= FOOTFALLS.heeded_weight:
                        air[span][start:end, foot] = True
        return air
