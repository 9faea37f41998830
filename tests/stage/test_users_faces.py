import shutil
import subprocess

import bpy
import numpy as np
import pytest
from mathutils import Vector
from PIL import Image

from tests.artists import add, spans
from tests.playback import produce
from tests.stage.test_own_rigs import NAME, own
from voice_director.stage.data import compat
from voice_director.stage.faces.controls import Face
from voice_director.stage.faces.face_tracks import clear_face
from voice_director.stage.faces.lips import SHAPES, mouth_keys
from voice_director.stage.faces.spelling import GAP, shapes_of
from voice_director.stage.rendering.stills import stills
from voice_director.stage.rigs.rig import Rig

SCRIPT = 'Say "Ma, who?" then be sad then wait ten seconds then turn left.'


def wearing(scene, *names):
    head = add("Face", [((0, 130, 0), (5, 5, 5))], parent=own(scene))
    for name in ("Basis", *names):
        head.shape_key_add(name=name).value = 0
    return head.data.shape_keys.key_blocks


def curves(scene, read):
    rows = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        rows.append(read())
    return np.transpose(rows)


@pytest.mark.parametrize(
    "names",
    [
        ("jawOpen", "mouthPucker", "browInnerUp", "eyeBlinkLeft", "eyeLookOutLeft", "eyeLookInLeft"),
        ("blendShape1.AK_25_JawOpen", "MouthPucker", "BrowInnerUp", "eyeBlink_R", "eyeLookIn_R", "eyeLookOut_R"),
        ("viseme_aa", "viseme_U", "sad", "eyesClosed", "eyesLookLeft", "eyesLookRight"),
        ("Face.M_F00_000_00_Fcl_MTH_A", "Fcl_MTH_U", "Fcl_ALL_Sorrow", "Fcl_EYE_Close", "lookLeft", "lookRight"),
        ("A", "U", "Sorrow", "Blink", "LookLeft", "LookRight"),
    ],
)
def test_shape_keys_speak_feel_blink_and_look(scene, names):
    blocks = wearing(scene, *names, "Fat")
    blocks["Fat"].value = 0.4
    produce(scene, SCRIPT)
    ah, oo, sad, blink, left, right = curves(scene, lambda: [blocks[name].value for name in names])
    assert 0 < ah.argmax() < oo.argmax() < 40 and min(ah.max(), oo.max()) > 0.6
    assert sad[0] == 0 and sad[150] > 0.8 and blocks["Fat"].value == pytest.approx(0.4)
    assert 2 <= (np.diff(blink > 0.9, prepend=False) & (blink > 0.9)).sum() <= 8
    assert left.max() > 0.5 and right.max() < 0.1
    heading = curves(scene, lambda: scene.objects[NAME].rotation_euler.z)
    assert (left > 0.3).argmax() < (heading > heading[0] + 0.15).argmax()


def test_a_key_for_both_eyes_is_not_doubled_by_one_for_each(scene):
    wearing(scene, "Blink", "Blink_L", "Blink_R")
    assert Face(Rig.of(scene.objects[NAME])).controls["blink"].names == ("Blink",)


def test_bones_open_the_jaw_shut_the_lids_and_turn_the_eyes(scene):
    names = "Bip01 MJaw", "Bip01 LEyeBlinkTop", "Bip01 LEye"

    def with_face(bones):
        for number, name in enumerate(names):
            bone, head = bones.new(name), bones["mixamorig:Head"]
            bone.head, bone.parent = head.head + Vector((2, 5, 5)), head
            bone.tail, bone.roll = bone.head + Vector((0, 0, 5)), number  # It points forward.

    armature = own(scene, with_face)
    produce(scene, SCRIPT)
    head, parts = armature.pose.bones["mixamorig:Head"], [armature.pose.bones[name] for name in names]

    def moved():
        carried = head.bone.matrix_local @ head.matrix.inverted()
        return [carried @ each.tail - each.bone.tail_local for each in parts]

    (_, eye_x), (jaw_y, lid_y) = (seen := curves(scene, moved))[0, 1:], seen[1, :2]
    assert jaw_y[:30].min() < -0.5 and lid_y.min() < -0.6 and eye_x.max() > 1


