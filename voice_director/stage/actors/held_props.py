"""A prop follows its own keys, or the grip of whoever holds it."""

from collections.abc import Container, Mapping

import bpy
from mathutils import Vector

from ...plan.drawings import Drawing
from ...plan.plan import PropMotion
from ..data.making import new_object
from ..keying.nla import Channel, clear_tracks, keyed_strip, lay_tracks
from ..keying.removing import remove_object
from ..rigs.rig import Rig
from ..set.chalk import stage_drawing
from ..set.survey import HOME
from .contacts import grip_of

_HELD_BY, _CARRIED = "Held by ", "Carried"
_LOCATION = "voice_director_location"  # the object's own, before it was animated


def stage_prop(
    scene: bpy.types.Scene, thing: bpy.types.Object, motion: PropMotion, rigs: Mapping[str, Rig], first_frame: int
) -> None:
    if isinstance(motion.prop, Drawing):
        stage_drawing(thing, motion.prop, first_frame)
    if not motion.holds:
        _release(thing)
        return
    if HOME not in thing:
        thing[HOME], thing[_LOCATION] = motion.prop.centre, thing.location[:]
        origin = (thing.matrix_world.translation if thing.parent else thing.location) - Vector(motion.prop.centre)
        if thing.parent or origin.length > 0.005:
            _hang_from_carrier(scene, thing, origin)
    mover = _carrier_of(thing) or thing
    _let_go(mover, [_HELD_BY + actor for actor in motion.holds])
    channels = [Channel("location", axis, motion.place, axis) for axis in range(3)]
    for actor, hold in motion.holds.items():
        constraint = mover.constraints.get(_HELD_BY + actor) or mover.constraints.new("COPY_LOCATION")
        constraint.name, constraint.target = _HELD_BY + actor, grip_of(scene, rigs[actor])
        channels.append(Channel(constraint.path_from_id("influence"), 0, hold, 0))
    lay_tracks(mover, {"Handling": [keyed_strip(mover, "Handling", channels, first_frame)]})


def _hang_from_carrier(scene: bpy.types.Scene, thing: bpy.types.Object, origin: Vector) -> None:
    """The plan is for a prop's centre, in world space. Where its own location is not that, an empty moves instead."""
    carrier, hook = (
        new_object(scene, f"{thing.name} {part}", None, "Contacts", "carrier") for part in ("Carrier", "Origin")
    )
    carrier.empty_display_size = hook.empty_display_size = 0.03
    hook.parent, hook.location, hook.hide_select = carrier, origin, True
    constraint = thing.constraints.new("COPY_LOCATION")
    constraint.name, constraint.target = _CARRIED, hook


def _carrier_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    constraint = thing.constraints.get(_CARRIED)
    return constraint.target.parent if constraint and constraint.target else None


def _let_go(mover: bpy.types.Object, but: Container[str] = ()) -> None:
    for constraint in [each for each in mover.constraints if each.name.startswith(_HELD_BY) and each.name not in but]:
        mover.constraints.remove(constraint)


def _release(thing: bpy.types.Object) -> None:
    """Puts back a prop that nobody handles any more."""
    if HOME not in thing:
        return
    if carrier := _carrier_of(thing):
        remove_object(thing.constraints[_CARRIED].target)
        remove_object(carrier)
        thing.constraints.remove(thing.constraints[_CARRIED])
    else:
        _let_go(thing)
        clear_tracks(thing)
        thing.location = thing[_LOCATION]
    del thing[HOME], thing[_LOCATION]
