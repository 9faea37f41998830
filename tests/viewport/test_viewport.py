"""The paper's three examples, spoken and clicked in a real Blender. They run in real time, so on their own."""

import os
import subprocess
import sys
import time
from ast import literal_eval
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests import rooms
from tests.viewport.studio import LISTENING, Studio

pytestmark = pytest.mark.viewport
ONE, TWO = "Character One", "Character Two"
ROOT = Path(__file__).parents[2]
THREADS = "[thread.name for thread in __import__('threading').enumerate()]"


@pytest.fixture(scope="module")
def blender(shared, tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, ROOT / "tools/build_extension.py", "--output", dist], check=True)
    (extension,) = dist.glob("*linux*.zip")
    studio = Studio(shared / "rig", tmp_path_factory.mktemp("studio"), extension)
    yield studio
    studio.close()


@pytest.fixture
def studio(blender, request):
    """Blender's default scene, with Listen pressed."""
    if not blender.is_running:
        blender.start()
    blender.ask("bpy.ops.wm.read_homefile(), setattr(preferences(), 'talk_mode', 'HANDS_FREE')")
    blender.operate("voice_director.listen")
    blender.until(LISTENING)
    yield blender
    if folder := os.environ.get("SCREENSHOTS"):
        blender.screenshot(Path(folder) / f"{request.node.name}.png")
    assert "Traceback" not in blender.log and "ReferenceError" not in blender.log, blender.log


def saved(studio, judge):
    path = studio.folder / "scene.blend"
    studio.until("not playing()")
    studio.ask(f"bpy.ops.wm.save_as_mainfile(filepath={str(path)!r})")
    path.unlink()
    studio.say("save file", adds=0)
    studio.until(f"Path({str(path)!r}).exists()")
    return judge.play(str(path))


def words_of(take):
    return [line.partition(" ")[2] if line[0] == "@" else line for line in take]


def test_live_steering_and_a_line_for_an_actor_who_is_clicked(studio, judge):
    phrases = ["walk", "turn left by 120 degrees", "stop"]
    for phrase in phrases:
        studio.say(phrase)
        assert phrase == "stop" or studio.ask("playing()")
        studio.play_on(12)
    assert words_of(studio.ask("take()")) == phrases
    studio.until("not playing()")
    studio.say("block it out", adds=0)
    studio.until("viewport()['region'].data.view_perspective == 'ORTHO'")
    studio.say("place character two here", click=(-3, 0))
    studio.click(-3, 0, 1.7)
    studio.until("status().selected == ('Character Two',)")
    studio.say("wave and say here we are", adds=2)
    studio.say("action")
    playback = saved(studio, judge)
    assert judge.heading(playback.actors[ONE])[-1] == pytest.approx(120, abs=8)
    assert judge.feet(playback.actors[ONE], 24)["slip_cm_s"] < 2
    assert playback.actors[TWO]["hips"][-1, :2] == pytest.approx([-3, 0], abs=0.15) and len(playback.sounds) == 1


@pytest.mark.long
def test_the_live_example(studio, judge):
    phrases = ["walk", "turn right", "wave", "turn left", "stop waving", "turn around", "run"]
    for phrase in phrases:
        studio.say(phrase)
        assert studio.ask("playing()")
        studio.play_on(20)
    for phrase in ("turn left by one hundred and twenty degrees", "jump", "stop"):
        studio.say(phrase)
        studio.play_on(30)
    take = studio.ask("take()")
    assert words_of(take) == [*phrases, "turn left by 120 degrees", "jump", "stop"]
    joints, frames = saved(studio, judge).actors[ONE], [round(float(line.split()[0][1:]) * 24) for line in take]
    assert judge.heading(joints)[-1] == pytest.approx(300, abs=8) and judge.feet(joints, 24)["slip_cm_s"] < 2
    assert (joints["righthand"] > joints["rightarm"])[frames[2] + 12 : frames[4], 2].all()


@pytest.mark.long
def test_the_blocked_example(studio, judge):
    studio.say("block it out", adds=0)
    studio.until("viewport()['region'].data.view_perspective == 'ORTHO'")
    studio.say("draw block", adds=0)
    studio.until("status().waiting")
    studio.drag((-1, -4), (1.5, -2.5))
    studio.until("take()")
    studio.say("block finished", adds=0)
    studio.until("not status().waiting")
    studio.say("walk to here and pick it up", adds=2, click=(0, -7))
    studio.point(6, -1)
    studio.say("then run to here and throw it", adds=2)
    assert not studio.ask("playing()")
    for phrase in ("action", "shoulder cam", "panning shot", "zoom out"):
        studio.say(phrase)
    assert sum("#! note:" in line or line[0] == "@" for line in studio.ask("take()")) == 3
    playback = saved(studio, judge)
    report = judge.report(playback)
    assert playback.props["Ball"][0, :2] == pytest.approx([0, -7], abs=0.1) and report["props"]["Ball"]["in_hand_s"] > 3
    assert judge.misses(playback.actors[ONE], [(6, -1)])[0] < 0.15 and report["actors"][ONE]["clearance_m"] > 0.05


