"""Actions of two: they walk up to one another, and then act at the same time."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...direction.acts import Perform
from ...maths.curves import heading_of
from ...motion.clip import Clip
from ...verbs.verb import Verb
from ...world.level import Level
from ..aiming.spots import place_along, way_to
from ..aiming.surroundings import Surroundings
from ..aiming.which_hand import hand_for, handed, in_the_hand
from ..body.hands import grip_in, reaching
from ..body.mixing import GRIP, PALM, WRISTS, measures, sampled
from ..body.timeline import Timeline, event_seconds
from ..moving.going import step_to
from ..moving.locomotion import turned_to
from ..moving.space import Space
from ..records.orders import Layer, Order, Played
from ..records.props import Handling, Props, with_hold
from ..tuning import PAIRING, REACHING, SPACING, TIMING
from .outcome import Outcome
from .posture import in_posture
from .reach import carrying, enlisted, hands_busy, with_free

_MEETING_POINTS = {"grip": GRIP, "palm": PALM}
Two = tuple[Timeline, Timeline]  # whoever does it, and whoever it is done to


class Acted(NamedTuple):
    two: Two
    props: Props
    moment: int  # its most telling frame


# Brings two to where they can do it; and does it, from a frame on which both are ready.
Approach = Callable[[Two, Verb, Space, Props], Two]
Action = Callable[[Two, Verb, Level, Props], Acted]


def pair(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    return together(two, order, theirs, around, _approach, _act)


def together(
    two: Two, order: Order, theirs: Order | None, around: Surroundings, approach: Approach, action: Action
) -> Outcome:
    """`theirs` is the partner's own order for it, if they were given one."""
    verb, props = order.verb, around.props
    assert verb
    if verb.hands_over and theirs and props.held_by(two[1].name) and not props.held_by(two[0].name):
        turned = together((two[1], two[0]), theirs, order, around, approach, action)
        assert turned.partner
        return replace(turned.partner, props=turned.props, partner=replace(turned, props=None, partner=None))
    given, bodies, first = props.held_by(two[0].name), list(two), tuple[list[Played], ...](([], []))
    for index in (0, 1):
        bodies[index] = in_posture(bodies[index], around.space, verb.starts_in)
        if abs(bodies[1].spot - bodies[0].spot) < PAIRING.earshot or verb.hands_over:
            bodies[index] = bodies[index].halted()
    for index in _needing_a_free_hand(verb, bool(props.held_by(two[0].name))):
        here = replace(around, space=_with_both(around.space, bodies), props=props)
        freed = enlisted(with_free(clips_of(two, verb, props)[index].hand, bodies[index], order, here))
        bodies[index], props = freed.body, (freed.props or props).meaning(given.name if given else "")
        first[index].extend(freed.played)
    one, other = (
        body.ready() for body in approach((bodies[0], bodies[1]), verb, _with_both(around.space, bodies), props)
    )
    begins = max(one.now, other.now)
    acted = action((one.waiting_until(begins), other.waiting_until(begins)), verb, around.at(one.place).level, props)

    def outcome(index: int, own: Order | None) -> Outcome:
        body, partner = acted.two[index], two[1 - index].name
        hand = clips_of(two, verb, props)[index].hand
        held = in_the_hand(hand, body.name, acted.props)
        layer = carrying(body, held[0]) if verb.contact and held else None
        if own and not verb.contact and body.who.clip(verb.clip).kind == "layer":
            layer = Layer(verb.clip, begins, body.now)
        resolved = replace(own or order, act=Perform(verb.name, partner))
        played = Played(resolved, two[index].now, body.now, acted.moment, begins, enlisted=not own, partner=partner)
        return Outcome(
            body, [*first[index], replace(played, layer=layer, ends=hands_busy(hand) if verb.contact else ())]
        )

    return replace(outcome(0, order), props=acted.props, partner=outcome(1, theirs))


def face_to_face(two: Two, space: Space, apart: float) -> Two:
    """As near half-way between them as there is room."""
    one, other = two
    if apart == abs(other.spot - one.spot) and abs(other.z - one.z) < SPACING.storey:
        one = turned_to(one, other.spot)
        return one, turned_to(other, one.spot)
    line, everyone = way_to(other, one, space.ground, one.place), space
    for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.15, 0.85, *(() if space.ground.is_bare else (0.05, 0.95, 0.5))):
        space = everyone.at(place_along(line, line.length * share, space.ground, one.place))
        bystanders = [each.spot for each in space.others(one) if each.name != other.name]
        near, far = (complex(*line.interpolate(max(line.length * share + s * apart / 2, 0)).coords[0]) for s in (-1, 1))
        toward = (far - near) / abs(far - near) if abs(far - near) > 1e-6 else 1
        spots = (near + far) / 2 + toward * apart / 2 * np.array([-1, 1])
        if (
            not space.level.crowded(np.linspace(spots[0], spots[1], 9), 0.15).any()
            and not space.level.crowded(spots, PAIRING.from_set).any()
            and all(abs(spots - each).min() > PAIRING.from_bystanders for each in bystanders)
        ):
            break
    one = step_to(one, space, spots[0], heading_of(toward), meeting=other.name)
    return one, step_to(other, space.with_body(one), spots[1], heading_of(-toward), meeting=one.name)


