"""Which moments of a take a storyboard shows, and what happens in each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..direction.acts import BLOCKING, Curve, Follow, Move, Say, Stop, Turn, Wait, Wander
from ..plan.plan import Beat, Line
from .footage import Cut, Footage

LINES_A_PANEL = 2
ERRANDS_IN_A_ROW = 6  # panels for an actor whom a source sends about
TRAVEL = (Move, Curve, Wander, Follow)
_STILL = 0.03  # of the least camera move


@dataclass(eq=False)
class Panel:
    frame: int
    cut: Cut
    beats: list[Beat] = field(default_factory=list)  # what is done, and none of what is said
    lines: list[Line] = field(default_factory=list)
    ongoing: list[Beat] = field(default_factory=list)  # what goes on meanwhile, in a panel with no beat of its own
    remarks: list[str] = field(default_factory=list)
    opens: tuple[int, int] | None = None  # the first and last frames of a camera move that starts on this panel
    closes: tuple[int, int] | None = None


def panels_of(footage: Footage) -> list[Panel]:
    """In order: one for each beat, shot, and end of a camera move. What happens together shares a panel."""
    panels = _for_deeds(footage)
    _add_lines(footage, panels)
    for cut in footage.cuts:
        for move in camera_moves(footage, cut):
            _add_move(footage, panels, cut, move)
        if not any(panel.cut == cut for panel in panels):
            panels.append(Panel((cut.start + cut.end) // 2, cut))
    for panel in panels:
        panel.frame = max(panel.frame, footage.plan.opens)
    _add_remarks(footage, panels)
    cast = list(footage.plan.actors)
    for panel in panels:
        during = [beat for beat in _deeds(footage) if beat.start <= panel.frame < beat.end]
        if panel.beats:  # Following goes with whatever the leader does.
            panel.beats += [b for b in during if isinstance(b.direction.act, Follow) and b not in panel.beats]
        else:
            panel.ongoing = [beat for beat in during if footage.in_frame(beat.actor, panel.frame)]
        panel.beats.sort(key=lambda beat: (isinstance(beat.direction.act, Follow), cast.index(beat.actor), beat.start))
    return sorted(_without_filler(footage, panels), key=lambda panel: panel.frame)


def _without_filler(footage: Footage, panels: list[Panel]) -> Iterator[Panel]:
    """A camera that only follows needs no panels of its own for that, unless the shot has no other."""
    for cut in dict.fromkeys(id(each.cut) for each in panels):
        own = [each for each in panels if id(each.cut) == cut]
        telling = [each for each in own if each.beats or each.lines or each.remarks]
        setup = own[0].cut.setup
        if (
            not setup
            or own[0].cut.directed_moves
            or setup.angle == "panning"
            or len(telling) == len(own)
            or not footage.view(own[0].frame).as_planned
        ):
            yield from own
        else:
            yield from (
                replace(each, opens=None, closes=None)
                for each in telling or [each for each in own if each.ongoing][:1] or own[:1]
            )


def _deeds(footage: Footage) -> list[Beat]:
    """Waiting, and turning to whoever speaks, are only filler."""
    deeds = (beat for beat in footage.plan.beats if beat.actor in footage.routes and beat.end > footage.plan.opens)
    shown = (beat for beat in deeds if beat.direction.source != BLOCKING or isinstance(beat.direction.act, Move))
    told = (beat for beat in shown if not (beat.direction.written_on and isinstance(beat.direction.act, Stop)))
    return [beat for beat in told if not isinstance(beat.direction.act, Say | Wait)]


def _add_remarks(footage: Footage, panels: list[Panel]) -> None:
    """Each is under the next panel."""
    for remark in footage.plan.remarks:
        later = (panel for panel in panels if panel.frame >= remark.frame)
        min(later, key=lambda panel: panel.frame, default=max(panels, key=lambda panel: panel.frame)).remarks.append(
            remark.text
        )


def worth_a_panel(deeds: list[Beat]) -> Iterator[Beat]:
    """All of the director's. A source may go on for ever, so its repeats and its endless errands are left out."""
    shown: Counter[object] = Counter()
    errands: Counter[str] = Counter()
    for beat in deeds:
        direction = beat.direction
        if direction.source and isinstance(direction.act, Stop) and direction.act.verb:
            continue  # The end of a gesture is only tidying up.
        if direction.source:
            deed = beat.actor, direction.source, direction.act, direction.marks
            errand = isinstance(direction.act, (*TRAVEL, Turn, Stop, Wait))
            if shown[deed] == (1 if direction.marks else 2) or (errand and errands[beat.actor] == ERRANDS_IN_A_ROW):
                continue
            shown[deed] += 1
            errands[beat.actor] = errands[beat.actor] + 1 if errand else 0
        else:
            errands[beat.actor] = 0
        yield beat


def _for_deeds(footage: Footage) -> list[Panel]:
    """The briefest beats come first, as only their own moment shows them."""
    panels: list[Panel] = []
    deeds = worth_a_panel(_deeds(footage))
    for beat in sorted(deeds, key=lambda b: (isinstance(b.direction.act, Follow), b.end - b.start)):
        during = [panel for panel in panels if beat.start <= panel.frame <= beat.end]
        if isinstance(beat.direction.act, Follow) and during:
            during[0].beats.append(beat)
            continue
        frame = _telling_frame(footage, beat)
        cut, shown = footage.cut_at(frame), footage.in_frame(beat.actor, frame)
        fitting = (
            panel
            for panel in during
            if not shown or (panel.cut == cut and footage.in_frame(beat.actor, panel.frame))
            if _together(replace(beat, moment=frame), panel, footage.plan.fps)
        )
        if not (panel := next(fitting, None)):
            panels.append(panel := Panel(frame, cut))
        panel.beats.append(beat)
    return panels


