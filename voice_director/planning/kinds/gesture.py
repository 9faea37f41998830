"""Gestures of the whole body, on the spot or on the move. Those of some joints only are in `overlays`."""

from dataclasses import replace

import numpy as np

from ...maths.curves import ahead
from ...motion.clip import Clip
from ...plan.plan import Strip
from ...world.clearance import CLEARANCE
from ...world.place import Place
from ..aiming.end_times import told_end
from ..aiming.surroundings import Surroundings
from ..body.gait import Cruise
from ..body.mixing import WRISTS, measures
from ..body.timeline import Timeline
from ..moving.cruising import keep_going
from ..moving.going import go
from ..moving.leaping import leap
from ..moving.making_room import with_room_for
from ..moving.space import Space
from ..records.orders import EVERY_GESTURE, Order, Played
from ..tuning import SPACING, TIMING
from .attention import turned_to_see
from .layered_clips import variation_of
from .outcome import Outcome
from .posture import in_posture


def gesture(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """One that has a clip for travelling does not end a gait, which goes on after it."""
    verb, aim, space = order.verb, body.cruise, around.space
    assert verb
    if not (verb.travelling_clip and aim and aim.gait):
        return _on_the_spot(body, order, around, verb.clip)
    if in_stride := _in_stride(body, order, space, aim, body.who.clip(verb.travelling_clip)):
        return in_stride
    done = _on_the_spot(body, order, around, verb.travelling_clip if _has_room_ahead(body, space) else verb.clip)
    body = done.body if order.live else keep_going(done.body, space, aim, done.body.now + body.frames(TIMING.resumed))
    played = replace(done.played[0], order=replace(order, cruise=aim), end=body.now, ends=())
    return Outcome(body.cruising(aim), [played])


def _on_the_spot(body: Timeline, order: Order, around: Surroundings, name: str) -> Outcome:
    """Told how long to take, it is played faster or slower, and more than once if need be."""
    assert order.verb
    start, body = body.now, in_posture(body, around.space, order.verb.starts_in)
    if order.names_actor or order.thing:
        body = turned_to_see(body, order, around, widest=0.3)
    clip = body.who.clip(name, order.manner, 0 if order.verb.hops else variation_of(body, order, around))
    end = told_end(body, order, around, body.now)
    seconds = None if end is None else max(end - body.now, 1) / body.fps
    if clip.loops and not order.verb.travelling_clip:
        body = _cycled(body, around.space, clip, seconds or TIMING.unended)
        order = replace(order, until=end)
        return Outcome(body, [Played(order, start, body.now, (start + body.now) // 2, start, ends=(EVERY_GESTURE,))])
    times = max(round(seconds / clip.duration), 1) if seconds else 1
    rate = np.clip(times * clip.duration / (seconds + TIMING.blend * times), *TIMING.gesture_rates) if seconds else 1
    body = with_room_for(body, around.space, clip) if body.is_standing else body
    body = body.playing(clip, float(rate))
    first = body.last_strip
    for _ in range(times - 1):
        body = body.playing(clip, first.rate)
    moment = min(_fullest(first, body.fps), body.now)
    return Outcome(body, [Played(order, start, body.now, moment, first.start, ends=(EVERY_GESTURE,))])


def _cycled(body: Timeline, space: Space, clip: Clip, seconds: float) -> Timeline:
    """A loop plays in place, and a gait goes straight on for as far as there is room."""
    if clip.kind != "gait":
        body = with_room_for(body, space, clip).ready()
        return body.blended_to(clip, body.now, TIMING.blend).moved(np.tile(body.root.final, (body.frames(seconds), 1)))
    gait = body.gait(clip.verb)
    spots = body.spot + ahead(body.heading) * (-1 if gait.backwards else 1) * np.linspace(0, gait.speed * seconds, 40)
    clear = spots[
        np.logical_and.accumulate(~space.at(body.place).level.crowded_along(spots, 0.35) | (spots == body.spot))
    ]
    if clear.size < spots.size:
        body = body.noting(f"{body.name} stops short: there is something in the way.")
    end = Place.at(clear[-1], space.ground.underfoot.along(body.z, clear)[-1])
    return go(body, space, [(end, gait)])[0] if clear.size > 1 else body


def _in_stride(body: Timeline, order: Order, space: Space, aim: Cruise, clip: Clip) -> Outcome | None:
    """Without breaking the gait, if there is the speed for it."""
    if not aim.gait or aim.gait.hops:
        return None
    start, resumed = body.now, body.frames(TIMING.resumed)
    steady = replace(aim, gait=replace(aim.gait, is_exact=True))
    if (leapt := leap(keep_going(body, space, steady, start + 2 * resumed), clip, start)) is None:
        return None
    body = leapt.body.cut(leapt.end if order.live else min(leapt.end + resumed, leapt.body.now))
    return Outcome(body, [Played(replace(order, cruise=aim), start, body.now, leapt.highest, gait=aim.gait)])


def _has_room_ahead(body: Timeline, space: Space) -> bool:
    line = body.spot + ahead(body.heading) * np.linspace(0.5, 1.6 + 0.4 * abs(body.velocity), 5)
    theirs = np.array([other.spots(np.array(body.now + body.frames(1.5))) for other in space.others(body)])
    clear_of_people = bool((abs(line[:, None] - theirs) > SPACING.personal).all())
    return clear_of_people and not space.level.crowded(line, CLEARANCE.tight).any()


def _fullest(strip: Strip, fps: float) -> int:
    """The frame on which the hands are furthest from where they began, which shows a gesture or a jump best."""
    wrists = measures(strip.clip).points[:, WRISTS]
    moved = np.linalg.norm(wrists - wrists[0], axis=-1).sum(axis=1)
    return strip.start + round(moved.argmax() / (len(moved) - 1) * strip.clip.duration * fps / strip.rate)
