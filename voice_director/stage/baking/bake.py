"""One thinned action for each actor, handled prop and face, from the scene as it plays.

It knows nothing of any rig. How far a channel moves each joint is found by nudging it, keys are fitted to that, and
then Blender plays the result and keys are added wherever a joint is still out.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np

from ...base.errors import DirectorError
from ...maths import key_fitting
from .. import HOME
from ..data import compat
from ..data.evaluating import evaluated
from ..data.keys import write_keys
from ..data.playhead import playhead_kept
from ..data.timeline import unmapped
from ..data.units import units_in
from ..keying.nla import PREFIX
from . import baked
from .sampling import Sampler, Slot, is_helper, our_constraints, sample

TOLERANCE = 0.01  # metres
_MARGIN = 0.95  # of the tolerance, leaving the rest for an exporter's rounding
_PLANTED = 0.15  # of the tolerance, for a point that bears on the floor
_LOW, _RESTING = 0.15, 0.06  # Such a point is within these metres of the lowest, and under these metres a second.
_SHARE = 0.45  # of a joint's tolerance that one channel may use at first
_LEAST_LEVER = 0.1  # metres a unit, for a channel that moves no joint
_FACE_LEVER = 0.5
_BLAMELESS = 0.02  # of the tolerance: if the curves are nearer than this, more keys would not help
_NUDGE, _POSES = 0.01, 3
_BLAMED = (0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.1, 0.05, 0.05, 0.02, 0.02)  # by pass: of the worst curve's part


@dataclass(frozen=True)
class Outcome:
    name: str
    keys: int
    full: int  # with a key on every frame of the same curves
    error: float  # metres: the farthest that any joint is from where it was
    tolerance: float

    def __str__(self) -> str:
        said = f"Baked {self.name}: {self.keys:,} keys, {self.keys / max(self.full, 1):.0%} of keying every frame"
        if self.error > self.tolerance:
            return f"{said}. A joint is {self.error * 100:.1f} cm out."
        return f"{said}, within {self.error * 100:.2f} cm."


def bake(
    scene: bpy.types.Scene, tolerance: float = TOLERANCE, tell: Callable[[float], None] = lambda _: None
) -> list[Outcome]:
    """Over the scene's frame range and all of the take. `tell` hears how far it has got. Returns each outcome."""
    if not 0 < tolerance < np.inf:
        raise DirectorError("the tolerance must be a distance above zero")
    owners = [owner for owner in baked.animated_in(scene) if _is_directed(owner)]
    if not owners:
        raise DirectorError("there is nothing to bake yet; give some directions first")
    for owner in owners:
        if owner.animation_data and owner.animation_data.use_tweak_mode:
            raise DirectorError(f'a strip of "{owner.name}" is being tweaked; press Tab in the NLA editor first')
        if isinstance(owner, bpy.types.Object) and owner.mode == "EDIT":
            raise DirectorError(f'"{owner.name}" is in Edit Mode; leave that first')
        if isinstance(owner, bpy.types.Object) and owner.name not in evaluated(scene).view_layer.objects:
            raise DirectorError(f'"{owner.name}" is in an excluded collection; include that first')
    for owner in filter(baked.is_as_baked, owners):
        baked.discard(owner)  # or each bake would add its error to the last one's
    with unmapped(scene), playhead_kept(scene), _playing_only(scene, owners):
        samplers = [Sampler(owner) for owner in owners]
        fits: list[_Fit] = []
        try:
            for sampler, points in zip(samplers, sample(scene, samplers, lambda share: tell(share / 3)), strict=True):
                fits.append(_Fit(scene, sampler, points, tolerance * units_in(scene)))
                fits[-1].begin()
            _refine(scene, fits, lambda share: tell((1 + 2 * share) / 3))
        except BaseException:
            for fit in fits:
                baked.discard(fit.owner)
            raise
    for owner in owners:
        baked.seal(owner)
    return [fit.outcome() for fit in fits if getattr(fit.owner, "pose", None)]


def _is_directed(owner: bpy.types.ID) -> bool:
    if isinstance(owner, bpy.types.Object) and is_helper(owner):
        return False
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    pulled = HOME in owner and any(our_constraints(owner))
    return pulled or baked.is_baked(owner) or any(track.name.startswith(PREFIX) for track in tracks)


