"""Clips that are written in a take's header, as Blender plays them."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Quaternion

from tests.stage.test_own_rigs import NAME, own, with_twist_bones
from tests.takes import built_in
from voice_director.app.production import Production
from voice_director.app.state.status import status
from voice_director.app.take.open_take import open_take
from voice_director.base.errors import DirectorError
from voice_director.direction import written_clip
from voice_director.direction.acts import Direction, Perform, Stop
from voice_director.direction.written_clip import WrittenClip
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, read_script
from voice_director.maths import rotation
from voice_director.motion import skeleton
from voice_director.motion.skeleton import JOINTS
from voice_director.stage.data import take_texts
from voice_director.stage.data.blend_file import open_scene, save_scene
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.set.survey import survey

SAMPLE = read_script(Path(__file__).parents[1] / "formats" / "take-1-clips.txt")
HEADER = "".join(line for line in SAMPLE.splitlines(keepends=True) if line.startswith("#!"))
MORE = """#! clip: "hop" 1
#! shift: Hips @0 (0, 0, 0) @0.5 (0, -0.5, 0.4) @1 (0, -1, 0)
#! clip: "spin" 1.5
#! turn: Hips @0 (1, 0, 0, 0) @0.5 (0.5, 0, 0, 0.866) @1 (-0.5, 0, 0, 0.866) @1.5 (-1, 0, 0, 0)
#! clip: "glance" 2
#! turn: Head @0 (0.866, 0, 0, -0.5)
#! clip: "lower" 0.5
#! turn: RightArm @0 (0.866, 0, 0.5, 0) @0.5 (0.866, 0, -0.5, 0)
"""
UP, LEVEL, DOWN = (0.866, 0, 0.5, 0), (1, 0, 0, 0), (0.866, 0, -0.5, 0)


def produced(scene, lines, *more):
    take = parse_script(HEADER + MORE + lines, load_grammar())
    production = Production(survey(scene), built_in(), take)
    production.play([*take.directions, *more])
    production.stage(scene)
    return production


def seen(scene, frames=None):
    """Places and turns by joint, as our skeleton has them. The first index is frames from the take's start."""
    rig, places, turns = Rig.of(scene.objects[NAME]), [], []
    for frame in frames or range(scene.frame_end - scene.frame_start + 1):
        scene.frame_set(scene.frame_start + frame)
        matrices = [rig.object.matrix_world @ rig.object.pose.bones[rig.bones[joint]].matrix for joint in JOINTS]
        places.append([each.translation for each in matrices])
        turns.append([each.to_quaternion() for each in matrices])
    turns = rotation.multiply(np.array(turns), rotation.inverse(np.array([*map(rig.bone_rotation, JOINTS)])))
    above = turns[:, skeleton.PARENTS]
    above[:, 0] = rotation.IDENTITY
    local = rotation.multiply(rotation.inverse(above), turns)
    return (dict(zip(JOINTS, each.swapaxes(0, 1), strict=True)) for each in (np.array(places), local))


def degrees(turn, wanted):
    return np.degrees(2 * np.arccos(np.minimum(abs(turn @ np.array(Quaternion(wanted).normalized())), 1)))


def worst_pop(places):
    return max(np.linalg.norm(np.diff(each, 2, axis=0), axis=1).max() for each in places.values())


def eulers(scene):
    for bone in own(scene, with_twist_bones, mode="XYZ").pose.bones:
        bone.lock_ik_y = bone.lock_ik_z = False  # The mannequin's hinges, which these bones are rolled away from.


def test_the_formats_joints_are_the_skeletons():
    assert set(written_clip.JOINTS) == set(JOINTS)


@pytest.mark.parametrize("make", [lambda scene: None, eulers])
def test_the_stored_sample_shows_its_keys_on_time_after_reloading(scene, tmp_path, make):
    make(scene)
    produced(scene, SAMPLE.removeprefix(HEADER))
    save_scene(tmp_path / "keys.blend")
    scene = open_scene(tmp_path / "keys.blend")
    tracks = scene.objects[NAME].animation_data.nla_tracks
    assert [strip.name for strip in tracks["Director: Keys 1"].strips] == ["Kick", "Crouch", "Hail"]
    places, turns = seen(scene, range(140))
    assert degrees(turns["RightUpLeg"][24], (0.766, -0.643, 0, 0)) < 2
    assert degrees(turns["RightLeg"][18], (0.866, 0.5, 0, 0)) < 2
    assert places["RightFoot"][24, 2] > 0.6
    assert np.ptp(places["LeftToeBase"][:80], axis=0).max() < 0.004
    assert np.ptp(places["RightToeBase"][42:80], axis=0).max() < 0.004
    rest = Rig.of(scene.objects[NAME]).body.rest[0]
    assert places["Hips"][60] == pytest.approx(rest + np.array([0, 0.1, -0.35]), abs=0.015)
    assert degrees(turns["RightArm"][108], LEVEL) < 0.5 and degrees(turns["RightArm"][120], UP) < 0.5
    assert degrees(turns["RightArm"][139], LEVEL) > 50
    assert places["Hips"][108, 1] - places["Hips"][120, 1] > 0.4


