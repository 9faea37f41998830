import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import Point, box

from tests.filming import FPS, WIDE, actor, camera, crown, feet, fill, seen
from voice_director.camera.camera_crew import CameraCrew
from voice_director.direction.acts import CameraMove, MovingShot, PlaceCamera, Reverse, SharedShot, ShotSize, View, Zoom
from voice_director.plan.shot_setup import Cue
from voice_director.world.scenery import Obstacle

ANGLES = [View("front"), View("side"), View("top"), MovingShot("shoulder"), MovingShot("panning")]
# seconds, x, y and the head's height
ROUTE = [(0, 0, 0, 1.56), (1, 0, 0, 1.56), (5, 3, -4, 1.56), (9, -3, -6, 1.56), (12, 4, -12, 1.56), (14, 4, -12, 1.56)]
STANDING = [(0, 0, 0, 1.56), (8, 0, 0, 1.56)]


def filmed(cues, actors, obstacles=(), aspect=WIDE, blocked=False):
    crew = CameraCrew(FPS, aspect)
    for frame, act in cues:
        crew.cue(frame, Cue(act, ("A",)))
    crew.update(0, max((a.root.last for a in actors.values()), default=0), actors, obstacles, blocked=blocked)
    return crew


@pytest.mark.parametrize("aspect", [WIDE, 2.39, 9 / 16])
@pytest.mark.parametrize(("size", "least", "most"), [("long", 0.3, 0.9), ("medium", 1.1, 2.5), ("close", 2.5, 5)])
@pytest.mark.parametrize("angle", ANGLES, ids=str)
def test_a_traveller_stays_in_frame_at_the_size_asked_for(angle, size, least, most, aspect):
    a = actor(ROUTE)
    shots = filmed([(0, angle), (0, ShotSize(size))], {"A": a}, aspect=aspect).shots
    assert len(shots) == 1
    for point in (crown(a), a.head.samples):
        assert abs(seen(shots, point, aspect)).max() < 0.5
    if angle != View("top"):
        assert least < fill(shots, a, aspect).min() <= fill(shots, a, aspect).max() < most


def test_the_static_cameras_look_the_way_their_names_say():
    front, side, top = (filmed([(0, view)], {"A": actor(STANDING)}).shots[0] for view in ANGLES[:3])
    assert front.description == "Front, long shot"
    assert front.location.at(0)[1] < -3 and front.rotation.at(0)[2] == pytest.approx(0)
    assert abs(side.location.at(0)[0]) > 3 and abs(side.rotation.at(0)[2]) == pytest.approx(np.pi / 2)
    assert top.rotation.at(0) == pytest.approx([0, 0, 0])


@pytest.mark.parametrize("cues", [[], [(0, View("front"))]])
def test_a_long_shot_holds_still_on_a_pair_who_meet(cues):
    pair = {
        name: actor([(0, x, 0, 1.56), (1, x, 0, 1.56), (3, to, 0, 1.56), (6, to, 0, 1.56)])
        for name, x, to in (("A", 0, 1.1), ("B", 3, 1.9))
    }
    shots = filmed(cues, pair, blocked=True).shots
    assert np.ptp(camera(shots, 144), axis=0).max() < 1e-9
    assert len(shots[0].location.key_frames) <= 2
    for one in pair.values():
        assert abs(seen(shots, crown(one))).max() < 0.5 and abs(seen(shots, feet(one))).max() < 0.5
        assert fill(shots, one).min() > 0.4


def test_following_does_not_bob_and_takes_few_keys():
    shot = filmed([(0, View("side")), (0, ShotSize("medium"))], {"A": actor([(0, 0, 0, 1.56), (12, 0, -16, 1.56)])})
    assert np.ptp(camera(shot.shots, 288)[48:240, 2:], axis=0).max() < 0.005
    assert len(shot.shots[0].location.key_frames) < 15


@pytest.mark.parametrize("height", [0.7, 2.0])
def test_a_close_shot_goes_down_and_up_with_the_head(height):
    a = actor(
        [(0, 0, 0, 1.56), (2, 0, 0, 1.56), (2.3, 0, 0, height), (2.8, 0, 0, height), (3, 0, 0, 1.56), STANDING[1]]
    )
    shots = filmed([(0, View("front")), (0, ShotSize("close"))], {"A": a}).shots
    assert abs(seen(shots, crown(a))).max() < 0.5 and abs(seen(shots, a.head.samples)).max() < 0.5


def test_a_panning_shot_circles_its_subject_at_an_even_pace():
    a = actor([STANDING[0], (40, 0, 0, 1.56)])
    shots = filmed([(0, MovingShot("panning"))], {"A": a}).shots
    assert np.degrees(np.diff(shots[0].rotation.samples[:, 2])) * FPS == pytest.approx(12)
    assert abs(seen(shots, a.head.samples)[:, 0]).max() < 0.01


def test_an_orbit_does_not_stall_while_nobody_directs():
    actors, crew = {"A": actor(STANDING)}, CameraCrew(FPS, WIDE)
    crew.cue(0, Cue(MovingShot("panning"), ("A",)))
    crew.update(0, 24, actors, (), blocked=False)
    crew.update(150, 190, actors, (), blocked=False)
    assert np.diff(camera(crew.shots, 190)[:, 5]).min() > 0.008


