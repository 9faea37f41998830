"""Where to stand, and which of a verb's clips to play, for the right hand to get to a point."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..base.errors import DirectorError
from ..maths.curves import ahead, heading_of, on_floor
from ..motion.clip import Clip
from ..world.routes import TIGHT
from .actor_timeline import Figure
from .mixing import GRIP, measures, sampled
from .stage_state import Company
from .targets import keep_off, thing_under
from .travel import ARMS_LENGTH, PERSONAL_SPACE, standing_about, step_to

EVENTS = {"pick up": "grasp", "put down": "release"}
AT_A_TABLE = 0.29  # metres from its edge to the middle of the body
HIGHEST = 1.05  # of the actor's height
_ROUND = np.pi / 8 * np.array([0, *(sign * n for n in range(1, 9) for sign in (1, -1))])


@dataclass(frozen=True)
class Stance:
    clip: Clip
    spot: complex
    heading: float


def grip_at(clip: Clip, event: str, point: int = GRIP) -> np.ndarray:
    """Where a clip has the right hand's grip at an event, in the space of the root at the clip's start."""
    seconds = clip.events.get(event, clip.duration / 2)
    grip, root = sampled(clip, measures(clip).points[:, point], seconds), sampled(clip, clip.root, seconds)
    flat = on_floor(grip) * np.exp(1j * root[2]) + on_floor(root)
    return np.array([flat.real, flat.imag, grip[2]])


def in_front(figure: Figure, verb: str) -> complex:
    """Where on the floor the verb's plain clip reaches from here."""
    return complex(figure.place + on_floor(grip_at(figure.clip(verb), EVENTS[verb])) * np.exp(1j * figure.heading))


def stance_for(company: Company, figure: Figure, verb: str, target: np.ndarray, coming_from: complex) -> Stance:
    """The clips of a verb are all those whose names begin with it. IK raises a hand more easily than it lowers one."""
    if target[2] > HIGHEST * figure.body.height:
        raise DirectorError(f"at {target[2]:.1f} m, that is too high for {figure.name} to reach")
    keep_off(company, thing_under(company, complex(on_floor(target))) if target[2] > 0.25 else None)
    point, floor = complex(on_floor(target)), company.floor
    clips = [figure.clip(name) for name in company.library.verbs if name.startswith(verb)]
    grips = {clip: grip_at(clip, EVENTS[verb]) for clip in clips}
    strain = {c: max(target[2] - g[2], 4 * (g[2] - target[2])) + abs(on_floor(g)) / 3 for c, g in grips.items()}
    clips = sorted((c for c in clips if strain[c] < min(strain.values()) + 0.55), key=lambda clip: strain[clip])
    headings = _headings(company, figure, point, coming_from)
    others = np.array(standing_about(company, figure, figure.now + figure.frames(3)))
    for fussy, room in ((True, PERSONAL_SPACE), (False, ARMS_LENGTH), (False, 0)):
        for clip in clips:
            reach, stoops = on_floor(grips[clip]), grips[clip][2] < 0.25 * figure.size
            here = figure.place + reach * np.exp(1j * figure.heading)
            if coming_from == figure.place and abs(here - point) < 0.1 and clip is clips[0]:
                return Stance(clip, figure.place, figure.heading)
            for stretch in (0, 0.07) if fussy else (0, 0.15, 0.3):
                spots = point - reach * np.exp(1j * headings) - stretch * ahead(headings)
                unfit = floor.crowded(spots, TIGHT if stoops else AT_A_TABLE * figure.size)
                unfit |= (abs(spots[:, None] - others) < room).any(axis=1)
                if fussy:
                    unfit |= stoops & floor.crowded(spots + 0.45 * ahead(headings), 0.25)  # room for the head
                for index in np.flatnonzero(~unfit):
                    if floor.route(coming_from, spots[index]) is not None:
                        return Stance(clip, complex(spots[index]), float(headings[index]))
    raise DirectorError(f"{figure.name} cannot get within reach of ({point.real:.3g}, {point.imag:.3g})")


def take_stance(company: Company, figure: Figure, verb: str, target: np.ndarray) -> Clip:
    figure.halt()
    stance = stance_for(company, figure, verb, target, figure.place)
    here = figure.place + on_floor(grip_at(stance.clip, EVENTS[verb])) * np.exp(1j * figure.heading)
    if abs(here - on_floor(target)) > 0.1:
        step_to(company, figure, stance.spot, stance.heading)
    return stance.clip


def _headings(company: Company, figure: Figure, point: complex, coming_from: complex) -> np.ndarray:
    """Best first: square to the nearest edge of a table, or else as the actor comes up."""
    if support := company.floor.under(point):
        spot = shapely.Point(point.real, point.imag)
        edge = complex(*shapely.shortest_line(support.outline.boundary, spot).coords[0])
        square = heading_of(point - edge) + np.pi / 2 * np.arange(4)
        square = square[np.argsort(abs(point - 0.6 * ahead(square) - coming_from))]
        return np.concatenate([square, square[0] + _ROUND[1:]])
    way = company.floor.route(coming_from, company.floor.nearest_standing(point))
    approach = point - (coming_from if way is None else [coming_from, *way][-2])
    return (heading_of(approach) if abs(approach) > 0.2 else figure.heading) + _ROUND
