from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests import levels, rooms
from voice_director.world.ground import Ground
from voice_director.world.level import Level
from voice_director.world.pieces.things import box
from voice_director.world.place import Place
from voice_director.world.scenery import Thing
from voice_director.world.shapes.footprint import footprint


def upside_down(thing):
    return Thing(thing.name, thing.triangles[:, ::-1])


TWO_STOREYS = (box("Floor", 0, 0, 8, 8, 0, 0.3), box("Loft", 0, 0, 4, 8, 2.8, 3), box("Table", 5, 1, 6, 2, 1, 1.05))


@pytest.mark.parametrize(
    ("mark", "near", "z"),
    [
        ((2, 2), None, 0.3),
        ((2, 2), 3, 3),
        ((2, 2, 2.5), None, 3),
        ((2, 2, 1), 3, 0.3),
        ((6, 6), 3, 0.3),
        ((20, 2), None, 0),
        ((5.5, 1.5), None, 0.3),
        ((5.5, 1.5, 1.05), None, 1.05),
    ],
)
def test_a_mark_stands_on_the_surface_that_is_meant(mark, near, z):
    assert Ground(TWO_STOREYS).standing(mark, near) == pytest.approx((*mark[:2], z))


@pytest.mark.parametrize("floor", [-5, -0.02, 0, 0.4, 12.34])
def test_a_room_is_the_same_at_any_height(floor):
    ground = Ground(rooms.things(floor=floor))
    level = Level(ground, ground.standing((1, 1)))
    assert ground.underfoot.heights(np.array([1 + 1j, 3 + 2j]), floor) == pytest.approx([floor, floor + rooms.RUG])
    assert [each.name for each in ground.obstacles(floor)] == ["Walls", "Sofa", "Desk"]
    way = np.array([1 + 1j, *level.route(level.centre, 8 + 4j)])
    assert shapely.linestrings(way.real, way.imag).intersects(shapely.box(5.9, 2.38, 6.1, 2.52))
    assert level.route(level.centre, 20) is None


def test_a_floor_that_faces_down_is_still_stood_on():
    assert Ground([upside_down(box("Floor", 0, 0, 8, 8, 0.5, 0.5))]).standing((2, 2)).z == 0.5


def test_a_room_made_of_one_cube_is_hollow_and_a_pillar_is_not():
    ground = Ground([box("Room", -4, -4, 4, 4, 0, 3), box("Pillar", 1, 1, 2, 2, 0, 3)])
    assert ground.standing((0, 0)).z == 0
    level = Level(ground, Place(0, 0, 0))
    assert level.in_the_way(0) is None and level.in_the_way(1.5 + 1.5j).name == "Pillar"


def test_a_ledge_is_kept_from_but_a_crack_between_boards_is_not():
    boards = [box(f"Board {x}", x, 0, x + 0.97, 4, 1.9, 2) for x in range(4)]
    level = Level(Ground([*boards, box("Other deck", 5, 0, 8, 4, 1.9, 2)]), Place(1, 2, 2))
    assert level.is_clear(2 + 2j) and not level.is_clear(2 + 0.2j)
    assert level.route(level.centre, 3.5 + 2j) is not None and level.route(level.centre, 6 + 2j) is None
    assert not level.is_clear(4.5 + 2j) and not level.is_clear(50)


def test_a_pit_in_the_plane_is_walked_round():
    level = Level(Ground([box("Pit", 2, -1, 4, 1, -2.1, -2)]), Place(0, 0, 0))
    assert not level.is_clear(3) and abs(level.route(level.centre, 6).imag).max() > 1.3


def test_what_is_not_solid_is_neither_ground_nor_in_the_way():
    ground = Ground([replace(box("Fog", -5, -5, 5, 5, 0, 1), solid=False)])
    level = Level(ground, ground.standing((0, 0)))
    assert level.z == 0 and level.is_clear(0) and level.thing_under(0) is None


def test_the_plane_serves_under_a_roof_but_not_under_a_hill():
    hill = levels.land(lambda x, y: np.maximum(6 - np.hypot(x, y) / 2, 0))
    assert Ground([hill]).standing((0.2, 0.1)).z == pytest.approx(5.9, abs=0.05)
    roof = levels.land(lambda x, y: 3, reach=4)
    assert Ground([roof, box("Wall", -4, -4, -3.9, 4, 0, 3)]).standing((0, 0)).z == 0


def test_a_change_to_a_set_costs_only_the_tiles_that_it_touches():
    floor, near, far = box("Floor", -50, -50, 50, 50, -1, 0), (0, 0), (3, 0)
    before, after = (Ground([floor, box("Crate", x, 1, x + 1, 2, 0, 1)]).grid for x in (1, 2))
    assert before.tile(*far) is after.tile(*far) and before.tile(*near) is not after.tile(*near)


def test_a_dense_mesh_has_the_outline_of_its_shape():
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, 201), np.linspace(0, 2 * np.pi, 61))
    ring = 1.5 + 0.3 * np.cos(v)
    points = np.stack([ring * np.cos(u), ring * np.sin(u), 0.5 + 0.3 * np.sin(v)], axis=-1)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    torus = np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])
    assert footprint(torus, 0.1, 1.9).area == pytest.approx(np.pi * (1.8**2 - 1.2**2), rel=0.03)
