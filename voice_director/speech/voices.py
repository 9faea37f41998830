"""Piper's synthetic voices: finding them, and having one say a line."""

import io
import json
import threading
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from .. import files
from ..errors import DirectorError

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
_BREATH = 0.2  # seconds after each sentence
_LEVEL = 0.7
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
    voices, faults, names = [], [], set()
    for model in (model for folder in folders for model in models_in(folder)):
        try:
            config = _config(model)
        except DirectorError as error:
            faults.append(error)
            continue
        if model.name not in names:
            alphabets = _ALPHABETS.get(str(config.espeak_voice).partition("-")[0], ("LATIN",))
            voices += [Voice(model, n, alphabets) for n in range(min(config.num_speakers, _MOST_SPEAKERS))]
        names.add(model.name)
    return voices, faults


def speak(voice: Voice, variation: int, text: str) -> bytes:
    """As FLAC. The same request gives the same sound, and a recent one is answered at once. Any thread may ask."""
    with _one_at_a_time:
        try:
            return _spoken(voice, variation, _words(text))
        except DirectorError:
            raise
        except Exception as error:  # onnxruntime's errors share no narrower class.
            raise DirectorError(
                f"this voice is damaged or is not Piper's ({type(error).__name__})", voice.model
            ) from None


@lru_cache(maxsize=256)
def _spoken(voice: Voice, variation: int, words: str) -> bytes:
    import numpy as np
    import soundfile
    import soxr
    from piper import SynthesisConfig

    piper = _loaded(voice.model)
    rate, pitch = piper.config.sample_rate, 2 ** (_SEMITONES[variation % len(_SEMITONES)] / 12)
    # Played faster it is higher, so it is said slower by as much. Noise would make each reading different.
    length = piper.config.length_scale * pitch * _SLOWNESS[variation % len(_SLOWNESS)]
    how = SynthesisConfig(voice.speaker, length_scale=length, noise_scale=0, noise_w_scale=0, volume=_LEVEL)
    breath = np.zeros(round(_BREATH * rate), np.float32)
    sound = np.concatenate([part for said in piper.synthesize(words, how) for part in (said.audio_float_array, breath)])
    flac = io.BytesIO()
    soundfile.write(flac, soxr.resample(sound, rate * pitch, rate), rate, format="FLAC")
    return flac.getvalue()


@lru_cache(maxsize=3)
def _loaded(model: Path) -> Any:
    import onnxruntime
    from piper import PiperVoice

    options = onnxruntime.SessionOptions()
    # One thread leaves the rest to playback. Optimising would treble the wait for a first line, and speeds up none.
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), _config(model))


def _config(model: Path) -> Any:
    from piper import PhonemeType, PiperConfig

    path = model.with_name(f"{model.name}.json")
    try:
        config = PiperConfig.from_dict(json.loads(files.read_text(path)))
        config.num_speakers = int(config.num_speakers)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DirectorError("this is not the settings file of a Piper voice", path) from None
    if config.phoneme_type not in (PhonemeType.ESPEAK, PhonemeType.TEXT):
        raise DirectorError("this voice needs parts of Piper that are not included", path)
    return config


def _words(text: str) -> str:
    """Less emoji and markup, which would be read out by name, or in double brackets taken for phonemes."""
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    unsaid = {c for c in plain if c in "[]<>*_\\" or unicodedata.category(c) in ("So", "Sk", "Cc", "Cs")} - {"°"}
    return " ".join(plain.translate(dict.fromkeys(map(ord, unsaid), " ")).split())
