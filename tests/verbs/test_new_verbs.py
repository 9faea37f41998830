"""A clip and a record are all that a new gesture or a new posture needs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

import voice_director
from tests.takes import built_in
from voice_director.base import files
from voice_director.maths.curves import placed
from voice_director.motion.library.derived_clips import held, played_backwards
from voice_director.motion.skeleton import MANNEQUIN

CLIPS = """
[clips.grovel]
file = "bow.bvh"
kind = "once"

[clips."flop down"]
file = "sit_down.bvh"
kind = "once"
anchored = true
"""
RECORDS = """
[postures.flopped]
from.standing = { there = "flop down" }

[verbs.flop]
kind = "posture"
words.say = ["flop", "take a load off"]
caption = "flop|s down"
ends_in = ["flopped"]

[verbs.grovel]
words.say = ["grovel", "bow and scrape"]
caption = "grovel|s"
face = "Sad"
"""


def run_with(folder, records, script):
    """The command, run from a copy of the data that has more records."""
    (folder / "voice_director").symlink_to(Path(voice_director.__file__).parent)
    for data in (files.GRAMMARS, files.MOTION_LIBRARY):
        shutil.copytree(data, folder / data.name)
    for name, more in (("built_in.toml", CLIPS), ("verbs.toml", records)):
        with (folder / "motion_library" / name).open("a", encoding="utf-8") as file:
            file.write(more)
    (folder / "take.txt").write_text(script)
    command = [
        sys.executable,
        "-m",
        "voice_director",
        "run",
        "take.txt",
        "--blend",
        "out.blend",
        "--shots",
        "shots.csv",
    ]
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONUTF8": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)


def test_a_made_up_gesture_and_posture_are_said_planned_staged_and_captioned(tmp_path):
    done = run_with(tmp_path, RECORDS, "Take a load off. Wait two seconds. Bow and scrape. Action.")
    assert done.returncode == 0, done.stderr
    captions = (tmp_path / "shots.csv").read_text(encoding="utf-8-sig")
    assert "ONE flops down" in captions and "grovels" in captions

    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    actor = bpy.data.objects["Character One"]
    strips = {strip.name: strip for track in actor.animation_data.nla_tracks for strip in track.strips}
    heights = []
    for name in ("Flop down held", "Grovel"):
        bpy.context.scene.frame_set(round((strips[name].frame_start + strips[name].frame_end) / 2))
        heights.append((actor.matrix_world @ actor.pose.bones["Hips"].head).z)
    assert heights == pytest.approx([0.135, 0.94], abs=0.03)
    assert (
        strips["Flop down held"].frame_start < strips["Flop down reversed"].frame_start < strips["Grovel"].frame_start
    )
    assert actor.children[0].data.shape_keys.key_blocks["Sad"].value == pytest.approx(1)


def test_a_mistake_in_a_verb_s_words_names_its_record(tmp_path):
    done = run_with(tmp_path, RECORDS.replace("bow and scrape", "bow [and scrape"), "wave")
    assert 'verbs.toml: in the verb “grovel”, the bracket "[" has no partner' in done.stderr


def joints(clip, root):
    return placed(MANNEQUIN.pose(clip.hips, clip.rotations)[0], root[:, None])


def test_a_reversed_clip_goes_back_the_way_that_it_came():
    there = built_in().clip("jump forward", MANNEQUIN)
    back = played_backwards(there)
    np.testing.assert_allclose(back.root[0], 0, atol=1e-9)
    np.testing.assert_allclose(
        placed(joints(back, back.root), there.root[-1]), joints(there, there.root)[::-1], atol=1e-9
    )


def test_a_held_pose_breathes_and_keeps_its_feet():
    there = built_in().clip("sit down", MANNEQUIN)
    loop = held(there)
    places = joints(loop, loop.root)
    np.testing.assert_allclose(places[[0, -1]], joints(there, there.root)[[-1, -1]], atol=1e-9)
    assert 0.003 < np.ptp(places, axis=0).max() < 0.02
    assert np.ptp(places[:, -8:], axis=0).max() == 0
