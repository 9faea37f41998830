import pytest

from tests.takes import rehearsal
from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Called, Control, Direction, Perform
from voice_director.direction.calls import Call
from voice_director.direction.spoken_take import SpokenTake
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.phrasebook import phrasebook
from voice_director.language.script import parse_script

GUARD = Call("guard", ("guard [here [and here]]", "watch ({actor}|the {thing})", "mind room 12"), "Guarding")
ANSWERS = Call("agreed", ("yes", "okay")), Call("visit", ("I'm here to see Bob",))


@pytest.fixture(scope="module")
def grammar():
    return load_grammar().extended([GUARD, Call("shadow", ("stop",))], ["salute"])


def test_each_here_that_is_said_takes_a_mark(grammar):
    said = "guard. guard here (1, 2). Guard there (1, 2) and here (3, 4), then salute"
    directions = parse_script(said, grammar).directions
    assert [len(each.marks) for each in directions] == [0, 1, 2, 0]
    assert [each.act for each in directions] == [Called("guard")] * 3 + [Perform("salute")]
    assert [grammar.wording(Called("guard"), marks) for marks in range(3)] == [
        "guard",
        "guard here",
        "guard here and here",
    ]


def test_slots_and_numbers_are_spoken_and_typed(grammar):
    assert grammar.parse_spoken(["watch", "character", "two"])[0].act == Called("guard", whom="Character Two")
    assert grammar.wording(Called("guard", thing="door")) == "watch the door"
    assert grammar.parse_spoken(["mind", "room", "twelve"])[0].act == grammar.parse_typed("Mind room 12")[0].act


def test_a_call_takes_no_phrase_away_and_is_listed_only_under_a_heading(grammar):
    assert grammar.parse_typed("stop") == load_grammar().parse_typed("stop")
    assert phrasebook(grammar).keys() - phrasebook(load_grammar()).keys() == {"Guarding"}
    assert not load_grammar().parse_typed("guard")


def test_while_asked_only_answers_are_heard():
    only = load_grammar().only(ANSWERS)
    heard = {text: only.parse_spoken(text.split()) for text in ("yes please", "okay", "i'm here to see bob", "cut")}
    assert [(each.act, each.marks) for (each,) in heard.values()] == [
        (Called("agreed"), 0),
        (Called("agreed"), 0),
        (Called("visit"), 0),
        (Control("cut"), 0),
    ]
    assert not only.parse_spoken(["walk"]) and not only.parse_typed("walk")


@pytest.mark.parametrize(
    ("template", "cause"),
    [("go (on", "no partner"), ("[go]", "optional"), ("go {side}", "only slots"), ("here here here", "at most 2")],
)
def test_a_bad_template_is_named(template, cause):
    with pytest.raises(DirectorError, match=f"in the phrase .*{cause}"):
        load_grammar().extended([Call("bad", (template,))])


def test_in_a_recording_a_lasting_call_keeps_the_clock_running_until_cut():
    spoken = SpokenTake(rehearsal(), lasting={"guard"})
    spoken.hear(Direction(Called("guard")), 10)
    spoken.hear(Direction(Control("cut")), 40)
    assert [each.at for each in spoken.directions] == [0, 30]
