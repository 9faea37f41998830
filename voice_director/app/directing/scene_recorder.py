"""A scene as the `Recorder` that the rules of Live and Block work on."""

from collections.abc import Sequence
from dataclasses import dataclass

import bpy

from ...direction import live_and_block as rules
from ...direction.acts import (
    Control,
    Direction,
)
from ...direction.revising.changes import Changes
from ...direction.revising.revisions import Revisions
from ...direction.revising.sheet import Sheet
from ...direction.written_clip import WrittenClip
from ...planning.planner import Planner
from ...stage.beats.following import lock_shots
from ...stage.data import take_texts
from ...stage.set.furnishing import hide_startup_cube
from ...stage.set.linked_characters import bring_in_characters
from .. import viewports
from ..converting import convert_clips
from ..production import Production
from ..state import companions, preferences
from ..state.scene_flags import mode, set_mode
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback
from ..take.said_so_far import focus


@dataclass(frozen=True)
class SceneRecorder:
    scene: bpy.types.Scene

    @property
    def directions(self) -> Sequence[Direction]:
        return open_take().production(self.scene).take.directions

    @property
    def planner(self) -> Planner:
        return open_take().production(self.scene).planner

    @property
    def mode(self) -> rules.Mode:
        return mode(self.scene)

    @property
    def playhead(self) -> float:
        open_take().production(self.scene)  # which knows the take's first frame
        return playback().seconds(self.scene)

    @property
    def is_playing(self) -> bool:
        return viewports.is_playing(self.scene)

    @property
    def is_at_end(self) -> bool:
        return self.scene.frame_current >= playback().last_frame(self.scene)

    @property
    def is_held(self) -> bool:
        return companions.present().keeps_rolling

    @property
    def has_more_blocked(self) -> bool:
        return companions.present().awaits_action

    @property
    def sheet(self) -> Sheet:
        open_take().production(self.scene)
        return open_take().sheet()

    @property
    def focus(self) -> int | None:
        return focus(self.scene)

    def set_focus(self, place: int | None) -> None:
        status().focus = place

    def wording(self, direction: Direction) -> str:
        return open_take().grammar(self.scene).wording(direction.act, len(direction.marks))

    def lock(self, shots: Sequence[str], is_locked: bool) -> None:
        lock_shots(self.scene, shots, is_locked)
        if text := take_texts.current(self.scene):
            open_take().rewrite(self.scene, text.as_string(), text)

    @property
    def revisions(self) -> Revisions:
        return open_take().revisions

    def set_mode(self, mode: rules.Mode) -> None:
        set_mode(self.scene, mode)
        if mode == "Block":
            paths = [actor.root.samples for actor in plan.actors.values()] if (plan := status().plan) else []
            viewports.show_from_above(self.scene, [(x, y) for path in paths for x, y, _ in path[::12].tolist()])

    def go_to(self, seconds: float) -> None:
        self.scene.frame_set(playback().frame(self.scene, seconds))

    def add(self, direction: Direction) -> None:
        add(self.scene, [direction])
        if not isinstance(direction.act, Control):
            companions.get().directed(direction)

    def edit(self, changes: Changes, is_undo: bool = False) -> None:
        open_take().edit(self.scene, changes, is_undo)

    def cut(self) -> None:
        playback().cut(self.scene)


def add(
    scene: bpy.types.Scene, directions: Sequence[Direction], scripted: bool = False, clips: Sequence[WrittenClip] = ()
) -> None:
    """To the take, with no undo step."""

    def action_at(production: Production) -> float | None:
        playhead = playback().seconds(scene)
        return None if scripted else rules.action_time(production.planner, production.take.directions, playhead)

    if first := take_texts.current(scene) is None:
        take_stock(scene)
    notes = open_take().add(scene, directions, action_at, clips)
    if first:
        ready_for_takes(scene)
    for note in notes:
        status().tell("note", note)


def take_stock(scene: bpy.types.Scene) -> None:
    """Readies linked characters and new clips before a direction is read, so that it can name them."""
    if notes := bring_in_characters(scene):
        status().names_wanted = True
        open_take().forget()
    for note in notes + convert_clips(preferences.clip_folders(), remind=False):
        status().tell("note", note)


def ready_for_takes(scene: bpy.types.Scene) -> None:
    if scene.sync_mode == "NONE":
        scene.sync_mode = "AUDIO_SYNC"  # or a slow viewport would slow the actors, but not their lines
    if hide_startup_cube(scene):
        status().tell("note", "The default cube was in the way, and is hidden.")
