import atexit
import importlib.util
import os
import sys
from pathlib import Path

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


def pytest_sessionfinish(session):
    """The bpy wheel can hang after Python has finished, so a process that used it leaves before then."""
    if "bpy" in sys.modules:
        session.config.add_cleanup(lambda: atexit.register(_leave, int(session.exitstatus)))


def _leave(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
