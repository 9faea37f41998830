import pytest

from tests.takes import directions_of, planner_for, rehearsal
from voice_director.direction.acts import Direction
from voice_director.direction.spoken_take import SpokenTake
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, write_script


def take_of(said):
    """Speaks {moment: words}. Each "here" is a few seconds' walk from the last."""
    grammar, spoken = load_grammar(), SpokenTake(rehearsal())
    for number, (moment, words) in enumerate(said.items()):
        for phrase in grammar.parse_spoken(words.split()):
            spoken.hear(Direction(phrase.act, ((8.0, 3.0 * number),) * phrase.marks, link=phrase.link), moment)
    assert parse_script(write_script(spoken.take, grammar), grammar) == spoken.take
    return spoken.take


def times(said):
    return [direction.at for direction in take_of(said).directions]


def test_the_clock_starts_with_the_first_performance():
    assert times({1: "front cam", 2: "character two", 5: "walk", 7.5: "left"}) == [0, None, 0, 2.5]


def test_a_mark_blocks_and_the_camera_lands_in_the_action():
    assert times({1: "walk to here", 4: "then wave", 20: "action", 23: "zoom in"}) == [None, None, None, 3]


def test_a_mark_is_live_while_an_action_plays():
    assert times({1: "walk to here", 10: "action", 14: "run to here"}) == [None, None, 4]


def test_the_clock_skips_the_wait_between_actions():
    *blocked, wave = times({1: "walk to here", 10: "action", 40: "run to here", 50: "action", 51: "wave"})
    assert blocked == [None] * 4
    assert wave == pytest.approx(planner_for("walk to here (8, 0)").seconds + 1, abs=0.01)


@pytest.mark.parametrize(("between", "at"), [("turn left", 20), ("stop", None), ("character two stop", 20)])
def test_a_walk_plays_until_it_is_stopped(between, at):
    assert times({0: "walk", 2: between, 20: "run to here"})[-1] == at


@pytest.mark.parametrize("words", ["walk", "wave", "cry", "wander"])
def test_a_cut_ends_whatever_goes_on(words):
    assert take_of({1: words, 9: "cut"}).directions == directions_of(f"@0 {words}\n@8 cut")


def test_a_cut_with_nothing_going_on_only_stops_the_clock():
    assert take_of({0: "sit down", 1: "cut", 30: "nod"}).directions == directions_of("@0 sit down\n@1 nod")


def test_blocking_cuts_and_the_queue_follows():
    take = take_of({0: "walk", 6: "block it out", 9: "sit down", 30: "action"})
    assert take.directions == directions_of("@0 walk\n@6 cut\nsit down\naction")


def test_the_clock_stands_once_nothing_is_happening():
    plan = planner_for("@0 sit down").plan()
    assert times({0: "sit down", 30: "stand up"}) == pytest.approx([0, plan.last_frame / plan.fps], abs=0.01)


def test_then_waits_for_the_action():
    script = write_script(take_of({0: "walk to here", 5: "action", 6: "then sit down"}), load_grammar())
    walk, sit = planner_for(script).plan().beats
    assert sit.start >= walk.end


def test_an_empty_action_leaves_the_clock_running():
    assert times({0: "walk", 2: "action", 5: "stop"}) == [0, 5]


def test_a_command_with_nothing_to_work_on_is_passed_over():
    assert times({0: "undo", 1: "end recording", 2: "replay", 3: "nod"}) == [0]
