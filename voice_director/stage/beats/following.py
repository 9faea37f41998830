"""Before a plan is staged: moves what hangs on its beats to where those now are, and gives its shots their numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Cover, Direction
from ...direction.revising.identity import Known
from ...direction.revising.sheet import FLASH
from ...plan.plan import Plan
from ...plan.sheets import places_of
from .. import MARK
from ..actors.line_edits import expect_lines
from ..cameras.camera_edits import Shifts
from ..cameras.markers import shift_cuts, their_markers
from ..cameras.shot_cameras import lock_cameras, shift_cameras
from ..set.scene_names import name_of
from .fixes import move_fixes
from .ledger import Ledger, ShotEntry, Span, ledger_of, write_ledger
from .retiming import Retiming
from .shot_numbers import numbered

_AWAY = -100_000  # the frame by which the camera of a shot that has gone is known, so that it takes no other


class _Step(NamedTuple):
    """What one change moved, so that going back to the take as it was puts everything back exactly."""

    before: Ledger
    after: Known
    shifts: Shifts
    markers: list[tuple[str, int, int]]  # each one's name, and its frame before and after


_steps: dict[str, list[_Step]] = {}  # by the scene's name


class Following:
    """Making one changes nothing. Its `plan` has the shots as they are to be staged."""

    def __init__(
        self, scene: bpy.types.Scene, plan: Plan, first_frame: int, directions: Sequence[Direction], known: Known
    ) -> None:
        self._scene, self._first = scene, first_frame
        before, places = ledger_of(scene), places_of(directions)
        spans = (
            Span(
                known[places[b.serial - 1]][0],
                b.actor,
                first_frame + b.start,
                first_frame + b.end,
                b.direction.at is not None,
            )
            for b in plan.beats
        )
        coverings = sum(isinstance(each.act, Cover) for each in directions)
        after = Ledger(tuple(known), (), tuple(spans), (), (), first_frame + plan.last_frame, coverings)
        self._before, self._retiming = before, Retiming(before, after, plan.fps)
        steps = _steps.get(scene.name, [])[-1:]
        self._back = next((e for e in steps if e.after == before.known and _is_alike(e.before, after)), None)
        if self._back:
            now = {each.number: each.is_locked for each in before.shots}
            entries = [
                each._replace(is_locked=now.get(each.number, each.is_locked)) for each in self._back.before.shots
            ]
            end, lost = self._back.before.last_frame, self._back.before.lost
        else:
            end, lost = round(self._retiming.frame(before.last_frame)), before.lost
            entries = self._with_their_beats(end + 1)
        self._moved = {each.number: each.start for each in entries}
        if coverings != before.coverings and not (self._back or any(each.is_locked for each in entries)):
            entries, lost = [], ()
        entries = [each._replace(start=each.start - first_frame) for each in entries]
        shots = numbered(plan.shots, entries, end + 1 - first_frame, plan.last_frame + 1, plan.fps, lost)
        self._lasting = {each.number: first_frame + each.start for each in shots} if entries else {}
        # The last shots come and go while a take is being directed, and their numbers are free again.
        staying = [at for at, each in enumerate(before.shots) if each.number in self._lasting]
        gone = (each.number for each in before.shots[: max(staying, default=0)] if each.number not in self._lasting)
        self.plan = replace(plan, shots=tuple(shots))
        self._after = after._replace(
            shots=tuple(
                ShotEntry(s.number, first_frame + s.start, s.description, s.setup.subjects, s.is_locked) for s in shots
            ),
            lost=lost if self._back else (*lost, *gone),
        )

    def apply(self) -> None:
        scene, retiming, before, after = self._scene, self._retiming, self._before, self._after
        shifts, markers = self._shifts(), list[tuple[str, int, int]]()
        parked = [each for each in before.parked if each not in retiming.moved]
        if retiming.moved:
            markers = self._move_markers()
            names = {each.name: name_of(each) for each in scene.objects if each.type == "ARMATURE"}
            parked += move_fixes(scene, retiming, names, before.parked)
            expect_lines(scene, self._line_due)
        if shifts:
            shift_cameras(scene, shifts)
            shift_cuts(scene, shifts)
        if self._back:
            _steps[scene.name].pop()
        elif after.known[: len(before.known)] != before.known:
            _steps[scene.name] = [*_steps.get(scene.name, [])[-99:], _Step(before, after.known, shifts, markers)]
        numbers = {each.number for each in parked}
        gone = tuple(each for each in (*before.gone, *before.known) if each[0] in numbers) if numbers else ()
        write_ledger(scene, after._replace(gone=gone, parked=tuple(parked)))

    def _shifts(self) -> Shifts:
        if self._back:
            return {name: (now, -frames, was) for name, (was, frames, now) in self._back.shifts.items()}
        found = {}
        for at, old in enumerate(self._before.shots):
            moved, start = self._moved.get(old.number), self._lasting.get(old.number)
            if moved is None or (self._lasting and start is None and old.number in self._after.lost):
                found[f"Shot {old.number}"] = old.start - self._first, 0, _AWAY - 100 * at
            elif moved != old.start or start not in (None, old.start):
                found[f"Shot {old.number}"] = old.start - self._first, moved - old.start, (start or moved) - self._first
        return found

    def _move_markers(self) -> list[tuple[str, int, int]]:
        moved = []
        earlier = {(name, now): was for name, was, now in self._back.markers} if self._back else {}
        for marker in their_markers(self._scene):
            was = marker.frame
            marker.frame = earlier.get((marker.name, was), round(self._retiming.frame(was, leads=bool(marker.camera))))
            moved.append((marker.name, was, marker.frame))
        return moved

    def _line_due(self, start: int, actor: str) -> int:
        beat = self._retiming.beat_at(start, [actor])
        return _AWAY if beat and self._retiming.is_gone(beat) else round(self._retiming.frame(start, [actor]))

    def _with_their_beats(self, end: int) -> list[ShotEntry]:
        """Less those whose beats have all gone."""
        shots, retiming = self._before.shots, self._retiming
        if not (retiming.moved and shots):
            return list(shots)
        moved = [
            shots[0],
            *(each._replace(start=round(retiming.frame(each.start, each.subjects, True))) for each in shots[1:]),
        ]

        def has_gone(at: int) -> bool:
            beat = retiming.beat_at(shots[at].start, shots[at].subjects, leads=True)
            after = moved[at + 1].start if moved[at + 1 :] else end
            return bool(at and beat and retiming.is_gone(beat) and after - moved[at].start < FLASH * retiming.fps)

        first = next(
            (at for at, each in enumerate(shots) if each.start >= retiming.first_moved - retiming.fps), len(shots)
        )
        kept = (each for at, each in enumerate(moved) if at < first or not has_gone(at))
        return sorted(kept, key=lambda each: each.start)


def _is_alike(one: Ledger, other: Ledger) -> bool:
    return one.last_frame == other.last_frame and [key for _, key in one.known] == [key for _, key in other.known]


def lock_shots(scene: bpy.types.Scene, numbers: Sequence[str], is_locked: bool) -> None:
    """For the next staging. Nothing then changes their cameras or their cuts, but to move them with their beats."""
    ledger = ledger_of(scene)
    if not ledger.shots:
        raise DirectorError("there are no shots yet")
    shots = (each._replace(is_locked=is_locked) if each.number in numbers else each for each in ledger.shots)
    write_ledger(scene, ledger._replace(shots=tuple(shots)))
    names = {f"Shot {each}" for each in numbers}
    cameras = (each for each in scene.objects if each.type == "CAMERA" and MARK in each)
    is_all = not is_locked and len(numbers) >= len(ledger.shots)
    lock_cameras([each for each in cameras if is_all or each[MARK].get("shot") in names], is_locked)
