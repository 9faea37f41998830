"""Whatever a direction does to a seeded random take, taking it back restores Blender's own data."""

import os
import random

import bpy
import numpy as np
import pytest
import soundfile

from tests.takes import CAMERA, PHRASES, random_script
from voice_director.stage.data import take_texts
from voice_director.stage.data.compat import all_curves, strip_span, strips_of

OTHERS = (
    "place a cup here {}",
    "draw box (7, 7) (8, 9)",
    "place a chair here (-6, 6)",
    "character three",
    "cover this",
)


def rounded(values):
    return (np.round(np.array(values, dtype=float), 3) + 0.0).tolist()


def keys(action):
    return action and {
        (curve.data_path, curve.array_index): rounded([key.co for key in curve.keyframe_points])
        for curve in all_curves(action)
    }


def strips(track):
    return [
        (each.action.name, rounded([each.frame_start, each.frame_end, each.blend_in, each.scale, each.repeat]))
        for each in track.strips
    ]


def contents(scene):
    scene.frame_set(scene.frame_start)
    found = {"text": take_texts.current(scene).as_string(), "range": (scene.frame_start, scene.frame_end)}
    for kind in ("objects", "meshes", "armatures", "cameras", "sounds", "collections"):
        found[kind] = sorted(getattr(bpy.data, kind).keys())
    for action in bpy.data.actions:
        if action.get("voice_director") != "clip":  # The library's are kept for the next use.
            found["keys", action.name] = keys(action)
    for thing in scene.objects:
        found["place", thing.name] = rounded(thing.matrix_world)
        found["constraints", thing.name] = thing.constraints.keys()
        for track in thing.animation_data.nla_tracks if thing.animation_data else ():
            found["strips", thing.name, track.name] = strips(track)
    found["markers"] = sorted(
        (each.frame, each.name, each.camera and each.camera.name) for each in scene.timeline_markers
    )
    lines = strips_of(scene.sequence_editor) if scene.sequence_editor else ()
    found["lines"] = sorted((strip_span(each), each.type, each.name) for each in lines)
    return found


@pytest.mark.parametrize("seed", range(2 * int(os.environ.get("FUZZ_TIMES", "1"))))
def test_scratch_that_restores_the_scene(scene, add_on, tmp_path, seed):
    soundfile.write(sound := tmp_path / "line.flac", np.sin(np.arange(8000) / 9) / 3, 16_000)
    dice = random.Random(seed)
    bpy.ops.voice_director.direct(text=random_script(seed, length=3) + "\n@12 cut")
    for phrases in (PHRASES, CAMERA, OTHERS, [f'say "Hello." [{sound}]']):
        before = contents(scene)
        phrase = dice.choice([each for each in phrases if " and " not in each and " then " not in each])
        said = f"@{dice.uniform(0, 6):.1f} " + phrase.format(f"({dice.uniform(0, 5):.1f}, {dice.uniform(-5, 0):.1f})")
        bpy.ops.voice_director.direct(text=said)
        assert contents(scene) != before
        bpy.ops.voice_director.direct(text="scratch that")
        after = contents(scene)
        assert [key for key in before | after if before.get(key) != after.get(key)] == [], said
