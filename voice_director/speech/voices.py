"""Piper's synthetic voices: finding them, and having one say a line."""

import atexit
import base64
import json
import os
import subprocess
import sys
import threading
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..base import files
from ..base.errors import DirectorError

# What `fetch` gets, in the order of casting. The last is five times slower, so it comes last.
STOCK = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")

# By language, as Unicode's names for letters begin. Given other letters, a voice reads out their names.
_ALPHABETS = {
    **dict.fromkeys(("ru", "uk", "bg", "be", "kk", "mk"), ("CYRILLIC",)),
    **dict.fromkeys(("ar", "fa", "ur"), ("ARABIC",)),
    **dict.fromkeys(("hi", "ne", "mr"), ("DEVANAGARI",)),
    "sr": ("CYRILLIC", "LATIN"),
    "el": ("GREEK",),
    "ka": ("GEORGIAN",),
    "ko": ("HANGUL",),
    "ml": ("MALAYALAM",),
    "te": ("TELUGU",),
    "cmn": ("CJK",),
}
# Variations, for actors who must share a voice. The two lengths have no common factor, so there are 33.
_SEMITONES = (0, 3.5, -3.5, 1.8, -1.8, 5.5, -5.5, 2.7, -2.7, 4.5, -4.5)
_SLOWNESS = (1, 1.1, 0.92)
_MOST_SPEAKERS = 16  # of one model: some have a thousand
_running: list["subprocess.Popen[str]"] = []
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Voice:
    model: Path
    speaker: int
    alphabets: tuple[str, ...]

    def can_say(self, text: str) -> bool:
        words = _words(text)
        letters = {unicodedata.name(c, "?").split()[0] for c in words if c.isalpha()} - {"MODIFIER"}
        return any(map(str.isalnum, words)) and letters <= set(self.alphabets)


def fetched_folder() -> Path:
    return files.downloads_folder() / "voices"


def models_in(folder: Path) -> list[Path]:
    models = (path for path in folder.glob("*.[oO][nN][nN][xX]") if not path.name.startswith("."))
    return sorted(models, key=lambda path: ([*STOCK, path.stem].index(path.stem), path.name))


def find_voices(folders: Iterable[Path]) -> tuple[list[Voice], list[DirectorError]]:
    """The voices, and what is wrong with the rest. Of two with one name, the first counts."""
    voices: list[Voice] = []
    faults, names = [], set()
    for model in (model for folder in folders for model in models_in(folder)):
        try:
            voices += [] if model.name in names else _voices_of(model)
            names.add(model.name)
        except DirectorError as error:
            faults.append(error)
    return voices, faults


def speak(voice: Voice, variation: int, text: str, pace: float = 1, loudness: float = 1) -> bytes:
    """As FLAC. The same request gives the same sound, and a recent one is answered at once. Any thread may ask."""
    with _one_at_a_time:
        return _spoken(voice, variation, _words(text), pace, loudness)


@atexit.register
def stop_speaking() -> None:
    """Ends Piper's process, which frees its voices. The next line starts another."""
    while _running:
        process = _running.pop()
        process.kill()
        process.wait()


@lru_cache(maxsize=256)
def _spoken(voice: Voice, variation: int, words: str, pace: float, loudness: float) -> bytes:
    pitch, slowness = 2 ** (_SEMITONES[variation % len(_SEMITONES)] / 12), _SLOWNESS[variation % len(_SLOWNESS)]
    pitch, slowness = pitch * max(loudness, 1) ** 0.25, slowness / pace**0.6  # A raised voice is also higher.
    model = voice.model.absolute()  # Piper's process has a working folder of its own.
    request = str(model), files.read_text(_settings(model)), voice.speaker, pitch, slowness, loudness, words
    try:
        process = _piper()
        assert process.stdin and process.stdout
        print(json.dumps(request), file=process.stdin, flush=True)
        answer = process.stdout.readline()
    except OSError as error:
        raise DirectorError(f"Piper cannot be run: {error}") from None
    if not answer.endswith("\n"):
        raise DirectorError("Piper stopped while speaking with this voice", voice.model)
    if answer.startswith("!"):
        raise DirectorError(f"this voice is damaged or is not Piper's ({answer[1:].strip()})", voice.model)
    return base64.b64decode(answer)


def _piper() -> "subprocess.Popen[str]":
    if not _running or _running[0].poll() is not None:
        _running[:] = [
            subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("piper_process.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                # Blender adds an extension's wheels to the path only as it runs.
                env=os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        ]
    return _running[0]


def _settings(model: Path) -> Path:
    return model.with_name(f"{model.name}.json")


def _voices_of(model: Path) -> list[Voice]:
    path = _settings(model)
    try:
        settings = json.loads(files.read_text(path))
        language, speakers = settings["espeak"]["voice"].partition("-")[0], int(settings["num_speakers"])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DirectorError("this is not the settings file of a Piper voice", path) from None
    if settings.get("phoneme_type", "espeak") not in ("espeak", "text"):
        raise DirectorError("this voice needs parts of Piper that are not included", path)
    return [Voice(model, n, _ALPHABETS.get(language, ("LATIN",))) for n in range(min(speakers, _MOST_SPEAKERS))]


def _words(text: str) -> str:
    """Less emoji and markup, which would be read out by name, or in double brackets taken for phonemes."""
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    unsaid = {c for c in plain if c in "[]<>*_\\" or unicodedata.category(c) in ("So", "Sk", "Cc", "Cs")} - {"°"}
    return " ".join(plain.translate(dict.fromkeys(map(ord, unsaid), " ")).split())
