"""What happens to a whole picture at once: its light or exposure changes, or the camera is knocked."""

import cv2
import numpy as np

from .pictures import DARK, mean, slopes_of


def relit(room: np.ndarray, now: np.ndarray, taken: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The room in the present light, by the mix of its channels that most of it agrees with; and their gains."""
    free = taken[2::6, 2::6] == 0
    free |= free.mean() < 0.1
    old, new = (each[2::6, 2::6][free].T.astype(float) / 255 for each in (room, now))
    gain = np.maximum(np.median((new + 0.004) / (abs(old) + 0.004), axis=1), 0.02)
    terms = np.stack([*np.broadcast_arrays(*old[:, None], old)[:3], np.ones_like(old), old * old], axis=2)
    plain, stiffness = np.diag(gain) @ np.eye(3, 5), np.diag([0.05, 0.05, 0.05, 0.02, 0.02])
    curves, usable = plain, (new < 0.98) & (old < 0.98) & ((new > 0.004) | (old < 0.02))
    for allowed in (0.2, 0.1, 0.05):
        miss = ((terms @ curves[..., None])[..., 0] - new) / (new + 0.05)
        weighted = (terms * (usable / (1 + (miss / allowed) ** 2) ** 2)[..., None]).swapaxes(1, 2)
        wanted = weighted @ new[..., None] + stiffness @ plain[..., None]
        curves = np.linalg.solve(weighted @ terms + stiffness, wanted)[..., 0]
    lit = cv2.transform(room, curves[:, :4] * (1, 1, 1, 255)) + cv2.transform(room * room, np.diag(curves[:, 4] / 255))
    return np.clip(lit, 0, 255, out=lit), gain


def steadied(now: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Moved back to where the room is. What that leaves uncovered is taken from the picture's own edge."""
    size = now.shape[1] // 2, now.shape[0] // 2
    small = [cv2.resize(mean(each), size, interpolation=cv2.INTER_AREA) for each in (room, now)]
    (x, y), sureness = cv2.phaseCorrelate(small[0], small[1], cv2.createHanningWindow(size, cv2.CV_32F))
    if sureness < 0.1 or max(abs(x), abs(y)) < 0.15:
        return now
    back = np.array([[1, 0, -2 * x], [0, 1, -2 * y]])
    moved = cv2.warpAffine(now, back, now.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    (across, down), *edges = (slopes_of(cv2.log(np.maximum(mean(each), 0) + DARK)) for each in (room, now, moved))
    before, after = (np.minimum(abs(x - across) + abs(y - down), 0.1).mean() for x, y in edges)
    return moved if after < before else now
