"""No output loses a file that we did not write."""

import io
import os
import shutil
import sys
import tempfile
from pathlib import Path

import bpy
import pytest

from voice_director.app.state.status import status
from voice_director.base import files
from voice_director.base.delivering import delivered
from voice_director.base.errors import DirectorError
from voice_director.cli import main
from voice_director.motion.library import teaching
from voice_director.motion.library.clip_settings import Settings
from voice_director.stage.rendering import animatic, storyboard

NAMES = {"blend": "a.blend", "xaml": "a.xaml", "board": "a.pdf", "shots": "a.csv", "video": "a.mp4", "edit": "a.otio"}
ALL = " ".join(f"--{option} {name}" for option, name in NAMES.items())


@pytest.fixture
def out(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def run(out, monkeypatch, capfd):
    monkeypatch.setattr(storyboard, "PANEL_PIXELS", 32)
    monkeypatch.setattr(animatic, "DRAFT_PIXELS", 32)
    monkeypatch.setattr(animatic, "DRAFT_DRAWINGS_A_SECOND", 0.05)

    def run(options, script="Nod.", code=0, source="../a.txt"):
        Path(source).write_text(script)
        assert main(["run", source, *options.split()]) == code
        return capfd.readouterr().err

    return run


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def deliver(path, data):
    with delivered(path) as draft:
        draft.write_bytes(data)


def test_every_output_keeps_a_strangers_file_and_replaces_its_own_quietly(run, out):
    theirs = {name: name.encode() for name in (*NAMES.values(), "a.blend1", "a-kept.pdf")}
    for name, data in theirs.items():
        (out / name).write_bytes(data)
    assert run(ALL).count("is kept as") == len(NAMES)
    first = contents(out)
    assert run(ALL, "Wave.") == ""
    assert contents(out).keys() == first.keys() and contents(out)["a.xaml"] != first["a.xaml"]
    assert set(theirs.values()) <= set(contents(out).values())


def test_a_set_that_is_also_the_output_is_kept_as_it_was(run, out, scene):
    bpy.ops.wm.save_as_mainfile(filepath=str(out / "my.blend"), copy=True)
    theirs = (out / "my.blend").read_bytes()
    assert "my-kept.blend" in run("--scene my.blend --blend my.blend")
    first = (out / "my.blend").read_bytes()
    assert run("--scene my.blend --blend my.blend") == ""
    assert contents(out).keys() == {"my.blend", "my.blend1", "my-kept.blend"}
    assert (contents(out)["my-kept.blend"], contents(out)["my.blend1"]) == (theirs, first)


def test_an_edited_output_is_the_users(out):
    deliver(out / "a.csv", b"ours")
    (out / "a.csv").write_bytes(b"ours, edited")
    deliver(out / "a.csv", b"new")
    assert contents(out) == {"a.csv": b"new", "a-kept.csv": b"ours, edited"}


def test_an_edited_edit_list_keeps_its_media(run, out):
    run("--edit a.otio")
    (out / "a.otio").write_text((out / "a.otio").read_text().replace("Picture", "My cut"))
    media = contents(out / "a-media")
    run("--edit a.otio", "Wave.")
    assert "My cut" in (out / "a-kept.otio").read_text() and contents(out / "a-media") == media


def test_a_board_is_known_by_its_own_checksum_unless_annotated(run, out, downloads):
    run("--board a.pdf")
    shutil.rmtree(downloads)
    assert run("--board a.pdf", "Wave.") == ""
    (out / "a.pdf").write_bytes(annotated := (out / "a.pdf").read_bytes().replace(b"/Title (a)", b"/Title (b)"))
    run("--board a.pdf")
    assert (out / "a-kept.pdf").read_bytes() == annotated


@pytest.mark.parametrize("option", NAMES)
def test_a_read_only_file_is_refused(run, out, option):
    (path := out / NAMES[option]).write_bytes(b"theirs")
    path.chmod(0o444)
    assert "read-only" in run(ALL, code=1)
    assert contents(out) == {path.name: b"theirs"}


def test_a_read_only_panel_or_shot_stays(run, out):
    run("--panels p --edit a.otio")
    locked = {path: path.read_bytes() for path in (*out.glob("p/*"), *out.glob("a-media/*"))}
    for path in locked:
        path.chmod(0o444)
    run("--panels p --edit a.otio", "Wave.")
    assert {path: path.read_bytes() for path in locked} == locked


def test_links_are_written_through(run, out, tmp_path):
    (real := tmp_path / "real").mkdir()
    (real / "a.blend").write_bytes(b"theirs")
    for name in NAMES.values():
        (out / name).symlink_to(real / name)
    run(ALL)
    assert all((out / name).is_symlink() for name in NAMES.values())
    assert contents(real).keys() == {*NAMES.values(), "a-kept.blend"} and contents(real)["a-kept.blend"] == b"theirs"


def test_a_link_to_itself_or_to_a_pipe_is_refused(out):
    (out / "loop").symlink_to("loop")
    os.mkfifo(out / "pipe")
    (out / "link").symlink_to("pipe")
    for name in ("loop", "link"):
        with pytest.raises(DirectorError, match="cannot be written"):
            deliver(out / name, b"new")
    assert (out / "pipe").is_fifo()


def test_a_rewritten_file_keeps_its_permissions(out):
    deliver(out / "a", b"one")
    (out / "a").chmod(0o600)
    deliver(out / "a", b"two")
    assert (out / "a").stat().st_mode & 0o777 == 0o600


def test_a_file_that_the_script_imports_is_refused(run, out):
    moves = '<AnimItem DEF="hi"><AnimHigh>wave</AnimHigh></AnimItem>'
    (out / "moves.xaml").write_text(moves)
    script = '<AnimItem><AnimImport src="moves.xaml"/></AnimItem>'
    assert "would write over" in run("--xaml moves.xaml", script, code=1, source="main.xaml")
    assert (out / "moves.xaml").read_text() == moves


def test_a_library_that_the_set_links_is_refused(run, out, scene):
    bpy.data.libraries.write(str(out / "lib.blend"), {bpy.data.objects.new("Linked", None)})
    with bpy.data.libraries.load(str(out / "lib.blend"), link=True) as (_, wanted):
        wanted.objects = ["Linked"]
    scene.collection.objects.link(wanted.objects[0])
    bpy.ops.wm.save_as_mainfile(filepath=str(out / "set.blend"), copy=True)
    before = contents(out)
    assert "would write over" in run("--scene set.blend --blend lib.blend", code=1)
    assert contents(out) == before


@pytest.mark.parametrize(("operator", "ending"), [("export_take", "txt"), ("export_xaml", "xaml")])
def test_the_viewports_exports_keep_a_strangers_file(add_on, out, operator, ending):
    (out / f"a.{ending}").write_bytes(b"theirs")
    for text, notes in ("nod", 1), ("wave", 0):
        bpy.ops.voice_director.direct(text=text)
        getattr(bpy.ops.voice_director, operator)(filepath=str(out / f"a.{ending}"))
        assert sum("is kept as" in each.text for each in status().messages) == notes
    assert len(contents(out)) == 2 and contents(out)[f"a-kept.{ending}"] == b"theirs"


def test_teaching_over_a_linked_clip_leaves_its_file(out, tmp_path):
    clips = files.MOTION_LIBRARY / "built_in"
    shutil.copy(clips / "bow.bvh", tmp_path)
    (out / "curtsy.bvh").symlink_to(tmp_path / "bow.bvh")
    teaching.teach(out, "curtsy", text := (clips / "nod.bvh").read_text(), Path("nod.bvh"), Settings())
    assert (out / "curtsy.bvh").read_text() == text
    assert (tmp_path / "bow.bvh").read_bytes() == (clips / "bow.bvh").read_bytes()


def test_a_folder_that_appears_during_a_render_keeps_its_files(out):
    with files.written_into(out / "panels") as drafts:
        (drafts / "ours").write_bytes(b"ours")
        (out / "panels").mkdir()
        (out / "panels" / "theirs").write_bytes(b"theirs")
    assert contents(out / "panels") == {"ours": b"ours", "theirs": b"theirs"}


def test_no_output_is_born_in_a_private_folder(run, out, tmp_path, monkeypatch):
    """On Windows a file keeps the permissions of the folder that it was made in."""
    private = []

    def checked(rename):
        def move(source, target):
            folders = [each for each in Path(source).absolute().parents if tmp_path in each.parents]
            private.extend(each for each in folders if each.stat().st_mode & 0o777 != out.stat().st_mode & 0o777)
            rename(source, target)

        return move

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, checked(getattr(os, name)))
    run(f"{ALL} --panels p")
    assert private == []


@pytest.mark.parametrize("is_console", [True, False])
def test_any_name_is_printed_to_a_western_stream(out, monkeypatch, is_console):
    class Stream(io.BytesIO):
        def isatty(self):
            return is_console

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := Stream(), "cp1252", write_through=True))
    (out / "a.txt").write_text('Say "안녕, José."', encoding="utf-8")
    assert main(["check", "a.txt"]) == 0
    expected = "안녕, José.".encode("cp1252" if is_console else "utf-8", "backslashreplace")
    assert expected in printed.getvalue()
