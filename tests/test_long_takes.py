"""Directions that are each within the limits, and that together or in this set are not."""

import bpy
import numpy as np
import pytest

from tests.takes import planner_for
from tests.test_limits import HOUR, refused
from voice_director.app.state.status import status
from voice_director.base import limits
from voice_director.base.errors import DirectorError
from voice_director.stage.data import take_texts
from voice_director.world.scenery import Prop, Scenery, Thing

FAR = Scenery(things=(Thing("Moon", np.full((1, 3, 3), 1e30)),), props=(Prop("Cup", (0, 1e30, 0), 0.1),))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("wave\nwalk slowly to here (9000, 9000)", f"line 2: .*{HOUR}"),
        ("@0 wander around here (9000, 9000)", f"line 1: .*{HOUR}"),
        ("walk for 3000 seconds\nwait 3000 seconds", f"line 2: .*{HOUR}"),
        ("walk to here (0, 900)\nwalk to here (0, 0)\n" * 20, rf"line \d: .*{HOUR}"),
        ("wave\nwalk to the moon", 'line 2: "moon" must be within 10 km'),
        ("pick up the cup", "line 1: .*within 10 km"),
    ],
    ids=lambda value: value[:20],
)
def test_what_can_be_foreseen_is_refused_before_it_is_planned(script, cause):
    planner_for("walk slowly", scenery=FAR)
    with refused(cause):
        planner_for(script, scenery=FAR)


def test_what_cannot_be_foreseen_stops_at_the_direction_that_passes_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "TAKE_SECONDS", 5)
    with pytest.raises(DirectorError, match=r"line \d: .*past 5 s"):
        planner_for("walk\n" * 100)


def test_a_take_cannot_be_directed_past_what_can_be_read_back(scene, add_on, monkeypatch):
    monkeypatch.setattr(limits, "DIRECTIONS", 2)
    bpy.ops.voice_director.direct(text="@0 nod. @1 bow")
    with pytest.raises(RuntimeError, match="limit of 2 directions"):
        bpy.ops.voice_director.direct(text="nod")


def test_a_live_walk_left_running_is_cut_at_the_limit(scene, add_on, screen, monkeypatch):
    monkeypatch.setattr(limits, "TAKE_SECONDS", 5)
    bpy.ops.voice_director.direct(text="walk")
    screen.play(10)
    assert take_texts.current(scene).as_string().endswith("@0 walk\n@5 cut\n") and "limit" in str(status().messages)
