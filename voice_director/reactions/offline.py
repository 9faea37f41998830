"""The driver with no clock: plays a document, or a script's behaviours, into a take of plain directions."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from .. import limits
from ..direction.acts import Called
from ..direction.grammar import Grammar
from ..direction.take import Take, casting_of, standing
from ..errors import DirectorError
from ..planning.planner import Planner
from .playhead import Playhead, Voiced
from .reading import Note, Reading
from .troupe import Behaviour, Troupe
from .world import Reactor

UNANSWERED_SECONDS = 120  # that a conversation goes on for with nothing said to it

# Told the time at each tick, it has the troupe hear what is due, and returns whether somebody is speaking.
Answering = Callable[[float, Troupe], bool]


def perform(
    reactor: Reactor,
    planner: Planner,
    grammar: Grammar,
    *,
    start: float = 0,
    voiced: Voiced | None = None,
    answering: Answering | None = None,
    note: Note = lambda _: None,
) -> Take:
    """Plays it from `start` to its end, under its own header if it has one. Without `answering`, all is silence.

    The planner must know the reactor's clips, and is left as it is. The take has only the new directions.
    """
    troupe = Troupe({}, grammar)
    playhead, last_spoken = Playhead(planner, troupe, voiced, start), start
    troupe.start(reactor)
    while troupe.running:
        hearing = bool(answering and answering(playhead.seconds, troupe))
        if hearing or troupe.has_heard or not getattr(reactor, "interactive", True):
            last_spoken = playhead.seconds
        if troupe.asks and playhead.seconds > last_spoken + UNANSWERED_SECONDS:
            note(f"Nobody answered for {UNANSWERED_SECONDS} s, so the conversation ends there.")
            break
        if playhead.seconds > limits.TAKE_SECONDS:
            raise DirectorError(f"this goes on past the limit of {limits.TAKE_SECONDS} seconds; give it an end")
        playhead.tick(hearing)
    return replace(getattr(reactor, "header", Take()), directions=tuple(playhead.directions), written=reactor.clips)


def resolve(
    script: Take,
    planner: Planner,
    grammar: Grammar,
    behaviours: Mapping[str, Behaviour],
    *,
    voiced: Voiced | None = None,
    note: Note = lambda _: None,
) -> Take:
    """With what its behaviours do in the place of the phrases that start them. The planner is left as it is."""
    directions = standing(script.directions)
    if not any(isinstance(each.act, Called) for each in directions):
        return script
    playhead = Playhead(planner, Troupe(behaviours, grammar), voiced)
    Reading(playhead, note).play(directions)
    # A line of a behaviour's file would be taken for one of the script's.
    given = (replace(each, line=None) if each.source else each for each in playhead.directions)
    return replace(script, directions=tuple(given), casting=casting_of(script))
