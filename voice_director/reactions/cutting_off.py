"""Ends what a reactor has set going, when it is dropped before it is done."""

from collections.abc import Iterable

from ..direction.acts import ActorAct, Direction, Perform, Say, Stop
from ..direction.written_clip import WrittenClip
from .world import Cue

SHORTEST_SECONDS = 0.1  # A written clip that is stopped on its first frame would play on.


def stops_for(given: Iterable[Cue], clips: Iterable[WrittenClip], seconds: float) -> list[Cue]:
    """A plain "stop" leaves written clips alone, so those that still play are stopped by name. Lines are finished."""
    lengths, stops = {clip.verb: clip.seconds for clip in clips}, dict[Cue, None]()
    for cue in given:
        act, began = cue.direction.act, cue.direction.at or 0
        if isinstance(act, Perform) and act.verb in lengths:
            at = round(max(seconds, began + SHORTEST_SECONDS), 4)
            if at < began + (act.seconds or lengths[act.verb]):
                stops[Cue(cue.actor, Direction(Stop(act.verb), at=at))] = None
        elif isinstance(act, ActorAct) and not isinstance(act, Say | Stop):
            stops[Cue(cue.actor, Direction(Stop(), at=round(seconds, 4)))] = None
    return sorted(stops, key=lambda cue: cue.direction.at or 0)
