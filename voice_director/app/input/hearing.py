"""The microphone's side of a directing session: the listener's life, its gate, and what it hears."""

import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...direction.acts import TO_THE_LISTENER, Called, Direction, Say, Worded
from ...direction.awaiting_marks import Request
from ...language.dialect import require_model
from ...speech.heard import meant_by
from ...speech.hearing import Guess, Heard
from ...speech.listener import Listener
from ...speech.sound.audio import write_flac
from .. import viewports
from ..directing.scene_recorder import take_stock
from ..state import companions, preferences
from ..state.frames import take_frame
from ..state.status import redraw, status
from ..take.open_take import open_take
from ..take.said_so_far import context_now
from .guesses import Offer
from .pair_clicks import click_pairing, reported
from .spoken_grammar import spoken_grammar

ECHO_SECONDS = 0.35  # A line takes this long to get out of the speakers and die away.


class Hearing:
    def __init__(self, scene: bpy.types.Scene) -> None:
        take_stock(scene)
        chosen = preferences.get()
        self._grammar = spoken_grammar().now(scene)
        model = preferences.model_folder()
        remedy = "in the preferences, choose Vosk and give its Model Folder"
        require_model(self._grammar, None if chosen.engine in ("BUILT_IN", "BASE") else model, remedy)
        if status().grammar_fault:
            status().tell("error", status().grammar_fault)
        self._listener = Listener(self._grammar, device=chosen.microphone, engine=chosen.engine, model=model)
        self._offer = Offer(self._listener.drop_guess)
        self._listener.start()
        self._open = True
        self._echo_until = 0.0
        self._line_wanted = False
        self._line_replaces: int | None = None
        self._key_began = False  # the line under way
        self.key_down = False

    @property
    def is_hearing(self) -> bool:
        """Whether somebody is in the middle of saying something, or could not be heard yet if they were."""
        return self._listener.state == "starting" or self._listener.speaking_since is not None

    def stop(self) -> None:
        self._offer.close()
        self._listener.stop()
        status().microphone, status().level, status().unsayable = "off", 0, frozenset()

    def answer(self, scene: bpy.types.Scene, yes: bool) -> None:
        """Accepts or dismisses the guess that is on offer."""
        if (guessed := self._offer.close()) and yes:
            self.receive(scene, guessed)

    def set_asleep(self, asleep: bool) -> None:
        self._offer.close()
        self._listener.set_asleep(asleep)

    def record_line(self, replacing: int | None = None) -> None:
        """`replacing` is the index of the line that it is recorded in place of."""
        self._line_wanted, self._line_replaces = True, replacing
        if self._listener.state == "asleep":
            self.set_asleep(False)

    def end_line(self) -> None:
        self._listener.end_line()

    def poll(self, scene: bpy.types.Scene) -> bool:
        """Returns whether it is still listening."""
        listener = self._listener
        if (grammar := spoken_grammar().for_listener()) and grammar is not self._grammar:
            if grammar.language != self._grammar.language:
                status().tell("note", "The language has changed. Press Listen again.")
                return False
            self._grammar = grammar
            listener.set_grammar(self._grammar)
        state, results = listener.state, listener.poll()
        self.receive(scene, results)
        self._offer.watch()
        if settled := self._offer.settled_by(click_pairing().pointing.click_moments):
            self.receive(scene, settled)
        self._show(self._gate(scene))
        if self._line_wanted and listener.state == "listening":
            self._line_wanted = False
            listener.record_line()
        return state != "stopped"

    def receive(self, scene: bpy.types.Scene, results: Sequence[Heard | Guess | DirectorError]) -> None:
        """Acts on what the listener has heard."""
        if status().is_showing:  # An audience may answer a behaviour, and is not recorded.
            results = [each for each in results if isinstance(each, Heard) and isinstance(each.act, Called)]
        if heard := [each for each in results if isinstance(each, Heard) and not isinstance(each.act, Worded)]:
            status().begin(" ".join(filter(None, (word for each in heard for word in (each.link, each.text)))))
        for result in results:
            with reported():
                self._take(scene, result)
        click_pairing().pump(scene)

    def _take(self, scene: bpy.types.Scene, heard: Heard | Guess | DirectorError) -> None:
        if isinstance(heard, DirectorError):
            self._line_replaces = None
            raise heard
        if isinstance(heard, Guess) and companions.present().answers is not None:
            self._listener.drop_guess()
            return companions.present().misheard("")
        if isinstance(heard, Guess):
            return self._offer.make(heard)
        if isinstance(heard.act, Worded):
            return self._take_freely(scene, heard)
        click_pairing().pump(scene)
        act, status().guess = meant_by(heard, context_now(scene, self._grammar), lambda _: None)[0].act, ""
        if act in TO_THE_LISTENER:
            return None  # The listener has obeyed it already.
        if isinstance(act, Say) and heard.samples is not None and heard.rate:
            path = preferences.lines_folder() / f"line-{uuid.uuid4().hex[:10]}.flac"
            write_flac(path, heard.samples, heard.rate)
            act, index, self._line_replaces = replace(act, recording=path.name), self._line_replaces, None
            directions = open_take().production(scene).take.directions if index is not None else ()
            if index is not None and index < len(directions) and isinstance(directions[index].act, Say):
                open_take().edit(scene, {index: [replace(directions[index], act=act)]})
                return viewports.push_undo(scene, "Record line again")
        click_pairing().ask(Request(Direction(act, link=heard.link), heard.marks, heard.start, heard.end))

    def _take_freely(self, scene: bpy.types.Scene, heard: Heard) -> None:
        """What cannot be read goes as if typed, for its offers and for the answers to them."""
        click_pairing().pump(scene)
        if not (meant := meant_by(heard, context_now(scene, self._grammar), lambda _: None)):
            with suppress(RuntimeError):  # The operator has said why.
                bpy.ops.voice_director.direct(text=heard.text)
            return
        status().begin(heard.text)
        for each in meant:
            click_pairing().ask(Request(Direction(each.act, link=each.link), each.marks, each.start, each.end))

    def _gate(self, scene: bpy.types.Scene) -> str:
        """Shut while the talk key is up, and while a line plays, which would be heard as directions."""
        chosen, state = preferences.get(), self._listener.state
        if not chosen.headphones and _line_is_playing(scene):
            self._echo_until = time.monotonic() + ECHO_SECONDS
        shut = "held" if chosen.talk_mode == "HOLD" else "deaf" if time.monotonic() < self._echo_until else ""
        # In hold-to-talk the key ends a line too, unless a button began it.
        by_button = self._line_wanted or (state == "line" and (shut == "deaf" or not self._key_began))
        if self.key_down or by_button:
            shut = ""
        self._key_began = self.key_down or (self._key_began and state == "line")
        if self._open != (not shut):
            self._open = not shut
            self._listener.gate(self._open, pre_roll=self.key_down)
        return shut if shut and state == "listening" else "off" if state == "stopped" else state

    def _show(self, microphone: str) -> None:
        level = round(self._listener.level, 1)
        if microphone != "starting" and (unsayable := self._listener.unsayable) != status().unsayable:
            if news := sorted(unsayable - status().unsayable):
                some = ", ".join(news[:3]) + (f" and {len(news) - 3} more" if news[3:] else "")
                status().tell("note", f"Cannot be said: {some}. Give an alias under Names.")
            status().unsayable = unsayable
            redraw()
        if (microphone, level) != (status().microphone, status().level):
            status().microphone, status().level = microphone, level  # type: ignore[assignment]
            redraw()


def _line_is_playing(scene: bpy.types.Scene) -> bool:
    if not (plan := status().plan) or not viewports.is_playing(scene):
        return False
    frame = take_frame(scene)
    return any(line.recording and line.start - 3 <= frame <= line.end for line in plan.lines)
