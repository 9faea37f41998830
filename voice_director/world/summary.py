"""What has been understood of a set, as plain shapes to draw over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from ..direction.nouns import label_of
from .clearance import CLEARANCE
from .grid.tile import ORIGIN, WIDTH, to_box
from .ground import Ground
from .pieces.prisms import Land, Lid, prisms_of
from .place import Place
from .scenery import Scenery, Thing
from .shapes.scanning import CELL

_REACH = 2  # tiles each way, in which the ground is shown
_LEAST_STOREY = 1  # square metres to stand about on


@dataclass(frozen=True)
class Label:
    name: str
    kind: str
    bounds: np.ndarray

    @property
    def text(self) -> str:
        name = label_of(self.name)
        return name if self.kind in name.lower().split() else f"{name}: {self.kind}"


def labels_of(scenery: Scenery, ground: Ground) -> list[Label]:
    fittings = {part.name for door in ground.doors.values() for part in door.parts}
    found = {
        each.name: Label(each.title, "door" if each.name in ground.doors else each.kind, each.bounds)
        for each in scenery.things
        if (each.solid or each.told == "prop") and (each.is_furniture or each.name in ground.doors)
    }
    labels = (label for name, label in found.items() if name not in fittings)
    return sorted(labels, key=lambda label: label.kind != "prop")  # Of two that overlap, the first is shown.


def ground_cells(ground: Ground, middle: Place) -> dict[str, np.ndarray]:
    """The set's own ground round a place, as the (cells, 3) of its "floor", "steps", "slope" and "low ceiling"."""
    x, y = (int(part // (CELL * WIDTH)) for part in middle[:2])
    low, high = (np.array([[-1], [1]]) * 1e9 if ground.is_bare else ground.grid.bounds.swapaxes(0, 1))[..., :2]
    nodes, points = [], []
    for tile in product(range(x - _REACH, x + _REACH + 1), range(y - _REACH, y + _REACH + 1)):
        corner = np.multiply(tile, CELL * WIDTH)
        if not ground.is_bare and ((high >= corner) & (low <= corner + CELL * WIDTH)).all(axis=1).any():
            nodes.append(each := ground.grid.tile(*tile).nodes)
            rows, columns = np.divmod(np.rint(each["key"] / 1e5), WIDTH)
            points.append(ORIGIN + complex(*corner) + CELL * (columns + 1j * rows))
    if not nodes:
        return {}
    node, flat = np.concatenate(nodes), np.concatenate(points)
    own, room = (node["owner"] >= 0) & ~node["furniture"], abs(to_box(0 * flat, node["low"], node["high"]))
    free = own & node["roomy"] & (room >= CLEARANCE.squeeze / 2)
    steps, slope = abs(node["step"]) < 0.2, abs(node["slope"]) > 0.08
    stooping = own & ~node["roomy"] & (node["ceiling"] > 1.1) & (node["ceiling"] < CLEARANCE.headroom)
    sorts = {"floor": free & ~steps & ~slope, "steps": free & steps, "slope": free & slope & ~steps}
    cells = np.column_stack([flat.real, flat.imag, node["z"]])
    return {name: cells[which] for name, which in (sorts | {"low ceiling": stooping}).items()}


def walls_at(things: Sequence[Thing], z: float) -> np.ndarray:
    """(ends, 3), in pairs: the outline of a cut at that height."""
    prisms = (each for thing in things if thing.solid and thing.bounds[1, 2] > z for each in prisms_of(thing))
    cut = [each.outline for each in prisms if each.base < z < each.height and not isinstance(each, Lid | Land)]
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(cut or [None])), return_index=True)
    ends = np.stack([corners[:-1], corners[1:]], axis=1)[ring[1:] == ring[:-1]].reshape(-1, 2)
    return np.column_stack([ends, np.full(len(ends), z)])


def floors_in(things: Sequence[Thing]) -> list[float]:
    """The z of each storey, from the lowest up. A roof counts as one."""
    lids = (each for thing in things if thing.solid for each in prisms_of(thing) if isinstance(each, Lid))
    storeys: list[float] = []
    for z in sorted(lid.height for lid in lids if lid.outline.buffer(-0.4).area > _LEAST_STOREY):
        storeys[len(storeys) - bool(storeys and z < storeys[-1] + CLEARANCE.perch) :] = [z]
    return [z for index, z in enumerate(storeys) if not index or z > storeys[index - 1] + CLEARANCE.headroom]
