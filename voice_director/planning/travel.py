"""Moving an actor along a route in a gait, giving way to those who were planned first."""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import groupby

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..base.errors import DirectorError
from ..direction.acts import Move, Pace, Wander
from ..maths.curves import ahead, ease, heading_of, on_floor, rejoin, runs
from ..world.routes import TIGHT
from .actor_timeline import Figure
from .course import Course, Gait, Leg, lay_course, pace_along, root_along, turn_seconds
from .mixing import sampled
from .orders import FOREVER, UNENDED_SECONDS
from .stage_state import Company
from .striding import LONGEST_STRIDE
from .transitions import matching_phase

# Gives the legs from where the figure stands, keeping clear of the shapes.
Router = Callable[[Figure, Sequence[BaseGeometry]], list[Leg]]

PERSONAL_SPACE = 0.68  # metres between two actors' roots
ARMS_LENGTH = 0.55  # between two who are meeting
REACTION_SECONDS = 1.2  # Nobody can be counted on to get out of the way sooner.
PATIENCE_SECONDS = 3  # for which a mark is waited for
SHUFFLE = 0.45  # A way this short is taken in side steps, without turning to face it.
WARPS: dict[Pace, tuple[float, float]] = {"slow": (0.85, 0.8), "normal": (1, 1), "fast": (1.15, 1.1)}  # time, stride
PACED: dict[Pace, str] = {"slow": "{} slowly", "normal": "{}", "fast": "{} fast"}


def gait_of(company: Company, figure: Figure, verb: str, pace: Pace = "normal", manner: str | None = None) -> Gait:
    """The clip for that pace, or else the plain one warped in time and in stride."""
    plain = "jump forward" if verb == "jump" else verb
    own = company.library.has(PACED[pace].format(plain))
    clip = figure.clip(PACED[pace].format(plain) if own else plain, manner or figure.mood)
    rate, stride = WARPS["normal" if own else pace]
    if clip.speed < 0.05:
        raise DirectorError(f'the clip for "{verb}" ({clip.source}) does not travel')
    return Gait(verb, pace, clip, rate, clip.speed * rate * stride)


def through(company: Company, stops: Sequence[tuple[complex, Gait]], exactly: bool = True) -> Router:
    def router(figure: Figure, people: Sequence[BaseGeometry]) -> list[Leg]:
        legs: list[Leg] = []
        lead = _lead(company, figure, *stops[0]) if stops else None
        start = figure.place if lead is None else lead
        for goal, gait in stops:
            corners = company.floor.route(start, goal, people, figure.broader)
            corners = company.floor.route(start, goal, (), figure.broader) if corners is None else corners
            if corners is None:
                raise DirectorError(
                    f"{figure.name} cannot reach ({goal.real:g}, {goal.imag:g}): obstacles close it off"
                )
            if lead is None or legs:
                legs.append(Leg(corners, gait, exactly))
            else:
                legs.append(Leg(np.append(lead, corners), gait, exactly, abs(figure.velocity)))
            start = goal
        return legs

    return router


def halt_for(figure: Figure, gait: Gait) -> None:
    """Hopping, and going the other way, start from a stand."""
    if gait.hops or (figure.velocity / ahead(figure.heading)).real * (1 if gait.backwards else -1) > 0.3:
        figure.halt()


def run_on(figure: Figure) -> float:
    """Metres before a turn can begin, as the step under way is already aimed. None for someone already turning."""
    turning = abs(np.diff(figure.past[:, 2])[0]) * figure.fps
    return float(0.3 * abs(figure.velocity) * max(1 - turning, 0))


def _lead(company: Company, figure: Figure, goal: complex, gait: Gait) -> complex | None:
    """Someone on the move goes a little further before changing course, or pulls up if there is no room to."""
    halt_for(figure, gait)
    velocity = figure.velocity
    if abs(velocity) < 0.3:
        return None
    veer = abs(float(np.angle((goal - figure.place) / velocity)))
    lead = figure.place + velocity * (0.25 + 0.09 * veer)
    if abs(lead - figure.place) < abs(goal - figure.place) / 2 and company.floor.is_clear(lead, TIGHT - 0.01):
        return lead
    if veer > 1:
        figure.halt()
    return None


