"""Rigs as animators really have them, playing a take."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from tests.playback import produce
from tests.stage.test_rig_and_actions import imported
from voice_director.base.errors import DirectorError
from voice_director.motion.skeleton import INDEX
from voice_director.stage import MARK
from voice_director.stage.actors.performer import dismiss
from voice_director.stage.data import compat
from voice_director.stage.data.blend_file import open_scene, save_scene
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.set.survey import survey

NAME = "Character One"
SCRIPT = "Place a ball here (0.5, -1). Walk to here (0.5, -1) and pick it up."


def own(scene, edit=None, **options):
    armature = imported(scene, **options)
    armature.name = NAME
    for part in armature.children:
        bpy.data.objects.remove(part)
    del armature[MARK]
    for bone in armature.pose.bones:
        bone.lock_ik_y = bone.lock_ik_z = False
    if edit:
        bpy.ops.object.mode_set(mode="EDIT")
        edit(armature.data.edit_bones)
        bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def with_twist_bones(bones):
    for side in ("Left", "Right"):
        for name in ("Arm", "ForeArm", "UpLeg", "Leg"):
            bone = bones[f"mixamorig:{side}{name}"]
            child, twist = bone.children[0], bones.new(bone.name + "Twist")
            twist.head, twist.tail, twist.parent = bone.center, bone.tail, bone
            bone.tail, child.parent = bone.center, twist


def with_short_leg_bones(bones):
    for bone in bones:
        if "Leg" in bone.name:
            bone.tail = bone.center


def off_centre(bones):
    for bone in bones:
        bone.translate(Vector((10, 0, 30)))


def parented(scene):
    armature, holder = own(scene), bpy.data.objects.new("Holder", None)
    scene.collection.objects.link(holder)
    holder.matrix_world, holder.hide_render = armature.matrix_world, True
    armature.parent, armature.matrix_basis = holder, Matrix()


def overridden(scene, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "cast.blend"), {armature := own(scene)})
    bpy.data.objects.remove(armature)
    with bpy.data.libraries.load(str(tmp_path / "cast.blend"), link=True) as (_, wanted):
        wanted.objects = [NAME]
    scene.collection.objects.link(wanted.objects[0])
    return wanted.objects[0]


def assert_as_planned(scene, plan, bones=None):
    rig, planned = Rig.of(scene.objects[NAME]), plan.actors[NAME]
    grasp = int(planned.hands[1].samples[:, 3].argmax())

    def at(joint):
        return np.array(rig.object.matrix_world @ rig.object.pose.bones[(rig.bones | (bones or {}))[joint]].head)

    for frame in (*range(0, plan.last_frame, 9), grasp):
        scene.frame_set(scene.frame_start + frame)
        assert at("RightToeBase") == pytest.approx(planned.feet[1].at(frame)[:3], abs=0.008)
        assert at("Head") == pytest.approx(planned.head.at(frame), abs=0.04)
        thigh = np.linalg.norm(np.subtract(*rig.body.rest[[INDEX["LeftUpLeg"], INDEX["LeftLeg"]]]))
        assert np.linalg.norm(at("LeftUpLeg") - at("LeftLeg")) == pytest.approx(thigh, abs=1e-4)
    wanted, arm = planned.hands[1].at(grasp)[:3], rig.body.rest[[INDEX["RightArm"], INDEX["RightHand"]]]
    out_of_reach = max(np.linalg.norm(wanted - at("RightArm")) - np.linalg.norm(np.subtract(*arm)), 0)
    assert np.linalg.norm(at("RightHand") - wanted) < out_of_reach + 0.01 < 0.08


@pytest.mark.parametrize(
    "make",
    [
        lambda scene: own(scene, with_twist_bones, mode="ZXY", without=("LeftToeBase",)),
        lambda scene: own(scene, with_short_leg_bones),
        lambda scene: own(scene, off_centre),
        parented,
    ],
    ids=["twist bones", "short tails", "off centre", "parented"],
)
def test_feet_head_and_hand_go_where_they_were_planned(scene, make):
    make(scene)
    assert_as_planned(scene, produce(scene, SCRIPT).preview().plan())


def test_a_library_override_plays_after_reloading(scene, tmp_path):
    linked = overridden(scene, tmp_path)
    with pytest.raises(DirectorError, match="library override"):
        produce(scene, "Nod.")
    linked.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    if linked in scene.collection.objects[:]:
        scene.collection.objects.unlink(linked)
    plan = produce(scene, SCRIPT).preview().plan()
    save_scene(tmp_path / "shot.blend")
    assert_as_planned(open_scene(tmp_path / "shot.blend"), plan)
    assert survey(bpy.context.scene).roles[NAME].y == pytest.approx(0, abs=1e-4)  # not where the take has led it


def test_its_own_action_neither_plays_over_the_take_nor_is_lost(scene):
    def with_root(bones):
        root = bones.new("Root")
        root.tail, bones["mixamorig:Hips"].parent = (0, 10, 0), root

    armature = own(scene, with_root)
    armature.rotation_mode = "QUATERNION"
    for name in ("Root", "mixamorig:Hips"):
        armature.pose.bones[name].location = (20, 20, 20)
        armature.pose.bones[name].keyframe_insert("location", frame=1)
    played, action = armature.animation_data, armature.animation_data.action
    played.nla_tracks.new().strips.new("Theirs", 1, action)
    assert_as_planned(scene, produce(scene, SCRIPT).preview().plan())
    dismiss(Rig.of(armature))
    assert (played.action, len(played.nla_tracks), armature.rotation_mode) == (action, 1, "QUATERNION")
    assert not any(bone.constraints for bone in armature.pose.bones)


def test_a_stout_figure_is_measured_by_its_skin_which_goes_with_it(scene):
    armature, skin = own(scene), bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    skin.data.from_pydata([(0, 0, 1.9), (0.26, 0, 0.85), (-0.26, 0, 0.85)], [], [(0, 1, 2)])
    skin.modifiers.new("Armature", "ARMATURE").object = armature
    scene.collection.objects.link(skin)
    bpy.context.view_layer.update()
    body = Rig.of(armature).body
    assert body.height == pytest.approx(1.9, abs=0.01)
    assert body.rest[INDEX["LeftHand"], 2] > body.rest[INDEX["LeftArm"], 2] + 0.05  # held out, to clear its belly
    produce(scene, "Walk to here (0, -1).")
    scene.frame_set(scene.frame_end)
    assert skin.matrix_world.translation[:] == pytest.approx((0, -1, 0), abs=0.03)


GENERATE = """
import os, sys, bpy, addon_utils
bpy.ops.wm.read_factory_settings(use_empty=True)
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_basic_human_metarig_add()
bpy.ops.pose.rigify_generate()
bpy.data.objects["rig"].name = "Character One"
bpy.data.objects.remove(bpy.data.objects["metarig"])
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[1])
os._exit(0)
"""


def test_rigify_is_played_through_its_controls(scene, tmp_path):
    # In a process of its own, as Blender can hang at exit once Rigify has run.
    subprocess.run([sys.executable, "-c", GENERATE, tmp_path / "rig.blend"], check=True, timeout=120)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "rig.blend"))
    scene, armature = bpy.context.scene, bpy.data.objects[NAME]
    plan = produce(scene, SCRIPT).preview().plan()
    skinned = {"Head": "DEF-spine.006", "RightToeBase": "DEF-toe.R", "RightHand": "DEF-hand.R"}
    assert_as_planned(scene, plan, skinned)
    tracks = armature.animation_data.nla_tracks
    keyed = {curve.group.name for curve in compat.curves_of(tracks["Director: Body B"].strips[0].action)}
    assert keyed >= {"torso", "head", "upper_arm_fk.L", "foot_ik.R"}
    assert not any(name.startswith(("ORG", "MCH", "DEF")) for name in keyed)
    dismiss(Rig.of(armature))
    assert armature.pose.bones["upper_arm_parent.L"]["IK_FK"] == 0
