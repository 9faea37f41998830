"""Camera directions, folded into the list of shots that they ask for."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple, get_args

from ..direction.acts import (
    CameraAct,
    CameraHeight,
    CameraMove,
    Handheld,
    Insert,
    Lens,
    Mark,
    MovingShot,
    Pace,
    PlaceCamera,
    Reverse,
    SharedShot,
    ShotSize,
    Size,
    View,
    Zoom,
)
from ..direction.nouns import label_of

Angle = Literal["master", "front", "side", "top", "shoulder", "panning", "tracking", "two", "over", "view", "placed"]

SIZES: tuple[Size, ...] = get_args(Size)
LONG = SIZES.index("long")
_ZOOM_STEPS = [index for index, size in enumerate(SIZES) if size not in ("medium close", "medium long")]
_USUAL_SIZES: dict[Angle, Size] = {"shoulder": "medium", "two": "medium", "over": "medium close"}
_NAMES = {
    "top": "Overhead",
    "shoulder": "Shoulder cam",
    "two": "Two-shot",
    "over": "Over the shoulder",
    "view": "Point of view",
}


class Cue(NamedTuple):
    """`subjects` are whoever was selected or named, and `other` is the nearest actor to them, if there is one."""

    act: CameraAct
    subjects: tuple[str, ...]
    marks: tuple[Mark, ...] = ()
    other: str | None = None
    lens: float | None = None  # of an insert
    until: int | None = None  # the end of the Action that it was blocked for
    is_written: bool = False  # in a screenplay, so that "cover this" works round it
    is_a_note: bool = False  # It is about what had been played already.
    fallback: tuple[str, ...] = ()  # the subjects, if neither it nor its shot names any


@dataclass(frozen=True)
class ZoomTo:
    frame: int
    size: int  # an index into SIZES
    subjects: tuple[str, ...]
    pace: Pace = "normal"


@dataclass(frozen=True)
class MoveAt:
    frame: int
    move: CameraMove


@dataclass(frozen=True)
class Setup:
    """What one shot is meant to show. With no subjects it shows the whole cast.

    A "two" shot has two subjects. An "over" shot looks at its one subject past `other`. A "view" is through its
    subject's eyes. A "placed" camera stands over its first mark, and looks at the second if there is one.
    `opposite` turns any other angle round to the far side of its subject.
    """

    start: int
    angle: Angle = "master"
    size: int = LONG
    subjects: tuple[str, ...] = ()
    zooms: tuple[ZoomTo, ...] = ()
    moves: tuple[MoveAt, ...] = ()
    other: str | None = None
    marks: tuple[Mark, ...] = ()
    height: Literal["low", "eye", "high"] | None = None
    lens: float | None = None  # millimetres, if they were asked for
    opposite: bool = False
    pace: Pace = "normal"  # of an orbit, or of how closely a tracking shot follows
    insert: str | None = None  # the thing that it shows: the marks are then its very eye and aim
    handheld: bool = False
    is_written: bool = field(default=False, compare=False)
    asked: bool = field(default=True, compare=False)  # all but the opening that a take has anyway

    @property
    def moving(self) -> bool:
        return self.angle in ("shoulder", "panning", "tracking", "view")

    @cached_property
    def description(self) -> str:
        if self.insert:
            return f"Insert, {self.insert}"
        words, size = [_NAMES.get(self.angle, self.angle.capitalize())], self.size
        if self.angle == "master" and size < LONG and len(self.subjects) == 1:
            words = ["Single"]
        words += ["reverse"] * self.opposite + [f"{self.height} angle"] * (self.height in ("low", "high"))
        words += [f"{SIZES[size]} shot"] * (self.angle != "view" and len(self.marks) < 2)
        words += ["handheld"] * self.handheld
        for zoom in self.zooms:
            words.append(f"zoom {'in' if zoom.size < size else 'out'} to {SIZES[zoom.size]}")
            size = zoom.size
        return ", ".join([*words, *(f"{each.move.kind} {each.move.way}" for each in self.moves)])


_OPENING = Setup(0, asked=False)


def setups_for(cues: Mapping[int, Sequence[Cue]], before: Sequence[Setup] = (_OPENING,)) -> list[Setup]:
    """`cues` holds each frame's directions in the order given. A size lasts until another is asked for."""
    setups = list(before)
    asked: Size | None = None
    for frame in sorted(cues):
        current = setups[-1]
        cuts = [cue for cue in cues[frame] if not isinstance(cue.act, Zoom | CameraMove)]
        asked = next((cue.act.size for cue in reversed(cuts) if isinstance(cue.act, ShotSize)), asked)
        # Cutting to the shot that is already running would only make the picture jump.
        if cuts and (wanted := _cut(current, cuts, asked)) != current:
            if current.start == frame:
                setups.pop()
            setups.append(replace(wanted, start=frame))
        if cues[frame]:
            setups[-1] = replace(setups[-1], asked=True)
        kinds = {getattr(cue.act, "kind", Zoom): cue for cue in cues[frame] if cue not in cuts}
        for act, subjects, *_ in kinds.values():
            if isinstance(act, Zoom):
                setups[-1] = _zoomed(setups[-1], frame, act, subjects)
            elif isinstance(act, CameraMove):
                setups[-1] = replace(setups[-1], moves=(*setups[-1].moves, MoveAt(frame, act)))
    return setups


