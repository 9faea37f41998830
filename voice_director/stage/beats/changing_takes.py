"""Each take has its own beats, fixes and places for the animator's markers."""

import json

import bpy

from ..cameras.markers import their_markers
from .fixes import bring_fixes_out, put_fixes_by
from .ledger import change_ledgers

_MARKERS = "voice_director_markers"


def leave_take(scene: bpy.types.Scene, leaving: bpy.types.Text | None, coming: bpy.types.Text | None) -> None:
    change_ledgers(scene, leaving, coming)
    if leaving:
        put_fixes_by(scene, leaving)
        leaving[_MARKERS] = json.dumps({each.name: each.frame for each in their_markers(scene)})


def enter_take(scene: bpy.types.Scene, take: bpy.types.Text) -> None:
    """Once it has been staged."""
    bring_fixes_out(scene, take)
    frames, markers = json.loads(take.pop(_MARKERS, "{}")), their_markers(scene)
    for marker in (each for each in markers if sum(other.name == each.name for other in markers) == 1):
        marker.frame = frames.get(marker.name, marker.frame)
