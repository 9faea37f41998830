"""Facing, looking and pointing."""

import numpy as np

from ...direction.acts import Attend
from ...maths.curves import ahead, heading_of, on_floor
from ...motion.skeleton import INDEX
from ...verbs.records import verb_named
from ...world.scenery import Point
from ..aiming.surroundings import Surroundings
from ..aiming.targets import aim_of, point_of
from ..body.hands import reaching
from ..body.mixing import WRISTS
from ..body.timeline import Timeline
from ..moving.locomotion import turned_to
from ..moving.making_room import with_room_for
from ..records.orders import EVERY_GESTURE, Order, Played
from ..tuning import LOOKING, TIMING
from .outcome import Outcome
from .posture import in_posture


def attend(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """Facing and pointing. Somebody who is not on their feet only looks."""
    assert isinstance(order.act, Attend)
    start = body.now
    if order.act.how == "face" and not body.is_standing:
        body = body.noting(f"{body.name} is {body.posture.name}, and turns only their head.")
        body = body.waiting_until(start + body.frames(TIMING.look))
        return Outcome(body, [look(body, order, around, start)])
    body = in_posture(body, around.space).halted()
    if (aim := aim_of(body, order, around)) is None:
        target = np.array([(spot := body.spot + 9 * ahead(body.heading)).real, spot.imag, body.z + 1.4])
    else:
        target = point_of(aim, body.now + body.frames(1))
    body = _facing(body, target)
    if order.act.how == "face":
        return Outcome(body, [Played(order, start, max(body.now, start + 1), body.now)])
    verb = verb_named(order.act.how)
    assert verb.contact and verb.contact.until
    clip = body.who.clip(verb.clip)
    body = with_room_for(body, around.space, clip).playing(clip)
    raised, lowered = body.frame_of(verb.contact.event), body.frame_of(verb.contact.until)
    body = reaching(body, raised, max(lowered, raised), _shift_to_point(body, raised, target))
    moment, began = (raised + lowered) // 2, body.last_strip.start
    return Outcome(body, [Played(order, start, body.now, moment, began, looks_at=_at(aim), ends=(EVERY_GESTURE,))])


def look(body: Timeline, order: Order, around: Surroundings, frame: int) -> Played:
    at, end = _at(aim_of(body, order, around)), frame + body.frames(TIMING.look)
    return Played(order, frame, end, frame + body.frames(1), overlay=True, looks_at=at)


def turned_to_see(body: Timeline, order: Order, around: Surroundings) -> Timeline:
    """Somebody standing turns round for what is behind them."""
    if body.is_standing and (aim := aim_of(body, order, around)) is not None:
        target = point_of(aim, body.now)
        if abs(heading_of(on_floor(target) - body.spot, body.heading) - body.heading) > LOOKING.over_the_shoulder:
            return _facing(body, target)
    return body


def _shift_to_point(body: Timeline, frame: int, target: np.ndarray) -> np.ndarray:
    """At full stretch, since IK may bend a nearly straight elbow the wrong way."""
    wrist = body.points(np.array([frame]))[0, WRISTS][1]
    socket, hand = body.who.body.rest[[INDEX["RightArm"], INDEX["RightHand"]]]
    back = -ahead(body.heading) * 0.97 * np.linalg.norm(hand - socket)
    shoulder = np.array([wrist[0] + back.real, wrist[1] + back.imag, body.z + socket[2]])
    along = (target - shoulder) / (np.linalg.norm(target - shoulder) + 1e-9)
    return shoulder + along * 1.01 * np.linalg.norm(wrist - shoulder) - wrist


def _at(aim: Timeline | np.ndarray | None) -> str | Point | None:
    if isinstance(aim, np.ndarray):
        x, y, z = aim.tolist()
        return x, y, z
    return aim.name if aim else None


def _facing(body: Timeline, target: np.ndarray) -> Timeline:
    return turned_to(body, on_floor(target)) if abs(on_floor(target) - body.spot) > 0.1 else body