@pytest.mark.long
def test_the_skit(studio, judge, record_property):
    marks = [(5, -8), (11, -6), (12, -2)]
    began = time.monotonic()
    studio.say("block it out", adds=0)
    studio.until("viewport()['region'].data.view_perspective == 'ORTHO'")
    studio.say("place character two here", click=(3, 0))
    studio.say("front cam")
    studio.say("shake hands and say nice to meet you", adds=2)
    studio.click(3, 0, 1.7)
    studio.until("status().selected == ('Character Two',)")
    studio.say("shake hands and say nice to meet you too", adds=2)
    studio.say("action")
    studio.until("not playing()")
    studio.say("character one")
    studio.say("block it out", adds=0)
    studio.until("viewport()['region'].data.view_perspective == 'ORTHO'")
    lines = ["come with me please, I will show you the destination", "hurry up, let's run", "this is the place"]
    for phrase, line, mark in zip(["walk", "then run", "then walk"], lines, marks, strict=True):
        studio.say(f"{phrase} to here and say {line}", adds=2, click=mark)
    studio.say("character two follow him", adds=2)
    studio.say("panning shot")
    studio.say("action")
    record_property("seconds from first word to action", round(time.monotonic() - began, 1))
    print(f"The skit took {time.monotonic() - began:.1f} s from its first word to the last action.")
    playback = saved(studio, judge)
    report = judge.report(playback)
    assert max(judge.misses(playback.actors[ONE], marks)) < 0.2 and len(playback.sounds) == 5
    assert report["closest_right_wrists_m"] < 0.2 and report["closest_actors_m"] > 0.45
    assert np.linalg.norm(playback.actors[TWO]["hips"][-1, :2] - marks[-1]) < 1.7


@pytest.mark.long
def test_replay_shows_what_was_seen(studio):
    hips = "(lambda actor: actor.matrix_world @ actor.pose.bones['Hips'].head)(bpy.data.objects['Character One'])[:]"
    note = f"lambda scene, _: seen.setdefault(scene.frame_current, {hips}) if playing() else None"
    studio.say("wander")
    studio.ask(f"globals().update(seen={{}}), bpy.app.handlers.frame_change_post.append({note})")
    studio.until("bpy.context.scene.frame_current > 170")
    studio.say("cut")
    assert not studio.ask("playing()")
    seen = studio.ask("bpy.app.handlers.frame_change_post.pop() and seen")
    studio.ask("globals().update(old_plan=status().plan)")
    studio.ask("bpy.context.scene['voice_director_take'].write('# Planned afresh from its text.')")
    studio.until("status().plan is not old_plan")
    again = studio.ask(f"[(bpy.context.scene.frame_set(frame), {hips})[1] for frame in seen]")
    assert len(seen) > 10 and np.array(again) == pytest.approx(np.array(list(seen.values())), abs=1e-3)
    studio.ask("played.clear()")
    studio.say("replay", adds=0)
    studio.until("played")
    assert studio.ask("played[0]") < 100


def test_undo_reload_and_disabling_while_listening(studio):
    studio.say("walk")
    studio.say("wave")
    studio.point(0, 0)
    studio.keys("ctrl+z")
    studio.until("take() == ['@0 walk'] and status().wordings == take()")
    studio.say("run")
    studio.say("scratch that", adds=0)
    studio.until("take() == ['@0 walk'] and not playing()")
    path = str(studio.folder / "again.blend")
    studio.ask(f"bpy.ops.wm.save_as_mainfile(filepath={path!r})")
    studio.say("applaud")
    studio.ask(f"bpy.ops.wm.open_mainfile(filepath={path!r})")
    studio.until(f"status().microphone == 'off' and {THREADS} == ['MainThread'] and status().wordings == ['@0 walk']")

    studio.operate("voice_director.listen")
    studio.until(LISTENING)
    studio.say("turn left")
    studio.ask("bpy.ops.preferences.addon_disable(module=ADD_ON)")
    studio.point(1, 1)
    studio.until(f"{THREADS} == ['MainThread'] and not viewport()['window'].modal_operators")
    studio.ask("bpy.ops.preferences.addon_enable(module=ADD_ON)")
    studio.operate("voice_director.listen")
    studio.until(LISTENING)
    studio.say("sit down")


def test_a_box_moved_by_hand_moves_the_route_and_ctrl_z_moves_it_back(studio):
    script = "Draw box (3, -3) (5, -2). Walk to here (0, -5)."
    studio.operate("voice_director.direct", text=script)
    studio.ask("[thing.select_set(thing.name == 'Box 1') for thing in bpy.context.view_layer.objects]")
    studio.point(0, 0)
    studio.keys("g", "x", "4", "minus", "Return")
    studio.until("take()[0] == 'draw box (-1, -3) (1, -2)'")
    studio.keys("ctrl+z")
    studio.until("take()[0] == 'draw box (3, -3) (5, -2)' and bpy.data.objects['Box 1'].location.x == 4")


