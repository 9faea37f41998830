"""The route through a mark that is being dragged, shown before it is dropped and the take is planned again."""

from contextlib import suppress

import bpy
import numpy as np

from ...base.errors import DirectorError
from ...stage.edits.handles import dragged
from ...world.place import Place
from ..state.status import redraw, status
from ..take.open_take import open_take


def follow_drag(scene: bpy.types.Scene) -> None:
    """It only asks the ground for the way, which is quick enough for every move of the mouse."""
    production, plan, route = open_take().cached, status().plan, None
    moved = dragged(scene, production.take.directions) if production and plan else {}
    beats = [each for each in open_take().sheet().beats if each.place in moved] if moved else []
    if production and plan and beats:
        beat, ground = beats[0], production.planner.ground
        actor = plan.actors[production.planner.casting.player(beat.actors[0])]

        def place_at(seconds: float) -> Place:
            frame = round(seconds * plan.fps)
            return Place.at(complex(*actor.root.at(frame)[:2]), float(actor.elevation.at(frame)[0]))

        later = (each for each in open_take().sheet().beats if each.start >= beat.end and each.actors == beat.actors)
        onward = next((e for e in later if abs(place_at(e.end).flat - place_at(e.start).flat) > 0.5), None)
        with suppress(DirectorError):
            start = place_at(beat.start)
            stops = [
                ground.standing(moved[beat.place][0].marks[0], start.z),
                *([place_at(onward.end)] if onward else []),
            ]
            corners = [start]
            for stop in stops:
                way = ground.route(corners[-1], stop)
                corners += [
                    ground.standing((each.real, each.imag), corners[-1].z) for each in ([] if way is None else way)
                ]
            route = np.array(corners)
    if route is not None or status().dragged_route is not None:
        status().dragged_route = route
        redraw()
