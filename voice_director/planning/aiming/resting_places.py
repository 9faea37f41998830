"""Where on the set a prop is put."""

import numpy as np
import shapely

from ...base.errors import DirectorError
from ...maths.curves import on_floor
from ...world.level import Level
from ...world.pieces.things import top_of
from ...world.scenery import Prop, Thing
from ..body.timeline import Timeline
from ..records.props import Handling, Props
from ..tuning import REACHING


def spot_on(thing: Thing, coming_from: complex, level: Level, props: Props) -> complex:
    """A free place on its top, near the edge that is handiest."""
    if thing.kind == "prop":
        return complex(on_floor(thing.bounds.mean(axis=0)))
    if (top := top_of(thing, level.z, REACHING.highest_surface)) is None:
        raise DirectorError(f"{thing.name} has no top to put anything on")
    inner = top[0].buffer(-REACHING.from_edge)
    if inner.is_empty:
        return complex(*top[0].point_on_surface().coords[0])
    spots = on_floor(shapely.get_coordinates(inner.boundary.segmentize(0.08)))
    spots = spots[np.argsort(abs(spots - coming_from))]
    return complex(next((spot for spot in spots if not props.lying_near(spot, 0.2, level)), spots[0]))


def resting_at(held: Handling, point: complex, level: Level, props: Props, on: Thing | None = None) -> np.ndarray:
    """On the highest surface that can be reached there, and beside any prop that is there already but `on`."""
    if on and on.kind == "prop":
        return np.array([point.real, point.imag, on.bounds[1, 2] + held.motion.prop.radius])
    height = level.surface_at(point, REACHING.highest_surface)
    beside = point + np.outer([0, 0.2, 0.35], 1j ** np.arange(4)).ravel()
    as_high = (spot for spot in beside if abs(level.surface_at(spot, REACHING.highest_surface) - height) < 0.02)
    point = next((spot for spot in as_high if not props.lying_near(spot, 0.15, level)), point)
    return np.array([point.real, point.imag, height + held.motion.prop.radius])


def ball_for(body: Timeline, point: complex, level: Level, props: Props) -> tuple[Timeline, Props]:
    """For somebody told to pick something up where there is nothing. It is the last of the props."""
    centre = (point.real, point.imag, level.surface_at(point) + REACHING.ball_radius)
    props = props.with_prop(Prop("Ball", centre, REACHING.ball_radius, made=True), (body.name,), body.now)
    return body.noting(f"There is nothing there for {body.name} to pick up, so a ball is put there."), props
