"""Sound as arrays: reading it, writing it and measuring it."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...base import files, limits
from ...base.errors import DirectorError
from .clipping import unclipped

Samples = NDArray[np.float32]
RATE = 16_000  # What the engines and the speech detector take.
LEVEL_STEP = 0.01
_OPPOSED = -0.7  # A channel that correlates with another this badly is wired in reverse.
_RATES = range(4000, 768_001)
_MOST_CHANNELS = 64
_UNKNOWN_LENGTH = 2**63 - 1  # What libsndfile reports of a file that was written as a stream.


def read_blocks(path: Path) -> Iterator[tuple[Samples, int]]:
    """A file's sound a second at a time, with its rate, and without the constant offset that some recorders add."""
    import soundfile

    class InOrder(soundfile.SoundFile):
        def seekable(self) -> bool:
            """Otherwise every read ends with a seek, after which an MP3 decodes wrongly for a moment."""
            return False

    try:
        with path.open("rb") as stream, InOrder(stream) as sound:
            if not sound.frames:
                raise DirectorError("this recording is empty", path)
            if sound.samplerate not in _RATES or sound.channels > _MOST_CHANNELS:
                cause = f"it claims {sound.channels} channels at {sound.samplerate:,} Hz"
                raise DirectorError(f"{cause}; the limits are {_MOST_CHANNELS} channels and 4 to 768 kHz", path)
            _check_length(0 if sound.frames == _UNKNOWN_LENGTH else sound.frames / sound.samplerate, path)
            offset, seconds = None, 0.0
            while len(block := sound.read(sound.samplerate, dtype="float32")):
                _check_length(seconds := seconds + len(block) / sound.samplerate, path)
                if offset is None:
                    offset = np.median(np.nan_to_num(block, posinf=1, neginf=-1), axis=0)
                yield block - offset, sound.samplerate
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None
    except soundfile.SoundFileError:
        raise DirectorError("cannot be read as sound; it must be a whole WAV, FLAC, OGG or MP3 file", path) from None


def _check_length(seconds: float, path: Path) -> None:
    if seconds > limits.TAKE_SECONDS:
        cause = f"this recording is longer than {limits.TAKE_SECONDS // 60} minutes, which is the limit; split it"
        raise DirectorError(cause, path)


def write_flac(path: Path, samples: Samples, rate: int) -> None:
    import soundfile

    # In memory first, since libsndfile does not report a full disk.
    soundfile.write(flac := BytesIO(), np.clip(samples, -1, 1), rate, format="FLAC")
    with files.written_whole(path) as draft:
        draft.write_bytes(flac.getvalue())


def mono(samples: Samples) -> Samples:
    """The mean of the channels, with any in opposite phase turned over, since it would cancel the rest."""
    clean = np.nan_to_num(np.asarray(samples, np.float32), posinf=1, neginf=-1)
    if clean.ndim == 1 or not len(clean):
        return clean.reshape(-1)
    offsets = clean.mean(axis=0)
    waves = clean - offsets
    sizes = np.linalg.norm(waves, axis=0)
    # The first channel of any size, so that two that are alike do not take turns from block to block.
    first = np.argmax(sizes >= sizes.max() / 2)
    opposed = waves[:, first] @ waves < _OPPOSED * sizes[first] * sizes
    return np.where(opposed, 2 * offsets - clean, clean).mean(axis=1)


def resampled(samples: Samples, rate: int) -> Samples:
    import soxr

    return soxr.resample(samples, rate, RATE)


def normalised(samples: Samples) -> Samples:
    """Unclipped, about zero and at one peak level, so that every microphone is heard alike."""
    samples = unclipped(samples)
    samples = samples - samples.mean() if len(samples) else samples
    return samples * np.float32(0.5 / max(float(np.abs(samples).max(initial=0)), 1e-4))


def levels(samples: Samples) -> NDArray[np.float64]:
    """Decibels below the loudest moment, every `LEVEL_STEP` seconds."""
    step = round(LEVEL_STEP * RATE)
    power = np.square(samples[: len(samples) // step * step], dtype=np.float64).reshape(-1, step).mean(axis=1)
    decibels = 10 * np.log10(np.convolve(power, [0.25, 0.5, 0.25], "same") + 1e-12)
    return decibels - decibels.max()
