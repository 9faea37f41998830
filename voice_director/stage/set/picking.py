"""What a ray from the viewport means: an actor, a prop, or a place to stand in the set as shown. All in metres."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import bpy
from mathutils import Vector

from ...direction.acts import Mark
from .. import MARK
from ..data.making import objects_in
from ..data.units import units_in

FARTHEST = 300  # metres: nearer the horizon than this, a pixel is too wide to mean a place
_HEADROOM = 2.0  # metres above the actors' ground from which the set is a ceiling, a roof or another storey
_STOREY = 3.0  # An eye no more than these metres above a surface is in the same room as it.
_LEVEL = 0.7  # the least z of the normal of a face that can be stood on
_MOST_FACES = 64  # that one ray passes through
_UP = Vector((0, 0, 1))


class Ray(NamedTuple):
    origin: Vector
    direction: Vector
    parallel: bool = False  # An orthographic view's rays run both ways from their origin.


class Hit(NamedTuple):
    thing: bpy.types.Object
    where: Vector
    normal: Vector  # on the side that the ray came from


@dataclass(frozen=True)
class Picker:
    scene: bpy.types.Scene
    graph: bpy.types.Depsgraph
    ground: float = 0  # the z at which the actors stand

    @property
    def units(self) -> float:
        return units_in(self.scene)

    def hit(self, ray: Ray, *, set_only: bool) -> Hit | None:
        """From outside, it looks through what is over the actors' heads, to the lowest floor if all of them are."""
        lowest = None
        for hit in self._hits(ray, set_only):
            near = not ray.parallel and ray.origin.z - hit.where.z < _STOREY
            if near or hit.where.z < self.ground + _HEADROOM or armature_of(hit.thing):
                return hit
            lowest = hit if hit.normal.z > _LEVEL else lowest
        return lowest

    def mark(self, ray: Ray) -> Mark | None:
        """A wall means the floor at its foot. Where the set has nothing, the plane z = 0 serves."""
        if hit := self.hit(ray, set_only=True):
            return self.beneath(hit.where, hit.where + 0.03 * (_UP if hit.normal.z > _LEVEL else hit.normal))
        if abs(ray.direction.z) < (0.02 if ray.parallel else 1e-9):
            return None
        along = -ray.origin.z / ray.direction.z
        return self._written(ray.origin + along * ray.direction, 0) if ray.parallel or 0 < along < FARTHEST else None

    def beneath(self, point: Vector, start: Vector | None = None) -> Mark:
        """At the point's x and y, on the first surface down from it, or from `start`."""
        floors = (hit.where.z for hit in self._hits(Ray(start or point, -_UP), True) if hit.normal.z > _LEVEL)
        return self._written(point, next(floors, 0))

    def _written(self, point: Vector, z: float) -> Mark:
        """On a floor at z = 0 with nothing over it, x and y say it all."""
        mark = tuple(round(part, 2) + 0.0 for part in (point.x, point.y, z))
        over = self._hits(Ray(Vector((point.x, point.y, 0.05)), _UP), True)
        return mark if mark[2] or any(hit.where.z > _HEADROOM for hit in over) else mark[:2]

    def _hits(self, ray: Ray, set_only: bool) -> Iterator[Hit]:
        """Where it enters each thing in turn. What is only there to help is passed over, as is our own floor."""
        props, solid = (objects_in(self.scene, name) for name in ("Props", "Obstacles"))
        origin, entered, units = ray.origin, set(), self.units
        for _ in range(_MOST_FACES):
            found, where, normal, _, thing, _ = self.scene.ray_cast(self.graph, origin * units, ray.direction)
            if not found:
                return
            where /= units
            origin, from_behind = where + 0.001 * ray.direction, normal.dot(ray.direction) > 0
            if from_behind and thing in entered:
                continue
            entered.add(thing)
            if armature_of(thing) or thing in props:
                wanted = not set_only
            else:
                wanted = thing in solid or not (thing.hide_render or thing.get(MARK, "obstacle") != "obstacle")
            if wanted:
                yield Hit(thing, where, -normal if from_behind else normal)


def armature_of(thing: bpy.types.Object) -> bpy.types.Object | None:
    return thing.find_armature() or (thing.parent if thing.parent_bone else None)
