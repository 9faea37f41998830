import atexit
import importlib.util
import os
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Other people's capture, speech and scenes, kept beside the checkout and never in it."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return folder


@pytest.fixture(scope="session")
def judge(shared):
    """Measures a saved scene, knowing nothing of the code that made it."""
    spec = importlib.util.spec_from_file_location("measure", shared / "judge" / "measure.py")
    sys.modules["measure"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def rocketbox(shared, tmp_path_factory):
    """A folder of the catalogued clips."""
    from voice_director.motion.library.capture import entries_by_file

    folder = tmp_path_factory.mktemp("rocketbox")
    with tarfile.open(shared / "mocap" / "rocketbox" / "rocketbox.tar.xz") as archive:
        for member in (each for each in archive if Path(each.name).name in entries_by_file()):
            (folder / Path(member.name).name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    """Whatever the user has fetched must not change a test's result."""
    monkeypatch.setenv("VOICE_DIRECTOR_HOME", str(tmp_path / "downloads"))
    return tmp_path / "downloads"


@pytest.fixture
def scene():
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    return bpy.context.scene


@pytest.fixture
def add_on(scene):
    import voice_director

    voice_director.register()
    yield
    voice_director.unregister()


@pytest.fixture
def screen(scene, monkeypatch):
    """Stands in for a window: `play` lets time pass, a quarter of a second at a time."""
    import bpy

    from voice_director.app import viewports
    from voice_director.app.input import microphone
    from voice_director.app.take.playback import playback

    def play(seconds):
        for _ in range(round(seconds * 4)):
            if screen.playing:
                bpy.context.scene.frame_set(bpy.context.scene.frame_current + 6)
                playback().tick()

    screen = SimpleNamespace(playing=False, steps=[], play=play, wakes=[])
    monkeypatch.setattr(viewports, "window_of", lambda scene: True)
    monkeypatch.setattr(viewports, "show_camera", lambda scene: None)
    monkeypatch.setattr(viewports, "show_from_above", lambda scene, points: None)
    monkeypatch.setattr(viewports, "is_playing", lambda scene: screen.playing)
    monkeypatch.setattr(viewports, "set_playing", lambda scene, playing: setattr(screen, "playing", playing))
    monkeypatch.setattr(viewports, "push_undo", lambda scene, message: screen.steps.append(message))
    monkeypatch.setattr(microphone, "wake", screen.wakes.append)
    return screen


@pytest.fixture
def timers(monkeypatch):
    """Blender runs no timers without a window. This runs each once, and returns whether any is left."""
    import bpy

    registered = []

    def run():
        for timer in list(registered):
            if timer() is None and timer in registered:
                registered.remove(timer)
        return bool(registered)

    monkeypatch.setattr(bpy.app.timers, "register", lambda timer, **_: registered.append(timer))
    monkeypatch.setattr(bpy.app.timers, "unregister", registered.remove)
    monkeypatch.setattr(bpy.app.timers, "is_registered", registered.__contains__)
    return run


def pytest_sessionfinish(session):
    """The bpy wheel can hang after Python has finished, so a process that used it leaves before then."""
    if "bpy" in sys.modules:
        session.config.add_cleanup(lambda: atexit.register(_leave, int(session.exitstatus)))


def _leave(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
