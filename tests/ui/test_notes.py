"""A director's notes on a covered scene: each changes what it is about, and the animator's work moves with its beat."""

import bpy
import numpy as np
import pytest

from tests.playback import watch
from voice_director.app.directing.dragging import follow_drag
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.app.take.listed import entries
from voice_director.app.take.open_take import open_take
from voice_director.cli import main
from voice_director.planning.planner import Planner
from voice_director.stage.cameras.markers import camera_at, cuts_in
from voice_director.stage.data import take_texts
from voice_director.stage.data.compat import curves_of, strips_of
from voice_director.stage.rendering.stills import stills

ops, ONE, TWO = bpy.ops.voice_director, "Character One", "Character Two"
pytestmark = pytest.mark.usefixtures("add_on")
LINES = [f"This is what I have to say about {each}." for each in ("apples", "boats", "cats", "drums", "eggs", "figs")]
TALK = "\n".join(f'{(ONE, TWO)[at % 2]}, say "{line}" Action.' for at, line in enumerate(LINES))
SCENE = f"""Place character two here (1.5, 0). Face character two. {TWO}, face character one. Action.
{ONE}, wait two seconds. Action.
{TALK}
{ONE}, nod. Action. Walk to here (0, -4). Then sit down. Action. Cover this."""


def direct(text):
    status().messages.clear()
    assert ops.direct(text=text) == {"FINISHED"}
    return " ".join(each.text for each in status().messages)


@pytest.fixture
def covered(scene):
    direct(SCENE)
    return scene


def shots():
    return {each.number: (each.start, each.description, each.setup.subjects) for each in status().plan.shots}


def pictures():
    return {each.number: each.location.at(each.start + 20).tolist() for each in status().plan.shots}


def shot_of(word):
    line = next(each for each in status().plan.lines if word in each.text)
    return next(each for each in reversed(status().plan.shots) if each.start <= line.start + 6)


def beat(words):
    return next(each for each in entries() if words in each.words)


def lengthen_the_wait(seconds=5):
    ops.retime_direction(index=beat("wait").place, seconds=seconds)


def test_a_camera_direction_changes_its_own_shot_and_leaves_no_flash(covered):
    before, seen, shot = shots(), pictures(), shot_of("cats")
    covered.frame_set(1 + shot.start + 3)
    direct("close up on character two")
    assert shots() == before | {shot.number: (shot.start, "Over the shoulder, close shot", (TWO,))}
    assert [number for number, place in pictures().items() if place != seen[number]] == [shot.number]
    direct("undo")
    assert shots() == before
    covered.frame_set(1 + shot.start + 30)
    direct("close up on character two")
    assert shots() == before | {f"{shot.number}A": (shot.start + 30, "Over the shoulder, close shot", (TWO,))}
    lengthen_the_wait()
    assert shots()[f"{shot.number}A"][0] == shot.start + 30 + 72 and shots().keys() > before.keys()
    assert [marker.name.partition(":")[0] for marker in cuts_in(covered)] == [f"Shot {each}" for each in shots()]


def test_shots_are_lost_and_held_by_voice_and_keep_their_numbers(covered):
    before, lost, held = shots(), shot_of("boats"), shot_of("drums")
    direct(f"lose shot {lost.number}")
    assert lost.number not in shots() and shots().items() < before.items()
    direct("undo")
    assert shots() == before
    direct("go to the line about drums")
    direct("hold on him longer")
    after = shot_of("eggs").number, str(int(held.number) + 1)
    assert [number for number in before if shots()[number] != before[number]] == [after[1]]
    assert shots()[after[1]][0] == before[after[1]][0] + 24
    direct(f"trim shot {held.number}")
    assert shots() == before
    direct(f"shot {held.number}, wider")
    assert shot_of("drums").setup.size == held.setup.size + 1


