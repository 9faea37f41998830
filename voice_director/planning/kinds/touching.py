"""Two who touch, whatever their heights and however they sit. Whoever stands comes over, and may bend."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...maths.curves import ahead, heading_of, on_floor
from ...motion.clip import Clip
from ...motion.library.handedness import left_handed
from ...motion.library.layering import inclined, lingering
from ...verbs.verb import Contact, Verb
from ...world.level import Level
from ..aiming.body_spots import spot_on_body
from ..aiming.surroundings import Surroundings
from ..body.mixing import HANDS
from ..body.parts import Part, Pose, in_world, laid_over, pose_at
from ..body.timeline import event_seconds
from ..moving.going import step_to
from ..moving.space import Space
from ..records.orders import Order
from ..records.props import Handling, Props, with_hold
from ..tuning import PAIRING, REACHING
from .outcome import Outcome
from .pair import Acted, Two, clips_of, face_to_face, hips_of, in_unison, middle_of, shortened, together
from .posture import in_posture

_KNEELING, _KNEELS = "kneeling", "kneel from standing"
_JOINED = ("grip", "palm")
_STOOPS = np.radians([0, 8, 16, 24, 32, 42, 52, 64, 78, 92, 106, 120])
_AROUND = np.radians([0, 30, -30, 60, -60, 90, -90, 125, -125, 180])


def touch(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    return together(two, order, theirs, around, _approach, partial(_act, seconds=getattr(order.act, "seconds", None)))


class _Meeting:
    """How each plays their clip, so that the two points which are to meet can."""

    def __init__(self, two: Two, verb: Verb, props: Props, coming: int | None = None) -> None:
        """`coming` is whichever has knelt, but has yet to come near."""
        assert verb.contact
        self.two, self.contact, self.events = two, verb.contact, (verb.event, verb.partner_event)
        self.plain = [laid_over(*each) for each in zip(two, clips_of(two, verb, props), strict=True)]
        self.twists = [0.0 if body.is_standing or at == coming else self._bearing(at) for at, body in enumerate(two)]
        if self.twists[0] > 0.4 and self.contact.at == "spot":  # by the nearer hand
            self.plain[0] = laid_over(two[0], left_handed(clips_of(two, verb, props)[0]))
        self.stoops = [0.0, 0.0]
        slack = PAIRING.slack.get(self.contact.at, PAIRING.slack["palm"]) * two[0].who.size
        shares = np.array([not two[0].posture.stiff, self.contact.at != "spot" and not two[1].posture.stiff])
        if coming is None and not any(body.is_standing for body in two):
            gaps = np.array([self.gap(each * shares) for each in _STOOPS[: 6 if shares.all() else None]])
            self.stoops = (_STOOPS[np.maximum(gaps, slack).argmin()] * shares).tolist()
            return
        heights = [self.point(at)[2] + two[at].z for at in (0, 1)]
        higher = int(heights[1] > heights[0])
        if (
            (two[higher].is_standing or higher == coming)
            and shares[higher]
            and heights[higher] - heights[1 - higher] > slack
        ):
            stoops = _STOOPS[: 9 if two[higher].is_standing else None]
            lowered = [self.point(higher, stoop)[2] + two[higher].z for stoop in stoops]
            wanted = heights[1 - higher] + slack
            self.stoops[higher] = round(float(np.interp(-wanted, -np.minimum.accumulate(lowered), stoops)), 2)

    def clip(self, at: int, stoop: float | None = None, twist: float | None = None) -> Clip:
        plain, stoop = self.plain[at], self.stoops[at] if stoop is None else stoop
        twist = (self.twists[at] if twist is None else twist) * (not self.two[at].posture.stiff)
        twist = float(np.clip(twist * (0.4 if at and self.contact.at == "spot" else 1), -PAIRING.twist, PAIRING.twist))
        since = event_seconds(plain, self.events[at])
        until = since + event_seconds(self.plain[0], self.contact.until or self.events[0]) - self._lead
        return inclined(plain, stoop, round(twist, 1), since, until) if stoop or twist else plain

    def point(self, at: int, stoop: float | None = None, twist: float | None = None, side: int = 0) -> np.ndarray:
        """In their root's space. `side` is that of the partner which is touched."""
        clip = self.clip(at, stoop, twist)
        return self.point_in(at, pose_at(clip, self.events[at]), side)[0]

    def point_in(self, at: int, pose: Pose, side: int = 0) -> np.ndarray:
        clip, name = self.plain[at], self.contact.at
        if name == "spot" and at:
            return spot_on_body(clip.body, pose, self.contact.hands[1], side)
        hands = (spot_on_body(clip.body, pose, "palm" if name == "spot" else name, each) for each in HANDS[clip.hand])
        return np.mean([*hands], axis=0)

    @property
    def _lead(self) -> float:
        return event_seconds(self.plain[0], self.events[0])

    def _bearing(self, at: int) -> float:
        own, other = self.two[at], self.two[1 - at]
        return heading_of(middle_of(other) - hips_of(own), own.heading) - own.heading

    def gap(self, stoops: Sequence[float] | np.ndarray) -> float:
        poses = [
            in_world(pose_at(self.clip(at, stoops[at]), self.events[at]), body.root.final, body.z)
            for at, body in enumerate(self.two)
        ]
        gaps = (self.point_in(0, poses[0]) - self.point_in(1, poses[1], side) for side in (0, 1))
        return float(min(map(np.linalg.norm, gaps)))


