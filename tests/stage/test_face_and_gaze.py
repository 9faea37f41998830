from dataclasses import replace

import bpy
import numpy as np
import pytest
import soundfile
from mathutils import Matrix, Quaternion, Vector

from tests.playback import produce
from tests.takes import built_in, plan_of
from voice_director.base.errors import DirectorError
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.plan.plan import Line, Strip
from voice_director.plan.track import Track
from voice_director.stage.actors.head_turn import stage_gaze
from voice_director.stage.faces.face_tracks import clear_face, stage_face
from voice_director.stage.faces.lips import mouth_keys
from voice_director.stage.keying.removing import remove_object
from voice_director.stage.rigs.face_mesh import EXPRESSIONS
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.staging import stage_plan

FIRST = 1001


@pytest.fixture
def rig(scene):
    return Rig.of(make_mannequin(scene, "One", 1))


def strip(verb, manner, start, end):
    return Strip(built_in().clip(verb, MANNEQUIN, manner), start, end, 6)


def performing(*strips, layers=()):
    (standing,) = plan_of("Wave.").actors.values()
    return replace(standing, strips=strips or standing.strips, layers=layers)


def shown(scene, rig, frames):
    """The values of the shape keys, by name."""
    blocks, values = rig.object.children[0].data.shape_keys.key_blocks, []
    for frame in frames:
        scene.frame_set(FIRST + frame)
        values.append([blocks[name].value for name in EXPRESSIONS])
    return dict(zip(EXPRESSIONS, np.transpose(values), strict=True))


def facing(rig):
    """Degrees to the left of -Y, and up, in which the face points."""
    bpy.context.view_layer.update()
    head = (rig.object.matrix_world @ rig.object.pose.bones["Head"].matrix).to_quaternion()
    x, y, z = head @ Quaternion(rig.bone_rotation("Head")).inverted() @ Vector((0, -1, 0))
    return np.degrees([np.arctan2(x, -y), np.arcsin(z)])


def test_each_expression_moves_only_the_face(rig):
    basis, *keys = rig.object.children[0].data.shape_keys.key_blocks
    rest = np.array([point.co for point in basis.data])
    assert [key.name for key in keys] == list(EXPRESSIONS)
    for key in keys:
        moved = np.linalg.norm(np.array([point.co for point in key.data]) - rest, axis=1)
        assert key.value == 0 and 0.003 < moved.max() < 0.06
        assert (rest[moved > 1e-5, 2] > 1.55).all()


def test_the_face_follows_the_manner_through_other_clips_and_outbursts(scene, rig):
    strips = [
        ("idle", None),
        ("walk", "sadly"),
        ("pick up", None),
        ("idle", "sadly"),
        ("run", "angrily"),
        ("idle", None),
    ]
    strips = [strip(verb, manner, 40 * n, 40 * n + 46) for n, (verb, manner) in enumerate(strips)]
    stage_face(rig, performing(*strips, layers=(strip("cry", None, 125, 150),)), (), 24, FIRST)
    face = shown(scene, rig, [40, 60, 100, 140, 158, 180, 220])
    assert face["Sad"] == pytest.approx([0, 1, 1, 0, 1, 0, 0])
    assert face["Crying"] == pytest.approx([0, 0, 0, 1, 0, 0, 0])
    assert face["Angry"] == pytest.approx([0, 0, 0, 0, 0, 1, 0])


def test_a_later_direction_leaves_the_past_alone(scene, rig):
    strips, line = [strip("idle", None, 0, 16), strip("walk", "happily", 10, 99)], Line("One", "Good day.", 0, 24)
    stage_face(rig, performing(*strips), [line], 24, FIRST)
    before = shown(scene, rig, range(15))
    later = Line("One", "Or not.", 30, 60)
    stage_face(rig, performing(*strips, strip("walk", "tiredly", 14, 99)), [line, later], 24, FIRST)
    after = shown(scene, rig, range(40))
    assert 0.2 < before["Happy"][-1] < 0.8 and after["Tired"][-1] == 1 and after["Happy"][-1] == 0
    for name in EXPRESSIONS:
        assert after[name][:15] == pytest.approx(before[name], abs=1e-4)


def test_the_mouth_follows_a_recording(scene, rig, tmp_path):
    seconds = np.arange(44100) / 22050
    loud = (abs(seconds - 0.5) < 0.1) + 0.5 * (abs(seconds - 1.5) < 0.1)
    soundfile.write(tmp_path / "line.wav", np.outer(0.2 * loud * np.sin(900 * seconds), [1, 1]), 22050)
    stage_face(rig, performing(), [Line("One", "", 24, 72, str(tmp_path / "line.wav"))], 24, FIRST)
    mouth = shown(scene, rig, [20, 29, 35, 36, 37, 48, 54, 60, 70, 80])["Mouth Open"]
    assert mouth[[0, 1, 5, 6, 8, 9]] == pytest.approx(0, abs=0.05)
    assert mouth[[2, 3]].min() > 0.25 and mouth[3] > mouth[7] > 0.1


