"""Shows the set a storey at a time: cut away at head height for blocking, and with what has been understood of it."""

import bpy
import numpy as np

from ...base.errors import DirectorError
from ...direction.nouns import Kind
from ...stage.data.units import units_in
from ...stage.edits.handles import fingerprint, layout
from ...stage.set.sorting import declare
from ...stage.set.survey import survey
from ...world import summary
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.place import Place
from ...world.scenery import Point, Scenery
from .. import viewports
from ..state.scene_flags import mode
from ..state.session import Part, part
from ..state.status import SetShapes, redraw, status


class SetView(Part):
    def __init__(self) -> None:
        self._made_from: object = None
        self._cut: float | None = None

    def drop_stale(self) -> None:
        self._made_from = None

    def refresh(self, scene: bpy.types.Scene) -> None:
        is_blocking = mode(scene) == "Block" and not viewports.is_through_camera(scene)
        if not (is_blocking or status().shows_set):
            self._made_from, status().set_shapes = None, None
            self._cut_at(scene, None)
            return
        here = standpoint()
        made_from = scene.name, fingerprint(scene).split()[1], layout(scene), here, is_blocking, status().shows_set
        if made_from == self._made_from:
            return
        self._made_from, scenery, head = made_from, _scenery(scene), here.z + CLEARANCE.overhead
        is_cut = (is_blocking or status().storey is not None) and any(
            each.solid and each.bounds[1, 2] > head for each in scenery.things
        )
        shapes = SetShapes(summary.walls_at(scenery.things, head - 0.02) if is_cut else np.zeros((0, 3)))
        if status().shows_set:
            ground, top = Ground(scenery.things), head if is_cut else np.inf
            shapes.cells = {name: at[at[:, 2] < top] for name, at in summary.ground_cells(ground, here).items()}
            low = here.z - 0.5 if is_cut else -np.inf
            shapes.labels = [each for each in summary.labels_of(scenery, ground) if low < each.bounds[0, 2] < top]
        status().set_shapes = shapes
        self._cut_at(scene, head if is_cut else None)
        redraw()

    def _cut_at(self, scene: bpy.types.Scene, z: float | None) -> None:
        if z is not None or self._cut is not None:
            viewports.cut_away(scene, None if z is None else z * units_in(scene))
        self._cut = z


set_view = part(SetView)


def standpoint() -> Place:
    """Where the selected actor has got to, on the storey that is being looked at."""
    actors = plan.actors if (plan := status().plan) else {}
    actor = next((actors[name] for name in (*status().selected, *actors) if name in actors), None)
    x, y, z = (*actor.root.final[:2].tolist(), float(actor.elevation.final[0])) if actor else (0, 0, 0)
    return Place(round(x), round(y), round(z, 2) if (chosen := status().storey) is None else chosen)


def change_storey(scene: bpy.types.Scene, way: int) -> None:
    """Up (1), down (-1), or back to the selected actor's (0)."""
    z = standpoint().z
    beyond = [each for each in summary.floors_in(survey(scene).things)[:: way or 1] if way * (each - z) > 1]
    if way and not beyond:
        raise DirectorError(f"the set has no storey {'above' if way > 0 else 'below'} this one")
    status().storey = beyond[0] if way else None
    set_view().refresh(scene)


def correct_at(scene: bpy.types.Scene, point: Point, kind: Kind | None) -> str:
    """Says what the smallest piece at a point is, even if it cannot be selected. Returns its name."""
    scenery = survey(scene)
    boxes = {each.name: each.bounds for each in scenery.things if each.solid or each.told}
    there = [name for name, (low, high) in boxes.items() if (low - 0.02 < point).all() and (point < high + 0.02).all()]
    if not there:
        raise DirectorError("there is no piece of the set there")
    declare(scene, name := min(there, key=lambda each: np.ptp(boxes[each], axis=0).sum()), kind)
    return name


def _scenery(scene: bpy.types.Scene) -> Scenery:
    try:
        return survey(scene)
    except DirectorError as error:
        status().tell("error", error)
        return Scenery()
