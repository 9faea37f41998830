import tracemalloc

import numpy as np
import pytest
import soundfile
import soxr

from voice_director.base.errors import DirectorError
from voice_director.speech.hearing import Ear, Guess, Heard, hear_file


@pytest.fixture
def hear(engine, grammar):
    def listen(samples, rate=16000, block=16000, kind=Heard):
        ear = Ear(engine, grammar)
        heard = [one for at in range(0, len(samples), block) for one in ear.feed(samples[at : at + block], rate)]
        return [one for one in heard + ear.finish() if isinstance(one, kind)]

    return listen


def texts(heard):
    return [f"{one.link} {one.text}".strip() for one in heard]


@pytest.mark.parametrize(
    ("voice", "said", "expected"),
    [
        ("slt", "turn right by a hundred and twenty degrees", ["turn right by 120 degrees"]),
        ("rms", "walk to there and talk to him", ["walk to here", "and talk to him"]),
        ("rms", "turn right by ninety degrees", ["turn right"]),
        ("rms", "walk forward three steps", ["walk 3 steps"]),
        ("rms", "zoom out to long shot", ["zoom out to long shot"]),
        (
            "rms",
            "walk slowly to here then jump to here and wave your hand then run to there and sit down",
            ["walk slowly to here", "then jump to here", "and wave", "then run to here", "and sit down"],
        ),
        ("awb", "okay, now walk to here please", ["walk to here"]),
        ("rms", "walk to here and kneel", ["walk to here", "and kneel"]),
        ("rms", "left, left", ["turn left", "turn left"]),
        ("slt", "right now I would rather stop for some lunch", []),
    ],
)
def test_whole_sentences(hear, speak, voice, said, expected):
    assert texts(hear(speak(said, voice=voice))) == expected


@pytest.mark.parametrize("parts", [("wave and say turn left now",), ("wave and say", 1.2, "turn left now")])
def test_a_line_is_no_command_and_leaves_out_its_cue(hear, speak, parts):
    wave, line, after = hear(speak(*parts, 1.2, "sit down"))
    assert (wave.text, line.link, after.text) == ("wave", "and", "sit down")
    assert line.act.text.startswith("Turn ")
    assert line.act.text.endswith(" left now.")
    assert len(line.samples) / line.rate == pytest.approx(len(speak("turn left now")) / 16000 - 0.5, abs=0.35)


def test_a_mumbled_line_in_the_same_breath_as_its_cue_is_kept(hear, speak):
    for lead in (0, 0.008, 0.016, 0.024):  # The detector's steps fall differently each time.
        results = hear(speak(lead, "applaud and say here we are", 1, voice="slt"), kind=Heard | Guess)
        *before, line = results[0].directions if isinstance(results[0], Guess) else results
        assert (texts(before), line.link) == (["applaud"], "and") and len(line.samples) / line.rate > 0.4


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("run to", 1.2, "here"), ["run to here"]),
        (("turn left by", 0.8, "um", 0.8, "thirty degrees"), ["turn left by 30 degrees"]),
        (("run to", 0.6, "stop"), ["stop"]),
        (("look at the", 1.0, "sit down"), ["sit down"]),
        (("sit down and run to", 3.5, "here"), []),
    ],
)
def test_half_a_direction_waits_for_the_rest(hear, speak, parts, expected):
    assert texts(hear(speak(*parts))) == expected


def test_a_hesitation_leaves_the_times_true(hear, speak):
    sound = speak("walk to", 1.2, "here", voice="slt")
    (walk,) = hear(sound)
    assert (walk.start, walk.end) == pytest.approx((0.5, len(sound) / 16000), abs=0.15)


@pytest.mark.parametrize(("said", "early"), [("action", True), ("cover this", True), ("turn around", False)])
def test_it_acts_early_only_when_nothing_can_follow(engine, grammar, speak, said, early):
    ear = Ear(engine, grammar)
    soon, later = ear.feed(speak(said, 0.22), 16000), ear.feed(np.zeros(4000, np.float32), 16000)
    assert (texts(soon), texts(later)) == (([said], []) if early else ([], [said]))


def test_a_chain_carries_on_after_an_early_direction(hear, speak):
    assert texts(hear(speak("cover this", 0.2, "and sit down"))) == ["cover this", "and sit down"]


