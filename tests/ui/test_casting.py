"""Casting and mapping through the operators."""

import bpy
import numpy as np
import pytest

from tests.playback import watch
from voice_director.app.state.status import status
from voice_director.stage.data import take_texts
from voice_director.stage.keying.strip_edits import has_edits
from voice_director.stage.rigs.bone_mapping import bones_of
from voice_director.stage.rigs.mannequin import make_mannequin

ops = bpy.ops.voice_director

pytestmark = pytest.mark.usefixtures("add_on")


def character(scene, name, x=0):
    actor = make_mannequin(scene, name, 1)
    del actor["voice_director"]
    actor.location.x = x
    return actor


def armatures(scene):
    return sorted(thing.name for thing in scene.objects if thing.type == "ARMATURE")


def ends_at(scene, name):
    return watch(scene, [scene.frame_end])[name, "Hips"][0, :2]


def test_roles_land_on_the_scenes_characters_and_can_be_recast(scene):
    squire, knight = character(scene, "Squire", -3), character(scene, "Knight", 3)
    ops.direct(text="Character one. Walk to here (1, -1). Action.")
    assert armatures(scene) == ["Knight", "Squire"]
    assert np.allclose(ends_at(scene, "Knight"), (1, -1), atol=0.1)
    ops.direct(text="cast squire as character one")
    assert np.allclose(ends_at(scene, "Squire"), (1, -1), atol=0.1)
    assert not knight.animation_data or not knight.animation_data.nla_tracks
    assert np.allclose(knight.matrix_world.translation, (3, 0, 0))
    assert '#! cast: "Character One" "Squire"' in take_texts.current(scene).as_string()
    squire.name = "Page"
    ops.direct(text="wave")
    assert status().casting == {"Character One": "Page", "Character Two": "Knight"}


def test_a_newcomer_takes_a_mannequins_role_only_when_cast(scene):
    ops.direct(text="Wave. Action.")
    bpy.context.view_layer.objects.active = character(scene, "Knight", 2)
    ops.direct(text="side view")
    assert list(status().plan.actors) == ["Character One"]
    ops.cast(role="character one")
    assert armatures(scene) == ["Knight"]
    ops.direct(text="cast character one as character one")
    assert list(status().plan.actors) == ["Character One"]


def test_an_unrecognised_armature_says_why_and_can_be_mapped_by_hand(scene):
    knight = character(scene, "Knight")
    names = {joint: f"b{number}" for number, joint in enumerate(bones_of(knight))}
    bpy.context.view_layer.objects.active = knight
    bpy.ops.object.mode_set(mode="EDIT")
    bones = knight.data.edit_bones
    bones["LeftShoulder"].parent = bones["Spine1"]
    for joint, name in names.items():
        bones[joint].name = name
    bpy.ops.object.mode_set(mode="OBJECT")
    with pytest.raises(RuntimeError, match='"Knight" cannot be directed: it has no spine with'):
        ops.direct(text="knight")
    with pytest.raises(RuntimeError, match='no bone "tail"'):
        ops.map_bone(joint="Head", bone="tail")
    for joint, name in names.items():
        if joint != "LeftShoulder" and joint != "Spine2":
            ops.map_bone(joint=joint, bone=name)
    ops.direct(text="Knight. Wave. Action.")
    assert list(status().plan.actors) == ["Knight"]


def test_a_correction_on_a_library_override_is_saved(scene, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "knight.blend"), {character(scene, "Knight")})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "knight.blend"), link=True) as (_, linked):
        linked.objects = ["Knight"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    with pytest.raises(RuntimeError, match="library override"):
        ops.cast(armature="Knight")
    linked.objects[0].override_create(remap_local_usages=True)
    ops.map_bone(armature="Knight", joint="Neck", bone="")
    ops.direct(text="Walk to here (0, -1). Action.")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    knight = bpy.context.scene.objects["Knight"]
    assert knight.override_library
    assert "Neck" not in bones_of(knight)
    assert list(knight["voice_director_home"]) == [0, 0, 0]
    ops.reset_mapping(armature="Knight")
    assert "Neck" in bones_of(knight)


def test_strips_that_are_laid_again_for_a_newcomer_do_not_shove_each_other(scene):
    ops.direct(text="Walk to here (0, -1). Action.")
    character(scene, "Knight", 2)
    ops.direct(text="wave")
    actor = scene.objects["Character One"]
    assert [track.name for track in actor.animation_data.nla_tracks if has_edits(actor, track)] == []


def test_directing_one_character_by_name_leaves_the_other_alone(scene):
    knight, squire = character(scene, "Knight", 3), character(scene, "Squire", -3)
    ops.direct(text="Draw box (5, 5) (6, 6).")
    ops.direct(text="Squire, walk to here (0, -2). Action.")
    assert squire.animation_data.nla_tracks
    assert knight.animation_data is None


def test_keys_made_over_a_take_play_again_when_their_actor_is_cast_again(scene):
    knight, _ = character(scene, "Knight", 3), character(scene, "Squire", -3)
    ops.direct(text="Nod. Action.")
    knight.pose.bones[0].keyframe_insert("location", frame=5)
    action = knight.animation_data.action
    ops.direct(text="cast squire as character one")
    ops.direct(text="cast knight as character one")
    assert knight.animation_data.action == action
