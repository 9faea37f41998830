"""Actions of two: they walk up to one another, and then act at the same time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...direction.acts import Perform
from ...maths.curves import heading_of, on_floor
from ...motion.clip import Clip
from ...verbs.verb import Verb
from ...world.level import Level
from ..aiming.spots import place_along, up_to, way_to
from ..aiming.surroundings import Surroundings
from ..aiming.which_hand import hand_for, handed, in_the_hand
from ..body.mixing import HEAD, HIPS, WRISTS, measures, sampled
from ..body.parts import Part
from ..body.timeline import Timeline, event_seconds
from ..moving.going import step_to
from ..moving.locomotion import turned_to
from ..moving.space import Space
from ..records.layers import layer_of
from ..records.orders import Layer, Order, Played
from ..records.props import Props
from ..tuning import PAIRING, SPACING, TIMING
from .outcome import Outcome
from .posture import in_posture
from .reach import carrying, enlisted, hands_busy, with_free

Two = tuple[Timeline, Timeline]  # whoever does it, and whoever it is done to


class Acted(NamedTuple):
    two: Two
    props: Props
    moment: int  # its most telling frame
    parts: Sequence[Part] = ()  # of which some may be layers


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
        if _has_to_rise(two, verb, index):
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
        if own and not verb.contact and verb.partner_clip and body.who.clip(verb.clip).kind == "layer":
            layer = Layer(verb.clip, begins, body.now)
        resolved = replace(
            own or order,
            act=replace(order.act, whom=partner, item=None, prop=False)
            if isinstance(order.act, Perform)
            else order.act,
        )
        played = Played(resolved, two[index].now, body.now, acted.moment, begins, enlisted=not own, partner=partner)
        over = [
            replace(played, start=part.start, acts=None, overlay=True, enlisted=True, layer=layer_of(part))
            for part in acted.parts[index : index + 1]
            if part.is_layer
        ]
        played = replace(played, layer=layer, ends=hands_busy(hand) if verb.contact else ())
        return Outcome(body, [*first[index], played, *over])

    return replace(outcome(0, order), props=acted.props, partner=outcome(1, theirs))


def _has_to_rise(two: Two, verb: Verb, index: int) -> bool:
    """Of two who sit too far apart, the one whose order it is does."""
    if not verb.anywhere:
        return True
    seated, gap = [not body.is_standing for body in two], abs(hips_of(two[0]) - hips_of(two[1]))
    is_far = gap > (PAIRING.from_a_seat if verb.contact else 2 * PAIRING.earshot) or abs(two[0].z - two[1].z) > 0.5
    if verb.contact and verb.contact.at != "palm" and not verb.hands_over and all(seated):
        is_far |= abs(_head_of(two[0]) - _head_of(two[1])) > 0.8 * PAIRING.from_a_seat and two[1].posture.stiff
    if verb.contact and verb.contact.at == "trunk":
        return not all(seated) or gap > 0.7 * PAIRING.from_a_seat
    comes = verb.hands_over or not verb.contact or verb.contact.at == "palm"  # Somebody on their feet comes over.
    return not index and (is_far if all(seated) else not comes and is_far)


def hips_of(body: Timeline) -> complex:
    return complex(on_floor(body.points(np.array([body.now + body.frames(1)]))[0, HIPS].mean(axis=0)))


def _head_of(body: Timeline) -> complex:
    return complex(on_floor(body.points(np.array([body.now + body.frames(1)]))[0, HEAD]))


def middle_of(body: Timeline) -> complex:
    """What another turns to: the head of somebody who lies."""
    return _head_of(body) if body.posture.stiff else hips_of(body)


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
    return (
        (0, 1)
        if verb.contact and verb.contact.at in ("grip", "palm")
        else (0,) * bool(verb.contact and verb.contact.hands)
    )


def clips_of(two: Two, verb: Verb, props: Props) -> tuple[Clip, Clip]:
    """A prop goes from the hand that it is in to one that is free."""
    if verb.effect in ("leads", "swaps"):
        return two[0].who.idle(), two[1].who.idle()
    own, theirs = two[0].who.clip(verb.aimed_clip or verb.clip), two[1].who.clip(verb.partner_clip or verb.clip)
    is_a_greeting = verb.teachable and not verb.hands_over  # A handshake is with the right hands.
    if verb.contact and verb.contact.at == "palm" and own.hand == theirs.hand == "right" and not is_a_greeting:
        hands = [hand_for(None, body.name, props) for body in two]
        return handed(own, hands[0]), handed(theirs, hands[1])
    if not verb.hands_over or (given := props.held_by(two[0].name)) is None:
        return own, theirs
    prop = given.motion.prop
    return handed(own, given.hand, prop), handed(theirs, hand_for(prop, two[1].name, props), prop)


def _approach(two: Two, verb: Verb, space: Space, props: Props) -> Two:
    """To talk, or to the distance at which the hands meet a chest."""
    own, contact, gap = clips_of(two, verb, props)[0], verb.contact, abs(two[1].spot - two[0].spot)
    if contact:
        seconds = event_seconds(own, contact.event)
        wrists, root = sampled(own, measures(own).points[:, WRISTS], seconds), sampled(own, own.root, seconds)
        apart = -wrists[:, 1].mean() - root[1] + PAIRING.chest * two[1].who.size
        return face_to_face(two, space, max(apart, PAIRING.nearest_push))
    if all(body.is_standing for body in two):
        return face_to_face(two, space, gap if PAIRING.talking / 1.5 < gap < PAIRING.earshot else PAIRING.talking)
    bodies = list(two)
    for at in (at for at in (0, 1) if two[at].is_standing):
        if gap > PAIRING.earshot:
            spot = up_to(two[1 - at], two[at], space.ground, two[at].place)
            bodies[at] = step_to(two[at], space.at(spot.place), spot.at, spot.facing or 0, two[1 - at].name)
        bodies[at] = turned_to(bodies[at], two[1 - at].spot)
    return bodies[0], bodies[1]


def _act(two: Two, verb: Verb, level: Level, props: Props) -> Acted:
    """With no contact, the two stay face to face for a while, or play their clips if those move the whole body."""
    begins, clips = two[0].now, clips_of(two, verb, props)
    if verb.contact is None and clips[0].kind == "layer":
        one, other = (body.waiting_until(begins + body.frames(TIMING.unended)) for body in two)
        return Acted((one, other), props, (begins + one.now) // 2)
    parts = in_unison(two, clips, (verb.event, verb.partner_event))
    (one, other), moment = (part.body for part in parts), parts[0].frame_of(verb.event)
    if verb.effect == "shoves":
        other, moment = shortened([other], level)[0], min(moment + one.frames(0.1), one.now)
    return Acted((one, other), props, moment, parts)


def in_unison(two: Two, clips: tuple[Clip, Clip], events: tuple[str, str]) -> list[Part]:
    """Plays both clips so that their events fall on one frame."""
    leads = [round(event_seconds(clip, event) * two[0].fps) for clip, event in zip(clips, events, strict=True)]
    return [Part.begun(b, clip, b.now + max(leads) - lead) for b, clip, lead in zip(two, clips, leads, strict=True)]


def shortened(bodies: Sequence[Timeline], level: Level) -> list[Timeline]:
    """Pushed or pulling toward an obstacle, they go only as far as there is room behind the first."""
    ways = [body.root.at(np.arange(body.last_strip.start, body.now + 1)) for body in bodies]
    for share in (1, 0.7, 0.4, 0.1):
        if level.is_clear(complex(on_floor(ways[0][0] + (ways[0][-1] - ways[0][0]) * share)), 0.45):
            break
    if share == 1:
        return [*bodies]
    return [
        body.cut(body.last_strip.start).playing(body.last_strip.clip, rows=(way[0] + (way - way[0]) * share)[1:])
        for body, way in zip(bodies, ways, strict=True)
    ]
