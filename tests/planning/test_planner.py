"""What each direction means, read from the plan."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.planning.reading import APART, FPS, ONE, TWO, path, speed, strip, turned, verbs
from tests.takes import SET, built_in, directions_of, plan_of, planner_for, random_script
from voice_director.base.errors import DirectorError
from voice_director.planning.planner import Planner
from voice_director.world.scenery import Scenery, Thing


def walled(outline, height=2):
    """A set of upright sheets along an outline."""
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(outline))]
    edges = [edge for ring in rings for edge in pairwise(ring)]
    faces = [
        face for a, b in edges for face in ([(*a, 0), (*b, 0), (*b, height)], [(*a, 0), (*b, height), (*a, height)])
    ]
    return Scenery(things=(Thing("Wall", np.array(faces)),))


def curves(plan):
    return [track for a in plan.actors.values() for track in (a.root, *a.feet, a.sink, *a.hands)]


@settings(max_examples=settings().max_examples // 5)
@given(st.integers(0, 10_000))
def test_a_direction_changes_nothing_before_it_however_often_the_playhead_reports(seed):
    script, planner = random_script(seed), Planner(Scenery(), built_in())
    for direction in directions_of(script):
        for seconds in np.linspace(0, direction.at, 4) if direction.at else ():
            planner.run_until(seconds)
        past = np.arange(int((planner.seconds if direction.at is None else direction.at) * FPS) + 1)
        before = planner.plan()
        planner.direct(direction)
        if direction.line > 1:
            for was, now in zip(curves(before), curves(planner.plan()), strict=True):
                assert np.array_equal(was.at(past), now.at(past)), (script, direction.line)
    for live, replayed in zip(curves(planner.plan()), curves(plan_of(script)), strict=True):
        assert np.array_equal(live.samples, replayed.samples), script


@pytest.mark.parametrize("phrase", ["walk", "@0 walk", "run", "backwards", "wander", "left curve"])
def test_a_continuing_action_with_no_end_lasts_three_seconds(phrase):
    plan = plan_of(phrase)
    assert speed(plan, 2.8) > 0.25 and speed(plan, 4) < 0.01
    assert 4 < plan.last_frame / FPS < 5.5


def test_a_live_action_goes_on_in_one_strip_until_interrupted():
    plan = plan_of("@0 Walk. @20 Stop.")
    assert verbs(plan) == ["walk"]
    assert abs(np.diff(path(plan)))[FPS : 20 * FPS] * FPS == pytest.approx(1.3, abs=0.05)
    assert speed(plan, 21) == 0


def test_paces_are_in_order():
    phrases = ["walk slowly", "walk", "walk fast", "run slowly", "run", "run fast"]
    speeds = [speed(plan_of(phrase), 2) for phrase in phrases]
    assert np.diff(speeds).min() > 0.25


def test_backwards_keeps_facing_front():
    plan = plan_of("Backwards.")
    assert path(plan)[-1].imag > 2 and abs(turned(plan)) < 1


@pytest.mark.parametrize(
    ("script", "degrees"),
    [
        ("Turn left.", 90),
        ("Right 20.", -20),
        ("Turn around.", 180),
        ("Turn right by 180 degrees.", -180),
        ("@0 Turn left. @0.3 Turn left. @0.5 Walk.", 180),
        ("@0 Run. @1 Turn around.", 180),
        ("@0 Backwards. @1 Turn right.", -90),
        ("Walk. Then turn left by 45 degrees.", 45),
    ],
)
def test_turns(script, degrees):
    assert turned(plan_of(script)) == pytest.approx(degrees, abs=2)


def test_a_turn_adds_to_a_gait_but_is_on_the_spot_without_one():
    assert speed(plan_of("@0 Walk. @2 Turn left."), 4.5) > 1.2
    plan = plan_of("Turn around.")
    assert abs(path(plan)).max() < 0.01
    for foot in plan.actors[ONE].feet:
        assert np.degrees(foot.samples[-1, 5]) == pytest.approx(180, abs=20)
        assert foot.samples[:, 2].max() > 0.05


def test_curves_bend_until_the_walk_is_straight():
    sharp, shallow = (turned(plan_of(f"Right curve {bend}.")) for bend in ("sharp", "shallow"))
    assert sharp < 2 * shallow < -40
    headings = plan_of("@0 Left curve. @4 Walk straight. @8 Stop.").actors[ONE].root.samples[:, 2]
    assert headings[4 * FPS] > 1 and np.ptp(headings[5 * FPS :]) < 0.02


def test_a_discrete_action_finishes_before_the_next_begins():
    alone, plan = plan_of("@0 Sit down."), plan_of("@0 Sit down. @0.5 Stand up. @0.6 Walk.")
    assert verbs(plan) == ["sit down", "stand up", "walk"]
    assert strip(plan, "sit down").end == strip(alone, "sit down").end


def test_jumping_repeats_and_jump_once_resumes_the_gait():
    assert verbs(plan_of("@0 Jump. @5 Stop.")).count("jump") >= 4
    plan = plan_of("@0 Run. @2 Jump once. @8 Stop.")
    assert verbs(plan)[0] == verbs(plan)[-1] == "run" and len(verbs(plan)) == 3
    assert speed(plan, 7) > 3
    assert path(plan_of("Jump to here (2, -3)."))[-1] == pytest.approx(2 - 3j, abs=0.01)


def test_waving_adds_to_a_gait_until_it_is_stopped():
    for ending in ("stop waving", "put down", "put down your hand"):
        plan = plan_of(f"@0 Walk. @1 Wave. @9 {ending}. @10 Stop.")
        wave = strip(plan, "wave")
        assert (wave.start, wave.end - wave.blend, verbs(plan)) == (FPS, 9 * FPS, ["walk"])


def test_and_overlaps_speech_and_gestures_but_then_waits():
    walk = "Walk to here (0, -6)"
    arrives = plan_of(walk).beats[0].end
    assert plan_of(f'{walk} and say "Hello."').lines[0].start == 0
    assert plan_of(f'{walk}. When you get there, say "Hello."').lines[0].start == arrives
    assert strip(plan_of(f"{walk} and wave"), "wave").start == 0
    assert strip(plan_of(f"{walk} then wave"), "wave").start == arrives
    assert strip(plan_of(f"{walk} and sit down"), "sit down").start >= arrives
    assert strip(plan_of(f"@2 {walk} then wave"), "wave").start == pytest.approx(arrives + 2 * FPS, abs=1)
    assert strip(plan_of("@1 Wave then walk."), "walk").start == 4 * FPS


def test_a_blocked_wave_lasts_until_the_queue_stops_it():
    plan = plan_of("Wave. Then walk to here (0, -9). Then stop waving.")
    wave = strip(plan, "wave")
    assert wave.end - wave.blend == plan.beats[1].end > 6 * FPS


def test_actors_take_turns_to_speak():
    plan = plan_of('Say "A." Character two. Say "B." Then say "C." Character one. Say "D."')
    assert [line.text for line in plan.lines] == ["A.", "B.", "C.", "D."]
    assert all(a.end < b.start for a, b in zip(plan.lines, plan.lines[1:], strict=False))


def test_each_action_starts_where_the_last_ended():
    plan = plan_of("Walk to here (0, -5). Character two. Applaud. Action. Sit down. Action.")
    walk, applaud, sit = plan.beats
    assert walk.start == applaud.start == 0 and sit.start == walk.end > applaud.end


def test_live_and_blocked_directions_mix():
    plan = plan_of("@0 Walk. @2 Stop. Run to here (6, -2). Then sit down. Action. @4 Turn left. @7 Stop.")
    assert verbs(plan) == ["walk", "run"]
    assert strip(plan, "run").start > 2 * FPS and speed(plan, 6.5) > 3


def test_an_overdub_keeps_later_directions():
    plan = plan_of("@0 Walk. @8 Stop. @10 Applaud. @3 Turn left.")
    assert turned(plan) == pytest.approx(90, abs=2)
    assert speed(plan, 7.5) > 1.2 and speed(plan, 9) == 0 and strip(plan, "applaud").start == 10 * FPS


def test_marks_are_passed_through_in_order_without_stopping():
    marks = [2 - 3j, -2 - 5j, 3 - 9j]
    plan = plan_of("Walk to here (2, -3). Then run to here (-2, -5). Then walk slowly to here (3, -9).")
    nearest = [abs(path(plan) - mark).argmin() for mark in marks]
    assert nearest == sorted(nearest) and abs(path(plan)[nearest] - marks).max() < 0.06
    assert abs(np.diff(path(plan)))[FPS : nearest[-1] - FPS].min() > 0


@pytest.mark.parametrize("phrase", ["walk to here (0, -9)", "run to here (0, -9)", "@0 walk. @9 stop"])
def test_routes_go_round_boxes(phrase):
    plan = plan_of(f"Draw box (-2, -5) (1.5, -3). {phrase}")
    way = path(plan)
    assert shapely.distance(plan.obstacles[0].outline, shapely.points(way.real, way.imag)).min() > 0.36
    assert way[-1].imag < -8


def test_a_route_passes_an_80_cm_doorway_in_a_turned_wall():
    wall = shapely.affinity.rotate(shapely.box(-30, -4.1, 30, -3.9) - shapely.box(1, -5, 1.8, -3), 20, origin=(0, 0))
    way = path(plan_of("Walk to here (0, -8).", scenery=walled(wall)))
    assert abs(np.diff(way)).sum() < 11 and way[-1] == pytest.approx(-8j, abs=0.01)
    assert shapely.distance(wall, shapely.points(way.real, way.imag)).min() > 0.35


def test_walking_on_in_a_closed_room_stops_at_the_wall():
    room = shapely.box(-3, -3, 3, 3) - shapely.box(-2.9, -2.9, 2.9, 2.9)
    way = path(plan_of("@0 Walk. @9 Stop.", scenery=walled(room)))
    assert -2.55 < way.imag.min() < -2


def test_a_wanderer_stays_near_and_depends_only_on_the_seed():
    ways = [path(plan_of("@0 Wander around here (3, 0). @25 Stop.", seed=seed)) for seed in (0, 0, 1)]
    assert abs(ways[0][5 * FPS :] - 3).max() < 2.5 and abs(np.diff(ways[0])).sum() > 12
    assert np.array_equal(ways[0], ways[1]) and abs(ways[0][:500] - ways[2][:500]).max() > 1


@pytest.mark.parametrize(
    "script", ["Shake hands.", "Both. Shake hands.", "@1 Shake hands. Character two. @1.5 Shake hands."]
)
def test_a_pair_walks_together_and_acts_once(script):
    plan = plan_of(APART + script)
    assert verbs(plan) == verbs(plan, TWO) == ["walk", "shake hands"]
    assert strip(plan, "shake hands").start == strip(plan, "shake hands", TWO).start
    assert (path(plan)[-1] + path(plan, TWO)[-1]) / 2 == pytest.approx(2.5, abs=0.3)
    assert (turned(plan), turned(plan, TWO)) == pytest.approx((90, -90), abs=10)


def test_a_push_moves_the_other_actor():
    plan = plan_of(APART + "Push him.")
    assert path(plan, TWO)[-1].real - path(plan, TWO)[strip(plan, "pushed", TWO).start].real > 0.5


def test_walking_there_to_talk_faces_the_other_actor():
    plan = plan_of(APART + "Walk to there (3.5, 0) and talk to him.")
    assert (path(plan)[-1], path(plan, TWO)[-1]) == pytest.approx((3.5, 5), abs=0.05)
    assert (turned(plan), turned(plan, TWO)) == pytest.approx((90, -90), abs=3)
    assert strip(plan, "talk").start > plan.beats[0].end


@pytest.mark.parametrize(
    "script",
    [
        "Walk to here (0, -5). Then run to here (12, -5). Character two. Follow him.",
        "Character two. @0 Follow him. Character one. @1 Walk. @5 Turn left. @7 Run. @11 Stop.",
    ],
)
def test_a_follower_takes_the_leaders_path_and_gait(script):
    plan = plan_of(script)
    leader, follower = path(plan), path(plan, TWO)
    assert verbs(plan, TWO) == ["walk", "run"]
    assert abs(follower[5 * FPS :, None] - leader).min(axis=1).max() < 0.3
    assert abs(follower - leader).min() > 0.8 and abs(follower[-1] - leader[-1]) < 1.6


def test_stop_following_stops_only_the_follower():
    plan = plan_of("@0 Walk. Character two. @0 Follow him. @4 Don't follow. Character one. @8 Stop.")
    assert speed(plan, 3.5, TWO) > 1 and speed(plan, 5.5, TWO) == 0 and speed(plan, 7.5) > 1


def test_the_actor_directed_first_has_right_of_way():
    first = "Place character two here (5, -5). Walk to here (0, -10). "
    plan = plan_of(first + "Character two. Walk to here (-5, -5).")
    assert np.array_equal(plan.actors[ONE].root.samples, plan_of(first).actors[ONE].root.samples)
    assert abs(path(plan) - path(plan, TWO)).min() > 0.6


def test_two_sent_to_one_mark_do_not_share_it():
    planner = planner_for("Both. Walk to here (0, -5).")
    plan = planner.plan()
    assert abs(path(plan) - path(plan, TWO)).min() > 0.6 and "beside" in planner.notes[0]


def test_picking_up_nothing_makes_a_prop_and_a_throw_goes_five_metres():
    plan = plan_of("Pick up. Then turn left. Then throw.")
    (ball,) = plan.props
    assert ball.place.samples[-1] == pytest.approx([5, 0, ball.prop.radius], abs=0.02)
    assert ball.place.samples[:, 2].max() > 1.8


def test_a_throw_stops_short_of_a_wall():
    wall = shapely.box(-5, -3.2, 5, -3)
    (ball,) = plan_of("Pick up. Throw.", scenery=walled(wall, 4)).props
    assert -3 < ball.place.samples[-1, 1] < -1.5


def test_walking_while_seated_stands_up_first_and_says_so():
    planner = planner_for("Sit down. Then walk.")
    assert verbs(planner.plan()) == ["sit down", "stand up", "walk"]
    assert planner.notes == ("Character One stands up first.",)


@pytest.mark.parametrize(
    ("script", "line", "cause"),
    [
        ("Draw box (1, 1) (3, 3).\nWalk to here (2, 2).\nAction.", 2, "inside Box 1"),
        (
            "Draw box (2, 2) (8, 3). Draw box (2, 7) (8, 8). Draw box (2, 2) (3, 8). Draw box (7, 2) (8, 8).\n"
            "Walk to here (0, -1).\nThen run to here (5, 5).",
            3,
            r"cannot reach \(5, 5\)",
        ),
        ("Follow character one.", 1, "themselves"),
        ("Walk. Action.\nPlace character one here (2, 2).", 2, "already acted"),
        ("Draw box (1, 1) (1, 3).", 1, "no width"),
        ('\nSay "Hello." [nowhere.flac]', 2, "nowhere.flac does not exist"),
    ],
)
def test_what_cannot_be_done_names_its_line(script, line, cause):
    with pytest.raises(DirectorError, match=cause) as raised:
        plan_of(script)
    assert raised.value.line == line


def test_a_direction_that_fails_changes_nothing():
    planner = planner_for(SET + "@0 Walk.")
    before = planner.plan()
    with pytest.raises(DirectorError):
        planner.direct(directions_of("@7 Run to here (-2, -3.5).")[0])
    after = planner.plan()
    assert curves(after) == curves(before) and (after.beats, after.shots) == (before.beats, before.shots)


THREE = "Place character two here (3, 0). Place character three here (-3, 0). "


def test_when_you_get_there_waits_for_the_mark_whatever_is_said_on_the_way():
    plan = plan_of('@0 Walk to here (0, -9). @1 Say "Hi." @1.5 When you get there, sit down.')
    assert path(plan)[-1] == pytest.approx(-9j, abs=0.02) and verbs(plan)[1] == "sit down"


def test_an_overdub_does_not_cut_short_what_was_still_going():
    assert speed(plan_of('@0 Walk. @10 Say "Hi." @3 Turn left.'), 11) > 1.2


def test_a_turn_during_a_single_jump_adds_to_the_gait():
    plan = plan_of("@0 Walk. @2 Jump once. @3 Turn left. @8 Stop.")
    assert speed(plan, 7) > 1.2 and turned(plan) == pytest.approx(90, abs=2)


def test_a_follower_joins_in_a_pair_action_and_follows_on():
    plan = plan_of(APART + "Shake hands. Walk to here (0, -6). Character two. Follow him.")
    assert "shake hands" in verbs(plan, TWO) and abs(path(plan, TWO)[-1] + 6j) < 1.6


def test_handshakes_with_different_partners_both_happen():
    plan = plan_of(THREE + "Shake hands with character two. Character two. Shake hands with character three.")
    assert verbs(plan, TWO).count("shake hands") == 2


def test_several_followers_go_in_file():
    plan = plan_of(
        THREE + "Walk to here (0, -9). Character two. Follow character one. Character three. Follow character one."
    )
    assert abs(path(plan, TWO) - path(plan, "Character Three")).min() > 0.6


def test_a_pick_up_that_is_stopped_in_time_leaves_nothing_behind():
    plan = plan_of("@0 Walk. @1 Pick up. @1.2 Stop.")
    assert not plan.props and not plan.actors[ONE].layers


@pytest.mark.parametrize(
    "script",
    [
        "Pick up. Throw. Character two. Walk to here (0, -5) and pick it up.",
        "Pick up. Pass. Character two. Throw.",
        "Pick up. Pass. Character two. Pass.",
    ],
)
def test_a_prop_is_waited_for(script):
    planner = planner_for(APART + script)
    (ball,) = planner.plan().props
    assert set(ball.holds) == {ONE, TWO} and "mimes" not in str(planner.notes)


def test_two_sent_for_one_prop_do_not_conjure_another():
    assert len(plan_of(APART + "Place a ball here (1, -3). Both. Walk to here (1, -3) and pick it up.").props) == 1


def test_a_reaction_follows_its_cause():
    plan = plan_of(APART + 'Push him. Character two. Say "Hey!"')
    assert plan.lines[0].start > strip(plan, "push").start


def test_lines_survive_an_interruption():
    plan = plan_of('@0 Walk to here (0, -6) and say "A long line, very long it is." and say "Second." @1 Turn left.')
    assert len(plan.lines) == 2


def test_him_brings_on_a_second_actor():
    planner = planner_for("Shake hands.")
    assert "shake hands" in verbs(planner.plan(), TWO) and "comes on" in planner.notes[0]


def test_cut_ends_only_what_has_no_end_of_its_own():
    plan = plan_of("@0 Run. Character two. @0 Walk to here (9, 0) and wave. @2 Cut.")
    wave = strip(plan, "wave", TWO)
    assert (
        speed(plan, 3.5) == 0 and wave.end - wave.blend == 2 * FPS and path(plan, TWO)[-1] == pytest.approx(9, abs=0.01)
    )


def test_both_puts_character_one_first():
    assert [line.actor for line in plan_of('Both. Say "Hello."').lines] == [ONE, TWO]


def test_a_box_cannot_be_drawn_over_an_actor():
    with pytest.raises(DirectorError, match="on top of Character One"):
        plan_of("@0 Walk. @2 Draw box (-1, -3) (1, -2).")


def test_somebody_who_is_told_to_stay_is_walked_round_after_all():
    script = "Place character two here (0, -6). Character two. @0 Run. Character one. @0 Walk to here (0, -10)."
    plan = plan_of(script + " Character two. @0.2 Stop.")
    assert abs(path(plan) - path(plan, TWO)).min() > 0.6 and path(plan)[-1] == pytest.approx(-10j, abs=0.02)