def test_the_map_can_be_corrected_and_all_is_given_back(scene, add_on):
    blocks = wearing(scene, "gape", "wink.L", "wink.R")
    blocks["gape"].value = 0.1
    bpy.ops.voice_director.direct(text=SCRIPT)
    with pytest.raises(RuntimeError, match="no shape key"):
        bpy.ops.voice_director.map_face(armature=NAME, control="jaw", part="gap")
    bpy.ops.voice_director.map_face(armature=NAME, control="jaw", part="gape")
    bpy.ops.voice_director.map_face(armature=NAME, control="blink", part="wink.L")
    scene.frame_end = 200
    assert curves(scene, lambda: [each.value for each in blocks[1:]]).max(axis=1) == pytest.approx(1, abs=0.25)
    clear_face(Rig.of(scene.objects[NAME]))
    assert [each.value for each in blocks[1:]] == pytest.approx([0.1, 0, 0])
    assert not blocks.id_data.animation_data.nla_tracks


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("Mom", "PP oh PP"),
        ("five", "FF aa ih FF"),
        ("You see?", "ih ou SS ih"),
        ("Où, là", "aa ou rest DD aa"),
        ("…", ""),
    ],
)
def test_letters_give_shapes(text, shapes):
    assert [each for each in shapes_of(text) if each != GAP] == shapes.split()


@pytest.mark.parametrize("text", ["Привет", "1984", "Banana " * 80])
def test_any_typed_line_moves_the_mouth_without_flicker(text):
    times, rows = mouth_keys(text, None, 1.5)
    assert rows.max() == 1 and not rows[[0, -1]].any() and np.diff(times).min() > 0 and len(times) < 32


@pytest.mark.skipif(not shutil.which("flite"), reason="needs Flite")
@pytest.mark.parametrize("voice", ["slt", "rms", "awb"])
def test_lips_close_when_a_synthetic_voice_closes_them(tmp_path, voice):
    text, path = "Maybe you should put my book back on the table, before anybody sees it.", str(tmp_path / "line.wav")
    said = subprocess.check_output(["flite", "-voice", voice, "-psdur", "-t", text, "-o", path], text=True).split()
    phones, ends = [each.split(":")[0] for each in said], [float(each.split(":")[1]) for each in said]
    closed = [(ends[at - 1] + ends[at]) / 2 for at, phone in enumerate(phones) if phone in ("m", "b", "p")]
    times, rows = mouth_keys(text, path, ends[-1])
    misses = abs(times[rows[:, SHAPES.index("PP")] == 1] - np.array(closed)[:, None]).min(axis=1)
    assert np.mean(misses < 0.085) > 0.75


@pytest.mark.parametrize("texture", ["there", "missing"])
def test_a_still_shows_a_texture_or_else_a_readable_colour(scene, tmp_path, texture):
    Image.new("RGB", (4, 4), "green").save(tmp_path / "skin.png")
    wall, paint = add("Wall", spans((-9, 9, -9, 9, -3, -2))), bpy.data.materials.new("Coat")
    wall.data.uv_layers.new()
    wall.data.materials.append(paint)
    tree, paint.diffuse_color = compat.use_nodes(paint), (0, 0, 0, 1)
    colour, bump = (tree.nodes.new("ShaderNodeTexImage") for _ in range(2))
    colour.image, bump.image = bpy.data.images.load(str(tmp_path / "skin.png")), bpy.data.images.new("Bump", 2, 2)
    tree.links.new(colour.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    tree.nodes.active = bump
    if texture == "missing":
        colour.image.filepath = str(tmp_path / "gone.png")
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    list(stills(scene, [1], tmp_path, 16, draft=True))
    red, green, blue = Image.open(tmp_path / "1.png").convert("RGB").getpixel((8, 4))
    assert green > 2 * max(red, blue) if texture == "there" else min(red, green, blue) > 80
    assert (tree.nodes.active, bump.image.name, paint.diffuse_color[0]) == (bump, "Bump", 0)


def test_what_the_animator_does_to_the_face_meanwhile_is_kept(scene):
    blocks = wearing(scene, "jawOpen", "Fat")
    blocks["jawOpen"].keyframe_insert("value", frame=1)
    first = (played := blocks.id_data.animation_data).action
    assert "set aside" in produce(scene, SCRIPT).staging_notes[0]
    blocks["Fat"].value = 0.7
    blocks["Fat"].keyframe_insert("value", frame=1)
    second = played.action
    clear_face(Rig.of(scene.objects[NAME]))
    assert played.action == second and blocks["Fat"].value == pytest.approx(0.7) and first.users
