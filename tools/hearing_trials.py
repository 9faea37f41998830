"""The sounds on which hearing is measured, each in the tuning part or the held-out part."""

import argparse
import re
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from voice_director.base import files
from voice_director.language.grammar.grammar import Grammar, load_grammar
from voice_director.speech.sound.audio import RATE, Samples, resampled

TUNING, HELD_OUT = "Tuning", "Held out"
MICROPHONE_RATE = 48_000
FLITE = ("rms", "slt", "awb", "kal16")
TUNING_VOICES = ("rms", "slt", "en_US-ljspeech-medium")
STEERING = ("stop", "left", "right")
HESITATION = " ... "
_HESITATION_SECONDS = 0.9
_QUIET_AFTER = 1.0

SHORT = {
    TUNING: "walk; zoom out; applaud; draw block; draw box; run; jump; wave; action; cut; undo; wait; laugh; nod; "
    "sit down; turn left; front cam; follow him; character two; pick it up; side camera; stop waving; long shot; throw",
    HELD_OUT: "walk; stop; zoom in; stand up; turn right; turn around; shrug; bow; replay; wander; top cam; "
    "close shot; shake hands; scratch that; go live; look ahead",
}
SENTENCES = {
    TUNING: "walk to here and pick it up; turn right by a hundred and twenty degrees; place character two here; "
    "walk sadly to the door in four seconds; run to here then sit on the chair; wait for three seconds then wave; "
    "panning shot on character one; put the cup on the table; soldier, walk to the old chair; "
    "turn left by sixty degrees and run; take five steps forward; look at the window then nod; "
    "character three, follow the soldier; walk to here by frame ninety; throw the ball to character one; "
    "shoulder cam, action; run for twelve seconds then stop; point at the door and laugh; "
    "okay, now walk to here please; make that two and a half seconds; wander around here for ten seconds; "
    "face character two and shake hands; pick up the book then turn around; zoom out to long shot; "
    "go over there and sit down; walk backwards slowly; both, run to the table; pass it to the soldier",
    HELD_OUT: "run to here and throw it to him; turn left by forty five degrees; take three steps back; "
    "walk to here by frame two hundred; look at the door then stand up; shake hands with character three; "
    "zoom in to medium shot; pick up the bottle and give it to her; princess, walk to the red lamp; "
    "turn right by a hundred and fifty degrees; character two, sit on the chair; wait for six seconds then jump; "
    "walk slowly for eight seconds; put it on the table and turn around; shoulder camera on the princess; "
    "now turn left and wave; place a ball here; run to the door in seven seconds; "
    "character four, look at character one; walk to here then wait for character two",
}
HESITANT = {
    TUNING: "walk to ... here; turn left by ... thirty degrees; look at the ... door; place character two ... here; "
    "run to here and ... pick it up; sit on the ... chair",
    HELD_OUT: "run to ... here; wait for ... four seconds; put it on the ... table; shake hands with ... character two",
}
REMARKS = {
    TUNING: "what time is it; that looks good; hang on a second; do you want some coffee; I think so; "
    "we should walk to the station; where did you put it; can you hear me; he turned the wrong way; nice work; "
    "the camera is too low; wait what did she say; is that the right one; I left it at home; thank you; "
    "no not that one; let me think; hello there; maybe tomorrow; stop it you are making me laugh",
    HELD_OUT: "how was lunch; I will call you back; that was great; who is at the door; look at the time; "
    "we are running late; yes of course; it is on the table; one more thing; see you later",
}
NAMED = {
    TUNING: "Anna, pick up the mug; Ben, walk to the door; Ben, sit down; Anna, turn left; then sit down; and wave; "
    "Ben, look at Anna; Anna, stand up; then walk to the door; and pick it up",
    HELD_OUT: "Anna, walk to the window; Ben, stand up; Ben, turn around; Anna, sit on the chair; Ben, wave; "
    "Anna, follow Ben; Ben, pick up the mug; Anna, look at the door",
}
CHAINS = {
    TUNING: "stand up then applaud; sit down and wave; turn left then bow; nod and then shrug",
    HELD_OUT: "wave then sit down; turn around and laugh; stand up and bow; stop then turn right",
}
FREE = {
    TUNING: "could you move a bit to your left; have Anna cross to the window; tighter on her; go and stand behind the "
    "table; and then she storms out; give her a hug; let's get a close up of Ben; wait a beat, then turn around; "
    "take a step towards him; no, the other chair; a little closer; bring the camera down a bit; go forward ten feet; "
    "while he's talking, walk to the door",
    HELD_OUT: "can you go over to the window; Ben, get down on your knees; come a little closer to the camera; "
    "I want Anna to sit back down; give me a wide shot; Anna turns and looks at Ben; take two steps to your right; "
    "when she sits, stand up; let's see it from above; same again but slower; put the mug back on the table; "
    "go and stand next to the door",
}
SYNTHETIC = {
    "Names": NAMED,
    "Chains": CHAINS,
    "Free wording": FREE,
    "Short phrases": SHORT,
    "Sentences": SENTENCES,
    "Hesitations": HESITANT,
    "Remarks": REMARKS,
}


@dataclass(frozen=True)
class Trial:
    """`words` are what should be heard: none, if the sound is no direction. They stop `end` seconds in."""

    row: str
    part: str
    name: str
    words: tuple[str, ...]
    sound: Samples
    rate: int = RATE
    end: float = 0.0


def scene_grammar() -> Grammar:
    """The whole English grammar, with the names that a small scene would add."""
    return load_grammar(
        actors=["Soldier", "Princess", "Anna", "Ben"], things=["Mug", "old_chair", "Window", "RedLamp", "Door.001"]
    )


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("speech", type=_speech_folder)
    parser.add_argument("--voices", type=Path, default=files.downloads_folder() / "piper", help="Piper voices' folder")
    parser.add_argument("--cache", type=Path, default=files.downloads_folder() / "spoken", help="for synthetic speech")


