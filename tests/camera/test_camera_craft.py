"""Shared, placed and moving shots, on actors who only stand or walk straight."""

import numpy as np
import pytest
from shapely import Point, box

from tests.filming import FPS, WIDE, actor, camera, crown, fill, seen
from tools.measure_framing import filmed as filmed_script
from tools.measure_framing import framing_of
from voice_director.camera.camera_crew import CameraCrew
from voice_director.direction.acts import (
    CameraHeight,
    CameraMove,
    Lens,
    MovingShot,
    PlaceCamera,
    Reverse,
    SharedShot,
    ShotSize,
    View,
    Zoom,
)
from voice_director.plan.plan import Plan
from voice_director.plan.shot_setup import SIZES, Cue
from voice_director.world.scenery import Obstacle

LAST = 144


def standing(x, y, facing=(0, -1)):
    """Takes a step that way to get there, so as to face it."""
    return actor([(0, x - 0.1 * facing[0], y - 0.1 * facing[1], 1.56), (0.3, x, y, 1.56), (LAST / FPS, x, y, 1.56)])


ALONE = {"A": actor([(0, 0, 0, 1.56), (LAST / FPS, 0, 0, 1.56)])}
PAIR = {"A": standing(0, 0, (1, 0)), "B": standing(1.1, 0, (-1, 0))}
WALKER = {"A": actor([(0, 0, 0, 1.56), (LAST / FPS, 8, 0, 1.56)])}


def shoot(cues, actors=ALONE, obstacles=(), aspect=WIDE, marks=()):
    """A cue is an act for A on frame 0, or a frame, an act and a subject."""
    crew = CameraCrew(FPS, aspect)
    for frame, act, name in (cue if isinstance(cue, tuple) else (0, cue, "A") for cue in cues):
        crew.cue(frame, Cue(act, (name,), marks, next(iter(set(actors) - {name}), None)))
    crew.update(0, LAST, actors, obstacles, blocked=False)
    return Plan(FPS, LAST, actors, tuple(obstacles), (), (), (), crew.shots)


def rows(*arguments, **options):
    return camera(shoot(*arguments, **options).shots, LAST)


def test_each_size_is_wider_than_the_one_before():
    fills = [fill(shoot([ShotSize(size)]).shots, ALONE["A"])[0] for size in SIZES]
    assert (np.diff(np.log(fills)) < -0.25).all()


@pytest.mark.parametrize("aspect", [WIDE, 9 / 16])
def test_a_two_shot_shows_both_faces(aspect):
    plan = shoot([SharedShot("two")], PAIR, aspect=aspect)
    for name in PAIR:
        framing = framing_of(plan, name, aspect)
        assert (framing.seen, framing.upstaged) == (1, 0) and fill(plan.shots, PAIR[name], aspect).min() > (
            1.1 if aspect > 1 else 0.7
        )


def test_over_the_shoulder_and_its_reverse_mirror_each_other_on_one_side_of_the_line():
    plan = shoot([(24, SharedShot("over"), "A"), (84, Reverse(), "A")], PAIR)
    eyes = camera(plan.shots, LAST)[[60, 120], :3]
    a, b = (seen(plan.shots, crown(PAIR[name]))[[60, 120]] for name in "AB")
    assert eyes[0, 0] > 2 and eyes[1, 0] < -1 and eyes[0, 1] * eyes[1, 1] > 0
    assert abs(np.r_[a, b]).max() < 0.5 and abs(a - b)[:, 0].min() > 0.25
    assert a[0] * (-1, 1) == pytest.approx(b[1], abs=0.03)


def test_singles_keep_to_the_side_that_a_reverse_has_crossed_to():
    cues = [View("front"), (24, Reverse(), "A"), (48, SharedShot("two"), "A")]
    cues += [(72, ShotSize("close"), "A"), (96, ShotSize("close"), "B"), (120, SharedShot("over"), "A")]
    assert np.sign(rows(cues, PAIR)[12::24, 1]).tolist() == [-1, 1, 1, 1, 1, 1]


def test_a_point_of_view_is_just_in_front_of_the_face_and_looks_where_it_goes():
    view = rows([SharedShot("view")], WALKER)
    ahead = view[:, :3] - WALKER["A"].head.samples
    assert ahead[:, 0].min() > 0.12 and np.linalg.norm(ahead, axis=1).max() < 0.4
    assert np.sin(view[:, 5]) == pytest.approx(-1) and np.ptp(view[24:-24, 2]) < 0.01


def test_heights_look_up_level_and_down():
    low, eye, high = (rows([ShotSize("medium"), CameraHeight(height)])[0] for height in ("low", "eye", "high"))
    assert 0.2 < low[2] < 0.8 and eye[2] == pytest.approx(1.65, abs=0.05) and high[2] > 2.4
    assert low[3] > np.radians(100) and high[3] < np.radians(75)


