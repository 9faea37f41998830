"""Throwing on a ballistic arc: ahead, to a mark or a thing, or to somebody who catches."""

import numpy as np
import shapely

from ..maths.curves import ahead, heading_of, on_floor
from ..world.scenery import Thing
from ..world.things import OVERHEAD, top_of
from .actor_timeline import Figure
from .handling import HANDS_BUSY, WITHIN_REACH, spot_on
from .orders import Order, Played
from .postures import make_room, stand_up
from .props import Handling, with_hold, with_path
from .stage_state import Company
from .targets import aim_of, named, place_of, surface_at
from .travel import shuffle

THROW = 5.0  # metres, when it is not said where
UNDERARM = 3.5  # A throw shorter than this is a toss.
GRAVITY = 9.81
_LOBS = (1, 1.3, 1.6)  # times the usual flight, to clear what is in the way
_BOUNCES = ((0.4, 0.65), (0.22, 0.23), (0.3, 0.12))  # seconds, and share of the way on after landing; the last rolls


def throw(company: Company, figure: Figure, order: Order) -> list[Played]:
    start = figure.now
    stand_up(company, figure)
    figure.halt()
    goal = _goal(company, figure, order)
    shuffle(figure, figure.place, heading_of(goal - figure.place, figure.heading))
    make_room(company, figure, clip := figure.clip("toss" if abs(goal - figure.place) < UNDERARM else "throw"))
    strip = figure.play(clip)
    release = figure.frame_of(strip, "release")
    if held := company.props.held_by(figure.name):
        path = _flight(company, figure, figure.grip(release), goal, held.motion.prop.radius)
        motion = with_hold(with_path(held.motion, release, path), figure.name, release, 1, taking=False)
        company.props.record(Handling(motion, None, (figure.name,), strip.start, release + len(path)))
    else:
        company.note(f"{figure.name} has nothing to throw, and mimes it.")
    moment = min(release + figure.frames(0.1), figure.now)
    return [Played(order, start, figure.now, moment, strip.start, ends=HANDS_BUSY)]


def throw_and_catch(company: Company, figure: Figure, catcher: Figure) -> int:
    """They are face to face, and ready on the same frame. Returns the most telling frame."""
    distance = abs(catcher.place - figure.place)
    clips = figure.clip("toss" if distance < UNDERARM else "throw"), catcher.clip("catch")
    release, catch = (
        round(c.events.get(e, c.duration / 2) * figure.fps) for c, e in zip(clips, ("release", "catch"), strict=True)
    )
    held, count = company.props.held_by(figure.name), flight_between(company, figure, catcher) or figure.frames(0.6)
    figure.wait_until(figure.now + max(catch - release - count, 0))
    catcher.wait_until(figure.now + release + count - catch)
    thrown, caught = figure.play(clips[0]), catcher.play(clips[1])
    release, catch = figure.frame_of(thrown, "release"), catcher.frame_of(caught, "catch")
    if held:
        path = _arc(figure.grip(release), catcher.grip(catch), catch - release, figure.fps)
        motion = with_hold(with_path(held.motion, release, path), figure.name, release, 1, taking=False)
        motion = with_hold(motion, catcher.name, catch - 1, 1, taking=True)
        began = min(thrown.start, caught.start)
        company.props.record(Handling(motion, catcher.name, (figure.name, catcher.name), began, catch))
    else:
        company.note(f"{figure.name} has nothing to throw, and mimes it.")
    return (release + catch) // 2


def flight_between(company: Company, figure: Figure, catcher: Figure) -> int | None:
    """The frames that the lowest clear throw from one to the other takes; None if a wall is between them."""
    start, end = (np.array([who.place.real, who.place.imag, 1.3]) for who in (figure, catcher))
    counts = (figure.frames(lob * _flight_seconds(max(abs(catcher.place - figure.place) - 1, 0))) for lob in _LOBS)
    return next((count for count in counts if _clears(company, _arc(start, end, count, figure.fps), 0.1)), None)


