"""Playback while directing: it runs for as long as anything is happening, and stopping it is a cut."""

import bpy

from ...base.errors import DirectorError
from ...direction.live_and_block import closing_cut, frames_to, seconds_at
from ...stage.data.timeline import fit_range
from .. import viewports
from ..state import companions
from ..state.frames import scene_frame, take_frame
from ..state.session import Part, part
from ..state.status import redraw, status
from .background_undo import background_undo
from .open_take import open_take

TICK_SECONDS = 0.04
RUN_OUT = 600  # Frames of range past the take's end while rolling, so that Blender never loops before we stop it.


class Playback(Part):
    def __init__(self) -> None:
        self._scene: str | None = None  # the one that is rolling
        self._seen = 0
        self._stop_at: int | None = None

    def seconds(self, scene: bpy.types.Scene, frame: int | None = None) -> float:
        """The take's time at a frame, by default the playhead's."""
        return seconds_at(take_frame(scene, frame), _fps(scene))

    def frame(self, scene: bpy.types.Scene, seconds: float) -> int:
        return scene_frame(scene, frames_to(seconds, _fps(scene)))

    def roll(self, scene: bpy.types.Scene, start: int | None = None, stop_at: int | None = None) -> None:
        if viewports.window_of(scene) is None:
            return
        if start is not None:
            viewports.set_playing(scene, False)
            scene.frame_set(start)
        self._scene, self._seen, self._stop_at = scene.name, scene.frame_current, stop_at
        self.keep_range(scene)
        viewports.set_playing(scene, True)
        if not bpy.app.timers.is_registered(_tick):
            bpy.app.timers.register(_tick, first_interval=TICK_SECONDS)
        if _before_frame not in bpy.app.handlers.frame_change_pre:
            bpy.app.handlers.frame_change_pre.append(_before_frame)

    def keep_range(self, scene: bpy.types.Scene) -> None:
        if self._scene == scene.name:
            _fit_range(scene, RUN_OUT)

    def is_rolling(self, scene: bpy.types.Scene) -> bool:
        return self._scene == scene.name

    def cut(self, scene: bpy.types.Scene, playing: bool = False) -> None:
        """`playing` leaves Blender's own playback as it is."""
        rolling, seen = self._scene == scene.name, self._seen
        held = companions.present().keeps_rolling
        if rolling and held and open_take().cached:
            companions.present().finish(scene, self.seconds(scene, seen))
        self.abandon()
        if not playing:
            viewports.set_playing(scene, False)
        if not (cached := open_take().cached) or not status().plan:
            return
        if rolling:
            _fit_range(scene)
        playhead = self.seconds(scene, seen if rolling else None)
        if cut := closing_cut(cached.planner, cached.take.directions, playhead, was_playing=rolling, was_held=held):
            with background_undo().step(scene, "Cut"):
                open_take().add(scene, [cut], lambda _: None)
        background_undo().pay(scene)
        redraw()

    def settle(self, scene: bpy.types.Scene) -> None:
        """Before a direction: notices a stop or a scrub back that the timer has not yet."""
        if self._scene == scene.name:
            playing = viewports.is_playing(scene)
            if not playing or scene.frame_current < self._seen:
                self.cut(scene, playing=True)

    def stop(self) -> None:
        if scene := bpy.data.scenes.get(self._scene or ""):
            self.cut(scene)
        self.abandon()

    def abandon(self) -> None:
        """For when the data that was rolling is gone."""
        self._scene = None
        companions.present().cut()
        if bpy.app.timers.is_registered(_tick):
            bpy.app.timers.unregister(_tick)
        if _before_frame in bpy.app.handlers.frame_change_pre:
            bpy.app.handlers.frame_change_pre.remove(_before_frame)

    def advance(self, scene: bpy.types.Scene) -> None:
        if self._scene == scene.name and scene.frame_current >= self._seen and (cached := open_take().cached):
            self._seen = min(scene.frame_current, scene_frame(scene, cached.planner.latest_frame))
            if self._goes_on():
                open_take().run_until(scene, self.seconds(scene, self._seen))
                self.keep_range(scene)

    def tick(self) -> bool:
        if (scene := bpy.data.scenes.get(self._scene or "")) is None or (cached := open_take().cached) is None:
            self.abandon()
            return False
        self.settle(scene)
        if self._scene and self._goes_on() and self._seen >= scene_frame(scene, cached.planner.latest_frame):
            self.cut(scene)
            status().tell("note", "Cut: the take has reached the limit of its length. Go on in a new one.")
        if self._scene:
            companions.present().advance(scene, self.seconds(scene, self._seen))
        end = self.last_frame(scene) if self._stop_at is None else self._stop_at
        if self._scene and scene.frame_current >= end and not self._goes_on():
            self.cut(scene)
            scene.frame_set(end)
        return self._scene is not None

    def _goes_on(self) -> bool:
        return bool((cached := open_take().cached) and cached.planner.goes_on) or companions.present().keeps_rolling

    def last_frame(self, scene: bpy.types.Scene) -> int:
        return scene_frame(scene, plan.last_frame if (plan := status().plan) else 0)

    def drop_stale(self) -> None:
        self.abandon()


playback = part(Playback)


def _fit_range(scene: bpy.types.Scene, run_out: int = 0) -> None:
    first = status().first_frame
    for note in fit_range(scene, first, first + (plan.last_frame if (plan := status().plan) else 0), run_out):
        status().tell("note", note)


def _fps(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def _tick() -> float | None:
    try:
        return TICK_SECONDS if playback().tick() else None
    except DirectorError as error:
        status().tell("error", error)
        companions.present().cut()
        return None


def _before_frame(scene: bpy.types.Scene, _graph: object = None) -> None:
    """Before the frame is worked out, so that a continuing action is renewed before its provisional end shows."""
    try:
        playback().advance(scene)
    except DirectorError as error:
        status().tell("error", error)
