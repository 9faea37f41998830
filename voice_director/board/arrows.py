"""The arrows on a panel, which show where actors go."""

from collections.abc import Iterator

import numpy as np

from .footage import Footage
from .panels import Panel

_AHEAD_SECONDS, _LONGEST, _CLEAR_OF_BODY = 4.0, 5.0, 0.3  # the last two in metres
_EDGE, _SHORTEST = 0.03, 0.12  # shares of the picture; the second is of its shorter side


def arrows_of(footage: Footage, panel: Panel, aspect: float) -> Iterator[tuple[str, np.ndarray]]:
    """For each actor on the move, (points, 2) as shares of the picture from its top left."""
    view, fps = footage.view(panel.frame), footage.plan.fps
    scale = np.array([aspect, 1]) / min(aspect, 1)
    for actor, route in footage.routes.items():
        if not footage.in_frame(actor, panel.frame):
            continue
        ends = [b.end for b in footage.plan.beats if b.actor == actor and b.start <= panel.frame + fps / 2 < b.end]
        end = min(max(ends, default=0), panel.frame + round(_AHEAD_SECONDS * fps), panel.cut.end + round(fps))
        way = route[panel.frame : end + 1]
        gone = np.concatenate([[0], np.linalg.norm(np.diff(way, axis=0), axis=1).cumsum()])
        if gone[-1] < 0.7:
            continue
        steps = np.arange(_CLEAR_OF_BODY, min(gone[-1], _LONGEST), 0.03)
        floor = np.column_stack([np.interp(steps, gone, way[:, axis]) for axis in range(2)])
        others = np.array([way[panel.frame] for name, way in footage.routes.items() if name != actor]).reshape(-1, 2)
        free = (np.linalg.norm(floor[:, None] - others, axis=2) > _CLEAR_OF_BODY).all(axis=1)
        sight, onward = (route[panel.frame] - view.place[:2]) @ (1, 1j), (floor - view.place[:2]) @ (1, 1j)
        behind_body = (abs(onward) > abs(sight)) & (abs(np.angle(onward * sight.conjugate()) * sight) < 0.2)
        # On the floor if the floor can be seen, else as low on the body as can be.
        drawn, ground = [], footage.ground(actor, panel.frame + np.arange(len(way)))
        for height in (footage.heads[actor][panel.frame, 2] - ground[0]) * np.array([0, 0.3, 0.55, 0.75, 0.88]):
            path = np.column_stack([floor, np.interp(steps, gone, ground) + height])
            points = view.project(path)[:, :2]
            shown = free & (abs(points - 0.5) < 0.5 - _EDGE).all(axis=1) & ~footage.behind_set(path, panel.frame)
            shown &= (height == 0) | ~behind_body
            drawn.append(points if shown.all() else points[: shown.argmin()])
        lengths = [np.linalg.norm(np.diff(points * scale, axis=0), axis=1).sum() for points in drawn]
        best = next((index for index, length in enumerate(lengths) if length > _SHORTEST), int(np.argmax(lengths)))
        if lengths[best] > _SHORTEST / 2:
            yield actor, drawn[best]
