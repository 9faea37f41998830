"""Sound files as people really have them. The voice is synthetic."""

import numpy as np
import pytest
import soundfile
import soxr

from voice_director.base import limits
from voice_director.base.errors import DirectorError
from voice_director.speech.hearing import hear_file
from voice_director.speech.sound.audio import mono, read_blocks

QUIET = 10 ** (-50 / 20)
FILES = {
    "telephone.wav": (8000, "ULAW", lambda x: x),
    "one silent channel.FLAC": (96000, "PCM_24", lambda x: np.stack([0 * x, x], axis=1)),
    "opposite phase.MP3": (44100, None, lambda x: np.stack([x, -x], axis=1) * 0.7),
    "clipped.Ogg": (22050, None, lambda x: np.clip(x * 4, -1, 1)),
    "quiet.WAV": (48000, "PCM_16", lambda x: x * QUIET),
    "offset.wav": (11025, "FLOAT", lambda x: x * 0.05 + 0.3),
}


@pytest.mark.parametrize("name", FILES)
def test_any_recording_is_heard(engine, grammar, speak, tmp_path, name):
    rate, encoding, spoil = FILES[name]
    sound = soxr.resample(speak("zoom out to long shot", 0.3), 16000, rate)
    soundfile.write(tmp_path / name, spoil(sound / np.abs(sound).max()), rate, encoding)
    (heard,) = hear_file(tmp_path / name, engine, grammar)
    assert (heard.text, heard.start) == ("zoom out to long shot", pytest.approx(0.5, abs=0.25))


def test_an_mp3_read_in_blocks_has_no_glitch(speak, tmp_path, capfd):
    path, sound = tmp_path / "a.mp3", soxr.resample(speak("walk slowly to here and wave your hand " * 2), 16000, 48000)
    soundfile.write(path, np.stack([sound, sound], axis=1), 48000, bitrate_mode="CONSTANT", compression_level=0.9)
    blocks = np.concatenate([block for block, _ in read_blocks(path)])
    assert np.ptp(blocks - soundfile.read(path)[0]) < 1e-5
    assert capfd.readouterr().err == ""


def test_only_opposed_channels_are_turned_over():
    left, right = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 1000)).astype(np.float32)
    assert mono(np.stack([left, right], axis=1)) == pytest.approx((left + right) / 2, abs=1e-6)
    assert np.ptp(mono(np.stack([left, -left], axis=1)) - left) < 1e-6
    assert mono(np.zeros((0, 2))).shape == (0,)


@pytest.mark.parametrize(
    ("rate", "frames", "cause"),
    [(16000, 2**36 - 1, "longer than 60 minutes"), (1, 100, "at 1 Hz"), (2**20 - 1, 100, "Hz|cannot be read")],
)
def test_a_recording_that_claims_too_much_is_refused_unread(tmp_path, rate, frames, cause):
    soundfile.write(path := tmp_path / "a.flac", np.zeros(100), 16000)
    flac = bytearray(path.read_bytes())
    flac[18:26] = (rate << 44 | 15 << 36 | frames).to_bytes(8)  # mono, 16 bits
    path.write_bytes(flac)
    with pytest.raises(DirectorError, match=cause):
        next(read_blocks(path))


def test_a_recording_of_unstated_length_is_refused_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TAKE_SECONDS", 2)
    soundfile.write(path := tmp_path / "a.flac", np.zeros(5 * 16000), 16000)
    flac = bytearray(path.read_bytes())
    flac[22:26] = bytes(4)
    path.write_bytes(flac)
    blocks = read_blocks(path)
    assert [len(next(blocks)[0]) for _ in range(2)] == [16000, 16000]
    with pytest.raises(DirectorError, match="longer than"):
        next(blocks)