def travel(
    company: Company, figure: Figure, router: Router, facing: float | None = None, ignoring: Figure | None = None
) -> list[int]:
    """Returns the frame on which each leg ends. Tries going round whoever is in the way, and then waiting for them.

    `ignoring` is someone being met, who may be come nearer to, and who will make room once their own plan has run out.
    """
    others = [
        (other, other.now, ARMS_LENGTH) if other is ignoring else (other, _known_until(company, other), PERSONAL_SPACE)
        for other in company.others(figure)
    ]
    all_still = max((other.now for other, _, _ in others), default=0) - figure.now
    best: tuple[float, Figure, list[int]] | None = None
    longer = [wait for wait in (8, 16, all_still / figure.fps) if 4 < wait <= all_still / figure.fps]
    for wait in (0, 1, 2, 4, *longer):
        people: list[BaseGeometry] = []
        for _ in range(min(len(others), 3) + 2):
            trial = copy(figure)
            if wait:
                trial.wait_until(figure.now + figure.frames(wait))
            ends = _go(company, trial, router(trial, people), facing)
            room, in_the_way = _closest_call(trial, figure.now, others)
            if best is None or room > best[0] + 0.01:
                best = room, trial, ends
            if in_the_way is None:
                vars(figure).update(vars(trial))
                return ends
            people.append(in_the_way)
    assert best
    company.note(f"{figure.name} cannot keep clear of another actor.")
    vars(figure).update(vars(best[1]))
    return best[2]


def step_to(company: Company, figure: Figure, spot: complex, facing: float, ignoring: Figure | None = None) -> None:
    """Walks, or shuffles, to stand on a spot."""
    if abs(spot - figure.place) < 3 * SHUFFLE:
        figure.halt()
    if abs(spot - figure.place) > SHUFFLE * figure.size:
        travel(company, figure, through(company, [(spot, gait_of(company, figure, "walk"))]), facing, ignoring)
    else:
        shuffle(figure, spot, heading_of(ahead(facing), figure.heading))


def shuffle(figure: Figure, spot: complex, heading: float) -> None:
    """Turns and shifts in the idle; the feet find their own steps."""
    shift, turn = spot - figure.place, heading - figure.heading
    if abs(shift) < 0.02 and abs(turn) < 0.02:
        return figure.halt()
    count = figure.frames(max(0.35 + 2.2 * abs(shift), 1.15 * turn_seconds(turn) - 0.15))
    share = ease(np.arange(count + 1) / count)
    places = rejoin(figure.place + shift * share, on_floor(figure.past), 0.4 * figure.fps)
    headings = rejoin(figure.heading + turn * share, figure.past[:, 2], 0.4 * figure.fps)
    figure.rest()
    figure.move(np.stack([places.real, places.imag, headings], axis=1)[1:])


def _go(company: Company, figure: Figure, legs: list[Leg], facing: float | None) -> list[int]:
    """Gaits that flow into one another make one course."""
    ends: list[int] = []
    for _, group in groupby(legs, key=lambda leg: leg if leg.gait.hops else leg.gait.backwards):
        part = list(group)
        last = facing if len(ends) + len(part) == len(legs) else None
        length = abs(np.diff(np.concatenate([[figure.place], *(leg.corners for leg in part)]))).sum()
        if length < SHUFFLE * figure.size:
            heading = figure.heading if last is None else heading_of(ahead(last), figure.heading)
            shuffle(figure, part[-1].corners[-1], heading)
            ends += [figure.now] * len(part)
        elif part[0].gait.hops:
            _hop(figure, _clear_course(company, figure, part), part[0].gait, last)
            ends.append(figure.now)
        else:
            ends += _stride(figure, _clear_course(company, figure, part), part, last)
    return ends


def _clear_course(company: Company, figure: Figure, legs: list[Leg]) -> Course:
    """As round as it can be without cutting into an obstacle's margin."""
    for rounding in (0.22, 0.12, 0.06):
        course = lay_course(figure.place, figure.heading, legs, rounding)
        away_from_start = course.places[abs(course.places - figure.place) > 0.5]
        if not company.floor.crowded(away_from_start[::2], TIGHT + figure.broader - 0.025).any():
            break
    return course


def _stride(figure: Figure, course: Course, legs: list[Leg], facing: float | None) -> list[int]:
    start, easy = figure.now, pace_along(course, figure.past, legs, figure.fps)
    ends = (start + np.searchsorted(easy, np.minimum(course.leg_ends, easy[-1] - 0.01))).tolist()
    rows = root_along(course, easy, figure.past, figure.fps, facing)
    stopping = 0.35 + 0.08 * legs[-1].gait.speed
    stops = max(ends[-1] - figure.frames(stopping), start + 1)
    speeds = abs(np.diff(on_floor(rows))) * figure.fps
    for leg, begins in zip(legs, [start, *(end - figure.frames(0.2) for end in ends)], strict=False):
        begins = max(begins, start)
        # A slower gait takes over only as the body slows to what its stride can cover.
        coming = speeds[begins - start + figure.frames(0.3) :][: figure.frames(0.6)]
        begins += int(np.argmax(np.append(coming < LONGEST_STRIDE * leg.gait.speed, True)))
        if begins < stops:
            _take_up(figure, leg.gait, begins, rows[min(len(rows) - 1, figure.frames(0.5)), 2])
    figure.move(rows)
    figure.rest(stops, stopping)
    return [*ends[:-1], figure.now]


