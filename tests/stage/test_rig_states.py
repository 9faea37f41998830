"""Whatever makes a rig ignore or reinterpret its keys is mended, said aloud, and given back."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from tests.artists import add, collected, from_a_library, instance
from tests.playback import produce
from tests.stage.test_own_rigs import NAME, SCRIPT, own
from voice_director.base.errors import DirectorError
from voice_director.motion.importing.humanoid import recognise
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN, PARENTS
from voice_director.stage.actors.performer import dismiss
from voice_director.stage.baking.bake import bake
from voice_director.stage.data.blend_file import open_scene, save_scene
from voice_director.stage.rigs.bone_mapping import correct
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.set.linked_characters import bring_in_characters

M = "mixamorig:"


def long_tails(bones):
    for bone in bones:
        bone.length *= 100


def sideways(bones):
    for bone in bones:
        bone.tail = bone.head + bone.vector.orthogonal().normalized() * bone.length


def free_feet(bones):
    for side in ("Left", "Right"):
        bones[f"{M}{side}Foot"].parent = None


def connected_hips(bones):
    root, hips = bones.new("Root"), bones[M + "Hips"]
    root.tail, hips.parent, hips.use_connect = hips.head, root, True


def no_hands(bones):
    for bone in [each for each in bones if "Hand" in each.name]:
        bones.remove(bone)


def hinged(armature):
    armature.data.bones[M + "LeftArm"].use_inherit_rotation = False


def limited(armature):
    limit = armature.pose.bones[M + "RightLeg"].constraints.new("LIMIT_ROTATION")
    limit.use_limit_x = limit.use_limit_y = limit.use_limit_z = True


def stiff(armature):
    armature.pose.bones[M + "RightLeg"].lock_ik_x = True


def held_later(armature):
    limit = armature.pose.bones[M + "RightArm"].constraints.new("DAMPED_TRACK")
    limit.target = add("Aim")
    limit.driver_add("influence").driver.expression = "frame > 20"


def mirrored(armature):
    armature.scale.x *= -1
    bpy.context.view_layer.update()


def driven(armature):
    armature.pose.bones[M + "Spine"].driver_add("rotation_quaternion", 1).driver.expression = "0.5"


def starred(armature):
    armature.animation_data_create().nla_tracks.new().is_solo = True


def pinned(armature):
    armature.constraints.new("COPY_LOCATION").target = add("Pin")


def on_a_moving_parent(armature):
    armature.parent = parent = add("Mover")
    for frame in (1, 50):
        parent.location.x = frame / 10 - 0.1
        parent.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)


EDITS = [long_tails, sideways, free_feet, connected_hips]
STATES = [hinged, limited, stiff, held_later, mirrored, driven, starred, pinned, on_a_moving_parent]
STATES += [lambda armature: setattr(armature.data, "pose_position", "REST")]


def joints(scene):
    actor, seen = scene.objects[NAME], []
    for frame in range(1, 105, 6):
        scene.frame_set(frame)
        seen.append([actor.matrix_world @ actor.pose.bones[M + joint].head for joint in JOINTS])
    return np.array(seen)


@pytest.fixture(scope="module")
def plain():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    own(bpy.context.scene)
    produce(bpy.context.scene, SCRIPT)
    return joints(bpy.context.scene)


def as_it_is(armature):
    bones = [(each.name, each.use_connect) for each in armature.data.bones]
    constraints = [(c.name, c.mute) for each in (armature, *armature.pose.bones) for c in each.constraints]
    stars = [track.is_solo for track in armature.animation_data.nla_tracks] if armature.animation_data else []
    return bones, constraints, stars, armature.parent, armature.data.pose_position


@pytest.mark.parametrize(("edit", "state"), [*((each, None) for each in EDITS), *((None, each) for each in STATES)])
def test_it_plays_as_the_plain_one_does_and_is_given_back(plain, scene, edit, state):
    armature = own(scene, edit)
    if state:
        state(armature)
    before = as_it_is(armature)
    (note,) = produce(scene, SCRIPT).staging_notes
    assert note.startswith(f"While {NAME} plays a part")
    assert np.linalg.norm(joints(scene) - plain, axis=2).max() < 0.04
    dismiss(Rig.of(armature))
    assert as_it_is(armature) == before


def test_a_rig_that_follows_our_bones_bakes_and_reloads(plain, scene, tmp_path):
    own(scene, sideways)
    produce(scene, SCRIPT)
    assert bake(scene)[0].error < 0.01
    save_scene(tmp_path / "shot.blend")
    assert np.linalg.norm(joints(open_scene(tmp_path / "shot.blend")) - plain, axis=2).max() < 0.04


def test_a_rig_with_no_hands_picks_things_up(scene):
    armature = own(scene, no_hands)
    produce(scene, SCRIPT)
    scene.frame_set(scene.frame_end)
    elbow = armature.matrix_world @ armature.pose.bones[M + "RightForeArm"].head
    assert 0.15 < (scene.objects["Ball"].matrix_world.translation - elbow).length < 0.4


def test_a_thigh_in_two_parts_bends_at_the_hip(scene):
    def split(bones):
        for side in ("Left", "Right"):
            top, twist = bones[f"{M}{side}UpLeg"], bones.new(f"{side} thigh twist")
            twist.head, twist.tail, twist.parent = top.head + top.vector / 5, top.tail, top
            top.tail, bones[f"{M}{side}Leg"].parent = twist.head, twist
        for number, bone in enumerate(bones):
            bone.name = "top" if bone.name == M + "LeftUpLeg" else f"b{number}"

    assert Rig.of(own(scene, split)).own_bones["LeftUpLeg"] == "top"


def test_a_bird_is_no_humanoid():
    heads = MANNEQUIN.rest.copy()
    upper = [at for at, joint in enumerate(JOINTS) if not any(word in joint for word in ("Leg", "Foot", "Toe"))]
    heads[upper] = (heads[upper] - heads[INDEX["Hips"]]) @ np.array(Matrix.Rotation(-1.3, 3, "X")) + heads[0]
    with pytest.raises(DirectorError, match="wings"):
        recognise([f"b{number}" for number in range(len(JOINTS))], PARENTS, heads)


def test_a_linked_instance_gets_an_override_and_plays_where_it_stood(scene, tmp_path):
    armature = own(scene)
    add("Skin", [((0, 90, 0), (10, 10, 10))], parent=armature)
    instance("Hero", from_a_library(collected("Hero", [armature, *armature.children]), tmp_path), at=(2, 1, 0))
    (note,) = bring_in_characters(scene)
    assert "library override" in note and not bring_in_characters(scene)
    produce(scene, "Walk two steps.")
    save_scene(tmp_path / "shot.blend")
    scene = open_scene(tmp_path / "shot.blend")
    scene.frame_set(scene.frame_end)
    (actor,) = (each for each in scene.objects if each.type == "ARMATURE")
    assert actor.override_library and (actor.matrix_world.translation - Vector((2, -0.3, 0))).length < 0.5


def test_a_correction_reaches_a_rig_that_follows_our_bones(scene):
    def with_skull(bones):
        long_tails(bones)
        skull, head = bones.new("Skull"), bones[M + "Head"]
        skull.head, skull.tail, skull.parent = head.head + Vector((0, 2, 0)), head.tail, head

    armature = own(scene, with_skull)
    produce(scene, "Nod.")
    correct(armature, "Head", "Skull")
    produce(scene, "Nod.")
    assert armature.pose.bones["Skull"].constraints and not armature.pose.bones[M + "Head"].constraints


def test_its_scale_and_its_posed_fingers_are_the_animators(scene):
    armature = own(scene)
    finger = armature.pose.bones[M + "LeftHandIndex1"]
    finger.rotation_quaternion = (0.8, 0.6, 0, 0)
    produce(scene, "Nod.")
    armature.scale *= 1.2
    scene.frame_set(9)
    dismiss(Rig.of(armature))
    assert (armature.scale.x, finger.rotation_quaternion.x) == pytest.approx((0.012, 0.6), abs=1e-4)


def test_an_instance_keeps_its_keys_and_a_hidden_one_stays_hidden(scene):
    hero = collected("Hero", [armature := own(scene), add("Skin", [((0, 90, 0), (9, 9, 9))], parent=armature)])
    holder, hidden = instance("Hero", hero, at=(5, 0, 0)), instance("Double", hero)
    holder.keyframe_insert("location", frame=1)
    collected("Off", [hidden], linked=True).hide_render = True
    assert len(bring_in_characters(scene)) == 1 and hidden.instance_type == "COLLECTION"
    assert holder.animation_data.action and [each.type for each in holder.children] == ["ARMATURE"]


def test_a_figure_that_is_scaled_stocky_plays(scene):
    own(scene).scale.x *= 1.15
    bpy.context.view_layer.update()
    produce(scene, "Walk to here (1, -2).")
    assert joints(scene)[-1, 0, :2] == pytest.approx((1, -2), abs=0.05)
