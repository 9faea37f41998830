import pytest

from voice_director.direction.live_and_block import SpokenTake
from voice_director.direction.take import Take
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, write_script


def times(said, length=None):
    """Speaks {moment: words}, and returns each direction's time."""
    grammar, spoken = load_grammar(), SpokenTake(length and (lambda _: length))
    for moment, words in said.items():
        for phrase in grammar.parse_spoken(words.split()):
            spoken.add(phrase.act, moment, tuple((n, n) for n in range(phrase.marks)), phrase.link)
    take = Take(tuple(spoken.directions))
    assert parse_script(write_script(take, grammar), grammar) == take
    return [direction.at for direction in take.directions]


def test_the_clock_starts_with_the_first_performance():
    assert times({1: "front cam", 2: "character two", 5: "walk", 7.5: "left"}) == [0, None, 0, 2.5]


def test_a_mark_blocks_and_the_camera_lands_in_the_action():
    said = {1: "walk to here", 4: "then wave", 20: "action", 23: "zoom in"}
    assert times(said, length=8) == [None, None, None, 3]


def test_a_mark_is_live_while_an_action_plays():
    assert times({1: "walk to here", 10: "action", 14: "run to here"}, length=8) == [None, None, 4]


def test_the_clock_skips_the_wait_between_actions():
    said = {1: "walk to here", 10: "action", 40: "run to here", 50: "action", 52: "top cam"}
    assert times(said, length=8) == [None, None, None, None, 10]


@pytest.mark.parametrize(("between", "at"), [("turn left", 20), ("stop", None), ("character two stop", 20)])
def test_a_walk_plays_until_it_is_stopped(between, at):
    assert times({0: "walk", 2: between, 20: "run to here"}, length=3)[-1] == at


def test_an_action_after_live_directions_has_a_time():
    assert times({0: "walk", 6: "block it out", 9: "sit down", 30: "action", 31: "side cam"}) == [0, None, 6, 7]


def test_an_action_never_starts_before_a_live_camera_direction():
    said = {1: "walk to here", 2: "action", 14: "top cam", 20: "run to here", 25: "action"}
    assert times(said, length=8) == [None, None, 12, None, 12]


def test_going_live_resumes_the_clock_where_it_stood():
    assert times({0: "sit down", 9: "block it out", 20: "go live", 30: "stand up"}, length=2) == [0, 2]


def test_a_chain_shares_its_time_only_while_it_plays():
    assert times({0: "sit down", 1: "then stand up", 30: "then applaud"}, length=4) == [0, 0, 30]


def test_then_waits_for_the_action():
    assert times({0: "walk to here", 5: "action", 6: "then wave"}, length=8) == [None, None, 8]


def test_an_empty_action_leaves_the_clock_running():
    assert times({0: "walk", 2: "action", 5: "stop"}) == [0, None, 5]