def test_a_note_reaches_any_beat(covered):
    direct("go to where character one nods")
    assert covered.frame_current == 1 + round(24 * beat("nod").start)
    direct("make that slower")
    assert beat("nod").words == "slowly nod" or "slow" in beat("nod").words
    assert "slow" not in beat("sit").words
    direct("make the wait one second longer")
    assert beat("wait").words == "wait 3 seconds"
    direct("lose the nod")
    assert not any("nod" in each.words for each in entries())
    for _ in range(3):
        direct("undo")
    assert beat("wait").words == "wait 2 seconds" and beat("nod").words == "nod" and beat("sit")
    with pytest.raises(RuntimeError, match="no such beat"):
        direct("go to where character two kneels")


@pytest.mark.parametrize("reopened", [False, True])
def test_the_animators_work_moves_with_its_beat(covered, tmp_path, reopened):
    scene, shot, line = covered, shot_of("drums"), status().plan.lines[3]
    at = 1 + line.start + 10
    (camera := camera_at(scene, at)).location.z += 0.5
    camera.keyframe_insert("location", frame=at)
    scene.timeline_markers.new("Check this", frame=at)
    scene.frame_set(at)
    (head := scene.objects[TWO].pose.bones["Neck"]).rotation_quaternion = (0.97, 0, 0, 0.24)
    head.keyframe_insert("rotation_quaternion")
    caption = next(each for each in strips_of(scene.sequence_editor) if "drums" in each.name)
    caption.text = "Drums!"
    name, numbers, starts = camera.name, list(shots()), caption.frame_final_start
    if reopened:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
        scene = bpy.context.scene
        catch_up(scene)
        text = take_texts.current(scene)
        text.from_string(text.as_string().replace("wait 2 seconds", "wait 5 seconds"))
        catch_up(scene)
    else:
        lengthen_the_wait()
    camera = camera_at(scene, at + 72)
    assert camera.name == name and list(shots()) == numbers and shot_of("drums").number == shot.number
    assert at + 72 in [
        key.co.x for key in curves_of(camera.animation_data.action).find("location", index=2).keyframe_points
    ]
    assert scene.timeline_markers["Check this"].frame == at + 72
    fix = curves_of(scene.objects[TWO].animation_data.action)[3]
    assert [key.co.x for key in fix.keyframe_points] == [at + 60, at + 72, at + 84]
    caption = next(each for each in strips_of(scene.sequence_editor) if getattr(each, "text", "") == "Drums!")
    assert caption.frame_final_start == starts + 72


def test_a_key_on_the_head_adds_to_the_motion_and_fades(scene):
    direct("Wait two seconds. Then nod. Then wait two seconds. Action.")
    actor, frames = scene.objects[ONE], range(1, scene.frame_end, 3)

    def turns():
        return np.array(
            [scene.frame_set(each) or actor.pose.bones["Head"].matrix.to_quaternion()[:] for each in frames]
        )

    before = turns()
    scene.frame_set(13)
    actor.pose.bones["Head"].rotation_quaternion = (0.97, 0, 0.24, 0)
    actor.pose.bones["Head"].keyframe_insert("rotation_quaternion")
    catch_up(scene)
    change = abs(turns() - before).max(axis=1)
    assert change[4] > 0.1 and change[8:].max() < 1e-3 < np.ptp(before[16:], axis=0).max()


def test_a_fix_leaves_with_its_beat_and_comes_back_with_it(scene):
    direct("Nod. Action. Nod. Action. Nod. Action.")
    second, third = entries()[1:]
    scene.frame_set(at := 8 + round(24 * third.start))
    (bone := scene.objects[ONE].pose.bones["Head"]).scale = (2, 2, 2)
    bone.keyframe_insert("scale")
    ops.remove_direction(index=second.place)
    curve = curves_of(scene.objects[ONE].animation_data.action)[0]
    assert curve.evaluate(moved := 8 + round(24 * entries()[1].start)) == pytest.approx(2) and moved < at
    ops.remove_direction(index=entries()[1].place)
    assert max(map(curve.evaluate, range(1, at + 20))) == 1
    direct("undo")
    assert curve.evaluate(moved) == pytest.approx(2)


