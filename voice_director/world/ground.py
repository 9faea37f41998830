"""What is underfoot anywhere in a set, and the ways across it. With no things it is the flat plane z = 0."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..maths.curves import on_floor
from .clearance import CLEARANCE
from .grid.grid import Grid
from .grid.straightening import Line
from .grid.tile import to_box
from .grid.ways import Ways
from .pieces.doors import Door, hung, leaves_among
from .pieces.poses import Pose, posed
from .pieces.seats import seat_of
from .pieces.things import height_at
from .place import Place
from .routes import Floor
from .scenery import Obstacle, Thing
from .shapes.footprint import footprint
from .shapes.surfaces import uprightness
from .underfoot import Underfoot

_AROUND = np.exp(2j * np.pi * np.arange(8) / 8)
_PERCH = 0.15  # metres of room, under which a surface is only the top of a wall or a rail
_MOST_POSES = 24  # arrangements of doors and chairs that are remembered


@dataclass
class _Known:
    """What has been worked out about one arrangement of the set."""

    things: tuple[Thing, ...] | None = None
    ways: Ways | None = None
    floors: dict[tuple[float, bool], Floor] = field(default_factory=dict)
    obstacles: dict[float, tuple[Obstacle, ...]] = field(default_factory=dict)
    routes: dict[Hashable, np.ndarray | None] = field(default_factory=dict)
    posed: dict[Hashable, "_Known"] = field(default_factory=dict)  # the others, shared by all


class Ground:
    """Never changed: placing or moving a piece gives another."""

    def __init__(self, things: Sequence[Thing] = ()) -> None:
        self._built, leaves = tuple(things), leaves_among(things)
        self.doors = {door.name: door for door in hung(leaves, Grid(_without(things, leaves)))}
        self.underfoot = Underfoot(_without(things, self.doors.values()))
        self._names = {thing.name for thing in things}
        self.placed: tuple[tuple[Obstacle, Thing], ...] = ()
        self.poses: Mapping[str, Pose | None] = {}  # of what has been moved; None for what has been carried off
        # A saved take may be older than its set, or from when only barriers were solid, and still has to play.
        self.is_forgiving = False
        self._known = _Known()

    @property
    def things(self) -> tuple[Thing, ...]:
        if self._known.things is None:
            pieces = (*self._built, *(thing for _, thing in self.placed))
            self._known.things = tuple(posed(e, self.poses[e.name]) if e.name in self.poses else e for e in pieces)
        return self._known.things

    @property
    def is_bare(self) -> bool:
        """Whether all that is solid is what the take has placed."""
        return self.underfoot.is_bare and not self.doors

    @property
    def shut_doors(self) -> list[Door]:
        """Those that a route may go through: by opening them, or when the user's keys do."""
        doors = (door for door in self.doors.values() if door.thing.movable or door.thing.moved_aside)
        return [door for door in doors if door.is_shut(self._turn_of(door))]

    @property
    def ways(self) -> Ways:
        self._known.ways = self._known.ways or Ways(_without(self.things, self.shut_doors))
        return self._known.ways

    @property
    def grid(self) -> Grid:
        return self.ways.grid

    def with_piece(self, obstacle: Obstacle, thing: Thing) -> "Ground":
        ground = copy(self)
        ground.placed = (
            *self.placed,
            (obstacle, replace(thing, barrier=True, told=thing.kind if thing.is_furniture else "furniture")),
        )
        ground._known, ground._names = _Known(obstacles=self._known.obstacles), self._names | {thing.name}
        return ground

    def with_poses(self, poses: Mapping[str, Pose | None]) -> "Ground":
        poses = {name: pose for name, pose in poses.items() if pose or name in self._names}
        if poses == self.poses:
            return self
        ground, others = copy(self), self._known.posed
        others.setdefault(frozenset(self.poses.items()), self._known)
        if len(others) > _MOST_POSES:
            del others[next(iter(others))]
        ground.poses, ground._known = poses, others.setdefault(frozenset(poses.items()), _Known(posed=others))
        return ground

    def forgiving(self, is_forgiving: bool = True) -> "Ground":
        ground = copy(self)
        ground.is_forgiving = is_forgiving
        return ground

    def floor(self, z: float, with_doors: bool = False) -> Floor:
        """What the take has placed at about that height; and the doors that routes ignore, if asked for."""
        if (key := (round(z, 1), with_doors)) not in self._known.floors:
            pieces = [self._as_it_stands(obstacle) for obstacle, _ in self.placed]
            for door in self.shut_doors if with_doors else ():
                pieces.append(
                    Obstacle(door.name, door.outline(self._turn_of(door)), door.thing.bounds[1, 2], base=door.z)
                )
            low, high = key[0] + CLEARANCE.step, key[0] + CLEARANCE.overhead
            self._known.floors[key] = Floor([each for each in pieces if each.height > low and each.base < high])
        return self._known.floors[key]

    def obstacles(self, z: float) -> tuple[Obstacle, ...]:
        """The set's own, in outline, for somebody who stands at about that height."""
        if (z := round(round(z * 20) / 20, 2) + 0.0) not in self._known.obstacles:
            found = (obstacle_of(thing, z) for thing in self.things[: len(self._built)] if thing.solid)
            self._known.obstacles[z] = tuple(filter(None, found))
        return self._known.obstacles[z]

    def doors_on(self, start: Place, corners: np.ndarray, doors: Sequence[Door]) -> list[tuple[Door, int]]:
        """Those that a route goes through, in order, each with the side that it is met from."""
        points = Line(np.append(start.flat, corners), np.zeros(len(corners) + 1)).evenly().points
        met = []
        for door in doors:
            local = (points - door.hinge) / door.along
            crosses = (np.diff(local.imag > 0)) & (abs(local.real[1:] - door.width / 2) < door.width / 2 + 0.05)
            for index in np.flatnonzero(crosses).tolist():
                if abs(self.grid.followed(start.z, points[: index + 1])[0][-1] - door.z) < CLEARANCE.perch:
                    met.append((index, door, door.side_of(points[index])))
        return [(door, side) for _, door, side in sorted(met, key=lambda each: each[0])]

    def standing(self, mark: Sequence[float], near: float | None = None) -> Place:
        """The standing surface nearest a mark's z. If it has none, that nearest the height `near`, or else the lowest.

        A mark that is level with some ground stays on it, even under a table or inside a wall.
        """
        point, z = complex(*mark[:2]), mark[2] if len(mark) > 2 else near
        if self.is_bare:
            return Place.at(point, 0)
        height = self._lowest(point) if z is None else self._nearest(point, z, is_given=len(mark) > 2)
        return Place.at(point, self.underfoot.heights(np.array([point]), height)[0])

    def top_at(self, place: Place) -> float:
        """The z of the highest thing at a place that is not overhead, or else its own."""
        tops = (height_at(thing, place.flat, place.z + CLEARANCE.overhead) for thing in self.things if thing.solid)
        return max([place.z, *tops])

    def route(
        self, start: Place, goal: Place, people: Sequence[BaseGeometry] = (), broader: float = 0
    ) -> np.ndarray | None:
        """The corners after `start`, ending with `goal`; None if there is no way.

        A figure that is `broader` than a person on each side keeps that much further off, but squeezes by if it must.
        """
        if people or self.is_bare:
            return self._route(start, goal, people, broader)
        routes, key = self._known.routes, (start, goal, broader, self.is_forgiving)
        if key not in routes:
            self._known.routes = routes = {
                **(routes if len(routes) < 32 else {}),
                key: self._route(start, goal, (), broader),
            }
        return routes[key]

    def _route(self, start: Place, goal: Place, people: Sequence[BaseGeometry], broader: float) -> np.ndarray | None:
        """The shortest way over a flat floor, if the set allows it, and otherwise one found in the set."""
        lawns = [outline for outline, z in self._lawns if self._is_avoided(outline, z, start, goal)]
        floor = self.floor(start.z)
        floor = Floor([*floor.obstacles, *(Obstacle("", lawn, start.z) for lawn in lawns)]) if lawns else floor
        direct = floor.route(start.flat, goal.flat, people, broader)
        if self.is_bare or (direct is not None and self.ways.allows(start, direct, goal, CLEARANCE.roomy + broader)):
            return direct
        shunned = [*((each, CLEARANCE.round_people) for each in people), *((each, CLEARANCE.roomy) for each in lawns)]
        found = self.ways.corners(start, goal, shunned, CLEARANCE.roomy + broader)
        return direct if found is None and self.is_forgiving else found

    def joins(self, start: Place, goal: Place) -> bool:
        """Whether there is a route, which is sooner known than what it is."""
        if not self.is_bare and self.ways.joins(start, goal):
            return True
        return (self.is_bare or self.is_forgiving) and self.floor(start.z).route(start.flat, goal.flat) is not None

    def hindrance(self, start: Place, goal: Place) -> str:
        """Why there is no route."""
        return "obstacles close it off" if self.is_bare else self.ways.hindrance(start, goal)

    def _turn_of(self, door: Door) -> float:
        return pose.turn if (pose := self.poses.get(door.name)) else 0.0

    def _as_it_stands(self, placed: Obstacle) -> Obstacle:
        if (pose := self.poses.get(placed.name)) is None:
            return replace(placed, height=-np.inf) if placed.name in self.poses else placed
        outline = shapely.transform(placed.outline, lambda xy: pose.of(on_floor(xy))[:, None].view(float))
        return replace(placed, outline=outline)

    @cached_property
    def _lawns(self) -> list[tuple[BaseGeometry, float]]:
        """Flat patches that are filed under `Obstacles`, and the z of each."""
        flat = (thing for thing in self._built if thing.barrier and thing.solid and thing.size[2] <= CLEARANCE.step)
        return [(footprint(each.triangles, *(each.bounds[:, 2] + (-1, 1))), each.bounds[1, 2]) for each in flat]

    @staticmethod
    def _is_avoided(lawn: BaseGeometry, z: float, *ends: Place) -> bool:
        """One that the way starts or ends on is a floor."""
        level = [end for end in ends if abs(end.z - z) < CLEARANCE.climb]
        return bool(level) and not any(shapely.intersects_xy(lawn, end.x, end.y) for end in level)

    def _nearest(self, point: complex, z: float, is_given: bool) -> float:
        nodes = self.grid.column(point)
        apart = abs(nodes["z"] - z)
        if is_given and (apart <= CLEARANCE.step).any():
            return float(nodes["z"][apart <= CLEARANCE.step].max())
        stands = nodes["roomy"] & ((apart <= CLEARANCE.climb) | (_room_at(nodes) >= _PERCH))
        best = float(nodes["z"][stands][apart[stands].argmin()]) if stands.any() else z
        # In a wall, it is meant for the floor beside that, and not for the storey above.
        beside = point + 0.35 * _AROUND
        if abs(best - z) > CLEARANCE.overhead and (_room_at(around := self.grid.surfaces(beside, z)) > 0).any():
            return z if (around["roomy"] & (abs(around["z"] - z) <= CLEARANCE.step)).any() else best
        return best

    def _lowest(self, point: complex) -> float:
        """On furniture or in a wall, that of the ground round it."""
        z, thing = self._lowest_surface(point)
        reach = 0.4
        if thing and max(thing.size[:2]) < CLEARANCE.furniture + thing.is_furniture * 2:
            point, reach = complex(*thing.bounds.mean(axis=0)[:2]), 0.6 * float(np.hypot(*thing.size[:2]))
        elif thing is None or (z <= CLEARANCE.overhead and _room_at(self.grid.column(point)).max() >= _PERCH):
            return z
        around = [self._lowest_surface(spot)[0] for spot in point + reach * _AROUND]
        lower = sorted(each for each in around if each < z - CLEARANCE.step)
        if thing and len(lower) > len(around) / 2:
            seat = seat_of(thing, usual := lower[len(lower) // 2])
            has_back = seat and seat.back is not None and abs(usual + seat.height - z) < CLEARANCE.sill
            if has_back or thing.is_furniture or usual < z - CLEARANCE.perch:
                return usual
        return z

    def _lowest_surface(self, point: complex) -> tuple[float, Thing | None]:
        nodes = self.grid.column(point)
        z, owner = next(((node["z"], node["owner"]) for node in nodes if node["roomy"]), (0, -1))
        return float(z), self.grid.things[owner] if owner >= 0 else None


def _without(things: Iterable[Thing], doors: Iterable[Door]) -> list[Thing]:
    names = {thing.name for door in doors for thing in (door.thing, *door.parts)}
    return [thing for thing in things if thing.name not in names]


def obstacle_of(thing: Thing, z: float) -> Obstacle | None:
    """What of it is in the way of somebody who stands at a height."""
    (base, top), low, high = thing.bounds[:, 2].tolist(), z + CLEARANCE.step, z + CLEARANCE.overhead
    if top <= low or base >= high:
        return None
    faces = thing.triangles  # Hillsides are ground, and not in the way.
    faces = faces[abs(uprightness(faces)) <= CLEARANCE.upright] if thing.is_sheet and not thing.is_furniture else faces
    outline = footprint(faces, low, high, np.inf if thing.barrier else CLEARANCE.room)
    return None if outline.is_empty else Obstacle(thing.name, outline, top, base=base)


def _room_at(nodes: np.ndarray) -> np.ndarray:
    return abs(to_box(np.zeros(nodes.shape, dtype=complex), nodes["low"], nodes["high"]))
