"""Reads an actor, a prop or a face as the scene plays it: its channels' values, and where its joints are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...maths import rotation
from .. import HOME, MARK
from ..data import compat
from ..data.units import units_of
from ..rigs.added_bones import CONTACT

_HELPERS = ("contact", "gaze", "grip", "carrier")
_TURNS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_REACH = 0.1  # metres from a joint to the point that shows its twist, and from a prop's origin to those that do


@dataclass(frozen=True)
class Slot:
    """One number that an F-curve can drive. `index` is None unless it is part of an array."""

    path: str
    index: int | None

    def holder(self, owner: bpy.types.ID) -> tuple[Any, str]:
        """The struct, and its property: a name, or a custom property in brackets."""
        custom = self.path.endswith('"]')
        cut = self.path.rfind('["' if custom else ".")
        struct = owner.path_resolve(self.path[:cut]) if cut > 0 else owner
        return struct, self.path[cut + (not custom) :]

    def get(self, owner: bpy.types.ID) -> Any:
        value = owner.path_resolve(self.path)
        value = value if self.index is None else value[self.index]
        if isinstance(value, str):
            struct, name = self.holder(owner)
            return struct.bl_rna.properties[name].enum_items[value].value
        return value

    def set(self, owner: bpy.types.ID, value: float) -> None:
        now = owner.path_resolve(self.path)
        struct, name = self.holder(owner)
        if self.index is not None:
            now[self.index] = type(now[self.index])(value)
        elif isinstance(now, str):
            items = struct.bl_rna.properties[name].enum_items
            setattr(struct, name, next(item.identifier for item in items if item.value == value))
        else:
            setattr(struct, name, type(now)(value))

    def exists(self, owner: bpy.types.ID) -> bool:
        try:
            self.get(owner)
        except (ValueError, IndexError, KeyError, TypeError):
            return False
        return True


def is_helper(thing: bpy.types.Object | None) -> bool:
    """Whether it is one of the empties that our constraints aim at."""
    return thing is not None and thing.type == "EMPTY" and thing.get(MARK) in _HELPERS


def our_constraints(owner: bpy.types.ID) -> Iterator[tuple[Any, bpy.types.Constraint]]:
    """Each with the object or the bone that has it."""
    if isinstance(owner, bpy.types.Object):
        for part in (owner, *(owner.pose.bones if owner.pose else ())):
            for each in part.constraints:
                target = getattr(each, "target", None)
                if is_helper(target) or (each.name == CONTACT and target == owner and HOME in owner):
                    yield part, each


class Sampler:
    """What our constraints move is read from its final matrix. All else is read from its channels, so that a rig's own
    constraints and drivers, which stay on, are not applied twice."""

    def __init__(self, owner: bpy.types.ID) -> None:
        self.owner, self._reach = owner, _REACH * (units_of(owner) if isinstance(owner, bpy.types.Object) else 1)
        self._pulled = list(dict.fromkeys(_pulled(owner)))
        self._modes = [_TURNS.get(part.rotation_mode, "rotation_euler") for part in self._pulled]
        seen = [
            Slot(part.path_from_id(name), index)
            for part, turn in zip(self._pulled, self._modes, strict=True)
            for name in ("location", turn, "scale")
            for index in range(len(getattr(part, name)))
        ]
        self.keyed = dict.fromkeys(_keyed(owner))
        self._read = [slot for slot in self.keyed if slot not in seen]
        self.slots = seen + self._read
        self.stepped = np.array([not isinstance(slot.get(owner), float) for slot in self.slots], dtype=bool)
        self._rows: list[list[float]] = []
        self._eulers = [part.rotation_euler.copy() for part in self._pulled]
        bones = owner.pose.bones if getattr(owner, "pose", None) else ()
        moved = {slot.holder(owner)[0] for slot in self.slots}
        carrying = {child.parent_bone for child in owner.children} if bones else set()
        self._joints = [i for i, b in enumerate(bones) if b.bone.use_deform or b in moved or b.name in carrying]
        self._lengths = np.array([bones[index].bone.length for index in self._joints])[:, None]

    def take(self) -> None:
        """Samples the current frame."""
        row: list[float] = []
        for index, (part, mode) in enumerate(zip(self._pulled, self._modes, strict=True)):
            place, turn, scale = self._local(part).decompose()
            if mode == "rotation_euler":
                turn = self._eulers[index] = turn.to_euler(part.rotation_mode, self._eulers[index])
            elif mode == "rotation_axis_angle":
                turn = (turn.angle, *turn.axis)
            row += [*place, *turn, *scale]
        self._rows.append(row + [slot.get(self.owner) for slot in self._read])

    def absorbed(self) -> list[bpy.types.Constraint]:
        """Ours, and others on what ours move. The samples hold their work, so left on they would do it twice."""
        others = (each for part in self._pulled for each in part.constraints if each.type != "IK")
        return [each for each in {*(each for _, each in our_constraints(self.owner)), *others} if not each.mute]

    def own_solvers(self) -> list[bpy.types.Constraint]:
        """The rig's own IK, where it goes on to move a bone that we pull, as in a Rigify thigh."""
        ours = [each for _, each in our_constraints(self.owner)]
        return [
            each
            for bone in (self.owner.pose.bones if self._joints else ())
            for each in bone.constraints
            if each.type == "IK" and each not in ours and set(_chain(bone, each)) & set(self._pulled)
        ]

    def taken(self) -> np.ndarray:
        """(frames, slots), with no flips or whole turns in the rotations."""
        values = np.array(self._rows, dtype=float)
        columns: dict[str, list[int]] = {}
        for column, slot in enumerate(self.slots):
            columns.setdefault(slot.path, []).append(column)
        for path, parts in columns.items():
            if path.endswith("rotation_euler"):
                values[:, parts] = np.unwrap(values[:, parts], axis=0)
            elif path.endswith("rotation_quaternion") and len(parts) == 4:
                turns = values[:, parts]
                values[:, parts] = rotation.continuous(turns / np.linalg.norm(turns, axis=1)[:, None].clip(1e-9))
        return values

    def points(self) -> np.ndarray:
        """In the world, now: each bone's head, its tail and a point to its side. A face has none."""
        if not isinstance(self.owner, bpy.types.Object):
            return np.zeros((0, 3))
        world = np.array(self.owner.matrix_world)
        if not self._joints:
            return world[:3, 3] + np.vstack(
                [np.zeros(3), np.array(self.owner.matrix_world.to_quaternion().to_matrix()).T * self._reach]
            )
        flat = np.empty(len(self.owner.pose.bones) * 16, dtype=np.float32)
        self.owner.pose.bones.foreach_get("matrix", flat)
        axes = flat.reshape(-1, 4, 4)[self._joints, :, :3] @ world[:3, :3].T
        heads, side = (
            axes[:, 3] + world[:3, 3],
            np.minimum(self._lengths / 2, self._reach / np.linalg.norm(world[:3, 0])),
        )
        return np.vstack([heads, heads + axes[:, 1] * self._lengths, heads + axes[:, 0] * side])

    def _local(self, part: Any) -> Any:
        if part != self.owner:
            return self.owner.convert_space(pose_bone=part, matrix=part.matrix, from_space="POSE", to_space="LOCAL")
        local = (
            part.matrix_parent_inverse.inverted_safe() @ part.matrix_local if part.parent else part.matrix_world.copy()
        )
        local.translation -= part.delta_location
        return local


