"""A writer's action line or parenthetical. What can be staged is, and the rest is only description."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...direction.acts import HIM, Act, Control, Perform, Select, Stop
from ...direction.nouns import kind_named
from ...direction.tokens import name_words
from ...verbs.verb import TALK
from ..grammar.manners import adverbs_in, in_manner, takes_an_adverb
from .camera_talk import camera_talk
from .clauses import predicate, subject_of
from .context import Context, Said, words_for
from .lexicon import is_known, listed, plain_forms, tables, template
from .patterns import anywhere, filled, pattern, whole, without
from .plain_text import Text, plain_text
from .restating import nouns_as_verbs
from .sentence import after, has_words

_VOICED = {"shout": "loudly", "call": "loudly", "whisper": "in a whisper"}
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|--|[,;:.!?()—–]")


class Deed(NamedTuple):
    actors: tuple[str, ...]
    said: list[Said]
    is_meanwhile: bool = False  # It goes with the one before.


class Prose(NamedTuple):
    deeds: list[Deed]
    manner: str | None  # that was said of no action
    listener: str | None  # as in "(to Anna)"
    described: list[str]  # those who are the subject of anything, and so are there
    is_whole: bool  # whether every clause has been made use of
    context: Context


def read_prose(sentence: str, context: Context, speaker: str | None = None) -> Prose:
    """A clause with no subject is the `speaker`'s, or else goes on from the one before."""
    text = _text_of(sentence, context)
    context = after([Said(Select(speaker))], context) if speaker else context
    is_fragment = plain_forms(first := text.words.partition(" ")[0]) and first not in listed("things")
    doers: tuple[str, ...] | None = context.acting if speaker or is_fragment else None
    deeds, described, is_whole = list[Deed](), list[str](), True
    manner = listener = None
    is_about_a_thing = False
    if not speaker and whole(template("a pause"), text.words.replace(", ", "")):
        doers = context.acting
    before, is_unreal = "", False
    for joint, clause in _clauses(text.words):
        is_used, first = not clause or bool(whole("{who}", clause)), clause.partition(" ")[0]
        if joint == "who " and (named := re.search(r"@(\d+) $", before)):
            doers = (text.actors[int(named[1])],)
        before = clause or before
        if is_unreal and first in plain_forms(first):  # As in "wants to leave and run".
            clause = ""
        is_unreal = bool(anywhere(template("unreal") + " to").search(before))
        if without(template("unreal"), joint) is not None or (joint == "after " and " has " in f" {clause}"):
            clause = ""
        while clause:
            clause = re.sub(rf"^(?:{pattern(template('prose opener')).pattern})+", "", clause)
            who, rest, context = _subject(clause, text, context)
            if who is None and clause.startswith(("he ", "she ")) and (speaker or len(context.cast) == 1):
                who, rest = context.acting, clause.partition(" ")[2]
            if who and is_about_a_thing and _is_participle(rest):  # As in "a picture of Anna smiling".
                break
            is_about_a_thing |= not (who or deeds or speaker or is_fragment)
            if who == () and (prop := next((w for w in clause.split()[:3] if kind_named(w) == "prop"), None)):
                context = replace(context, things=(prop, *context.things))
            if who is not None:
                doers, clause = who or None, rest
                context = after([Said(Select.of(*who))], context) if who else context
                described += who
            if (to := pattern("to {who}").match(clause)) and to["who"].startswith("@"):
                listener, is_used = text.actors[int(to["who"][1:])], True
            said, unread = _deed(clause, text, context, bool(speaker)) if doers and clause else ([], "")
            if said and speaker and getattr(said[-1].act, "verb", "") == TALK:  # They are speaking already.
                said, unread, is_used = [], "", True
            if said and isinstance(said[-1].act, Stop):
                unread = ""
            if said and doers:
                is_meanwhile = joint.strip() in ("as", "while") or (
                    who is None and _is_participle(clause) and not speaker
                )
                deeds.append(Deed(doers, said, is_meanwhile and bool(deeds)))
                context = after(said, context)
                manner = manner or _VOICED.get(getattr(said[-1].act, "verb", ""))
            elif who is None and (own := _manner_in(clause)):
                manner, is_used = manner or own, True
                deeds[-1:] = [_in_manner(deeds[-1], own)] if deeds and not speaker else deeds[-1:]
            is_used = is_used or bool(said) or not clause
            clause = _participle_in(unread if said else _past_its_verb(clause)) if doers else ""
        is_whole &= is_used
    is_whole &= bool(deeds or (speaker and (manner or listener)))
    return Prose(deeds, manner, listener, described, is_whole, context)