def _approach(two: Two, verb: Verb, space: Space, props: Props) -> Two:
    meeting, standing = _Meeting(two, verb, props), [at for at in (0, 1) if two[at].is_standing]
    if len(standing) == 2:
        least = PAIRING.nearest_hands if meeting.contact.at in _JOINED else PAIRING.nearest_trunks
        return face_to_face(two, space, max(-meeting.point(0)[1] - meeting.point(1)[1], least))
    if not standing:
        return two
    moves, stays = standing[0], 1 - standing[0]
    mover, other, space = two[moves], two[stays], space.at(two[stays].place)
    turn, reach, options = np.exp(1j * other.heading), on_floor(meeting.point(moves)), []
    is_low = meeting.point(stays)[2] + other.z - mover.z < PAIRING.kneeling_to * mover.who.size and other.posture.stiff
    if is_low:
        knelt = in_posture(mover, space, (_KNEELING,), quietly=True)
        meeting = _Meeting((other, knelt) if moves else (knelt, other), verb, props, moves)
        reach = on_floor(meeting.point(moves)) + on_floor(mover.who.clip(_KNEELS).root[-1])
    joints = other.spot + turn * on_floor(pose_at(meeting.plain[stays], meeting.events[stays])[0][0])
    for angle in _AROUND if (meeting.contact.at == "spot" and stays) or other.posture.stiff else _AROUND[:7]:
        facing = other.heading + angle + np.pi
        point = other.spot + turn * on_floor(meeting.point(stays, twist=angle, side=int(angle < 0)))
        for back in (0, 0.1, 0.2, 0.35):
            spot = point - reach * np.exp(1j * facing) - back * ahead(facing)
            unfit = abs(spot + 0.08 * ahead(facing) - joints).min() < 0.3 or not space.level.is_clear(spot, 0.24)
            unfit = unfit or space.level.is_walled_off(spot, other.spot)
            options.append((50 * unfit + 12 * back + 0.5 * abs(angle) + 0.3 * abs(spot - mover.spot), spot, facing))
    _, spot, facing = min(options, key=lambda option: option[0])
    mover = step_to(mover, space, complex(spot), facing, meeting=other.name)
    if is_low:
        mover = mover.playing(mover.who.clip(_KNEELS), posture=_KNEELING).resting()
    return (other, mover) if moves else (mover, other)


def _act(two: Two, verb: Verb, level: Level, props: Props, seconds: float | None) -> Acted:
    meeting, contact = _Meeting(two, verb, props), verb.contact
    assert contact
    clips = meeting.clip(0), meeting.clip(1)
    if seconds and contact.until and not verb.effect:
        own = event_seconds(clips[0], contact.until) - event_seconds(clips[0], verb.event)
        one_held, other_held = (lingering(c, e, own, seconds) for c, e in zip(clips, meeting.events, strict=True))
        clips = one_held, other_held
    if contact.at == "lips" and meeting.gap(meeting.stoops) > PAIRING.missed:
        two = two[0].noting(f"{two[0].name} cannot quite reach {two[1].name} there."), two[1]
    parts = in_unison(two, clips, meeting.events)
    if verb.effect == "pulls":
        bodies = shortened([part.body for part in parts], level)
        parts = [replace(part, body=body) for part, body in zip(parts, bodies, strict=True)]
    first, closing = parts[0].frame_of(verb.event), two[0].frames(REACHING.grip)
    last = max(parts[0].frame_of(contact.until), first) if contact.until else first
    if contact.at in _JOINED:
        span = (first, last) if contact.until else (first - closing, last + closing)
        frames = np.arange(span[0], span[1] + 1)
        half = (meeting.point_in(1, parts[1].pose(frames)) - meeting.point_in(0, parts[0].pose(frames))) / 2
        for at, sign in enumerate((1, -1)):
            for hand in HANDS[parts[at].clip.hand]:
                parts[at] = parts[at].sending(hand, *span, sign * half)
    for at in (0, 1) if verb.partner_clip == verb.clip else (0,):
        parts[at] = _hands_on(parts[at], parts[1 - at], contact, first, last)
    one, other = (part.body for part in parts)
    if verb.effect == "gives" and (given := props.held_by(one.name)):
        # One hold is whole at every moment, so the order of the two constraints does not matter.
        into, began = parts[1].clip.hand, min(part.start for part in parts)
        motion = with_hold(given.motion, other.name, first - closing, closing, taking=into)
        motion = with_hold(motion, one.name, first, closing, taking=None)
        props = props.after(Handling(motion, other.name, (one.name, other.name), began, first + closing, into))
    elif verb.effect == "gives":
        one = one.noting(f"{one.name} has nothing to {verb.name}, and mimes it.")
    return Acted((one, other), props, (first + last) // 2, parts)


def _hands_on(part: Part, other: Part, contact: Contact, first: int, last: int) -> Part:
    """Each hand goes to its spot, on whichever side of the other is nearer. It keeps whatever movement it has there."""
    frames, size = np.arange(first, last + 1), part.body.who.size
    own, theirs = part.pose(frames[:1]), other.pose(frames)
    for hand, name in enumerate(contact.hands[:: -1 if part.clip.hand == "left" else 1]):
        if name != "none":
            palm = spot_on_body(part.clip.body, own, "palm", hand)
            sides = (spot_on_body(other.clip.body, theirs, name, side) - palm for side in (0, 1))
            shift = min(sides, key=lambda each: float(np.linalg.norm(each[0])))
            if np.linalg.norm(shift[0]) < PAIRING.furthest_shift * size:
                part = part.sending(hand, first, last, shift)
    return part
