import shutil
import subprocess

import numpy as np
import pytest
import soundfile

from voice_director.language.grammar.grammar import load_grammar
from voice_director.speech.engines.moonshine_engine import MoonshineEngine


@pytest.fixture(scope="session")
def grammar():
    return load_grammar()


@pytest.fixture(scope="session")
def engine(grammar):
    return MoonshineEngine(grammar)


@pytest.fixture
def speak(tmp_path):
    """Joins phrases in a synthetic voice, and pauses given in seconds, into 16 kHz sound."""
    if not shutil.which("flite"):
        pytest.skip("needs the flite synthesiser")

    def sound(part, voice):
        if not isinstance(part, str):
            return np.zeros(round(part * 16000), np.float32)
        subprocess.run(["flite", "-voice", voice, "-t", part, "-o", tmp_path / "flite.wav"], check=True)
        samples = soundfile.read(tmp_path / "flite.wav", dtype="float32")[0]
        loud = np.flatnonzero(np.abs(samples) > 0.01)
        return samples[loud[0] : loud[-1]]

    return lambda *parts, voice="rms": np.concatenate([sound(part, voice) for part in (0.5, *parts)])
