"""Small steps on pictures, which are BGR."""

import cv2
import numpy as np

DARK = 12  # levels added before a logarithm, below which a camera shows mostly noise
Slopes = tuple[np.ndarray, np.ndarray]


def is_side_by_side(aspect: float) -> bool:
    """No single lens films as wide."""
    return aspect > 2.5


def halves(picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    width = picture.shape[1] // 2
    return picture[:, :width], picture[:, width : 2 * width]


def shrunk(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """By halves, which is several times quicker than in one step."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        height, width = picture.shape[0] // 2, picture.shape[1] // 2
        picture = cv2.resize(picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


def mean(picture: np.ndarray) -> np.ndarray:
    return cv2.transform(picture, np.full((1, 3), 1 / 3, np.float32))


def most(picture: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def slopes_of(grey: np.ndarray) -> Slopes:
    return cv2.Sobel(grey, cv2.CV_32F, 1, 0, scale=1 / 8), cv2.Sobel(grey, cv2.CV_32F, 0, 1, scale=1 / 8)


def agreement(one: Slopes, other: Slopes) -> np.ndarray:
    """Their dot product, averaged round each pixel."""
    return cv2.blur(one[0] * other[0] + one[1] * other[1], (5, 5))
