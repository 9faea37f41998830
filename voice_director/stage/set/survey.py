"""The user's scene as plain data for the planner."""

import bpy

from ...world.pieces.wholes import sorted_out
from ...world.scenery import Role, Scenery
from .. import HOME, MARK
from ..data import take_texts
from ..data.evaluating import evaluated
from ..data.making import STANDS_FOR, is_the_takes, objects_in
from ..data.timeline import played_at
from ..rigs.find_actors import actors_in
from ..rigs.rig import Rig
from .members import named_pieces
from .pieces import read_pieces


def survey(scene: bpy.types.Scene, first_frame: int | None = None) -> Scenery:
    """With the set as it stands on a take's first frame. Leaves out what the take made, as it makes that again."""
    render, first_frame = scene.render, scene.frame_start if first_frame is None else first_frame
    evaluated(scene)
    rigs, unfit = actors_in(scene)
    roles, pieces = {rig.object.name: _role(rig) for rig in rigs}, named_pieces(scene)
    cube = startup_cube(scene) if take_texts.current(scene) is None else None
    pieces = {name: each for name, each in pieces.items() if each != cube or cube in objects_in(scene, "Obstacles")}
    things, props = sorted_out(read_pieces(scene, pieces, played_at(scene, first_frame)))
    return Scenery(
        fps=render.fps / render.fps_base,
        aspect=render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y),
        roles=roles,
        things=things,
        first_frame=first_frame,
        props=props,
        mannequins=tuple(o[STANDS_FOR] for o in scene.objects if o.type == "ARMATURE" and is_the_takes(o)),
        unfit=unfit,
    )


def startup_cube(scene: bpy.types.Scene) -> bpy.types.Object | None:
    """Blender's untouched default cube stands exactly where the first actor does, so the first take hides it."""
    cube = scene.objects.get("Cube")
    if bpy.data.filepath or not cube or cube.type != "MESH" or cube.hide_render or cube.modifiers:
        return None
    is_untouched = cube.matrix_basis.is_identity and [abs(p) for v in cube.data.vertices for p in v.co] == [1] * 24
    return cube if is_untouched else None


def _role(rig: Rig) -> Role:
    x, y, heading, z = [*(rig.object.get(HOME) or rig.place()), 0][:4]
    return Role(rig.body, x, y, heading, ours=rig.object.get(MARK) == "actor", z=z)
