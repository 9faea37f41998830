from dataclasses import replace

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion, Vector

from voice_director.maths import rotation
from voice_director.motion.clip import Clip
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN
from voice_director.stage.data import compat
from voice_director.stage.rigs.clip_actions import clip_action
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.rigs.rig import Rig


def flailing(body, kind="loop", seed=0):
    """One second in which every joint swings about an axis of its own."""
    axes = rotation.unit(np.random.default_rng(seed).normal(size=(len(JOINTS), 3)))
    phase = np.linspace(0, 2 * np.pi, 121)[:, None]
    turns = rotation.about(axes, 0.8 * np.sin(phase + np.arange(len(JOINTS))))
    hips = np.sin(phase + np.arange(3)) * 0.1 + (0, 0, 0.8)
    return Clip("flail about", kind, "test", body, 1, turns, hips, np.zeros((121, 3)), np.ones((121, 2), bool), {})


def imported(scene, without=(), mode="QUATERNION"):
    """As from FBX: prefixed, in centimetres, Y up, in an A-pose with the legs apart, and rolled anyhow."""
    armature = make_mannequin(scene, "Knight", 1)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    for bone in bones:
        bone.use_connect = False
    for joint, angle in (("LeftArm", 0.8), ("RightArm", -0.8), ("LeftUpLeg", -0.1), ("RightUpLeg", 0.1)):
        pivot = bones[joint].head.copy()
        turn = Matrix.Translation(pivot) @ Matrix.Rotation(angle, 4, "Y") @ Matrix.Translation(-pivot)
        for bone in (bones[joint], *bones[joint].children_recursive):
            bone.transform(turn)
    for joint in without:
        bones.remove(bones[joint])
    world = Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
    for number, bone in enumerate(bones):
        bone.transform(world.inverted() @ Matrix.Scale(0.8, 4))
        bone.roll, bone.name = number * 0.7, "mixamorig:" + bone.name
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in armature.pose.bones:
        bone.rotation_mode = mode
    armature.matrix_world = world
    return armature


def assert_plays(scene, rig, clip, frame, sample):
    scene.frame_set(frame)
    places, turns = rig.body.pose(clip.hips[sample], clip.rotations[sample])
    for joint, name in rig.bones.items():
        place, turn, _ = (rig.object.matrix_world @ rig.object.pose.bones[name].matrix).decompose()
        assert (place - Vector(places[INDEX[joint]])).length < 1e-3, joint
        if len(rig.bones) == len(JOINTS):
            planned = rotation.multiply(turns[INDEX[joint]], rig.bone_rotation(joint))
            assert abs(turn.dot(Quaternion(planned))) > 1 - 1e-5, joint


@pytest.mark.parametrize(
    "make",
    [
        lambda scene: make_mannequin(scene, "One", 1),
        imported,
        lambda scene: imported(scene, mode="ZXY"),
        lambda scene: imported(scene, mode="AXIS_ANGLE"),
        lambda scene: imported(scene, without=("Spine2", "Neck", "LeftShoulder", "RightShoulder", "LeftToeBase")),
        lambda scene: imported(scene, without=("Spine1", "Spine2")),
    ],
)
def test_blender_puts_every_joint_where_the_planner_thinks_it_is(scene, make):
    rig = Rig.of(make(scene))
    clip = flailing(rig.body)
    compat.assign_action(rig.object, clip_action(clip, rig, 24))
    for frame in (0, 7, 19):
        assert_plays(scene, rig, clip, frame, frame * 5)


def test_an_a_pose_is_measured_as_a_t_pose(scene):
    body = Rig.of(imported(scene)).body
    assert body.rest == pytest.approx(MANNEQUIN.rest * 0.8, abs=0.005)
    assert (body.height, body.heel) == pytest.approx((1.4, MANNEQUIN.heel * 0.8), abs=0.005)


@pytest.mark.parametrize("heading", [0, 1.234, -3])
def test_equal_rigs_share_a_body_and_actions_wherever_they_stand(scene, heading):
    for make in (lambda: make_mannequin(scene, "One", 1), lambda: imported(scene)):
        first, moved = Rig.of(make()), make()
        moved.matrix_world = Matrix.Translation((3, -2, 0)) @ Matrix.Rotation(heading, 4, "Z") @ moved.matrix_world
        second, clip = Rig.of(moved), flailing(first.body)
        assert second.body is first.body
        assert second.place() == pytest.approx((3, -2, heading, 0), abs=1e-4)
        assert clip_action(clip, first, 24) == clip_action(clip, second, 24)
    assert len(bpy.data.actions) == 2


def test_what_is_not_a_humanoid_has_no_rig(scene):
    armature = make_mannequin(scene, "One", 1)
    assert Rig.of(armature).body is MANNEQUIN
    assert Rig.of(armature.children[0]) is None
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in [bone for bone in armature.data.edit_bones if bone.name.startswith("Left")]:
        armature.data.edit_bones.remove(bone)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert Rig.of(armature) is None


def test_an_action_is_found_again_after_reloading_unless_something_differs(scene, tmp_path):
    clip, rig = flailing(MANNEQUIN), Rig.of(make_mannequin(scene, "One", 1))
    compat.assign_action(rig.object, clip_action(clip, rig, 24))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    rig = Rig.of(bpy.data.objects["One"])
    assert clip_action(flailing(MANNEQUIN), rig, 24).name == "Flail about"
    assert clip_action(clip, rig, 30).frame_range[:] == (0, 30)
    clip_action(flailing(MANNEQUIN, seed=1), rig, 24)
    assert len(bpy.data.actions) == 3


def test_a_strip_of_a_loop_runs_past_the_actions_end(scene):
    clip, rig = flailing(MANNEQUIN), Rig.of(make_mannequin(scene, "One", 1))
    strip = rig.object.animation_data_create().nla_tracks.new().strips.new("Loop", 0, clip_action(clip, rig, 24))
    strip.action_frame_end = 100
    assert_plays(scene, rig, clip, 3 * 24 + 7, 35)


def test_a_layer_keys_only_its_joints_and_all_on_the_positive_side(scene):
    clip = flailing(MANNEQUIN, "layer")
    clip = replace(clip, joints=("RightArm", "RightHand"), rotations=-clip.rotations)
    curves = compat.curves_of(clip_action(clip, Rig.of(make_mannequin(scene, "One", 1)), 24))
    assert [curve.group.name for curve in curves] == ["RightArm"] * 4 + ["RightHand"] * 4
    assert all(key.co.y > 0 for curve in curves if curve.array_index == 0 for key in curve.keyframe_points)
