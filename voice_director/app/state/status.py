"""What the panel and the overlay show. Plain data, so that drawing never touches the planner or stale Blender data."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import bpy

from .session import Part, part

if TYPE_CHECKING:
    import numpy as np

    from ...direction.acts import Mark
    from ...language.grammar.grammar import Grammar
    from ...plan.plan import Plan
    from ...world.summary import Label

Tone = Literal["quiet", "done", "note", "error"]


@dataclass(frozen=True)
class Message:
    tone: Tone
    text: str
    moment: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class Rendering:
    step: str
    fraction: float


@dataclass
class SetShapes:
    walls: "np.ndarray"  # pairs of ends, where the view is cut away
    cells: dict[str, "np.ndarray"] = field(default_factory=dict)
    labels: list["Label"] = field(default_factory=list)
    batches: dict[str, Any] = field(default_factory=dict)  # of the cells, once they have been drawn


@dataclass
class Status(Part):
    # held: until the key is down; asleep: until "start listening"
    microphone: Literal["off", "starting", "listening", "held", "asleep", "line", "deaf"] = "off"
    level: float = 0  # 0 to 1
    heard: Message | None = None
    messages: deque[Message] = field(default_factory=lambda: deque(maxlen=4))  # about the last phrase
    guess: str = ""  # what a doubtful phrase may have been, while it is on offer
    guess_began: float = 0
    doubted: str = ""  # words that could not be read
    choices: tuple[str, ...] = ()  # what they may have meant
    chosen: tuple[str, str] | None = None  # those words and the choice, which may be remembered
    waiting: str = ""  # what the pointer is wanted for
    clicks: list["Mark"] = field(default_factory=list)  # recent, and not yet taken by a phrase
    drag: tuple["Mark", "Mark"] | None = None  # the box being drawn
    plan: "Plan | None" = None
    first_frame: int = 1  # the scene's frame for the plan's frame 0
    grammar: "Grammar | None" = None  # the take's: standard wording alone
    spoken: "Grammar | None" = None  # with the user's language, phrases and aliases
    grammar_fault: str = ""
    wordless: tuple[str, ...] = ()  # names that no engine could say
    unsayable: frozenset[str] = frozenset()  # names that the listening engine cannot say
    listed: "Grammar | None" = None  # the last spoken grammar whose phrasebook has been made
    names_wanted: bool = False  # Drawing asks for these two, and the next poll starts making them.
    list_wanted: bool = False
    selected: tuple[str, ...] = ()
    casting: dict[str, str] = field(default_factory=dict)  # role -> who plays it
    wordings: list[str] = field(default_factory=list)  # the take, a direction each
    focus: int | None = None  # the index of the beat that was last gone to
    dragged_route: "np.ndarray | None" = None  # through a mark that is being dragged
    rendering: Rendering | None = None
    rendered: str = ""  # the last board or animatic written
    is_showing: bool = False  # to an audience, who must not be able to direct
    shows_set: bool = False
    set_shapes: SetShapes | None = None
    storey: float | None = None  # the z of the one that is looked at and clicked on, if it is not the selected actor's

    def begin(self, phrase: str) -> None:
        self.heard, self.guess, self.choices, self.chosen = Message("done", phrase), "", (), None
        self.messages.clear()
        redraw()

    def tell(self, tone: Tone, text: object) -> None:
        self.messages.append(Message(tone, str(text)))
        redraw()

    def forget(self, text: str) -> None:
        for message in [message for message in self.messages if message.text == text]:
            self.messages.remove(message)

    def leave_file(self) -> None:
        self.heard, self.grammar, self.names_wanted, self.rendered = None, None, False, ""
        self.set_shapes = self.storey = self.focus = None
        self.messages.clear()


status = part(Status)


def redraw(*editors: str) -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in (editors or ("VIEW_3D",)):
                area.tag_redraw()


@contextmanager
def announced(phrase: str) -> Iterator[None]:
    """Once it has succeeded, with the notes that it gave."""
    status().messages.clear()
    yield
    notes = list(status().messages)
    status().begin(phrase)
    status().messages.extend(notes)