def read_shot(sentence: str, context: Context, is_marked: bool = False) -> tuple[list[Act] | None, str]:
    """The camera's directions, if it begins with any, and the prose that follows them."""
    splits = [*re.finditer(r"\s*(:|,| -+ | as | who )\s*", sentence)][:8]
    for split in (*(each for each in splits if each[1].strip().isalpha()), None, *reversed(splits)):
        shot, rest = (sentence[: split.start()], sentence[split.end() :]) if split else (sentence, "")
        text = _text_of(re.sub(r" -+ ", ", ", shot), context)
        words, first = re.sub(r"(, )+$", "", text.words), [*shot.split(), ""][0]
        if not (
            is_marked or (first.isupper() and len(first) > 1) or words.startswith(("we ", "the camera ", "camera "))
        ):
            break
        if whole("back to [the] scene", words):
            return [], rest
        for own, plain in tables()["shots"].items():
            if found := anywhere(own).search(words):
                words = words[: found.start()] + filled(plain, found) + words[found.end() :]
        words = re.sub(
            r"^(cut to|insert) (on )?", lambda each: "insert on " if each[1] == "insert" else "cut to ", words
        )
        if (is_marked or without(template("shot opener"), text.words) is not None) and (
            said := camera_talk(words, text, context)
        ):
            is_theirs = split and split[1] in (",", " who ") and text.actors
            return [each.act for each in said], f"{text.actors[-1]} {rest}" if is_theirs else rest
    return None, ""


def _text_of(sentence: str, context: Context) -> Text:
    """ "Will" and "Mark" are names only with a capital."""
    written = _WORD.findall(sentence.replace("’", "'"))
    words = [each.casefold() for each in written]
    capitals = {each.casefold().removesuffix("'s") for each in written if each[0].isupper()}
    names = {
        own: name
        for own, name in words_for(context.grammar).items()
        if own[0] in capitals
        or (name in context.present and not is_known(own[0]))
        or f"the {own[0]}" in " ".join(words)
    }
    shown = {word for name in context.present for word in name_words(name)[:1] + name_words(name)[-1:]} & capitals
    for word in shown - listed("titles"):  # "John" is John Smith, if he is the only John.
        if len(fitting := [name for name in context.present if word in name_words(name)]) == 1:
            names.setdefault((word,), fitting[0])
    words = [word for before, word in pairwise(["", *words]) if word != "." or before not in listed("titles")]
    text = plain_text([each if each[0].isalnum() else "," for each in words], names)
    text.words = re.sub(r"(?<!\S)(?:a|an|her|his|their) (@\d+) (?!'s)", r"\1 ", text.words)
    text.words = re.sub(r"(?<!\S)(?:(?:the|mrs|mr) )?[a-z]+ 's ", "his ", text.words)  # Somebody who is not in it.
    return text


def _is_participle(clause: str) -> bool:
    return clause.partition(" ")[0].endswith(("ing", "ed"))


def _in_manner(deed: Deed, manner: str) -> Deed:
    last = deed.said[-1]
    act = in_manner(last.act, manner) if takes_an_adverb(type(last.act)) else last.act
    return deed._replace(said=[*deed.said[:-1], last._replace(act=act)])


def _clauses(words: str) -> Iterator[tuple[str, str]]:
    """Each with the words that join it to the one before."""
    words = re.sub(r"(between (?:\S+ ){1,4}?)and ", r"\1& ", words)
    words = re.sub(
        r"(^|, |both |enter |then |exit |exeunt )(@\d+) and (?:afterwards )?(?=@\d+ (?!'s))", r"\1\2 & ", words
    )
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
    if (some := pattern(template("several people")).match(clause)) and int(float(some["n"])) <= len(context.present):
        return context.present[: int(float(some["n"]))] or None, clause[some.end() :], context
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


def _deed(clause: str, text: Text, context: Context, is_aside: bool) -> tuple[list[Said], str]:
    strange = (
        each for each in clause.split() if each.endswith("ly") and not adverbs_in([each]) and not plain_forms(each)
    )
    for word in list(strange):
        clause = re.sub(rf"(?<!\S){word} ", "", clause)
    lifted = adverbs_in(words := clause.split())
    start = next((span.stop for span in lifted if not span.start), 0)
    lead, clause = "".join(f"{w} " for w in words[:start]), "".join(f"{w} " for w in words[start:])
    tries = [clause]
    while (rest := without(template("prose helping verb"), tries[-1])) is not None:
        tries.append(rest)
    if without(template("unreal"), tries[-1]) is not None:
        return [], ""
    if (done := predicate(lead + (clause := tries[-1]), text, context, True)) is None and len(tries) > 1:
        done = predicate(lead + tries[0], text, context, True) if tries[0].startswith(("pause", "stop")) else None
    orders = nouns_as_verbs(re.sub("^with ", "", clause)) if done is None and is_aside else ()
    if (done := done or next(filter(None, (predicate(each, text, context, True) for each in orders)), None)) is None:
        return [], ""
    if done[0][-1].act == Control("yes"):
        return [], ""
    # "Goes into the room" leaves this one, and "comes into" it enters.
    forms = plain_forms(clause.partition(" ")[0])
    comes = "come" in forms or (" into the room " in clause and "go" not in forms)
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
    said = [each if has_words(each, context) else _with_whoever(each) for each in said]
    return (said, done[1]) if all(has_words(each, context) for each in said) else ([], "")


def _with_whoever(said: Said) -> Said:
    is_vague = isinstance(said.act, Perform) and said.act.whom == HIM
    return said._replace(act=replace(said.act, whom=None)) if is_vague and isinstance(said.act, Perform) else said


def _past_its_verb(clause: str) -> str:
    first, _, rest = clause.partition(" ")
    return rest if first.endswith(("s", "ed", "ing", "ly")) and first not in listed("function") else ""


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
