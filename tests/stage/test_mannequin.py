import bpy
import numpy as np
import pytest

from voice_director.motion.skeleton import JOINTS, MANNEQUIN
from voice_director.stage.data.evaluating import evaluated
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.set.geometry import Meshes


def test_it_fills_the_body_that_the_planner_assumes(scene):
    armature = make_mannequin(scene, "Character One", 1)
    assert {bone.name for bone in armature.data.bones} >= set(JOINTS)
    assert np.array([armature.data.bones[j].head_local for j in JOINTS]) == pytest.approx(MANNEQUIN.rest, abs=1e-6)
    assert armature.data.bones["Head"].tail_local.z == pytest.approx(1.75)
    points = Meshes().of(armature.children[0].evaluated_get(evaluated(scene))).points
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((0, 1.75), abs=0.006)
    assert points[points[:, 2] < 0.04, 1].max() == pytest.approx(MANNEQUIN.heel, abs=0.005)
    assert [collection.name for collection in armature.users_collection] == ["Cast"]


def test_every_point_is_wholly_skinned(scene):
    body = make_mannequin(scene, "One", 1).children[0]
    totals = np.array([sum(group.weight for group in point.groups) for point in body.data.vertices])
    assert totals == pytest.approx(1, abs=0.003)
    assert not body.data.validate()


@pytest.mark.parametrize("side", ["Left", "Right"])
def test_knees_and_elbows_bend_about_their_own_x(scene, side):
    bones = make_mannequin(scene, "One", 1).pose.bones
    for hinge in ("Leg", "ForeArm"):
        bone = bones[side + hinge]
        assert (bone.lock_ik_x, bone.lock_ik_y, bone.lock_ik_z) == (False, True, True)
        bone.rotation_quaternion = 1, 1, 0, 0
    bpy.context.view_layer.update()
    assert bones[side + "Leg"].y_axis[:] == pytest.approx((0, 1, 0), abs=1e-5)
    assert bones[side + "ForeArm"].y_axis[:] == pytest.approx((0, -1, 0), abs=1e-5)


def test_each_actor_has_its_own_colour_in_every_renderer(scene):
    colours = set()
    for number in range(1, 13):
        make_mannequin(scene, f"Actor {number}", number)
        paint = bpy.data.materials[f"Actor {number} Body"]
        colours.add(paint.diffuse_color[:])
        assert paint.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value[:] == paint.diffuse_color[:]
    assert len(colours) == 12


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT", "POSE"])
def test_the_users_mode_and_selection_are_left_alone(scene, mode):
    own = make_mannequin(scene, "Own", 1)
    own.select_set(True)
    bpy.context.view_layer.objects.active = own
    bpy.ops.object.mode_set(mode=mode)
    made = make_mannequin(scene, "Made", 2)
    assert (own.mode, made.mode, len(made.pose.bones)) == (mode, "OBJECT", 52)
    assert (bpy.context.active_object, bpy.context.selected_objects) == (own, [own])
    assert list(bpy.data.scenes) == [scene] == [bpy.context.scene]
