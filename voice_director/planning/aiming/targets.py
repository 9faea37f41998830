"""What a direction is aimed at: a mark, a thing or a prop by its name, or another actor."""

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import on_floor
from ...world.clearance import CLEARANCE
from ...world.level import Level
from ...world.scenery import Thing
from ...world.things import fit, words_of
from ..body.hands import grip_on
from ..body.timeline import Timeline
from ..records.orders import Order
from ..records.props import Handling, Props
from .surroundings import Surroundings

ONE_LEVEL = "actors keep to the level that they are placed on"
_NAMES_LISTED = 12


def named(words: str, spot: complex, level: Level, props: Props) -> Thing | Handling:
    return all_named(words, spot, level, props)[0]


def all_named(words: str, spot: complex, level: Level, props: Props) -> list[Thing | Handling]:
    """Those that the words fit best come first; of them those on this storey, and then the nearest to a spot."""
    everything: list[Thing | Handling] = [*props.latest, *level.things]
    fitting = [each for each in everything if fit(words, each.name)]
    if not fitting:
        known = sorted({words_of(each.name) for each in everything})
        there_is = f"there is: {', '.join(known[:_NAMES_LISTED])}" if known else "the set is empty"
        raise DirectorError(f'nothing in the set is called "{words}"; {there_is}')

    def rank(each: Thing | Handling) -> tuple[int, bool, float]:
        elsewhere = not level.spans(*each.bounds[:, 2])
        return -fit(words, each.name), elsewhere, abs(on_floor(each.bounds.mean(axis=0)) - spot)

    return sorted(fitting, key=rank)


def named_prop(words: str, spot: complex, level: Level, props: Props) -> Handling:
    if isinstance(found := named(words, spot, level, props), Thing):
        raise DirectorError(f"{found.name} is not a prop; to have it picked up, put it in the collection Props")
    return found


def check_level(body: Timeline, level: Level, target: Thing | Handling | Timeline) -> None:
    """For something that has to be walked up to."""
    if isinstance(target, Timeline):
        is_here = abs(target.z - body.z) <= CLEARANCE.step
    else:
        is_here = level.spans(*target.bounds[:, 2])
    if not is_here and not level.is_open:
        raise DirectorError(f"{body.name} cannot reach {target.name}, which is on another level; {ONE_LEVEL}")


def check_mark(body: Timeline, order: Order) -> None:
    """One with a z is on the actor's level, or on a top that stands there."""
    if order.place and not -CLEARANCE.step <= order.place.z - body.z < CLEARANCE.overhead:
        said = ", ".join(f"{each:g}" for each in order.direction.marks[0])
        raise DirectorError(f"{body.name} cannot reach ({said}), which is on another level; {ONE_LEVEL}")


def aim_of(body: Timeline, order: Order, around: Surroundings) -> Timeline | np.ndarray | None:
    """An actor, or a point in space. A prop in somebody else's hand means them."""
    if order.mark is not None:
        given = order.direction.marks[0][2:]
        return np.array([order.mark.real, order.mark.imag, *(given or [around.level.surface_at(order.mark)])])
    if order.thing:
        found = named(order.thing, body.spot, around.level, around.props)
        if isinstance(found, Thing):
            middle = found.bounds.mean(axis=0)
            return np.array([*middle[:2], max(middle[2], min(found.bounds[1, 2], body.z + 1.5))])
        if found.holder == body.name:
            return grip_on(body, body.now)
        return around.body_of(found.holder) if found.holder else found.resting_place
    return around.partner_of(body, order.whom) if order.names_actor else None


def point_of(aim: Timeline | np.ndarray, frame: int) -> np.ndarray:
    """An actor's is their head."""
    return np.append(aim.root.at(frame)[:2], aim.z + 0.92 * aim.who.body.height) if isinstance(aim, Timeline) else aim
