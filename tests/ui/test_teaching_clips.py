import shutil

import bpy
import numpy as np
import pytest

from voice_director.app.state import preferences
from voice_director.app.state.status import status
from voice_director.base import files
from voice_director.direction.acts import Control, Direction, Perform
from voice_director.motion.importing.bvh import parse_bvh
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.planning.planner import Planner
from voice_director.stage.rigs.action_reading import action_as_bvh
from voice_director.stage.set.survey import survey

ops = bpy.ops.voice_director
CLIPS = files.MOTION_LIBRARY / "built_in"

pytestmark = pytest.mark.usefixtures("add_on")


def teach(name, **options):
    return ops.teach_bvh(filepath=str(CLIPS / f"{name}.bvh"), **options)


def clip(word):
    return preferences.library().clip(word, MANNEQUIN)


def played():
    return next(strip.clip for strip in status().plan.actors["Character One"].strips if strip.clip.verb == "curtsy")


def test_a_taught_word_is_directed_corrected_and_forgotten():
    teach("bow", word="Curtsy")
    ops.direct(text="curtsy")
    whole = played().duration
    ops.adjust_clip(word="curtsy", fps=60)
    ops.adjust_clip(word="curtsy", kind="ONCE")
    assert played().duration == pytest.approx(whole / 2, abs=0.02)
    with pytest.raises(RuntimeError, match="the take plays"):
        ops.forget_clip(word="curtsy")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    assert clip("curtsy").duration < whole
    ops.forget_clip(word="curtsy")
    assert not preferences.library().taught
    assert len(list((preferences.taught_folder() / "forgotten").iterdir())) == 2


def test_a_taught_gait_travels_and_a_taught_loop_goes_on():
    teach("walk", word="stroll")
    teach("wave", word="hail")
    planner = Planner(survey(bpy.context.scene), preferences.library())
    for word in ("stroll", "hail"):
        planner.direct(Direction(Perform(word)))
    planner.direct(Direction(Control("action")))
    (actor,) = planner.plan().actors.values()
    assert actor.root.samples[-1, 1] == pytest.approx(-3 * clip("stroll").speed, abs=0.1)
    assert [strip.end - strip.start > 3 * 24 for strip in actor.strips if strip.clip.verb == "hail"] == [True]


def test_a_word_is_replaced_only_on_request_and_the_old_clip_is_kept():
    teach("nod", word="agree")
    with pytest.raises(RuntimeError, match="tick Replace"):
        teach("shrug", word="agree")
    with pytest.raises(RuntimeError, match="full stride"):
        teach("shrug", word="agree", replace=True, kind="GAIT")
    teach("shrug", word="agree", replace=True)
    folder = preferences.taught_folder()
    assert (folder / "forgotten" / "agree.bvh").read_text() == (CLIPS / "nod.bvh").read_text()
    assert (folder / "agree.bvh").read_text() == (CLIPS / "shrug.bvh").read_text()


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("turn left", "direction already"),
        ("walk", "tick Replace"),
        ("then", "cannot be said"),
        ("say hello", "direction already"),
        ("a/b", "not “/”"),
        ("con", "Windows"),
    ],
)
def test_an_unusable_word_is_refused(word, cause):
    with pytest.raises(RuntimeError, match=cause):
        teach("nod", word=word)
    assert not preferences.taught_folder().exists()


def test_a_broken_file_does_not_stop_the_rest_of_its_folder(tmp_path):
    shutil.copy(CLIPS / "nod.bvh", tmp_path / "Agree.BVH")
    (tmp_path / "a_dud.bvh").write_text((CLIPS / "nod.bvh").read_text()[:-40])
    ops.teach_bvh(directory=str(tmp_path))
    assert preferences.library().taught == ("agree",)
    assert any("a_dud.bvh" in each.text and "cut short" in each.text for each in status().messages)


@pytest.mark.parametrize("carried", [False, True])
def test_an_action_walks_on_the_spot_or_on_its_object_and_the_scene_is_untouched(scene, carried):
    bpy.ops.import_anim.bvh(filepath=str(CLIPS / "walk.bvh"), axis_forward="Y", axis_up="Z")
    rig, walk, scene.render.fps = bpy.context.object, clip("walk"), 30
    rig.scale, rig.rotation_euler = (0.01,) * 3, (np.pi / 2, 0, 0)
    action = rig.animation_data.action
    last = int(action.frame_range[1])
    for frame in range(1, last + 1):
        scene.frame_set(frame)
        rig.location = 0, 0, 0
        hips = rig.pose.bones["Hips"]
        travel = hips.bone.matrix_local.to_3x3().inverted() @ type(hips.location)((0, 0, 1))
        gone = walk.speed * (frame - 1) / 30
        hips.location -= 100 * gone * travel
        hips.keyframe_insert("location")
        rig.location.y = -gone * carried
        rig.keyframe_insert("location")
    scene.frame_set(7)

    def state():
        poses = [np.array(bone.matrix).tolist() for bone in rig.pose.bones]
        counts = len(bpy.data.objects), len(bpy.data.scenes), len(bpy.data.armatures)
        return scene.frame_current, scene.render.fps, rig.animation_data.action, tuple(rig.location), poses, counts

    before = state()
    ops.teach_action(action=action.name, word="stroll")
    assert state() == before
    assert clip("stroll").kind == "gait" and clip("stroll").speed == pytest.approx(walk.speed, rel=0.1)
    bvh = parse_bvh(action_as_bvh(action, rig, 30), CLIPS)
    theirs = np.array([rig.matrix_world @ rig.pose.bones[joint.name].head for joint in bvh.joints])
    assert bvh.pose()[0][6][:, [0, 2, 1]] * [0.01, -0.01, 0.01] == pytest.approx(theirs, abs=1e-3)
