import bpy
import numpy as np
import pytest

from voice_director.app.production import Production
from voice_director.base.errors import DirectorError
from voice_director.cli import main
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.maths import key_fitting
from voice_director.motion.library.library import Library
from voice_director.stage.baking.bake import bake
from voice_director.stage.baking.release import release
from voice_director.stage.data import compat
from voice_director.stage.keying.fix_layer import tend_fixes
from voice_director.stage.set.survey import survey

SCRIPT = "Place a ball here (0, -0.6). Pick up the ball and laugh for 1 second."
ACTOR = "Character One"


def directed(scene, script=SCRIPT, production=None):
    production = production or Production(survey(scene), Library(capture=False), Take(()))
    production.play(parse_script(script, production.grammar, None).directions)
    production.stage(scene)
    return production


def playing(frames):
    """Every joint, then the ball, then the face's values as if they were places."""
    scene, rows = bpy.context.scene, []
    actor, ball = scene.objects[ACTOR], next(thing for thing in scene.objects if thing.name.lower() == "ball")
    for frame in frames:
        scene.frame_set(frame)
        joints = [actor.matrix_world @ actor.pose.bones[name].head for name in sorted(actor.pose.bones.keys())]
        face = [(block.value / 2, 0, 0) for block in bpy.data.shape_keys[0].key_blocks[1:]]
        rows.append([*joints, ball.matrix_world.translation[:], *face])
    return np.array(rows)


def apart(one, other):
    return np.linalg.norm(one - other, axis=-1).max()


def test_thinned_curves_keep_within_their_tolerance():
    frames = np.arange(200)
    values = np.array([np.sin(frames / 9), frames.clip(50, 60) / 10, frames * 0.1])
    slopes = key_fitting.slopes_of(values)
    keyed = key_fitting.fit_keys(values, slopes, np.full(values.shape, 0.01), np.zeros(values.shape, dtype=bool))
    assert abs(key_fitting.played(values, slopes, keyed)[0] - values).max() <= 0.01
    assert keyed.sum(axis=1).max() < 25 and keyed[2].sum() == 2


def test_a_bake_plays_as_the_scene_did_and_directing_goes_back_to_the_strips(scene):
    production, frames = directed(scene), range(1, scene.frame_end + 1, 2)
    actor = scene.objects[ACTOR]
    actor.pose.bones["Spine"].keyframe_insert("scale", frame=1)
    actor.pose.bones["Spine"].scale = 1.2, 1.2, 1.2
    actor.pose.bones["Spine"].keyframe_insert("scale", frame=30)
    tend_fixes(scene)
    own, live = actor.animation_data.action.name, playing(frames)

    (outcome,) = bake(scene)
    action = actor.animation_data.action
    curves = compat.curves_of(action)
    assert apart(playing(frames), live) <= 0.01
    assert sum(len(curve.keyframe_points) for curve in curves) == outcome.keys <= len(curves) * scene.frame_end / 4
    assert all(curve.group for curve in curves)
    assert not any("constraints" in curve.data_path for curve in curves)
    assert {track.mute for track in actor.animation_data.nla_tracks} == {True}
    assert {each.mute for bone in actor.pose.bones for each in bone.constraints} == {True}

    directed(scene, "Wave for 1 second.", production)
    assert action.name in production.staging_notes[0]
    assert action.use_fake_user
    assert actor.animation_data.action.name == own
    assert apart(playing(frames[:20]), live[:20]) < 1e-4


def test_the_animators_constraint_acts_once_after_a_bake_and_again_after_a_direction(scene):
    production, frames = directed(scene), range(1, scene.frame_end + 1, 4)
    scene.collection.objects.link(target := bpy.data.objects.new("Target", None))
    target.rotation_euler.x = 0.4
    theirs = scene.objects[ACTOR].pose.bones["RightForeArm"].constraints.new("COPY_ROTATION")
    theirs.target, theirs.mix_mode = target, "AFTER"
    lift = scene.objects["Ball"].constraints.new("COPY_LOCATION")
    lift.target, lift.use_offset, target.location.z = target, True, 0.2
    live = playing(frames)
    bake(scene)
    assert apart(playing(frames), live) <= 0.01
    directed(scene, "Nod.", production)
    assert not theirs.mute and not lift.mute


def test_a_frame_that_no_key_can_mend_does_not_leave_its_neighbours_out_of_tolerance(scene, shared, tmp_path):
    script, library, blend = shared / "scenes/handover.txt", shared / "mocap/cmu", tmp_path / "out.blend"
    assert main(["run", str(script), "--library", str(library), "--blend", str(blend)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    assert max(outcome.error for outcome in bake(bpy.context.scene)) <= 0.01


def test_baking_again_starts_from_the_strips_unless_the_bake_was_edited(scene):
    directed(scene, "Place a ball here (2, 2). Wave for 1 second.")
    scene.frame_end = 20
    (coarse,), count = bake(scene, 0.03), len(bpy.data.actions)
    (fine,) = bake(scene, 0.003)
    assert (fine.keys > coarse.keys, fine.error <= 0.003, len(bpy.data.actions)) == (True, True, count)
    scene.objects[ACTOR].location.z = 1
    scene.objects[ACTOR].keyframe_insert("location", index=2, frame=1)
    edited = playing(range(1, 21))
    bake(scene)
    assert apart(playing(range(1, 21)), edited) <= 0.01


def test_a_bake_from_the_command_line_survives_gltf(scene, tmp_path):
    (script := tmp_path / "take.txt").write_text("Place a ball here (2, 2). Wave for 1 second.")
    assert main(["run", str(script), "--bake", "--release", "--blend", str(tmp_path / "out.blend")]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    assert bpy.data.objects[ACTOR].animation_data.action.name == "Character One baked"
    assert not bpy.data.objects[ACTOR].keys()
    baked = playing(frames := range(1, bpy.context.scene.frame_end, 5))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "out.glb"), export_animation_mode="ACTIVE_ACTIONS")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "out.glb"))
    assert apart(playing(frames), baked) < 0.0005


def test_a_released_scene_plays_the_same_and_is_left_alone(scene):
    production = directed(scene)
    production.store(scene)
    live = playing(frames := range(1, scene.frame_end, 4))
    release(scene)
    assert apart(playing(frames), live) < 1e-6
    holders = [*bpy.data.user_map(), *compat.strips_of(scene.sequence_editor)]
    assert [key for holder in holders for key in holder.keys() if "voice_director" in key] == []  # noqa: SIM118
    assert bpy.data.texts[0].as_string() == production.script()
    tracks = [track.name for track in scene.objects[ACTOR].animation_data.nla_tracks]
    assert "Root path" in tracks

    directed(scene, "Place character two here (4, 0). Character two. Wave for 1 second.")
    assert [track.name for track in scene.objects[ACTOR].animation_data.nla_tracks] == tracks
    assert apart(playing(frames), live) < 1e-6


@pytest.mark.parametrize("finish", [bake, release])
def test_an_undirected_scene_says_so(scene, finish):
    with pytest.raises(DirectorError, match="there is nothing"):
        finish(scene)
