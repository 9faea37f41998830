"""Kills Blender at seeded random moments of a live take, starts another, recovers, and compares.

    python -m tools.crash_trials [--kills 20] [--seed 0]

Blender is the bpy module. Its phrases are typed, with no pause between them, so every kill lands in the middle of work.
Each line is a burst of noise, written as the listener writes what it records.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

_PHRASES = ("walk", "turn left", "run", "stop", "wave", "turn right by 45 degrees", "character two", "character one")
_TAG = "trial: "
_LATEST = 0.06  # seconds into a phrase, which is longer than most take


class Trial(NamedTuple):
    given: int  # directions that Blender had finished with
    recovered: int
    lines: int
    faults: list[str]


def trials(kills: int, seed: int, most_phrases: int = 25) -> Iterator[Trial]:
    """Each Blender recovers what the one before it left, and then directs a take of its own."""
    chance, given = random.Random(seed), None
    with TemporaryDirectory() as home:
        for number in range(kills + 1):
            command = [sys.executable, "-m", "tools.crash_trials", "--direct", "--seed", str(seed * 1000 + number)]
            env = os.environ | {"VOICE_DIRECTOR_HOME": home, "TMPDIR": home}
            root = Path(__file__).parents[1]
            with subprocess.Popen(command, cwd=root, env=env, stdout=subprocess.PIPE, text=True) as blender:
                try:
                    reports = (json.loads(line[len(_TAG) :]) for line in blender.stdout or () if line.startswith(_TAG))
                    found = next(reports)
                    if given is not None:
                        yield _compared(given, found)
                    if number < kills:
                        given = [next(reports) for _ in range(chance.randint(2, most_phrases))][-1]
                        time.sleep(chance.uniform(0, _LATEST))
                        blender.kill()
                        given = [given, *reports][-1]
                except StopIteration:
                    raise SystemExit(f"Blender {number + 1} ended by itself, with code {blender.wait()}") from None
                finally:
                    blender.kill()


def _compared(given: dict[str, Any], found: dict[str, Any]) -> Trial:
    before, after = given["directions"], found["directions"]
    checks = {
        "a finished direction was lost": after[: len(before)] == before,
        "more came back than was given": len(after) <= len(before) + 1,
        "a line's sound was lost or changed": found["sounds"].items() >= given["sounds"].items(),
        "a line has no sound": len(found["sounds"]) == sum("say " in each for each in after),
        "the unsaved set was lost": found["has_set"],
        "the take does not play": found["plays"],
        "the offer is still there": not found["offers"],
    }
    return Trial(len(before), len(after), len(found["sounds"]), [fault for fault, ok in checks.items() if not ok])


def _direct(seed: int) -> None:
    import bpy
    import numpy as np

    import voice_director
    from voice_director.app.journal.keeping import journal
    from voice_director.app.recovery.offers import offers
    from voice_director.app.state import preferences
    from voice_director.speech.sound.audio import write_flac

    bpy.ops.wm.read_factory_settings(use_empty=True)
    voice_director.register()
    journal().is_on = True
    offers().look()
    if offers().orphans:
        bpy.ops.voice_director.recover()
    _report()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene, chance = bpy.context.scene, random.Random(seed)
    scene.collection.objects.link(bpy.data.objects.new("Unsaved Set", None))
    journal().copy_file(scene)  # as pressing Listen does
    for number in count():
        phrase = chance.choice(_PHRASES)
        if number % 3 == 1:
            line = preferences.lines_folder() / f"line-{seed}-{number}.flac"
            write_flac(line, np.random.default_rng(number).uniform(-0.3, 0.3, 8000).astype(np.float32), 16000)
            phrase = f'say "Line {number}." [{line.name}]'
        scene.frame_current += chance.randint(12, 36)
        bpy.ops.voice_director.direct(text=phrase)
        _report()


def _report() -> None:
    import zlib

    import bpy

    from voice_director.app.recovery.offers import offers
    from voice_director.stage.data import compat, take_texts

    scene = bpy.context.scene
    text, strips = take_texts.current(scene), compat.strips_of(scene.sequence_editor) if scene.sequence_editor else ()
    sounds = [strip.sound for strip in strips if strip.type == "SOUND"]
    state = {
        "directions": [line for line in text.as_string().splitlines() if line[:1] not in "#"] if text else [],
        "sounds": {Path(sound.filepath).name: zlib.crc32(sound.packed_file.data) for sound in sounds},
        "has_set": "Unsaved Set" in scene.objects,
        "plays": any(each.animation_data and each.animation_data.nla_tracks for each in scene.objects),
        "offers": len(offers().orphans),
    }
    os.write(1, f"\n{_TAG}{json.dumps(state)}\n".encode())  # At once, so that a kill cannot cut it.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--direct", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.direct:
        _direct(arguments.seed)
    passed = 0
    for number, trial in enumerate(trials(arguments.kills, arguments.seed), 1):
        outcome = "; ".join(trial.faults) or "ok"
        print(
            f"{number:2}: {trial.given} given, {trial.recovered} recovered, {trial.lines} lines: {outcome}", flush=True
        )
        passed += not trial.faults
    print(f"{passed} of {arguments.kills} lost at most the phrase in progress")
    return int(passed < arguments.kills)


if __name__ == "__main__":
    sys.exit(main())