def test_a_locked_cut_only_moves_with_its_beats(covered):
    before, shot = shots(), shot_of("cats")
    direct("lock the cut")
    with pytest.raises(RuntimeError, match="is locked"):
        direct(f"lose shot {shot.number}")
    place = camera_at(covered, shot.start + 9).location.copy()
    ops.edit_direction(index=1, text="walk to here (0.4, 1)")
    direct("cover this")
    assert list(shots()) == list(before) and shot_of("cats").number == shot.number
    assert camera_at(covered, shot_of("cats").start + 9).location == place
    direct("unlock the cut")
    assert camera_at(covered, shot_of("cats").start + 9).location != place


def test_beats_are_listed_inserted_and_reordered(covered):
    assert [each.who for each in entries()][:5] == ["Set", "One", "Two", "One", "One"]
    assert not any(each.words in ("action", "character one") for each in entries())
    ops.insert_beat(index=beat("apples").place, text="character two, shrug")
    assert beat("shrug").who == "Two" and beat("apples").end <= beat("shrug").start < beat("boats").start
    ops.move_beat(index=beat("cats").place, way=-1)
    assert [(each.actor, each.text) for each in status().plan.lines[1:3]] == [(ONE, LINES[2]), (TWO, LINES[1])]
    bpy.context.window_manager.voice_director_beat = entries().index(beat("eggs"))
    assert covered.frame_current == 1 + status().plan.lines[4].start


def test_a_late_note_is_planned_from_there_and_gives_what_a_fresh_staging_would(covered, monkeypatch):
    given, plain = [], Planner.direct
    monkeypatch.setattr(Planner, "direct", lambda self, direction: given.append(direction) or plain(self, direction))
    direct(f"lose shot {shot_of('boats').number}")
    given.clear()
    ops.edit_direction(index=beat("walk").place, text="walk to here (2, -3)")
    assert len(given) < 6
    quick, seen = status().plan, watch(covered, [200, covered.frame_end])[ONE, "Hips"]
    open_take().leave_file()
    ops.discard_edits()
    assert len(given) > 25 and np.allclose(watch(covered, [200, covered.frame_end])[ONE, "Hips"], seen, atol=1e-4)
    for one, other in zip(quick.shots, status().plan.shots, strict=True):
        assert one.start == other.start and np.allclose(one.location.samples, other.location.samples, atol=1e-3)


def test_a_reshaped_path_is_retimed_and_kept_clear(scene):
    direct("Draw box (1.2, -6.5) (2.4, -5.5). Walk to here (0, -8). Then nod. Tracking shot. Action.")
    took = beat("nod").start
    scene.frame_set(round(24 * took * 0.4))
    scene.objects[ONE].location.x += 3
    ops.replant_feet()
    actor, shot = status().plan.actors[ONE], status().plan.shots[0]
    x, y, _ = actor.root.samples.T
    assert x.max() > 2.6 and beat("nod").start > took + 1 and np.hypot(x[-1], y[-1] + 8) < 0.1
    assert not ((x > 1) & (x < 2.6) & (y > -6.7) & (y < -5.3)).any() and np.ptp(shot.location.samples[:, 0]) > 1.5
    assert watch(scene, [1 + int(x.argmax())])[ONE, "Hips"][0, 0] == pytest.approx(x.max(), abs=0.2)


def test_the_route_follows_a_mark_while_it_is_dragged(scene):
    direct("Draw box (1, -3) (3, -2). Walk to here (0, -5). Action.")
    scene.objects["Mark 1"].location = (4, -5, 0)
    follow_drag(scene)
    route = status().dragged_route
    assert len(route) > 2 and np.allclose(route[[0, -1], :2], [(0, 0), (4, -5)], atol=0.05)


def test_only_what_a_note_has_changed_is_drawn_again(covered, tmp_path, downloads):
    def drawn(name):
        (folder := tmp_path / name).mkdir()
        list(stills(covered, frames, folder, 48, draft=True))
        return [(folder / f"{each}.png").read_bytes() for each in frames], len(list((downloads / "drawings").iterdir()))

    frames = [shot_of(each).start + 9 for each in ("apples", "cats", "eggs")]
    before, count = drawn("a")
    direct(f"shot {shot_of('cats').number}, long shot")
    after, more = drawn("b")
    assert (count, more) == (3, 4) and [a == b for a, b in zip(before, after, strict=True)] == [True, False, True]
    covered.objects[f"{ONE} Body"].data.materials[0].diffuse_color = (0, 1, 0, 1)
    assert drawn("c")[1] == 7