def _with_both(space: Space, bodies: list[Timeline]) -> Space:
    return space.with_body(bodies[0]).with_body(bodies[1])


def _needing_a_free_hand(verb: Verb, has_something: bool) -> tuple[int, ...]:
    if verb.hands_over:
        return (1,) if has_something else ()
    return (0, 1) if verb.contact and verb.contact.at != "chest" else ()


def clips_of(two: Two, verb: Verb, props: Props) -> tuple[Clip, Clip]:
    """A prop goes from the hand that it is in to one that is free."""
    own, theirs = two[0].who.clip(verb.clip), two[1].who.clip(verb.partner_clip or verb.clip)
    if not verb.hands_over or (given := props.held_by(two[0].name)) is None:
        return own, theirs
    prop = given.motion.prop
    return handed(own, given.hand, prop), handed(theirs, hand_for(prop, two[1].name, props), prop)


def _approach(two: Two, verb: Verb, space: Space, props: Props) -> Two:
    """To the distance at which the clips touch."""
    (own, theirs), contact, gap = clips_of(two, verb, props), verb.contact, abs(two[1].spot - two[0].spot)
    if contact is None:
        apart = gap if PAIRING.talking / 1.5 < gap < PAIRING.earshot else PAIRING.talking
    elif contact.at == "chest":
        seconds = event_seconds(own, contact.event)
        wrists, root = sampled(own, measures(own).points[:, WRISTS], seconds), sampled(own, own.root, seconds)
        apart = max(-wrists[:, 1].mean() - root[1] + PAIRING.chest * two[1].who.size, PAIRING.nearest_push)
    else:
        point = _MEETING_POINTS[contact.at]
        reaches = -grip_in(own, contact.event, point)[1] - grip_in(theirs, verb.partner_event, point)[1]
        apart = max(reaches, PAIRING.nearest_hands)
    return face_to_face(two, space, apart)


def _act(two: Two, verb: Verb, level: Level, props: Props) -> Acted:
    """With no contact, the two stay face to face for a while, or play their clips if those move the whole body."""
    begins, contact, clips = two[0].now, verb.contact, clips_of(two, verb, props)
    if contact is None and clips[0].kind == "layer":
        one, other = (body.waiting_until(begins + body.frames(TIMING.unended)) for body in two)
        return Acted((one, other), props, (begins + one.now) // 2)
    one, other = _in_unison(two, clips, (verb.event, verb.partner_event))
    first = one.frame_of(verb.event)
    last = max(one.frame_of(contact.until), first) if contact and contact.until else first
    moment, closing = (first + last) // 2, one.frames(REACHING.grip)
    if contact and contact.at in _MEETING_POINTS:
        held = (first, last) if contact.until else (first - closing, last + closing)
        one, other = _hands_joined((one, other), *held, _MEETING_POINTS[contact.at])
    if verb.effect == "shoves":
        other, moment = _staggered(other, level), min(first + one.frames(0.1), one.now)
    elif verb.effect == "gives" and (given := props.held_by(one.name)):
        # One hold is whole at every moment, so the order of the two constraints does not matter.
        motion = with_hold(given.motion, other.name, first - closing, closing, taking=clips[1].hand)
        motion = with_hold(motion, one.name, first, closing, taking=None)
        began = min(one.last_strip.start, other.last_strip.start)
        props = props.after(Handling(motion, other.name, (one.name, other.name), began, first + closing, clips[1].hand))
    elif verb.effect == "gives":
        one = one.noting(f"{one.name} has nothing to {verb.name}, and mimes it.")
    return Acted((one, other), props, moment)


def _in_unison(two: Two, clips: tuple[Clip, Clip], events: tuple[str, str]) -> Two:
    """Plays both clips so that their events fall on one frame."""
    leads = [round(event_seconds(clip, event) * two[0].fps) for clip, event in zip(clips, events, strict=True)]
    one, other = (
        body.waiting_until(body.now + max(leads) - lead).playing(clip)
        for body, clip, lead in zip(two, clips, leads, strict=True)
    )
    return one, other


def _hands_joined(two: Two, first: int, last: int, point: int) -> Two:
    frames = np.arange(first, last + 1)
    halfway = (two[1].points(frames)[:, point] - two[0].points(frames)[:, point]) / 2
    return reaching(two[0], first, last, halfway), reaching(two[1], first, last, -halfway)


def _staggered(body: Timeline, level: Level) -> Timeline:
    """Pushed toward an obstacle, they go only as far as there is room."""
    strip = body.last_strip
    rows = body.root.at(np.arange(strip.start, body.now + 1))
    for share in (1, 0.7, 0.4, 0.1):
        shortened = rows[0] + (rows - rows[0]) * share
        if level.is_clear(complex(*shortened[-1, :2]), 0.45):
            break
    return body if share == 1 else body.cut(strip.start).playing(strip.clip, rows=shortened[1:])
