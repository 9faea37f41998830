"""Finds a label on the screen by its picture, since Blender tells nobody where a button or a heading is."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tests.viewport.studio import Studio

_LIKENESS = 0.96  # The right label scores 0.99, and the same word in a longer one about 0.9.
_LEAST_CONTRAST = 1e3  # keeps a blank patch from dividing by nothing


class Box(NamedTuple):
    """In pixels from the top left of the screen."""

    left: int
    top: int
    right: int
    bottom: int


class Sight:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._patterns: dict[str, np.ndarray] = {}
        studio.ask(f"exec({Path(__file__).with_name('lettering.py').read_text(encoding='utf-8')!r}, globals())")

    def find(self, label: str, box: Box) -> tuple[int, int] | None:
        """The label's middle, by normalised cross-correlation."""
        pattern, picture = self._pattern(label), self._picture(box)
        window = np.ones_like(pattern)
        contrast = _slide(picture**2, window) - _slide(picture, window) ** 2 / window.size
        likeness = _slide(picture, pattern) / np.sqrt(np.maximum(contrast, _LEAST_CONTRAST))
        if likeness.max() < _LIKENESS:
            return None
        y, x = np.unravel_index(likeness.argmax(), likeness.shape)
        return box.left + int(x) + pattern.shape[1] // 2, box.top + int(y) + pattern.shape[0] // 2

    def _pattern(self, label: str) -> np.ndarray:
        if label not in self._patterns:
            pattern = np.array(self._studio.ask(f"lettering({label!r})"), float)
            pattern -= pattern.mean()
            self._patterns[label] = pattern / np.linalg.norm(pattern)
        return self._patterns[label]

    def _picture(self, box: Box) -> np.ndarray:
        path = self._studio.folder / "seen.ppm"
        crop = f"{box.right - box.left}x{box.bottom - box.top}+{box.left}+{box.top}"
        self._studio.run("import", "-silent", "-window", "root", "-crop", crop, "-depth", 8, path)
        with Image.open(path) as image:
            return np.asarray(image.convert("L"), float)


def _slide(picture: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    """The sum of their products, at each place where the pattern fits."""
    sums = np.fft.irfft2(np.fft.rfft2(picture) * np.fft.rfft2(pattern, picture.shape).conj(), picture.shape)
    return sums[: 1 - pattern.shape[0], : 1 - pattern.shape[1]]
