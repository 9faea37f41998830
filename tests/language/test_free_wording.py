"""A director's own words, and the standard wording that each comes to."""

import random

import pytest

from voice_director.base.errors import DirectorError
from voice_director.direction.take import standing
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.reading.lexicon import vocabulary
from voice_director.language.reading.offers import Unread
from voice_director.language.script import parse_script, write_direction, write_script
from voice_director.language.stored_lines import spelt_out

GRAMMAR = load_grammar(["Mia", "Tom"], things=["Back Door", "Window", "Bench", "Chair", "Chair.001", "Desk", "Cup"])


def meant(text, earlier="Tom, nod. Mia, nod."):
    directions = standing(parse_script(f"{earlier}\n{text}", GRAMMAR).directions)
    return " / ".join(write_direction(each, GRAMMAR) for each in directions if each.line == 2)


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("Could you head over to the window, please?", "walk to the window"),
        ("Have Tom cross to the desk", "tom / cross to the desk"),
        ("turn to the uh turn left", "turn left"),
        ("go and stand behind the bench", "walk behind the bench"),
        ("step back two feet", "backwards 0.61 metres"),
        ("turn one eighty degrees", "turn around"),
        ("walk to the middle of the room", "walk centre stage"),
        ("go through the doorway on your left", 'walk through the "doorway on your left"'),
        ("point at the camera", "point to camera"),
        ("look at the window for two seconds", "look at the window / then wait 2 seconds / then look ahead"),
        ("give the bench a kick", "kick the bench"),
        ("Tom, just a nod to show you agree", "tom / nod"),
        ("I want you over by the window, Tom", "tom / stand at the window"),
        ("Her eyes flick to the window", "mia / glance at the window"),
        ("sit down, your feet are killing you", "sit down"),
        ("take a load off", "sit down"),
        ("put it on the tray", "put it on the tray"),
        ("tighter on her", "medium shot on mia"),
        ("put a fifty on", "50 mm lens"),
        ("when he sits, stand up", 'wait until tom does "sit down" / then stand up'),
    ],
)
def test_it_is_stored_in_standard_wording(text, wording):
    assert meant(text) == meant(wording.replace(" / then", " then").replace(" / ", ". "))
    assert meant(text).split()[0] == wording.split()[0]


@pytest.mark.parametrize(
    ("earlier", "note", "result"),
    [
        ("Mia, walk to the desk.", "slower", "walk slowly to the desk"),
        ("Mia, sit on the chair.", "no, the bench", "sit on the bench"),
        ("Mia, wave.", "same again but angrier", "wave angrily"),
    ],
)
def test_a_correction_changes_the_direction_before(earlier, note, result):
    directions = standing(parse_script(f"{earlier}\n{note}", GRAMMAR).directions)
    assert [write_direction(each, GRAMMAR) for each in directions] == ["mia", result]


@pytest.mark.parametrize(
    "text",
    [
        *("Why does she sit down?", "Mia sits down?", "That was a close call", "I take your point", "Break a leg"),
        *("Don't sit down yet", "Sit down if he lets you", "Tom never looks at her", "You really stand out in this"),
        *("You're pulling my leg", "Make a sandwich", "Run for office", "Turn the tables", "Sit down and juggle"),
        *("Turn forty five degrees south", "Walk 5000 metres", "Sit down, but not yet"),
    ],
)
def test_nobody_moves(text):
    with pytest.raises(DirectorError):
        meant(text)


def test_a_doubt_names_the_word_and_offers_only_what_can_be_read():
    with pytest.raises(Unread, match=r'"sti" is not understood.*"sit down"'):
        meant("sti down")
    with pytest.raises(Unread) as error:
        meant("turn")
    assert [meant(each) for each in error.value.offers] == ["turn left", "turn right", "turn around"]


def test_whatever_is_read_is_stored_and_reads_back_without_the_reader():
    chance, words, read = random.Random(0), sorted(vocabulary()), 0
    starts = ("walk", "look", "Tom ,", "give", "turn", "could you", "she", "put the cup", "go to the", "sit")
    for _ in range(400):
        text = " ".join([chance.choice(starts), *chance.choices(words, k=chance.randint(1, 2))])
        try:
            take = parse_script(f"Mia, nod. {text}", GRAMMAR)
        except DirectorError:
            continue
        read += 1
        assert parse_script(write_script(take, GRAMMAR), GRAMMAR, stored=True).directions == take.directions, text
    assert read > 20


@pytest.mark.parametrize(
    ("script", "wording"),
    [
        ("Mia, wave. Tom, wave. Mia, don't wave.", "Mia. Tom, wave. Mia."),
        ("Mia, wave. Tom, nod. Mia, same again but angrier.", "Mia, wave angrily. Tom, nod. Mia."),
        ("Mia, wave. Tom, do the same.", "Mia, wave. Tom, wave."),
        ("Mia, could you sit on the chair, no, the bench", "Mia, sit on the bench."),
        ("Mia, walk to the desk. No wait, run.", "Mia, run to the desk."),
        ("Mia, turn left. No, the other way.", "Mia, turn right."),
        ("Mia, walk to the desk. Look at Tom. No, the window.", "Mia, walk to the desk. Look at the window."),
        ("Mia, sit on the chair. No, the other chair. No, the other chair.", "Mia, sit on the chair."),
        ("Mia, turn to the uh turn left", "Mia, turn left."),
        ("Mia, walk to the desk and back", "Mia, walk to the desk then return."),
        ("Mia, sit down. When she sits, Tom waves.", 'Mia, sit down. Tom, wait until Mia does "sit down" then wave.'),
        ("Mia, wave while Tom sits on the bench", "Tom, sit on the bench. Mia, wave."),
        ("Mia: I want you to leave.", 'Mia, say "I want you to leave."'),
        ("Close on Mia. Follow her.", "Close shot on Mia. Tracking shot on Mia."),
        ("Cut to Mia. Mia, nod. Cut to Tom.", "Medium shot on Mia. Mia, nod. Action. Medium shot on Tom."),
        ("Mia, walk to the kitchen", 'Mia, walk to the "kitchen"'),
    ],
)
def test_a_scene_comes_to_this(script, wording):
    assert parse_script(script, GRAMMAR).directions == parse_script(wording, GRAMMAR).directions


@pytest.mark.parametrize(
    "text",
    [
        *("Turn left. Don't turn right", "Will Tom leave?", "What if she leaves?", "Mia looks tired", "Give Tom $20"),
        *("Nod, then as he leaves, pick up the cup and juggle", "Nod, turn", "when he sits nod and " * 11 + "juggle"),
    ],
)
def test_it_is_refused_and_not_half_obeyed(text):
    with pytest.raises(DirectorError):
        meant(text)


def test_an_imported_script_is_read_as_a_whole():
    script = "Mia, wave.\nSlower.\nTighter on her.  # here\nTighter."
    stored = parse_script(spelt := spelt_out(script, GRAMMAR, None), GRAMMAR, stored=True)
    assert stored.directions == parse_script(script, GRAMMAR).directions and "# here" in spelt