def test_clicks_land_on_the_raised_floor_of_a_walled_set(studio, scene, judge):
    path = studio.folder / "rooms.blend"
    rooms.build(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    studio.ask(f"bpy.ops.wm.open_mainfile(filepath={str(path)!r}, load_ui=False)")
    studio.operate("voice_director.direct", text="block it out")
    studio.until("viewport()['region'].data.view_perspective == 'ORTHO'")
    studio.until("viewport()['region'].data.use_clip_planes")
    studio.operate("voice_director.show_set")
    studio.until("[each.kind for each in status().set_shapes.labels] == ['seat', 'surface']")
    studio.ask("bpy.ops.object.select_all(action='DESELECT')")
    studio.operate("voice_director.make_set_piece", kind="BED")
    studio.click(9, 0.5, rooms.FLOOR + 0.75)
    studio.until("[each.kind for each in status().set_shapes.labels] == ['seat', 'bed']")
    marks = [(1.2, 1.2, rooms.FLOOR), (3, 2, rooms.FLOOR + rooms.RUG), (8.5, 3.8, rooms.FLOOR)]
    for phrase, mark in zip(("place character one here", "walk to here", "then walk to here"), marks, strict=True):
        studio.operate("voice_director.direct", text=phrase)
        studio.until("status().waiting")
        studio.click(*mark)
        studio.until("not status().waiting")
    clicked = np.array([literal_eval(line[line.index("(") :]) for line in studio.ask("take()")])
    assert clicked[:, :2] == pytest.approx(np.array(marks)[:, :2], abs=0.06)
    assert clicked[:, 2] == pytest.approx(np.array(marks)[:, 2], abs=0.011)
    studio.operate("voice_director.direct", text="action")
    studio.until("not viewport()['region'].data.use_clip_planes")
    studio.ask(f"bpy.ops.wm.save_as_mainfile(filepath={str(path)!r})")
    toe = judge.play(str(path)).actors[ONE]["lefttoebase"]
    assert toe[-1, :2] == pytest.approx(marks[-1][:2], abs=0.3)
    assert toe[:, 2].min() == pytest.approx(rooms.FLOOR + 0.025, abs=0.02)


def test_hold_to_talk_and_a_button_that_waits_for_its_click(studio):
    studio.ask("setattr(preferences(), 'talk_mode', 'HOLD')")
    studio.until("status().microphone == 'held'")
    studio.play_words("run", quiet=1)  # The key also lets in what came just before it.
    studio.settle()
    studio.xdotool("keydown", "F8")
    studio.say("applaud")
    studio.xdotool("keyup", "F8")
    studio.until("status().microphone == 'held'")
    studio.until("take() and not playing()")
    studio.operate("voice_director.direct", text="walk to here")
    studio.click(1, -1)
    studio.until("len(take()) == 2")
    first, second = studio.ask("take()")
    assert first == "@0 applaud" and eval(second.removeprefix("walk to here")) == pytest.approx((1, -1), abs=0.05)


def test_quitting_while_listening(studio):
    studio.ask("setattr(bpy.context.preferences.view, 'use_save_prompt', False)")
    assert studio.quit() == 0


@pytest.mark.long
def test_a_take_and_its_unsaved_set_are_recovered_after_a_kill_while_listening(studio):
    studio.ask("bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / 'killed.blend'))")
    studio.operate("voice_director.listen")
    studio.operate("mesh.primitive_monkey_add", location=(3, 3, 1))
    studio.ask("bpy.ops.ed.undo_push()")
    studio.operate("voice_director.listen")
    studio.until(LISTENING)
    studio.say("say here we are")
    take = studio.ask("take()")
    studio.kill()
    studio.start()
    studio.until("status().messages")
    studio.operate("voice_director.recover")
    studio.until("take()")
    assert studio.ask("take()") == take and studio.ask("'Suzanne' in bpy.data.objects and len(bpy.data.sounds)")
    assert studio.ask("Path(bpy.data.filepath).name") == "killed-recovered.blend"
    assert not list(studio.folder.rglob("journal.json"))


@pytest.mark.long
def test_a_patrol_goes_on_beside_the_director_and_undo_passes_over_it(studio):
    def patrolled():
        return [line for line in studio.ask("take()") if "walk" in line]

    for words, clicks in (("character two", ()), ("patrol between here and here", ((3, -2), (3, 2)))):
        studio.operate("voice_director.direct", text=words)
        for place in clicks:
            studio.click(*place)
    studio.until("playing()")
    studio.say("character one")
    studio.say("wave")
    legs = len(patrolled())
    studio.until(f"sum('walk' in line for line in take()) > {legs}")
    assert studio.ask("status().selected") == [ONE]
    studio.keys("ctrl+z")
    studio.until("not playing() and not any('wave' in line for line in take())")
    before = patrolled()
    assert before
    studio.ask("played.clear()")
    studio.say("replay", adds=0)
    studio.until("played and not playing()")
    assert patrolled() == before
