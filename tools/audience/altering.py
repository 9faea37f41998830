"""Ways in which a film of an audience may differ. Each gives a picture, from the original and its time."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

Alteration = Callable[[np.ndarray, float], np.ndarray]


def _at_random(seconds: float) -> np.random.Generator:
    return np.random.default_rng(round(seconds * 1000))


def _moved(picture: np.ndarray, x: float, y: float) -> np.ndarray:
    return cv2.warpAffine(
        picture, np.array([[1, 0, x], [0, 1, y]]), picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT
    )


def _spot(picture: np.ndarray, x: float, width: float) -> np.ndarray:
    """1 within an upright oval, at those shares of the picture."""
    down, across = np.ogrid[0 : 1 : picture.shape[0] * 1j, 0 : 1 : picture.shape[1] * 1j]
    return np.clip(4 - 4 * np.hypot((across - x) / width, (down - 0.55) / 0.4), 0, 1)[..., None]


ALTERATIONS: dict[str, Alteration] = {
    "as it is": lambda p, t: p,
    "mirrored": lambda p, t: p[:, ::-1],
    "small": lambda p, t: cv2.resize(p, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA),
    "cropped": lambda p, t: p[: p.shape[0] * 3 // 4, p.shape[1] // 4 :],
    "letterboxed": lambda p, t: cv2.copyMakeBorder(p, 36, 36, 0, 0, cv2.BORDER_CONSTANT),
    "grey": lambda p, t: p.mean(axis=2, keepdims=True).repeat(3, axis=2),
    "dark": lambda p, t: p * 0.35,
    "bright": lambda p, t: p * 1.3 + 20,
    "noisy": lambda p, t: p + 8 * _at_random(t).standard_normal(p.shape, np.float32),
    "shaken": lambda p, t: _moved(p, *_at_random(t).normal(0, 1.5, 2)),
    "knocked": lambda p, t: _moved(p, 9.0 * (t > 47), 5.0 * (t > 47)),
    "light fades": lambda p, t: p * (0.75 + 0.45 * np.sin(t / 6)),
    "light switched": lambda p, t: p * (np.array([0.4, 0.5, 0.6]) if t // 11 % 2 else 1.0),
    "half switched": lambda p, t: p * (1 - 0.5 * (t // 9 % 2) * (np.arange(p.shape[1]) > p.shape[1] / 2))[:, None],
    "blacks crushed": lambda p, t: p - 60.0 * (t // 7 % 2),
    "a warm lamp": lambda p, t: p * 0.7 * (1 + t // 9 % 2 * _spot(p, 0.3, 0.25) * (0.1, 0.4, 0.7)),
    "shadows pass": lambda p, t: p * (1 - 0.55 * _spot(p, t / 5 % 1.4 - 0.2, 0.08)),
}
# Which of so many frames are shown, in order.
CUTS: dict[str, Callable[[int], list[int]]] = {
    "backwards": lambda count: [*range(count)][::-1],
    "twice as fast": lambda count: [*range(0, count, 2)],
    "opens on somebody": lambda count: [*range(count // 14, count)],
    "somebody freezes": lambda count: sorted([*range(count), *[count * 9 // 10 + 25] * (count // 2)]),
}


def write_altered(source: Path, name: str, path: Path) -> None:
    capture, frames = cv2.VideoCapture(str(source)), []
    while (picture := capture.read()[1]) is not None:
        frames.append(
            cv2.resize(picture, (384, 384 * picture.shape[0] // picture.shape[1]), interpolation=cv2.INTER_AREA)
        )
    rate, alter = capture.get(cv2.CAP_PROP_FPS), ALTERATIONS.get(name, ALTERATIONS["as it is"])
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, alter(frames[0], 0).shape[1::-1])
    for number, index in enumerate(CUTS.get(name, range)(len(frames))):
        writer.write(np.clip(alter(frames[index], number / rate), 0, 255).astype(np.uint8))
    writer.release()
