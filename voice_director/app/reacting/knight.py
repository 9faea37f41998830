"""Brings the knight on."""

import bpy

from ...direction.acts import Cast, Direction, Select
from ...stage.data.making import is_the_takes
from ...stage.data.units import units_in
from ...stage.rigs.armour import make_knight
from ..directing import commands
from ..output.rendering import renderer
from ..take.open_take import open_take
from ..take.playback import playback

_APART = 1.5  # metres


def add_knight(scene: bpy.types.Scene) -> None:
    """He takes over a selected mannequin's role. A rig of the user's keeps its own, and he stands clear of it."""
    renderer().require_idle()
    playback().cut(scene)
    planner = open_take().production(scene).planner
    player, metre = planner.selected[0], units_in(scene)
    theirs = {
        e.name: e.matrix_world.translation.copy() for e in scene.objects if e.type == "ARMATURE" and not is_the_takes(e)
    }
    knight = make_knight(scene)
    knight.location = scene.cursor.location
    while any((knight.location - place).length < _APART * metre for place in theirs.values()):
        knight.location.x += _APART * metre / 2
    for layer in scene.view_layers:
        layer.update()
    open_take().forget()
    commands.give(scene, Direction(Select(knight.name) if player in theirs else Cast(knight.name, player)))
