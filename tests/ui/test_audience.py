"""The camera, the knight and the show, through the operators. The camera is a stand-in for OpenCV's capture."""

import threading
import time
from types import SimpleNamespace

import bpy
import cv2
import numpy as np
import pytest

from tests.audience import RED, painted, walking
from tests.ui.test_directing import direct, ends_at, take
from tests.ui.test_panel import drawn
from tests.ui.test_preferences import settings  # noqa: F401
from tests.waiting import wait_for
from voice_director.app.reacting import show as showing
from voice_director.app.reacting.eye import Eye, camera_file, eye
from voice_director.app.state.status import status
from voice_director.stage.data import take_texts
from voice_director.stage.rigs.armour import make_knight
from voice_director.tracking import sources, watcher
from voice_director.tracking.seen import Seen
from voice_director.ui.reacting.audience import VOICE_DIRECTOR_PT_audience
from voice_director.ui.reacting.operators import driver

pytestmark = pytest.mark.usefixtures("settings")
ops = bpy.ops.voice_director


@pytest.fixture
def device(monkeypatch, tmp_path):
    """Somebody walks in, one step for each picture that is tracked, however slow the machine."""
    device = SimpleNamespace(opens=True, gives=True, open=[], threads=set(), seconds=0)
    arriving = walking(RED, (0.5, -3, 3), (2.5, 1, 3), (9999, 1, 3))

    class Capture:
        def __init__(self, number):
            self.number = number
            device.open.append(number)

        def isOpened(self):
            return device.opens

        def set(self, *_):
            return True

        def grab(self):
            device.threads.add(threading.current_thread())
            time.sleep(1 / watcher.RATE)
            return device.gives

        def retrieve(self):
            device.seconds += 0.1
            return True, painted(arriving(device.seconds))

        def release(self):
            device.open.remove(self.number)

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(sources, "DEVICES", tmp_path)
    return device


def said():
    return " ".join(each.text for each in status().messages)


def test_the_camera_is_off_until_asked_for_works_on_a_thread_and_stores_no_picture(window, device, tmp_path, downloads):
    direct("greet whoever comes near")
    window.play(1)
    assert not device.threads and not eye().is_on
    direct("the visitor is the camera")
    wait_for(lambda: eye().people and device.seconds > 3)
    window.play(2)
    assert any("Hello there" in line for line in take()) and threading.main_thread() not in device.threads
    assert eye().environment.shape == (256, 512, 3)
    assert any(each.options.get("text") == "Turn Off" for each in drawn(VOICE_DIRECTOR_PT_audience))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert not bpy.data.images and not eye().is_on and not device.open
    assert not [each for each in downloads.rglob("*") if each.suffix in (".png", ".jpg", ".mp4")]


@pytest.mark.parametrize(
    ("exists", "allowed", "cause"), [(False, True, "no camera 0"), (True, False, "denied"), (True, True, "busy")]
)
def test_a_camera_that_will_not_open_says_why(device, tmp_path, monkeypatch, exists, allowed, cause):
    device.opens = False
    monkeypatch.setattr(sources.os, "access", lambda *_: allowed)
    if exists:
        (tmp_path / "video0").touch()
    ops.camera()
    wait_for(lambda: eye().poll() or not eye().is_on)
    assert cause in said() and not device.open


def test_a_camera_that_is_unplugged_says_so_and_the_take_goes_on(window, device, monkeypatch):
    ops.camera()
    direct("greet whoever comes near")
    wait_for(lambda: eye().people)
    window.play(2)
    before, device.gives = take(), False
    monkeypatch.setattr(watcher, "SILENCE", 0.2)
    wait_for(lambda: eye().poll() or not eye().is_on)
    window.play(1)
    assert "stopped giving pictures" in said() and not device.open and not eye().people
    assert take() == before and window.playing


def test_a_mirror_has_a_camera_of_its_own(settings, device):  # noqa: F811
    settings.reflections, settings.mirror_camera = "MIRROR", 2
    ops.camera()
    wait_for(lambda: eye().environment is not None and eye().look)
    assert sorted(device.open) == [0, 2] and eye().look.environment is None
    ops.camera()
    assert not device.open


def test_the_cameras_place_and_its_calibration_are_kept_together(shared):
    ops.place_camera(height=1.2, tilt=10)
    ops.calibrate_from_files(directory=str(shared / "video" / "stereo"))
    kept = Eye().camera
    assert "reprojection error 0.2" in said() and kept.calibration and (kept.mount.height, kept.mount.tilt) == (1.2, 10)
    camera_file().write_text("{")
    with pytest.raises(RuntimeError, match="not JSON"):
        ops.camera()
    assert camera_file().read_text() == "{" and not eye().is_on


