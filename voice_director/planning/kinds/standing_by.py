"""Stopping, waiting, and taking on a mood."""

from dataclasses import replace

from ...direction.acts import Mood, Move, Stop, Wait
from ...verbs.records import all_verbs
from ..aiming.end_times import awaited, told_end
from ..aiming.surroundings import Surroundings
from ..body.fitting import fitted, support_of
from ..body.timeline import Timeline
from ..records.orders import EVERY_GESTURE, Order, Played
from ..tuning import TIMING
from .outcome import Outcome


def stop(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    assert isinstance(order.act, Stop)
    start, body, ends = body.now, body.halted(), () if order.act.verb else (EVERY_GESTURE,)
    return Outcome(body, [Played(order, start, max(body.now, start + 1), body.now, ends=ends)])


def wait(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    assert isinstance(order.act, Wait)
    start, other = body.now, awaited(body, order, around)
    end = told_end(body, order, around, start) or order.until or start + body.frames(TIMING.unended)
    if order.act.frame is not None:
        end = order.act.frame - around.first_frame
    body = _standing(body, order.act.manner) if order.act.manner else body
    played = Played(replace(order, until=end), start, max(end, start + 1), (start + end) // 2, partner=other)
    return Outcome(body.waiting_until(end), [played])


def take_mood(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """Whatever the actor was doing goes on in the new manner."""
    assert isinstance(order.act, Mood)
    queue, start, manner = around.queue, body.now, order.act.manner
    body, ends = replace(body, mood=manner), tuple(v.name for v in all_verbs().values() if v.mood not in (None, manner))
    played = [Played(order, start, start + 1, start + body.frames(1), overlay=True, ends=ends)]
    if queue and queue[0].serial < order.serial:
        aim, act = queue[0].cruise, queue[0].act
        if aim and aim.gait and not aim.gait.hops:
            aim = replace(aim, gait=body.gait(aim.gait.verb, aim.gait.pace))
        resumed = replace(queue[0], cruise=aim, act=replace(act, manner=None) if isinstance(act, Move) else act)
        return Outcome(body, played, queue=(resumed, *queue[1:]))
    body = _standing(body, manner)
    return Outcome(body.waiting_until(body.now + body.frames(TIMING.mood_change if queue else TIMING.mood)), played)


def _standing(body: Timeline, manner: str | None) -> Timeline:
    body = body.halted()
    if body.is_standing and body.last_strip.clip is not (idle := body.who.idle(manner)):
        return body.blended_to(idle, body.now, TIMING.mood_change)
    if not body.is_standing and body.resting().last_strip.clip.manner != manner:
        loop = fitted(body, body.who.clip(body.posture.clip, manner), body.posture, *support_of(body))
        return body.in_loop(loop, body.now, TIMING.mood_change) if body.posture.on != "surface" else body
    return body
