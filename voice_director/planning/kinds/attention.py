"""Facing, looking and pointing."""

import numpy as np

from ...direction.acts import Attend
from ...maths import rotation
from ...maths.curves import ahead, heading_of, on_floor
from ...motion.library.layering import inclined
from ...motion.skeleton import both
from ...verbs.records import verb_named
from ...world.scenery import Point
from ..aiming.surroundings import Surroundings
from ..aiming.targets import aim_of, point_of
from ..aiming.which_hand import hand_for, handed
from ..body.parts import Part, laid_over
from ..body.timeline import Timeline, event_seconds
from ..moving.locomotion import turned_to
from ..moving.making_room import with_room_for
from ..records.layers import layer_of
from ..records.orders import EVERY_GESTURE, Order, Played
from ..tuning import LOOKING, PAIRING, TIMING
from .outcome import Outcome


def attend(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """Facing and pointing. Somebody who is not on their feet does not get up for either."""
    assert isinstance(order.act, Attend)
    start = body.now
    if order.act.how == "face" and not body.is_standing:
        body = body.noting(f"{body.name} is {body.posture.name}, and turns only their head.")
        body = body.waiting_until(start + body.frames(TIMING.look))
        return Outcome(body, [look(body, order, around, start)])
    body = body.halted()
    if (aim := aim_of(body, order, around)) is None:
        target = np.array([(spot := body.spot + 9 * ahead(body.heading)).real, spot.imag, body.z + 1.4])
    else:
        target = point_of(aim, body.now + body.frames(1))
    body = _facing(body, target) if body.is_standing else body
    if order.act.how == "face":
        return Outcome(body, [Played(order, start, max(body.now, start + 1), body.now)])
    verb = verb_named(order.act.how)
    assert verb.contact and verb.contact.until
    bearing = heading_of(on_floor(target) - body.spot, body.heading) - body.heading
    hand = hand_for(None, body.name, around.props) if body.is_standing or bearing < 0.5 else "left"
    clip = laid_over(body, handed(body.who.clip(verb.clip), hand))
    if body.is_standing:
        body = with_room_for(body, around.space, clip)
    elif not body.posture.stiff:
        twist = round(float(np.clip(0.7 * bearing, -PAIRING.twist, PAIRING.twist)), 1)
        clip = inclined(clip, 0, twist, *(event_seconds(clip, each) for each in (verb.event, verb.contact.until)))
    part = Part.begun(body, clip)
    raised, lowered = part.frame_of(verb.event), max(part.frame_of(verb.contact.until), part.frame_of(verb.event))
    side = int(hand == "right")
    body = part.sending(side, raised, lowered, _shift_to_point(part, side, raised, target)).body
    layer, ends = (layer_of(part) if part.is_layer else None), (EVERY_GESTURE,)
    played = Played(
        order, start, body.now, (raised + lowered) // 2, part.start, looks_at=at_of(aim), layer=layer, ends=ends
    )
    return Outcome(body, [played])


def look(body: Timeline, order: Order, around: Surroundings, frame: int) -> Played:
    at, end = at_of(aim_of(body, order, around)), frame + body.frames(TIMING.look)
    return Played(order, frame, end, frame + body.frames(1), overlay=True, looks_at=at)


def turned_to_see(
    body: Timeline, order: Order, around: Surroundings, widest: float = LOOKING.over_the_shoulder
) -> Timeline:
    """Somebody standing turns round for what is behind them."""
    if body.is_standing and (aim := aim_of(body, order, around)) is not None:
        target = point_of(aim, body.now)
        if abs(heading_of(on_floor(target) - body.spot, body.heading) - body.heading) > widest:
            return _facing(body, target)
    return body


def _shift_to_point(part: Part, side: int, frame: int, target: np.ndarray) -> np.ndarray:
    """At full stretch, since IK may bend a nearly straight elbow the wrong way."""
    shoulder, wrist = part.pose(np.array([frame]))[0][0, [both("Arm")[side], both("Hand")[side]]]
    return shoulder + rotation.unit(target - shoulder) * 1.01 * part.body.who.arm - wrist


def at_of(aim: Timeline | np.ndarray | None) -> str | Point | None:
    if isinstance(aim, np.ndarray):
        x, y, z = aim.tolist()
        return x, y, z
    return aim.name if aim else None


def _facing(body: Timeline, target: np.ndarray) -> Timeline:
    return turned_to(body, on_floor(target)) if abs(on_floor(target) - body.spot) > 0.1 else body
