"""What a direction is aimed at: a mark, a thing or a prop by its name, or another actor."""

import numpy as np
import shapely

from ..base.errors import DirectorError
from ..maths.curves import on_floor
from ..world.routes import Floor
from ..world.scenery import Obstacle, Thing
from ..world.things import OVERHEAD, fit, height_at, outline_of, top_of, words_of
from .actor_timeline import Figure
from .orders import Order
from .props import Handling, resting_place
from .stage_state import Company

_NAMES_LISTED = 12


def surface_at(company: Company, point: complex, below: float = OVERHEAD) -> float:
    """How high the set is at a point."""
    obstacle = company.floor.under(point)
    shapeless = obstacle and all(thing.name != obstacle.name for thing in company.things)
    heights = [height_at(thing, point, below) for thing in company.things]
    return max([obstacle.height if obstacle and shapeless else 0.0, *heights])


def thing_under(company: Company, point: complex) -> Thing | None:
    return max(
        (t for t in company.things if height_at(t, point) > 0.08), key=lambda t: height_at(t, point), default=None
    )


def keep_off(company: Company, thing: Thing | None) -> None:
    """Furniture that is used is walked round from then on, even if it was not put among the obstacles."""
    if thing and top_of(thing, 0.2) and all(obstacle.name != thing.name for obstacle in company.floor.obstacles):
        obstacle = Obstacle(thing.name, outline_of(thing), float(thing.bounds[1, 2]))
        if not any(
            shapely.intersects_xy(obstacle.outline, f.place.real, f.place.imag) for f in company.figures.values()
        ):
            company.floor = Floor([*company.floor.obstacles, obstacle])


def note_trespass(company: Company, figure: Figure, start: int) -> None:
    way = on_floor(figure.root.at(np.arange(start, figure.now + 1, 2)))
    obstacles = {obstacle.name for obstacle in company.floor.obstacles}
    for thing in company.things:
        (x0, y0, low), (x1, y1, high) = thing.bounds
        if low < 1 and high > 0.15 and thing.name not in obstacles:
            inside = way[(way.real > x0) & (way.real < x1) & (way.imag > y0) & (way.imag < y1)]
            if any(height_at(thing, point) > 0.15 for point in inside[:: len(inside) // 12 + 1]):
                company.note(f"{figure.name} goes through {thing.name}; make it an obstacle to have it walked round.")


def named(company: Company, figure: Figure, words: str) -> Thing | Handling:
    return all_named(company, figure, words)[0]


def all_named(company: Company, figure: Figure, words: str) -> list[Thing | Handling]:
    """Those that the words fit best come first, and of them the nearest."""
    everything: list[tuple[str, np.ndarray, Thing | Handling]] = [
        *((each.motion.prop.name, resting_place(each), each) for each in company.props.latest),
        *((thing.name, thing.bounds.mean(axis=0), thing) for thing in company.things),
    ]
    fitting = [each for each in everything if fit(words, each[0])]
    if not fitting:
        known = sorted({words_of(name) for name, _, _ in everything})
        there_is = f"there is: {', '.join(known[:_NAMES_LISTED])}" if known else "the set is empty"
        raise DirectorError(f'nothing in the set is called "{words}"; {there_is}')
    fitting.sort(key=lambda each: (-fit(words, each[0]), abs(on_floor(each[1]) - figure.place)))
    return [found for _, _, found in fitting]


def aim_of(company: Company, figure: Figure, order: Order) -> Figure | np.ndarray | None:
    """An actor, or a point in space. A prop in somebody else's hand means them."""
    if order.mark is not None:
        return np.array([order.mark.real, order.mark.imag, surface_at(company, order.mark)])
    if order.thing:
        found = named(company, figure, order.thing)
        if isinstance(found, Thing):
            middle = found.bounds.mean(axis=0)
            return np.array([*middle[:2], max(middle[2], min(found.bounds[1, 2], 1.5))])
        if found.holder == figure.name:
            return figure.grip(figure.now)
        return company.figures[found.holder] if found.holder else resting_place(found)
    return company.partner_of(figure, order.whom) if order.names_actor else None


def place_of(aim: Figure | np.ndarray, frame: int) -> np.ndarray:
    """An actor's is their head."""
    return np.append(aim.root.at(frame)[:2], 0.92 * aim.body.height) if isinstance(aim, Figure) else aim
