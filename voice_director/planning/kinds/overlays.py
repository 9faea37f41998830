"""What plays over the body without changing it: lines, looks, and gestures on a layer."""

from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path

from ...base.errors import DirectorError
from ...direction.acts import Attend, Perform, Say, Stop
from ...motion.skeleton import JOINTS
from ...plan.plan import Line
from ...verbs.qualities import qualities_of
from ...verbs.verb import TALK
from ..aiming.end_times import told_end
from ..aiming.surroundings import Surroundings
from ..aiming.targets import aim_of
from ..body.player import FOREVER, Player, frame_at
from ..body.timeline import Timeline
from ..records.history import History
from ..records.orders import Layer, Order, Played
from ..tuning import TIMING
from .attention import at_of, look
from .layered_clips import gesture_clip, speaking_clip

STOP_FOLLOWING = Stop("follow")


def as_meant(order: Order, body: Timeline, holds_something: bool) -> Order:
    """With nothing in hand, "put down" means the waving hand. Somebody who sits bows from the waist."""
    verb = order.verb
    if verb and verb.empty_handed_stops and order.act == Perform(verb.name) and not holds_something:
        return replace(order, act=Stop(verb.empty_handed_stops), verb=None)
    if verb and verb.anywhere and verb.kind == "gesture":
        over = not body.is_standing or (order.live and body.last_strip.clip.goes and not verb.teachable)
        return order if over == order.over else replace(order, over=over)
    return order


def goes_along(order: Order, before: Order) -> bool:
    """Whether an overlay that is joined to another order by "and" plays with it. One that needs the hands may wait."""
    verb = order.verb
    if not verb or verb.teachable or not (verb.props or verb.nearby or verb.hands):
        return True
    return not (order.thing or (before.verb and before.verb.kind != "posture"))


def is_overlay(order: Order, who: Player, written: Container[str]) -> bool:
    match order.act:
        case Say():
            return True
        case Stop():
            return order.act not in (Stop(), STOP_FOLLOWING)
        case Perform(name) if name in written:
            return True
        case Perform() if order.verb and order.verb.kind == "gesture" and not order.is_paired:
            clip = who.clip(order.verb.clip)
            return order.over or clip.kind == "layer" or len(clip.joints) < len(JOINTS)
        case Attend(how):
            return how == "look"
    return False


def overlaid(body: Timeline, order: Order, around: Surroundings, frame: int, lasts: bool, free: bool) -> History:
    """The actor's history, with the order last in it. `lasts` makes a gesture go on until it is stopped."""
    history = around.histories[body.name]
    match order.act:
        case Say():
            played = _line(body, order, around, frame)
        case Perform(name) if name in around.written:
            end = told_end(body, order, around, frame) or frame + frame_at(around.written[name].seconds, body.fps)
            end = max(end, frame + 1)
            played = Played(order, frame, end, (frame + end) // 2)
        case Stop(str(name)) if name in around.written:
            history = history.revised(lambda each: _stopped(each, name, frame), frame)
            played = Played(order, frame, frame, frame)
        case Stop(str(name)):
            played = Played(order, frame, frame, frame + body.frames(0.6), ends=(name,))
        case Perform():
            played = _gesture(body, order, around, frame, lasts)
        case _:
            played = look(body, order, around, frame)
    return history.added(replace(played, overlay=True, free=free))


def turn_to_speak(histories: Iterable[History], frame: int, frames: int, fps: float) -> int:
    """The first frame, from `frame` on, at which nobody speaks for that long."""
    breath = round(TIMING.breath * fps)
    lines = (p.line for history in histories for p in history.since(frame - breath) if p.line)
    for line in sorted((line for line in lines if line.end + breath > frame), key=lambda line: line.start):
        if line.start < frame + frames + breath:
            frame = max(frame, line.end + breath)
    return frame


def _line(body: Timeline, order: Order, around: Surroundings, frame: int) -> Played:
    assert isinstance(order.act, Say)
    frames = body.frames(_seconds_to_say(order.act))
    start = frame if order.act.at_once else turn_to_speak(around.histories.values(), frame, frames, body.fps)
    turns = (p.order for p in reversed(around.histories[body.name].since(start)) if isinstance(p.order.act, Attend))
    listener = next((each.whom for each in turns if each.whom in around.histories), None)
    line = Line(body.name, order.act.text, start, start + frames, order.act.recording, order.manner, listener)
    busy = any(not p.overlay and p.start <= start < p.end for p in around.histories[body.name].since(start))
    is_idle = not busy and not body.posture.stiff and (start > body.now or not body.cruise)
    clip = speaking_clip(body, order, around, start) if is_idle else None
    layer = Layer(TALK, start, line.end, clip) if clip else None
    return Played(order, start, line.end, start + frames // 2, line=line, layer=layer)


def _gesture(body: Timeline, order: Order, around: Surroundings, frame: int, lasts: bool) -> Played:
    verb, history = order.verb, around.histories[body.name]
    assert verb
    busy = any(p.ends and not p.overlay and p.action < frame < p.end for p in history.since(frame))
    start = body.free_from(frame) if busy else frame
    clip = gesture_clip(body, order, around, start)
    usual = body.frames(TIMING.unended if clip.loops else clip.duration - TIMING.layer_blend)
    end = max(told_end(body, order, around, start) or start + usual, start + 1)
    layer = Layer(verb.name, start, FOREVER if lasts and clip.loops and not order.is_timed else end, clip)
    moment = start + min(body.frames(1 if clip.loops or verb.teachable else 0.45 * clip.duration), (end - start) // 2)
    aim = aim_of(body, order, around) if order.names_actor or (order.thing and not order.mimed) else None
    is_in_hand = verb.props and not order.names_actor and around.props.held_by(body.name)
    looks_at = None if is_in_hand else at_of(aim)
    return Played(
        order, start, end, moment, layer=layer if clip.joints else None, looks_at=looks_at, ends=verb.interrupts
    )


def _stopped(played: Played, name: str, frame: int) -> Played:
    if played.order.verb and played.order.verb.name == name and played.start < frame < played.end:
        return replace(played, end=frame, moment=min(played.moment, frame))
    return played


def _seconds_to_say(say: Say) -> float:
    if say.recording is None:
        return max(0.5 + len(say.text) * TIMING.letter / qualities_of(say.manner).pace ** 0.6, TIMING.shortest_line)
    import soundfile

    if not Path(say.recording).is_file():
        raise DirectorError(f"the recording {say.recording} does not exist")
    try:
        return float(soundfile.info(say.recording).duration)
    except soundfile.SoundFileError:
        raise DirectorError(f"the recording {say.recording} is not audio that can be read") from None
