import json
import os
import resource
import shutil
import time
from pathlib import Path

import bpy
import pytest

from tools.crash_trials import trials
from voice_director.app.journal import journal_files
from voice_director.app.journal.keeping import journal
from voice_director.app.recovery.offers import offers
from voice_director.app.state.status import status
from voice_director.stage.data import take_texts


@pytest.fixture
def kept(add_on, downloads, monkeypatch):
    monkeypatch.setattr(journal(), "is_on", True)
    return downloads / "recovery"


def direct(text):
    bpy.ops.voice_director.direct(text=text)


def script():
    return take_texts.current(bpy.context.scene).as_string()


def crash(kept):
    """Starts again, with the journal as it now is on disk."""
    shutil.copytree(kept, aside := kept.with_name("aside"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    shutil.copytree(aside, kept, dirs_exist_ok=True)
    offers().look()


def left(kept, name, take="@0 wave\n", days=0, **note):
    (folder := kept / name).mkdir(parents=True)
    take_texts = [{"number": 7, "name": "Take 3", "scenes": ["Scene"]}]
    (folder / "journal.json").write_text(
        json.dumps({"format": 1, "blend": "", "scene": "Scene", "takes": take_texts} | note)
    )
    (folder / "take-7.txt").write_text(take)
    os.utime(folder / "take-7.txt", (time.time() - days * 86400,) * 2)
    return folder


def test_a_killed_blender_loses_at_most_the_phrase_in_progress():
    assert [trial.faults for trial in trials(kills=2, seed=1, most_phrases=3)] == [[], []]


def test_a_script_leaves_nothing(add_on, downloads):
    direct("wave")
    assert not (downloads / "recovery").exists()


def test_a_living_journal_is_not_offered_and_only_a_real_save_ends_it(kept, tmp_path):
    direct("wave")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"), copy=True)
    assert [path.read_text() for path in kept.glob("*/take-*.txt")] == [script()]
    assert journal_files.orphans() == []
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    journal().keep_all(bpy.context.scene)
    assert not any(kept.iterdir())


def test_the_saved_take_stays_beside_the_recovered_one(kept, tmp_path):
    direct("wave")
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "shot.blend"))
    saved, on_disk = script(), path.read_bytes()
    direct("turn left")
    unsaved = script()
    crash(kept)
    bpy.ops.voice_director.recover()
    assert (bpy.data.texts["Take 1"].as_string(), script()) == (saved, unsaved)
    assert bpy.data.filepath == str(path) and path.read_bytes() == on_disk and not offers().orphans


def test_an_unsaved_set_and_two_scenes_come_back_beside_the_file(kept, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    image = bpy.data.images.new("Wall", 1, 1)
    image.source, image.filepath, image.use_fake_user = "FILE", "//wall.png", True
    other = bpy.data.scenes.new("Other")
    journal().copy_file(bpy.context.scene)
    direct("wave")
    bpy.context.window.scene = other
    direct("turn left")
    scripts = {scene.name: take_texts.current(scene).as_string() for scene in bpy.data.scenes}
    crash(kept)
    bpy.ops.voice_director.recover()
    assert {scene.name: take_texts.current(scene).as_string() for scene in bpy.data.scenes} == scripts
    assert bpy.context.scene.name == "Other" and Path(bpy.data.filepath) == tmp_path / "shot-recovered.blend"
    bpy.ops.wm.revert_mainfile()
    assert script() == scripts["Other"] and bpy.data.images["Wall"].filepath == "//wall.png"


def test_a_walk_that_the_crash_interrupted_is_not_cut_to_nothing(kept):
    left(kept, "a", "@1 walk\n")
    bpy.ops.voice_director.recover()
    direct("cut")
    assert float(script().splitlines()[-1].split()[0][1:]) > 3


def test_a_take_that_names_what_is_gone_is_still_reachable(kept):
    folder = left(kept, "a", "walk to the piano\n")
    with pytest.raises(RuntimeError, match="Text Editor"):
        bpy.ops.voice_director.recover()
    assert bpy.data.texts["Take 3"].as_string() == "walk to the piano\n" and folder.exists()
    bpy.ops.voice_director.discard_recovery()
    assert not folder.exists()


def test_a_torn_line_is_dropped_and_a_damaged_note_is_done_without(kept):
    (left(kept, "a", "@0 wave\n@1 turn left by 1") / "journal.json").write_text('{"format": 1, "bl')
    bpy.ops.voice_director.recover()
    assert script() == "@0 wave\n"


def test_a_newer_journal_is_refused_by_name_and_kept(kept):
    folder = left(kept, "a", days=99, format=2)
    with pytest.raises(RuntimeError, match="journal format 2"):
        bpy.ops.voice_director.recover()
    assert folder.exists()


def test_no_journal_expires(downloads):
    kept = downloads / "recovery"
    left(kept, "last", days=99)
    assert len(journal_files.orphans()) == 1
    for day in range(12):
        left(kept, f"{day:02}", days=day)
    names = [*(f"{day:02}" for day in range(12)), "last"]
    assert [orphan.folder.name for orphan in journal_files.orphans()] == names
    assert sorted(path.name for path in kept.iterdir()) == names


def test_a_full_disk_is_told_once_and_the_journal_catches_up(kept):
    direct("wave")
    before, told = resource.getrlimit(resource.RLIMIT_FSIZE), []
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(script()) + 3, before[1]))
    try:
        for phrase in ("turn left", "turn right"):
            direct(phrase)
            told.append(sum("not safe from a crash" in message.text for message in status().messages))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    direct("stop")
    assert told == [1, 0] and "turn right" in script()
    assert [path.read_text() for path in kept.glob("*/take-*.txt")] == [script()]
