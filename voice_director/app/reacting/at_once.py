"""Plays reactors to their end without the playhead: for a script, a XAML animation, or a Blender with no window."""

from collections.abc import Mapping, Sequence

from ...direction.acts import Direction
from ...direction.take import Take
from ...reactions.offline import perform, resolve
from ...reactions.troupe import Behaviour
from ...reactions.world import Reactor
from ..production import Production
from ..state.status import status
from .lines import voicer


def _note(text: object) -> None:
    status().tell("note", text)


def resolved(
    script: Sequence[Direction], production: Production, behaviours: Mapping[str, Behaviour]
) -> Sequence[Direction]:
    voiced = voicer(production)
    take = Take(tuple(voiced(script)))
    return resolve(take, production.planner, production.grammar, behaviours, voiced=voiced, note=_note).directions


def performed(reactor: Reactor, production: Production) -> Take:
    voiced = voicer(production)
    return perform(reactor, production.planner, production.grammar, voiced=voiced, note=_note)