def test_silent_and_broken_recordings(tmp_path):
    for name, length in (("silent.wav", 16000), ("empty.wav", 0)):
        soundfile.write(tmp_path / name, np.zeros(length), 16000)
        assert not mouth_keys("Hello", str(tmp_path / name), 1)[1].any()
    (tmp_path / "text.wav").write_text("no sound")
    with pytest.raises(DirectorError, match=r"text\.wav is not audio"):
        mouth_keys("Hello", str(tmp_path / "text.wav"), 1)


def test_a_face_is_taken_away_whole_and_other_rigs_have_none(scene, rig):
    sad = performing(strip("idle", "sadly", 0, 50))
    stage_face(rig, sad, (), 24, FIRST)
    assert shown(scene, rig, [30])["Sad"] == 1
    clear_face(rig)
    assert shown(scene, rig, [30])["Sad"] == 0 and not bpy.data.actions
    remove_object(rig.object.children[0])
    stage_face(rig, sad, (), 24, FIRST)
    assert not (bpy.data.actions or bpy.data.shape_keys or bpy.data.meshes)


@pytest.mark.parametrize("odd", [False, True])
def test_the_head_turns_to_the_point_whatever_the_bones_axes(scene, rig, odd):
    actor = rig.object
    if odd:  # Y up, in centimetres, with rolled bones.
        bpy.context.view_layer.objects.active = actor
        bpy.ops.object.mode_set(mode="EDIT")
        for number, bone in enumerate(actor.data.edit_bones):
            bone.roll += number
        bpy.ops.object.mode_set(mode="OBJECT")
        placing = Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
        actor.data.transform(placing.inverted())
        actor.matrix_world = placing
        rig = Rig.of(actor)
    actor.matrix_world = Matrix.Translation((1, 1, 0)) @ Matrix.Rotation(np.pi / 2, 4, "Z") @ rig.standing
    point = [3, 3, 1.64 - 8**0.5 * np.tan(np.radians(20))]
    stage_gaze(scene, rig, Track.starting([*point, 0]).extended(np.array([[*point, 0.5], [*point, 1]]), 1e-3), FIRST)
    for frame, wanted in enumerate([(90, 0), (112.5, -10), (135, -20)]):
        scene.frame_set(FIRST + frame)
        assert facing(rig) == pytest.approx(wanted, abs=3)
    stage_gaze(scene, rig, None, FIRST)
    assert facing(rig) == pytest.approx((90, 0), abs=0.01)
    assert len(bpy.data.objects) == 2 and not bpy.data.actions


def test_a_deleted_gaze_point_is_made_again(scene, rig):
    gaze = Track.starting([2, -2, 1.64, 1])
    stage_gaze(scene, rig, gaze, 0)
    bpy.data.objects.remove(bpy.data.objects["One Gaze"])
    stage_gaze(scene, rig, gaze, 0)
    scene.frame_set(1)
    assert facing(rig) == pytest.approx((45, 0), abs=1) and len(bpy.data.objects) == 5


def test_a_listener_nods_at_the_speaker(scene):
    line = "I have a good deal to say to you, and it will take me some time to say it all."
    produce(scene, f'Place character two here (2, -2). Character two. @0 say "{line}"\nCharacter one. @1.5 nod')
    rig, seen = Rig.of(scene.objects["Character One"]), []
    for frame in range(30, 90):
        scene.frame_set(scene.frame_start + frame)
        seen.append(facing(rig))
    yaw, pitch = np.transpose(seen)
    assert yaw == pytest.approx(45, abs=10) and np.ptp(pitch) > 10


def test_a_dismissed_actor_leaves_no_face_or_gaze_behind(scene):
    stage_plan(scene, plan_of('Wave. Character two. Walk sadly to here (2, -2) then say "Goodbye."'), 1)
    assert {"Character Two Gaze", "Character Two Body face"} <= {
        *bpy.data.objects.keys(),
        *bpy.data.actions.keys(),
    }
    stage_plan(scene, plan_of("Wave."), 1)
    left = [each.name for each in (*bpy.data.objects, *bpy.data.actions, *bpy.data.shape_keys, *bpy.data.meshes)]
    assert not [name for name in left if "Two" in name or "Gaze" in name]
