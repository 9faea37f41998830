"""Cameras on ground at any height, and indoors."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests import rooms
from tests.filming import FPS, WIDE, actor, camera, seen
from voice_director.camera.camera_crew import CameraCrew
from voice_director.camera.obstacles import obstacles_among
from voice_director.direction.acts import CameraHeight, CameraMove, MovingShot, PlaceCamera, ShotSize, View, Zoom
from voice_director.plan.shot_setup import Cue
from voice_director.plan.track import Track
from voice_director.world.scenery import Obstacle

LAST = 12 * FPS
TO_THE_STUDY = [(0, 1.5, 1.2), (2, 1.5, 1.2), (5, 5, 2.45), (6.5, 7, 2.45), (8, 8.5, 3.8), (12, 8.5, 3.8)]
WALLS = shapely.union_all([shapely.box(*box[[0, 2, 1, 3]]) for box in rooms.pieces()["Walls"][:-1]])
CEILING = rooms.FLOOR + rooms.HEIGHT


def on(ground, route):
    return replace(actor([(*stop, ground + 1.56) for stop in route]), elevation=Track.starting([ground]))


def crew_for(acts, actors, obstacles=(), marks=()):
    crew = CameraCrew(FPS, WIDE)
    for act in acts:
        crew.cue(0, Cue(act, ("A",), marks))
    crew.update(0, LAST, actors, obstacles, blocked=True)
    return crew


def indoors(acts, actors):
    walls = obstacles_among(tuple(rooms.things()), (rooms.FLOOR,))
    return crew_for(acts, actors, walls), walls


@pytest.mark.parametrize("ground", [-7, 30])
@pytest.mark.parametrize(
    "acts",
    [
        [],
        [ShotSize("close")],
        [ShotSize("medium"), CameraHeight("low")],
        [View("top")],
        [MovingShot("tracking")],
        [CameraHeight("low"), CameraMove("crane", "down"), CameraMove("pedestal", "down")],
        [PlaceCamera(), Zoom("in")],
    ],
    ids=str,
)
def test_a_shot_is_the_same_at_any_height(acts, ground):
    def filmed(z):
        pillar = Obstacle("Pillar", shapely.box(3, -2, 4, -1), z + 2.5, base=z)
        crew = crew_for(acts, {"A": on(z, TO_THE_STUDY)}, [pillar], marks=((0, -4),))
        return camera(crew.shots, LAST) - (0, 0, z, 0, 0, 0, 0)

    assert filmed(ground) == pytest.approx(filmed(0), abs=0.01)


def test_a_placed_camera_stands_on_its_marks_own_ground():
    crew = crew_for([PlaceCamera()], {"A": on(0, TO_THE_STUDY)}, marks=((0, -4, 3),))
    assert crew.shots[0].location.final == pytest.approx([0, -4, 4.6], abs=0.1)


@pytest.mark.parametrize(
    "acts",
    [
        [],
        [View("side")],
        [CameraHeight("high")],
        [ShotSize("medium")],
        [MovingShot("tracking")],
        [MovingShot("panning")],
    ],
    ids=str,
)
def test_indoors_the_camera_keeps_in_the_room_and_sees_its_subject(acts):
    shots = indoors(acts, {"A": (walker := on(rooms.FLOOR, TO_THE_STUDY))})[0].shots
    eyes, heads = camera(shots, LAST)[:, :3], walker.head.at(np.arange(LAST + 1))
    assert ((eyes > (0, 0, rooms.FLOOR)) & (eyes < (10, 5, CEILING))).all()
    assert shapely.intersects(WALLS, shapely.linestrings(np.stack([eyes, heads], axis=1)[..., :2])).sum() < 0.4 * FPS
    assert abs(seen(shots, heads)).max() < 0.5 and eyes[0, 0] < 6 < eyes[-1, 0] and len(shots) <= 3


def test_an_overhead_shot_keeps_under_the_ceiling():
    shots = indoors([View("top")], {"A": on(rooms.FLOOR, TO_THE_STUDY)})[0].shots
    assert camera(shots, LAST)[:, 2] == pytest.approx(CEILING - 0.1, abs=0.05)


def test_the_master_lets_one_of_two_leave_the_room():
    actors = {"A": on(rooms.FLOOR, TO_THE_STUDY), "B": on(rooms.FLOOR, [(0, 2.5, 3), (12, 2.5, 3)])}
    (shot,) = indoors([], actors)[0].shots
    assert abs(seen([shot], actors["B"].head.at(np.arange(LAST + 1)))[-1, 0]) < 0.25


def test_a_live_walk_to_the_next_room_cuts_without_changing_what_was_seen():
    crew, walls = indoors([], {"A": on(rooms.FLOOR, [(0, 1.5, 1.2), (12, 1.5, 1.2)])})
    before = camera(crew.shots, FPS)
    crew.update(FPS + 1, LAST, {"A": on(rooms.FLOOR, TO_THE_STUDY)}, walls, blocked=False)
    assert camera(crew.shots[:1], FPS) == pytest.approx(before) and crew.shots[-1].location.final[0] > 6
    crew.update(FPS + 1, LAST, {"A": on(rooms.FLOOR, [(0, 1.5, 1.2), (12, 1.5, 1.2)])}, walls, blocked=False)
    assert len(crew.shots) == 1
