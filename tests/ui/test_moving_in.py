"""What 0.1.0 kept in the extension's folder moves to where an uninstall leaves it."""

import os
import shutil

import pytest

from voice_director.app.journal import journal_files
from voice_director.app.moving_in import move_in
from voice_director.app.state import preferences
from voice_director.app.state.status import status
from voice_director.base import files

pytestmark = pytest.mark.usefixtures("add_on")


@pytest.fixture
def old(tmp_path):
    return tmp_path / "extensions" / ".user" / "user_default" / "voice_director"


def fill(folder, held):
    for name, data in held.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_everything_moves_and_still_works(old, downloads):
    clip = (files.MOTION_LIBRARY / "built_in" / "bow.bvh").read_bytes()
    held = {"clips/curtsy.bvh": clip, "clips/forgotten/a.bvh": b"a", "lines/b.flac": b"b", "vosk/en/am/c": b"c"}
    fill(old, held := held | {"recovery/one/take-1.txt": b"wave\n", "mine.yaml": b"d"})
    os.utime(old / "recovery/one/take-1.txt", (1000, 1000))
    move_in(old)
    assert contents(downloads) == held and not old.exists()
    assert "curtsy" in preferences.library().taught
    assert [orphan.written for orphan in journal_files.orphans()] == [1000]
    assert preferences.typed_path(str(old / "vosk" / "en")) == downloads / "vosk" / "en"


def test_another_blenders_files_are_neither_replaced_nor_mixed_with_these(old, downloads):
    there = {"clips/a.bvh": b"there", "vosk/en/am": b"same"}
    fill(downloads, there)
    fill(old, {"clips/a.bvh": b"here", "clips/a.clip.toml": b"settings", "vosk/en/am": b"same"})
    move_in(old)
    assert contents(downloads) == there | {"clips/kept-1/a.bvh": b"here", "clips/kept-1/a.clip.toml": b"settings"}
    assert "kept-1" in status().messages[-1].text and not old.exists()


def test_a_failed_move_loses_nothing_and_is_finished_later(old, downloads, monkeypatch):
    def full(source, draft):
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    fill(old, held := {"clips/a.bvh": b"whole"})
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copy2", full)
        move_in(old)
    assert contents(old) == held and contents(downloads) == {} and "No space" in status().messages[-1].text
    move_in(old)
    assert contents(downloads) == held


def test_a_running_blenders_journal_waits(old, downloads):
    writer = journal_files.Writer()
    writer.write_script(1, "wave")
    old.mkdir(parents=True)
    (downloads / "recovery").rename(old / "recovery")
    move_in(old)
    assert len(list(old.rglob("take-1.txt"))) == 1 and not list(downloads.rglob("take-1.txt"))
    writer.remove()


def test_a_home_that_names_the_old_folder_means_the_usual_one(old, monkeypatch):
    monkeypatch.delenv("VOICE_DIRECTOR_HOME")
    usual = files.downloads_folder()
    monkeypatch.setenv("VOICE_DIRECTOR_HOME", str(old))
    assert files.downloads_folder() == usual
