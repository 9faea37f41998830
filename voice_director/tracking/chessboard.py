"""Calibrates a stereo pair from views of a chessboard. Only the corners are kept."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from ..base import limits
from ..base.errors import DirectorError
from .camera_file import Calibration
from .pictures import halves

FEWEST_VIEWS, ENOUGH_VIEWS = 5, 12
_WORST_ERROR = 1 / 400  # of the picture's width
_NEW_VIEW = 0.02  # of the picture's width, by which the corners must have moved
_SIDE = re.compile("left|right", re.IGNORECASE)


class Chessboard:
    """`corners` are those inside the board, across and down. `square` is a side in metres."""

    def __init__(self, corners: tuple[int, int] = (9, 6), square: float = 0.025) -> None:
        if not (3 <= min(corners) <= max(corners) <= 50 and 0.001 <= square <= 1):
            raise DirectorError("a board has 3 to 50 inner corners each way, and squares of 1 to 1000 mm")
        self._corners, self._square = corners, square
        self._size = (0, 0)
        self.views: list[np.ndarray] = []  # each (2, corners, 2)
        self._before: np.ndarray | None = None

    def add(self, left: np.ndarray, right: np.ndarray) -> bool:
        """Returns whether both pictures show the whole board."""
        if (view := self._view(left, right)) is not None:
            self.views.append(view)
        return view is not None

    def add_files(self, paths: Sequence[Path]) -> list[Path]:
        """Of pictures, or folders of them. Returns those that were no use."""
        paths = [each for path in paths for each in (_pictures_in(path) if path.is_dir() else [path])]
        return [path for path, left, right in _pairs_in(paths) if not self.add(left, right)]

    def offer(self, left: np.ndarray, right: np.ndarray) -> None:
        """From a running camera: a board counts when it is held still, somewhere new. The lenses may be out of step."""
        before, view = self._before, self._view(left, right)
        self._before = view
        if view is None or before is None or abs(view - before).max() > self._size[0] / 300:
            return
        if all(abs(view - old).mean() > _NEW_VIEW * self._size[0] for old in self.views):
            self.views.append(view)

    def calibration(self) -> Calibration:
        across, down = self._corners
        if len(self.views) < FEWEST_VIEWS:
            raise DirectorError(
                f"a board of {across} by {down} inner corners shows whole in {len(self.views)} of the pairs, "
                f"and {FEWEST_VIEWS} are needed"
            )
        board = np.array([(x, y, 0) for y in range(down) for x in range(across)], np.float32) * self._square
        boards, (lefts, rights) = [board] * len(self.views), np.stack(self.views, axis=1)
        size, flags = self._size, cv2.CALIB_FIX_K3  # A few views cannot pin down a third radial term.
        try:
            alone = [
                cv2.calibrateCamera(boards, list(side), size, None, None, flags=flags)[1:3] for side in (lefts, rights)
            ]
            error, *lenses, turn, shift, _, _ = cv2.stereoCalibrate(
                boards,
                list(lefts),
                list(rights),
                *alone[0],
                *alone[1],
                size,
                flags=flags | cv2.CALIB_USE_INTRINSIC_GUESS,
            )
        except cv2.error:
            raise DirectorError("the views are too alike; tilt the board another way in each") from None
        normals = [cv2.Rodrigues(cv2.solvePnP(board, view, *lenses[:2])[1])[0][:, 2] for view in lefts]
        if np.ptp(normals, axis=0).max() < 0.15:
            raise DirectorError("the views are too alike; tilt the board another way in each")
        if not error < _WORST_ERROR * size[0]:
            raise DirectorError(
                f"the reprojection error is {error:.1f} px. Each pair must be of one moment, and the board flat"
            )
        if abs(shift[0, 0]) < max(0.005, 2 * abs(shift[1:]).max()):
            raise DirectorError("the two lenses do not come out side by side; check which pictures are paired")
        left, right = ((*lens[[0, 1, 0, 1], [0, 1, 2, 2]], *bent.ravel()) for lens, bent in (lenses[:2], lenses[2:]))
        parts = size, left, right, cv2.Rodrigues(turn)[0].ravel(), shift.ravel()
        rounded = [tuple(round(float(x), 6) for x in part) for part in parts]
        return Calibration(round(float(error), 3), *rounded)

    def _view(self, left: np.ndarray, right: np.ndarray) -> np.ndarray | None:
        size = left.shape[1], left.shape[0]
        if left.shape != right.shape or (self.views and size != self._size):
            raise DirectorError("the pictures are not all of one size")
        self._size, found = size, []
        for picture in (left, right):
            if (corners := self._found(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))) is None:
                return None
            found.append(corners)
        if (found[0][-1] - found[0][0]) @ (found[1][-1] - found[1][0]) < 0:  # A board looks the same upside down.
            found[1] = found[1][::-1]
        return np.array(found)

    def _found(self, grey: np.ndarray) -> np.ndarray | None:
        flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
        is_whole, corners = cv2.findChessboardCorners(grey, self._corners, flags=flags)
        if not is_whole:
            return None
        grid = corners.reshape(*self._corners[::-1], 2)
        pitch = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
        half = max(2, int(pitch / 3))  # A wider window would take in the next corner.
        until = cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 30, 0.01
        return cv2.cornerSubPix(grey, corners, (half, half), (-1, -1), until).reshape(-1, 2)


def _pictures_in(folder: Path) -> list[Path]:
    return [
        each
        for each in folder.glob("[!.]*")
        if each.suffix.lower() in (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp")
    ]


def _pairs_in(paths: Sequence[Path]) -> Iterator[tuple[Path, np.ndarray, np.ndarray]]:
    """Files that differ in "left" and "right" are a pair. Any other has both views, side by side."""
    if len(paths) > limits.CHESSBOARD_PICTURES:
        raise DirectorError(f"that is over the limit of {limits.CHESSBOARD_PICTURES} pictures")
    pairs: dict[str, dict[str, Path]] = {}
    for path in sorted(paths):
        named = f"{path.parent.name}/{path.name}".lower()
        side = [*_SIDE.finditer(named)][-1:]
        key = named[: side[0].start()] + "*" + named[side[0].end() :] if side else str(path)
        pairs.setdefault(key, {})[side[0][0] if side else "both"] = path
    for pair in pairs.values():
        if len(pair) == 2:
            yield pair["left"], _read(pair["left"]), _read(pair["right"])
            continue
        (path,) = pair.values()
        picture = _read(path)
        if picture.shape[1] < 2 * picture.shape[0]:
            raise DirectorError('it has no partner: a pair of names differ in "left" and "right"', path)
        yield path, *halves(picture)


def _read(path: Path) -> np.ndarray:
    try:
        content = np.fromfile(path, np.uint8)  # OpenCV cannot open every name on Windows.
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None
    if not content.size or (picture := cv2.imdecode(content, cv2.IMREAD_COLOR)) is None:
        raise DirectorError("this is not a picture that can be read", path)
    return picture
