"""Sitting on the floor or on a seat, standing up, and the catalogue's plain gestures."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from ..base.errors import DirectorError
from ..direction.acts import FLOOR
from ..maths.curves import ahead, heading_of, on_floor, placed
from ..motion.clip import Clip
from ..plan.plan import Strip
from ..world.scenery import Thing
from ..world.things import fit, outline_of, seat_of
from .actor_timeline import BLEND_SECONDS, Figure
from .mixing import WRISTS, measures
from .orders import UNENDED_SECONDS, Order, Played
from .stage_state import Company
from .targets import all_named, keep_off
from .timing import told_end
from .travel import PERSONAL_SPACE, gait_of, shuffle, standing_about, step_to, through, travel

SEAT_HEIGHT, SEAT_EDGE = 0.45, 0.2  # of the chair that the clips were made on: its top, and how far behind the root
CLEAR_OF_SEAT = 0.25  # The step between walking up to a seat and standing against it.
SEATS = ("chair", "armchair", "seat", "stool", "bench", "sofa", "couch", "throne")
_RAISED = "raised"


def stand_up(company: Company, figure: Figure) -> None:
    """For an order that cannot be obeyed sitting down."""
    if figure.seated:
        company.note(f"{figure.name} stands up first.")
        _rise(company, figure)


def get_up(company: Company, figure: Figure, order: Order) -> list[Played]:
    if not figure.seated:
        company.note(f"{figure.name} is already standing.")
        return []
    start, strip = figure.now, _rise(company, figure)
    return [Played(order, start, figure.now, (strip.start + figure.now) // 2, strip.start)]


def sit_down(company: Company, figure: Figure, order: Order) -> list[Played]:
    """On the floor, or on the nearest free seat that the order names."""
    start, seats = figure.now, [order.seat] if order.seat else []
    if order.thing and order.thing != FLOOR:
        found = all_named(company, figure, order.thing)
        seats = [each for each in found if isinstance(each, Thing) and seat_of(each)]
        if not seats:
            raise DirectorError(f"the {order.thing} has no seat: nothing level and fixed, at a height to sit on")
    elif not (order.thing or seats):
        seats = _seats_at_hand(company, figure)
    on_a_seat = figure.strips[-1].clip.verb == "seated on chair"
    there = any(outline_of(seat).distance(shapely.Point(figure.root.final[:2])) < 0.3 for seat in seats)
    if figure.seated and (there if on_a_seat else not seats):
        company.note(f"{figure.name} is already sitting there.")
        return []
    free = next((seat for seat in seats if before_seat(company, figure, seat, figure.place)), None)
    if seats and free is None:
        company.note(
            f"{seats[0].name} is taken, or has no room to stand in front of it, so {figure.name} does not sit on it."
        )
        return []
    stand_up(company, figure)
    if free:
        strip = _sit_on(company, figure, free)
    else:
        make_room(company, figure, clip := figure.clip("sit down"))
        strip = figure.play(clip)
    return [Played(order, start, figure.now, figure.now, strip.start)]


def _seats_at_hand(company: Company, figure: Figure) -> list[Thing]:
    """Within a step, and by its name something to sit on: a table is as high as some stools."""
    here = shapely.Point(figure.root.final[:2])
    named = (thing for thing in company.things if any(fit(word, thing.name) for word in SEATS))
    near = [thing for thing in named if outline_of(thing).distance(here) < 0.9 and seat_of(thing)]
    return sorted(near, key=lambda thing: outline_of(thing).distance(here))


def before_seat(
    company: Company, figure: Figure, thing: Thing, coming_from: complex
) -> tuple[complex, complex, float] | None:
    """Where to walk up to, where to stand in order to sit, and which way to face. None if there is no room."""
    if (seat := seat_of(thing)) is None:
        return None
    keep_off(company, thing)
    middle, corners = complex(*seat.top.centroid.coords[0]), on_floor(shapely.get_coordinates(seat.top))
    taken, places = standing_about(company, figure, figure.now + figure.frames(3)), []
    for facing in seat.facings:
        local = (corners - middle) / facing
        room = max(min(local.imag.max(), -local.imag.min()) - 0.3, 0)  # A bench has several places.
        for aside in np.linspace(-room, room, 2 * int(room / 0.35) + 1) if room >= 0.35 else [0]:
            spot = middle + facing * (local.real.max() + SEAT_EDGE * figure.size + 1j * aside)
            if company.floor.is_clear(spot, 0.15 * figure.size) and all(abs(spot - t) > PERSONAL_SPACE for t in taken):
                places.append((spot, facing))
    for spot, facing in sorted(places, key=lambda place: abs(place[0] - coming_from)):
        walk_up = spot + facing * CLEAR_OF_SEAT
        walk_up = walk_up if company.floor.is_clear(walk_up, 0.3) else spot
        if company.floor.route(coming_from, walk_up) is not None:
            return complex(walk_up), complex(spot), heading_of(facing)
    return None


def gesture(company: Company, figure: Figure, order: Order, verb: str) -> list[Played]:
    """Told how long to take, it is played faster or slower, and more than once if need be."""
    start = figure.now
    stand_up(company, figure)
    clip, end = figure.clip(verb), told_end(company, figure, order, figure.now)
    seconds = None if end is None else max(end - figure.now, 1) / figure.fps
    if clip.loops and verb in company.library.taught and verb != "jump":
        return [_cycle(company, figure, order, clip, start, seconds or UNENDED_SECONDS)]
    times = max(round(seconds / clip.duration), 1) if seconds else 1
    rate = float(np.clip(times * clip.duration / (seconds + 0.25 * times), 0.5, 2)) if seconds else 1
    make_room(company, figure, clip)
    strip, *_ = [figure.play(clip, rate) for _ in range(times)]
    return [Played(order, start, figure.now, min(_fullest(figure, strip), figure.now), strip.start, ends=("*",))]


def _cycle(company: Company, figure: Figure, order: Order, clip: Clip, start: int, seconds: float) -> Played:
    """A taught loop plays in place, and a taught gait goes straight on for as far as there is room."""
    if clip.kind == "gait":
        gait = gait_of(company, figure, clip.verb)
        way = ahead(figure.heading) * (-1 if gait.backwards else 1)
        spots = figure.place + way * np.linspace(0, gait.speed * seconds, 40)
        clear = spots[np.logical_and.accumulate(~company.floor.crowded(spots, 0.35) | (spots == figure.place))]
        if clear.size < spots.size:
            company.note(f"{figure.name} stops short: there is something in the way.")
        if clear.size > 1:
            travel(company, figure, through(company, [(complex(clear[-1]), gait)]))
    else:
        make_room(company, figure, clip)
        figure.blend_to(clip, figure.ready(), BLEND_SECONDS, 0, 1)
        figure.move(np.tile(figure.root.final, (max(figure.frames(seconds), 1), 1)))
    return Played(order, start, figure.now, (start + figure.now) // 2, start, ends=("*",))


def make_room(company: Company, figure: Figure, clip: Clip) -> None:
    """Steps aside, as little as need be, from whatever the clip would sweep through."""
    figure.halt()
    swept = _swept(clip) * np.exp(1j * figure.heading)
    others = np.array(standing_about(company, figure, figure.now + figure.frames(clip.duration)))
    for shift in (0, *np.outer([0.15, 0.3, 0.5, 0.75, 1.0], np.exp(2j * np.pi * np.arange(8) / 8)).ravel()):
        spot = complex(figure.place + shift)
        if company.floor.crowded(spot + swept, 0.12).any() or (abs(spot + swept[:, None] - others) < 0.28).any():
            continue
        if shift and not company.floor.crowded(figure.place + shift * np.linspace(0.3, 1, 4), 0.25).any():
            shuffle(figure, spot, figure.heading)
        if abs(spot - figure.place) < 1e-6:
            return


@lru_cache(maxsize=128)
def _swept(clip: Clip) -> np.ndarray:
    """Points round and within all that the joints pass over, from the root at the start."""
    places = placed(clip.body.pose(clip.hips, clip.rotations)[0], clip.root[:, None])
    hull = shapely.multipoints(places[..., :2].reshape(-1, 2)).convex_hull
    rim = on_floor(shapely.get_coordinates(hull.segmentize(0.1)))
    return np.concatenate([rim, rim / 2])


def _sit_on(company: Company, figure: Figure, thing: Thing) -> Strip:
    place = before_seat(company, figure, thing, figure.place)
    assert place
    walk_up, spot, heading = place
    step_to(company, figure, walk_up, heading)
    shuffle(figure, spot, heading_of(ahead(heading), figure.heading))
    seat = seat_of(thing)
    assert seat
    by = round(seat.height - SEAT_HEIGHT * figure.size, 2)
    strip = figure.play(_raised(figure.clip("sit on chair"), by))
    # The seated loop is part of what cannot be interrupted, or a cut would lose which seat this is.
    figure.blend_to(_raised(figure.clip("seated on chair"), by), figure.now, 0.25)
    figure.cut(figure.now + 1)
    figure.locks = (*figure.locks[:-1], (strip.start, figure.now))
    return strip


def _rise(company: Company, figure: Figure) -> Strip:
    sitting = figure.strips[-1].clip
    if _RAISED not in sitting.events:
        return figure.play(figure.clip("stand up"))
    strip = figure.play(_raised(figure.clip("stand from chair"), sitting.events[_RAISED]))
    if company.floor.is_clear(spot := complex(figure.place + CLEAR_OF_SEAT * ahead(figure.heading)), 0.3):
        shuffle(figure, spot, figure.heading)
        figure.locks = (*figure.locks[:-1], (strip.start, figure.now))
    return strip


@lru_cache(maxsize=64)
def _raised(clip: Clip, by: float) -> Clip:
    """For a seat that much higher. The legs' IK keeps the feet on the floor."""
    standing, heights = clip.body.rest[0, 2] - 0.02, clip.hips[:, 2]
    seated = np.clip((standing - heights) / max(standing - heights.min(), 0.1), 0, 1)
    return replace(clip, hips=clip.hips + np.outer(seated, [0, 0, by]), events={**clip.events, _RAISED: by})


def _fullest(figure: Figure, strip: Strip) -> int:
    """The frame on which the hands are furthest from where they began, which shows a gesture or a jump best."""
    wrists = measures(strip.clip).points[:, WRISTS]
    moved = np.linalg.norm(wrists - wrists[0], axis=-1).sum(axis=1)
    return strip.start + round(moved.argmax() / (len(moved) - 1) * strip.clip.duration * figure.fps / strip.rate)
