import cv2
import numpy as np
import pytest

from tests.audience import BLUE, GREEN, RED, SIZE, painted, pair, room, walking
from voice_director.tracking.camera_file import Camera
from voice_director.tracking.mount import LAPTOP
from voice_director.tracking.tracker import Tracker

ARRIVING = walking(RED, (0.5, -3.5, 4), (3, 1, 4), (200, 1, 4))


def watched(paint, seconds, camera=None, rate=10):
    tracker = Tracker(camera or Camera())
    return [tracker.see(paint(frame / rate), frame / rate) for frame in range(round(seconds * rate))]


def numbers(moments):
    return {each.number for moment in moments for each in moment}


def places(moment):
    return np.array([(each.right, each.ahead) for each in moment])


def lit(picture, light):
    return np.clip(picture * light, 0, 255).astype(np.uint8)


def test_somebody_who_stands_still_for_a_minute_stays_seen_where_they_are():
    seen = watched(lambda t: painted(ARRIVING(t)), 65, rate=5)
    assert numbers(seen) == {1} and all(seen[15:])
    assert places(seen[-1]) == pytest.approx(np.array([(1, 4)]), abs=0.2)


def shadow(t):
    dark = cv2.ellipse(np.zeros(SIZE[::-1], np.float32), (int(t * 90), 150), (25, 90), 15, 0, 360, 0.55, -1)
    return 1 - cv2.GaussianBlur(dark, (0, 0), 1.5)[..., None]


LIGHTS = {
    "switched": lambda t: (0.4, 0.5, 0.6) if t // 2 % 2 else 1.0,
    "fading": lambda t: 1 - t / 10,
    "half of it": lambda t: 1 - 0.5 * (t > 4) * (np.arange(SIZE[0]) > 200)[:, None],
    "off for a moment": lambda t: float(not 4 < t < 5),
    "a shadow": shadow,
}


@pytest.mark.parametrize("light", LIGHTS)
def test_light_is_nobody_and_loses_nobody(light):
    assert not any(watched(lambda t: lit(room(), LIGHTS[light](t)), 6))
    seen = watched(lambda t: lit(painted(ARRIVING(t)), LIGHTS[light](t)), 7)
    assert numbers(seen) == {1} and all(seen[30:])


@pytest.mark.parametrize("stereo", [False, True])
def test_people_who_cross_and_turn_back_keep_their_numbers(stereo):
    near = walking(RED, (0.5, -3, 3), (3, -1, 3), (5, 1, 3), (7, -1, 3), (9, -1, 3))
    far = walking(BLUE, (0.5, 4.5, 5), (3, 1.5, 5), (4, 0, 5), (5, 0, 5), (7, 2, 5), (9, 2, 5))
    paint = pair if stereo else painted
    seen = watched(lambda t: paint(near(t) + far(t)), 8, Camera(baseline=0.12 if stereo else None))
    first, last = ({each.number: (round(each.right), round(each.ahead)) for each in seen[at]} for at in (29, -1))
    assert len(numbers(seen)) == 2
    assert sorted((first[number][1], *last[number]) for number in first) == [(3, -1, 3), (5, 2, 5)]


def test_two_who_come_in_shoulder_to_shoulder_are_two():
    one, two = (walking(shirt, (0.5, x - 4, 4), (3, x, 4), (9, x, 4)) for shirt, x in ((RED, 0), (GREEN, 0.55)))
    assert sorted(places(watched(lambda t: painted(one(t) + two(t)), 5)[-1])[:, 0]) == pytest.approx(
        [0, 0.55], abs=0.15
    )


def test_whoever_is_there_as_the_camera_comes_on_leaves_no_ghost():
    leaving = walking(RED, (0, 0, 4), (1, 0, 4), (4, 4, 4))
    seen = watched(lambda t: painted(leaving(t)), 8)
    assert any(seen) and not any(seen[55:])


def test_depth_places_somebody_whose_feet_do_not_show():
    close = walking(RED, (0.5, -2.5, 3), (2, 0, 3), (3, 0.3, 1.7), (9, 0.3, 1.7))
    assert places(watched(lambda t: pair(close(t)), 4, Camera(baseline=0.12))[-1])[0] == pytest.approx(
        (0.3, 1.7), abs=0.12
    )


def test_a_laptop_judges_by_the_shoulders():
    close = walking(RED, (0.5, -2.5, 2), (2, 0, 1.5), (9, 0, 1.5))
    seen = watched(lambda t: painted(close(t), height=1.0, tilt=0.0), 3, Camera(LAPTOP))
    assert places(seen[-1]) == pytest.approx(np.array([(0, 1.5)]), abs=0.3)


def test_a_camera_that_is_turned_elsewhere_learns_the_new_room():
    other = cv2.resize(np.random.default_rng(1).integers(0, 255, (27, 48, 3), np.uint8), SIZE)
    assert not any(watched(lambda t: room() if t < 1 else other, 9)[-10:])
