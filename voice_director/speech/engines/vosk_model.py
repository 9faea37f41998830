"""Loads a Vosk model without trusting it: some kinds of damage make the library crash its whole process."""

import ctypes
import os
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...base.errors import DirectorError

_TRIAL = """
import sys, vosk
print("trying", flush=True)
recogniser = vosk.KaldiRecognizer(vosk.Model(sys.argv[1]), 16000)
recogniser.AcceptWaveform(bytes(16000))
recogniser.FinalResult()
"""


class _NarrowPath(str):
    """Vosk asks for UTF-8, but on Windows opens the bytes in the system's code page. Short names fit that."""

    def encode(self, encoding: str = "", errors: str = "") -> bytes:
        if sys.platform == "win32":
            short = ctypes.create_unicode_buffer(32768)
            ctypes.windll.kernel32.GetShortPathNameW(str(self), short, len(short))
            return (short.value or str(self)).encode("mbcs")
        return os.fsencode(str(self))


def load_model(folder: Path) -> Any:
    """The last model is kept until its files change."""
    stats = [path.stat() for path in sorted(folder.rglob("*")) if path.is_file()]
    return _loaded(folder, tuple((stat.st_size, stat.st_mtime_ns) for stat in stats))


@lru_cache(maxsize=1)
def _loaded(folder: Path, _version: object) -> Any:
    import vosk

    if _fails_in_another_process(folder):
        raise _unreadable(folder)
    vosk.SetLogLevel(-2)
    try:
        return vosk.Model(_NarrowPath(folder))
    except Exception:  # The library raises nothing narrower.
        raise _unreadable(folder) from None


def _fails_in_another_process(folder: Path) -> bool:
    """A trial that never reaches the model says nothing against it."""
    trial = subprocess.run(
        # From inside the folder, so that the letters of its path play no part.
        [sys.executable, "-P", "-c", _TRIAL, "."],
        cwd=folder,
        # Blender adds an extension's wheels to the path only as it runs.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    return b"trying" in trial.stdout and trial.returncode != 0


def _unreadable(folder: Path) -> DirectorError:
    cause = "this Vosk model is damaged or incomplete; delete it and fetch it again"
    if sys.platform == "win32" and not str(folder).isascii():
        cause += ". If it is whole, move it to a path with only English letters, which Vosk may need on Windows"
    return DirectorError(cause, folder)
