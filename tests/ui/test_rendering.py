"""Rendering from the viewport. With no window a render is done at once, so some tests hold it after its first steps."""

import bpy
import pytest

import voice_director
from tests.movies import settings_of
from voice_director.app.output import rendering
from voice_director.app.state.status import status
from voice_director.stage.data import take_texts
from voice_director.stage.rendering import animatic, storyboard


def direct(text):
    bpy.ops.voice_director.direct(text=text)


@pytest.fixture(autouse=True)
def add_on(scene, monkeypatch):
    monkeypatch.setattr(storyboard, "PANEL_PIXELS", 32)
    monkeypatch.setattr(animatic, "DRAFT_PIXELS", 32)
    monkeypatch.setattr(animatic, "DRAFT_DRAWINGS_A_SECOND", 0.05)
    voice_director.register()
    direct("nod")
    yield
    voice_director.unregister()


@pytest.fixture
def under_way(scene, tmp_path):
    scene.voice_director_boards.folder = str(tmp_path / "out")
    rendering.renderer().queue(scene, "animatic")
    rendering.renderer().step()
    assert status().rendering.step == "Drawing"
    return tmp_path / "out"


def test_each_render_is_a_new_version_beside_the_file(scene, tmp_path):
    with pytest.raises(RuntimeError, match=r"save the \.blend, or choose a folder"):
        direct("make the storyboard")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    (tmp_path / "a-Take-1-v01.mp4").write_text("handed over")
    scene.voice_director_boards.shot_list = True
    before = settings_of(scene)
    direct("render the board and render the animatic")
    assert settings_of(scene) == before and "render" not in take_texts.current(scene).as_string()
    written = sorted(path.name.removeprefix("a-Take-1-") for path in tmp_path.glob("a-*"))
    assert written == ["v01.csv", "v01.mp4", "v01.pdf", "v02.mp4"]
    assert (tmp_path / "a-Take-1-v01.mp4").read_text() == "handed over"


def test_a_direction_is_refused_until_the_render_is_cancelled(scene, under_way):
    with pytest.raises(RuntimeError, match="cancel render"):
        direct("wave")
    assert status().rendering and "wave" not in take_texts.current(scene).as_string()
    direct("cancel the render")
    direct("wave")
    assert not status().rendering and not list(under_way.iterdir())


@pytest.mark.parametrize("event", ["undo", "load", "edit"])
def test_a_change_under_a_render_cancels_it(scene, under_way, event):
    if event == "undo":
        bpy.ops.ed.undo_push(), bpy.ops.ed.undo_push(), bpy.ops.ed.undo()
    elif event == "load":
        bpy.ops.wm.read_homefile(use_empty=True)
    else:
        take_texts.current(scene).write("\nwave\n")
        rendering.renderer().step()
    assert not status().rendering and not list(under_way.iterdir())
