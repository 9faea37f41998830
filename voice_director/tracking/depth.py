"""Lines up a stereo pair's pictures, and finds where in the room each pixel is."""

import math
from dataclasses import replace

import cv2
import numpy as np

from ..base.errors import DirectorError
from .camera_file import Calibration, Camera
from .mount import in_lengths

_NEAREST = 0.9  # metres
_BLOCK = 5  # pixels


class Depth:
    """For views of `shape`, which become pictures of `size` through the one plain lens of `mount`."""

    def __init__(self, camera: Camera, shape: tuple[int, ...], size: tuple[int, int]) -> None:
        self.mount, self._size, self._baseline = camera.mount, size, camera.baseline or 0
        self._maps: list[tuple[np.ndarray, ...]] = []
        self._is_crossed = False  # whether the view that comes first is the right one
        if camera.calibration:
            self._rectify(camera.calibration, shape)
        self._focal = self.mount.focal * max(size)
        self._range = min(16 * math.ceil(self._focal * self._baseline / _NEAREST / 16), 64)
        smooth = {"P1": 8 * _BLOCK**2, "P2": 64 * _BLOCK**2, "uniquenessRatio": 5, "disp12MaxDiff": 1}
        self._matcher = cv2.StereoSGBM.create(0, self._range, _BLOCK, mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY, **smooth)
        pixels = np.dstack(np.meshgrid(np.arange(size[0]), np.arange(size[1])))
        self._rays = self.mount.rays(in_lengths(pixels, pixels.shape)).astype(np.float32)

    def lined_up(self, views: list[np.ndarray]) -> list[np.ndarray]:
        """`views` are already of the working size. The left one comes first."""
        if self._maps:
            views = [
                cv2.remap(view, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
                for view, maps in zip(views, self._maps, strict=True)
            ]
        return views[::-1] if self._is_crossed else views

    def points(self, left: np.ndarray, right: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """(rows, columns, 3) for the left view, round the mask. NaN where there is no match."""
        found = np.full_like(self._rays, np.nan)
        x, y, width, height = cv2.boundingRect(wanted)
        if width:
            rows, end = slice(max(y - _BLOCK, 0), y + height + _BLOCK), min(x + width + _BLOCK, self._size[0])
            start = max(x - 2 * _BLOCK, 0)
            # The matcher gives nothing for its first columns, so the pictures get that many more.
            wide = [
                cv2.copyMakeBorder(each[rows], 0, 0, self._range, 0, cv2.BORDER_REPLICATE) for each in (left, right)
            ]
            grey = [cv2.cvtColor(each[:, start : end + self._range], cv2.COLOR_BGR2GRAY) for each in wide]
            shift = self._matcher.compute(*grey)[:, self._range :].astype(np.float32) / 16
            depth = np.float32(self._focal * self._baseline) / np.where(shift > 0.5, shift, np.nan)
            lens = -self._baseline / 2, 0, self.mount.height, 0
            found[rows, start:end] = cv2.add(self._rays[rows, start:end] * cv2.merge([depth] * 3), lens)
        return found

    def _rectify(self, calibration: Calibration, shape: tuple[int, ...]) -> None:
        width, height = calibration.size
        if abs(shape[1] / shape[0] * height / width - 1) > 0.02:
            sizes = f"{width:g} by {height:g}, and these are {shape[1]} by {shape[0]}"
            raise DirectorError(f"the pair was calibrated on views of {sizes}. Calibrate it again")
        scale, lenses = self._size[0] / width, []
        for fx, fy, cx, cy, *bent in (calibration.left, calibration.right):
            middle = (np.array([cx, cy]) + 0.5) * scale - 0.5
            lenses += [np.array([(fx * scale, 0, middle[0]), (0, fy * scale, middle[1]), (0, 0, 1)]), np.array(bent)]
        turn, shift = cv2.Rodrigues(np.array(calibration.turn))[0], np.array(calibration.shift)[:, None]
        turns = cv2.stereoRectify(*lenses, self._size, turn, shift)[:2]
        focal, (x, y) = calibration.left[0] * scale, (np.array(self._size) - 1) / 2
        plain = np.array([(focal, 0, x), (0, focal, y), (0, 0, 1)])
        self._maps = [
            cv2.initUndistortRectifyMap(*lenses[2 * side : 2 * side + 2], turns[side], plain, self._size, cv2.CV_16SC2)
            for side in (0, 1)
        ]
        self.mount = replace(self.mount, view=math.degrees(2 * math.atan(max(self._size) / 2 / focal)))
        self._baseline, self._is_crossed = calibration.baseline, calibration.shift[0] > 0
