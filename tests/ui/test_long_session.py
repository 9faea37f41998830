"""However long the directing goes on, the file holds nothing that no take needs."""

import random

import bpy
import numpy as np
import pytest
import soundfile

from voice_director.app.state import preferences
from voice_director.app.state.status import status

pytestmark = pytest.mark.usefixtures("add_on")

KINDS = ("cameras", "sounds", "objects", "meshes", "armatures", "materials", "curves", "collections", "actions")
PHRASES = "walk|run|turn left|wave|nod|stop|character one|character two|pick it up|side cam|close shot|look at him"


def direct(text):
    bpy.context.scene.frame_current += 12
    assert bpy.ops.voice_director.direct(text=text) == {"FINISHED"}


def orphans():
    """A material or a library action that is out of use is found again when next needed, so those do not pile up."""
    unused = [each for kind in KINDS if kind != "materials" for each in getattr(bpy.data, kind) if not each.users]
    return [each.name for each in unused]


def census():
    return {kind: len(getattr(bpy.data, kind)) for kind in KINDS}


def line(name, pitch):
    (folder := preferences.lines_folder()).mkdir(parents=True, exist_ok=True)
    soundfile.write(folder / f"{name}.flac", np.sin(np.arange(8000) / pitch) / 3, 16_000)
    return f'say "Hello." [{name}.flac]'


def session(number, directions, seed=0):
    """Fills take one and take two, and empties both."""
    dice = random.Random(seed)
    for take in ("take one", "take two"):
        direct(take)
        bpy.context.scene.frame_current = 1
        direct(line(f"first-{number}", 9))
        direct("character two")
        for _ in range(directions):
            direct(dice.choice(PHRASES.split("|")))
            if dice.random() < 0.3:
                direct("scratch that")
            assert not orphans()
        index = next(index for index, wording in enumerate(status().wordings) if "Hello" in wording)
        bpy.ops.voice_director.edit_direction(index=index, text=line(f"again-{number}", 7))
        assert not orphans()
    assert len(bpy.data.sounds) == 1
    for text in ("reset", "undo", "reset", "take one", "reset"):
        direct(text)
        assert not orphans(), text


def test_directing_undoing_and_changing_takes_leaves_nothing_behind(scene):
    left = []
    for number in range(2):
        session(number, directions=3)
        left.append(census())
    assert left[0] == left[1]
    assert (len(bpy.data.sounds), bpy.data.cameras[:]) == (0, [scene.camera.data])
