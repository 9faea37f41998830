"""What plays over the body without changing it: lines, and gestures on a layer."""

from dataclasses import replace
from pathlib import Path

from ..base.errors import DirectorError
from ..direction.acts import Attend, Perform, Say, Stop
from ..motion.skeleton import JOINTS
from ..plan.plan import Line
from .actor_timeline import Figure
from .attention import look
from .layers import LAYER_BLEND_SECONDS
from .orders import FOREVER, UNENDED_SECONDS, Order, Played, is_paired
from .stage_state import Company
from .timing import told_end

LETTERS_A_SECOND = 15
_ENDS = {"laugh": ("cry",), "cry": ("laugh",)}
BREATH_SECONDS = 0.2  # between one line and the next


def as_meant(company: Company, figure: Figure, order: Order) -> Order:
    """With nothing in hand, "put down" means the waving hand."""
    if order.act == Perform("put down") and not company.props.held_by(figure.name):
        return replace(order, act=Stop("wave"))
    return order


def is_overlay(company: Company, figure: Figure, order: Order) -> bool:
    match order.act:
        case Say():
            return True
        case Stop(verb):
            return verb not in (None, "follow")
        case Perform(verb) if verb in company.written:
            return True
        case Perform(verb) if not is_paired(order):
            return figure.clip(verb).kind == "layer" or len(figure.clip(verb).joints) < len(JOINTS)
        case Attend(how):
            return how == "look"
    return False


def overlay(company: Company, figure: Figure, order: Order, frame: int, lasts: bool, free: bool = False) -> Played:
    """`lasts` makes a gesture go on until it is stopped."""
    match order.act:
        case Say(text, recording):
            frames = figure.frames(_seconds_to_say(order.act))
            start = turn_to_speak(company, frame, frames)
            line = Line(figure.name, text, start, start + frames, recording)
            layer = ("talk", start, line.end) if _standing_idle(figure, start) else None
            return Played(order, start, line.end, start + frames // 2, overlay=True, free=free, line=line, layer=layer)
        case Perform(verb) if verb in company.written:
            end = told_end(company, figure, order, frame) or frame + company.frame_at(company.written[verb].seconds)
            end = max(end, frame + 1)
            return Played(order, frame, end, (frame + end) // 2, overlay=True, free=free)
        case Stop(str(verb)) if verb in company.written:
            figure.played = figure.played.revised(lambda played: _stopped(played, verb, frame), frame)
            return Played(order, frame, frame, frame, overlay=True, free=free)
        case Perform(verb):
            busy = any(p.ends and not p.overlay and p.action < frame < p.end for p in figure.played.since(frame))
            start = figure.free_from(frame) if busy else frame
            clip = figure.clip(verb)
            usual = figure.frames(UNENDED_SECONDS if clip.loops else clip.duration - LAYER_BLEND_SECONDS)
            end = max(told_end(company, figure, order, start) or start + usual, start + 1)
            layer = verb, start, FOREVER if lasts and clip.loops and not order.is_timed else end
            moment, ends = start + min(figure.frames(1), (end - start) // 2), _ENDS.get(verb, ())
            return Played(order, start, end, moment, overlay=True, free=free, layer=layer, ends=ends)
        case Attend():
            return look(company, figure, order, frame, free)
    assert isinstance(order.act, Stop) and order.act.verb
    return Played(order, frame, frame, frame + figure.frames(0.6), overlay=True, free=free, ends=(order.act.verb,))


def turn_to_speak(company: Company, frame: int, frames: int) -> int:
    """The first frame, from `frame` on, at which nobody speaks for that long."""
    breath = round(BREATH_SECONDS * company.fps)
    lines = (p.line for figure in company.figures.values() for p in figure.played.since(frame - breath) if p.line)
    for line in sorted((line for line in lines if line.end + breath > frame), key=lambda line: line.start):
        if line.start < frame + frames + breath:
            frame = max(frame, line.end + breath)
    return frame


def _stopped(played: Played, verb: str, frame: int) -> Played:
    if played.order.verb == verb and played.start < frame < played.end:
        return replace(played, end=frame, moment=min(played.moment, frame))
    return played


def _standing_idle(figure: Figure, frame: int) -> bool:
    busy = any(not p.overlay and p.start <= frame < p.end for p in figure.played.since(frame))
    return not busy and not figure.seated and (frame > figure.now or not figure.cruise)


def _seconds_to_say(say: Say) -> float:
    if say.recording is None:
        return max(0.5 + len(say.text) / LETTERS_A_SECOND, 1)
    import soundfile

    if not Path(say.recording).is_file():
        raise DirectorError(f"the recording {say.recording} does not exist")
    try:
        return float(soundfile.info(say.recording).duration)
    except soundfile.SoundFileError:
        raise DirectorError(f"the recording {say.recording} is not audio that can be read") from None