def _take_up(figure: Figure, gait: Gait, frame: int, heading_soon: float) -> None:
    """Changes gait in step with the one before, or sets off from a stand with the inside foot."""
    last, clip, seconds = figure.strips[-1], gait.clip, 0.4
    if last.clip is clip and last.rate == gait.rate:
        return
    if last.clip.kind == "gait" and bool(last.clip.root[-1, 1] > 0) == gait.backwards:
        half = figure.frames(seconds) / 2
        old_cycles, new_cycles = seconds * last.rate / last.clip.duration, seconds * gait.rate / clip.duration
        phase = matching_phase(last.clip, figure.phase(frame + half), old_cycles, clip, new_cycles)
        offset = phase * clip.duration - half / figure.fps * gait.rate
    elif (in_step := figure.in_step_with(clip)) is not None:
        offset = in_step
    else:
        foot = int(heading_soon < figure.heading + 0.1)
        planted = clip.contacts[:-1, foot]
        lifts = np.flatnonzero(planted & ~np.roll(planted, -1))
        offset = lifts[0] / len(planted) * clip.duration if lifts.size else 0
    figure.blend_to(clip, frame, seconds, offset % clip.duration, gait.rate)


def _hop(figure: Figure, course: Course, gait: Gait, facing: float | None) -> None:
    """Whole jumps, all a little longer or shorter so that the last lands on the mark."""
    if abs(course.headings[0] - figure.heading) > 0.5:
        shuffle(figure, figure.place, course.headings[0])
    count = figure.play_frames(gait.clip, gait.rate)
    gone = abs(on_floor(sampled(gait.clip, gait.clip.root, np.arange(count + 1) / figure.fps * gait.rate)))
    hops = max(int(np.ceil(course.easy[-1] * gait.speed / gone[-1] - 0.15)), 1)
    easy = np.concatenate([[0], *(hop + gone[1:] / gone[-1] for hop in range(hops))]) / hops * course.easy[-1]
    rows = root_along(course, easy, figure.past, figure.fps)
    for hop in range(hops):
        figure.play(gait.clip, gait.rate, rows[hop * count : (hop + 1) * count])
    if facing is not None:
        shuffle(figure, figure.place, heading_of(ahead(facing), figure.heading))


def _known_until(company: Company, other: Figure) -> int:
    """Up to which frame an actor counts as being where their plan has them. One who has yet to set off gives way."""
    for waited, order in enumerate(company.queues.get(other.name, ())):
        if isinstance(order.act, Move | Wander):
            return other.now + other.frames(REACTION_SECONDS + waited * UNENDED_SECONDS)
    return FOREVER


def standing_about(company: Company, figure: Figure, frame: int) -> list[complex]:
    """Where the others end up, of those who will not have gone on by a frame."""
    return [other.place for other in company.others(figure) if _known_until(company, other) >= frame]


def needed_later(company: Company, figure: Figure, spot: complex, arrives: int) -> bool:
    """Whether somebody is planned to be on a spot so long after `arrives` that it is not worth waiting for."""
    since = arrives + figure.frames(PATIENCE_SECONDS)
    ways = (
        on_floor(other.root.at(np.arange(since, other.now + 1)))
        for other in company.others(figure)
        if other.now >= since
    )
    return any((abs(way - spot) < PERSONAL_SPACE).any() for way in ways)


def _closest_call(
    figure: Figure, start: int, others: list[tuple[Figure, int, float]]
) -> tuple[float, BaseGeometry | None]:
    """The least room that the figure leaves anyone, and the ground covered by the first who is too near."""
    room, first, shape = PERSONAL_SPACE, FOREVER, None
    for other, known_until, space in others:
        frames = np.arange(start, min(max(figure.now, other.now), known_until) + 1)
        theirs = on_floor(other.root.at(frames))
        gaps = abs(on_floor(figure.root.at(frames)) - theirs)
        if not gaps.size or not (too_near := runs(gaps < min(space, gaps[0] - 0.05))):
            continue
        room = min(room, gaps.min())
        if too_near[0][0] < first:
            first, margin = too_near[0][0], figure.frames(0.3)
            ground = theirs[max(first - margin, 0) : too_near[0][1] + margin]
            shape = shapely.multipoints(np.column_stack([ground.real, ground.imag])).convex_hull.simplify(0.05)
    return room, shape
