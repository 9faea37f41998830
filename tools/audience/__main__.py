"""Measures tracking: the square in rendered stereo films, a game played from one, and greetings in altered films."""

import argparse
import math
import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from voice_director.app.batch.staging import Job
from voice_director.direction.acts import PlaceProp, Say
from voice_director.reactions.audience import Viewpoint
from voice_director.reactions.world import square_of
from voice_director.tracking.camera_file import Camera
from voice_director.tracking.films import watch
from voice_director.tracking.seen import Sightings

from .altering import ALTERATIONS, CUTS, write_altered
from .filming import CAMERA, RATE, film


def _tour(actor: str, start: tuple[int, int], *squares: tuple[int, int], wait: int = 2) -> str:
    stops = "".join(f"Then walk to here {each}. Then wait {wait} seconds.\n" for each in squares)
    return f"Place {actor} here {start}. {actor}. Wait one second.\n{stops}"


FILMS = {
    "game": _tour("character one", (5, -3), (0, -3), (1, -4), (-1, -3), (0, -2), (1, -2), wait=3),
    "one": _tour("character one", (-6, -4), (-2, -5), (2, -4), (0, -2), (1, -6)),
    "two": _tour("character one", (5, -3), (1, -3), (-1, -3), (0, -2), (1, -4))
    + _tour("character two", (-6, -5), (-2, -5), (2, -5), (0, -5), (-2, -4)),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.audience", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the films. Those that it has are not made again")
    parser.add_argument("--alter", type=Path, metavar="VIDEO", help="count greetings in altered copies of this instead")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these films or alterations")
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    for name in asked.only or ([*ALTERATIONS, *CUTS] if asked.alter else FILMS):
        path = asked.folder / f"{name}.mp4"
        if asked.alter:
            if not path.exists():
                write_altered(asked.alter, name, path)
            greetings = [at for at, _ in _reactions("greet whoever comes near", watch(path, Camera()), asked.folder)]
            print(f"{name}: {len(greetings)} greetings, at {', '.join(f'{at:.0f}' for at in greetings)} s", flush=True)
            continue
        if not (truth := path.with_suffix(".npy")).exists():
            np.save(truth, film(FILMS[name] + "Action.\n", path))
        for way, camera in (("by depth", CAMERA), ("one view", replace(CAMERA, baseline=None))):
            print(f"{name}, {way}: {_score(watch(path, camera), np.load(truth))}", flush=True)
        if name == "game":
            print(*(text for _, text in _reactions("play tic tac toe", watch(path, CAMERA), asked.folder)), sep=" | ")


def _score(seen: Sightings, truth: np.ndarray) -> str:
    """Of every frame with somebody's hips well within view, whether or not they are hidden or on a line."""
    viewpoint, right, misses, numbers = Viewpoint((0, 0), 0), [], [], set()
    for frame, places in enumerate(truth):
        found = {each.number: viewpoint.place_of(each) for each in seen.at(frame / RATE)}
        for actor, (x, y) in enumerate(places):
            if abs(CAMERA.mount.shown_at((-x, -y, 0.9))[0]) < 0.42:
                number = min(found, key=lambda each: math.dist(found[each], (x, y)), default=None)
                right.append(number is not None and square_of(found[number]) == square_of((x, y)))
                misses.append(math.inf if number is None else math.dist(found[number], (x, y)))
                numbers |= {(actor, number)} if misses[-1] < 0.5 else set()
    return (
        f"the right square in {np.mean(right):.1%} of {len(right)}, a median {np.median(misses) * 100:.0f} cm out; "
        f"{len(numbers)} identities for {truth.shape[1]}"
    )


def _reactions(phrase: str, seen: Sightings, folder: Path) -> list[tuple[float, str]]:
    """Its lines and its drawings, each with its time."""
    (script := folder / f"{os.getpid()}.txt").write_text(phrase, encoding="utf-8")
    with Job(script, lambda *_: None, print, film=seen).staged() as staged:
        told = [each for each in staged.production.take.directions if isinstance(each.act, Say | PlaceProp)]
    script.unlink()
    return [
        (e.at or 0, e.act.text if isinstance(e.act, Say) else f"{getattr(e.act, 'prop', '')} {e.marks[0]}")
        for e in told
    ]


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # the bpy wheel can hang at interpreter exit
