"""Facing, looking and pointing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..direction.acts import Attend, Wait
from ..maths.curves import ahead, heading_of, on_floor
from ..motion.skeleton import INDEX
from ..plan.plan import Look
from .actor_timeline import Figure
from .history import History
from .mixing import WRISTS
from .orders import FOREVER, Order, Played
from .postures import make_room, stand_up
from .stage_state import Company
from .targets import aim_of, place_of
from .travel import shuffle

LOOK_SECONDS = 1.5  # as a beat of its own; the look itself lasts until the actor does something else
OVER_THE_SHOULDER = 1.25  # radians that the head turns without the body


def attend(company: Company, figure: Figure, order: Order) -> list[Played]:
    """Facing and pointing. Somebody seated only looks."""
    assert isinstance(order.act, Attend)
    start = figure.now
    if figure.seated and order.act.how == "face":
        company.note(f"{figure.name} is sitting, and turns only their head.")
        figure.wait_until(start + figure.frames(LOOK_SECONDS))
        return [look(company, figure, order, start)]
    stand_up(company, figure)
    figure.halt()
    if (aim := aim_of(company, figure, order)) is None:
        target = np.append([(spot := figure.place + 9 * ahead(figure.heading)).real, spot.imag], 1.4)
    else:
        target = place_of(aim, figure.now + figure.frames(1))
    _face(figure, target)
    if order.act.how == "face":
        return [Played(order, start, max(figure.now, start + 1), figure.now)]
    make_room(company, figure, clip := figure.clip("point"))
    strip = figure.play(clip)
    raised, lowered = figure.frame_of(strip, "raised"), figure.frame_of(strip, "lowered")
    wrist = figure.points(np.array([raised]))[0, WRISTS][1]
    socket, hand = figure.body.rest[[INDEX["RightArm"], INDEX["RightHand"]]]
    back = -ahead(figure.heading) * 0.97 * np.linalg.norm(hand - socket)
    shoulder = np.array([wrist[0] + back.real, wrist[1] + back.imag, socket[2]])
    along = (target - shoulder) / (np.linalg.norm(target - shoulder) + 1e-9)
    # At full stretch, since IK may bend a nearly straight elbow the wrong way.
    stretched = shoulder + along * 1.01 * np.linalg.norm(wrist - shoulder)
    figure.reach(strip, raised, max(lowered, raised), stretched - wrist)
    played = Played(order, start, figure.now, (raised + lowered) // 2, strip.start, ends=("*",))
    return [replace(played, looks_at=_at(aim))]


def look(company: Company, figure: Figure, order: Order, frame: int, free: bool = False) -> Played:
    at, end = _at(aim_of(company, figure, order)), frame + figure.frames(LOOK_SECONDS)
    return Played(order, frame, end, frame + figure.frames(1), overlay=True, free=free, looks_at=at)


def turn_to_see(company: Company, figure: Figure, order: Order) -> None:
    """Somebody standing turns round for what is behind them."""
    if not figure.seated and (aim := aim_of(company, figure, order)) is not None:
        target = place_of(aim, figure.now)
        if abs(heading_of(on_floor(target) - figure.place, figure.heading) - figure.heading) > OVER_THE_SHOULDER:
            _face(figure, target)


def looks_of(figure: Figure, after: int) -> list[Look]:
    """Those that go on after a frame. A pointer's ends with the point."""
    looks = []
    for index, played in enumerate(figure.played):
        if played.looks_at:
            end = FOREVER if played.overlay else played.end
            for frame in _distractions(figure.played, index) if played.overlay else ():
                if (end := min(end, frame)) <= after:
                    break
            if end > after:
                looks.append(Look(figure.name, played.looks_at, played.action, end))
    return looks


def _distractions(history: History, index: int) -> Iterator[int]:
    """A look lasts until another, or until the actor is told to do something else."""
    looking = history[index]
    for p in map(history.__getitem__, range(index + 1, len(history))):
        later = p.order.serial > looking.order.serial and p.start > looking.start
        if later and (isinstance(p.order.act, Attend) or not (p.overlay or _goes_with(p))):
            yield p.start


def _at(aim: Figure | np.ndarray | None) -> str | tuple[float, float, float] | None:
    if isinstance(aim, np.ndarray):
        x, y, z = aim.tolist()
        return x, y, z
    return aim.name if aim else None


def _face(figure: Figure, target: np.ndarray) -> None:
    if abs(on_floor(target) - figure.place) > 0.1:
        shuffle(figure, figure.place, heading_of(on_floor(target) - figure.place, figure.heading))


def _goes_with(played: Played) -> bool:
    return isinstance(played.order.act, Wait) or played.order.direction.link == "and"
