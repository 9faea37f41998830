"""A prop follows its own keys, or the grip of whoever holds it."""

from collections.abc import Container, Mapping
from math import dist

import bpy
from mathutils import Vector

from ...plan.drawings import Drawing
from ...plan.plan import Plan, PropMotion
from ...plan.prop_turns import heading_of_prop, tilts_of
from .. import HOME, MARK
from ..data.evaluating import evaluated
from ..data.making import new_object
from ..data.timeline import played_at
from ..data.units import units_in
from ..keying.channels import location_channels
from ..keying.nla import PREFIX, Channel, clear_tracks, keyed_strip, lay_tracks
from ..keying.removing import remove_object
from ..rigs.rig import Rig
from ..set.chalk import stage_drawing
from ..set.geometry import as_rendered
from ..set.members import CARRIED
from ..set.own_keys import give_to_physics, is_keyed, may_move, take_from_physics
from .contacts import grip_of

_HELD_BY = "Held by "
_PLACES = ("Right", "", 1), ("Left", " (left)", 2), ("Head", " (head)", 3), ("Back", " (back)", 4)
_TURNED = CARRIED + " round"
_LOCATION = "voice_director_location"  # the object's own, before it was animated


def stage_prop(
    scene: bpy.types.Scene,
    thing: bpy.types.Object,
    motion: PropMotion,
    plan: Plan,
    rigs: Mapping[str, Rig],
    first_frame: int,
) -> None:
    if isinstance(motion.prop, Drawing):
        stage_drawing(thing, motion.prop, first_frame)
    if not motion.holds:
        return
    units = units_in(scene)
    if HOME in thing and dist(thing[HOME], motion.prop.centre) > 1e-3:  # What it stands on has been moved.
        _release(thing)
    if HOME not in thing:
        thing[HOME], thing[_LOCATION] = motion.prop.centre, thing.location[:]
        origin = _origin_at_home(scene, thing, first_frame) / units - Vector(motion.prop.centre)
        is_plain = not (thing.parent or thing.constraints or thing.delta_location.length or is_keyed(thing))
        is_plain = is_plain and thing.rotation_mode == "XYZ" and not any(thing.delta_rotation_euler)
        if not is_plain or origin.length > 0.005:
            _hang_from_carrier(scene, thing, origin)
        take_from_physics(thing)
    mover = _carrier_of(thing) or thing
    pulls = {
        _HELD_BY + actor + ending: (actor, side, channel)
        for actor, hold in motion.holds.items()
        for side, ending, channel in _PLACES
        if hold.key_values[:, channel].any()
    }
    # With both hands, the pull half way to the left has to come second.
    tilts = {
        f"{_HELD_BY}{actor} ({side.lower()} {way})": (actor, side, way, share)
        for (actor, side, way), share in tilts_of(motion, plan.actors, plan.fps).items()
    }
    wanted = [*pulls, *tilts]
    _let_go(mover, wanted if [each.name for each in mover.constraints if each.name in wanted] == wanted else ())
    channels = location_channels(motion.place, units)
    channels.append(Channel("delta_rotation_euler", 2, heading_of_prop(motion, plan.actors), 0))
    for name, (actor, side, channel) in pulls.items():
        constraint = mover.constraints.get(name) or mover.constraints.new("COPY_LOCATION")
        constraint.name, constraint.target = name, grip_of(scene, rigs[actor], side)
        channels.append(Channel(constraint.path_from_id("influence"), 0, motion.holds[actor], channel))
    for name, (actor, side, way, share) in tilts.items():
        if (constraint := mover.constraints.get(name)) is None:
            constraint = mover.constraints.new("DAMPED_TRACK")
            constraint.name, constraint.track_axis = name, _axis_for(thing, mover, way)
        constraint.target = grip_of(scene, rigs[actor], side, way)
        channels.append(Channel(constraint.path_from_id("influence"), 0, share, 0))
    lay_tracks(mover, {"Handling": [keyed_strip(mover, "Handling", channels, first_frame)]})


def _axis_for(thing: bpy.types.Object, mover: bpy.types.Object, way: str) -> str:
    """The mover's own that is up as the prop lies at first; or for the palm, the way that the prop is thinnest."""
    lying = thing.matrix_basis.to_3x3().normalized() if thing == mover else thing.matrix_world.to_3x3().normalized()
    thinnest = min(range(3), key=lambda axis: thing.dimensions[axis])
    own = lying.col[thinnest] if way == "palm" and thing.dimensions.length else Vector((0, 0, 1))
    own = lying.inverted_safe() @ own if thing == mover else own
    axis = max(range(3), key=lambda each: abs(own[each]))
    return f"TRACK_{'NEGATIVE_' * (own[axis] < 0)}{'XYZ'[axis]}"


def release_props(scene: bpy.types.Scene, but: Container[bpy.types.Object]) -> None:
    for thing in [each for each in scene.objects if _LOCATION in each and each not in but]:
        _release(thing)


def free_copy_of_prop(copy: bpy.types.Object) -> None:
    """Its carrier and its keys are the original's."""
    if _LOCATION in copy:
        for constraint in filter(None, map(copy.constraints.get, (CARRIED, _TURNED))):
            copy.constraints.remove(constraint)
        tracks = copy.animation_data.nla_tracks if copy.animation_data else []
        for track in [each for each in tracks if each.name.startswith(PREFIX)]:
            tracks.remove(track)
        _release(copy)


def _origin_at_home(scene: bpy.types.Scene, thing: bpy.types.Object, first_frame: int) -> Vector:
    if MARK in thing:
        return thing.location.copy()
    with as_rendered(scene, [thing], played_at(scene, first_frame) if may_move(thing) else None):
        return thing.evaluated_get(evaluated(scene)).matrix_world.translation.copy()


def _hang_from_carrier(scene: bpy.types.Scene, thing: bpy.types.Object, origin: Vector) -> None:
    """The plan is for a prop's centre, in world space. Where its own location is not that, an empty moves instead."""
    carrier, hook = (
        new_object(scene, f"{thing.name} {part}", None, "Contacts", "carrier") for part in ("Carrier", "Origin")
    )
    carrier.empty_display_size = hook.empty_display_size = 0.03
    hook.parent, hook.location, hook.scale, hook.hide_select = carrier, origin, (1, 1, 1), True
    constraint = thing.constraints.new("COPY_LOCATION")
    constraint.name, constraint.target = CARRIED, hook
    constraint = thing.constraints.new("COPY_ROTATION")
    constraint.name, constraint.target, constraint.mix_mode = _TURNED, hook, "BEFORE"


def _carrier_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    constraint = thing.constraints.get(CARRIED)
    return constraint.target.parent if constraint and constraint.target else None


def _let_go(mover: bpy.types.Object, but: Container[str] = ()) -> None:
    for constraint in [each for each in mover.constraints if each.name.startswith(_HELD_BY) and each.name not in but]:
        mover.constraints.remove(constraint)


def _release(thing: bpy.types.Object) -> None:
    """Puts back a prop that nobody handles any more."""
    if HOME not in thing:
        return
    if carrier := _carrier_of(thing):
        remove_object(thing.constraints[CARRIED].target)
        remove_object(carrier)
        for constraint in filter(None, map(thing.constraints.get, (CARRIED, _TURNED))):
            thing.constraints.remove(constraint)
    else:
        _let_go(thing)
        clear_tracks(thing)
        thing.location, thing.delta_rotation_euler.z = thing[_LOCATION], 0
    give_to_physics(thing)
    del thing[HOME], thing[_LOCATION]
