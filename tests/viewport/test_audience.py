"""The knight before a film that stands in for the camera, in a real Blender."""

import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.audience import RED, SIZE, painted, projected, walking, write_film
from tests.viewport.studio import Studio

pytestmark = pytest.mark.viewport
ROOT = Path(__file__).parents[2]
EYE = "__import__(ADD_ON + '.app.reacting.eye', fromlist=['x']).eye()"
FRAME_IN = "__import__(ADD_ON + '.ui.reacting.preview', fromlist=['x']).frame_in"
PREVIEW = f"press(lambda _: {FRAME_IN}(bpy.context, {EYE}.look), {{}})"
VIEW = "viewport()['area'].width, viewport()['area'].spaces[0].lens"
STATE = f"take(), bpy.data.objects.keys(), bpy.data.scenes.keys(), {VIEW}"


@pytest.fixture
def studio(shared, tmp_path):
    for options in ([], ["--vision"]):
        subprocess.run(
            [sys.executable, ROOT / "tools/build_extension.py", "--output", tmp_path / "dist", *options], check=True
        )
    studio = Studio(shared / "rig", tmp_path, *(tmp_path / "dist").glob("*.zip"))
    yield studio
    studio.close()


def screen(studio, name):
    studio.settle()
    studio.screenshot(path := Path(os.environ.get("SCREENSHOTS", studio.folder)) / f"{name}.png")
    return cv2.imread(str(path)).astype(int)


def test_the_knight_greets_and_reflects_at_life_size_and_esc_gives_the_file_back(studio):
    visitor = walking(RED, (1, -3, 3), (3, 0, 3), (12, 0, 3), (14, 3, 3))
    film = write_film(studio.folder / "a.mp4", 16, lambda t: (painted(visitor(t)) * (0.3, 1, 0.5)).astype(np.uint8))
    studio.ask(f"setattr(preferences(), 'camera_source', 'FILM'), setattr(preferences(), 'camera_film', '{film}')")
    studio.operate("voice_director.add_knight")
    studio.operate("voice_director.camera")
    studio.until(f"{EYE}.look")

    studio.ask("press(lambda _: bpy.ops.voice_director.click_floor('EXEC_DEFAULT', width=2, depth=2), {})")
    left, bottom, width, height = studio.ask(PREVIEW)
    x, y = studio.ask("viewport()['region'].x, viewport()['window'].height - viewport()['region'].y")
    for across, down in (projected([(-1, 3, 0), (1, 3, 0), (1, 5, 0), (-1, 5, 0)])[0] + 0.5) / SIZE:
        studio.xdotool("mousemove", round(x + left + across * width), round(y - bottom - (1 - down) * height))
        studio.xdotool("click", 1)
    assert studio.ask(f"{EYE}.camera.is_placed and {EYE}.camera.mount.height") == pytest.approx(2, abs=0.1)

    before = studio.ask(STATE)
    studio.operate("voice_director.show")
    studio.until("any('Hello there' in line for line in take())")
    blue, green, red = screen(studio, "show").transpose(2, 0, 1)
    assert np.count_nonzero((green > 1.4 * red) & (green > 1.4 * blue) & (green > 60)) > 15_000  # the green room
    assert red[-25:-15, 14:18].min() > 180  # the sign
    assert studio.ask("pixel(0, 0, 0)[1] - pixel(0, 0, 1.125)[1]") == pytest.approx(450, abs=3)
    studio.keys("Delete", "Escape")
    assert studio.ask(STATE) == before

    studio.ask("setattr(bpy.context.preferences.filepaths, 'file_preview_type', 'SCREENSHOT')")
    studio.ask(
        f"press(lambda _: bpy.ops.wm.save_as_mainfile(filepath='{studio.folder}/a.blend', compress=False), {{}})"
    )
    assert b"TEST" not in (studio.folder / "a.blend").read_bytes()[:300]  # the thumbnail's block
    assert "Traceback" not in studio.log, studio.log
