import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.audience import SIZE, projected
from voice_director.base.errors import DirectorError
from voice_director.cli import main
from voice_director.tracking.camera_file import Camera, parsed, read_camera, written
from voice_director.tracking.chessboard import Chessboard
from voice_director.tracking.depth import Depth
from voice_director.tracking.environment import environment_of
from voice_director.tracking.floor_clicks import mount_from
from voice_director.tracking.mount import Mount, in_lengths


def test_four_clicks_in_any_order_find_the_camera():
    corners = projected([(-1, 3, 0), (1, 5, 0), (1, 3, 0), (-1, 5, 0)], height=2.6, tilt=31)[0].round()
    mount = mount_from(in_lengths(corners, SIZE[::-1]), 2, 2, Mount())
    assert mount.height == pytest.approx(2.6, abs=0.05)
    assert (mount.tilt, mount.roll, mount.pan) == pytest.approx((31, 0, 0), abs=1)
    with pytest.raises(DirectorError, match="not the corners"):
        mount_from(np.array([(0, 0), (0.1, 0), (0.2, 0), (0.3, 0)]), 2, 2, Mount())


def test_the_grid_lines_up_with_a_rectangle_that_is_seen_askew():
    true, floor = Mount(1.8, 25, 85, roll=4, pan=20), np.array([(-2, 2, 0), (0, 2, 0), (0, 5, 0), (-2, 5, 0)])
    found = mount_from(true.shown_at(floor), 2, 3, Mount())
    assert (found.height, found.tilt, found.view, found.roll, found.pan) == pytest.approx(
        (1.8, 25, 85, 4, 20), rel=0.05
    )


def test_the_real_pairs_calibrate_and_then_measure_their_board(shared, tmp_path, capsys):
    pictures, out = sorted((shared / "video" / "stereo").glob("*.jpg")), tmp_path / "rig.camera.json"
    out.write_text('{"height": 1, "tilt": 0}')
    assert main(["calibrate", *map(str, pictures), "--out", str(out)]) == 0
    camera = read_camera(out)
    assert "9 pairs" in capsys.readouterr().out and camera.mount.height == 1
    assert camera.calibration.error < 0.3 and camera.calibration.baseline == pytest.approx(0.083, abs=0.003)
    depth, board = Depth(camera, (480, 640), (640, 480)), Chessboard()
    assert board.add(*depth.lined_up([cv2.imread(str(each)) for each in (pictures[0], pictures[9])]))
    left, right = board.views[0]
    assert abs(left - right)[:, 1].mean() < 0.4
    away = depth.mount.focal * 640 * camera.calibration.baseline / (left - right)[:, :1]
    corners = (depth.mount.rays(in_lengths(left, (480, 640))) * away).reshape(6, 9, 3)
    assert np.linalg.norm(np.diff(corners, axis=1), axis=2).mean() == pytest.approx(0.025, rel=0.02)


def test_a_running_camera_counts_a_board_once_for_each_place_that_it_is_held_still(shared):
    board, folder = Chessboard(), shared / "video" / "stereo"
    for number in (1, 2, 3, 3, 3, 4, 4, 3, 3):
        board.offer(*(cv2.imread(str(folder / f"{side}0{number}.jpg")) for side in ("left", "right")))
    assert len(board.views) == 2
    with pytest.raises(DirectorError, match="in 2 of the pairs, and 5 are needed"):
        board.calibration()
    board.views = board.views[:1] * 6
    with pytest.raises(DirectorError, match="too alike"):
        board.calibration()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"height": 2,\n "tilt": }', "line 2: this is not JSON"),
        ('{"height": "2", "tilt": 3}', '"height" must be a number'),
        ('{"height": NaN, "tilt": 3}', '"height" must be a number'),
        ('{"height": 2}', "both"),
        ('{"hieght": 2}', '"hieght" is not one of'),
        ('{"format": 2}', "format 2"),
        ('{"calibration": {"size": 3}}', "damaged"),
        ("[]", "one object"),
    ],
)
def test_a_bad_camera_file_names_its_fault(text, cause):
    with pytest.raises(DirectorError, match=cause):
        parsed(text, "a.camera.json")


def test_a_camera_file_keeps_whether_the_camera_was_placed():
    for camera in (Camera(), Camera(Mount(1, 5, 80), True, 0.1)):
        assert parsed(written(camera), "") == camera
    assert "height" not in json.loads(written(replace(Camera(), baseline=0.1)))


def test_what_is_on_the_cameras_right_is_reflected_from_its_right_and_a_mirror_turns_that_round():
    picture = np.zeros((240, 320, 3), np.uint8)
    picture[:, 160:, 2], picture[:120, :, 0] = 255, 255  # red on the right, and blue above
    for in_mirror, right in ((False, 255), (True, 0)):
        panorama = environment_of(picture, Mount(tilt=0), in_mirror)
        assert panorama[100, 300].tolist() == [right, 0, 255] and panorama[156, 212].tolist() == [255 - right, 0, 0]
