import pytest
import soundfile

from voice_director.direction.acts import Move
from voice_director.language.grammar.grammar import load_grammar
from voice_director.speech.engines.moonshine_engine import MoonshineEngine
from voice_director.speech.heard import Guess, Heard
from voice_director.speech.hearing import Ear, hear_file

GRAMMAR = load_grammar(["Queen", "Guard"])


@pytest.fixture(scope="module")
def engine():
    return MoonshineEngine(GRAMMAR)


def obeyed(results):
    return [f"{one.link} {one.text}".strip() for one in results if isinstance(one, Heard)]


@pytest.mark.parametrize(
    ("parts", "meant"),
    [
        (["Stand up, Guard."], ["guard", "stand up"]),
        (["Stand up", 0.2, "everyone"], ["everyone", "stand up"]),
        (["Queen and Guard, sit down"], ["queen and guard", "sit down"]),
        (["Queen", 0.5, "and Guard, sit down"], ["queen and guard", "sit down"]),
        (["Okay, walk to the door"], ["walk to the door"]),
        (["Right then, sit down"], ["sit down"]),
        (["Walk to the door, right?"], ["walk to the door"]),
        (["Queen, pull back"], []),
        (["Guard", 0.5, "pull back"], []),
        (["Guard", 1.5, "pull back"], ["dolly out"]),
    ],
)
def test_speech_reaches_the_right_actor(engine, speak, parts, meant):
    ear = Ear(engine, GRAMMAR)
    heard = obeyed(ear.feed(speak(*parts, 1), 16000) + ear.finish())
    assert heard in (meant, [parts[0].split(",")[0].lower(), *meant])  # A name alone is obeyed at once.


def test_only_a_click_during_a_guess_settles_it():
    here = Heard(Move("walk"), "", 1, "walk to here", 2, 3)
    guess = Guess((Heard(Move("walk", whom="him"), "", 0, "walk to him", 2, 3),), (here,))
    assert guess.settled_by([2.8]) == (here,)
    assert guess.settled_by([1, 5]) == Guess(guess.directions).settled_by([2.8]) == ()


def test_a_click_tells_here_from_her(speak, tmp_path):
    engine = MoonshineEngine(grammar := load_grammar())
    soundfile.write(path := tmp_path / "a.wav", speak("then run to here", 1), 16000)
    path.with_suffix(".clicks").write_text("1.2 2 3")
    assert obeyed(hear_file(path, engine, grammar)) == ["then run to here"]
    soundfile.write(path, speak("walk to her", 1), 16000)
    assert obeyed(hear_file(path, engine, grammar)) == ["walk to him"]