def trials(sources: argparse.Namespace, part: str, grammar: Grammar) -> Iterator[Trial]:
    voices = [*map(Path, FLITE), *sorted(sources.voices.glob("*.onnx"))]
    voices = [voice for voice in voices if (voice.stem in TUNING_VOICES) == (part == TUNING)]
    print(f"{part}: the synthetic voices are {', '.join(voice.stem for voice in voices)}")
    sources.cache.mkdir(parents=True, exist_ok=True)
    yield from (trial for trial in _recorded(sources.speech, grammar) if trial.part == part)
    yield from _synthetic(sources.speech, part, voices, sources.cache)


def _speech_folder(name: str) -> Path:
    if not all(any(Path(name).glob(f"{folder}/**/*.flac")) for folder in ("words", "talk", "noise")):
        raise argparse.ArgumentTypeError(f"{name} needs FLAC files in words/, talk/ and noise/")
    return Path(name)


def _recorded(speech: Path, grammar: Grammar) -> Iterator[Trial]:
    for path in sorted(speech.glob("words/*/*.flac")):
        word = path.parent.name
        name = f"{word}/{path.stem}"
        if word in STEERING:
            yield _from_microphone("Real stop, left and right", _part(path), name, (word,), _read(path))
        elif word == "yes" or not grammar.parse_spoken([word]):  # "Yes" only ever accepts a guess.
            yield _from_microphone("Other real words", _part(path), name, (), _read(path))
    for path in sorted(speech.glob("talk/*.flac")):
        yield Trial("Talk", _part(path), path.stem, (), _read(path))
    for path in sorted(speech.glob("sentences/coffee/*.flac")) + sorted(speech.glob("sentences/accented/*.flac")):
        yield Trial("Real sentences", _part(path), path.stem, (), _read(path))
    for part in (TUNING, HELD_OUT):
        for path in _noises(speech, part):
            yield Trial("Noise", part, path.stem, (), _read(path))


def _synthetic(speech: Path, part: str, voices: list[Path], cache: Path) -> Iterator[Trial]:
    rooms = [_read(path) for path in _noises(speech, part)]
    for voice in voices:
        for row, texts in SYNTHETIC.items():
            for index, text in enumerate(texts[part].split("; ")):
                pieces = [_trimmed(_spoken(piece, voice, cache)) for piece in text.split(HESITATION)]
                gap = round(_HESITATION_SECONDS * RATE)
                sound = np.concatenate([np.pad(piece, (0, gap)) for piece in pieces])[:-gap]
                name, words = (
                    f"{voice.stem}: {text}",
                    ()
                    if texts is REMARKS
                    else tuple(re.findall(r"[\w']+|," if texts is FREE else r"\w+", text.lower())),
                )
                yield _from_microphone(row, part, name, words, sound)
                if texts is not HESITANT:
                    yield _from_microphone(f"{row} at 10 dB SNR", part, name, words, sound, rooms[index % len(rooms)])


def _from_microphone(
    row: str, part: str, name: str, words: tuple[str, ...], speech: Samples, noise: Samples | None = None
) -> Trial:
    """At some level, some way into a stream. Noise runs throughout, 10 dB below the speech."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    lead = int(random.uniform(0.4, 1.0) * RATE)
    sound = np.pad(speech, (lead, round(_QUIET_AFTER * RATE)))
    gain = 10 ** random.uniform(-1.3, -0.1) / np.abs(speech).max()
    if noise is not None:
        stretch = noise[random.integers(len(noise) - len(sound)) :][: len(sound)]
        sound = sound + stretch * speech.std() / stretch.std() / 10**0.5
    sound = soxr.resample(np.clip(sound * gain, -1, 1).astype(np.float32), RATE, MICROPHONE_RATE)
    return Trial(row, part, name, words, sound, MICROPHONE_RATE, (lead + len(speech)) / RATE)


def _trimmed(speech: Samples) -> Samples:
    """From the first to the last sample within 40 dB of the peak."""
    loud = np.flatnonzero(np.abs(speech) > 0.01 * np.abs(speech).max())
    return speech[loud[0] : loud[-1] + 1]


def _read(path: Path) -> Samples:
    return resampled(*soundfile.read(path, dtype="float32"))


def _part(path: Path) -> str:
    """By speaker, so that nobody is in both parts."""
    return (TUNING, HELD_OUT)[zlib.crc32(re.split("[-_]", path.stem)[0].encode()) % 2]


def _noises(speech: Path, part: str) -> list[Path]:
    return sorted(speech.glob("noise/*.flac"))[part == HELD_OUT :: 2]


def _spoken(text: str, voice: Path, cache: Path) -> Samples:
    """Piper is slow and never says a thing twice alike, so what is synthesised is kept."""
    path = cache / f"{voice.stem} {text}.wav"
    if not path.exists():
        with files.written_whole(path) as draft:
            if voice.name in FLITE:
                subprocess.run(["flite", "-voice", voice.name, "-t", text, "-o", draft], check=True)
            else:
                from .make_demo_recording import speak

                piper = _piper_voice(voice)
                soundfile.write(draft, speak(piper, f"{text.capitalize()}."), piper.config.sample_rate, format="WAV")
    return _read(path)


@lru_cache(maxsize=1)
def _piper_voice(path: Path) -> Any:
    import onnxruntime
    from piper import PiperVoice

    onnxruntime.set_seed(0)
    return PiperVoice.load(path)
