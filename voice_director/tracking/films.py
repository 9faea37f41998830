"""Who stands where, throughout a film."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..base import limits
from ..base.errors import DirectorError
from .camera_file import ENDING, Camera
from .mount import fitted_to
from .pictures import halves, is_side_by_side
from .seen import Sightings
from .sources import Film
from .tracker import Tracker

_FIRST_LOOK, _ENOUGH = 120.0, 150  # seconds, and sightings of a whole person
_STEP = 0.09  # seconds at the least between two pictures that are looked at. Behaviours look no oftener.


def watch(
    path: Path,
    camera: Camera,
    note: Callable[[str], object] = lambda _: None,
    progress: Callable[[float], object] = lambda _: None,
) -> Sightings:
    """It is looked at twice: first to learn the room and where the camera stood."""
    with closing(Film(path)) as film:
        if film.seconds > limits.TAKE_SECONDS:
            raise DirectorError(f"it is longer than the limit of {limits.TAKE_SECONDS} seconds for a take", path)
        if camera.is_stereo and film.aspect < 2:
            raise DirectorError("its camera is a stereo pair, but it does not have two views side by side", path)
        is_halved = not camera.is_stereo and is_side_by_side(film.aspect)
        if is_halved:
            note(
                f"{path} looks like a stereo pair, and only its left half is used. For depth, give it a {ENDING} file."
            )
        camera, room = _first_look(_pictures(film, is_halved), camera)
    tracker, times, people = Tracker(camera, room), [], []
    with closing(Film(path)) as film:
        for seconds, picture in _pictures(film, is_halved):
            times.append(seconds)
            people.append(tracker.see(picture, seconds))
            progress(min(seconds / max(film.seconds, 1), 1))
        if film.played < film.seconds - max(1, 0.02 * film.seconds):
            note(f"{path} is damaged or cut short: only {film.played:.1f} s of its {film.seconds:.1f} s can be read.")
        if not any(people):
            note(f"Nobody is seen in {path}.")
        return Sightings(tuple(times), tuple(people), film.played)


def _pictures(film: Film, is_halved: bool) -> Iterator[tuple[float, np.ndarray]]:
    last = -math.inf
    while film.advance() and film.now <= limits.TAKE_SECONDS:
        if film.now - last >= _STEP and (picture := film.picture()) is not None:
            last = film.now
            yield last, halves(picture)[0] if is_halved else picture


def _first_look(pictures: Iterator[tuple[float, np.ndarray]], camera: Camera) -> tuple[Camera, np.ndarray | None]:
    """The camera, placed; and the empty room, if the film opens with somebody in it."""
    tracker, ends, room = Tracker(camera), list[np.ndarray](), None
    occupied, is_known = None, False
    for seconds, picture in pictures:
        occupied = seconds if tracker.see(picture, seconds) else occupied
        figures = (each.figure for each in tracker.people.everyone if each.number and each.seen == seconds)
        ends += [each.ends for each in figures if not each.is_cut_off]
        if not is_known and (background := tracker.background):
            room = background.room if background.has_lost_something else None
            is_known = occupied is not None and seconds > occupied + 1
        if seconds > _FIRST_LOOK or (is_known and (camera.is_placed or len(ends) >= _ENOUGH)):
            break
    if ends and not camera.is_placed:
        # Somebody who stands for long says no more than somebody who passes.
        heads, feet = np.array(list({(each * 50).round().tobytes(): each for each in ends}.values())).swapaxes(0, 1)
        camera = replace(camera, mount=fitted_to(heads, feet, tracker.mount))
    return camera, room
