"""What a board says of the camera: size, lens, angle and move, as they now are."""

from dataclasses import replace

import numpy as np

from ..direction.acts import Size
from ..plan.shot_setup import SIZES
from .footage import Cut, Footage

SHORT_SIZES = dict(zip(SIZES, ("ECU", "CU", "MCU", "MS", "MLS", "LS", "VLS", "ELS"), strict=True))
_LEAST_SPANS = (5.5, 2.5, 2.0, 1.1, 0.9, 0.3, 0.2, 0)  # of a standing figure, in frame heights, for each size
_MOVES = {"panning": "Orbit", "tracking": "Track", "shoulder": "Follow", "view": "Point of view moves"}


def size_at(footage: Footage, frame: int) -> Size | None:
    """As directed, or else measured on the subject. None if there is nobody to measure."""
    setup, view = footage.cut_at(frame).setup, footage.view(frame)
    if setup and view.as_planned and setup.angle not in ("view", "top") and len(setup.marks) < 2:
        changed = any(start < frame for start in footage.cut_at(frame).directed_moves)
        if not changed and (setup.subjects or setup.size < SIZES.index("long")):
            return SIZES[setup.size]
    seen = [actor for actor in footage.heads if footage.in_frame(actor, frame)]
    subjects = [actor for actor in seen if setup and actor in setup.subjects] or seen
    spans = []
    for actor in subjects:
        depth = (footage.heads[actor][frame] - view.place) @ view.forward if view.lens else 1
        spans.append(footage.plan.actors[actor].body.height * view.projection[1, 1] / 2 / max(depth, 0.05))
    if not spans:
        return None
    return next(size for size, least in zip(SIZES, _LEAST_SPANS, strict=True) if max(spans) >= least)


def lens_at(footage: Footage, frame: int) -> str:
    lens = footage.view(frame).lens
    return f"{lens:.0f} mm" if lens else "ortho"


def angle_of(footage: Footage, cut: Cut) -> str:
    """Without the size, which may change. A camera that the animator has placed goes by its name."""
    setup = cut.setup
    if not setup or not footage.view(cut.start).as_planned:
        return f"{cut.camera}, set by hand"
    words = replace(setup, zooms=(), moves=()).description.split(", ")
    words = [word for word in words if word != f"{SIZES[setup.size]} shot"]
    who = " and ".join(map(footage.billed, setup.subjects))
    if setup.insert:
        return "Insert"
    if setup.angle == "over" and setup.other:
        words[0] = f"Over {footage.billed(setup.other)}’s shoulder on {who}"
    elif setup.angle == "master" and who:
        words[0] = f"On {who}"
    elif who:
        words[0] += f"{' of' if setup.angle in ('view', 'two') else ', on'} {who}"
    return ", ".join(words)


def move_of(footage: Footage, move: tuple[int, int]) -> str:
    first, last = move
    setup, start, end = footage.cut_at(first).setup, footage.view(first), footage.view(last)
    words = []
    if setup and start.as_planned and end.as_planned:
        since = max((frame for frame in footage.cut_at(first).directed_moves if frame <= first), default=None)
        words = [_MOVES[setup.angle]] if setup.angle in _MOVES else []
        words += [f"{each.move.kind} {each.move.way}" for each in setup.moves if each.frame == since]
        if not words and not any(zoom.frame == since for zoom in setup.zooms):
            words = ["follow"]
    if not words:
        step = end.place - start.place
        shifts = {("truck left", "truck right"): step @ start.pose[:3, 0], ("crane down", "crane up"): step[2]}
        shifts["dolly out", "dolly in"] = step[:2] @ start.forward[:2]
        turn = end.forward - start.forward
        turns = {("pan left", "pan right"): turn @ start.pose[:3, 0], ("tilt down", "tilt up"): turn[2]}
        for ways, least in ((shifts, 0.3), (turns, 0.08)):
            names, amount = max(ways.items(), key=lambda way: abs(way[1]))
            words += [names[int(amount > 0)]] * int(abs(amount) > least)
    zoom = np.log(end.projection[0, 0] / start.projection[0, 0])
    words += ["zoom in" if zoom > 0 else "zoom out"] * int(abs(zoom) > 0.03)
    return (", ".join(words) or "move").capitalize()