def among(coverage: Sequence[Setup], cues: Mapping[int, Sequence[Cue]], shortest: int) -> list[Setup]:
    """A note changes its own shot only, and a written shot lasts for its Action. Neither leaves a flash.

    From any other cue on, the director has the camera.
    """
    setups = list(coverage)
    for frame in sorted(cues):
        at = bisect_right(setups, frame, key=attrgetter("start")) - 1
        running, own = setups[at], cues[frame]
        if not all(each.is_written or each.is_a_note for each in own):
            return setups_for({later: cues[later] for later in cues if later >= frame}, setups[: at + 1])
        if all(isinstance(each.act, Zoom | CameraMove) for each in own):
            setups[at : at + 1] = setups_for({frame: own}, [running])
            continue
        following = setups[at + 1].start if setups[at + 1 :] else None
        end = own[0].until if own[0].is_written else following
        start = frame if end is None else min(frame, end - shortest)
        start = (
            running.start if start - running.start < shortest and not running.is_written else max(start, running.start)
        )
        is_fresh = own[0].is_written and any(isinstance(each.act, ShotSize) for each in own)
        wanted = setups_for({start: own}, [Setup(0, size=-1) if is_fresh else running])[-1]
        wanted = replace(wanted, start=start, is_written=own[0].is_written)
        later = [each for each in setups if end is not None and each.start >= end]
        if end is not None and not (later and later[0].start - end < shortest):
            under = [each for each in coverage if each.start <= end][-1]
            later.insert(0, replace(under, start=end)) if later or under.start > start or wanted.insert else None
        setups = [*(each for each in setups if each.start < start), wanted, *later]
    return setups


def _cut(current: Setup, cues: Sequence[Cue], asked: Size | None) -> Setup:
    """A new angle starts afresh. Whatever else is said at that moment adjusts it, in whichever order."""
    setup, sized = replace(current, zooms=(), moves=()), any(isinstance(cue.act, ShotSize) for cue in cues)
    angles = [cue for cue in cues if isinstance(cue.act, View | MovingShot | SharedShot | PlaceCamera | Insert)]
    if angles:
        setup = _angle(current.start, angles[-1])
        # An earlier close shot says nothing about how to frame two people.
        carried = asked if sized or not isinstance(angles[-1].act, SharedShot) else None
        setup = replace(setup, size=SIZES.index(carried or _USUAL_SIZES.get(setup.angle, "long")))
    for cue in cues:
        if isinstance(cue.act, ShotSize | CameraHeight):
            keeps_subjects = angles and not isinstance(angles[-1].act, View) and not cue.act.on
            if not keeps_subjects and not (angles and getattr(angles[-1].act, "on", None) and not cue.act.on):
                setup = _aimed(setup, cue)
        match cue.act:
            case ShotSize(size):
                setup = replace(setup, size=SIZES.index(size))
            case CameraHeight(height):
                setup = replace(setup, height=height)
            case Lens(millimetres):
                setup = replace(setup, lens=millimetres)
            case Handheld(shaking):
                setup = replace(setup, handheld=shaking)
            case Reverse():
                setup = _reversed(setup)
    return setup


def _angle(start: int, cue: Cue) -> Setup:
    act, subjects = cue.act, cue.subjects
    if isinstance(act, View):
        return Setup(start, act.angle, subjects=subjects)
    if isinstance(act, MovingShot):
        return Setup(start, act.kind, subjects=subjects, pace=act.pace)
    if isinstance(act, Insert):
        return Setup(start, "placed", subjects=subjects, marks=cue.marks, lens=cue.lens, insert=label_of(act.thing))
    if not isinstance(act, SharedShot):
        return Setup(start, "placed", subjects=subjects, marks=cue.marks)
    other = subjects[1] if len(subjects) > 1 and not act.other else cue.other
    if act.kind == "group":
        return Setup(start)
    if act.kind == "view":
        return Setup(start, "view", subjects=subjects[:1], other=other)
    if other is None:
        return Setup(start, "shoulder" if act.kind == "over" else "master", subjects=subjects)
    if act.kind == "two":
        return Setup(start, "two", subjects=(subjects[0], other))
    return Setup(start, "over", subjects=subjects[:1], other=other)


def _aimed(setup: Setup, cue: Cue) -> Setup:
    """At the cue's subjects. A shot that needs two people, or somebody's eyes, gives way to a plain one."""
    too_wide = isinstance(cue.act, ShotSize) and SIZES.index(cue.act.size) >= LONG
    if setup.angle == "over" and not too_wide and cue.subjects in ((setup.other,), setup.subjects):
        return setup if cue.subjects == setup.subjects else _reversed(setup)
    if setup.angle == "two" and isinstance(cue.act, CameraHeight) and not cue.act.on:
        return setup
    if setup.angle in ("two", "over", "view") or setup.insert:
        return Setup(setup.start, size=setup.size, subjects=cue.subjects)
    return replace(
        setup, subjects=cue.subjects, marks=setup.marks[:1] if isinstance(cue.act, ShotSize) else setup.marks
    )


def _reversed(setup: Setup) -> Setup:
    if setup.angle == "over" and setup.other:
        return replace(setup, subjects=(setup.other,), other=setup.subjects[0])
    if setup.angle == "view" or setup.insert:  # The reaction.
        return Setup(setup.start, size=SIZES.index("medium close"), subjects=setup.subjects)
    if len(setup.marks) == 2:
        return replace(setup, marks=setup.marks[::-1])
    return replace(setup, opposite=not setup.opposite)


def _zoomed(setup: Setup, frame: int, zoom: Zoom, selected: tuple[str, ...]) -> Setup:
    before = setup.zooms[-1].size if setup.zooms else setup.size
    if zoom.size:
        size = SIZES.index(zoom.size)
    elif zoom.way == "out":
        size = min((step for step in _ZOOM_STEPS if step > before), default=before)
    else:
        size = max((step for step in _ZOOM_STEPS if step < before), default=before)
    if size == before:
        return setup
    subjects = setup.subjects if setup.moving or setup.angle == "over" else selected
    return replace(setup, zooms=(*setup.zooms, ZoomTo(frame, size, subjects, zoom.pace)))
