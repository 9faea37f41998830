"""What is known about a camera, and the JSON file that keeps it. It holds numbers only."""

import json
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..base import files, limits
from ..base.errors import DirectorError
from .mount import ON_A_SCREEN, Mount

FORMAT = 1
ENDING = ".camera.json"
RANGES = {
    "height": (0.1, 20),
    "tilt": (-45, 89),
    "view": (20, 140),
    "roll": (-180, 180),
    "pan": (-180, 180),
    "baseline": (0.01, 2),
}
_SHAPES = {"size": (2,), "left": (9,), "right": (9,), "turn": (3,), "shift": (3,), "error": ()}


@dataclass(frozen=True)
class Calibration:
    """Each lens is fx, fy, cx, cy and OpenCV's five terms of distortion, for pictures of `size`.

    `turn` (a rotation vector) and `shift` (metres) take a point from the left camera's frame to the right's.
    """

    error: float  # the reprojection error, in pixels
    size: tuple[float, ...]
    left: tuple[float, ...]
    right: tuple[float, ...]
    turn: tuple[float, ...]
    shift: tuple[float, ...]

    @property
    def baseline(self) -> float:
        return float(np.linalg.norm(self.shift))

    def __str__(self) -> str:
        return f"lenses {self.baseline * 100:.1f} cm apart, reprojection error {self.error:.2f} px"


@dataclass(frozen=True)
class Camera:
    """A stereo pair has a `calibration`, or just a `baseline` in metres if its pictures come already rectified.

    Unless it `is_placed`, the mount's height and tilt are only a guess.
    """

    mount: Mount = ON_A_SCREEN
    is_placed: bool = False
    baseline: float | None = None
    calibration: Calibration | None = None

    @property
    def is_stereo(self) -> bool:
        return bool(self.baseline or self.calibration)

    def as_one(self) -> "Camera":
        """Without what makes it a pair."""
        return replace(self, baseline=None, calibration=None)


def written(camera: Camera) -> str:
    mount = asdict(camera.mount) if camera.is_placed else {"view": camera.mount.view}
    pair = {"baseline": camera.baseline, "calibration": camera.calibration and asdict(camera.calibration)}
    return (
        json.dumps({"format": FORMAT} | mount | {key: value for key, value in pair.items() if value}, indent=1) + "\n"
    )


def file_beside(film: Path) -> Path | None:
    wanted = (film.stem + ENDING).casefold()
    return next((each for each in film.parent.glob("*") if each.name.casefold() == wanted), None)


def read_camera(path: Path) -> Camera:
    if path.is_file() and path.stat().st_size > limits.SETTINGS_BYTES:
        raise DirectorError(f"it is over the limit of {limits.SETTINGS_BYTES:,} bytes for a camera file", path)
    return parsed(files.read_text(path), path)


def parsed(text: str, file: object) -> Camera:
    try:
        given = json.loads(text)
    except json.JSONDecodeError as error:
        raise DirectorError(f"this is not JSON: {error.msg}", file, error.lineno) from None
    if not isinstance(given, dict):
        raise DirectorError('a camera file is one object, such as {"height": 2, "tilt": 20}', file)
    given = {key.lower(): value for key, value in given.items()}
    if (version := given.pop("format", FORMAT)) != FORMAT:
        raise DirectorError(f"it is format {json.dumps(version)}, and this release reads format {FORMAT}", file)
    calibration = _calibration(given.pop("calibration"), file) if "calibration" in given else None
    for key, value in given.items():
        if key not in RANGES:
            raise DirectorError(f'"{key}" is not one of {", ".join(RANGES)} and calibration', file)
        if type(value) not in (int, float) or not RANGES[key][0] <= value <= RANGES[key][1]:
            raise DirectorError(f'"{key}" must be a number from {RANGES[key][0]} to {RANGES[key][1]}', file)
    if ("height" in given) != ("tilt" in given):
        raise DirectorError('give both "height" and "tilt", or neither', file)
    mount = Mount(**{each.name: given[each.name] for each in fields(Mount) if each.name in given})
    return Camera(mount, "height" in given, given.get("baseline"), calibration)


def _calibration(given: Any, file: object) -> Calibration:
    try:
        parts: dict[str, Any] = {key: np.array(given[key], float).reshape(shape) for key, shape in _SHAPES.items()}
        lengths = (*parts["size"], *parts["left"][:2], *parts["right"][:2], np.linalg.norm(parts["shift"]))
        if not all(np.isfinite(part).all() for part in parts.values()) or min(lengths) <= 0:
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise DirectorError("its calibration is damaged; calibrate the pair again", file) from None
    return Calibration(error=float(parts.pop("error")), **{key: tuple(part.tolist()) for key, part in parts.items()})
