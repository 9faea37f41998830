"""A show: behaviours that run all day before an audience.

It plays in a scene of its own, which goes when it ends, so the user's take is never touched. Its take is replaced by a
fresh one every so often, with everyone where they are, so nothing grows.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

import bpy

from ...direction.acts import Direction, PlaceActor, PlaceProp, Select
from ...direction.take import Take, set_of
from ...language.script import write_script
from ...plan.drawings import DRAWINGS, drawings_among
from ...plan.plan import Plan
from ...planning.casting import Casting
from ...reactions.audience import Viewpoint
from ...reactions.lookout import role_of
from ...stage.data import take_texts
from ...stage.film import shared_sets
from ...stage.set.members import layers_of
from ...stage.set.survey import survey
from .. import viewports
from ..directing.scene_recorder import ready_for_takes
from ..journal.keeping import journal
from ..output.rendering import renderer
from ..production import Production, portable
from ..state.frames import take_frame
from ..state.session import Part, part
from ..state.status import status
from ..take.background_undo import background_undo
from ..take.open_take import open_take
from ..take.playback import playback
from .driver import Driver
from .eye import eye

# A take's seconds after which it is replaced: when nobody is busy, when nobody is speaking, and come what may.
RENEWAL = 60, 180, 300
_AGAIN = 20  # ticks before behaviours that have ended start again
_MADE = (
    "scenes",
    "objects",
    "collections",
    "meshes",
    "armatures",
    "cameras",
    "materials",
    "actions",
    "texts",
    "sounds",
    "lights",
    "worlds",
)


class Show(Part):
    def __init__(self) -> None:
        self.name = ""  # of its scene, while it is on
        self.viewpoint = Viewpoint((0, 0), 0)
        self.floor = 0.0
        self._home, self._kept, self._idle, self._undo = "", set[int](), 0, ExitStack()
        self._header = Take()
        self._calls: list[tuple[Direction, str]] = []

    def begin(self, home: bpy.types.Scene, driver: Driver) -> bpy.types.Scene:
        """With the behaviours that are on, or else a greeting. The caller shows the scene, and then calls `tick`."""
        renderer().require_idle()
        production, plan, frame = open_take().production(home), status().plan, take_frame(home)
        calls = driver.started(home)
        playback().cut(home)
        if bpy.data.is_dirty and journal().is_on:  # Nothing is autosaved while it is on.
            journal().copy_file(home)
        status().is_showing, self._undo = True, ExitStack()
        self._undo.callback(setattr, status(), "is_showing", False)
        self._undo.callback(setattr, journal(), "is_on", journal().is_on)
        self._undo.callback(setattr, driver, "visitor", driver.visitor)
        self._kept = {each.session_uid for kind in _MADE for each in getattr(bpy.data, kind)}
        self._home, journal().is_on = home.name, False
        scene = shared_sets.scene_like(home, "Show")
        self.name, self._idle = scene.name, _AGAIN
        try:
            copies = self._dress(scene, home, production, calls, plan, frame)
            driver.visitor = replace(driver.visitor, name=copies.get(driver.visitor.name, driver.visitor.name))
        except Exception:
            self.end()
            raise
        status().messages.clear()
        if not eye().is_on:
            status().tell("note", "The camera is off, so nobody is seen. Press Esc, and Turn On.")
        return scene

    def tick(self, driver: Driver) -> None:
        scene = bpy.data.scenes[self.name]
        if not driver.keeps_rolling or not playback().is_rolling(scene):
            if (idle := self._idle + 1) > _AGAIN:
                self._renew(scene)
                driver.perform(scene, self._calls, self.viewpoint)
            self._idle = 0 if idle > _AGAIN else idle
        elif self._is_due(seconds := playback().seconds(scene)):
            self._renew(scene)
            driver.go_on_after(seconds)

    def end(self) -> None:
        """Any window that has its scene goes back to the user's."""
        if not self.name:
            return
        playback().abandon()
        if scene := bpy.data.scenes.get(self.name):
            viewports.set_playing(scene, False)
        home = bpy.data.scenes.get(self._home)
        for window in bpy.context.window_manager.windows:
            if home and window.scene == scene:
                window.scene = home
        made = [each for kind in _MADE for each in getattr(bpy.data, kind) if each.session_uid not in self._kept]
        bpy.data.batch_remove(made if home else [])
        self.drop_stale()
        open_take().forget()
        open_take().drop_stale()
        background_undo().leave_file()
        if home:
            open_take().production(home)
            viewports.push_undo(home, "Show")

    def drop_stale(self) -> None:
        """Its scene has gone, or is another."""
        self.name = ""
        self._undo.close()

    def _dress(
        self,
        scene: bpy.types.Scene,
        home: bpy.types.Scene,
        production: Production,
        calls: list[tuple[Direction, str]],
        plan: Plan | None,
        frame: int,
    ) -> dict[str, str]:
        """Returns the names that the copies have."""
        scenery, players = survey(home), production.planner.casting.players
        rigs = dict.fromkeys(scenery.roles, True)
        copies = shared_sets.furnish(scene, home.collection, shared_sets.movable_in(scenery), rigs)
        shared_sets.exclude_as_in(layers_of(home)[0].layer_collection, layers_of(scene)[0].layer_collection)
        for thing in (each for each in home.objects if each.hide_get(view_layer=layers_of(home)[0])):
            if twin := scene.objects.get(copies.get(thing.name, thing.name)):
                twin.hide_set(True, view_layer=layers_of(scene)[0])
        placed = (each for each in set_of(production.take.directions) if not isinstance(each.act, PlaceActor))
        self._header = replace(
            production.take,
            directions=tuple(portable(each) for each in placed if getattr(each.act, "prop", "") not in DRAWINGS),
            casting=tuple((role, copies.get(player, player)) for role, player in players.items()),
            first_frame=1,
            set_aside=(),
        )
        self._calls = [(direction, copies.get(actor, actor)) for direction, actor in calls]
        hosts = [actor for _, actor in calls]
        if plan is None or not all(each in plan.actors for each in hosts):
            planner = production.fork().planner
            for actor in hosts:
                planner.direct(Direction(Select(role_of(actor, planner.casting))))
            plan = planner.plan()
        x, y, heading = plan.actors[hosts[0]].root.at(frame).tolist()
        self.viewpoint, self.floor = Viewpoint((x, y), heading), float(plan.actors[hosts[0]].elevation.at(frame)[0])
        self._write(scene, plan, frame, production.planner.casting)
        ready_for_takes(scene)
        return copies

    def _is_due(self, seconds: float) -> bool:
        if seconds < RENEWAL[0] or not (cached := open_take().cached) or not (plan := status().plan):
            return False
        is_speaking = any(line.end > seconds * plan.fps for line in plan.lines[-4:])
        is_busy = any(cached.planner.busy_until(actor) > seconds for actor in plan.actors)
        return seconds >= RENEWAL[2 if is_speaking else 1 if is_busy else 0]

    def _renew(self, scene: bpy.types.Scene) -> None:
        casting = open_take().production(scene).planner.casting
        if plan := status().plan:
            self._write(scene, plan, take_frame(scene), casting)
        background_undo().leave_file()
        playback().roll(scene, start=status().first_frame)

    def _write(self, scene: bpy.types.Scene, plan: Plan, frame: int, casting: Casting) -> None:
        take = replace(self._header, directions=(*self._header.directions, *_as_it_stands(plan, frame, casting)))
        script = write_script(take, open_take().grammar(scene).for_take(take))
        open_take().rewrite(scene, script, take_texts.current(scene))


show = part(Show)


def _as_it_stands(plan: Plan, frame: int, casting: Casting) -> Iterator[Direction]:
    for name, actor in plan.actors.items():
        if actor.is_seen:
            x, y, heading = actor.root.at(frame).tolist()
            turned = round(math.degrees(heading)) % 360
            z = round(float(actor.elevation.at(frame)[0]), 2)
            yield Direction(PlaceActor(role_of(name, casting), turned or None), ((round(x, 3), round(y, 3), z),))
    for drawing in drawings_among(each.prop for each in plan.props):
        if drawing.size.final[0] > 0.5:
            yield Direction(PlaceProp(drawing.kind), (tuple(round(part, 3) for part in drawing.centre),))
