"""A plan as the sheet that notes are given on."""

from collections.abc import Mapping, Sequence

from ..direction.acts import Direction
from ..direction.live_and_block import seconds_at
from ..direction.revising.sheet import BeatRow, Sheet, ShotRow
from .plan import Plan


def places_of(directions: Sequence[Direction]) -> list[int]:
    """The index of the direction for each `Beat.serial`, less one. A note on a shot has no serial."""
    return [index for index, each in enumerate(directions) if not each.is_a_note]


def sheet_of(plan: Plan, directions: Sequence[Direction], players: Mapping[str, str]) -> Sheet:
    """`players` has who plays each role. Actors go by the names that the take has for them."""
    places, fps, beats = places_of(directions), plan.fps, dict[int, BeatRow]()
    parts = {each.part.name for each in plan.actors.values() if each.part}
    roles = {player: role for role, player in players.items() if role in parts}
    for beat in plan.beats:
        place, actor = places[beat.serial - 1], roles.get(beat.actor, beat.actor)
        row = beats.get(place) or BeatRow(place, directions[place], (), seconds_at(beat.start, fps), 0)
        beats[place] = row._replace(actors=(*row.actors, actor), end=max(row.end, seconds_at(beat.end, fps)))
    ends = [*(each.start for each in plan.shots[1:]), plan.last_frame + 1]
    shots = [
        ShotRow(
            shot.number,
            seconds_at(max(shot.start, plan.opens), fps),
            seconds_at(end, fps),
            tuple(roles.get(each, each) for each in shot.setup.subjects),
            shot.setup.size,
            shot.description,
            shot.is_locked,
        )
        for shot, end in zip(plan.shots, ends, strict=False)
        if end > plan.opens
    ]
    return Sheet(list(beats.values()), shots)
