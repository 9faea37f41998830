"""Typed lines, spoken by a real Piper voice."""

import os
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import bpy
import numpy as np
import pytest
import soundfile

import voice_director
from tests.waiting import wait_for
from voice_director import cli
from voice_director.app import voicing
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.downloads import fetch
from voice_director.speech.voices import STOCK, find_voices, speak, stop_speaking
from voice_director.stage.data import take_texts

NAME = f"{STOCK[0]}.onnx"
USUAL = files.downloads_folder() / "voices"


@pytest.fixture(scope="session")
def one_voice(tmp_path_factory):
    """A folder with one voice: the user's own copy, or else one kept for tests."""
    kept = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voice-director-tests"
    source = USUAL
    if not (source / NAME).is_file():
        try:
            pinned = {name: sha for name, sha in fetch.VOICE_SHA256.items() if name.startswith(NAME)}
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("VOICE_DIRECTOR_HOME", str(kept))
                # A mirror may hold only the branch. The hashes still hold it to the same bytes.
                branch = f"{fetch.VOICES_URL.rpartition('/')[0]}/main"
                source = fetch.fetch_voices(lambda *_: None, branch, pinned)
        except DirectorError as error:
            pytest.skip(f"needs a Piper voice: {error}")
    folder = tmp_path_factory.mktemp("voices")
    for name in (NAME, f"{NAME}.json"):
        (folder / name).symlink_to(source / name)
    return folder


@pytest.fixture
def voices(scene, one_voice, monkeypatch):
    """Call it to have the voice, or not."""

    def have(any_voice):
        folder = one_voice if any_voice else None
        monkeypatch.setattr(voice_director.app.state.preferences, "voices_folder", lambda: folder)

    voice_director.register()
    have(True)
    yield have
    voice_director.unregister()


def direct(text):
    assert bpy.ops.voice_director.direct(text=text) == {"FINISHED"}


def timing():
    return [(line.text, line.start, line.end, bool(line.recording)) for line in status().plan.lines]


def retype(old, new):
    text = take_texts.current(bpy.context.scene)
    text.from_string(text.as_string().replace(old, new))
    catch_up(bpy.context.scene)


def pitch(path):
    sound, rate = soundfile.read(path)
    likeness = np.fft.irfft(abs(np.fft.rfft(sound)) ** 2)
    return rate / (rate // 300 + likeness[rate // 300 : rate // 70].argmax())


def test_actors_who_share_a_voice_sound_different_and_keep_their_own(voices):
    direct('Say "Hello." Character two. Say "Hello." Character one. Say "Hello." Action.')
    first, second, third = sorted(status().plan.lines, key=lambda line: line.actor)
    assert first.actor == second.actor and first.recording == second.recording
    assert abs(pitch(third.recording) / pitch(first.recording) - 1) > 0.06
    assert (third.end - third.start) / 24 == pytest.approx(soundfile.info(third.recording).duration, abs=0.05)
    assert bpy.data.sounds and all(sound.packed_file for sound in bpy.data.sounds)


def test_timing_is_the_same_with_voices_gained_or_lost(voices, downloads, tmp_path):
    voices(False)
    direct('@0 say "Hello."')
    voices(True)
    direct('@3 say "Hello."')
    before = timing()
    assert [voiced for *_, voiced in before] == [False, True]
    retype("@3 ", "# a remark\n@3 ")
    assert timing() == before
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "take.blend"))
    for sound in (downloads / "lines").iterdir():
        sound.unlink()
    voices(False)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "take.blend"))
    retype("a remark", "another")
    assert timing() == before
    retype('@3 say "Hello."', '@3 say "Bye."')
    assert not status().plan.lines[1].recording and "caption" in status().messages[-1].text


def test_edited_words_get_new_sound_but_a_recording_stays(voices, tmp_path):
    soundfile.write(tmp_path / "mine.flac", np.zeros(8000), 8000)
    direct(f'@0 say "Hello."\n@3 say "Mine." [{tmp_path / "mine.flac"}]')
    old, mine = (line.recording for line in status().plan.lines)
    retype('"Mine."', '"Still mine."\t')
    retype('@0 say "Hello."', '@6 Say “Hello.”  # my remark\n@0 say "Bye."')
    bye, recorded, hello = (line.recording for line in status().plan.lines)
    assert bye not in (old, None) and recorded == mine and hello == old
    assert f"@6 Say “Hello.” [{Path(old).name}]  # my remark" in take_texts.current(bpy.context.scene).as_string()
    bpy.ops.voice_director.edit_direction(index=1, text='@0 say "Hello."')
    assert status().plan.lines[0].recording == old and len(bpy.data.sounds) <= 3


def test_what_no_voice_can_say_is_a_caption(voices):
    direct('Say "你好". Say "?!…". Say "Привет". Say "😀".')
    assert [line.recording for line in status().plan.lines] == [None] * 4
    assert ["caption" in message.text for message in status().messages] == [True] * 4


def test_in_a_window_the_sound_is_made_aside_and_what_is_typed_stays_in_order(voices, screen, timers):
    direct('say "Hello."')
    direct("wave")
    assert take_texts.current(bpy.context.scene) is None
    wait_for(lambda: (timers(), not voicing.is_busy())[1])
    assert status().plan.lines[0].recording and status().wordings[1].endswith("wave")


def test_the_command_line_voices_a_script_but_not_a_saved_takes_captions(scene, one_voice, tmp_path, capsys):
    script, own = tmp_path / "skit.txt", tmp_path / "own"
    own.mkdir()
    (own / "broken.onnx").write_text("not a model")

    def sounds(text, folder):
        script.write_text(text, encoding="utf-8")
        assert cli.main(["run", str(script), "--voices", str(folder)]) == 0
        return len(bpy.data.sounds)

    assert sounds('Say "Hello."', one_voice) == 1
    assert sounds('Say "Hello."', own) == 0 and "broken.onnx.json" in capsys.readouterr().err
    assert sounds(take_texts.current(bpy.context.scene).as_string(), one_voice) == 0
    (own / "broken.onnx.json").symlink_to(one_voice / f"{NAME}.json")
    assert sounds('Say "Hello."', own) == 0 and "damaged" in capsys.readouterr().err


def test_piper_speaks_from_under_any_user_name(one_voice, tmp_path, monkeypatch):
    """A path that is too long fails eSpeak everywhere, as one that is not ASCII does on Windows."""
    (site := tmp_path / ("홍길동" * 20) / ("José" * 40)).mkdir(parents=True)
    (site / "piper").symlink_to(Path(find_spec("piper").origin).parent)
    monkeypatch.syspath_prepend(site)
    monkeypatch.chdir(one_voice)
    (voice,), _ = find_voices([Path()])
    stop_speaking()
    try:
        for variation in (0, 1):
            assert soundfile.info(BytesIO(speak(voice, variation, "Wherever I am installed."))).duration > 1
    finally:
        stop_speaking()