@pytest.mark.parametrize(("wait", "expected"), [((3.5,), ["turn left"]), ((9.5,), []), ((3.5, "no", 1), [])])
def test_yes_accepts_a_guess_while_it_stands(hear, speak, wait, expected):
    guess, *heard = hear(speak("turn left by", *wait, "yes", 1, "yes"), kind=Heard | Guess)
    heard = [one for one in heard if one != Guess()]
    assert (type(guess), guess.text, texts(heard)) == (Guess, "turn left", expected)


def test_nothing_is_heard_asleep(hear, speak):
    sound = speak("stop listening", 1, "sit down", 1, "say", 1, "start listening", 1, "stand up")
    assert texts(hear(sound, kind=Heard | Guess)) == ["stop listening", "start listening", "stand up"]


def test_a_comma_does_not_end_a_line(hear, speak):
    (line,) = hear(speak("say", 0.6, "wait for me", 0.6, "turn left"))
    assert line.act.text.lower().replace(",", "").replace(".", "") == "wait for me turn left"


def test_a_cue_with_no_line_lapses(hear, speak):
    assert texts(hear(speak("wave and say", 4, "sit down"))) == ["wave", "sit down"]


def test_a_line_keeps_the_rate_of_its_source(hear, speak):
    sound = soxr.resample(speak("say good morning"), 16000, 48000)
    sound += 0.02 * np.sin(2 * np.pi * 12000 * np.arange(len(sound)) / 48000, dtype=np.float32)
    (line,) = hear(np.stack([sound, sound], axis=1), 48000)
    spectrum = np.abs(np.fft.rfft(line.samples)) * 2 / len(line.samples)
    assert line.rate == 48000
    assert spectrum[np.fft.rfftfreq(len(line.samples), 1 / 48000) > 11000].max() > 0.01


def test_block_size_and_level_change_nothing(hear, speak):
    sound = speak("walk", 2, "turn left")
    walk, turn = whole = hear(sound, block=len(sound))
    assert hear(sound, block=333) == whole
    assert texts(hear(sound * 0.003)) == texts(whole) == ["walk", "turn left"]
    assert (walk.start, turn.start - walk.end, turn.end) == pytest.approx((0.5, 2, len(sound) / 16000), abs=0.15)


def test_memory_does_not_grow_with_the_stream(engine, grammar):
    ear, second = Ear(engine, grammar), np.zeros(96000, np.float32)
    ear.feed(second, 96000)
    tracemalloc.start()
    for _ in range(20):
        ear.feed(second, 96000)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 2 * second.nbytes


@pytest.mark.parametrize("fault", ["missing", "no bytes", "text", "no frames", "cut short"])
def test_bad_audio_is_one_message(engine, grammar, tmp_path, fault):
    path = tmp_path / ("José.flac" if fault == "cut short" else "José.wav")
    if fault in ("no bytes", "text"):
        path.write_text("walk" * (fault == "text"))
    elif fault == "no frames":
        soundfile.write(path, np.zeros(0), 16000)
    elif fault == "cut short":
        soundfile.write(path, np.random.default_rng(0).uniform(-0.1, 0.1, 32000), 16000)
        path.write_bytes(path.read_bytes()[:20000])
    with pytest.raises(DirectorError, match=r"José.*(cannot be read|empty)"):
        hear_file(path, engine, grammar)


def test_real_people_are_heard(shared, engine, grammar):
    wanted = {"stop": "stop", "left": "turn left", "right": "turn right"}
    right = [
        [one.text for one in hear_file(path, engine, grammar) if isinstance(one, Heard)] == [text]
        for word, text in wanted.items()
        for path in (shared / "speech/words" / word).glob("*.flac")
    ]
    assert len(right) >= 100
    assert np.mean(right) >= 0.93


def test_talk_and_noise_move_nobody(shared, engine, grammar, hear):
    for path in sorted((shared / "speech/talk").glob("*.flac"))[::8]:
        assert hear(*soundfile.read(path, dtype="float32")) == []
    for path in (shared / "speech/noise").glob("*.flac"):
        assert hear(*soundfile.read(path, frames=160000, dtype="float32")) == []
