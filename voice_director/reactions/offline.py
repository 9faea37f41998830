"""The driver with no clock: plays a document, or a script's behaviours, into a take of plain directions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf

from ..base import limits
from ..base.errors import DirectorError
from ..direction.acts import Called
from ..direction.take import Take, casting_of, standing
from ..language.grammar.grammar import Grammar
from ..planning.planner import Planner
from ..tracking.seen import Sightings
from .conversation.answers import Answer, Answered
from .playhead import Playhead, Voiced
from .reading import Note, Reading
from .troupe import Behaviour, Troupe
from .world import Reactor

UNANSWERED_SECONDS = 120  # that a conversation goes on for once its answers have run out


def perform(
    reactor: Reactor,
    planner: Planner,
    grammar: Grammar,
    *,
    start: float = 0,
    voiced: Voiced | None = None,
    answers: Sequence[Answer] = (),
    film: Sightings | None = None,
    report: Note = lambda _: None,
    note: Note = lambda _: None,
) -> Take:
    """Plays it from `start` to its end. `report` is told each answer; after the last there is silence.

    The take has the reactor's header and clips, and only the new directions. The planner is left as it is.
    """
    troupe, answered = Troupe({}, grammar), Answered(reactor, answers, report)
    playhead, ran_out = Playhead(planner, troupe, voiced, start, film), inf
    playhead.planner.learn(reactor.clips)
    troupe.start(answered)
    while troupe.running:
        if troupe.asks and not answered.unused:
            ran_out = min(ran_out, playhead.seconds)
            if playhead.seconds > ran_out + UNANSWERED_SECONDS:
                note(f"Nobody has answered for {UNANSWERED_SECONDS} s, so the conversation ends there.")
                break
        if playhead.seconds > limits.TAKE_SECONDS:
            raise DirectorError(f"this goes on past the limit of {limits.TAKE_SECONDS} seconds; give it an end")
        playhead.tick()
    if answered.unused:
        note(f"{answered.unused} of the answers went unasked for.")
    return replace(getattr(reactor, "header", Take()), directions=tuple(playhead.directions), written=reactor.clips)


def resolve(
    script: Take,
    planner: Planner,
    grammar: Grammar,
    behaviours: Mapping[str, Behaviour],
    *,
    voiced: Voiced | None = None,
    film: Sightings | None = None,
    note: Note = lambda _: None,
) -> Take:
    """With what its behaviours do in the place of the phrases that start them. The planner is left as it is."""
    directions = standing(script.directions)
    if not any(isinstance(each.act, Called) for each in directions):
        if film:
            raise DirectorError('nobody reacts to the film; add a behaviour, such as "greet whoever comes near"')
        return script
    playhead = Playhead(planner, Troupe(behaviours, grammar), voiced, film=film)
    Reading(playhead, note).play(directions)
    # A line of a behaviour's file would be taken for one of the script's.
    given = (replace(each, line=None) if each.source else each for each in playhead.directions)
    return replace(script, directions=tuple(given), casting=casting_of(script))
