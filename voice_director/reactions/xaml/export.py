"""A take as XAML, which reads back as the same take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from ...direction.acts import Direction, Say, Select
from ...direction.take import Take, casting_of, format_for, standing
from ...direction.written_clip import Key, WrittenClip
from ...language.grammar.grammar import Grammar
from ...language.script import write_direction
from ...language.source_comments import write_hanging
from ...maths import rotation
from . import hanim

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def write_xaml(take: Take, grammar: Grammar) -> str:
    """Recordings are named without their folders: they belong beside the file."""
    grammar = grammar.standard.for_take(take)
    version = format_for(standing(take.directions), take.clips)
    settings = {"take": version, "seed": take.seed, "clips": take.clips, "firstFrame": take.first_frame}
    root = Element("AnimItem", {name: str(value) for name, value in settings.items() if value is not None})
    for role, actor in casting_of(take):
        SubElement(root, "Cast", role=role, actor=actor)
    root.extend(map(_clip, take.written))
    for group, directions in _by_actor(standing(take.directions)):
        group.set("playMode", "par" if any(each.at is not None for each in directions) else "seq")
        group.extend(_high(each, grammar) for each in directions)
        root.append(group)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _by_actor(directions: Sequence[Direction]) -> Iterator[tuple[Element, list[Direction]]]:
    group, given = Element("AnimItem"), list[Direction]()
    for direction in directions:
        act = direction.act
        if isinstance(act, Select) and act.actor and act.actor.isprintable() and not (direction.link or act.others):
            if given or group.attrib:
                yield group, given
            group, given = Element("AnimItem", actor=act.actor), []
            if direction.at is not None:
                group.set("selectedAt", _time(direction.at))
        else:
            given.append(direction)
    if given or group.attrib:
        yield group, given


def _high(direction: Direction, grammar: Grammar) -> Element:
    element, act = Element("AnimHigh", {} if direction.at is None else {"start": _time(direction.at)}), direction.act
    if isinstance(act, Say) and act.recording:
        direction = replace(direction, act=replace(act, recording=Path(act.recording).name))
    words = write_direction(replace(direction, at=None, source=""), grammar) + write_hanging(direction)
    element.text = _NOT_IN_XML.sub(lambda match: f"\\u{ord(match[0]):04x}", words)
    return element


def _time(seconds: float) -> str:
    """Milliseconds, unless they would not read back as exactly this time."""
    milliseconds = f"{Decimal(repr(float(seconds))).scaleb(3).normalize():f}"
    exact = len(milliseconds) < 20 and float(milliseconds) / 1000 == seconds
    return milliseconds if exact else f"{float(seconds)!r}s"


def _clip(clip: WrittenClip) -> Element:
    item = Element("AnimItem", clip=clip.verb, end=_time(clip.seconds))
    for joint, keys in clip.turns:
        turns = rotation.unit(hanim.turns_to_theirs(joint, np.array(keys)[:, 1:]))
        turns = np.where(turns[:, :1] < 0, -turns, turns)
        sines = rotation.length(turns[:, 1:])
        axes = np.where(sines[:, None] > 1e-9, rotation.unit(turns[:, 1:]), rotation.Z)
        _node(item, joint, "Orientation", keys, clip, np.column_stack([axes, 2 * np.arctan2(sines, turns[:, 0])]))
    for joint, keys in clip.shifts:
        _node(item, joint, "Position", keys, clip, hanim.shifts_to_theirs(joint, np.array(keys)[:, 1:]))
    return item


def _node(item: Element, joint: str, kind: str, keys: Sequence[Key], clip: WrittenClip, values: np.ndarray) -> None:
    shares = _figures([min(key[0] / clip.seconds, 1) for key in keys], 10)
    node = SubElement(item, "AnimNode", target=hanim.WRITTEN[joint])
    SubElement(node, f"{kind}Interpolator", key=shares, keyValue=", ".join(_figures(row, 8) for row in values))


def _figures(numbers: Sequence[float], places: int) -> str:
    return " ".join(np.format_float_positional(round(each, places) + 0.0, trim="-") for each in numbers)
