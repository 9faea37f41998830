"""Between a phrase and the desk: gives it the clicks that it needs, and reports what came of it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import bpy

from ..base.errors import DirectorError
from ..direction.acts import Called, Cast, Control, Direction, DrawBox, Mark, Say, Select, TakeNumber
from ..direction.awaiting_marks import BEFORE, Pointing, Request
from ..language.grammar.chain import Phrase
from ..language.grammar.grammar import Grammar
from ..language.script import parse_script, unfinished
from ..stage import ALIAS
from ..stage.data.recordings import located, taken_in
from . import companions, desk, listening, preferences, viewports, voicing
from .book import book
from .pointer import Pointer
from .speakable import speakable
from .status import redraw, status

_YES = Control("yes")


class Prompter:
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
            status.tell("note", "Called off.")

    def typed(self, scene: bpy.types.Scene, text: str) -> None:
        """One phrase or chain follows the mode, as if spoken. Anything longer, or with a time, is a script."""
        if voicing.is_busy():
            return voicing.afterwards(partial(self._later, scene.name, partial(self._read, text=text)))
        self._read(scene, text)

    def _later(self, name: str, go_on: Callable[[bpy.types.Scene], None]) -> None:
        if scene := bpy.data.scenes.get(name):
            with reported():
                go_on(scene)
            if self.wants_pointer:
                listening.follow_pointer()

    def _read(self, scene: bpy.types.Scene, text: str) -> None:
        status.begin(" ".join(text.split()))
        if _taken_as_answer(scene, text):
            return None
        grammar = _grammar_for(scene, text)
        match [phrase.act for phrase in grammar.parse_typed(text)]:
            case [Control("yes")]:
                return listening.answer(scene, yes=True)
            case [Control("stop listening" | "start listening" as command)]:
                return listening.set_asleep(command == "stop listening")
        if viewports.window_of(scene) and (phrases := unfinished(text, grammar)):
            return self._ask_for_the_rest(scene, phrases)
        try:
            directions = parse_script(text, grammar).directions
        except DirectorError as error:
            raise DirectorError(error.cause, line=error.line if "\n" in text.strip() else None) from None
        folder = Path(bpy.path.abspath("//"))
        directions = tuple(taken_in(each, folder, preferences.lines_folder()) for each in directions)
        unvoiced = any(isinstance(each.act, Say) and not each.act.recording for each in directions)
        if unvoiced and viewports.window_of(scene):
            to_come = [located(each, preferences.lines_folder()) for each in directions]
            if readings := voicing.dubbing_for(book.production(scene)).readings(to_come):
                give = partial(self._give, directions=directions)
                return voicing.when_spoken(readings, partial(self._later, scene.name, give))
        self._give(scene, directions)

    def _give(self, scene: bpy.types.Scene, directions: Sequence[Direction]) -> None:
        chains = [each for each in directions if not each.link and not isinstance(each.act, Select)]
        commands = all(isinstance(each.act, Cast | Control | TakeNumber) for each in directions)
        if any(each.at is not None for each in directions) or (len(chains) > 1 and not commands):
            self.pointing.cancel()
            return desk.give_script(scene, directions)
        for direction in directions:
            if self.pointing.ask(Request(direction, 0, time.monotonic())):
                self.pointing.drawing = False
                self.pump(scene, raising=True)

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
            if actor and status.grammar and actor in status.grammar.actors and status.selected != (actor,):
                direction = Direction(Select(actor))
            if direction:
                status.begin(book.grammar(context.scene).wording(direction.act, bool(direction.marks)))
                with reported():
                    desk.give(context.scene, direction)
            elif not actor:
                self.pointing.point(gesture.moment, gesture.marks)
            self.pump(context.scene)
        return wanted and event.type == "LEFTMOUSE" and (was_down or self._pointer.is_down)

    def pump(self, scene: bpy.types.Scene, raising: bool = False) -> None:
        """Gives the desk every request that is ready."""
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
                desk.give(scene, direction)
        since = status.guess_began if status.guess else time.monotonic()
        shown = self._prompt(), self.pointing.clicks(since - BEFORE)
        if shown != (status.waiting, status.clicks):
            status.waiting, status.clicks = shown
            redraw()

    def _prompt(self) -> str:
        if self.pointing.requests:
            if isinstance((request := self.pointing.requests[0]).direction.act, DrawBox):
                return "Drag out the box. Esc cancels."
            return f"Click {f'{request.wanted} places on ' * (request.wanted > 1)}the floor. Esc cancels."
        return 'Drag for another box, or say "box finished".' if self.pointing.drawing else ""

    def _ask_for_the_rest(self, scene: bpy.types.Scene, phrases: list[Phrase]) -> None:
        self.pointing.cancel()
        for phrase in phrases:
            if phrase.act == Say(""):
                listening.record_line()
            else:
                self.pointing.requests.append(
                    Request(Direction(phrase.act, link=phrase.link), phrase.marks, time.monotonic())
                )
        self.pump(scene, raising=True)


def _grammar_for(scene: bpy.types.Scene, text: str) -> Grammar:
    """Whatever can be said can be typed."""
    has_own_words = preferences.language() or preferences.phrases_file() or any(ALIAS in each for each in scene.objects)
    grammar = speakable.now(scene) if has_own_words else book.grammar(scene)
    # A wider grammar takes some tenths of a second to build, and most directions have no need of it.
    return grammar if _is_understood(text, grammar) else grammar.extended(companions.get().calls())


def _is_understood(text: str, grammar: Grammar) -> bool:
    with suppress(DirectorError):
        return bool(unfinished(text, grammar) or parse_script(text, grammar))
    return False


def _taken_as_answer(scene: bpy.types.Scene, text: str) -> bool:
    """While a question is asked, directions can still be typed. Any other words are a wrong answer."""
    companion, words = companions.present(), text.strip().rstrip(".!?")
    if companion.answers is None:
        return False
    for phrase in book.grammar(scene).only(companion.answers).parse_typed(words):
        if isinstance(phrase.act, Called):
            companion.called(scene, Direction(phrase.act))
            return True
    grammar = _grammar_for(scene, text)
    if _is_understood(text, grammar) and [each.act for each in grammar.parse_typed(words)] != [_YES]:
        return False
    companion.misheard(text)
    return True


@contextmanager
def reported(raising: bool = False) -> Iterator[None]:
    """What cannot be done is shown in the panel and the viewport, and directing goes on."""
    try:
        yield
    except DirectorError as error:
        if raising:
            raise
        status.tell("error", error if error.file else error.cause)


prompter = Prompter()
