"""Makes the examples' recordings in synthetic Piper voices: the paper's skit with its clicks, and the demo's notes.

    python tools/make_demo_recording.py NAME [--voices DIR] [--out DIR]

Needs `piper-tts`. The voices (240 MB) are downloaded once; docs/maintainers/building.md credits them.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
from piper import PiperVoice, SynthesisConfig
from piper.download_voices import download_voice

from voice_director.base import files
from voice_director.direction.acts import Mark
from voice_director.speech.sound.audio import Samples

RATE = 22_050
DIRECTOR, ONE, TWO = "en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"
_BEFORE_LINE = 0.35
_AFTER_LINE = 1.2


@dataclass(frozen=True)
class Cue:
    words: str
    marks: tuple[Mark, ...] = ()
    voice: str = ""
    line: str = ""
    pause: float = 0.8


SKIT = (
    Cue("Place character two here.", ((3, 0),)),
    Cue("Draw box.", ((3, -6), (5, -4))),
    Cue("Draw box.", ((8, -9), (9, -5))),
    Cue("Box finished."),
    Cue("Front cam."),
    Cue("Character one."),
    Cue("Shake hands and say,", (), ONE, "Nice to meet you."),
    Cue("Character two."),
    Cue("Shake hands and say,", (), TWO, "Nice to meet you too."),
    # The director watches the greeting to its end: a mark given while it played would be live.
    Cue("Action.", pause=12),
    Cue("Character one."),
    Cue("Walk to here and say,", ((5, -8),), ONE, "Come with me please; I will show you the destination."),
    Cue("Then run to here and say,", ((12, -6),), ONE, "Hurry up, let's run."),
    Cue("Then walk to here and say,", ((13, -2),), ONE, "Here we are."),
    Cue("Character two."),
    Cue("Follow him."),
    Cue("Panning shot on character one."),
    Cue("Action."),
)
NOTES = (Cue("Go to where he smiles.", pause=1.5), Cue("Close up.", pause=1.5), Cue("Stay on him a little longer."))


def load_voice(name: str, folder: Path) -> PiperVoice:
    folder.mkdir(parents=True, exist_ok=True)
    download_voice(name, folder)
    return PiperVoice.load(folder / f"{name}.onnx")


def speak(voice: PiperVoice, text: str) -> Samples:
    # Less variation than Piper's default, which slurs short phrases.
    style = SynthesisConfig(length_scale=1.05, noise_scale=0.3, noise_w_scale=0.2, volume=0.7)
    return np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, style)])


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def perform(cues: Sequence[Cue], voices: dict[str, PiperVoice]) -> tuple[Samples, str]:
    """The recording, and the text of its clicks."""
    parts, clicks = [silence(0.5)], ""
    for cue in cues:
        start = sum(map(len, parts)) / RATE
        parts.append(speak(voices[DIRECTOR], cue.words))
        for index, (x, y) in enumerate(cue.marks):
            clicks += f"{start + 0.6 * (index + 1):.2f} {x:g} {y:g}\n"
        if cue.line:
            parts += [silence(_BEFORE_LINE), speak(voices[cue.voice], cue.line)]
        parts.append(silence(_AFTER_LINE if cue.line else cue.pause))
    return np.concatenate(parts), clicks


def main() -> None:
    parser = argparse.ArgumentParser(description="Make an example's recording with synthetic voices.")
    parser.add_argument("--voices", type=Path, default=files.downloads_folder() / "piper")
    parser.add_argument("--out", type=Path, default=files.EXAMPLES)
    parser.add_argument("name", choices=["skit", "last-train-notes"])
    options = parser.parse_args()
    onnxruntime.set_seed(0)
    voices = {name: load_voice(name, options.voices) for name in (DIRECTOR, ONE, TWO)}
    sound, clicks = perform(SKIT if options.name == "skit" else NOTES, voices)
    path = options.out / f"{options.name}.ogg"
    with files.written_whole(path) as draft, soundfile.SoundFile(draft, "w", RATE, 1) as out:
        # libsndfile's Vorbis encoder overflows its stack on one long write.
        for start in range(0, len(sound), RATE):
            out.write(sound[start : start + RATE])
    if clicks:
        with files.written_whole(path.with_suffix(".clicks")) as draft:
            draft.write_text(clicks, encoding="utf-8")


if __name__ == "__main__":
    main()
