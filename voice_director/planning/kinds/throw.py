"""Throwing: ahead, to a mark or a thing, or to somebody who catches."""

import numpy as np
import shapely

from ...maths.curves import ahead, on_floor
from ...motion.clip import Clip
from ...verbs.verb import Verb
from ...world.level import Level
from ...world.pieces.things import top_of
from ...world.scenery import Thing
from ..aiming.flights import arc, flight_between, flight_to_rest
from ..aiming.resting_places import spot_on
from ..aiming.surroundings import Surroundings
from ..aiming.targets import aim_of, named, point_of
from ..aiming.which_hand import handed
from ..body.hands import grip_on
from ..body.timeline import Timeline, event_seconds
from ..moving.locomotion import turned_to
from ..moving.making_room import with_room_for
from ..moving.space import Space
from ..records.orders import Order, Played
from ..records.props import Handling, Props, with_hold, with_path
from ..tuning import REACHING, THROWING
from .outcome import Outcome
from .pair import Acted, Two, clips_of, face_to_face, together
from .posture import in_posture
from .reach import hands_busy


def throw(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    verb, start, props = order.verb, body.now, around.props
    assert verb
    body, goal = _goal(in_posture(body, around.space, verb.starts_in).halted(), order, around)
    body = turned_to(body, goal)
    clip = _clip_for(body, verb, abs(goal - body.spot), props.held_by(body.name))
    body = with_room_for(body, around.space, clip).playing(clip)
    began, release = body.last_strip.start, body.frame_of(verb.event)
    if held := props.held_by(body.name):
        lands_on = _level_of(goal, body, order, around)
        path, short = flight_to_rest(grip_on(body, release), goal, held.motion.prop.radius, lands_on, body.who)
        body = body.noting(f"Something is in the way, so {body.name}'s throw falls short." if short else None)
        motion = with_hold(with_path(held.motion, release, path), body.name, release, 1, taking=None)
        props = props.after(Handling(motion, None, (body.name,), began, release + len(path)))
    else:
        body = _miming(body, verb)
    moment = min(release + body.frames(0.1), body.now)
    return Outcome(body, [Played(order, start, body.now, moment, began, ends=hands_busy(clip.hand))], props)


def throw_to(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    return together(two, order, theirs, around, _within_range, _throw_and_catch)


def _within_range(two: Two, verb: Verb, space: Space, props: Props) -> Two:
    (thrower, catcher), (nearest, furthest) = two, THROWING.to_catcher
    if flight_between(thrower.place, catcher.place, space.level, thrower.who):
        return face_to_face(two, space, min(max(abs(catcher.spot - thrower.spot), nearest), furthest))
    note = f"Something is between them, so {thrower.name} and {catcher.name} come nearer."
    return face_to_face((thrower.noting(note), catcher), space, nearest)


def _throw_and_catch(two: Two, verb: Verb, level: Level, props: Props) -> Acted:
    thrower, catcher = two
    held = props.held_by(thrower.name)
    clips = _clip_for(thrower, verb, abs(catcher.spot - thrower.spot), held), clips_of(two, verb, props)[1]
    events = verb.event, verb.partner_event
    release, catch = (round(event_seconds(*each) * thrower.fps) for each in zip(clips, events, strict=True))
    count = flight_between(thrower.place, catcher.place, level, thrower.who) or thrower.frames(0.6)
    thrower = thrower.waiting_until(thrower.now + max(catch - release - count, 0))
    catcher = catcher.waiting_until(thrower.now + release + count - catch).playing(clips[1])
    thrower = thrower.playing(clips[0])
    release, catch = thrower.frame_of(events[0]), catcher.frame_of(events[1])
    if held:
        path = arc(grip_on(thrower, release), grip_on(catcher, catch), catch - release, thrower.fps)
        motion = with_hold(with_path(held.motion, release, path), thrower.name, release, 1, taking=None)
        motion = with_hold(motion, catcher.name, catch - 1, 1, taking=clips[1].hand)
        began = min(thrower.last_strip.start, catcher.last_strip.start)
        props = props.after(Handling(motion, catcher.name, (thrower.name, catcher.name), began, catch, clips[1].hand))
    else:
        thrower = _miming(thrower, verb)
    return Acted((thrower, catcher), props, (release + catch) // 2)


def _clip_for(body: Timeline, verb: Verb, distance: float, held: Handling | None) -> Clip:
    """The last of the verb's is for a short way."""
    is_underarm = distance < THROWING.underarm or (held and held.hand == "both")
    clip = body.who.clip(verb.clips[-1] if verb.clips and is_underarm else verb.clip)
    return handed(clip, held.hand, held.motion.prop) if held else clip


def _miming(body: Timeline, verb: Verb) -> Timeline:
    return body.noting(f"{body.name} has nothing to {verb.name}, and mimes it.")


def _level_of(goal: complex, body: Timeline, order: Order, around: Surroundings) -> Level:
    aim = aim_of(body, order, around)
    z = body.z if aim is None else aim.z if isinstance(aim, Timeline) else aim[2]
    return around.beside(around.space.ground.standing((goal.real, goal.imag), z), body.place).level


def _goal(body: Timeline, order: Order, around: Surroundings) -> tuple[Timeline, complex]:
    level = around.level
    thing = named(order.thing, body, level, around.props) if order.thing else None
    level = around.beside(thing, body.place).level if thing else level
    if isinstance(thing, Thing) and top_of(thing, level.z, REACHING.highest_surface):
        return body, spot_on(thing, body.spot, level, around.props)
    if (aim := aim_of(body, order, around)) is not None:
        goal = complex(on_floor(point_of(aim, body.now)))
        return body, goal if abs(goal - body.spot) > 0.1 else body.spot + ahead(body.heading)
    others = [shapely.Point(other.root.at(body.now + body.frames(1))[:2]) for other in around.space.others(body)]
    for turn in (0, 0.8, -0.8, 1.6, -1.6):
        near = body.spot + ahead(body.heading + turn) * np.array([0.3, 2.5])
        if all(shapely.linestrings(near.real, near.imag).distance(other) > 0.6 for other in others):
            body = body.noting(f"Somebody is in the way, so {body.name} turns aside to throw." if turn else None)
            return body, complex(body.spot + THROWING.usual * ahead(body.heading + turn))
    return body, complex(body.spot + THROWING.usual * ahead(body.heading))
