"""Words outside the grammar, and names that sound like links."""

import pytest

from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.reading.context import Context
from voice_director.speech.engines.moonshine_engine import MoonshineEngine
from voice_director.speech.heard import meant_by
from voice_director.speech.hearing import Ear, Heard
from voice_director.speech.pauses import PauseFinder

GRAMMAR = load_grammar(["Anna", "Ben"], things=["Window", "Mug"])


@pytest.fixture(scope="module")
def engine():
    return MoonshineEngine(GRAMMAR)


def obeyed(engine, samples):
    ear = Ear(engine, GRAMMAR)
    heard = [each for each in ear.feed(samples, 16000) + ear.finish() if isinstance(each, Heard)]
    return [one.text for each in heard for one in meant_by(each, Context(GRAMMAR), print)]


@pytest.mark.parametrize("voice", ["rms", "slt"])
@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("could you make your way over to the window", ["walk to the window"]),
        ("Anna, pick up the mug", ["anna", "pick up the mug"]),
        ("I think that went rather well", []),
    ],
)
def test_it_is_heard_as_it_would_be_read(engine, speak, voice, said, meant):
    assert obeyed(engine, speak(said, 1, voice=voice)) == meant


@pytest.mark.parametrize("voice", ["rms", "slt", "awb", "kal16"])
def test_part_of_a_sentence_is_not_obeyed_as_the_whole(engine, speak, voice):
    assert obeyed(engine, speak("stand up then applaud", 1, voice=voice)) != ["stand up"]


@pytest.mark.parametrize("voice", ["rms", "slt", "awb"])
def test_a_name_is_kept_or_nothing_is_obeyed(engine, speak, voice):
    heard = obeyed(engine, speak("Ben, walk to the window", 1, voice=voice))
    assert heard == ["ben", "walk to the window"] or (heard == [] and voice != "rms")


@pytest.mark.parametrize("delay", [0.0, 0.01, 0.02])
def test_undo_is_not_lost_as_the_start_of_and_do(engine, speak, delay):
    ear = Ear(engine, GRAMMAR)
    results = ear.feed(speak(delay, "undo", 1), 16000) + ear.finish()
    assert [one.text for each in results for one in getattr(each, "directions", [each])] == ["undo"]  # or offered


def test_a_short_word_is_noticed_after_an_earlier_phrase(speak):
    sounds = (speak("turn around", 4 + 0.293 * step, "cut", 1) for step in range(8))
    assert sum(sum(each.over for each in PauseFinder().feed(sound)) == 2 for sound in sounds) >= 7