def test_the_knights_plates_are_rigid_and_go_with_his_bones(scene):
    ops.add_knight()
    direct("Walk to here (2, -2). Then bow. Action.")
    knight = scene.objects["Knight"]
    plates = [each for each in knight.children if each.parent_type == "BONE" and each.type == "MESH"]
    scene.frame_set(scene.frame_end - 30)
    assert len(plates) > 15 and [*status().plan.actors] == ["Knight"]
    for plate in plates:
        bone, middle = (
            knight.pose.bones[plate.parent_bone],
            np.mean([plate.matrix_world @ v.co for v in plate.data.vertices], axis=0),
        )
        assert np.linalg.norm(middle - knight.matrix_world @ bone.center) < 0.15 and not plate.modifiers
        assert plate.matrix_world.to_scale()[:] == pytest.approx([1, 1, 1], abs=1e-3)


def census():
    kinds = (
        "scenes",
        "objects",
        "collections",
        "meshes",
        "actions",
        "texts",
        "materials",
        "armatures",
        "lights",
        "worlds",
    )
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def run_show(window, seconds, each_second=lambda _: None):
    scene = showing.show().begin(bpy.context.scene, driver())
    bpy.context.window.scene = scene
    for quarter in range(seconds * 4):
        showing.show().tick(driver())
        window.play(0.25)
        if quarter % 4 == 0:
            each_second(quarter // 4)


def test_a_show_does_not_grow_greets_nobody_twice_and_leaves_the_file_as_it_was(scene, window, monkeypatch):
    monkeypatch.setattr(showing, "RENEWAL", (4, 8, 12))
    monkeypatch.setattr(Eye, "turn_on", lambda self: None)
    ops.add_knight()
    direct("Walk to here (1, 1). Action.")
    direct("the visitor is the camera")
    before, script, sizes, greetings = census(), take(), [], [False]

    def each_second(seconds):
        monkeypatch.setattr(Eye, "people", [Seen(seconds // 10 + 1, seconds // 10 % 3 - 1, 3)])
        sizes.append((len(take()), len(bpy.data.actions), len(bpy.data.objects)))
        greetings.append(any("Hello" in line for line in take()))

    run_show(window, 60, each_second)
    steps = len(window.steps)
    for words in ("take one", "cut", "wave", "stop greeting", "reset"):  # An audience cannot direct.
        direct(words)
    assert window.playing and driver().keeps_rolling and len(window.steps) == steps
    assert take_texts.current(bpy.context.scene) != take_texts.current(scene)
    assert np.count_nonzero(np.diff(np.array(greetings, int)) == 1) == 6
    assert np.all(np.max(sizes[30:], axis=0) <= np.max(sizes[:30], axis=0) + 1)
    showing.show().end()
    assert bpy.context.scene == scene and census() == before and take() == script


def test_a_game_goes_on_while_the_shows_take_is_renewed(window, monkeypatch):
    monkeypatch.setattr(showing, "RENEWAL", (3, 3, 6))
    monkeypatch.setattr(Eye, "turn_on", lambda self: None)
    direct("the visitor is the camera")
    direct("play tic tac toe")
    squares, lines = [(3, 3), (0, 3), (-1, 4), (1, 3), (0, 2), (-1, 2)], set()

    def each_second(seconds):
        monkeypatch.setattr(Eye, "people", [Seen(1, *squares[min(seconds // 5, 5)])])
        lines.update(take())

    run_show(window, 32, each_second)
    script = take_texts.current(bpy.context.scene).as_string()
    assert (script.count("chalk cross"), script.count("chalk nought")) == (5, 4) and any("A draw" in e for e in lines)
    showing.show().end()


def test_a_cut_just_after_the_last_step_loses_none_of_the_path(scene, window, monkeypatch):
    monkeypatch.setattr(Eye, "turn_on", lambda self: None)
    direct("the visitor is the camera")
    direct("follow me")
    for quarter in range(17):
        monkeypatch.setattr(Eye, "people", [Seen(1, max(quarter - 8, 0) / 4, 6 - min(quarter, 8) / 4)])
        window.play(0.25)
    window.play(0.5)
    direct("cut")
    assert ends_at() == pytest.approx([-2, -4], abs=0.3) and "Mark 3" in scene.objects


def test_a_show_keeps_a_rig_of_the_users_as_the_visitor(scene, window):
    make_knight(scene).location = 0, -2, 0
    direct("the visitor is the knight")
    direct("character two, greet whoever comes near")
    run_show(window, 3)
    assert any("Hello there" in line for line in take())
    showing.show().end()
    assert driver().visitor.name == "Knight"


def test_a_knight_stands_clear_of_a_selected_rig_and_is_directed_next(scene):
    make_knight(scene).name = "Anna"
    direct("Anna")
    ops.add_knight()
    assert status().selected == ("Knight",) and scene.objects["Knight"].location.length >= 1.5
