"""Behaviours, conversations and XAML through the operators. The window is a stand-in, whose playback is run by hand."""

import sys
import time

import bpy
import pytest

from tests.playback import watch
from tests.speech.test_listener import Devices, wait_for
from tests.ui.test_directing import direct, ends_at, take
from tests.ui.test_panel import drawn, labels
from tests.ui.test_preferences import settings  # noqa: F401
from voice_director.app.input.hearing import Hearing
from voice_director.app.input.pair_clicks import click_pairing
from voice_director.app.input.spoken_grammar import spoken_grammar
from voice_director.app.reacting.shown import shown
from voice_director.app.state import companions
from voice_director.app.state.scene_flags import mode
from voice_director.app.state.status import status
from voice_director.app.take.open_take import open_take
from voice_director.app.take.playback import playback
from voice_director.base import files
from voice_director.speech import listener
from voice_director.speech.hearing import Guess
from voice_director.stage.data import take_texts
from voice_director.ui.reacting.panel import VOICE_DIRECTOR_PT_behaviours

ONE, TWO = "Character One", "Character Two"
PATROL = "character two, patrol between here (2, -1) and here (3, -1)"
ASKING = """<AnimItem><AnimPlugin><xaml-v><form><field name="way"><prompt>Well?</prompt>
<option>yes</option><option>tea</option><nomatch>Eh?</nomatch><filled>Good.</filled>
</field></form></xaml-v></AnimPlugin></AnimItem>"""

pytestmark = pytest.mark.usefixtures("settings")
ops = bpy.ops.voice_director


def given(words):
    return [line for line in take() if words in line]


def test_a_patrol_goes_on_while_another_is_directed_and_replays_as_it_was_seen(scene, window):
    direct(PATROL, frame=7)
    direct("character one")
    direct("walk to here")
    steps = len(window.steps)
    window.play(6)
    assert len(given('from: "patrol"')) > 4 and len(window.steps) == steps
    assert status().selected == (ONE,) and mode(scene) == "Live" and window.playing and click_pairing().wants_pointer
    assert "Character Two: patrol" in " ".join(labels(drawn(VOICE_DIRECTOR_PT_behaviours)))
    click_pairing().pointing.point(time.monotonic(), ((-1.0, -1.0),))
    click_pairing().pump(scene)
    window.play(1)
    direct("cut")
    assert not shown().going and given("@6.25 walk to here (-1, -1)")
    script, seen = take(), watch(scene, range(1, 169, 24))
    direct("replay")
    window.play(2)
    direct("cut")
    assert take() == script
    open_take().rewrite(scene, (text := take_texts.current(scene)).as_string(), text)
    for name, places in watch(scene, range(1, 169, 24)).items():
        assert places == pytest.approx(seen[name], abs=1e-4)


def test_scratch_that_takes_back_a_behaviour_and_no_more(window):
    direct("turn left")
    direct("patrol between here and here")
    for place in ((1.0, 0.0), (2.0, 0.0)):
        assert not shown().going
        click_pairing().pointing.point(time.monotonic(), (place,))
        click_pairing().pump(bpy.context.scene)
    window.play(0.5)
    assert given("walk to here (1, 0)")
    direct("scratch that")
    assert take() == ["@0 turn left"] and not shown().going and status().messages[-1].text == "Took back: patrol"


def test_in_block_a_behaviour_waits_for_action_and_for_its_actor_and_can_be_stopped(window):
    for phrase in ("block it out", "wait one second", "greet whoever comes near", "scratch that"):
        direct(phrase)
    assert not companions.get().awaits_action
    for phrase in ("mirror the visitor", "stop mirroring", "patrol to here (1, 0)"):
        direct(phrase)
    assert [each.state for each in shown().going] == ['at "action"'] and not window.playing
    direct("action")
    window.play(0.75)
    assert not given("walk")
    window.play(1)
    assert given("walk to here (1, 0)")
    ops.stop_behaviour(actor=ONE)
    window.play(4)
    assert given("stop") and not shown().going and not window.playing


def test_an_object_that_is_moved_is_greeted_and_pausing_ends_it(scene, window):
    bpy.ops.object.empty_add(location=(6, 0, 0))
    ops.choose_visitor(kind="OBJECT")
    direct("greet whoever comes near")
    window.play(2)
    assert window.playing and shown().square == (6, 0) and not given("wave")
    scene.objects["Empty"].location = 1, -1, 0
    window.play(2)
    assert shown().square == (1, -1) and len(given("wave")) == 1
    window.playing = False
    playback().tick()
    assert not shown().going and shown().square is None and take()[-1] == "@4 cut"


def test_a_question_takes_only_its_answers_however_they_come(scene, window, tmp_path, monkeypatch):
    (tmp_path / "ask.xaml").write_text(ASKING)
    ops.import_xaml(filepath=str(tmp_path / "ask.xaml"))
    while not shown().answers:
        assert window.playing
        window.play(0.25)
    assert shown().answers == ("yes", "tea") and len(window.wakes) == 1
    monkeypatch.setitem(sys.modules, "sounddevice", Devices())
    monkeypatch.setattr(listener.Listener, "start", lambda self: None)
    hearing = Hearing(scene)
    wait_for(spoken_grammar().for_listener)
    assert spoken_grammar().for_listener().parse_spoken(["tea"]) and not spoken_grammar().for_listener().parse_spoken(
        ["walk"]
    )
    window.play(2)
    hearing.receive(scene, [Guess()])
    hearing.poll(scene)
    window.play(3)
    assert len(given("Eh?")) == 1
    direct("purple")
    window.play(3)
    assert len(given("Eh?")) == 2
    direct("Yes.")
    window.play(5)
    assert given("Good.") and not shown().answers and not window.playing


def test_with_no_window_a_behaviour_is_played_out_at_action():
    for text in (PATROL, "character one, wait 5 seconds", "action"):
        direct(text)
    assert given("walk to here (3, -1)") and not given("patrol between") and not shown().going
    assert ends_at(TWO)[1] == pytest.approx(-1, abs=0.2)


def test_xaml_is_imported_as_a_new_take_and_exported_as_the_same(scene, tmp_path):
    (tmp_path / "bad.xaml").write_text("<AnimItem>\n<Nonsense/></AnimItem>")
    with pytest.raises(RuntimeError, match=r"bad\.xaml.*2"):
        ops.import_xaml(filepath=str(tmp_path / "bad.xaml"))
    assert not take_texts.all_takes()
    ops.import_xaml(filepath=str(files.EXAMPLES / "wave_walk.xaml"))
    seen = watch(scene, range(1, 60, 20))
    ops.export_xaml(filepath=str(tmp_path / "out.xaml"))
    ops.import_xaml(filepath=str(tmp_path / "out.xaml"))
    assert len(take_texts.all_takes()) == 2
    for name, places in watch(scene, range(1, 60, 20)).items():
        assert places == pytest.approx(seen[name], abs=1e-4)


def test_a_fault_in_a_users_file_is_shown_and_the_rest_still_serve(tmp_path):
    (tmp_path / "mine.behaviour.yaml").write_text("format: 1\nstates: [")
    ops.add_clip_folder(directory=str(tmp_path))
    companions.get().calls()
    assert "mine.behaviour.yaml" in "".join(labels(drawn(VOICE_DIRECTOR_PT_behaviours, width=2000)))
    assert ("patrol", "patrol between here and here") in shown().offered
