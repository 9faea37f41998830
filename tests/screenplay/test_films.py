"""Screenplays staged in Blender, handed over, and imported again."""

import csv
import json

import bpy
import numpy as np
import pytest
from pypdf import PdfReader

from tests.playback import watch
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.app.take.open_take import open_take
from voice_director.cli import main
from voice_director.screenplay.files.document import Scene
from voice_director.screenplay.plain_set import _BY_A_WALL, Piece, plain_set
from voice_director.screenplay.steps import Reading
from voice_director.stage.data import take_texts
from voice_director.stage.data.evaluating import evaluated
from voice_director.stage.film.film_scenes import film_scenes
from voice_director.stage.film.shared_sets import build_set
from voice_director.stage.rendering import animatic, storyboard
from voice_director.stage.rigs.mannequin import make_mannequin

CUP = (0.66, 0.74, 1.06, 1.14, 0.75, 0.85)  # on the table, far from its origin
FILM = """Title: Tea

INT. KITCHEN - DAY

ANN sits at the table. The kettle sulks.

BO enters.

BO
Morning.

CLOSE ON Ann.

ANN
Is it?

EXT. GARDEN - DAY

NARRATOR (V.O.)
It was.

INT. KITCHEN - LATER

Bo waves.
"""


def staged(tmp_path, text, *options):
    (script := tmp_path / "film.fountain").write_text(text)
    assert main(["run", str(script), "--blend", str(tmp_path / "film.blend"), *map(str, options)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "film.blend"))
    return [scene for scene, _ in film_scenes()]


def rigs_in(scene):
    return sorted(thing.name.partition(".")[0] for thing in scene.objects if thing.type == "ARMATURE")


