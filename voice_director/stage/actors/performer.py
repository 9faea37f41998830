"""One actor's performance as NLA tracks: the root path, the body's strips, gestures above them, and contacts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import bpy
import numpy as np

from ...base.errors import DirectorError
from ...maths import rotation
from ...motion.clip import WRITTEN
from ...motion.skeleton import INDEX, JOINTS, SIDES
from ...plan.plan import Performance, Strip
from ...plan.track import Track
from ...verbs.verb import CARRY, CARRY_BOTH, CARRY_LEFT, TALK
from .. import HOME, MARK
from ..data.making import is_the_takes
from ..keying.key_edits import ROOT_PATH
from ..keying.nla import Channel, Placing, clear_tracks, keyed_strip, lay_tracks
from ..rigs.fingers import finger_turns
from ..rigs.prepare_user_rig import REST, borrow, give_back, is_tried, rest_channels
from ..rigs.rig import Rig
from ..rigs.rig_cache import BODY, cache_of
from .contacts import clear_contacts, stage_contacts
from .head_turn import stage_gaze
from .life import STRESSES

STEERING = "Steering"
_UNDERNEATH = (CARRY, CARRY_LEFT, TALK, CARRY_BOTH)  # Any other gesture takes the arm from these.


def readied(scene: bpy.types.Scene, rig: Rig) -> Rig:
    """One that cannot be is left as it was."""
    actor = rig.object
    if HOME not in actor and not is_the_takes(actor):
        _set_home(actor, *rig.place())
    if actor.get(MARK) == "actor":
        return rig
    if not is_tried(rig):
        stage_gaze(scene, rig, None, 0)
        clear_contacts(rig)
    try:
        return borrow(scene, rig)
    except DirectorError:
        dismiss(Rig.of(actor) or rig)
        raise


def stage_performance(
    scene: bpy.types.Scene,
    rig: Rig,
    performance: Performance,
    details: Mapping[str, list[Placing]],
    fps: float,
    first_frame: int,
) -> None:
    """`details` are the tracks of the fingers, the face, and what the actor does unasked."""
    actor, cache = rig.object, cache_of(rig)
    if is_the_takes(actor):
        _set_home(actor, *performance.root.at(0), *performance.elevation.at(0))
    borrowed = actor.get(MARK) != "actor"
    if actor.rotation_mode != "XYZ":
        actor.rotation_mode = "XYZ"
    tracks = {ROOT_PATH: [stage_root(rig, performance, first_frame)]}
    if performance.steering:
        turn = [Channel("rotation_euler", 2, performance.steering, 0)]
        tracks[STEERING] = [replace(keyed_strip(actor, STEERING, turn, first_frame), blend_type="ADD")]
    if borrowed:
        tracks = {REST: [keyed_strip(actor, REST, rest_channels(rig), first_frame)], **tracks}

    # Neighbours overlap, so they alternate between two tracks, and the upper does all the fading.
    body = cache.placings(rig, BODY, performance.strips, fps, first_frame)
    tracks |= {"Body A": body[::2], "Body B": body[1::2]}
    for way, name in enumerate(("Lean", "Lean Forward")):
        if lean := _lean_channels(rig, performance.lean, way):
            tracks[name] = [replace(keyed_strip(actor, name, lean, first_frame), blend_type="COMBINE")]
    tracks |= {name: strips for name, strips in details.items() if name != STRESSES}
    gestures = [strip for strip in performance.layers if strip.clip.source != WRITTEN]
    written = performance.layers[len(gestures) :]
    layers = _layer_tracks(gestures) | _written_tracks(written)
    for name in (name for name, strips in layers.items() if strips[0].clip.verb in (CARRY, CARRY_LEFT, TALK)):
        tracks[name] = []
    tracks |= {name: strips for name, strips in details.items() if name == STRESSES}
    for name, layer in layers.items():
        tracks[name] = cache.placings(rig, name, layer, fps, first_frame)
    contacts = stage_contacts(scene, rig, performance, first_frame)
    tracks["Contacts"] = [keyed_strip(actor, "Contacts", contacts, first_frame)]
    lay_tracks(actor, tracks)


def _set_home(actor: bpy.types.Object, x: float, y: float, heading: float, z: float) -> None:
    actor.pop(HOME, None)  # Blender 4.5 crashes if an array takes the place of one of another length.
    actor[HOME] = [float(part) for part in (x, y, heading, *([z] if z else []))]


def stage_root(rig: Rig, performance: Performance, first_frame: int) -> Placing:
    """An actor who never leaves z = 0 gets no curve for it."""
    origin, root = rig.origin, performance.root
    path = [Channel("location", axis, root, axis, rig.units, origin[axis]) for axis in (0, 1)]
    path.append(Channel("rotation_euler", 2, root, 2, offset=rig.standing.to_euler().z))
    if performance.elevation.key_values.any():
        path.append(Channel("location", 2, performance.elevation, 0, rig.units, origin.z))
    elif abs(rig.object.location.z - origin.z) > 1e-6:
        rig.object.location.z = origin.z  # or it would stay where an earlier curve left it
    return keyed_strip(rig.object, ROOT_PATH, path, first_frame)


def dismiss(rig: Rig) -> None:
    """Takes our tracks and contacts off an actor who is no longer in the take, and stands them where they were."""
    actor = rig.object
    clear_tracks(actor)
    clear_contacts(rig)
    home = [*actor[HOME]]
    del actor[HOME]
    actor.delta_location.z = 0
    actor.matrix_world = rig.world_at(*home)
    for name in (*rig.own_bones.values(), *finger_turns(rig, 0, "flat"), *finger_turns(rig, 1, "flat")):
        actor.pose.bones[name].matrix_basis.identity()
    for control in filter(None, map(rig.foot_control, SIDES)):
        control.matrix_basis.identity()
    give_back(actor)


def _lean_channels(rig: Rig, lean: Track | None, way: int) -> list[Channel]:
    """A roll (0) or pitch (1) of the hips, to combine with the strips. It is small, so channels go with the angle."""
    hips = rig.object.pose.bones[rig.bones["Hips"]]
    if lean is None or hips.rotation_mode == "AXIS_ANGLE" or (way and not lean.key_values[:, way].any()):
        return []
    axis = rig.pose_rotations(np.tile([0, *(rotation.X if way else rotation.Y)], (len(JOINTS), 1)))[INDEX["Hips"], 1:]
    if hips.rotation_mode != "QUATERNION":
        return [Channel(hips.path_from_id("rotation_euler"), index, lean, way, part) for index, part in enumerate(axis)]
    path = hips.path_from_id("rotation_quaternion")
    return [Channel(path, index, lean, way, part / 2, float(not index)) for index, part in enumerate([0, *axis])]


def _layer_tracks(layers: Sequence[Strip]) -> dict[str, list[Strip]]:
    """A track for each gesture, and another where it starts again before it has faded out."""
    tracks: dict[str, list[Strip]] = {}
    order = {verb: index for index, verb in enumerate(_UNDERNEATH)}
    for strip in sorted(layers, key=lambda strip: order.get(strip.clip.verb, len(order))):
        name = gesture = strip.clip.verb.capitalize()
        number = 1
        while name in tracks and tracks[name][-1].end > strip.start:
            name = f"{gesture} {(number := number + 1)}"
        tracks.setdefault(name, []).append(strip)
    return tracks


def _written_tracks(strips: Sequence[Strip]) -> dict[str, list[Strip]]:
    """Each goes on the lowest track that is free, and above whatever it takes a joint from."""
    tracks: list[list[Strip]] = []
    for strip in strips:
        busy = [index for index, track in enumerate(tracks) if track[-1].end > strip.start]
        rivals = [index for index in busy if set(tracks[index][-1].clip.joints).intersection(strip.clip.joints)]
        index = next(index for index in count(max(rivals, default=0)) if index not in busy)
        if index == len(tracks):
            tracks.append([])
        tracks[index].append(strip)
    return {f"Keys {number}": track for number, track in enumerate(tracks, 1)}
