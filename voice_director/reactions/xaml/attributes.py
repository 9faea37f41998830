"""The values of attributes, and the timing that every item may have."""

import math
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from ...base import limits
from ...base.typed_text import key_of, plain
from ..elements import Element
from .items import ENDLESS, Timing

_MODE = ("playMode", "mode")
_DURATION = ("duration", "dur", "playTime")
_LOOPS = ("loops", "loop", "repeat", "repeatCount")
_CLOCK = ("timeMode", "timing")
COMMON = ("DEF", "USE", "actor", "start", "end", "cycle", "speed", "absolute", *_MODE, *_DURATION, *_LOOPS, *_CLOCK)
_FOR_EVER = ("indefinite", "infinite", "forever", "true", "-1")
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?"
_MOST_LOOPS = 10_000


def check_attributes(element: Element, known: Collection[str]) -> None:
    for name in element.attributes.keys() - {each.lower() for each in known}:
        typed = element.spellings.get(name, name)
        raise element.error(f'{element.named} has an unknown attribute "{typed}"{suggestion(name, known)}')


def suggestion(typed: str, known: Iterable[str]) -> str:
    spelled = {each.lower(): each for each in known}
    return "".join(f'; did you mean "{spelled[each]}"?' for each in get_close_matches(typed[:60].lower(), spelled, 1))


def number(element: Element, name: str, text: str) -> float:
    if not (len(text) < 60 and re.fullmatch(_NUMBER, figures := key_of(text)) and math.isfinite(float(figures))):
        raise element.error(f'{element.spellings.get(name, name)} has "{text[:40]}", which is not a number')
    return float(figures)


def numbers(element: Element, name: str) -> list[float]:
    """X3D counts a comma as a space."""
    return [number(element, name, text) for text in plain(element.attributes.get(name, "")).replace(",", " ").split()]


def time(element: Element, *names: str) -> float | None:
    """Seconds, from milliseconds or a number with its unit."""
    if (name := _given(element, names)) is None:
        return None
    text = element.attributes[name]
    if len(text) > 60 or not (match := re.fullmatch(rf"({_NUMBER}) ?(ms|s|sec)?", key_of(text))):
        raise element.error(f'{name}="{text[:40]}" is not a time; write milliseconds, as in 1500, or seconds, as 1.5s')
    seconds = float(match[1]) / (1 if match[2] in ("s", "sec") else 1000)
    if not 0 <= seconds <= limits.TAKE_SECONDS:
        raise element.error(f'{name}="{text}" must be from 0 to {limits.TAKE_SECONDS} seconds, the limit of a take')
    return seconds


def in_turn(element: Element) -> bool:
    modes = {"par": False, "parallel": False, "seq": True, "sequential": True, "sequence": True}
    return _choice(element, _MODE, modes)


def timing(element: Element) -> Timing:
    start, end, duration = time(element, "start") or 0, time(element, "end"), time(element, *_DURATION)
    if duration is not None:
        if end is not None:
            raise element.error(f"{element.named} has both an end and a duration; keep one")
        end = start + duration
    if end is not None and end < start:
        raise element.error(f"{element.named} ends at {end * 1000:g} ms, before its start at {start * 1000:g} ms")
    speed = number(element, "speed", element.attributes.get("speed", "1"))
    if not 0.01 <= speed <= 100:
        raise element.error(f"speed must be from 0.01 to 100, not {speed:g}")
    cycle, loops = time(element, "cycle"), _loops(element)
    if cycle is not None and cycle < 0.01:
        raise element.error(f"a cycle of {cycle * 1000:g} ms is too short; write milliseconds, or seconds as in 2s")
    if cycle is None and end and loops and 1 < loops < ENDLESS:
        cycle = max((end - start) * speed / loops, 0.01)
    absolute = _choice(element, ("absolute",), {"true": True, "false": False})
    absolute |= _choice(element, _CLOCK, {"absolute": True, "relative": False})
    return Timing(start, end, cycle, loops, speed, absolute)


def _loops(element: Element) -> float | None:
    if (name := _given(element, _LOOPS)) is None:
        return None
    if (text := key_of(element.attributes[name])) in _FOR_EVER:
        return ENDLESS
    loops = 1 if text == "false" else number(element, name, text)
    if not 1 <= loops <= _MOST_LOOPS or loops % 1:
        raise element.error(f'{name} must be a whole number from 1 to {_MOST_LOOPS}, or "indefinite", not "{text}"')
    return loops


def _choice(element: Element, names: tuple[str, ...], choices: dict[str, bool]) -> bool:
    if (name := _given(element, names)) is None:
        return False
    if (text := key_of(element.attributes[name])) not in choices:
        raise element.error(f'{element.spellings.get(name, name)} must be one of {", ".join(choices)}, not "{text}"')
    return choices[text]


def _given(element: Element, names: tuple[str, ...]) -> str | None:
    given = [name for name in names if name.lower() in element.attributes]
    if given[1:]:
        raise element.error(f"{element.named} has both {given[0]} and {given[1]}, which mean the same; keep one")
    return given[0].lower() if given else None
