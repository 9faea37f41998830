"""Each reference scene's story, read from the saved file by the independent judge."""

from functools import cache

import numpy as np
import pytest

from voice_director.cli import main

ONE, TWO = "Character One", "Character Two"


@pytest.fixture(scope="module", params=["built-in", "capture"])
def played(request, shared, judge, tmp_path_factory):
    library = ["--library", str(shared / "mocap" / "cmu")] * (request.param == "capture")

    @cache
    def play(name):
        blend = tmp_path_factory.mktemp(name) / "scene.blend"
        assert main(["run", str(shared / "scenes" / f"{name}.txt"), "--blend", str(blend), *library]) == 0
        return judge.play(str(blend))

    return play


@pytest.mark.parametrize("name", ["crossing", "handover", "offline", "online", "skit", "trap", "zigzag"])
def test_feet_are_planted_and_nothing_is_cut_or_walked_through(played, judge, name):
    report = judge.report(played(name))
    for actor in report["actors"].values():
        assert actor["slip_cm_s"] <= 2 and actor["slip_p95_cm_s"] <= 10
        assert actor["pop_cm"] <= (7 if name in ("handover", "offline", "online", "skit") else 5)  # claps, jumps
        assert actor["lowest_joint_cm"] > 0 and actor["standing_ball_cm"] == pytest.approx(2.5, abs=1)
        assert actor["longest_flight_s"] <= 0.7 and (name != "crossing" or actor["airborne"] <= 0.02)
        assert actor.get("clearance_m", 1) >= 0.05
    assert report.get("closest_actors_m", 1) >= 0.45
    assert report["actors"][ONE]["visible"] > 0.95


@pytest.mark.parametrize(
    ("name", "actor", "marks"),
    [
        ("crossing", ONE, [(0, -8)]),
        ("crossing", TWO, [(0, 0)]),
        ("handover", TWO, [(7, 0)]),
        ("offline", ONE, [(6, -1)]),
        ("skit", ONE, [(5, -8), (12, -6), (13, -2)]),
        ("trap", ONE, [(0, -4), (0, -9)]),
        ("zigzag", ONE, [(3, -3), (-3, -6), (4, -12), (1, -14), (1, -8)]),
    ],
)
def test_every_mark_is_reached_in_order(played, judge, name, actor, marks):
    joints = played(name).actors[actor]
    assert max(judge.misses(joints, marks)) < 0.15
    # Whoever puts something down on a mark stops within reach of it.
    assert np.linalg.norm(joints["hips"][-1, :2] - marks[-1]) < (0.15 if name == "handover" else 0.05)


def test_online_makes_every_turn_waves_and_jumps(played, judge):
    joints = played("online").actors[ONE]
    heading = judge.heading(joints)
    for seconds, degrees in ((2.4, 0), (6.4, -90), (10.4, 0), (13.5, 180), (18.4, 300)):
        assert heading[round(seconds * 24) :][:13].mean() == pytest.approx(degrees, abs=5)
    raised = joints["righthand"][:, 2] > joints["rightarm"][:, 2]
    assert raised[round(5.5 * 24) : 9 * 24].all() and not raised[: 5 * 24].any() and not raised[10 * 24 : 14 * 24].any()
    assert np.minimum(joints["lefttoebase"], joints["righttoebase"])[20 * 24 : 22 * 24, 2].max() > 0.1


def test_offline_carries_the_ball_and_throws_it(played, judge):
    playback = played("offline")
    ball, thrower = judge.prop(playback, "Ball"), playback.actors[ONE]["hips"][-1, :2]
    assert playback.props["Ball"][0, :2] == pytest.approx([0, -7])
    assert ball["in_hand_s"] > 4 and ball["top_speed_m_s"] < 12
    assert np.linalg.norm(thrower - (ball["end_x"], ball["end_y"])) == pytest.approx(5, abs=0.3)


def test_handover_goes_from_floor_to_hand_to_hand_to_floor(played, judge):
    playback = played("handover")
    ball = playback.props["Ball"]
    held = [np.flatnonzero(np.linalg.norm(playback.actors[a]["righthand"] - ball, axis=1) < 0.2) for a in (ONE, TWO)]
    assert held[0][0] < held[1][0] < held[0][-1] < held[1][-1]
    assert np.array_equal(np.union1d(*held), np.arange(held[0][0], held[1][-1] + 1))
    assert ball[[0, -1], 2].max() < 0.1 and np.linalg.norm(ball[-1, :2] - (7, 0)) < 0.6
    assert judge.prop(playback, "Ball")["top_speed_m_s"] < 3
    hips = playback.actors[ONE]["hips"][:, 2]
    assert hips.min() < 0.2 and hips[-1] > 0.9


def test_in_the_skit_they_shake_hands_and_one_leads(played, judge):
    playback = played("skit")
    leader, follower = (playback.actors[name]["hips"][:, :2] for name in (ONE, TWO))
    assert judge.report(playback)["closest_right_wrists_m"] < 0.2
    assert max(judge.misses(playback.actors[TWO], [(5, -8), (12, -6)])) < 0.5
    assert np.linalg.norm(leader[-1] - follower[-1]) < 1.6
