"""A head turned by Blender's own constraints. The turn is added to what the strips do, so a nod still shows.

Three empties do it. "Gaze" is the keyed point. "Facing" has the body's heading. "Eyes" rides on the chest and turns
from that heading to the point, by a keyed influence; the neck and the head share that turn between them.
"""

import bpy
from mathutils import Matrix, Vector

from ...plan.track import Track
from ...planning.tuning import LOOKING
from .. import MARK
from ..data.making import new_object
from ..keying.channels import location_channels
from ..keying.nla import Channel, key_object
from ..keying.removing import remove_object
from ..rigs.rig import Rig

GAZE = "Gaze"  # the name of each of our constraints
_NECK_SHARE = 0.3


def stage_gaze(scene: bpy.types.Scene, rig: Rig, gaze: Track | None, first_frame: int) -> None:
    """With None, takes it all away."""
    if gaze is None and not any(child.get(MARK) == "gaze" for child in rig.object.children):
        return
    parts = _parts(rig)
    if gaze is None or None in parts:
        _clear(rig, parts)
        if gaze is None:
            return
        parts = _build(scene, rig)
    point, eyes, _ = parts
    key_object(point, location_channels(gaze, rig.units), first_frame)
    key_object(eyes, [Channel(f'constraints["{GAZE}"].influence', 0, gaze, 3)], first_frame)


def _bones(rig: Rig) -> list[bpy.types.PoseBone]:
    return [rig.object.pose.bones[rig.bones[joint]] for joint in ("Neck", "Head") if joint in rig.bones]


def _parts(rig: Rig) -> list[bpy.types.Object | None]:
    """The point, the eyes and the facing; None for any that is missing."""
    turn = _bones(rig)[-1].constraints.get(GAZE) or next(filter(None, _turns(rig).values()), None)
    aim = turn and turn.target and turn.target.constraints.get(GAZE)
    return [aim and aim.target, turn and turn.target, turn and turn.space_object]


def _turns(rig: Rig) -> dict[bpy.types.PoseBone, bpy.types.Constraint | None]:
    """On any bone, as the head may have been mapped to another since."""
    return {bone: bone.constraints.get(GAZE) for bone in rig.object.pose.bones if bone.constraints}


def _clear(rig: Rig, parts: list[bpy.types.Object | None]) -> None:
    for bone, turn in _turns(rig).items():
        if turn:
            bone.constraints.remove(turn)
    for part in parts:
        if part and part.get(MARK) == "gaze":
            remove_object(part)


def _build(scene: bpy.types.Scene, rig: Rig) -> list[bpy.types.Object | None]:
    actor, bones = rig.object, _bones(rig)
    point, eyes, facing = (
        new_object(scene, f"{actor.name} {name}", None, "Contacts", "gaze") for name in ("Gaze", "Eyes", "Facing")
    )
    point.empty_display_type, point.empty_display_size = "SPHERE", 0.03
    for helper in (eyes, facing):
        helper.empty_display_size, helper.hide_select = 0.01, True
    facing.parent, facing.matrix_basis = actor, rig.standing.inverted()

    chest = bones[0].bone.parent
    place = rig.standing @ bones[-1].bone.head_local + Vector((0, 0, LOOKING.eye_rise * rig.body.height))
    chest_tail = rig.standing @ chest.matrix_local @ Matrix.Translation((0, chest.length, 0))
    eyes.parent, eyes.parent_type, eyes.parent_bone = actor, "BONE", chest.name
    eyes.matrix_basis = chest_tail.inverted() @ Matrix.Translation(place)
    eyes.constraints.new("COPY_ROTATION").target = facing
    aim = eyes.constraints.new("TRACK_TO")
    aim.name, aim.target, aim.track_axis, aim.up_axis = GAZE, point, "TRACK_NEGATIVE_Y", "UP_Z"

    for bone, share in zip(bones, (_NECK_SHARE, 1 - _NECK_SHARE) if len(bones) > 1 else (1,), strict=True):
        turn = bone.constraints.new("COPY_ROTATION")
        turn.name, turn.target, turn.mix_mode, turn.influence = GAZE, eyes, "BEFORE", share
        # In the body's own space, the turn is the same whichever way the bone's axes point.
        turn.owner_space = turn.target_space = "CUSTOM"
        turn.space_object = facing
    return [point, eyes, facing]
