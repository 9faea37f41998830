"""Putting boxes, furniture, props and drawings on the ground."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import shapely

from ..base.errors import DirectorError
from ..direction.acts import Mark
from ..direction.nouns import words_of
from ..plan.drawings import DRAWING_SECONDS, DRAWINGS, GRID, Drawing, drawings_among
from ..plan.track import Track
from ..world.clearance import CLEARANCE
from ..world.ground import Ground
from ..world.pieces.things import FURNITURE, box, furniture, solid
from ..world.place import Place
from ..world.scenery import Obstacle, Prop, Thing
from .body.player import frame_at
from .records.props import Props
from .tuning import REACHING

BOX_HEIGHT = 1.0  # metres


def is_furniture(noun: str) -> bool:
    """A chair or a table is. A chalk cross is a drawing, and anything else a prop."""
    return words_of(noun) not in DRAWINGS and _kind_of(noun) in FURNITURE


def with_furniture(ground: Ground, noun: str, at: Place, occupied: Mapping[str, Place]) -> Ground:
    taken, name = {thing.name for thing in ground.things}, noun.capitalize()
    name = next(each for each in (name if n == 1 else f"{name} {n}" for n in count(1)) if each not in taken)
    piece = furniture(_kind_of(noun), name, at)
    return _with_obstacle(ground, piece, solid(name, piece.blocks), occupied)


def with_box(ground: Ground, corner: Mark, opposite: Mark, z: float, occupied: Mapping[str, Place]) -> Ground:
    (x0, x1), (y0, y1) = (sorted(pair) for pair in zip(corner[:2], opposite[:2], strict=True))
    if min(x1 - x0, y1 - y0) < 0.01:
        raise DirectorError("this box has no width; give two opposite corners")
    name = f"Box {sum(not obstacle.blocks for obstacle, _ in ground.placed) + 1}"
    piece = Obstacle(name, shapely.box(x0, y0, x1, y1), z + BOX_HEIGHT, drawn=True, base=z)
    return _with_obstacle(ground, piece, box(name, x0, y0, x1, y1, z, z + BOX_HEIGHT), occupied)


def with_prop(props: Props, ground: Ground, noun: str, at: Place, frame: int | None, fps: float) -> Props:
    """On whatever top there is at that place."""
    if words_of(noun) in DRAWINGS:
        return _with_drawing(props, words_of(noun), at, frame, max(frame_at(DRAWING_SECONDS, fps), 1))
    centre = at.x, at.y, ground.top_at(at) + REACHING.ball_radius
    return props.with_prop(Prop(noun.capitalize(), centre, REACHING.ball_radius, made=True))


def _kind_of(noun: str) -> str:
    return words_of(noun).rpartition(" ")[2]


def _with_drawing(props: Props, kind: str, at: Place, frame: int | None, frames: int) -> Props:
    """With no frame it is there from the start. A grid with one rubs out what lies in it, as for a new game."""
    size = Track.starting([0 if frame else 1])
    new = Drawing(kind.capitalize(), (at.x, at.y, at.z), DRAWINGS[kind], made=True, kind=kind, size=size)
    if not frame:
        return props.with_prop(new)
    drawings = drawings_among(each.motion.prop for each in props.latest)
    under = [old for old in drawings if kind == GRID and old.size.at(frame + frames)[0] > 0.5 and old.is_within(new)]
    same = next((old for old in under if (old.kind, old.centre) == (kind, new.centre)), None)
    for old in under:
        if old is not same:
            props = props.redrawn(old.resized(0, frame, frames))
    if same is None:
        props = props.with_prop(new)
        props = props.redrawn(replace(new, name=props.latest[-1].name).resized(1, frame, frames))
    return props


def _with_obstacle(ground: Ground, piece: Obstacle, thing: Thing, occupied: Mapping[str, Place]) -> Ground:
    for name, (x, y, z) in occupied.items():
        if piece.base - CLEARANCE.step < z < piece.height and shapely.intersects_xy(piece.outline, x, y):
            raise DirectorError(f"{piece.name} would be on top of {name}; put it there first, or elsewhere")
    return ground.with_piece(piece, thing)
