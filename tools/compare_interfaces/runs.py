"""One script in a new file, by voice or by panel, with the take checked after every step."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tests.viewport.studio import LISTENING

from .hand import Hand
from .microphone import TimedStudio
from .model import Cost
from .scripts import Button, Click, Dialog, Drag, Step
from .sidebar import Sidebar

_PATIENCE = 4  # seconds without a response, after which a speaker tries again
_TRIES = 4
_INCIDENTAL = re.compile(r"^(@\S+ )?(and |then )?|( on character one)?\s*(#!.*)?$")  # times, and joining words


@dataclass
class Run:
    costs: list[Cost] = field(default_factory=list)
    directions: list[str] = field(default_factory=list)  # in the order that they were given
    retries: int = 0  # repeats, and answers of "yes"


def by_voice(studio: TimedStudio, script: Sequence[Step]) -> Run:
    run, (hand, sidebar) = Run(), _new_file(studio)
    sidebar.press(Button("Listen"))  # counted, as opening Buttons is for the panel
    for step in script:
        studio.until(LISTENING)
        drags = [move for move in step.moves if isinstance(move, Drag)]
        for move in step.moves:
            if isinstance(move, Click):
                hand.mark(move)
        seconds, retries = _speak(studio, step.words, "status().waiting" if drags else _done(step, run))
        for drag in drags:
            hand.mark(drag)
        run.retries += retries
        _finish(studio, run, step, Cost("M" * (1 + retries) + hand.operators(), seconds))
    return run


def by_panel(studio: TimedStudio, script: Sequence[Step]) -> Run:
    run, (hand, sidebar) = Run(), _new_file(studio)
    for step in script:
        for move in step.moves:
            if isinstance(move, Button):
                sidebar.press(move)
            elif isinstance(move, Dialog):
                sidebar.fill(move)
            else:
                hand.mark(move)
        _finish(studio, run, step, Cost("M" + hand.operators()))
    return run


def _new_file(studio: TimedStudio) -> tuple[Hand, Sidebar]:
    studio.ask("bpy.ops.wm.read_homefile(), setattr(preferences(), 'talk_mode', 'HANDS_FREE')")
    studio.ask("setattr(bpy.context.preferences.view, 'show_tooltips', False)")  # They would hide labels.
    hand = Hand(studio)
    return hand, Sidebar(studio, hand)


def _speak(studio: TimedStudio, words: str, done: str) -> tuple[float, int]:
    """The seconds until `done`, and the retries. `Studio.say` would answer an offer at no cost, and never repeat."""
    starts = []
    for retries in range(_TRIES):
        studio.play_words("yes" if retries and studio.ask("status().guess") else words)
        starts.append(studio.speech_began)
        offer = studio.ask("status().guess_began if status().guess else None") if retries else None
        _comes(studio, f"({done}) or (status().guess and status().guess_began != {offer})")
        ended = time.monotonic()
        if studio.ask(f"bool({done})"):
            return ended - starts[0], retries
    raise RuntimeError(f"“{words}” was not taken in {_TRIES} tries: {studio.ask('status().heard, take()')}")


def _done(step: Step, run: Run) -> str:
    return f"len(take()) >= {len(run.directions) + len(step.gains)} and {step.shows}"


def _comes(studio: TimedStudio, condition: str) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while not studio.ask(f"bool({condition})"):
        if time.monotonic() > deadline:
            return False
    return True


def _finish(studio: TimedStudio, run: Run, step: Step, cost: Cost) -> None:
    done = _comes(studio, _done(step, run))
    # A camera direction goes into the take beside the beat that is playing, and not at the end.
    take = Counter(_INCIDENTAL.sub("", line) for line in studio.ask("take()"))
    gained = list((take - Counter(run.directions)).elements())
    if not done or tuple(line.partition(" (")[0] for line in gained) != step.gains:
        raise RuntimeError(f"“{step.words}” gave {gained}, not {step.gains}: {studio.ask('list(status().messages)')}")
    run.directions += gained
    run.costs.append(cost)