def test_a_note_about_a_direction_cites_its_line_and_marks_are_saved(tmp_path, capfd):
    (script := tmp_path / "a.txt").write_text("Walk to here (0, -2).\nStand up.\nNod.\n\nAction.\n")
    assert main(["run", str(script), "--blend", str(tmp_path / "a.blend")]) == 0
    assert "line 2)" in capfd.readouterr().err
    assert bpy.context.scene.objects["Mark 1"].show_in_front


def test_undo_puts_back_locks_numbers_markers_and_cameras_exactly(covered):
    shot, at = shot_of("cats"), status().plan.lines[2].start + 30
    covered.timeline_markers.new("Mine", frame=at)
    (camera := camera_at(covered, at)).keyframe_insert("location", frame=at)
    direct("lock the cut")
    before = shots()
    direct("lose the line about cats")
    assert shot.number not in shots() and camera not in [each.camera for each in covered.timeline_markers]
    direct("undo")
    assert shots() == before and covered.timeline_markers["Mine"].frame == at and camera_at(covered, at) == camera
    assert at in [key.co.x for key in curves_of(camera.animation_data.action)[0].keyframe_points]
    direct("undo")
    assert shots() == before and not any(each.is_locked for each in status().plan.shots)


def test_fixes_are_their_takes_and_outlive_another_actors_beat(scene):
    direct(f"{TWO}, nod. Action. {ONE}, wait six seconds. Then nod. Action.")
    bone = scene.objects[TWO].pose.bones["Head"]
    for frame, size in ((80, 2), (110, 3)):
        scene.frame_set(frame)
        bone.scale = (size,) * 3
        bone.keyframe_insert("scale")
        catch_up(scene)

    def keys():
        action = scene.objects[TWO].animation_data.action
        return action and [(key.co.x, round(key.co.y, 2)) for key in curves_of(action)[0].keyframe_points]

    assert keys() == (made := [(68, 1), (80, 2), (110, 3), (122, 1)])
    direct("lose the wait")
    direct("undo")
    assert keys() == made
    direct("take two")
    direct(f"{TWO}, wave. Action.")
    assert keys() is None
    direct("take one")
    assert keys() == made


def test_an_edited_caption_stays_with_its_own_saying_of_a_line(scene):
    direct('Say "Yes." Action. Say "No." Action. Say "Yes." Action.')
    max(strips_of(scene.sequence_editor), key=lambda each: each.frame_final_start).text = "YES!"
    ops.remove_direction(index=0)
    assert sorted(each.text for each in strips_of(scene.sequence_editor)) == ["No.", "YES!"]


@pytest.mark.parametrize(
    ("notes", "words"),
    [
        ("make the nod slower", "slow"),
        ("go to the nod|make that a bow", "bow"),
        ("character two|go to where he nods|make that a shrug", "shrug"),
        ("go to the nod|after that character two waves", "wave"),
        ("go to the nod|add a four second pause after that", "wait 4 seconds"),
        ('show me the cats line|change that line to "Dogs."', '"Dogs."'),
        ("make the wait five seconds", "wait 5 seconds"),
    ],
)
def test_notes_in_a_directors_words(covered, notes, words):
    for note in notes.split("|"):
        direct(note)
    assert beat(words) and "@" not in take_texts.current(covered).as_string()


def test_what_goes_with_a_walk_stays_at_its_start_when_it_is_reshaped(scene):
    direct("Place a chair here (0, -8). Walk to the chair. And wave. Then sit down. Action.")
    scene.frame_set(80)
    scene.objects[ONE].location.x += 2
    ops.replant_feet()
    assert beat("wave").start == 0 and sum("walk" in each.words for each in entries()) > 1