def _telling_frame(footage: Footage, beat: Beat) -> int:
    """A deed has its instant. A walk is caught early, with its way still ahead, and where the walker can be seen."""
    last = footage.plan.last_frame
    if isinstance(beat.direction.act, (*TRAVEL, Wait)):
        return _clearest(footage, beat.actor, beat.start, beat.end, (0.4, 0.25, 0.55, 0.7, 0.12, 0.85))
    near = (beat.moment + round(seconds * footage.plan.fps) for seconds in (0.25, -0.25, 0.5, -0.5))
    frames = [min(frame, last) for frame in (beat.moment, *(f for f in near if beat.start <= f <= beat.end))]
    return next((frame for frame in frames if footage.in_frame(beat.actor, frame)), frames[0])


def _clearest(footage: Footage, actor: str, start: int, end: int, shares: tuple[float, ...]) -> int:
    end = min(end, footage.plan.last_frame)
    frames = [min(round(start + share * (end - start)), end) for share in shares]
    plain = next((frame for frame in frames if footage.clarity(actor, frame) == 2), None)
    return max(frames, key=lambda frame: footage.clarity(actor, frame)) if plain is None else plain


def _add_lines(footage: Footage, panels: list[Panel]) -> None:
    latest = 0  # Lines must read in order.
    for line in sorted(footage.plan.lines, key=lambda line: line.start):
        own = max(_clearest(footage, line.actor, line.start, line.end, (0.5, 0.3, 0.7, 0.1, 0.9)), latest)
        cut, shown = footage.cut_at(own), footage.in_frame(line.actor, own)
        fitting = [
            panel
            for panel in panels
            if panel.beats and _overlap(panel.beats[0], line) > 0 and panel.cut == cut
            if len(panel.lines) < LINES_A_PANEL and panel.frame >= latest
            if _reads_in_order(line, panel.frame, panels)
            if not shown or footage.in_frame(line.actor, panel.frame)
        ]
        best = max(fitting, key=lambda p: (_overlap(p.beats[0], line), -abs(p.frame - own)), default=None)
        best = best or next((panel for panel in panels if panel.frame == own), None)
        if not best:
            panels.append(best := Panel(own, cut))
        best.lines.append(line)
        latest = best.frame


def _reads_in_order(line: Line, frame: int, panels: list[Panel]) -> bool:
    """Shown at this frame, it would come after what its speaker did before it, and before what they do next."""
    return not any(
        (beat.start >= line.end and panel.frame <= frame) or (beat.end <= line.start and panel.frame > frame)
        for panel in panels
        for beat in panel.beats
        if beat.actor == line.actor
    )


def camera_moves(footage: Footage, cut: Cut) -> Iterator[tuple[int, int]]:
    """The first and last frames of each, found by watching the camera, so that the animator's own moves count."""
    directed = cut.directed_moves
    edges = sorted({cut.start, cut.end, *(frame for frame in directed if cut.start < frame < cut.end)})
    for start, end in pairwise(edges):
        views = footage.views_of(start, end)
        if max(view.change_from(views[start]) for view in views.values()) > (0.2 if start in directed else 1):
            frames = list(views)
            yield _last_still(footage, frames), _last_still(footage, frames[::-1])


def _last_still(footage: Footage, frames: list[int]) -> int:
    """Going from the first of `frames` towards the last, the frame after which the camera is elsewhere."""

    def moved(frame: int) -> bool:
        return footage.view(frame).change_from(footage.view(frames[0])) > _STILL

    still, moving = next((pair for pair in pairwise(frames) if moved(pair[1])), frames[:2])
    between = range(still, moving, 1 if moving > still else -1)
    found = between[bisect_left(between, True, lo=1, key=moved) - 1]
    return frames[0] if abs(found - frames[0]) < footage.plan.fps / 2 else found


def _add_move(footage: Footage, panels: list[Panel], cut: Cut, move: tuple[int, int]) -> None:
    first, last = move
    inside = [panel for panel in panels if first <= panel.frame <= last and not panel.closes]
    # A move that only goes with a walk is that walk's panel.
    if len(inside) == 1 and inside[0].beats and all(_under_way(footage, beat, first) for beat in inside[0].beats):
        inside[0].frame = first
    ends = []
    for frame in move:
        for near in (p for p in panels if p.cut == cut and abs(p.frame - frame) < footage.plan.fps / 2):
            if not (near.opens or near.closes or near.lines) and all(_under_way(footage, b, frame) for b in near.beats):
                near.frame = frame  # Two pictures of one stride would say no more than one.
                break
        if not (panel := next((panel for panel in panels if panel.frame == frame), None)):
            panels.append(panel := Panel(frame, cut))
        ends.append(panel)
    ends[0].opens = ends[1].closes = move


def _under_way(footage: Footage, beat: Beat, frame: int) -> bool:
    return (
        isinstance(beat.direction.act, TRAVEL)
        and beat.start < frame < beat.end
        and footage.clarity(beat.actor, frame) == 2
    )


def _together(beat: Beat, panel: Panel, fps: float) -> bool:
    first = panel.beats[0]
    if any(other.actor == beat.actor and _overlap(other, beat) <= 1 for other in panel.beats):
        return False
    alike = first.actor != beat.actor and type(first.direction.act) is type(beat.direction.act)
    near = abs(beat.moment - panel.frame) <= (fps / 2 if first.actor == beat.actor else fps)
    lasting = isinstance(beat.direction.act, (*TRAVEL, Wait)) or beat.direction.act == first.direction.act
    return near or (alike and lasting and _overlap(first, beat) > (beat.end - beat.start) / 2)


def _overlap(one: Beat, other: Beat | Line) -> int:
    return min(one.end, other.end) - max(one.start, other.start)
