"""Clips that come as FBX or glTF, from odd skeletons, or with wrong headers."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from tests.takes import built_in
from voice_director.app.converting import convert_clips
from voice_director.base import files
from voice_director.motion.importing.bvh import parse_bvh, read_bvh
from voice_director.motion.importing.bvh_writing import bvh_text
from voice_director.motion.library.clip_settings import Settings
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN, PARENTS, both

CLIPS = files.MOTION_LIBRARY / "built_in"


def places(clip):
    return clip.body.pose(clip.hips, clip.rotations)[0]


def written(name, joints=JOINTS, laps=1, rest=MANNEQUIN.rest):
    clip = built_in().clip(name, MANNEQUIN)
    at, turns = (np.concatenate([each[:-1]] * laps) for each in clip.body.pose(clip.hips, clip.rotations))
    at[..., 1] += np.arange(len(at))[:, None] * clip.root[-1, 1] / (len(clip.hips) - 1)
    kept = [INDEX[joint] for joint in joints]
    return parse_bvh(bvh_text(joints, rest[kept], at[:, kept], turns[:, kept], 1 / 30), CLIPS / "written.bvh")


def as_empties(scene, clip):
    made = []
    for joint, parent in zip(JOINTS, PARENTS, strict=True):
        made.append(each := bpy.data.objects.new(joint, None))
        scene.collection.objects.link(each)
        each.parent, each.rotation_mode = made[parent] if parent >= 0 else None, "QUATERNION"
        each.location = MANNEQUIN.rest[INDEX[joint]] - MANNEQUIN.rest[parent]
    for frame, (hips, turns) in enumerate(zip(clip.hips, clip.rotations, strict=True)):
        made[0].location = hips
        made[0].keyframe_insert("location", frame=frame)
        for each, turn in zip(made, turns, strict=True):
            each.rotation_quaternion = turn
            each.keyframe_insert("rotation_quaternion", frame=frame)


@pytest.mark.parametrize("kind", ["fbx", "glb", "empties"])
def test_a_library_takes_fbx_and_gltf(scene, tmp_path, kind):
    bow, scene.render.fps = built_in().clip("bow", MANNEQUIN), 30
    scene.frame_end = len(bow.hips)
    if kind == "empties":
        as_empties(scene, bow)
    else:
        bpy.ops.import_anim.bvh(filepath=str(CLIPS / "bow.bvh"), global_scale=0.01)
    (folder := tmp_path / "clips").mkdir()
    if kind == "fbx":
        bpy.ops.export_scene.fbx(filepath=str(folder / "Low_Bow.fbx"), bake_anim_use_nla_strips=False)
    else:
        bpy.ops.export_scene.gltf(filepath=str(folder / "Low_Bow.glb"), export_animation_mode="ACTIVE_ACTIONS")
    (folder / "broken.glb").write_text("no glTF")
    before = set(bpy.data.user_map())
    (note,) = convert_clips([folder])
    assert note.startswith("broken.glb teaches nothing") and set(bpy.data.user_map()) == before
    assert convert_clips([folder]) == [note] and not convert_clips([folder], remind=False)
    taught = Library(folder, capture=False).clip("low bow", MANNEQUIN)
    assert taught.duration == pytest.approx(bow.duration, abs=0.1)
    assert places(taught)[40, INDEX["Head"]] == pytest.approx(places(bow)[40, INDEX["Head"]], abs=0.04)


@pytest.mark.parametrize("gait", ["walk", "run"])
def test_a_gait_whose_header_is_five_times_slow_plays_at_its_true_pace(gait):
    bvh, true = written(gait, laps=4), built_in().clip(gait, MANNEQUIN)
    values = bvh.values
    dense = np.array([np.interp(np.arange(0, len(values) - 1, 0.25), np.arange(len(values)), v) for v in values.T]).T
    clip = built_in().own_clip("go on", replace(bvh, values=dense, frame_time=1 / 24), Settings(), MANNEQUIN)
    assert clip.kind == "gait" and clip.speed == pytest.approx(true.speed, rel=0.22)


def test_a_walk_is_taught_by_a_skeleton_with_no_hands_or_head():
    joints = [joint for joint in JOINTS if not joint.endswith(("Hand", "Head", "Neck", "ToeBase"))]
    clip = built_in().own_clip("amble", written("walk", joints, laps=4), Settings(), MANNEQUIN)
    assert clip.kind == "gait" and clip.speed == pytest.approx(1.3, abs=0.15)
    assert places(clip)[:, both("Hand"), 2].max() < 1.1 < 1.4 < places(clip)[:, INDEX["Head"], 2].min()


def test_long_arms_stay_above_the_floor():
    rest = MANNEQUIN.rest.copy()
    rest[both("ForeArm") + both("Hand"), 0] *= 1.5
    clip = built_in().own_clip("dig", read_bvh(CLIPS / "pick_up.bvh"), Settings(), replace(MANNEQUIN, rest=rest))
    at, turns = clip.body.pose(clip.hips, clip.rotations)
    assert 0.02 < at[:, both("Hand"), 2].min() < 0.05 and clip.body.grips(at, turns)[..., 2].min() > -0.05
