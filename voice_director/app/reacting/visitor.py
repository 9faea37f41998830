"""Who the visitor is in the viewport, and where."""

import math

import bpy

from ...direction.acts import Mark
from ...direction.nouns import fit
from ...plan.plan import Plan
from ...planning.planner import Planner
from ...reactions.troupe import Visitor
from ...stage.data.making import STANDS_FOR, is_the_takes
from ...stage.data.units import units_in
from ..input.pair_clicks import click_pairing


def played_by(thing: bpy.types.Object) -> Visitor:
    if armature := thing if thing.type == "ARMATURE" else thing.find_armature():
        return Visitor("actor", armature[STANDS_FOR] if is_the_takes(armature) else armature.name)
    return Visitor("thing", thing.name)


def place_of(visitor: Visitor, scene: bpy.types.Scene) -> Mark | None:
    """An object is read from the scene and not from the plan, so that it counts while it is being moved."""
    if visitor.kind != "thing":
        return click_pairing().pointed_at
    thing = scene.objects.get(visitor.name)
    if thing is None:
        thing = max(scene.objects, key=lambda each: fit(visitor.name, each.name), default=None)
        if thing is None or not fit(visitor.name, thing.name):
            return None
    x, y, _ = thing.matrix_world.translation / units_in(scene)
    return x, y


def actor_place(visitor: Visitor, host: str, planner: Planner, plan: Plan, seconds: float) -> Mark | None:
    """Where the actor is who plays the visitor for `host`, if one does."""
    if visitor.kind in ("thing", "pointer"):
        return None
    places = {name: actor.root.at(int(seconds * plan.fps))[:2].tolist() for name, actor in plan.actors.items()}
    here = places.pop(planner.casting.player(host), (0, 0))
    chosen = places.get(planner.casting.players.get(visitor.name, visitor.name))
    place = chosen or min(places.values(), key=lambda there: math.dist(here, there), default=None)
    return (place[0], place[1]) if place else None
