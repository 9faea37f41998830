"""Plays reactors to their end without the playhead: for a script, a XAML animation, or a Blender with no window."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from ...direction.acts import Direction, Select
from ...direction.take import Take
from ...planning.planner import Planner
from ...reactions.lookout import role_of
from ...reactions.offline import perform, resolve
from ...reactions.troupe import Behaviour
from ...reactions.world import Reactor
from ...stage.production import Production
from ...stage.recordings import located, taken_in
from ...stage.scratch import Dubbing
from .. import preferences, voicing
from ..status import status

_note = partial(status.tell, "note")


def resolved(
    script: Sequence[Direction], production: Production, behaviours: Mapping[str, Behaviour]
) -> Sequence[Direction]:
    voiced = partial(_voiced, voicing.dubbing_for(production))
    take = Take(tuple(voiced(script)))
    return resolve(take, production.planner, production.grammar, behaviours, voiced=voiced, note=_note).directions


def performed(reactor: Reactor, production: Production) -> Take:
    voiced = partial(_voiced, voicing.dubbing_for(production))
    return perform(reactor, production.planner, production.grammar, voiced=voiced, note=_note)


def selecting(actors: Sequence[str], planner: Planner) -> Direction:
    first, *others = actors
    return Direction(Select(None, everyone=len(others) > 1) if others else Select(role_of(first, planner.casting)))


def with_sounds_kept(directions: Sequence[Direction]) -> list[Direction]:
    """A recording that lies beside a reactor's file is copied in, as a script's is."""
    folder = preferences.lines_folder()
    return [located(taken_in(each, Path(), folder) if each.source else each, folder) for each in directions]


def _voiced(dubbing: Dubbing, directions: Sequence[Direction]) -> list[Direction]:
    """Lines need their sound before they are planned, since it sets their length."""
    return dubbing.voiced(with_sounds_kept(directions), lambda _: True)
