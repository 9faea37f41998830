import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from voice_director.stage.rigs.mannequin import make_mannequin

ROOT = Path(__file__).parents[2]


def run(tool, *arguments):
    command = [sys.executable, ROOT / "tools" / tool, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)})


def shirts(path, columns):
    """How many pixels of each column of cells have the first actor's orange."""
    pixels = np.asarray(Image.open(path)).astype(int)
    return [part.sum() for part in np.array_split(pixels[..., 0] > 2 * pixels[..., 2] + 20, columns, axis=1)]


def test_a_clip_sheet_has_a_figure_in_every_column(tmp_path):
    assert run("clip_sheet.py", "walk", "--count", "3", "--out", tmp_path / "sheet.png").returncode == 0
    assert min(shirts(tmp_path / "sheet.png", 3)) > 500


def test_a_scene_sheet_follows_the_actor(scene, tmp_path):
    actor = make_mannequin(scene, "Knight", 1)
    for frame in (1, 50):
        actor.location.y = -frame
        actor.keyframe_insert("location", frame=frame)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    arguments = tmp_path / "scene.blend", "--out", tmp_path / "sheet.png", "--view", "side", "--frames", "1:50:49"
    assert "there are: Knight" in run("scene_sheet.py", *arguments, "--actor", "Rogue").stderr
    assert run("scene_sheet.py", *arguments).returncode == 0
    assert min(shirts(tmp_path / "sheet.png", 2)) > 500
