"""Behaviours, XAML and conversations on the command line."""

import bpy
import numpy as np
import pytest

from tests.playback import watch
from voice_director.cli import main
from voice_director.stage.data import take_texts

SCRIPT = """\
Place character two here (0, 0). Place character one here (0, -4.5). Place character three here (-1, 4.5).
Character two, greet whoever comes near.
Character three, patrol between here (0.5, 4.5) and here (-1, 4.5).
Character one, walk to here (0.8, -1.5), then wait 2 seconds.
"""
QUESTION = """\
<AnimItem><AnimPlugin><xaml-v><form><field name="tea">
  <prompt>Tea?</prompt><option>yes</option><option>no</option>
  <filled><prompt>You said <value expr="tea"/>.</prompt></filled>
</field></form></xaml-v></AnimPlugin></AnimItem>
"""


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return str(path)


def stored():
    return take_texts.current(bpy.context.scene).as_string()


def test_a_patrol_and_a_greeting_replay_identically_within_the_motion_targets(tmp_path, judge):
    blend, xaml = str(tmp_path / "first.blend"), str(tmp_path / "first.xaml")
    assert main(["run", written(tmp_path / "script.txt", SCRIPT), "--blend", blend, "--xaml", xaml]) == 0
    report = judge.report(judge.play(blend))
    for actor in report["actors"].values():
        assert actor["slip_cm_s"] <= 2 and actor["slip_p95_cm_s"] <= 10 and actor["pop_cm"] <= 5
        assert actor["airborne"] <= 0.02 and actor["lowest_joint_cm"] > 0
    assert report["closest_actors_m"] >= 0.45 and report["actors"]["Character Three"]["travel_m"] > 2.9
    frames = range(1, bpy.context.scene.frame_end, 12)
    take, seen = stored(), watch(bpy.context.scene, frames)
    assert 'say "Hello there!"' in take and "between" not in take and "whoever" not in take
    for again in (written(tmp_path / "take.txt", take), xaml):
        assert main(["run", again]) == 0
        assert all(np.array_equal(places, seen[name]) for name, places in watch(bpy.context.scene, frames).items())


def test_check_knows_the_phrases_of_behaviours(tmp_path, capsys):
    assert main(["check", written(tmp_path / "a.txt", "Patrol from here (0, 0) to there (4, 0). Stop the patrol")]) == 0
    assert capsys.readouterr().out == "patrol between here and here (0, 0) (4, 0)\nstop patrolling\n"


def test_check_names_the_line_of_a_mistake_in_xaml(tmp_path, capsys):
    assert main(["check", written(tmp_path / "good.XML", QUESTION)]) == 0
    assert main(["check", written(tmp_path / "bad.xaml", "<AnimItem>\n<Dance/></AnimItem>")]) == 1
    assert "bad.xaml, line 2" in capsys.readouterr().err


def test_a_conversation_takes_the_answers_beside_it(tmp_path):
    written(tmp_path / "tea.answers", "no\n")
    assert main(["run", written(tmp_path / "tea.XAML", QUESTION)]) == 0
    assert "You said no." in stored()


@pytest.mark.parametrize(
    ("name", "option", "other", "cause"),
    [("a.txt", "--answers", "a.answers", "not XAML"), ("a.xaml", "--xaml", "a.xaml", "write over INPUT")],
)
def test_options_that_do_not_fit_the_input_are_refused(tmp_path, capsys, name, option, other, cause):
    assert main(["run", written(tmp_path / name, QUESTION), option, str(tmp_path / other)]) == 1
    assert cause in capsys.readouterr().err and (tmp_path / name).read_text(encoding="utf-8") == QUESTION


def test_a_broken_behaviour_stops_only_a_script_that_needs_it(tmp_path, capsys):
    written(
        tmp_path / "limber.behaviour.yaml", "format: 1\nstart: limber up\nstop: rest up\nstates:\n  a:\n    do: bwo\n"
    )
    for script, code in (("Wave. Start greeting.", 0), ("Limber up.", 1)):
        assert main(["check", written(tmp_path / "script.txt", script), "--library", str(tmp_path)]) == code
        told = capsys.readouterr().err
        assert "limber.behaviour.yaml, line 6" in told and told.startswith("Note") == (not code)
