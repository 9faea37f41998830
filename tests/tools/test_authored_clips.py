"""The built-in clips: the shipped files match their source, and the motion is physically sound."""

import tomllib
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.takes import built_in
from tools import author_clips
from tools.authoring import gaits, puppet
from voice_director.base.files import MOTION_LIBRARY
from voice_director.maths import rotation
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN, SIDES, both
from voice_director.verbs.records import posture_graph

ENTRIES = tomllib.loads((MOTION_LIBRARY / "built_in.toml").read_text(encoding="utf-8"))["clips"]
SPEEDS = {
    "walk slowly": 0.85,
    "walk": 1.3,
    "walk fast": 1.75,
    "backwards": -0.8,
    "climbing stairs": 0.47,
    "descending stairs": 0.53,
    "run slowly": 2.3,
    "run": 3.1,
    "run fast": 4.3,
    "crawl": 0.383,
    "stagger": 0.7,
}
GRIPS = {
    "low": (-0.1, -0.55, 0.42),
    "high": (-0.12, -0.62, 0.76),
    "far": (-0.1, -0.92, 0.8),
    "standing": (-0.12, -0.58, 1.15),
}
authored = cache(author_clips.authored)


def verbs(*kinds):
    return [verb for verb, entry in ENTRIES.items() if entry["kind"] in kinds]


@cache
def posed(verb):
    return MANNEQUIN.pose(*puppet.solve(authored()[verb].controls))


def point(pose, joint, offset=(0, 0, 0)):
    places, turns = pose
    return places[:, INDEX[joint]] + rotation.rotate(turns[:, INDEX[joint]], offset)


def sole(pose, side):
    """The heel, the ball and the tip of the toes, all at floor level when the foot is flat."""
    heel = point(pose, side + "Foot", (0, MANNEQUIN.heel, -0.08))
    return np.stack([heel, *(point(pose, side + "ToeBase", (0, -ahead, -0.025)) for ahead in (0, 0.07))])


def assert_planted(pose):
    for side in SIDES:
        points = sole(pose, side)
        assert points[..., 2].min() > -0.001
        down = points[..., 2] < 1e-5
        held = down[:, 1:] & down[:, :-1]
        assert held.any(axis=0).mean() >= 0.2
        assert np.linalg.norm(np.diff(points, axis=1), axis=-1)[held].max() < 1e-4


def test_the_shipped_files_are_what_the_tool_writes(tmp_path):
    author_clips.write(tmp_path)
    assert tomllib.loads((tmp_path / "built_in.toml").read_text(encoding="utf-8"))["clips"] == ENTRIES
    assert {path.name for path in (MOTION_LIBRARY / "built_in").glob("*.bvh")} == {e["file"] for e in ENTRIES.values()}
    for entry in ENTRIES.values():
        fresh, shipped = (
            (folder / "built_in" / entry["file"]).read_text(encoding="utf-8").split("Frame Time:")
            for folder in (tmp_path, MOTION_LIBRARY)
        )
        assert fresh[0] == shipped[0]
        numbers = [np.array(text[1].split(), dtype=float) for text in (fresh, shipped)]
        apart = (numbers[0] - numbers[1] + 180) % 360 - 180  # A half turn may be written either way round.
        np.testing.assert_allclose(apart, 0, atol=0.011, err_msg=entry["file"])


@pytest.mark.parametrize("verb", ["run", "throw", "sit down"])
def test_blender_reads_the_authored_motion_from_the_file(scene, verb):
    import bpy

    bpy.ops.import_anim.bvh(filepath=str(MOTION_LIBRARY / "built_in" / ENTRIES[verb]["file"]), global_scale=0.01)
    armature = bpy.context.object
    places, _ = posed(verb)
    for frame in range(0, len(places), 5):
        scene.frame_set(frame + 1)
        read = [armature.matrix_world @ armature.pose.bones[joint].head for joint in JOINTS]
        np.testing.assert_allclose(read, places[frame], atol=0.001)


@pytest.mark.parametrize("verb", ENTRIES)
def test_planted_feet_are_still_and_nothing_is_under_the_floor(verb):
    places, turns = posed(verb)
    if verb.startswith("lying to"):
        assert_planted((places - (0, 0, 0.45), turns))
    elif verb.startswith("lie to"):
        over_the_bed = places[..., 1] > 0.2
        assert places[over_the_bed][:, 2].min() > 0.47
    else:
        assert_planted(posed(verb))
    assert posed(verb)[0][..., 2].min() > 0.02


@pytest.mark.parametrize("verb", ENTRIES)
def test_knees_are_soft_hinges_and_no_joint_nears_a_half_turn(verb):
    _, turns = puppet.solve(authored()[verb].controls)
    knees = turns[:, both("Leg")]
    assert abs(knees[..., 2:]).max() < 1e-9
    assert np.degrees(2 * np.arcsin(knees[..., 1])).min() > 8
    assert np.degrees(2 * np.arccos(abs(turns[..., 0]).min())) < 150


