"""Refuses what would take a plan past the limits, before it is planned wherever that can be foreseen.

No check grows with the take: each looks only at one direction, at what is queued, or at where each actor has got to.
"""

from contextlib import suppress

from ..base import limits
from ..base.errors import DirectorError
from ..direction.acts import Curve, Direction, DrawBox, Follow, Move, Perform, PlaceProp, Wait, Wander
from ..direction.take import check_speech
from ..world.scenery import Thing
from .actor_timeline import Figure
from .orders import Order
from .props import resting_place
from .stage_state import Company
from .targets import named
from .travel import gait_of

RUN_OUT_SECONDS = 10  # What begins by the limit may take this much longer to come to rest.
_TOP_SPEED = 8  # metres a second, for somebody who is told when to arrive
_WITHIN = f"within {limits.METRES // 1000} km of the origin"


def latest_frame(company: Company) -> int:
    """The last on which a direction can take effect, counted from the take's start."""
    return _latest(company)[0]


def check_direction(direction: Direction, company: Company) -> None:
    act = direction.act
    check_speech(act)
    if not all(_is_near(*mark) for mark in direction.marks):
        raise DirectorError(f"a mark must be {_WITHIN}")
    if direction.at is not None:
        _check_end(company, direction.at * company.fps)
    if isinstance(act, Move | Wait) and act.frame is not None:
        _check_end(company, act.frame - company.scenery.first_frame)
    if isinstance(act, DrawBox | PlaceProp):
        props = len(company.props.latest) - len(company.scenery.props)
        if props + len(company.things) - len(company.scenery.things) >= limits.PIECES:
            raise DirectorError(f"a take can place at most {limits.PIECES} boxes and props")
    for name, role in company.scenery.roles.items():
        if not _is_near(role.x, role.y):
            raise DirectorError(f"{name} must stand {_WITHIN}")


def check_queues(company: Company) -> None:
    """Adds up the least time that each actor's orders can take. What cannot be foreseen is left to `check_company`."""
    for name, queue in company.queues.items():
        figure = company.figures[name]
        frame, place = float(figure.now), figure.place
        for order in queue:
            if order.until is not None or order.cruise or order.centre is not None:
                continue  # It is being taken up again, and was counted when it was given.
            try:
                goal = _goal(company, figure, order)
                frame += _least_seconds(company, figure, order, place, goal) * company.fps
                _check_end(company, frame - RUN_OUT_SECONDS * company.fps)
            except DirectorError as error:
                raise DirectorError(error.cause, error.file, error.line or order.direction.line) from None
            place = place if goal is None else goal


def check_company(company: Company) -> None:
    if len(cast := _cast(company)) > limits.ACTORS:
        raise DirectorError(f"there are more than the limit of {limits.ACTORS} actors")
    for figure in cast:
        if figure.played:
            last = figure.played[-1]
            frame = max(figure.now, last.end)
            _check_end(company, frame - RUN_OUT_SECONDS * company.fps, last.order.direction.line, len(cast))


def _cast(company: Company) -> list[Figure]:
    """The animator's own rigs count once they are directed."""
    roles = company.scenery.roles
    return [each for name, each in company.figures.items() if each.played or name not in roles or roles[name].ours]


def _check_end(company: Company, frame: float, line: int | None = None, actors: int | None = None) -> None:
    latest, why = _latest(company, actors)
    if not frame <= latest + 1e-6:
        seconds = max(latest, 0) / company.fps
        raise DirectorError(f"this would go on past {seconds:.0f} s, the limit of a take{why}", line=line)


def _latest(company: Company, actors: int | None = None) -> tuple[int, str]:
    """The limit that is met first, and what to say of it."""
    fps, first = company.fps, company.scenery.first_frame
    actors = actors or len(_cast(company)) or 1
    return min(
        (round(limits.TAKE_SECONDS * fps), ""),
        (limits.TAKE_FRAMES, f" at {fps:g} frames a second"),
        (limits.ACTOR_FRAMES // actors, f" with {actors} actors"),
        (limits.LAST_FRAME - first - round(2 * RUN_OUT_SECONDS * fps), f" that starts on frame {first}"),
    )


def _goal(company: Company, figure: Figure, order: Order) -> complex | None:
    """Where an order takes the actor, if it says."""
    if not isinstance(order.act, Move | Wander | Perform):
        return None
    words = order.thing or getattr(order.act, "item", None)
    place = _place_of(company, figure, words) if words else None
    return None if order.verb == "throw" else place if order.thing else order.mark


def _place_of(company: Company, figure: Figure, words: str) -> complex | None:
    found = None
    with suppress(DirectorError):  # It may be made by the time that it is needed.
        found = named(company, figure, words)
    if found is None:
        return None
    x, y, z = found.bounds.mean(axis=0) if isinstance(found, Thing) else resting_place(found)
    # The ground may well reach past the limit, though not a hundred times as far.
    if not _is_near(x, y, z) or (isinstance(found, Thing) and not _is_near(*found.bounds.ravel() / 100)):
        raise DirectorError(f'"{words}" must be {_WITHIN}')
    return complex(x, y)


def _least_seconds(company: Company, figure: Figure, order: Order, start: complex, goal: complex | None) -> float:
    act = order.act
    told = (act.seconds or 0) if isinstance(act, Move | Wait | Wander | Curve | Follow) else 0
    metres = 0 if goal is None else abs(goal - start)
    if isinstance(act, Move) and (act.seconds or act.frame is not None):
        return max(told, metres / _TOP_SPEED)
    if isinstance(act, Move) and (metres := metres or act.metres or 0):
        return metres / gait_of(company, figure, act.gait, act.pace, act.manner).speed
    return told or (metres / gait_of(company, figure, "walk").speed if metres else 0)


def _is_near(*place: float) -> bool:
    return all(abs(each) <= limits.METRES for each in place)
