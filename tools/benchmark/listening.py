"""Memory over a long listen: the real listener and engine, on a device that plays as fast as they can hear."""

import io
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import soundfile
import soxr

from voice_director.base.errors import DirectorError
from voice_director.speech.hearing import Heard
from voice_director.speech.listener import Listener, join_stopped
from voice_director.speech.sound.audio import RATE, Samples

from ..hearing_trials import FLITE, MICROPHONE_RATE, REMARKS, SENTENCES, SHORT, scene_grammar
from .rows import Row

_BACKLOG = 20  # blocks


def measure(minutes: int) -> Iterator[Row]:
    # In a process of its own, where no other measurement has left memory free for it to grow into.
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        megabytes, directions = fresh.submit(_listen, minutes).result()
    half = len(megabytes) // 2
    slope = np.polyfit(np.arange(half, len(megabytes)), megabytes[half:], 1)[0]
    detail = (
        f"{megabytes[-1]:.0f} MB against {megabytes[half]:.0f} MB, {slope:+.2f} MB a minute; "
        f"{megabytes[0]:.0f} MB at the start; {directions} directions heard"
    )
    yield Row(
        f"Memory after {minutes} minutes of listening, against halfway",
        megabytes[-1] / megabytes[half],
        detail,
        at_most=1.05,
    )


class _Device:
    """What the listener needs of sounddevice."""

    PortAudioError = OSError
    _initialized = False
    default = SimpleNamespace(device=[-1, -1])
    deliver: Callable[[Samples], None]

    def _initialize(self) -> None:
        pass

    def query_devices(self) -> list[dict[str, Any]]:
        return [{"name": "Player", "index": 0, "max_input_channels": 1, "default_samplerate": MICROPHONE_RATE}]

    def InputStream(self, *, callback: Callable[[Samples], None], blocksize: int, **_: object) -> object:
        self.deliver, self.block = callback, blocksize
        return SimpleNamespace(start=lambda: None, close=lambda: None)


def _listen(minutes: int) -> tuple[list[float], int]:
    """Resident megabytes at the start and after each minute of sound, and how many directions were heard."""
    sys.modules["sounddevice"] = device = _Device()  # type: ignore[assignment]
    listener = Listener(scene_grammar())
    listener.start()
    while listener.state == "starting":
        time.sleep(0.01)
    megabytes, played, results = [_resident()], 0, Counter[type]()
    try:
        for sound in _sounds():
            for block in sound[: len(sound) // device.block * device.block].reshape(-1, device.block, 1):
                while len(listener._microphone._blocks) > _BACKLOG and listener.state != "stopped":
                    time.sleep(0.005)
                device.deliver(block)
                played += device.block
            heard = listener.poll()
            if listener.state == "stopped":
                raise DirectorError(f"listening stopped: {heard + listener.poll()}")
            results.update(map(type, heard))
            if played >= len(megabytes) * 60 * MICROPHONE_RATE:
                megabytes.append(_resident())
            if len(megabytes) > minutes:
                break
    finally:
        listener.stop()
        join_stopped()
    return megabytes, results[Heard]


def _sounds() -> Iterator[Samples]:
    """Directions, lines, remarks and long talk in four synthetic voices, and clatter, over hiss. No two are alike."""
    random = np.random.default_rng(0)
    short, sentences, remarks = ("; ".join(texts.values()).split("; ") for texts in (SHORT, SENTENCES, REMARKS))
    while True:
        said = [
            random.choice(short),
            random.choice(sentences),
            random.choice(remarks),
            f"say, {random.choice(remarks)}",
            " ".join(random.choice(remarks, random.integers(3, 12))),
            "",
        ][random.choice(6, p=[0.3, 0.3, 0.15, 0.05, 0.05, 0.15])]
        sound = (
            _spoken(said, random.choice(FLITE)) if said else random.normal(0, 0.2, RATE) * np.geomspace(1, 0.01, RATE)
        )
        sound = np.pad(sound * random.uniform(0.1, 0.9), (0, round(random.uniform(1, 5) * RATE)))
        sound += random.normal(0, random.uniform(0.0005, 0.005), len(sound))
        yield soxr.resample(sound.astype(np.float32), RATE * random.uniform(0.94, 1.06), MICROPHONE_RATE)


def _spoken(text: str, voice: str) -> Samples:
    wave = subprocess.run(["flite", "-voice", voice, "-t", text, "-o", "/dev/stdout"], check=True, capture_output=True)
    return soundfile.read(io.BytesIO(wave.stdout), dtype="float32")[0]


def _resident() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
