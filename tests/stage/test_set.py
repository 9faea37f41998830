import bpy
import numpy as np
import pytest
import shapely

from voice_director.motion.skeleton import MANNEQUIN
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.set.furnishing import ensure_floor_and_light, make_obstacle, make_prop
from voice_director.stage.set.pieces import read_pieces
from voice_director.stage.set.survey import survey
from voice_director.world.ground import Ground
from voice_director.world.scenery import Obstacle, Prop

ELL = shapely.Polygon([(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)])


def triangles_of(thing, scene):
    return read_pieces(scene, {"": thing}, 1)[0].thing.triangles


def obstacles_in(scene):
    return Ground(survey(scene).things).obstacles(0)


def add(collection, primitive="cube", scale=(1, 1, 1), **settings):
    """A mesh of the user's."""
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**settings)
    thing = bpy.context.object
    thing.scale = scale
    if collection not in bpy.data.collections:
        bpy.context.scene.collection.children.link(bpy.data.collections.new(collection))
    bpy.data.collections[collection].objects.link(thing)
    return thing


def test_an_empty_scene_is_furnished_once(scene):
    ensure_floor_and_light(scene)
    ensure_floor_and_light(scene)
    assert sorted(thing["voice_director"] for thing in scene.objects) == ["floor", "sun"]
    assert scene.world and obstacles_in(scene) == ()


def test_the_users_floor_and_light_are_enough(scene):
    add("Room", "plane", size=10)
    bpy.ops.object.light_add(type="AREA")
    ensure_floor_and_light(scene, things=survey(scene).things)
    assert len(scene.objects) == 2 and scene.world is None


def test_a_big_box_is_not_a_floor(scene):
    add("Room", size=6, location=(0, 9, 3))
    ensure_floor_and_light(scene, things=survey(scene).things)
    assert "Floor" in scene.objects


@pytest.mark.parametrize("outline", [shapely.box(2, 3, 4, 4), ELL, ELL.reverse(), ELL.buffer(1) - ELL])
def test_a_drawn_obstacle_is_a_solid_of_its_outline(scene, outline):
    thing = make_obstacle(scene, Obstacle("Box", outline, 1.5, drawn=True))
    assert np.linalg.det(triangles_of(thing, scene)).sum() / 6 == pytest.approx(outline.area * 1.5, rel=1e-4)
    assert obstacles_in(scene) == ()
    thing.name = "Wall"
    (found,) = obstacles_in(scene)
    assert (found.outline ^ outline).area < 0.01 and found.height == 1.5


@pytest.mark.parametrize("name", ["Ball", "Cup", "Red book", "Bottle.001", "Box 2", "Whatsit"])
def test_a_prop_rests_on_its_radius(scene, name):
    thing = make_prop(scene, Prop(name, (1, 2, 0.1), 0.1, made=True))
    heights = triangles_of(thing, scene)[..., 2]
    assert (heights.min(), heights.max()) == pytest.approx((0, 0.3 if "Bottle" in name else 0.2), abs=1e-3)
    assert thing.location[:] == pytest.approx((1, 2, 0.1))
    assert survey(scene).props == ()


def test_a_tall_turned_pillar_is_solid_and_its_modifiers_count(scene):
    pillar = add("Obstacles", size=1, scale=(1, 1, 4), location=(0, 0, 2), rotation=(0, 0, np.pi / 4))
    pillar.modifiers.new("Array", "ARRAY").relative_offset_displace = 2, 0, 0
    (found,) = obstacles_in(scene)
    assert found.outline.area == pytest.approx(2, abs=0.01)
    assert found.outline.contains(shapely.MultiPoint([(0, 0.65), (2**0.5, 2**0.5)]))


def test_a_doorway_is_open_below_its_lintel(scene):
    wall = add("Obstacles", size=1, scale=(4, 0.2, 3), location=(0, 0, 1.5))
    wall.modifiers.new("Door", "BOOLEAN").object = cutter = add("Cutters", size=1, scale=(0.8, 1, 4.2))
    cutter.hide_render = True
    add("Obstacles", location=(9, 9, 4))
    (found,) = obstacles_in(scene)
    assert found.outline.distance(shapely.Point(0, 0)) == pytest.approx(0.4, abs=0.01)


def test_an_upright_sheet_blocks(scene):
    add("obstacles.001", "plane", rotation=(np.pi / 2, 0, 0.3), location=(0, 0, 1))
    (wall,) = (obstacle.outline for obstacle in obstacles_in(scene))
    assert wall.contains(shapely.Point(0.9 * np.cos(0.3), 0.9 * np.sin(0.3))) and wall.area < 0.05


def test_actors_and_props_are_reported_where_they_stand_or_at_home(scene):
    scene.render.fps, scene.render.fps_base = 30, 1.001
    actor, cup = make_mannequin(scene, "Knight", 1), add("Props", size=0.2, location=(1, 2, 0.9))
    actor.location, actor.rotation_euler.z = (3, -2, 0), 0.5
    scenery = survey(scene)
    role, (prop,) = scenery.roles["Knight"], scenery.props
    assert role.body is MANNEQUIN
    assert (scenery.fps, role.x, role.y, role.heading) == pytest.approx((30 / 1.001, 3, -2, 0.5))
    assert (*prop.centre, prop.radius) == pytest.approx((1, 2, 0.9, 0.1))
    actor["voice_director_home"], cup["voice_director_home"] = (0.0, 0.0, 0.0), (4.0, 5.0, 6.0)
    scenery = survey(scene)
    assert (scenery.roles["Knight"].x, scenery.props[0].centre) == (0, (4, 5, 6))
