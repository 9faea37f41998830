"""Setting the stage: boxes, furniture, props, drawings, and where actors start."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

import shapely

from ..base.errors import DirectorError
from ..direction.acts import Mark
from ..plan.drawings import DRAWING_SECONDS, DRAWINGS, GRID, Drawing
from ..plan.track import Track
from ..world.routes import Floor
from ..world.scenery import Block, Obstacle, Prop, Role
from ..world.things import FURNITURE, furniture, solid, words_of
from .props import BALL_RADIUS, resting_place
from .stage_state import Company
from .targets import surface_at

BOX_HEIGHT = 1.0


def place_thing(company: Company, noun: str, at: complex, frame: int | None) -> None:
    """A chair or a table is furniture, a chalk cross is a drawing, and anything else a prop."""
    name, kind = noun.capitalize(), words_of(noun).rpartition(" ")[2]
    if words_of(noun) in DRAWINGS:
        _draw(company, words_of(noun), at, frame)
    elif kind in FURNITURE:
        taken = {obstacle.name for obstacle in company.floor.obstacles}
        name = next(each for each in (name if n == 1 else f"{name} {n}" for n in count(1)) if each not in taken)
        piece = furniture(kind, name, at)
        _add_obstacle(company, piece, piece.blocks, frame)
    else:
        company.props.add(Prop(name, (at.real, at.imag, surface_at(company, at) + BALL_RADIUS), BALL_RADIUS, made=True))


def draw_box(company: Company, corner: Mark, opposite: Mark, frame: int | None) -> None:
    (x0, x1), (y0, y1) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
    if min(x1 - x0, y1 - y0) < 0.01:
        raise DirectorError("this box has no width; give two opposite corners")
    name = f"Box {sum(obstacle.drawn and not obstacle.blocks for obstacle in company.floor.obstacles) + 1}"
    block = ((x0 + x1) / 2, (y0 + y1) / 2, BOX_HEIGHT / 2), ((x1 - x0) / 2, (y1 - y0) / 2, BOX_HEIGHT / 2)
    _add_obstacle(company, Obstacle(name, shapely.box(x0, y0, x1, y1), BOX_HEIGHT, drawn=True), [block], frame)


def place_actor(company: Company, actor: str, at: complex) -> None:
    figure = company.figures[actor]
    if figure.played:
        raise DirectorError(f"{actor} has already acted, so cannot be placed; place actors first, or walk there")
    if obstacle := company.floor.under(at):
        raise DirectorError(f"{actor} cannot be placed at ({at.real:g}, {at.imag:g}): it is inside {obstacle.name}")
    company.stand(actor, Role(figure.body, at.real, at.imag, figure.heading))


def _draw(company: Company, kind: str, at: complex, frame: int | None) -> None:
    """With no frame it is there from the start. A grid with one rubs out what lies in it, as for a new game."""
    props, frames = company.props, max(company.frame_at(DRAWING_SECONDS), 1)
    size = Track.starting([0 if frame else 1])
    new = Drawing(kind.capitalize(), (at.real, at.imag, 0), DRAWINGS[kind], made=True, kind=kind, size=size)
    if not frame:
        props.add(new)
        return
    drawings = (each.motion.prop for each in props.latest if isinstance(each.motion.prop, Drawing))
    under = [old for old in drawings if kind == GRID and old.size.at(frame + frames)[0] > 0.5 and old.is_within(new)]
    same = next((old for old in under if (old.kind, old.centre) == (kind, new.centre)), None)
    for old in under:
        if old is not same:
            props.redraw(old.resized(0, frame, frames))
    if same is None:
        props.redraw(replace(new, name=props.add(new).motion.prop.name).resized(1, frame, frames))


def _add_obstacle(company: Company, obstacle: Obstacle, blocks: Iterable[Block], frame: int | None) -> None:
    there = {figure.name: figure.root.at(figure.now if frame is None else frame) for figure in company.figures.values()}
    lying = {each.motion.prop.name: resting_place(each) for each in company.props.lying}
    there |= {name: place for name, place in lying.items() if place[2] < obstacle.height}
    for name, (x, y, _) in there.items():
        if shapely.intersects_xy(obstacle.outline, x, y):
            raise DirectorError(f"{obstacle.name} would be on top of {name}; put it there first, or elsewhere")
    company.floor = Floor([*company.floor.obstacles, obstacle])
    company.things += (solid(obstacle.name, blocks),)
