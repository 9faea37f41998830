import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.takes import rehearsal
from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Say
from voice_director.language.script import parse_script, write_script
from voice_director.speech.clicks import Click, match_clicks, read_clicks
from voice_director.speech.recording import take_from_recording


@pytest.fixture(scope="module")
def skit(engine, grammar, tmp_path_factory):
    return take_from_recording(
        files.EXAMPLES / "skit.ogg", engine, grammar, tmp_path_factory.mktemp("lines"), rehearsal()
    )


def words(text):
    return " ".join(re.findall(r"[\w']+", text.lower()))


def test_the_shipped_recording_is_the_skit(skit, grammar, shared):
    def plain(take):
        return [replace(d, act=Say(words(d.act.text))) if isinstance(d.act, Say) else d for d in take.directions]

    script = files.read_text(shared / "scenes/skit.txt").replace("Box finished.", "")  # which is for the pointer alone
    assert plain(skit) == plain(parse_script(script, grammar))


def test_the_shipped_recording_is_blocked_and_has_its_lines(skit, grammar):
    assert [direction.at for direction in skit.directions] == [None] * 22
    assert parse_script(write_script(skit, grammar), grammar) == skit
    lines = [direction.act for direction in skit.directions if isinstance(direction.act, Say)]
    assert [words(line.text) for line in lines] == [
        "nice to meet you",
        "nice to meet you too",
        "come with me please i will show you the destination",
        "hurry up let's run",
        "here we are",
    ]
    for line in lines:
        assert Path(line.recording).is_absolute()
        assert soundfile.info(line.recording).samplerate == 22050
        assert 0.6 < soundfile.info(line.recording).duration < 4.5


def test_live_directions_are_timed_from_the_first(engine, grammar, speak, tmp_path):
    sound = speak(2, "walk", 2, "turn left")
    soundfile.write(tmp_path / "live.wav", sound, 16000)
    walk, turn = take_from_recording(tmp_path / "live.wav", engine, grammar, tmp_path, rehearsal()).directions
    assert (walk.at, turn.at) == pytest.approx((0, (len(sound) - len(speak(2, "walk"))) / 16000), abs=0.15)


@pytest.mark.parametrize("clicks", [None, "", "30 1 1"])
def test_a_missing_mark_names_its_time_and_writes_nothing(engine, grammar, speak, tmp_path, clicks):
    soundfile.write(tmp_path / "a.wav", speak("say hello", 2, "walk to here"), 16000)
    if clicks is not None:
        (tmp_path / "a.clicks").write_text(clicks)
    with pytest.raises(DirectorError, match=r'"walk to here" at 3\.\d s needs a mark, but a\.clicks'):
        take_from_recording(tmp_path / "a.wav", engine, grammar, tmp_path / "lines", rehearsal())
    assert not (tmp_path / "lines").exists()


def test_what_is_not_understood_or_slept_through_stays_out_of_the_take(engine, grammar, speak, tmp_path):
    said = ("stop listening", 1, "turn left", 1, "start listening", 1, "sit down", 1, "banana bread", 1)
    soundfile.write(tmp_path / "a.wav", speak(*said), 16000)
    guesses = []
    (direction,) = take_from_recording(
        tmp_path / "a.wav", engine, grammar, tmp_path, rehearsal(), on_guess=guesses.append
    ).directions
    assert (grammar.wording(direction.act), len(guesses)) == ("sit down", 1)


def test_silence_is_reported(engine, grammar, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(100), 8000)
    with pytest.raises(DirectorError, match="no direction was heard"):
        take_from_recording(tmp_path / "a.wav", engine, grammar, tmp_path, rehearsal())


def test_clicks_go_in_order_to_the_nearest_phrases():
    clicks = [Click(seconds, (seconds, 0)) for seconds in (0, 3.8, 4.4, 21)]
    assert match_clicks([(4, 5), (5, 6), (12, 13), (20, 22)], clicks) == [(3.8, 0), (4.4, 0), None, (21, 0)]


def test_clicks_as_people_save_them(tmp_path):
    path = tmp_path / "a.clicks"
    path.write_bytes("\ufeff# clicks\r\n\r\n4\t1  −2 # door\r\n 1.5 0 3".encode())
    assert read_clicks(path) == [Click(1.5, (0, 3)), Click(4, (1, -2))]


@pytest.mark.parametrize("line", ["1 2", "1 2 3 4 5", "1 2 3 inf", "1,5 2 3", "1 nan 2", "-1 0 0"])
def test_a_bad_click_names_its_line(tmp_path, line):
    (tmp_path / "a.clicks").write_text(f"0 0 0\n{line}")
    with pytest.raises(DirectorError, match="line 2: a click is"):
        read_clicks(tmp_path / "a.clicks")