@pytest.mark.parametrize("verb", ENTRIES)
def test_no_joint_pops_at_24_frames_a_second(verb):
    places, _ = posed(verb)
    if ENTRIES[verb]["kind"] != "once":
        places = np.concatenate([places[:-1] + lap * (places[-1] - places[0]) for lap in range(3)])
    for start in (0, 0.25, 0.5, 0.75, 1):
        frames, shares = np.divmod(np.arange(start, len(places) - 1, 30 / 24), 1)
        frames = frames.astype(int)
        shown = places[frames] + shares[:, None, None] * (places[frames + 1] - places[frames])
        off_the_cubic = np.linalg.norm(np.diff(shown, 4, axis=0), axis=-1) / 6
        assert off_the_cubic.max() < 0.03


@pytest.mark.parametrize("verb", ENTRIES)
def test_forearms_and_hands_stay_out_of_the_trunk(verb):
    clip = built_in().clip(verb, MANNEQUIN)
    pose = MANNEQUIN.pose(clip.hips, clip.rotations)
    for side, sign in zip(SIDES, (1, -1), strict=True):
        for along in (0, 0.12, 0.25, 0.35):
            arm = point(pose, side + "ForeArm", (sign * along, 0, 0))
            for joint in ("Hips", "Spine", "Spine1", "Spine2"):
                local = rotation.rotate(rotation.inverse(pose[1][:, INDEX[joint]]), arm - point(pose, joint))
                assert np.linalg.norm(local / (0.14, 0.1, 0.1), axis=-1).min() > 1


@pytest.mark.parametrize("verb", verbs("gait", "loop", "layer"))
def test_cycles_close(verb):
    places, _ = posed(verb)
    travel = SPEEDS.get(verb, 0) * (len(places) - 1) / 30
    np.testing.assert_allclose(places[-1] + (0, travel, 0), places[0], atol=1e-3 if verb == "crawl" else 1e-6)


@pytest.mark.parametrize("verb", [verb for verb in verbs("once") if "joints" not in ENTRIES[verb]])
def test_actions_join_the_resting_poses(verb):
    places, _ = posed(verb)
    joined = {each.clip: (each.start.clip, each.end.clip) for each in posture_graph().changes}
    joined["fall"] = "idle", "lying on the floor"
    start, end = joined.get(verb, ["seated on chair" if verb.startswith("reach seated") else "idle"] * 2)
    travel = {"jump forward": 1, "pushed": -0.7}.get(verb, 0)
    if verb in ("pull", "pulled"):
        travel = places[0, 0, 1] - places[-1, 0, 1]
        assert 0.2 < travel * (1 if verb == "pulled" else -1) < 1
    np.testing.assert_allclose(places[0], posed(start)[0][0], atol=1e-4)
    np.testing.assert_allclose(places[-1] + (0, travel, 0), posed(end)[0][0], atol=1e-4)


@pytest.mark.parametrize("verb", verbs("gait"))
def test_gaits_move_as_people_do(verb):
    pose = posed(verb)
    hips = point(pose, "Hips")
    down = np.array([sole(pose, side)[..., 2].min(axis=0) < 1e-5 for side in SIDES])
    assert down[:, 0].tolist() == [True, False]
    assert hips[0, 0] > 0.005  # The weight is over the left foot.
    assert down.any(axis=0).all() != verb.startswith("run")
    for side in SIDES:
        arm, thigh = (
            point(pose, side + end) - point(pose, side + start) for start, end in (("Arm", "Hand"), ("UpLeg", "Leg"))
        )
        assert np.corrcoef(arm[:, 1], thigh[:, 1])[0, 1] < -0.6


@pytest.mark.parametrize("verb", ["idle", *verbs("gait")])
def test_standing_and_travelling_fit_a_doorway(verb):
    assert abs(posed(verb)[0][..., 0]).max() < (0.45 if verb == "stagger" else 0.3)


def test_the_idle_stays_on_its_mark():
    pose = posed("idle")
    assert np.linalg.norm(point(pose, "Hips")[:, :2], axis=-1).max() < 0.025
    across = point(pose, "LeftUpLeg") - point(pose, "RightUpLeg")
    assert np.degrees(abs(np.arctan2(across[:, 1], across[:, 0]))).max() < 2


@pytest.mark.parametrize("verb", ENTRIES)
def test_wrists_bend_no_further_than_people_s(verb):
    _, turns = puppet.solve(authored()[verb].controls)
    assert np.degrees(np.arccos(rotation.rotate(turns[:, both("Hand")], rotation.X)[..., 0].min())) < 70


def test_a_changed_gait_keeps_its_feet_planted():
    trudge = replace(gaits.WALK_SLOWLY, speed=0.6, frames=48, reach=0.36, lean=12, head_bow=25, straightest=22)
    assert_planted(MANNEQUIN.pose(*puppet.solve(gaits.cycle(trudge))))


