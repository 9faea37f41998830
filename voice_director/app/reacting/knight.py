"""Brings the knight on."""

import bpy

from ...direction.acts import Cast, Direction
from ...reactions.lookout import role_of
from ...stage.rigs.armour import make_knight
from ..directing import commands
from ..output.rendering import renderer
from ..take.open_take import open_take
from ..take.playback import playback


def add_knight(scene: bpy.types.Scene) -> None:
    """He takes over the selected role."""
    renderer().require_idle()
    playback().cut(scene)
    planner = open_take().production(scene).planner
    role, knight = role_of(planner.selected[0], planner.casting), make_knight(scene)
    knight.location = scene.cursor.location
    for layer in scene.view_layers:
        layer.update()
    open_take().forget()
    commands.give(scene, Direction(Cast(knight.name, role)))
