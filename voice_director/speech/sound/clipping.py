"""Rebuilds the peaks that an overloaded input cut off. The engines mishear them as noise."""

import numpy as np
from numpy.typing import NDArray

_AT_THE_TOP = 0.85  # Of the ceiling. Resampling and lossy files ripple a flat top by about this much.
_CLIPPED = 0.025  # The share of samples at the top. Whole speech has about one in a hundred there.
_FRAME = 512
_ROUNDS = 24


def unclipped(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Takes 16 kHz sound, and returns it as it is unless it is clipped."""
    if len(samples) < _FRAME:
        return samples
    size = np.abs(samples)
    cut = size > _AT_THE_TOP * np.quantile(size, 0.995)
    if cut.mean() < _CLIPPED:
        return samples
    # A voice has few strong frequencies, and clipping adds many weak ones. Each round keeps the strong, and lets
    # the cut samples grow to fit them.
    sound = samples
    for floor in np.geomspace(0.5, 0.01, _ROUNDS):
        grown = np.sign(samples) * np.maximum(np.sign(samples) * _strongest(sound, floor), size)
        sound = np.where(cut, grown, samples)
    return sound.astype(np.float32)


def _strongest(sound: NDArray[np.float32], floor: float) -> NDArray[np.float64]:
    """Less the frequencies that are under `floor` times the strongest of their moment."""
    hop, window = _FRAME // 2, np.sin(np.pi * (np.arange(_FRAME) + 0.5) / _FRAME)
    halves = np.pad(sound, (hop, hop + -len(sound) % hop)).reshape(-1, hop)
    spectra = np.fft.rfft(np.hstack([halves[:-1], halves[1:]]) * window)
    strength = np.abs(spectra)
    frames = np.fft.irfft(spectra * (strength > floor * strength.max(axis=1, keepdims=True))) * window
    return (frames[:-1, hop:] + frames[1:, :hop]).ravel()[: len(sound)]