@pytest.mark.parametrize(
    ("verb", "event", "place"),
    [
        ("pick up", "grasp", (-0.08, -0.4, 0.08)),
        ("put down", "release", (-0.08, -0.4, 0.08)),
        ("catch", "catch", (-0.04, -0.4, 1.25)),
        *((f"pick up {surface}", "grasp", grip) for surface, grip in GRIPS.items()),
        *((f"put down {surface}", "release", grip) for surface, grip in GRIPS.items()),
        ("pass", "handover", (0, -0.5, 1.1)),
        ("receive", "handover", (0, -0.5, 1.1)),
    ],
)
def test_the_grip_is_on_the_prop_at_the_event(verb, event, place):
    grip = point(posed(verb), "RightHand", MANNEQUIN.grip)
    np.testing.assert_allclose(grip[ENTRIES[verb]["events"][event] - 1], place, atol=0.002)


@pytest.mark.parametrize("action", ["pick up", "put down"])
@pytest.mark.parametrize("surface", GRIPS)
def test_the_body_stays_out_of_the_table(action, surface):
    pose = posed(f"{action} {surface}")
    fingertips = [point(pose, "LeftHand", (0.17, 0, 0)), point(pose, "RightHand", (-0.17, 0, 0))]
    points = np.concatenate([*pose[0], *fingertips])
    short_of_the_edge, over_the_top = points[:, 1] + 0.3, points[:, 2] - (GRIPS[surface][2] - 0.06)
    assert np.maximum(short_of_the_edge, over_the_top).min() > 0.01


@pytest.mark.parametrize("verb", ["sit on chair", "seated on chair", "stand from chair"])
def test_the_hips_come_to_rest_on_the_seat_and_the_feet_stay(verb):
    pose = posed(verb)
    hips = point(pose, "Hips")
    assert ENTRIES[verb]["anchored"]
    np.testing.assert_allclose(hips[hips[:, 2].argmin()], (0, 0.42, 0.57), atol=0.002)
    assert abs(pose[0][:, both("Foot")] - posed("idle")[0][0, both("Foot")]).max() < 1e-4


@pytest.mark.parametrize("verb", ["nod", "shake head", "shrug", "laugh", "cry"])
def test_reactions_name_the_joints_that_they_move_and_none_below_the_waist(verb):
    joints = Library(capture=False).clip(verb, MANNEQUIN).joints
    turns, standing = (puppet.solve(authored()[name].controls)[1] for name in (verb, "idle"))
    moved = {joint for joint in JOINTS if abs(turns - standing[0])[:, INDEX[joint]].max() > 1e-6}
    assert moved
    assert moved <= set(joints) <= set(JOINTS[: INDEX["LeftUpLeg"]]) - {"Hips"}


@pytest.mark.parametrize("verb", ["kneel from standing", "kneeling upright", "stand from kneeling"])
def test_a_knee_that_is_down_stays_on_its_spot_and_on_the_floor(verb):
    knees = posed(verb)[0][:, both("Leg")]
    assert knees[..., 2].min() > 0.05
    for knee, spot in zip(knees.swapaxes(0, 1), posed("kneeling upright")[0][0, both("Leg")], strict=True):
        down = knee[knee[:, 2] < spot[2] + 0.002]
        assert np.linalg.norm(down - spot, axis=-1).max() < 0.01


def test_the_pointing_arm_is_level_and_straight_ahead():
    pose, events = posed("point"), ENTRIES["point"]["events"]
    arm = (point(pose, "RightHand") - point(pose, "RightArm"))[events["raised"] - 1 : events["lowered"]]
    assert -arm[:, 1].max() > 0.53
    assert abs(arm[:, [0, 2]]).max() < 0.05


def test_the_pushing_palms_stay_on_the_chest():
    events, hit = ENTRIES["push"]["events"], ENTRIES["pushed"]["events"]["hit"]
    palm = point(posed("push"), "LeftHand", puppet.PALM)[events["contact"] - 1 : events["release"], 1]
    chest = point(posed("pushed"), "Spine2", (0, -0.11, 0.05))[hit - 1 :, 1][: len(palm)]
    assert np.ptp(chest) > 0.2
    assert np.ptp(palm + chest) < 0.01


def test_the_toss_lets_go_underarm_and_rising():
    grip = point(posed("toss"), "RightHand", MANNEQUIN.grip)
    release = ENTRIES["toss"]["events"]["release"] - 1
    _, back, up = (grip[release + 1] - grip[release - 1]) * 15
    assert grip[release, 2] < 1.1
    assert min(-back, up) > 1.5


def test_the_throw_lets_go_overhead_and_at_speed():
    grip = point(posed("throw"), "RightHand", MANNEQUIN.grip)
    release = ENTRIES["throw"]["events"]["release"] - 1
    assert grip[release, 2] > 1.6
    assert (grip[release - 1, 1] - grip[release + 1, 1]) * 15 > 4


def test_palms_meet_in_applause():
    left, right = (
        point(posed("applaud"), side + "Hand", (x, 0, -0.02)) for side, x in zip(SIDES, (0.07, -0.07), strict=True)
    )
    assert (np.linalg.norm(left - right, axis=-1) < 0.02).sum() >= 6


def test_the_waving_hand_stays_above_the_head():
    assert (point(posed("wave"), "RightHand")[:, 2] > point(posed("wave"), "Head")[:, 2] + 0.05).all()