def _goal(company: Company, figure: Figure, order: Order) -> complex:
    if (
        order.thing
        and isinstance(thing := named(company, figure, order.thing), Thing)
        and top_of(thing, highest=WITHIN_REACH)
    ):
        return spot_on(company, thing, figure.place)
    if (aim := aim_of(company, figure, order)) is not None:
        goal = complex(on_floor(place_of(aim, figure.now)))
        return goal if abs(goal - figure.place) > 0.1 else figure.place + ahead(figure.heading)
    others = [on_floor(other.root.at(figure.now + figure.frames(1))) for other in company.others(figure)]
    for turn in (0, 0.8, -0.8, 1.6, -1.6):
        near = figure.place + ahead(figure.heading + turn) * np.array([0.3, 2.5])
        line = shapely.linestrings(near.real, near.imag)
        if all(line.distance(shapely.Point(other.real, other.imag)) > 0.6 for other in others):
            if turn:
                company.note(f"Somebody is in the way, so {figure.name} turns aside to throw.")
            return complex(figure.place + THROW * ahead(figure.heading + turn))
    return complex(figure.place + THROW * ahead(figure.heading))


def _flight(company: Company, figure: Figure, hand: np.ndarray, goal: complex, radius: float) -> np.ndarray:
    """To rest on the goal: higher where something is in the way, and short of it if that will not do."""
    start = complex(on_floor(hand))
    distance, toward = abs(goal - start), (goal - start) / (abs(goal - start) + 1e-9)
    for short in np.arange(0, distance + 0.4, 0.4):
        rest = goal - toward * min(short, distance)
        ground = surface_at(company, rest)
        if short < distance and (ground > OVERHEAD or (not ground and not company.floor.is_clear(rest, radius))):
            continue
        # It bounces on for as far as the surface that it comes to rest on allows.
        run_on = next(
            r
            for r in (min(0.18 * abs(rest - start), 1.2), 0.15, 0)
            if not r or surface_at(company, rest - toward * r) == ground
        )
        for lob in _LOBS:
            landing = rest - toward * run_on
            count = figure.frames(lob * _flight_seconds(abs(landing - start)))
            path = _arc(hand, np.array([landing.real, landing.imag, ground + radius]), count, figure.fps)
            path = _bounced(path, toward * run_on, figure)
            if _clears(company, path, radius):
                if short:
                    company.note(f"Something is in the way, so {figure.name}'s throw falls short.")
                return path
    return path


def _flight_seconds(distance: float) -> float:
    """Flat for a short throw, and never faster than a person throws."""
    return max(0.45 + 0.1 * min(distance, 8), (2 * distance / GRAVITY) ** 0.5 * 0.8)


def _arc(start: np.ndarray, end: np.ndarray, frames: int, fps: float) -> np.ndarray:
    u = np.linspace(0, 1, max(frames, 1) + 1)
    path = start + (end - start) * u[:, None]
    path[:, 2] += GRAVITY / 2 * (frames / fps) ** 2 * u * (1 - u)
    return path


def _bounced(path: np.ndarray, onward: complex, figure: Figure) -> np.ndarray:
    for seconds, share in _BOUNCES:
        count, end = figure.frames(seconds), path[-1] + share * np.array([onward.real, onward.imag, 0])
        u = np.arange(1, count + 1)[:, None] / count
        rolls = share == _BOUNCES[-1][1]
        path = np.vstack(
            [path, path[-1] + (end - path[-1]) * u * (2 - u) if rolls else _arc(path[-1], end, count, figure.fps)[1:]]
        )
    return path


def _clears(company: Company, path: np.ndarray, radius: float) -> bool:
    """Looks between the frames too, or a thin wall could fall between two."""
    fine = np.column_stack(
        [np.interp(np.linspace(0, len(path) - 1, 6 * len(path)), range(len(path)), axis) for axis in path.T]
    )
    flat = on_floor(fine)
    for index in np.flatnonzero(company.floor.crowded(flat, 0.03)):
        obstacle = company.floor.under(flat[index])
        top = obstacle.height if obstacle and obstacle.height > OVERHEAD else surface_at(company, flat[index])
        if fine[index, 2] < top + radius - 1e-3:
            return False
    return True
