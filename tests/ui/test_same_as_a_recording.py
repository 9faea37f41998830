"""The same phrases at the same moments give the same take, in the viewport and from a recording."""

import random
from contextlib import suppress

import pytest

from tests.takes import built_in, directions_of
from voice_director.app.directing.commands import give
from voice_director.direction.live_and_block import NothingToDo
from voice_director.direction.spoken_take import SpokenTake
from voice_director.planning.rehearsal import Rehearsal
from voice_director.stage.data import take_texts
from voice_director.stage.set.survey import survey

SEQUENCES = {
    "a live cry is cut": {0: "cry", 2: "cut"},
    "a walk is steered and cut": {1: "walk", 3: "turn left", 5: "cut", 9: "nod"},
    "the playhead rests at the end": {0: "nod", 20: "shrug"},
    "two actions": {
        0: "walk to here (2, 0)",
        1: "then nod",
        2: "action",
        3: "zoom in",
        20: "run to here (0, 0)",
        21: "action",
    },
    "a mark is live while it plays": {0: "walk", 2: "run to here (1, 1)", 3: "then wave", 9: "cut"},
    "blocking interrupts": {0: "walk", 2: "block it out", 5: "sit down", 9: "action", 10: "side cam"},
    "a queue starts at the playhead": {0: "sit down", 1: "block it out", 2: "character two", 3: "nod", 4: "action"},
    "undo goes back": {0: "nod", 1: "walk", 3: "undo", 8: "jump once"},
    "a reset is undone": {0: "wave", 1: "reset", 2: "undo", 3: "action", 4: "nod"},
    "a replay in Block": {0: "walk to here (2, 1)", 1: "replay", 2: "wave", 4: "go live", 5: "zoom in"},
    "a retime": {0: "walk", 2: "make that three seconds", 4: "action", 5: "nod"},
    "a stretch is replayed": {0: "start recording", 1: "walk", 3: "end recording", 4: "replay", 5: "top cam", 9: "nod"},
    "another take and back": {
        0: "draw box (3, 3) (4, 4)",
        1: "go live",
        2: "walk",
        3: "take two",
        4: "nod",
        5: "take one",
    },
}
PHRASES = (
    *("walk", "run", "stop", "turn left", "wave", "stop waving", "cry", "nod", "then nod", "and wave", "sit down"),
    *("walk to here (2, 1)", "then run to here (-2, 2)", "character one", "character two", "side cam", "zoom in"),
    *(
        "action",
        "action",
        "cut",
        "cut",
        "undo",
        "block it out",
        "go live",
        "replay",
        "start recording",
        "end recording",
    ),
)


def at_random(seed):
    dice, moment, said = random.Random(seed), 0, {}
    for _ in range(10):
        moment += dice.choice((0.25, 0.5, 1, 2, 6))
        said[moment] = dice.choice(PHRASES)
    return said


@pytest.fixture
def both(scene, add_on, screen):
    def directed(said):
        recording, before = SpokenTake(Rehearsal(survey(scene), built_in())), 0
        for moment, words in said.items():
            (direction,) = directions_of(words)
            recording.hear(direction, moment)
            screen.play(moment - before)
            before = moment
            with suppress(NothingToDo):
                give(scene, direction)
            text = take_texts.current(scene)
            assert recording.directions == directions_of(text.as_string() if text else ""), f"at {moment} of {said}"
        return recording.directions

    return directed


@pytest.mark.parametrize("name", SEQUENCES)
def test_a_sequence(both, name):
    assert both(SEQUENCES[name])


@pytest.mark.parametrize("seed", range(6))
def test_a_random_sequence(both, seed):
    both(at_random(seed))
