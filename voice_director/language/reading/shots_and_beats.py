"""Which shot or beat some words mean."""

from dataclasses import replace
from typing import Any

from ...direction.acts import Act, Say, Which
from .clauses import predicate, subject_of
from .context import Context
from .lexicon import tables, template
from .patterns import whole, without
from .plain_text import Text

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1}
_STEPS = {"next": 1, "previous": -1, "last": -1}


def which_named(words: str, how: str, is_a_shot: bool, text: Text, context: Context) -> Which | None:
    if found := whole(template("a numbered shot"), words):
        return Which(True, shot_number(found))
    if (run := whole("shots {shot} (to|through|and) {shot2}", words)) and how in ("lose", "lock", "unlock"):
        first, last = ("".join(run[each].split()).replace("one", "1").upper() for each in ("shot", "shot2"))
        is_a_run = "and" not in words.split() or (first.isdigit() and last == str(int(first) + 1))
        return Which(True, first, last_shot=last) if is_a_run else None
    if end := whole("the ((first|opening|last|final) shot|start|top|beginning)", words):
        is_last = "last" in end[0] or "final" in end[0]
        return Which(True, nth=-1 if is_last else 1) if how == "go to" or "shot" in words else None
    if away := whole("(back|forward|on) (a|one|1) (shot|beat)", words):
        return Which("shot" in words, step=-1 if away[0].startswith("back") else 1) if how == "go to" else None
    if whole(template("the cut"), words):
        return Which(True, is_every_shot=True) if how in ("lock", "unlock") else None
    if found := whole("[(this|that|the)] [(next|previous|last)] (shot|beat)", words):
        step = next((step for word, step in _STEPS.items() if word in words.split()), 0)
        return Which("shot" in words, step=step) if "shot" in words or "lock" not in how else None
    if (found := whole("({who}|{whose} (shot|close up))", words)) and (is_a_shot or found["whose"]):
        actor = _actor(found["who"] or found["whose"], text, context)
        return Which(True, actor=actor) if actor else None
    if whole("(that|this) line", words) and not is_a_shot and "lock" not in how:
        return Which(False, deed=Say(""))
    if whole("(that|this|it)", words):
        return (
            Which(is_a_shot)
            if how in ("longer", "shorter", "swap") or (how == "lose" and context.focus and words != "it ")
            else None
        )
    return None if is_a_shot or "lock" in how else beat_named(words, text, context)


def beat_named(words: str, text: Text, context: Context) -> Which | None:
    """ "Where she sits down", "his second line", "the line about the letter" or "the wave"."""
    if (clause := without(template("the moment"), words)) is not None:
        if not (found := subject_of(clause, text, context)) or not isinstance(found[0], tuple):
            return None
        deed = deed_named(found[1], text, replace(context, selected=found[0]))
        pronoun = clause.partition(" ")[0]
        others = context.fitting(pronoun, context.cast) if pronoun in ("he", "she") else ()
        return Which(False, actor=found[0][0], or_else=tuple(others), deed=deed) if deed else None
    if not (named := whole(f"({{whose}}|the) [({'|'.join(_ORDINALS)})] {{rest}}", words)):
        return None
    nth = next((number for word, number in _ORDINALS.items() if word in words.removesuffix(named["rest"]).split()), 0)
    actor, noun = _actor(named["whose"], text, context) if named["whose"] else None, named["rest"]
    if line := whole("((line|speech) [(about|with) {rest}]|{word} line)", noun):
        said = (line["rest"] or line["word"] or "").removeprefix("the ").strip()
        return Which(False, actor=actor, deed=Say(said), nth=nth)
    noun = tables()["beats"].get(noun.strip(), "")
    return (
        Which(False, actor=actor, deed=deed, nth=nth)
        if noun and (deed := deed_named(f"{noun} ", text, context))
        else None
    )


def deed_named(words: str, text: Text, context: Context) -> Act | None:
    if said := whole("(says|said|speaks|asks|answers|talks) [{rest}]", words):
        quoted = (text.lines[int(each[1:])] if each[0] == "$" else each for each in (said["rest"] or "").split())
        return Say(" ".join(text.actors[int(each[1:])] if each[0] == "@" else each for each in quoted if each))
    done = predicate(words, text, context, is_prose=True)
    return done[0][-1].act if done and not done[1] else None


def shot_number(found: Any) -> str:
    return "".join(found[0].partition("shot ")[2].replace("number ", "").split()).replace("one", "1").upper()


def _actor(words: str, text: Text, context: Context) -> str | None:
    first = words.split()[0]
    return text.actors[int(first[1:])] if first.startswith("@") else context.subject_for(first)