def test_a_tracking_shot_keeps_pace_and_leaves_lead_room():
    shots = shoot([MovingShot("tracking")], WALKER).shots
    assert np.ptp((camera(shots, LAST)[:, :3] - WALKER["A"].head.samples)[40:-40, :2], axis=0).max() < 0.05
    rightwards = np.sign(np.cos(shots[0].rotation.at(72)[2]))
    assert rightwards * seen(shots, crown(WALKER["A"]))[72, 0] < -0.02


def test_a_lens_keeps_the_size_from_another_distance():
    wide, long = (shoot([ShotSize("medium"), Lens(millimetres)]).shots for millimetres in (25, 100))
    assert (wide[0].lens.at(0)[0], long[0].lens.at(0)[0]) == pytest.approx((25, 100))
    assert fill(wide, ALONE["A"]) == pytest.approx(fill(long, ALONE["A"]), rel=0.06)
    assert long[0].location.at(0)[1] / wide[0].location.at(0)[1] == pytest.approx(4, rel=0.05)


def test_a_placed_camera_stays_put_and_turns_after_its_subject():
    plan = shoot([PlaceCamera(), Lens(50)], WALKER, marks=((4, -4),))
    assert abs(camera(plan.shots, LAST)[:, [0, 1, 6]] - (4, -4, 50)).max() < 1e-6
    assert framing_of(plan, "A", WIDE).seen == 1


def test_a_camera_placed_in_a_wall_steps_out_and_looks_at_its_mark():
    wall = Obstacle("Wall", box(3, -5, 5, -3.8), 3)
    shots = shoot([PlaceCamera(looking=True)], WALKER, [wall], marks=((4, -4), (0, 2))).shots
    assert 0.1 < wall.outline.distance(Point(shots[0].location.at(0)[:2])) < 0.4
    assert abs(seen(shots, np.tile((0, 2, 0.9), (LAST + 1, 1)))).max() < 0.02


@pytest.mark.parametrize("aspect", [WIDE, 9 / 16])
@pytest.mark.parametrize("size", ["close", "long"])
@pytest.mark.parametrize(
    ("kind", "way", "channel", "sign"),
    [
        ("tilt", "up", 3, 1),
        ("tilt", "down", 3, -1),
        ("pedestal", "up", 2, 1),
        ("pedestal", "down", 2, -1),
        ("dolly", "in", 1, 1),
        ("truck", "left", 0, -1),
        ("arc", "right", 0, 1),
        ("crane", "up", 2, 1),
        ("crane", "down", 2, -1),
    ],
)
def test_a_move_goes_its_way_without_turning_back_and_keeps_the_head(kind, way, channel, sign, size, aspect):
    plan = shoot([View("front"), ShotSize(size), (24, CameraMove(kind, way), "A")], aspect=aspect)
    gone = sign * (camera(plan.shots, LAST)[:, channel] - camera(plan.shots, 0)[0, channel])
    assert abs(gone[:20]).max() < 1e-9 and gone[-1] > 0.005 and np.diff(gone).min() > -0.01 * gone[-1]
    assert framing_of(plan, "A", aspect).seen == 1 and len(plan.shots[0].location.key_frames) < 10


@pytest.mark.parametrize(("pace", "seconds"), [("fast", 1), ("normal", 2), ("slow", 4)])
def test_a_pace_sets_how_long_a_move_or_a_zoom_takes(pace, seconds):
    for act, channel in ((CameraMove("pan", "left", pace), 5), (Zoom("in", pace=pace), 6)):
        steps = np.diff(rows([(24, act, "A")])[:, channel])
        assert (steps > 1e-9).sum() == seconds * FPS and steps[24] < 0.2 * steps.max()


def test_moves_add_up():
    arc = CameraMove("arc", "right")
    assert np.degrees(rows([View("front"), (24, arc, "A"), (48, arc, "A")])[-1, 5]) == pytest.approx(90)


def test_the_camera_goes_round_a_tall_wall_and_an_actor_in_the_way():
    for actors, obstacles in (
        (ALONE, [Obstacle("Wall", box(-1.5, -1.2, 1.5, -0.8), 3)]),
        (ALONE | {"B": standing(0, -1)}, []),
    ):
        plan = shoot([View("front"), ShotSize("medium")], actors, obstacles)
        framing = framing_of(plan, "A", WIDE)
        assert (framing.seen, framing.upstaged, framing.inside) == (1, 0, 0)
        assert camera(plan.shots, LAST)[:, 2].max() < 2


def test_a_planned_walk_among_tall_walls_is_seen_whether_the_shot_is_blocked_or_live():
    script = "Draw box (-2, -3) (2, -2.5). Walk to here (0, -5). Action."
    for plan, first in filmed_script(script, [("close shot", False), ("side cam", True)], WIDE, walls=3):
        framing = framing_of(plan, "Character One", WIDE, first)
        assert framing.seen == 1 and framing.inside == framing.from_above == 0
