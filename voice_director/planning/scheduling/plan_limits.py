"""Refuses what would take a plan past the limits, before it is planned wherever that can be foreseen.

No check grows with the take: each looks only at one direction, at what is queued, or at where each actor has got to.
"""

from contextlib import suppress

from ...base import limits
from ...base.errors import DirectorError, at_line
from ...direction.acts import Curve, Direction, DrawBox, Follow, Move, Perform, PlaceProp, Wait, Wander
from ...direction.take import check_speech
from ...verbs.verb import WALK
from ...world.level import Level
from ..aiming.targets import named
from ..body.timeline import Timeline
from ..records.actor import Actor
from ..records.orders import Order
from ..records.props import Props
from .stage_state import StageState

RUN_OUT_SECONDS = 10  # What begins by the limit may take this much longer to come to rest.
_TOP_SPEED = 8  # metres a second, for somebody who is told when to arrive
_WITHIN = f"within {limits.METRES // 1000} km of the origin"


def latest_frame(state: StageState) -> int:
    """The last on which a direction can take effect, counted from the take's start."""
    return _latest(state)[0]


def check_direction(direction: Direction, state: StageState) -> None:
    act = direction.act
    check_speech(act)
    if not all(_is_near(*mark) for mark in direction.marks):
        raise DirectorError(f"a mark must be {_WITHIN}")
    if direction.at is not None:
        _check_end(state, direction.at * state.fps)
    if isinstance(act, Move | Wait) and act.frame is not None:
        _check_end(state, act.frame - state.scenery.first_frame)
    if isinstance(act, DrawBox | PlaceProp):
        props = len(state.props.latest) - len(state.scenery.props)
        if props + len(state.ground.placed) >= limits.PIECES:
            raise DirectorError(f"a take can place at most {limits.PIECES} boxes and props")
    for name, role in state.scenery.roles.items():
        if not _is_near(role.x, role.y):
            raise DirectorError(f"{name} must stand {_WITHIN}")


def check_queues(state: StageState) -> None:
    """Adds up the least time that each actor's orders can take. What cannot be foreseen is left to `check_actors`."""
    for name, queue in state.queues.items():
        body = state.actors[name].body
        frame, place = float(body.now), body.spot
        for order in queue:
            if order.until is not None or order.cruise or order.centre is not None:
                continue  # It is being taken up again, and was counted when it was given.
            with at_line(order.direction.line):
                goal = _goal(order, body.spot, Level(state.ground, body.place), state.props)
                frame += _least_seconds(body, order, place, goal) * state.fps
                _check_end(state, frame - RUN_OUT_SECONDS * state.fps)
            place = place if goal is None else goal


def check_actors(state: StageState) -> None:
    if len(cast := _cast(state)) > limits.ACTORS:
        raise DirectorError(f"there are more than the limit of {limits.ACTORS} actors")
    for actor in cast:
        if actor.played:
            last = actor.played[-1]
            frame = max(actor.body.now, last.end)
            _check_end(state, frame - RUN_OUT_SECONDS * state.fps, last.order.direction.line, len(cast))


def _cast(state: StageState) -> list[Actor]:
    """The animator's own rigs count once they are directed."""
    roles = state.scenery.roles
    return [each for name, each in state.actors.items() if each.played or name not in roles or roles[name].ours]


def _check_end(state: StageState, frame: float, line: int | None = None, actors: int | None = None) -> None:
    latest, why = _latest(state, actors)
    if not frame <= latest + 1e-6:
        seconds = max(latest, 0) / state.fps
        raise DirectorError(f"this would go on past {seconds:.0f} s, the limit of a take{why}", line=line)


def _latest(state: StageState, actors: int | None = None) -> tuple[int, str]:
    """The limit that is met first, and what to say of it."""
    fps, first = state.fps, state.scenery.first_frame
    actors = actors or len(_cast(state)) or 1
    return min(
        (round(limits.TAKE_SECONDS * fps), ""),
        (limits.TAKE_FRAMES, f" at {fps:g} frames a second"),
        (limits.ACTOR_FRAMES // actors, f" with {actors} actors"),
        (limits.LAST_FRAME - first - round(2 * RUN_OUT_SECONDS * fps), f" that starts on frame {first}"),
    )


def _goal(order: Order, spot: complex, level: Level, props: Props) -> complex | None:
    """Where an order takes the actor, if it says."""
    if not isinstance(order.act, Move | Wander | Perform):
        return None
    words = order.thing or getattr(order.act, "item", None)
    place = _place_of(words, spot, level, props) if words else None
    return None if order.effect == "throws" else place if order.thing else order.mark


def _place_of(words: str, spot: complex, level: Level, props: Props) -> complex | None:
    found = None
    with suppress(DirectorError):  # It may be made by the time that it is needed.
        found = named(words, spot, level, props)
    if found is None:
        return None
    x, y, z = found.bounds.mean(axis=0)
    # The ground may well reach past the limit, though not a hundred times as far.
    if not _is_near(x, y, z) or not _is_near(*found.bounds.ravel() / 100):
        raise DirectorError(f'"{words}" must be {_WITHIN}')
    return complex(x, y)


def _least_seconds(body: Timeline, order: Order, start: complex, goal: complex | None) -> float:
    act = order.act
    told = (act.seconds or 0) if isinstance(act, Move | Wait | Wander | Curve | Follow) else 0
    metres = 0 if goal is None else abs(goal - start)
    if isinstance(act, Move) and (act.seconds or act.frame is not None):
        return max(told, metres / _TOP_SPEED)
    if isinstance(act, Move) and (metres := metres or act.metres or 0):
        return metres / body.gait(act.gait, act.pace, act.manner).speed
    return told or (metres / body.gait(WALK).speed if metres else 0)


def _is_near(*place: float) -> bool:
    return all(abs(each) <= limits.METRES for each in place)