def test_only_keyed_joints_move_and_a_later_walk_cuts_nothing_short(scene):
    produced(scene, "@1.25 walk to here (0, -3)")
    _, plain = seen(scene, range(20, 44))
    produced(scene, "@1 hail\n@1 glance\n@1.25 walk to here (0, -3)")
    _, turns = seen(scene, range(20, 44))
    assert degrees(turns["RightArm"][16], UP) < 0.5
    assert degrees(turns["Head"][4:], (0.866, 0, 0, -0.5)).max() < 0.5
    for joint in set(JOINTS) - {"Head", "RightArm", "RightForeArm"}:
        assert abs(rotation.dot(turns[joint], plain[joint])).min() > 0.99999, joint


def test_a_clip_takes_a_joint_over_from_the_one_before(scene):
    produced(scene, "@0 hail then lower then hail")
    places, turns = seen(scene)
    for frame, wanted in ((0, LEVEL), (12, UP), (18, LEVEL), (24, DOWN), (36, UP)):
        assert degrees(turns["RightArm"][frame], wanted) < 0.5, frame
    assert worst_pop(places) < 0.2


def test_a_stop_ends_it(scene):
    production = produced(scene, "@0.5 glance", Direction(Stop("glance"), at=1))
    assert production.planner.busy_until(NAME) == 1
    _, turns = seen(scene, [24, 32])
    assert degrees(turns["Head"][0], (0.866, 0, 0, -0.5)) < 0.5 and degrees(turns["Head"][1], LEVEL) < 15


def test_keys_on_the_head_win_over_a_look(scene):
    produced(scene, "place character two here (3, -1)\n@0 look at him\n@1 glance")
    _, turns = seen(scene, [18, 26, 48])
    assert abs(turns["Head"][0, 3]) > 0.15
    assert degrees(turns["Head"][1:], (0.866, 0, 0, -0.5)).max() < 1


def test_a_hop_and_a_spin_take_the_feet_along(scene):
    eulers(scene)
    produced(scene, "@0.5 hop\n@2.5 spin")
    places, turns = seen(scene)
    for toe in (places["LeftToeBase"], places["RightToeBase"]):
        assert toe[24, 2] > 0.35
        assert toe[36] - toe[0] == pytest.approx([0, -1, 0], abs=0.04)
        assert toe[78, 1] > 0.05 > -0.05 > toe[0, 1]
        assert toe[-1] == pytest.approx(toe[0], abs=0.005)
    assert degrees(turns["Hips"][96:], LEVEL).max() < 10
    assert worst_pop(places) < 0.15


def test_clips_join_a_take_that_is_under_way(scene, add_on):
    nod = WrittenClip("tip", 0.5, turns=(("Head", ((0, 0.9, 0.3, 0, 0),)),))
    bpy.ops.voice_director.direct(text="@0 walk to here (0, -2)")
    given = parse_script("@1 walk to here (2, -2) #! from: patrol", load_grammar()).directions
    open_take().add(scene, [*given, Direction(Perform("tip"), at=1, source="patrol")], lambda _: None, clips=[nod])
    assert status().wordings[-1] == "@1 tip"
    assert [thing.name for thing in bpy.data.collections["Marks"].objects] == ["Mark 1"]
    script, (live, _) = take_texts.current(scene).as_string(), seen(scene, range(0, 60, 6))
    with pytest.raises(DirectorError, match='another clip "tip"'):
        open_take().add(scene, [], lambda _: None, clips=[replace(nod, seconds=1)])
    open_take().rewrite(scene, script, None)
    assert open_take().production(scene).take.written == (nod,)
    assert all(
        np.allclose(live[joint], again, atol=1e-5) for joint, again in next(seen(scene, range(0, 60, 6))).items()
    )
    bpy.ops.voice_director.direct(text="undo")
    assert not open_take().production(scene).take.directions
