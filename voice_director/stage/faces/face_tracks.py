"""A face as NLA tracks, on whichever shape keys and bones it has."""

from collections.abc import Sequence

import bpy

from ...plan.plan import Line, Performance
from ..baking.baked import animated_in
from ..keying.key_edits import BLINKS
from ..keying.nla import PREFIX, Placing, lay_tracks, own_action
from ..keying.posed_tracks import let_go, parts_of, posed_strip
from ..rigs.rig import Rig
from .controls import Face
from .expression import mood_keys, speech_keys
from .eyes import blink_keys, glance_keys
from .own_shapes import borrow_shapes, give_back_shapes, make_own

FACE, EYES = "Face", "Eyes"


def stage_face(
    rig: Rig, performance: Performance, lines: Sequence[Line], fps: float, first_frame: int
) -> dict[str, list[Placing]]:
    """`lines` are this actor's. Lays the shape keys' tracks, and gives the armature's."""
    face = Face(rig)
    face = Face(rig) if make_own(rig.object, face) else face
    poses = {
        FACE: mood_keys(performance, lines, fps) | speech_keys(lines, fps),
        BLINKS: {"Blink": blink_keys(performance.seed, fps)},
        EYES: glance_keys(performance, fps) if face.controls else {},
    }
    parts = {track: parts_of(face.effects, keys) for track, keys in poses.items()}
    names = {name for each in face.controls.values() for name in each.names}
    laid: dict[str, list[Placing]] = {}
    frames = first_frame, first_frame + performance.strips[-1].end
    for owner in (*(each for each in face.shapes if not each.library), rig.object):
        own, rest = {track: by_owner.get(owner, {}) for track, by_owner in parts.items()}, {}
        if owner != rig.object:
            paths = {block.path_from_id("value") for block in owner.key_blocks if block.name in names}
            if not (paths or own_action(owner, FACE) or own_action(owner, BLINKS)):
                continue
            rest = {(path, 0): value for path, value in borrow_shapes(rig.object, owner, paths).items() if value}
            own[FACE] = {each: [] for track in own.values() for each in track if each in rest} | own[FACE]
        laid = {}
        for track, wanted in own.items():
            let_go(owner, track, wanted, rest)
            if wanted:
                laid[track] = [posed_strip(owner, track, wanted, frames, rest if track == FACE else None)]
        if owner != rig.object:
            lay_tracks(owner, laid)
    return laid


def clear_face(rig: Rig) -> None:
    """The armature's tracks go with its others."""
    for shapes in Face(rig).shapes:
        if not shapes.library:
            for track in (FACE, BLINKS, EYES):
                let_go(shapes, track, {}, {})
            give_back_shapes(shapes)
    for track in (FACE, BLINKS, EYES):
        let_go(rig.object, track, {}, {})


def blink_tracks(scene: bpy.types.Scene) -> list[bpy.types.NlaTrack]:
    played = filter(None, (owner.animation_data for owner in animated_in(scene)))
    return [*filter(None, (each.nla_tracks.get(PREFIX + BLINKS) for each in played))]
