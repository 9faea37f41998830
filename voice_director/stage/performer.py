"""One actor's performance as NLA tracks: the root path, the body's strips, gestures above them, and contacts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import bpy
import numpy as np

from ..motion import rotation
from ..motion.clip import Clip
from ..motion.skeleton import INDEX, JOINTS, SIDES
from ..planning.plan import Performance, Strip
from ..planning.track import Track
from . import MARK
from .actions import clip_action
from .borrowing import REST, borrow, give_back, keep_notes, rest_channels
from .contacts import clear_contacts, stage_contacts
from .making import is_the_takes
from .nla import Channel, Placing, clear_tracks, keyed_strip, lay_tracks
from .rig import Rig
from .survey import HOME

STEERING = "Steering"
_UNDERNEATH = ("carry", "talk")  # Any other gesture takes the arm from these.


def stage_performance(scene: bpy.types.Scene, rig: Rig, performance: Performance, fps: float, first_frame: int) -> None:
    actor = rig.object

    @cache
    def action_of(clip: Clip) -> bpy.types.Action:
        return clip_action(clip, rig, fps)

    def placing(strip: Strip, blend_in: int, blend_out: int, extrapolation: str = "NOTHING") -> Placing:
        action = action_of(strip.clip)
        frames_a_second = action.frame_end / strip.clip.duration
        start, end, offset = first_frame + strip.start, first_frame + strip.end, strip.offset * frames_a_second
        scale = fps / frames_a_second / strip.rate
        return Placing(action.name, strip.clip.name, start, end, offset, scale, blend_in, blend_out, extrapolation)

    if is_the_takes(actor):
        actor[HOME] = performance.root.samples[0].tolist()
    elif HOME not in actor:
        actor[HOME] = rig.place()
    borrowed = actor.get(MARK) != "actor"
    if borrowed:
        borrow(rig)
    actor.rotation_mode = "XYZ"
    tracks = {"Root path": [stage_root(rig, performance.root, first_frame)]}
    if performance.steering:
        turn = [Channel("rotation_euler", 2, performance.steering, 0)]
        tracks[STEERING] = [replace(keyed_strip(actor, STEERING, turn, first_frame), blend_type="ADD")]
    tracks |= {"Body A": [], "Body B": []}
    if borrowed:
        tracks = {REST: [keyed_strip(actor, REST, rest_channels(rig), first_frame)], **tracks}

    # Neighbours overlap, so they alternate between two tracks, and the upper does all the fading.
    strips = performance.strips
    for index, strip in enumerate(strips):
        last = index == len(strips) - 1
        holds = "HOLD" if not index else "HOLD_FORWARD" if last else "NOTHING"
        blends = (strip.blend, 0 if last else strips[index + 1].blend) if index % 2 else (0, 0)
        tracks["Body B" if index % 2 else "Body A"].append(placing(strip, *blends, holds))
    if lean := _lean_channels(rig, performance.lean):
        tracks["Lean"] = [replace(keyed_strip(actor, "Lean", lean, first_frame), blend_type="COMBINE")]
    for name, layer in _layer_tracks(performance.layers).items():
        tracks[name] = [placing(strip, strip.blend, strip.blend) for strip in layer]
    contacts = stage_contacts(scene, rig, performance, first_frame)
    tracks["Contacts"] = [keyed_strip(actor, "Contacts", contacts, first_frame)]
    lay_tracks(actor, tracks)
    keep_notes(actor)


def stage_root(rig: Rig, root: Track, first_frame: int) -> Placing:
    standing = rig.standing
    path = [Channel("location", axis, root, axis, offset=standing.translation[axis]) for axis in (0, 1)]
    path.append(Channel("rotation_euler", 2, root, 2, offset=standing.to_euler().z))
    return keyed_strip(rig.object, "Root path", path, first_frame)


def dismiss(rig: Rig) -> None:
    """Takes our tracks and contacts off an actor who is no longer in the take, and stands them where they were."""
    actor = rig.object
    clear_tracks(actor)
    clear_contacts(rig)
    give_back(actor)
    x, y, heading = actor.pop(HOME)
    actor.delta_location.z = 0
    actor.matrix_world = rig.world_at(x, y, heading)
    for name in rig.bones.values():
        actor.pose.bones[name].matrix_basis.identity()
    for control in filter(None, map(rig.foot_control, SIDES)):
        control.matrix_basis.identity()


def _lean_channels(rig: Rig, lean: Track | None) -> list[Channel]:
    """A roll of the hips, to combine with the strips. It is small, so each channel is in proportion to the angle."""
    hips = rig.object.pose.bones[rig.bones["Hips"]]
    if lean is None or hips.rotation_mode == "AXIS_ANGLE":
        return []
    axis = rig.pose_rotations(np.tile([0, *rotation.Y], (len(JOINTS), 1)))[INDEX["Hips"], 1:]
    if hips.rotation_mode != "QUATERNION":
        return [Channel(hips.path_from_id("rotation_euler"), index, lean, 0, part) for index, part in enumerate(axis)]
    path = hips.path_from_id("rotation_quaternion")
    return [Channel(path, index, lean, 0, part / 2, float(not index)) for index, part in enumerate([0, *axis])]


def _layer_tracks(layers: Sequence[Strip]) -> dict[str, list[Strip]]:
    """A track for each gesture, and another where it starts again before it has faded out."""
    tracks: dict[str, list[Strip]] = {}
    for strip in sorted(layers, key=lambda strip: [*_UNDERNEATH, strip.clip.verb].index(strip.clip.verb)):
        names = (strip.clip.verb.capitalize() + (f" {n + 1}" if n else "") for n in range(len(layers)))
        name = next(name for name in names if name not in tracks or tracks[name][-1].end <= strip.start)
        tracks.setdefault(name, []).append(strip)
    return tracks