@contextmanager
def _playing_only(scene: bpy.types.Scene, owners: Sequence[bpy.types.ID]) -> Iterator[None]:
    """Skins are not deformed, which would take most of the time. A hidden actor is shown, or it would not move."""
    skins = [thing for thing in scene.objects if thing.type == "MESH" and thing.find_armature() in owners]
    deformers = [each for skin in skins if not skin.library for each in skin.modifiers if each.show_viewport]
    shut = [thing for thing in scene.objects if thing in owners]
    shut += [c for c in scene.collection.children_recursive if any(thing in shut for thing in c.all_objects)]
    shut = [each for each in shut if each.hide_viewport]
    try:
        for each in deformers:
            each.show_viewport = False
        for each in shut:
            each.hide_viewport = False
        yield
    finally:
        for each in deformers:
            each.show_viewport = True
        for each in shut:
            each.hide_viewport = True


def _refine(scene: bpy.types.Scene, fits: Sequence["_Fit"], tell: Callable[[float], None]) -> None:
    """Each pass plays only the frames that the last one changed, until one adds no key."""
    shares, left = iter(_BLAMED), 1.0
    while (unseen := np.any([fit.unseen for fit in fits], axis=0)).any():
        for frame in np.flatnonzero(unseen).tolist():
            tell(1 - left + 0.4 * left * frame / len(unseen))
            scene.frame_set(scene.frame_start + frame)
            for fit in fits:
                fit.look(frame)
        share, left = next(shares, 0), 0.6 * left
        for fit in fits:
            fit.mend(share)


