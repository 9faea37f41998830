"""Directions to the camera, as a crew would be given them."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from ...direction import acts
from ...direction.acts import Act, Aimed, CameraAct, Size
from .complements import Parser
from .context import Context, Said
from .lexicon import listed, tables, template
from .patterns import pattern, whole, without
from .plain_text import Text

_LADDER: tuple[Size, ...] = ("extreme close", "close", "medium close", "medium", "long", "very long", "extreme long")
_MOVES = {"pan": "left right", "tilt": "up down", "pedestal": "up down", "truck": "left right", "arc": "left right"}


def camera_talk(words: str, text: Text, context: Context) -> list[Said] | None:
    pace: acts.Pace = "slow" if " slow" in f" {words}" else "fast" if re.search(r"\b(fast|quick)", words) else "normal"
    words = re.sub(rf"(?<!\S){pattern(template('camera padding')).pattern}", "", words)
    tries = [words]
    while (shorter := without(template("camera opener"), tries[-1])) is not None:
        tries.append(shorter)
    for each in filter(None, tries):
        found: list[Any] | None = _read(each, each != words, text, context)
        if found:
            paced = (replace(act, pace=pace) if hasattr(act, "pace") else act for act in found)
            return [Said(act, "and" if at else "") for at, act in enumerate(paced)]
    return None


def _read(words: str, is_asked_for: bool, text: Text, context: Context) -> list[Act] | None:
    if over := whole(template("over whose shoulder"), words):
        past = _actor(over["whose"], text, context)
        others = (each for each in (*context.meant, *context.cast) if each != past)
        on = _actor(over["who"], text, context) if over["who"] else next(others)
        return [acts.SharedShot("over", past, on=on)] if past and past != on else None
    if eyes := whole(template("whose view"), words):
        return [acts.SharedShot("view", on=_actor(eyes["whose"], text, context))]
    for name, own in tables()["camera"].items():
        if (named := whole(own, words)) and (who := next(filter(None, _whos(named)), None)):
            return _named(name, words, _actor(who, text, context), context)
    starts = [each.end() for each in re.finditer(" ", words)]
    subjects = filter(None, (pattern(template("camera subject")).fullmatch(words, at) for at in (0, *starts)))
    readings = (_with_subject(words, each, is_asked_for, text, context) for each in (*subjects, None))
    return next(filter(None, readings), None)


def _with_subject(
    words: str, subject: re.Match[str] | None, is_asked_for: bool, text: Text, context: Context
) -> list[Act] | None:
    thing, on = None, None
    if subject:
        found = Parser(text, context, False).ref(subject["rest"])
        first = subject["rest"].split()[0]
        if first in ("him", "her", "his") or first.startswith("@"):
            on = _actor(first, text, context)
        if found and found[0].kind in ("thing", "it") and not found[1]:
            thing, on = found[0].name or context.it(), None
        elif (found and found[0].kind == "body" and found[0].name not in ("face", "eyes", "head")) or (
            found and found[1] and not whole("(& {who}|and {who})", found[1])
        ):
            return None
        if not (
            thing
            or on
            or whole(
                "(them|them both|the both of them|both of them|both|the 2 of them|everyone|the room)", subject["rest"]
            )
        ):
            return None
        words = words[: subject.start()]
    name = next((name for name, own in tables()["camera"].items() if whole(own, words)), None)
    if thing:
        is_close = (
            name in ("insert", "tighter", "cut to", "dolly in", "zoom in")
            or " close" in f" {words}"
            or (not words and is_asked_for)
        )
        if is_close or not context.is_thing(thing):
            return [acts.Insert(thing)] if is_close and (context.is_thing(thing) or name == "insert") else None
        if not (name and name.startswith(("tilt", "pan", "crane", "top", "high", "truck", "arc"))):
            return None
    if not words:
        return _named("cut to", "", on, context) if is_asked_for and on else None
    if name:
        return _named(name, words, on, context)
    if _camera_words().isdisjoint(words.split()):
        return None
    known = context.grammar.standard.parse_typed(words.replace("2 shot", "two shot").replace("3 shot", "three shot"))
    if known and all(isinstance(each.act, CameraAct) and not each.marks for each in known):
        return _of([each.act for each in known], on, context)
    return None


@cache
def _camera_words() -> frozenset[str]:
    """One of these is in any camera direction, so other words need not be parsed as one."""
    words = {word for each in tables()["camera"] for word in each.split()} | listed("camera")
    return frozenset(words - {"up", "down", "left", "right", "to", "it", "in", "out", "off"})


def _whos(found: re.Match[str]) -> list[str | None]:
    return [value for name, value in found.groupdict().items() if name.startswith("who")]


def _named(name: str, words: str, on: str | None, context: Context) -> list[Act] | None:
    kind, _, way = name.partition(" ")
    at = _LADDER.index("medium" if context.size == "medium long" else context.size)
    if name in ("tighter", "wider"):
        steps = 2 if "much" in words.split() else 1
        at = min(max(at + (steps if name == "wider" else -steps), 0), len(_LADDER) - 1)
        return [acts.ShotSize(_LADDER[at], on=on or context.framed)]
    if name in ("cut to", "stay"):
        size = _LADDER[min(at, 3) if name == "cut to" else at]
        return [acts.ShotSize(size, on=on or context.framed)] if on or name == "stay" else None
    if name == "lens":
        millimetres = float(re.findall(r"[\d.]+", words)[0])
        return _of([acts.Lens(millimetres)], on, context) if 8 <= millimetres <= 2000 else None
    if kind in (*_MOVES, "dolly", "crane"):
        return _of([acts.CameraMove(kind, way)], on, context)  # type: ignore[arg-type]
    plain = context.grammar.standard.parse_typed(name)
    return _of([each.act for each in plain], on, context) if plain else None


def _of(found: list[Any], on: str | None, context: Context) -> list[Any]:
    """A move has no subject of its own, so one that is on somebody else cuts to them first."""
    if on and not isinstance(found[0], Aimed):
        return [acts.ShotSize(context.size, on=on), *found] if on != context.framed else found
    return [replace(each, on=on) if on and isinstance(each, Aimed) else each for each in found]


def _actor(words: str, text: Text, context: Context) -> str | None:
    first = words.split()[0]
    return text.actors[int(first[1:])] if first.startswith("@") else context.subject_for(first)
