"""A door or a chair that the take moves follows an empty, so that its own transform stays as the artist left it."""

from collections.abc import Mapping, Sequence

import bpy
from mathutils import Matrix

from ...plan.plan import PieceMotion
from .. import MARK
from ..data.making import new_object
from ..data.units import units_in
from ..keying.nla import Channel, keyed_strip, lay_tracks
from ..keying.removing import remove_object
from .own_keys import give_to_physics, take_from_physics

MOVED = "Moved"  # the name of our constraint


def stage_pieces(
    scene: bpy.types.Scene, motions: Sequence[PieceMotion], things: Mapping[str, bpy.types.Object], first_frame: int
) -> None:
    moving = {motion: [things[name] for name in motion.names if name in things] for motion in motions}
    for thing in [each for each in scene.objects if pivot_of(each) and not any(each in ts for ts in moving.values())]:
        thing.constraints.remove(thing.constraints[MOVED])
        give_to_physics(thing)
    in_use = {_stage(scene, motion, each, first_frame) for motion, each in moving.items() if each}
    for pivot in [thing for thing in scene.objects if thing.get(MARK) == "pivot" and thing not in in_use]:
        remove_object(pivot)


def pivot_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    constraint = thing.constraints.get(MOVED)
    pivot = constraint.target if constraint and constraint.type == "CHILD_OF" else None
    return pivot if pivot and pivot.get(MARK) == "pivot" else None


def _stage(
    scene: bpy.types.Scene, motion: PieceMotion, things: list[bpy.types.Object], first_frame: int
) -> bpy.types.Object:
    units = units_in(scene)
    things = [thing for thing in things if not any(thing in other.children_recursive for other in things)]
    pivot = pivot_of(things[0]) or new_object(scene, f"{things[0].name} Pivot", None, "Contacts", "pivot")
    x, y, z = motion.pivot.real * units, motion.pivot.imag * units, things[0].matrix_world.translation.z
    pivot.empty_display_size, pivot.location.z, pivot.scale = 0.15 * units, z, (1, 1, 1)
    for thing in things:
        if pivot_of(thing) is None:
            thing.constraints.new("CHILD_OF").name = MOVED
            take_from_physics(thing)
        constraint = thing.constraints[MOVED]
        constraint.target, constraint.set_inverse_pending = pivot, False
        constraint.inverse_matrix = Matrix.Translation((-x, -y, -z))
    channels = [Channel("location", axis, motion.pose, axis, units, at) for axis, at in enumerate((x, y))]
    channels.append(Channel("rotation_euler", 2, motion.pose, 2))
    lay_tracks(pivot, {"Handling": [keyed_strip(pivot, "Handling", channels, first_frame)]})
    return pivot