def test_a_shoulder_shot_stays_behind_its_subject():
    a = actor([(0, 0, 0, 1.56), (8, 10, 0, 1.56)])
    behind = a.head.samples - filmed([(0, MovingShot("shoulder"))], {"A": a}).shots[0].location.samples
    assert (behind[:, 0] > 0.8).all() and (behind[:, 0] < 2.5).all()


@pytest.mark.parametrize("angle", ANGLES, ids=str)
@pytest.mark.parametrize(
    ("size", "zoom"), [("long", Zoom("in", "close")), ("medium", Zoom("out")), ("long", Zoom("out"))]
)
def test_a_zoom_changes_the_lens_gradually_without_a_cut(angle, size, zoom):
    a, cues = actor(STANDING), [(0, angle), (0, ShotSize(size))]
    shots = filmed([*cues, (48, zoom)], {"A": a}).shots
    rows, unzoomed = camera(shots, 190), camera(filmed(cues, {"A": a}).shots, 190)
    steps = np.diff(np.log(rows[:, 6])) * (1 if zoom.way == "in" else -1)
    assert len(shots) == 1 and f"zoom {zoom.way}" in shots[0].description
    assert abs(steps[:48]).max() < 1e-9 and steps.min() > -1e-3 and steps.max() < 0.1 and steps.sum() > 0.4
    assert rows[:, :3] == pytest.approx(unzoomed[:, :3], abs=1e-6)
    assert abs(seen(shots, crown(a))).max() < 0.5


def test_cues_combine_at_a_frame_and_may_come_out_of_order():
    cues = [(96, View("top")), (48, ShotSize("close")), (48, View("front")), (48, View("side")), (120, View("top"))]
    assert [(shot.start, shot.description) for shot in filmed(cues, {"A": actor(STANDING)}).shots] == [
        (0, "Master, long shot"),
        (48, "Side, close shot"),
        (96, "Overhead, close shot"),
    ]


@pytest.mark.parametrize("angle", [View("front"), MovingShot("panning"), MovingShot("shoulder")], ids=str)
def test_the_camera_sees_past_walls_and_keeps_out_of_them(angle):
    wall = Obstacle("Wall", box(-4, -4, 4, -2).union(box(-4, 1, 4, 3)), 2.5)
    a = actor([STANDING[0], (30, 0, 0, 1.56)])
    eyes = camera(filmed([(0, angle)], {"A": a}, [wall]).shots, 720)[::12, :3]
    sights = eyes + np.linspace(0, 1, 40)[:, None, None] * ((0, 0, 1.56) - eyes)
    assert not any(z < wall.height and wall.outline.contains(Point(x, y)) for x, y, z in sights.reshape(-1, 3))


def test_a_follower_does_not_walk_into_a_shoulder_camera():
    leader, follower = (actor([(0, 0, y, 1.56), (8, 0, y - 10, 1.56)]) for y in (0, 1.7))
    eyes = camera(filmed([(0, MovingShot("shoulder"))], {"A": leader, "B": follower}).shots, 192)[:, :3]
    assert np.linalg.norm(eyes - follower.head.samples, axis=1).min() > 0.5


def test_an_empty_stage_still_has_a_shot():
    assert np.isfinite(camera(filmed([], {}).shots, 5)).all()


def test_finished_shots_stay_the_same_objects():
    actors = {"A": actor(ROUTE)}
    crew = filmed([(48, View("side")), (96, View("front"))], actors)
    before = crew.shots
    crew.update(96, 336, actors, (), blocked=False)
    assert crew.shots[0] is before[0] and crew.shots[1] is before[1]


def test_a_change_of_plan_does_not_jolt_the_camera():
    crew = filmed([(0, View("side"))], {"A": actor([(0, 0, 0, 1.56), (12, 0, -16, 1.56)])})
    crew.update(140, 288, {"A": actor([(0, 0, 0, 1.56), (6.3, 0, -8.4, 1.56), (12, 0, 0, 1.56)])}, (), blocked=False)
    assert abs(np.diff(camera(crew.shots, 288)[:, :3], 2, axis=0)).max() * FPS**2 < 5  # metres a second squared


ACTS = st.sampled_from(
    [
        *(*ANGLES, ShotSize("close"), ShotSize("long"), Zoom("in"), Zoom("out"), Zoom("in", "close"), None),
        *(SharedShot("two"), SharedShot("over"), SharedShot("view"), MovingShot("tracking"), Reverse(), PlaceCamera()),
        *(CameraMove("pan", "left"), CameraMove("tilt", "down"), CameraMove("arc", "left"), CameraMove("dolly", "in")),
    ]
)


@given(st.lists(st.tuples(st.integers(0, 336), ACTS, st.sampled_from("AB"), st.booleans()), max_size=8))
def test_an_update_never_changes_the_past(directions):
    actors = {"A": actor(ROUTE), "B": actor([(0, 2, 0, 1.56), (14, -2, -9, 1.56)])}
    crew = filmed([], actors)
    for frame, act, subject, blocked in directions:
        before = crew.shots
        if act:
            crew.cue(frame, Cue(act, (subject,), ((1, -1),), "AB".replace(subject, "")))
        crew.update(frame, 336, actors, (), blocked=blocked)
        assert np.isfinite(camera(crew.shots, 336)).all()
        assert np.array_equal(camera(crew.shots, 336)[:frame], camera(before, 336)[:frame])
