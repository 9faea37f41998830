"""What a script says of its take: the header, the clips that it defines, and all of a take that was exported."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.typed_text import key_of
from ...direction.acts import Direction, Select
from ...direction.take import FORMAT, Take, check_count, read_header
from ...direction.written_clip import WrittenClip, check_clip
from ...language.grammar.grammar import Grammar
from ...language.script import parse_script
from ..elements import Element
from . import attributes, hanim, interpolators
from .commands import BOTH, EVERYONE, SEVERAL
from .flattening import keys_of
from .reading import HEADER, actor_of, check_element, with_recording
from .sources import Sources

_SETTINGS = {"seed": "seed", "clips": "clips", "firstframe": "first frame"}


def is_take(root: Element) -> bool:
    if (stated := root.attributes.get("take")) is None:
        return False
    if (version := attributes.number(root, "take", stated)) > FORMAT:
        raise root.error(f"this take is in format {version:g}, newer than format {FORMAT}; update Voice Director")
    return True


def header_of(root: Element) -> Take:
    lines = [f"#! {key}: {key_of(root.attributes[name])}" for name, key in _SETTINGS.items() if name in root.attributes]
    with root.blamed():
        take = read_header(lines, None)
    casting = tuple(_cast(each) for each in root.children if each.tag == "cast")
    return replace(
        take, casting=casting, written=tuple(_clip(each) for each in root.children if "clip" in each.attributes)
    )


def directions_of(sources: Sources, grammar: Grammar) -> tuple[Direction, ...]:
    """In the order written, which is the order in which they were given."""
    attributes.check_attributes(sources.root, ("DEF", "playMode", "mode", *HEADER))
    found: list[Direction] = []
    for element, direction in _given(sources.root, grammar):
        found.append(replace(with_recording(direction, element, sources), line=element.line))
        with element.blamed():
            check_count(len(found))
    return tuple(found)


def _given(group: Element, grammar: Grammar) -> Iterator[tuple[Element, Direction]]:
    for element in group.children:
        if element.tag == "cast" or "clip" in element.attributes:
            continue
        check_element(element)
        allowed = {"animitem": {"def", "playmode", "mode", "actor", "selectedat"}, "animhigh": {"def", "start"}}
        if not element.attributes.keys() <= allowed.get(element.tag, set()) or element.tag not in allowed:
            raise element.error(
                "an exported take holds only <AnimItem actor> and <AnimHigh start>; to write more, "
                "remove take from the first tag"
            )
        if element.children if element.tag == "animhigh" else element.text.strip():
            raise element.error("a direction goes in an <AnimHigh>, with nothing else")
        if element.tag == "animhigh":
            at = attributes.time(element, "start")
            with element.blamed():
                given = parse_script(element.text, grammar).directions
            yield from ((element, replace(each, at=at)) for each in given)
            continue
        if actor := actor_of(element, grammar):
            is_named = actor not in (BOTH, EVERYONE)
            select = Select.of(*actor.split(SEVERAL)) if is_named else Select(None, actor == EVERYONE)
            yield element, Direction(select, at=attributes.time(element, "selectedAt"))
        yield from _given(element, grammar)


def _cast(element: Element) -> tuple[str, str]:
    attributes.check_attributes(element, ("role", "actor"))
    if len(element.attributes) < 2:
        raise element.error(f'{element.named} needs both, as in role="Character One" actor="Knight"')
    return element.attributes["role"], element.attributes["actor"]


def _clip(element: Element) -> WrittenClip:
    attributes.check_attributes(element, ("clip", "end"))
    verb, seconds = key_of(element.attributes["clip"]), attributes.time(element, "end")
    if not verb or not seconds:
        raise element.error('a clip needs a name and a length, as in clip="salute" end="1500"')
    clip = WrittenClip(verb, seconds)
    for node in element.children:
        check_element(node)
        attributes.check_attributes(node, ("target",))
        curves, own_seconds = interpolators.curves_of(node)
        for curve in (each for each in curves if each.joint in hanim.OURS):
            joint = hanim.OURS[curve.joint]
            keys = ((joint, keys_of(joint, curve.turns, curve.keys * (own_seconds or seconds), curve.values)),)
            clip = replace(clip, turns=clip.turns + keys) if curve.turns else replace(clip, shifts=clip.shifts + keys)
    with element.blamed():
        check_clip(clip)
    return clip
