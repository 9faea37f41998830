"""Notes on what has been staged: "go to where she sits down", "lose shot nine", "hold on him longer"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...base.errors import DirectorError
from ...direction.acts import Direction, Move, Revise, Say, Select, Wait, Which
from .camera_talk import camera_talk
from .clauses import predicate, subject_of
from .context import Context, Said
from .corrections import correction
from .lexicon import tables, template
from .patterns import anywhere, pattern, whole, without
from .plain_text import Text
from .shots_and_beats import beat_named, deed_named, shot_number, which_named


def note_on_the_take(words: str, text: Text, context: Context) -> list[Said] | None:
    for name, own in tables()["notes"].items():
        how: Any = name.partition(",")[0]
        for form, (meant, seconds) in ((each, found) for each in own.split(";") for found in _readings(each, words)):
            which = which_named(meant or "this shot ", how, ", shot" in name, text, context)
            is_bare = form == "{rest}" and which and not (which.shot or which.step)  # Only "shot nine" or "next beat".
            if which and how == "swap" and not which.is_a_shot:
                return [Said(Revise(how, which, way=-1 if {"previous", "up", "earlier"} & {*words.split()} else 1))]
            if which and not is_bare and how != "swap":
                return [Said(Revise(how, replace(which, step=-1) if "before" in name else which, seconds))]
    return _on_a_shot(words, text, context) or _on_a_beat(words, text, context)


def _on_a_shot(words: str, text: Text, context: Context) -> list[Said] | None:
    """ "Shot nine, tighter", "go wider on shot nine" and "shot nine should be a close-up"."""
    if not (number := anywhere("[(in|on|for|make)] " + template("a numbered shot")).search(words)):
        return None
    rest = words[: number.start()] + re.sub(r"^(should be|is|to|into) ", "", words[number.end() :])
    rest, context = re.sub(r"instead $", "", rest), context.in_shot(shot_number(number))
    said = camera_talk(re.sub("^on ", "cut to ", rest), text, context)
    return [Said(Revise("go to", Which(True, shot_number(number)))), *said] if said else None


def _on_a_beat(words: str, text: Text, context: Context) -> list[Said] | None:
    """Another manner for one that is named; or for the one that was gone to, another deed or one more."""
    if (named := pattern("make {rest}").match(words)) and context.sheet.beats and " that " not in words:
        for end in (at + 1 for at in range(*named.span("rest")) if words[at] == " "):
            if (which := beat_named(words[named.start("rest") : end], text, context)) and words[end:]:
                with suppress(DirectorError):
                    (beat,) = context.sheet.beats_meant(which, context.playhead, None)
                    return correction(words[end:], text, context.at(context.sheet, beat.start, beat.place))
    if not context.focus:
        return (
            [Said(Revise("go to", Which(False)))] if context.is_blind and whole(template("after that"), words) else None
        )
    focus, who = context.focus[0], context.recent[-1][1]
    if (
        (line := whole("(change|make) (that|the) [line] [to] {word}", words))
        and line["word"][0] == "$"
        and isinstance(focus.act, Say)
    ):
        return context.amending(focus, Say(text.lines[int(line["word"][1:])], manner=focus.act.manner))
    if other := whole(template("another deed"), words):
        noun = next(
            each
            for each in other.groupdict().values()
            if each and each[0] != "@" and each.strip() not in ("him", "her")
        )
        deed = deed_named(tables()["beats"].get(noun.strip(), noun.strip()) + " ", text, replace(context, selected=who))
        if isinstance(deed, Move) and isinstance(focus.act, Move):
            deed = replace(focus.act, gait=deed.gait)
        return context.amending(focus, deed) if deed and (isinstance(deed, Move) or not focus.marks) else None
    if more := whole(template("after that"), words):
        rest = next(filter(None, more.groupdict().values()))
        if pause := whole("(a beat|a pause|a {n} second (pause|wait))", rest):
            new = [Direction(Wait(seconds=float(pause["n"] or 1)))]
        else:
            subject = subject_of(without("have", rest) or rest, text, context)
            who, rest = (subject[0], subject[1]) if subject and isinstance(subject[0], tuple) else (who, rest)
            done = predicate(rest, text, replace(context, selected=who), is_prose=False)
            if not done or any(each.marks for each in done[0]):
                return None
            new = [Direction(Select.of(*who)), *(Direction(each.act, link=each.link) for each in done[0])]
        return [Said(Revise("insert", Which(False, step=-("before" in words.split())), new=tuple(new)))]
    return None


def _readings(own: str, words: str) -> Iterator[tuple[str, float | None]]:
    """What {rest} may be, the shortest first, with any seconds."""
    before, slot, after = own.partition("{rest}")
    if found := whole(own, words):
        spans = [found.span("rest")] if slot and found["rest"] else [(0, 0)]
        if spans[0][1] and before.count("[") == before.count("]"):
            ends = (at + 1 for at in range(*spans[0]) if words[at] == " ")
            spans = [(spans[0][0], end) for end in ends if whole(after, words[end:])]
        for start, end in spans:
            number = re.search(r"([\d.]+) (more )?seconds? ", words[:start] + words[end:])
            yield words[start:end], float(number[1]) if number else None
