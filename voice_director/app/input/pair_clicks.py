"""Gives each phrase the clicks that it needs, passes it on, and reports what came of it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Direction, DrawBox, Mark, Select
from ...direction.awaiting_marks import BEFORE, Pointing, Request
from ..directing import commands
from ..state.session import Part, part
from ..state.status import redraw, status
from ..take.open_take import open_take
from .pointer import Pointer


class ClickPairing(Part):
    def __init__(self) -> None:
        self._pointer = Pointer()
        self.pointing = Pointing(self._pointer.rested)

    @property
    def wants_pointer(self) -> bool:
        return bool(self.pointing.requests) or self.pointing.drawing

    @property
    def pointed_at(self) -> Mark | None:
        """Where the pointer is, if it is on the floor."""
        return self._pointer.rested(time.monotonic())

    def ask(self, request: Request) -> None:
        if not self.pointing.ask(request):
            status().tell("note", "Called off.")

    def see(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Returns whether the event was meant for us alone."""
        wanted, was_down = self.wants_pointer, self._pointer.is_down
        if wanted and event.type == "ESC" and event.value == "PRESS":
            self.pointing.cancel()
            self.pump(context.scene)
            return True
        if gesture := self._pointer.see(context, event, self.pointing.drawing):
            actor = gesture.actor if not self.pointing.requests and len(gesture.marks) == 1 else None
            direction = self.pointing.box_drawn(gesture.marks)
            if actor and (grammar := status().grammar) and actor in grammar.actors and status().selected != (actor,):
                direction = Direction(Select(actor))
            if direction:
                status().begin(open_take().grammar(context.scene).wording(direction.act, bool(direction.marks)))
                with reported():
                    commands.give(context.scene, direction)
            elif not actor:
                self.pointing.point(gesture.moment, gesture.marks)
            self.pump(context.scene)
        return wanted and event.type == "LEFTMOUSE" and (was_down or self._pointer.is_down)

    def pump(self, scene: bpy.types.Scene, raising: bool = False) -> None:
        """Gives every request that is ready."""
        while self.pointing.requests:
            request = self.pointing.requests[0]
            if (direction := self.pointing.next_ready(time.monotonic())) is None:
                break
            with reported(raising):
                if len(direction.marks) < request.wanted:
                    box = isinstance(direction.act, DrawBox)
                    how = "drag out the box" if box else "click the floor or point at it"
                    how = "click the floor once for each place" if request.wanted > 1 and not box else how
                    raise DirectorError(f"no place was given; {how} as you speak")
                commands.give(scene, direction)
        since = status().guess_began if status().guess else time.monotonic()
        shown = self._prompt(), self.pointing.clicks(since - BEFORE)
        if shown != (status().waiting, status().clicks):
            status().waiting, status().clicks = shown
            redraw()

    def _prompt(self) -> str:
        if self.pointing.requests:
            if isinstance((request := self.pointing.requests[0]).direction.act, DrawBox):
                return "Drag out the box. Esc cancels."
            return f"Click {f'{request.wanted} places on ' * (request.wanted > 1)}the floor. Esc cancels."
        return 'Drag for another box, or say "box finished".' if self.pointing.drawing else ""

    def drop_stale(self) -> None:
        self.pointing.cancel()


@contextmanager
def reported(raising: bool = False) -> Iterator[None]:
    """What cannot be done is shown in the panel and the viewport, and directing goes on."""
    try:
        yield
    except DirectorError as error:
        if raising:
            raise
        status().tell("error", error if error.file else error.cause)


click_pairing = part(ClickPairing)
