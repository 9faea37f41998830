"""A writer's action line or parenthetical. What can be staged is, and the rest is only description."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...direction.acts import Control, Perform, Select
from ..grammar.manners import adverbs_in
from .clauses import predicate, subject_of
from .context import Context, Said, words_for
from .lexicon import listed, plain_forms, tables, template
from .patterns import anywhere, pattern, without
from .plain_text import Text, plain_text
from .sentence import after

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|--|[,;:.!?()—–]")


class Deed(NamedTuple):
    actors: tuple[str, ...]
    said: list[Said]
    is_meanwhile: bool = False  # It goes with the one before.


class Prose(NamedTuple):
    deeds: list[Deed]
    manner: str | None  # that was said of no action
    listener: str | None  # as in "(to Anna)"
    context: Context


def read_prose(sentence: str, context: Context, speaker: str | None = None) -> Prose:
    """A clause with no subject is the `speaker`'s, or else goes on from the one before."""
    words = [each.casefold().replace("’", "'") for each in _WORD.findall(sentence)]
    words = [
        word for word, before in zip(words, ["", *words], strict=False) if word != "." or before not in listed("titles")
    ]
    text = plain_text([each if each[0].isalnum() else "," for each in words], words_for(context.grammar))
    context = after([Said(Select(speaker))], context) if speaker else context
    doers: tuple[str, ...] | None = context.selected or None
    deeds: list[Deed] = []
    manner = listener = None
    for joint, clause in _clauses(text.words):
        if without(template("unreal"), joint) is not None:
            continue
        while clause:
            clause = re.sub(rf"^(?:{pattern(template('prose opener')).pattern})+", "", clause)
            who, rest, context = _subject(clause, text, context)
            if who is not None:
                doers, clause = who or None, rest
                context = after([Said(Select.of(*who))], context) if who else context
            if (to := pattern("to {who}").match(clause)) and to["who"].startswith("@"):
                listener = text.actors[int(to["who"][1:])]
            said, unread = _deed(clause, text, context) if doers else ([], "")
            if said and doers:
                deeds.append(Deed(doers, said, joint.strip() in ("as", "while") and bool(deeds)))
                context = after(said, context)
            elif who is None:
                manner = manner or _manner_in(clause)
            clause = _participle_in(unread if said else clause.partition(" ")[2]) if doers else ""
    return Prose(deeds, manner, listener, context)


def _clauses(words: str) -> Iterator[tuple[str, str]]:
    """Each with the words that join it to the one before."""
    words = re.sub(r"(between (?:\S+ ){1,4}?)and ", r"\1& ", words)
    words = re.sub(r"(^|, |enter |then |exit |exeunt )(@\d+) and (?:afterwards )?(?=@\d+ (?!'s))", r"\1\2 & ", words)
    joint, start = "", 0
    for found in anywhere(template("prose joint")).finditer(words):
        yield joint, words[start : found.start()]
        joint, start = found[0].replace(", ", ""), found.end()
    yield joint, words[start:]


def _subject(clause: str, text: Text, context: Context) -> tuple[tuple[str, ...] | None, str, Context]:
    """None if it has none, and nobody if it is no actor."""
    way = pattern("(enter|re enter|exit|exeunt)").match(clause)
    if way and (found := subject_of(clause[way.end() :], text, context)) and isinstance(found[0], tuple):
        return found[0], ("enter " if "enter" in way[0] else "exit ") + found[1], found[2]
    if clause.partition(" ")[0] not in ("her", "him", "them") and (found := subject_of(clause, text, context)):
        return found[0] if isinstance(found[0], tuple) else context.cast, found[1], found[2]
    if whose := pattern("{whose} (eyes|gaze)").match(clause):
        return None, "eyes " + clause[whose.end() :], context
    first, *rest = clause.split() or [""]
    is_noun = (
        without(template("determiner"), clause) is not None
        or first in ("it", "there", "nobody")
        or first.startswith("@")
    )
    has_verb = any((plain_forms(each) and each.endswith("s")) or each in ("is", "are", "has") for each in rest[:6])
    return () if is_noun and has_verb and not predicate(clause, text, context, True) else None, clause, context


def _deed(clause: str, text: Text, context: Context) -> tuple[list[Said], str]:
    strange = (
        each for each in clause.split() if each.endswith("ly") and not adverbs_in([each]) and not plain_forms(each)
    )
    for word in list(strange):
        clause = re.sub(rf"(?<!\S){word} ", "", clause)
    lifted = adverbs_in(words := clause.split())
    start = next((span.stop for span in lifted if not span.start), 0)
    lead, clause = "".join(f"{w} " for w in words[:start]), "".join(f"{w} " for w in words[start:])
    while (rest := without(template("prose helping verb"), clause)) is not None:
        clause = rest
    if (
        without(template("unreal"), clause) is not None
        or (done := predicate(lead + clause, text, context, True)) is None
    ):
        return [], ""
    if done[0][-1].act == Control("yes"):
        return [], ""
    # "Goes into the room" leaves this one, and "comes into" it enters.
    comes = "come" in plain_forms(clause.partition(" ")[0])
    verbs = (
        {"enter": "exit"}
        if not comes and " into " in clause
        else {"exit": "enter"}
        if comes and " out " not in clause
        else {}
    )
    said = [
        e._replace(act=replace(e.act, verb=verbs.get(e.act.verb, e.act.verb))) if isinstance(e.act, Perform) else e
        for e in done[0]
    ]
    return said, done[1]


def _participle_in(words: str) -> str:
    """From the first "…ing" that is an action, as in "stands looking at him"."""
    split = words.split()
    for at, word in enumerate(split):
        if word in ("of", "without", "not", "to", "the", "a", "an", "with", "in", "like", "if", "for", "by", "from"):
            break
        if word.endswith("ing") and plain_forms(word):
            return "".join(f"{each} " for each in split[at:])
    return ""


def _manner_in(clause: str) -> str | None:
    words = clause.split()
    named = (tables()["voices"].get(each) for each in words)
    return next(iter(adverbs_in(words).values()), None) or next(filter(None, named), None)
