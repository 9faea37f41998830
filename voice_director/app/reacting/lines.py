"""Sound for what reactors say."""

from collections.abc import Callable, Sequence
from pathlib import Path

import bpy

from ...direction.acts import Direction
from ...reactions.cueing import directions_for
from ...reactions.playhead import Voiced
from ...reactions.world import Reactor
from ...stage.data.recordings import located, taken_in
from .. import voicing
from ..production import Production
from ..state import preferences
from ..take.open_take import open_take


def voice_ahead(scene: bpy.types.Scene, reactors: Sequence[Reactor], then: Callable[[], None] = lambda: None) -> None:
    """On a thread, so that no line freezes the window when its time comes."""
    production = open_take().production(scene)
    lines = directions_for([cue for each in reactors for cue in each.lines], 0, "", production.planner)
    if readings := voicing.dubbing_for(production).readings(lines):
        voicing.when_spoken(readings, then)
    else:
        then()


def voicer(production: Production) -> Voiced:
    """Lines need their sound before they are planned, since it sets their length."""
    dubbing = voicing.dubbing_for(production)
    return lambda directions: dubbing.voiced(with_sounds_kept(directions), lambda _: True)


def with_sounds_kept(directions: Sequence[Direction]) -> list[Direction]:
    """A recording that lies beside a reactor's file is copied in, as a script's is."""
    folder = preferences.lines_folder()
    return [located(taken_in(each, Path(), folder) if each.source else each, folder) for each in directions]