class _Fit:
    """One data-block's action, in the making."""

    def __init__(self, scene: bpy.types.Scene, sampler: Sampler, points: np.ndarray, tolerance: float) -> None:
        self.owner, self._scene, self._sampler, self._tolerance = sampler.owner, scene, sampler, tolerance
        self._samples, self._wanted = sampler.taken(), points
        self._limits = _limits(self._wanted / units_in(scene), scene.render.fps / scene.render.fps_base) * tolerance
        self._errors = np.zeros_like(self._limits)
        self.unseen = np.full(len(self._samples), bool(self._limits.size))
        users = (thing.parent or thing for thing in scene.objects if thing.data == self.owner.user)
        name = self.owner.name if isinstance(self.owner, bpy.types.Object) else f"{next(users).name} face"
        self._action = compat.new_action(f"{name} baked", self.owner.id_type)
        self._before = [slot.get(self.owner) for slot in sampler.slots]
        still = [pair for pair in zip(sampler.slots, self._before, strict=True) if pair[0] not in sampler.keyed]
        baked.take_over(self.owner, self._action, still, sampler.absorbed())

    def begin(self) -> None:
        sampler, samples = self._sampler, self._samples
        levers = self._nudged()
        least = _LEAST_LEVER if levers.size else _FACE_LEVER
        longest = levers.max(axis=1, initial=0)
        longest[longest < 1e-4] = least
        moving = np.ptp(samples, axis=0) * longest > self._tolerance / 200
        smooth = np.flatnonzero(moving & ~sampler.stepped)
        self._values, self._levers = samples.T[smooth], levers[smooth]
        self._slopes = key_fitting.slopes_of(self._values)
        allowed = np.empty_like(self._values)
        for column, lever in enumerate(self._levers):
            tightest = (lever / self._limits).max(axis=1, initial=longest[smooth[column]] / self._tolerance)
            allowed[column] = _SHARE / tightest
        self._keyed = key_fitting.fit_keys(self._values, self._slopes, allowed, np.zeros(allowed.shape, dtype=bool))
        self._curves = []
        for column, slot in sorted(enumerate(sampler.slots), key=lambda pair: self._place(pair[1])):
            values = samples[:, column]
            slot.set(self.owner, values[0])
            if column in smooth:
                self._curves.append((int(np.searchsorted(smooth, column)), self._new_curve(slot)))
            elif moving[column]:
                changes = np.flatnonzero(np.diff(values, prepend=np.nan))
                curve = self._new_curve(slot)
                write_keys(curve, changes + self._scene.frame_start, values[changes], changes * 0)
                for point in curve.keyframe_points:
                    point.interpolation = "CONSTANT"
            elif abs(values[0] - (rest := self._at_rest(slot))) < 1e-5:
                slot.set(self.owner, rest)
            elif slot in sampler.keyed or abs(values[0] - self._before[column]) > 1e-5:
                # Exporters start each action from the rest pose, so a value held away from it needs its one key.
                write_keys(self._new_curve(slot), np.array([self._scene.frame_start]), values[:1], np.zeros(1))
        self._write(np.ones(len(smooth), dtype=bool))

    def look(self, frame: int) -> None:
        self._errors[frame] = np.linalg.norm(self._sampler.points() - self._wanted[frame], axis=1)

    def mend(self, share: float) -> None:
        """Keys the curves most to blame, on the worst frames of each stretch that is out."""
        self.unseen[:] = False
        if not self._limits.size:
            return
        excess = self._errors / self._limits
        before, keyed = self._played(), self._keyed.copy()
        blame = np.zeros_like(before)
        for frame in np.flatnonzero(excess.max(axis=1) > 1):
            weights = (self._levers * (excess[frame] > 1) / self._limits[frame]).max(axis=1)
            blame[:, frame] = abs(before[:, frame] - self._values[:, frame]) * weights
        # A frame that no key would help must not stand in for its neighbours.
        worst = np.where(blame.sum(axis=0) > _BLAMELESS, excess.max(axis=1), 0)
        around = np.pad(worst, 1)
        for frame in np.flatnonzero((worst > 1) & (worst >= np.maximum(around[:-2], around[2:]))):
            self._keyed[:, frame] |= blame[:, frame] >= share * blame[:, frame].max()
        self._write((self._keyed != keyed).any(axis=1))
        self.unseen = (self._played() != before).any(axis=0)

    def outcome(self) -> Outcome:
        counts = [len(curve.keyframe_points) for curve in compat.curves_of(self._action)]
        full = sum(count > 1 for count in counts) * len(self._samples)
        error, units = float(self._errors.max(initial=0)), units_in(self._scene)
        return Outcome(self.owner.name, sum(counts), full, error / units, self._tolerance / units)

    def _played(self) -> np.ndarray:
        return key_fitting.played(self._values, self._slopes, self._keyed)[0]

    def _nudged(self) -> np.ndarray:
        """(slots, points): the most that a point moves for a unit of a channel, over a few of the poses."""
        owner, sampler = self.owner, self._sampler
        levers = np.zeros((len(sampler.slots), self._wanted.shape[1]))
        if not levers.size:
            return levers
        varying = np.flatnonzero((np.ptp(self._samples, axis=0) > 1e-5) & ~sampler.stepped)

        def points() -> np.ndarray:
            owner.update_tag(refresh={"OBJECT", "DATA"})
            evaluated(self._scene)
            return sampler.points()

        for pose in self._samples[np.linspace(0, len(self._samples) - 1, _POSES + 2, dtype=int)[1:-1]]:
            for slot, value in zip(sampler.slots, pose, strict=True):
                slot.set(owner, value)
            start = points()
            for column in varying:
                sampler.slots[column].set(owner, pose[column] + _NUDGE)
                levers[column] = np.maximum(levers[column], np.linalg.norm(points() - start, axis=1) / _NUDGE)
                sampler.slots[column].set(owner, pose[column])
        return levers

    def _write(self, changed: np.ndarray) -> None:
        for column, curve in self._curves:
            if changed[column]:
                keys = np.flatnonzero(self._keyed[column])
                write_keys(
                    curve, keys + self._scene.frame_start, self._values[column, keys], self._slopes[column, keys]
                )
        self._action.update_tag()

    def _place(self, slot: Slot) -> int:
        """The object's curves come first, then the bones' in the armature's order."""
        struct = slot.holder(self.owner)[0]
        return self.owner.pose.bones.find(struct.name) if isinstance(struct, bpy.types.PoseBone) else -1

    def _new_curve(self, slot: Slot) -> bpy.types.FCurve:
        struct = slot.holder(self.owner)[0]
        group = "Object Transforms" if struct == self.owner else getattr(struct, "name", "")
        return compat.new_curve(self._action, slot.path, slot.index or 0, group)

    def _at_rest(self, slot: Slot) -> float:
        """NaN where there is no telling, as for a custom property."""
        struct, name = slot.holder(self.owner)
        about = struct.bl_rna.properties.get(name)
        if about is None or about.type != "FLOAT":
            return np.nan
        return float(about.default if slot.index is None else about.default_array[slot.index])


def _limits(points: np.ndarray, fps: float) -> np.ndarray:
    """(frames, points): the share of the tolerance by which each may be out."""
    resting = np.linalg.norm(np.diff(points, axis=0), axis=2) * fps < _RESTING
    resting = np.pad(resting, ((1, 0), (0, 0))) | np.pad(resting, ((0, 1), (0, 0)))
    heights = points[..., 2] - points[..., 2].min(axis=1, keepdims=True, initial=np.inf)
    return np.where(resting & (heights < _LOW), _PLANTED, _MARGIN)
