"""The take as the beat sheet lists it."""

import re
from typing import NamedTuple

from ...direction.acts import BLOCKING, CameraAct, Control, Note, Select
from ...direction.revising.sheet import Sheet
from ..state.session import Part, part
from ..state.status import status


class Entry(NamedTuple):
    place: int  # its direction's index
    who: str
    start: float
    end: float
    words: str
    is_a_beat: bool


class _Listed(Part):
    sheet: Sheet | None = None
    entries: tuple[Entry, ...] = ()


_listed = part(_Listed)


def sheet_shown() -> Sheet:
    if status().plan is None:
        return Sheet()
    from .open_take import open_take  # Enabling the add-on is not to wait for the planner.

    return open_take().sheet()


def entries() -> tuple[Entry, ...]:
    """By time. Names, "action" and what was filled in round a screenplay are left out."""
    if status().plan is None:
        return ()
    from .open_take import open_take

    if (sheet := sheet_shown()) is not _listed().sheet and (production := open_take().cached):
        beats, found, start = {each.place: each for each in sheet.beats}, [], sheet.shots[-1].end if sheet.shots else 0
        for place, direction in reversed(list(enumerate(production.take.directions))):
            act, beat = direction.act, beats.get(place)
            start = beat.start if beat else start if direction.at is None else direction.at
            if isinstance(act, Select | Control) or direction.source == BLOCKING or direction.is_a_note:
                continue
            words = re.sub(r"^(@\S+ )?((then|and) )?| \(-?\d[^()]*\)| \[[^]]*\]$", "", status().wordings[place])
            kind = "Camera" if isinstance(act, CameraAct) else "To do" if isinstance(act, Note) else "Set"
            who = ", ".join(each.removeprefix("Character ") for each in beat.actors) if beat else kind
            found.append(
                Entry(place, who, start, beat.end if beat else start, re.sub('^(say|note) "', '"', words), bool(beat))
            )
        _listed().sheet, _listed().entries = sheet, tuple(sorted(found, key=lambda each: (each.start, each.place)))
    return _listed().entries


def clock(seconds: float) -> str:
    """From where the scene opens, as on the board."""
    whole = int(max(seconds - (plan.opens / plan.fps if (plan := status().plan) else 0) + 0.02, 0))
    return f"{whole // 60}:{whole % 60:02}"
