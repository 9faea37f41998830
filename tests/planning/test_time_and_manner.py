import numpy as np
import pytest

from tests.planning.reading import APART, FPS, ONE, TWO, path, speed, strip, turned, verbs
from tests.takes import directions_of, plan_of, planner_for
from voice_director.direction.take import standing
from voice_director.world.scenery import Scenery


def arrives(plan, actor=ONE):
    way = path(plan, actor)
    return np.flatnonzero(abs(way - way[-1]) > 0.03)[-1] + 1


@pytest.mark.parametrize("phrase", ["walk", "@0 walk", "run", "@0 wander", "left curve", "backwards"])
def test_for_five_seconds(phrase):
    assert arrives(plan_of(f"{phrase} for five seconds. @12 Side cam.")) / FPS == pytest.approx(5, abs=0.25)


def test_a_timed_gait_keeps_its_time_through_a_turn_and_flows_into_the_next():
    assert arrives(plan_of("@0 Walk for six seconds. @2 Turn left. @9 Side cam.")) / FPS == pytest.approx(6, abs=0.25)
    plan = plan_of("Walk for two seconds. Then run for two seconds.")
    assert strip(plan, "run").start == 2 * FPS and speed(plan, 2) > 1.2


def test_a_timed_gesture():
    wave = strip(plan_of("@1 Wave for two seconds. @9 Side cam."), "wave")
    assert (wave.start, wave.end - wave.blend) == (FPS, 3 * FPS)
    for seconds in (2, 9):
        (beat,) = plan_of(f"Applaud for {seconds} seconds.").beats
        assert beat.end / FPS == pytest.approx(seconds, abs=0.3)


@pytest.mark.parametrize(
    ("script", "end"),
    [
        ("Walk two metres.", -2j),
        ("Turn left. Then run five metres.", 5),
        ("@0 Walk four metres. @1 Wave. @1.5 Then walk one metre.", -5j),
        ("Draw box (-1, -4) (1, -2.5). Walk three metres.", -2.06j),
    ],
)
def test_metres(script, end):
    assert path(plan_of(script))[-1] == pytest.approx(end, abs=0.06)


@pytest.mark.parametrize("steps", [1, 3, 8])
def test_steps(steps):
    plan = plan_of(f"Walk {steps} step{'s' * (steps > 1)}.")
    prints = [np.unique(foot.samples[foot.samples[:, 2] < 0.0251, 1].round(1)) for foot in plan.actors[ONE].feet]
    ahead = np.sort(np.concatenate(prints))
    assert (np.diff(ahead) > 0.25).sum() == steps  # The last foot only closes up.


@pytest.mark.parametrize(("metres", "seconds"), [(6, 4), (6, 6), (6, 10), (12, 4), (3, 12), (1.5, 2)])
def test_arriving_in_a_time_chooses_the_pace(metres, seconds):
    plan = plan_of(f"Walk to here (2, -{metres}) in {seconds} seconds.")
    assert -3 <= arrives(plan) - seconds * FPS <= 1 and path(plan)[-1] == pytest.approx(2 - metres * 1j, abs=0.01)


def test_arriving_by_a_frame_counts_from_the_scenes_first_frame_through_several_marks():
    script = "Walk to here (0, -4) by frame 1100. Then walk to here (6, -4) by frame 1180."
    plan = plan_of(script, scenery=Scenery(first_frame=1001))
    assert abs(path(plan) + 4j).argmin() == pytest.approx(99, abs=3) and -3 <= arrives(plan) - 179 <= 1


def test_what_cannot_be_done_in_time_says_how_late():
    assert "late" in planner_for("Walk to here (0, -40) in two seconds.").notes[0]


def test_waiting():
    assert strip(plan_of("Wait two seconds. Then walk."), "walk").start == 2 * FPS
    for script in (
        "Wait for character two. Then wave. Character two. Walk to here (5, -7).",
        "Character two. Walk to here (5, -7). Then applaud. Character one. Wait until he gets there. Then wave.",
    ):
        plan = plan_of(APART + script)
        assert 0 <= strip(plan, "wave").start - arrives(plan, TWO) < FPS / 2


def test_until_he_gets_there():
    plan = plan_of(APART + "Wave until he gets there. Character two. Walk to here (5, -4). Then run to here (9, -9).")
    wave = strip(plan, "wave")
    assert 0 <= wave.end - wave.blend - arrives(plan, TWO) < FPS / 2


def test_two_who_wait_for_each_other_do_not_wait_for_ever():
    assert plan_of("Both. Wait for him. Then nod.").last_frame < 10 * FPS


def test_a_beat_is_retimed_afterwards():
    said = directions_of('Walk to here (0, -5) and say "Wait." Make that eight seconds.')
    assert standing(said) == list(directions_of('Walk to here (0, -5) in eight seconds and say "Wait."'))


def manners(plan):
    return [(strip.clip.verb, strip.clip.manner) for strip in plan.actors[ONE].strips]


def test_a_manner_lasts_for_its_move_and_the_standing_after_it():
    plan = plan_of("Walk sadly to here (0, -3). Then wait. Then run to here (4, -3).")
    assert manners(plan)[1:] == [("walk", "sadly"), ("idle", "sadly"), ("run", None), ("idle", None)]


def test_a_mood_colours_what_is_under_way_and_all_that_follows():
    plan = plan_of("@0 Walk to here (0, -8). @2 Be angry. @12 Run. @14 Act normally. @16 Stop.")
    assert [manner for _, manner in manners(plan)] == [None, None, "angrily", "angrily", "angrily", None, None]
    assert path(plan)[12 * FPS] == pytest.approx(-8j, abs=0.01)


def test_a_nod_plays_over_a_walk_and_ends_by_itself():
    plan = plan_of("@0 Walk. @1 Nod. @8 Stop.")
    assert verbs(plan) == ["walk"] and strip(plan, "nod").end < 4 * FPS


def test_everyone():
    cast = "".join(f"Place character {n} here ({2 * n}, 0). " for n in range(2, 7))
    plan = plan_of(cast + "Everyone. Turn left. Then walk to character one. Character one. Bow.")
    ways = [path(plan, name) for name in plan.actors]
    assert len(ways) == 6 and turned(plan) == pytest.approx(90, abs=2)
    assert all(abs(way[-1]) < 3.5 for way in ways)
    assert min(abs(a - b).min() for index, a in enumerate(ways) for b in ways[:index]) > 0.45


def test_a_deadline_given_afterwards_and_waiting_for_a_frame():
    said = directions_of("Walk to here (0, -5). Then bow. Arrive by frame 120.")
    assert standing(said) == list(directions_of("Walk to here (0, -5) by frame 120. Then bow."))
    assert strip(plan_of("Wait until frame 100. Then bow."), "bow").start == 99


def test_a_prop_that_is_named_is_fetched_first():
    props = "Place a ball here (0, -1). Place a cup here (1, -1). "
    ball, cup = plan_of(props + "Pick up the cup. Then throw the ball there (0, -6).").props
    assert ball.place.samples[-1, :2] == pytest.approx([0, -6], abs=0.01) and abs(cup.place.samples[-1, 1]) < 2


def test_laughing_ends_crying():
    cry = strip(plan_of("@0 Cry. @4 Laugh. @9 Bow."), "cry")
    assert cry.end - cry.blend == 4 * FPS