def test_a_film_is_staged_and_handed_over_whole(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(storyboard, "PANEL_PIXELS", 48)
    monkeypatch.setattr(animatic, "DRAFT_PIXELS", 64)
    monkeypatch.setattr(animatic, "DRAFT_DRAWINGS_A_SECOND", 0.2)
    outputs = {"--board": "f.pdf", "--shots": "f.csv", "--video": "f.mp4", "--edit": "f.otio"}
    first, garden, later = staged(
        tmp_path, FILM, "--burn-in", *(w for k, v in outputs.items() for w in (k, tmp_path / v))
    )
    assert "line 5): not staged: The kettle sulks." in capfd.readouterr().err
    assert bpy.context.scene == first and [*map(rigs_in, (first, garden, later))] == [["Ann", "Bo"], [], ["Bo"]]
    played = watch(first, [first.frame_start, first.frame_end])
    assert played["Ann", "Hips"][0, 2] < 0.7  # She is found sitting.
    assert played["Bo", "Hips"][0, 0] < first.objects["Walls"].bound_box[0][0] < played["Bo", "Hips"][1, 0]
    assert "enter  #! line: 7" in take_texts.current(first).as_string()
    assert first.objects["Table"] == later.objects["Table"]
    bodies = [next(each for each in scene.objects if each.name.startswith("Bo Body")) for scene in (first, later)]
    assert bodies[0].data.materials[0] == bodies[1].data.materials[0]
    words = " ".join(page.extract_text() for page in PdfReader(tmp_path / "f.pdf").pages)
    assert all(each in words for each in ("INT. KITCHEN - LATER", "[The kettle sulks.]", "NARRATOR (V.O.)", "3/1.1"))
    assert "in frame" not in words.replace("Nobody is in frame", "") and "waits" not in words
    rows = list(csv.DictReader((tmp_path / "f.csv").read_text(encoding="utf-8-sig").splitlines(True)))
    assert [row["In"] for row in rows[1:]] == [row["Out"] for row in rows[:-1]] and rows[0]["In"] == "00:00:00:00"
    assert next(row for row in rows if "Is it?" in row["Dialogue"])["Size"] == "CU"
    clips = json.loads((tmp_path / "f.otio").read_text())["tracks"]["children"][0]["children"]
    frames = sum(scene.frame_end + 1 - scene.frame_start for scene in (first, garden, later))
    assert sum(each["source_range"]["duration"]["value"] for each in clips) == frames
    assert bpy.data.movieclips.load(str(tmp_path / "f.mp4")).frame_duration == frames


def test_talkers_face_one_another_and_dual_lines_overlap(scene, add_on, tmp_path):
    (path := tmp_path / "a.fountain").write_text("INT. HALL\n\nANN\nAfter you, then.\n\nBO ^\nNo, after you.\n")
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    open_take().production(film_scenes()[0][0])
    one, other = status().plan.lines
    assert one.start == other.start
    (ax, ay, heading), (bx, by, _) = (each.root.at(0) for each in status().plan.actors.values())
    assert 1 < np.hypot(bx - ax, by - ay) < 1.8 and np.cos(np.arctan2(bx - ax, ay - by) - heading) > 0.8


def test_a_new_draft_restages_only_what_has_changed(scene, add_on, tmp_path):
    (path := tmp_path / "a.fountain").write_text(draft := "INT. HALL\n\nAnn waves.\n\nINT. LOFT\n\nAnn nods.\n")
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    hall, loft = (each for each, _ in film_scenes())
    take_texts.current(loft).from_string(take_texts.current(loft).as_string().replace("nod", "bow"))
    path.write_text("INT. SHED\n\nAnn yawns.\n\n" + draft.replace("waves", "shrugs"))
    bpy.ops.voice_director.import_take(filepath=str(path))
    scenes = film_scenes()
    assert [entry.heading for _, entry in scenes] == ["INT. SHED", "INT. HALL", "INT. LOFT"]
    assert scenes[2][0] == loft and "bow  #! line: 11" in take_texts.current(loft).as_string()
    assert "shrug" in take_texts.current(scenes[1][0]).as_string()
    assert hall.name.startswith("Earlier") and "wave" in take_texts.current(hall).as_string()


def test_the_users_set_and_rigs_are_used_and_left_as_they_were(scene, tmp_path):
    scene.collection.children.link(build_set("mine", [Piece("Old Bench", *_BY_A_WALL["bench"], (3, 2))]))
    for name in ("RIG-ann", "Extra"):
        make_mannequin(scene, name, 5)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    text = "INT. A\n\nAnn sits on the bench. Bo climbs the ladder and nods.\n\nINT. B\n\nAnn waves.\n"
    first, second = staged(tmp_path, text, "--scene", tmp_path / "set.blend")
    assert (rigs_in(first), rigs_in(second)) == (["Bo", "RIG-ann"], ["RIG-ann"])
    ann = next(each.name for each in first.objects if each.name.startswith("RIG-ann") and each.type == "ARMATURE")
    assert watch(first, [first.frame_start])[ann, "Hips"][0, :2] == pytest.approx([3, 2], abs=0.7)
    assert bpy.data.objects["RIG-ann"].animation_data is None and "Walls" not in bpy.data.objects


def test_a_chosen_scene_of_a_renumbered_draft_leaves_the_others_in_the_film(scene, add_on, tmp_path):
    (path := tmp_path / "a.fountain").write_text(draft := "INT. HALL\n\nAnn waves.\n\nINT. LOFT\n\nAnn nods.\n")
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    bpy.context.window.scene = film_scenes()[0][0]
    path.write_text("INT. SHED\n\nAnn yawns.\n\n" + draft.replace("nods", "lies on the bed"))
    bpy.ops.voice_director.import_screenplay(filepath=str(path), scenes="1")
    assert [each.name for each, _ in film_scenes()] == ["01 INT. SHED", "02 INT. HALL", "03 INT. LOFT"]
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    loft = film_scenes()[2][0]
    bed, walls = (next(e for e in loft.objects if e.name.startswith(name)) for name in ("Bed", "Walls"))
    assert bed.location.y + 1 < max(vertex.co.y for vertex in walls.data.vertices)


def test_each_scene_has_its_own_door_and_props_and_the_users_take_keeps_its_own(scene, add_on, tmp_path):
    room = Reading(Scene("1", "INT. KITCHEN", 1, ()))
    scene.collection.children.link(build_set("mine", [*plain_set([room]), Piece("Cup", [CUP], (1, 1, 1))]))
    make_mannequin(scene, "Ann", 1)
    bpy.ops.voice_director.direct(text="Ann, pick up the cup, then open the door. Action.")

    def at_the_end(shown, name):
        shown.frame_set(shown.frame_end)
        thing = next(each for each in shown.objects if each.name.partition(".")[0] == name)
        return np.array(thing.evaluated_get(evaluated(shown)).matrix_world)

    before = [at_the_end(scene, name) for name in ("Cup", "Door")]
    (path := tmp_path / "a.fountain").write_text("INT. A\n\nAnn opens the door.\n\nINT. B\n\nAnn waves.\n")
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    assert np.allclose([at_the_end(scene, name) for name in ("Cup", "Door")], before, atol=1e-4)
    opened, shut = (at_the_end(each, "Door") for each, _ in film_scenes())
    assert abs(opened - shut).max() > 0.5 and np.allclose(shut, scene.objects["Door"].matrix_basis, atol=1e-4)


def test_a_scene_follows_furniture_that_was_moved_in_another(scene, add_on, tmp_path):
    (path := tmp_path / "a.fountain").write_text("INT. HALL\n\nAnn goes to the table.\n\n" * 2)
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    second = film_scenes()[1][0]
    second.objects["Table"].location = (-1.5, -2, 0)
    catch_up(second)
    (x, y, _), *_ = (each.root.final for each in status().plan.actors.values())
    assert np.hypot(x + 1.5, y + 2) < 1.4


def test_a_prop_that_is_handed_over_comes_in_with_its_giver(scene, add_on, tmp_path):
    (path := tmp_path / "a.fountain").write_text("INT. HALL\n\nAnn nods. Bo enters. Bo hands Ann an envelope.\n")
    bpy.ops.voice_director.import_screenplay(filepath=str(path))
    open_take().production(film_scenes()[0][0])
    plan = status().plan
    (holds,) = (each.holds for each in plan.props)
    bo, ann = (next(hold for name, hold in holds.items() if name.startswith(who)) for who in ("Bo", "Ann"))
    assert bo.at(plan.opens)[0] == ann.final[0] == 1
