"""What the user has animated in the set. That is theirs, and the take only waits for it."""

import bpy
import numpy as np

from ...maths.curves import runs
from .. import MARK
from ..data import compat
from ..keying.nla import PREFIX
from .members import instanced

_TURNED, _SLID = 0.9, 0.6  # radians and metres from where it began, at which a door is out of the way
_TIMELY = ("NODES", "ARMATURE", "BUILD", "CLOTH", "WAVE", "OCEAN", "MESH_SEQUENCE_CACHE")  # modifiers
_SIMULATED = "voice_director_simulated"
_EVER = 10**7  # frames


def is_keyed(thing: bpy.types.Object) -> bool:
    if thing.parent and is_keyed(thing.parent):
        return True
    if (played := thing.animation_data) is None or MARK in thing:
        return False
    theirs = [strip for track in played.nla_tracks if not track.name.startswith(PREFIX) for strip in track.strips]
    curves = [*played.drivers, *(curve for player in (played, *theirs) for curve in compat.curves_played(player))]
    return any(word in curve.data_path for curve in curves for word in ("location", "rotation", "constraints"))


def may_move(thing: bpy.types.Object) -> bool:
    """Whether it could be elsewhere, or of another shape, on another frame."""
    if thing.animation_data or thing.constraints or thing.rigid_body or (thing.parent and may_move(thing.parent)):
        return True
    if (keys := getattr(thing.data, "shape_keys", None)) and keys.animation_data:
        return True
    members = collection.all_objects if (collection := instanced(thing)) else ()
    return any(each.type in _TIMELY for each in thing.modifiers) or any(map(may_move, members))


def take_from_physics(thing: bpy.types.Object) -> None:
    """A simulation would have the last word."""
    if thing.rigid_body and not thing.rigid_body.kinematic:
        thing.rigid_body.kinematic = thing[_SIMULATED] = True


def give_to_physics(thing: bpy.types.Object) -> None:
    if thing.pop(_SIMULATED, False) and thing.rigid_body:
        thing.rigid_body.kinematic = False


def frames_aside(thing: bpy.types.Object, first_frame: int, metres: float) -> tuple[tuple[int, int], ...]:
    """The take's frames on which its keys, or a parent's, have swung or slid it away. `metres` is of one unit."""
    curves = compat.curves_played(thing.animation_data) if thing.animation_data else []
    least = {"location": _SLID / metres, "rotation_euler": _TURNED, "rotation_quaternion": np.sin(_TURNED / 2)}
    curves = [curve for curve in curves if curve.data_path.removeprefix("delta_") in least]
    if not curves:
        return frames_aside(thing.parent, first_frame, metres) if thing.parent else ()
    frames = range(first_frame, max(first_frame, *(int(curve.range()[1]) + 1 for curve in curves)) + 1)
    aside = np.zeros(len(frames), dtype=bool)
    for curve in curves:
        values = np.array([curve.evaluate(frame) for frame in frames])
        aside |= abs(values - values[0]) > least[curve.data_path.removeprefix("delta_")]
    return tuple((start, _EVER if end == len(frames) else end) for start, end in runs(aside))