def sample(scene: bpy.types.Scene, samplers: Sequence[Sampler], tell: Callable[[float], None]) -> list[np.ndarray]:
    """Fills the samplers over the frame range, and returns each one's points as (frames, points, 3)."""
    frames, points = range(scene.frame_start, scene.frame_end + 1), list[list[np.ndarray]]()
    solvers = {sampler: sampler.own_solvers() for sampler in samplers}
    for frame in frames:
        scene.frame_set(frame)
        tell(len(points) / len(frames))
        points.append([sampler.points() for sampler in samplers])
        for sampler in samplers:
            if not solvers[sampler]:
                sampler.take()
    # A solver that stays on must be given the pose that it started from, not the one that it reached.
    # It is turned down rather than muted, as Rigify drives the muting.
    if influences := [(each, each.influence) for own in solvers.values() for each in own]:
        try:
            for each, _ in influences:
                each.influence = 0
            for frame in frames:
                scene.frame_set(frame)
                for sampler in filter(solvers.get, samplers):
                    sampler.take()
        finally:
            for each, influence in influences:
                each.influence = influence
    return [np.array(each) for each in zip(*points, strict=True)]


def _pulled(owner: bpy.types.ID) -> Iterator[Any]:
    for part, constraint in our_constraints(owner):
        if not constraint.mute:
            yield from _chain(part, constraint) if constraint.type == "IK" else [part]


def _chain(tip: bpy.types.PoseBone, solver: Any) -> list[bpy.types.PoseBone]:
    return [tip, *tip.parent_recursive][not solver.use_tail :][: solver.chain_count or None]


def _keyed(owner: bpy.types.ID) -> Iterator[Slot]:
    """Every channel of the active action and of the tracks that play, with all of its array."""
    if (animation := owner.animation_data) is None:
        return
    ours = tuple(constraint.path_from_id() + "." for _, constraint in our_constraints(owner))
    players = [animation, *(s for t in animation.nla_tracks if t.is_solo or not t.mute for s in t.strips)]
    paths: dict[str, None] = {}
    for player in players:
        players += getattr(player, "strips", ())  # those inside a meta strip
        paths |= dict.fromkeys(curve.data_path for curve in compat.curves_played(player))
    for path in paths:
        if not path.startswith(ours) and Slot(path, None).exists(owner):
            value = Slot(path, None).get(owner)
            yield from (Slot(path, index) for index in (range(len(value)) if hasattr(value, "__len__") else [None]))
