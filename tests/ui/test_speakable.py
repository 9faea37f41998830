"""Names, aliases, own phrases and guesses, with the real listener on a fake device."""

import sys
import threading
import time
from functools import partial

import bpy
import pytest

from tests.speech.test_listener import Devices, wait_for
from tests.ui.test_panel import drawn, labels
from tests.ui.test_preferences import clip_folder, settings  # noqa: F401
from voice_director.app.input import guesses
from voice_director.app.input.hearing import Hearing
from voice_director.app.input.microphone import listening
from voice_director.app.input.pair_clicks import click_pairing
from voice_director.app.input.spoken_grammar import spoken_grammar
from voice_director.app.state.status import status
from voice_director.base.errors import DirectorError
from voice_director.cli import main
from voice_director.language.dialect import Names
from voice_director.speech import listener
from voice_director.speech.hearing import Guess, Heard
from voice_director.stage.data import take_texts
from voice_director.ui.directing import panel

pytestmark = pytest.mark.usefixtures("settings")
ops = bpy.ops.voice_director


@pytest.fixture
def hearing(scene, settings, monkeypatch):  # noqa: F811
    monkeypatch.setitem(sys.modules, "sounddevice", Devices())
    monkeypatch.setattr(listener, "_FIRST_POLLS", 10_000)
    monkeypatch.setattr(listener, "_DEAD_POLLS", 10_000)
    listening().hearing = Hearing(scene)
    wait_for(lambda: listening().hearing.poll(scene) and status().microphone == "listening")
    return listening().hearing


def add(name):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(3, 0, 0.5))
    bpy.context.object.name = name
    return bpy.context.object


def offer(hearing, scene, ago=0):
    phrase = status().spoken.parse_spoken(["walk", "to", "here"])[0]
    began = time.monotonic() - ago
    hearing.receive(scene, [Guess((Heard(phrase.act, "", 1, "walk to here", began, began + 1),))])
    hearing.poll(scene)


def test_a_guess_moves_nobody_until_it_is_accepted_and_keeps_its_click(hearing, scene):
    ops.direct(text="block it out")
    for count, accept in enumerate([lambda: ops.answer(yes=True), lambda: ops.direct(text="Yes")]):
        click_pairing().pointing.point(time.monotonic() - 5, ((2.0, count),))
        offer(hearing, scene, ago=5)
        assert "Did you mean “walk to here”?" in " ".join(labels(drawn(panel.VOICE_DIRECTOR_PT_director)))
        assert len(status().wordings) == count and status().clicks == [(2, count)]
        accept()
        accept()
        assert (status().wordings[count:], status().guess) == ([f"walk to here (2, {count})"], "")


def test_a_click_as_it_was_spoken_settles_a_guess(hearing, scene):
    ops.direct(text="block it out")
    began = time.monotonic() - 1
    him, here = (status().spoken.parse_spoken(["walk", "to", word])[0] for word in ("him", "here"))
    guess = Guess(*((Heard(each.act, "", each.marks, "walk", began, began + 1),) for each in (him, here)))
    hearing.receive(scene, [guess])
    hearing.poll(scene)
    assert not status().wordings
    click_pairing().pointing.point(began + 0.8, ((2.0, 3.0),))
    hearing.poll(scene)
    assert (list(status().wordings), status().guess) == (["walk to here (2, 3)"], "")


def test_a_guess_that_is_gone_cannot_be_accepted(hearing, scene, monkeypatch):
    def lapse():
        monkeypatch.setattr(guesses, "GUESS_STANDS", -1)
        offer(hearing, scene)

    typed = [partial(ops.direct, text=text) for text in ("go live", "stop listening")]
    for end in [partial(ops.answer, yes=False), *typed, lapse]:
        offer(hearing, scene)
        assert status().guess
        end()
        hearing.poll(scene)
        ops.answer(yes=True)
        assert not (status().guess or click_pairing().pointing.requests or take_texts.current(scene))
    hearing.receive(scene, [Guess(), Guess()])
    hearing.poll(scene)
    assert [message.tone for message in status().messages] == ["quiet"] and not status().guess


def test_names_follow_the_scene_and_are_built_on_another_thread(scene, monkeypatch):
    threads, real = set(), Names.spoken_grammar
    monkeypatch.setattr(Names, "spoken_grammar", lambda *given: threads.add(threading.current_thread()) or real(*given))

    def can_say(words):
        return bool(spoken_grammar().now(scene).parse_spoken(words.split()))

    thing = add("old_anvil")
    assert can_say("walk to the old anvil")
    thing.name = "###"
    assert not can_say("walk to the old anvil") and status().wordless == ("###",)
    assert "###" in labels(drawn(panel.VOICE_DIRECTOR_PT_names))
    thing.voice_director_called = " big  rock "
    assert can_say("walk to the big rock") and not status().wordless
    bpy.data.objects.remove(thing)
    assert not can_say("walk to the big rock") and threading.main_thread() not in threads


def test_a_new_clip_can_be_said_and_played_in_an_open_take(scene, tmp_path):
    ops.direct(text="turn left")
    clip_folder(tmp_path / "clips", salute="wave")
    assert spoken_grammar().now(scene).parse_spoken(["salute"])
    ops.direct(text="salute")
    assert status().wordings[-1].endswith("salute")


def test_an_alias_is_saved_in_the_file_and_never_in_the_take(scene, tmp_path, capsys):
    add("SM_Prp_07")
    ops.set_alias(alias="gate")
    ops.direct(text="walk to the gate")
    ops.set_alias(name="Character One", alias="Bob")
    ops.direct(text="character two")
    ops.direct(text="bob")
    script = take_texts.current(scene).as_string()
    assert status().selected == ("Character One",) and "gate" not in script and "bob" not in script.lower()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    (tmp_path / "a.txt").write_text("walk to the gate")
    capsys.readouterr()
    assert main(["check", str(tmp_path / "a.txt"), "--scene", str(tmp_path / "set.blend")]) == 0
    assert capsys.readouterr().out.strip() in script


def test_own_phrases_are_read_when_saved_and_a_mistake_loses_nothing(scene, tmp_path):
    ops.start_phrases(filepath=str(file := tmp_path / "mine.yaml"))
    spoken_grammar().now(scene)
    assert file.read_text() and not status().grammar_fault
    file.write_text(good := "scram: run\n")
    ops.start_phrases(filepath=str(file))
    assert file.read_text() == good and spoken_grammar().now(scene).parse_spoken(["scram"])
    file.write_text(good + "dawdle: wlak\n")
    ops.direct(text="scram")
    assert status().wordings[-1].endswith("run") and "mine.yaml, line 2" in status().grammar_fault
    file.write_text(good)
    spoken_grammar().now(scene)
    assert not status().grammar_fault


def test_another_language_asks_for_its_model(scene, settings, tmp_path, capsys):  # noqa: F811
    (file := tmp_path / "de.yaml").write_text("language: de\nphrases: {winke: wave}\n")
    settings.language = str(file)
    with pytest.raises(DirectorError, match="needs a Vosk model"):
        Hearing(scene)
    ops.direct(text="winke")
    assert status().wordings[-1].endswith("wave")
    assert main(["hear", "a.wav", "--language", str(file)]) == main(["hear", "a.wav", "--language", "elvish"]) == 1
    no_model, unknown = capsys.readouterr().err.splitlines()
    assert "--model" in no_model and 'no language "elvish"; give en' in unknown
