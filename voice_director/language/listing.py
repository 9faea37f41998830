"""Directions as records for other programs, as `check --json` prints them."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..direction import acts
from ..direction.acts import Act, ActorAct, CameraAct, Direction, SetAct
from ..verbs.records import verb_named
from .grammar.grammar import Grammar
from .reading.context import Context

_FIXED = {acts.Say: "say", acts.Follow: "follow", acts.Stop: "stop", acts.Wait: "wait", acts.Mood: "mood"}
_FIXED |= {acts.Wander: "stroll", acts.Curve: "walk", acts.Called: "behaviour"}


def verb_of(act: Act) -> str:
    match act:
        case acts.Move(storey=str()):
            return "climb"
        case acts.Perform(name) | acts.Move(name):
            return verb_named(name).concept or name.replace(" ", "_")
        case acts.Turn(degrees=degrees):
            return "turn_around" if degrees >= 180 else "turn"
        case acts.Attend(how):
            return "turn" if how == "face" else how
    return "camera" if isinstance(act, CameraAct) else _FIXED.get(type(act), "command")


def records_of(directions: Iterable[Direction], grammar: Grammar) -> Iterator[dict[str, Any]]:
    """A name, or the placing of something, is no direction of its own."""
    context = Context(grammar)
    for direction in directions:
        act, context = direction.act, context.after(direction)
        if isinstance(act, acts.Note):
            yield {"line": direction.line, "unstaged": act.text}
        elif not isinstance(act, acts.Select | SetAct):
            framed = [on] if (on := getattr(act, "on", None)) else []
            actors = [*context.acting] if isinstance(act, ActorAct | acts.Called) else framed
            text = grammar.wording(act, len(direction.marks))
            yield {"line": direction.line, "actors": actors, "verb": verb_of(act), "text": text}
