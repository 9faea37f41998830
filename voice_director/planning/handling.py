"""Picking up and putting down."""

import numpy as np
import shapely

from ..base.errors import DirectorError
from ..direction.acts import FLOOR
from ..maths.curves import ahead, on_floor
from ..world.scenery import Prop, Thing
from ..world.things import top_of
from .actor_timeline import Figure
from .orders import FOREVER, Order, Played
from .postures import stand_up
from .props import BALL_RADIUS, Handling, resting_place, with_hold, with_path
from .reaching import in_front, take_stance
from .stage_state import Company
from .targets import named, surface_at, thing_under

NEAR = 1.5  # A prop further off than this, in metres, is not the one meant.
WITHIN_REACH = 1.5  # the highest surface that things are put on
GRIP_SECONDS = 0.12
HANDS_BUSY = ("*", "carry")


def make_prop(company: Company, figure: Figure, point: complex) -> Handling:
    company.note(f"There is nothing there for {figure.name} to pick up, so a ball is put there.")
    centre = (point.real, point.imag, surface_at(company, point) + BALL_RADIUS)
    return company.props.add(Prop("Ball", centre, BALL_RADIUS, made=True), (figure.name,), figure.now)


def carrying(figure: Figure) -> tuple[str, int, int]:
    return "carry", figure.now - figure.frames(0.3), FOREVER


def named_prop(company: Company, figure: Figure, words: str) -> Handling:
    found = named(company, figure, words)
    if isinstance(found, Thing):
        raise DirectorError(f"{found.name} is not a prop; to have it picked up, put it in the collection Props")
    return found


def pick_up(company: Company, figure: Figure, order: Order, wanted: Handling | None) -> list[Played]:
    """With nothing named: what is near, or else what the actor has just thrown."""
    start, played, held = figure.now, [], company.props.held_by(figure.name)
    if holding := (wanted if wanted and wanted.holder else None if wanted else held):
        company.note(f"{holding.holder} is already holding {holding.motion.prop.name}.")
        return []
    if held:
        company.note(f"{figure.name} puts down {held.motion.prop.name} first.")
        played = put_down(company, figure, order, None)
    stand_up(company, figure)
    if not wanted:
        figure.halt()
    lying = wanted or company.props.lying_near(figure.place, NEAR)
    if lying is None and (taken := company.props.taken_from(figure.place, NEAR, order.issued)):
        company.note(f"{taken.holder} gets to {taken.motion.prop.name} first.")
        return []
    last = next((each.order for each in reversed(figure.played) if not each.overlay), None)
    if lying is None and last and last.verb == "throw":
        thrown = (each for each in company.props.latest if each.by == (figure.name,) and not each.holder)
        lying = max(thrown, key=lambda each: each.began, default=None)
    lying = lying or make_prop(company, figure, in_front(figure, "pick up"))
    centre = resting_place(lying)
    clip = take_stance(company, figure, "pick up", centre)
    figure.wait_until(lying.done)
    strip = figure.play(clip)
    grasp, closing = figure.frame_of(strip, "grasp"), figure.frames(GRIP_SECONDS)
    figure.reach(strip, grasp, grasp + 1, centre - figure.grip(grasp))
    motion = with_hold(lying.motion, figure.name, grasp - 1, closing, taking=True)
    company.props.record(Handling(motion, figure.name, (figure.name,), strip.start, grasp + closing))
    start = played[0].end if played else start
    return [*played, Played(order, start, figure.now, grasp, strip.start, layer=carrying(figure), ends=HANDS_BUSY)]


def where_to_put(company: Company, figure: Figure, order: Order, coming_from: complex) -> complex | None:
    """The spot that an order names, if it names one."""
    if order.thing == FLOOR:
        figure.halt()
        spots = figure.place + (in_front(figure, "put down") - figure.place) * np.array([1, 1j, -1j, -1])
        return complex(spots[company.floor.crowded(spots, 0.15).argmin()])
    if order.thing and isinstance(thing := named(company, figure, order.thing), Thing):
        return spot_on(company, thing, coming_from)
    return order.mark if order.centre is None else order.centre


def spot_on(company: Company, thing: Thing, coming_from: complex) -> complex:
    """A free place on its top, near the edge that is handiest."""
    if (top := top_of(thing, highest=WITHIN_REACH)) is None:
        raise DirectorError(f"{thing.name} has no top to put anything on")
    inner = top[0].buffer(-0.17)
    if inner.is_empty:
        return complex(*top[0].point_on_surface().coords[0])
    spots = on_floor(shapely.get_coordinates(inner.boundary.segmentize(0.08)))
    spots = spots[np.argsort(abs(spots - coming_from))]
    return complex(next((spot for spot in spots if not company.props.lying_near(spot, 0.2)), spots[0]))


def resting_at(company: Company, held: Handling, point: complex) -> np.ndarray:
    """On the highest surface that can be reached there, and beside any prop that is there already."""
    height, radius = surface_at(company, point, WITHIN_REACH), held.motion.prop.radius
    beside = point + np.outer([0, 0.2, 0.35], 1j ** np.arange(4)).ravel()
    level = (spot for spot in beside if abs(surface_at(company, spot, WITHIN_REACH) - height) < 0.02)
    point = next((spot for spot in level if not company.props.lying_near(spot, 0.15)), point)
    return np.array([point.real, point.imag, height + radius])


def put_down(company: Company, figure: Figure, order: Order, point: complex | None) -> list[Played]:
    """With no point, on whatever is in front of the actor."""
    start, held = figure.now, company.props.held_by(figure.name)
    assert held
    stand_up(company, figure)
    if point is None:
        figure.halt()
        table = thing_under(company, complex(figure.place + 0.7 * ahead(figure.heading)))
        within_reach = table and top_of(table, highest=WITHIN_REACH)
        point = spot_on(company, table, figure.place) if table and within_reach else in_front(figure, "put down")
        point = (
            point if within_reach or company.floor.is_clear(point, 0.15) else figure.place - 0.1 * ahead(figure.heading)
        )
    centre = resting_at(company, held, point)
    strip = figure.play(take_stance(company, figure, "put down", centre))
    release, opening = figure.frame_of(strip, "release"), figure.frames(GRIP_SECONDS)
    figure.reach(strip, release - 1, release, centre - figure.grip(release))
    motion = with_path(held.motion, release - opening + 1, centre[None])
    motion = with_hold(motion, figure.name, release - opening + 1, opening, taking=False)
    company.props.record(Handling(motion, None, (figure.name,), strip.start, release + 1))
    return [Played(order, start, figure.now, release, strip.start, ends=HANDS_BUSY)]
