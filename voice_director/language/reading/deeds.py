"""Directions to do something, from a Verb record and the complements."""

import re
from dataclasses import replace
from typing import Any

from ...direction.acts import FLOOR, HIM, Attend, Move, Perform
from ...direction.nouns import kind_named
from ...verbs.records import rests_on, takes_a_seat, verb_with_effect
from ...verbs.verb import BACKWARDS, WALK, Verb
from .complements import Complements, Ref
from .context import Context, Said
from .going import target

_TOWARD = "to, at, towards, with, for, on, from, away from, out of, past, round, into, in, through, beside, by, over"
_THINGS = "thing", "it"
_PLACES = "here", "thing", "it", "actor"


def deed(verb: Verb, given: Complements, context: Context, is_prose: bool) -> list[Said] | None:
    if any(each.kind == "thing" and not each.is_known for each in given.objects) and not (
        is_prose and verb.kind != "posture"
    ):
        return None
    if any(not each.is_known and re.search("(ity|ness|ment|ence|ance|tion)$", each.name) for each in given.objects):
        return None
    seconds = (
        None
        if (verb.own_pace and verb.kind != "pair") or (verb.teachable and verb.own_pace)
        else given.amounts.pop("seconds", None)
    )
    first: list[Said] = []
    if verb.kind in ("reach", "throw") or verb.effect in ("gives", "carries"):
        found = _with_a_prop(verb, given, context, is_prose)
    elif verb.kind == "posture":
        found = _posture(verb, given, context, first, is_prose)
    elif verb.kind == "going" and "away" in verb.caption and (goal := given.ref("to, towards", *_THINGS)):
        given.particle("away", "back", "off", "up")
        aim = target(goal, context)
        found = Said(Move(BACKWARDS if "back" in verb.name else WALK, **aim)) if aim else None
    elif verb.kind in ("door", "passage"):
        found = _at_a_door(verb, given, context, is_prose)
    else:
        found = _aimed(verb, given, context, first, is_prose)
    if found is None:
        return None
    if seconds and isinstance(found.act, Perform) and not (verb.kind == "posture" and found.act != Perform(verb.name)):
        found = found._replace(act=replace(found.act, seconds=seconds))
    return [*first, found._replace(link="then")] if first else [found]


def _name(ref: Ref | None, context: Context) -> str | None:
    return None if ref is None else context.it(is_prop=True) if ref.kind == "it" else ref.name


def _with_a_prop(verb: Verb, given: Complements, context: Context, is_prose: bool) -> Said | None:
    ref = given.object(*_THINGS)
    if (ref is None and not is_prose and not verb.teachable) or (ref and ref.name == FLOOR):
        return None
    kind = kind_named(ref.name) if ref and ref.kind == "thing" else None
    if ref and verb.effect == "gives" and kind not in (None, "prop") and not given.places:
        return Said(Perform("pass by", thing=ref.name))
    if kind in ("structure", "door", "bed"):
        return None
    if verb.effect == "takes":
        given.particle("up", "back", "off", "down", "away")
        source = given.ref("from, out of, on, away from")
        if ref is None and (given.objects or (verb.name == "take" and not source and not given.places)):
            return None
        name, hand, given.hand = _name(ref, context), given.hand, None
        return Said(Perform(verb_with_effect("takes").name if hand else verb.name, thing=name, hand=hand))  # type: ignore[arg-type]
    item = None if ref is None or ref.kind == "it" else ref.name
    if ref is None and any(each.kind == "body" for each in given.objects):
        return None
    given.particle("down", "back", "over", "away", "aside", "across", "along")
    if verb.effect == "gives":
        whom = target(given.object("actor") or given.ref("to", "actor"), context) or {}
        return (
            Said(Perform(verb.name, item=item, whom=None if whom.get("whom") == HIM else whom.get("whom")))
            if ref
            else None
        )
    goal = given.object("actor") or given.ref("on, to, at, into, in, by, beside, towards", *_PLACES)
    aim = {} if goal is None or goal.kind == "here" else target(goal, context) or {}
    if verb.effect == "leaves":
        aim = {"thing": aim["thing"]} if "thing" in aim and (goal and goal.is_known) else {}
        return Said(Perform(verb.name, prop=True, item=item, **aim), marks=int(bool(goal and goal.kind == "here")))
    if verb.effect == "throws" and aim.get("thing") == FLOOR:
        return Said(Perform(verb_with_effect("drops").name, thing=item))
    return Said(Perform(verb.name, item=item, **aim), marks=int(bool(goal and goal.kind == "here")))


def _posture(verb: Verb, given: Complements, context: Context, first: list[Said], is_prose: bool) -> Said | None:
    given.particle("down", "back", "up", "over")
    given.object("self")
    given.ways = [each for each in given.ways if each != "forward" and rests_on(verb)]
    if verb.ends_in == ("standing",):
        given.ref("from, out of, away from")
        return Said(Perform(verb.name))
    if given.ref("to", "here"):
        first.append(Said(Move(WALK), marks=1))
    elif rests_on(verb) and (found := given.place("on, in, into, against, over", *_THINGS) or _as_place(given)):
        aim = target(found[1], context)
        return None if aim is None else Said(Perform(verb.name, **aim))
    elif (
        rests_on(verb) == "seat"
        and takes_a_seat(verb)
        and (found := given.place("at, round, beside, by, with" + ", in front of" * is_prose, *_THINGS, "actor"))
    ):
        aim = target(found[1], context) or {}
        is_table = "thing" in aim and (found[0] == "at" or kind_named(aim["thing"]) == "surface")
        if "whom" in aim or is_table:
            return Said(Perform(verb.name, at=is_table, **aim))
        given.places.append(found)
    given.places = [each for each in given.places if each[1].name != FLOOR]
    first += _going_there(given, context, "at, beside, by, behind, in front of, to")
    return Said(Perform(verb.name))


def _as_place(given: Complements) -> tuple[str, Ref] | None:
    """As in "take the chair"."""
    is_seat = given.objects and kind_named(given.objects[0].name.split(" by the")[0]) in ("seat", "bed")
    return ("on", given.objects.pop(0)) if is_seat else None


def _going_there(given: Complements, context: Context, prepositions: str) -> list[Said]:
    if (found := given.place(prepositions, *_THINGS, "actor")) is None or (aim := target(found[1], context)) is None:
        return []
    is_beside = found[0] in ("beside", "by") and "whom" in aim
    relation: Any = "beside" if is_beside else found[0] if found[0] in ("behind", "in front of") else None
    return [Said(Move(WALK, relation=relation, **aim))]


def _at_a_door(verb: Verb, given: Complements, context: Context, is_prose: bool) -> Said | None:
    given.particle("up", "back", "in", "out", "off", "away")
    ref = given.object(*_THINGS, "room") or given.ref(
        "on, at, by, through, out of, from, into, in, to", *_THINGS, "room"
    )
    name = (context.it() or "door") if ref and ref.kind == "it" else ref.name if ref and ref.kind == "thing" else None
    if verb.kind == "passage":
        if ref and (ref.kind == "it" or kind_named(name or "") == "prop"):  # Nobody exits a letter.
            return None
        given.ref("from, into, to, through", "room")
        is_door = name is not None and (kind_named(name) == "door" or name == "doorway")
        return Said(Perform(verb.name, thing=name if is_door else None)) if is_door or not name or is_prose else None
    given.ref("behind, for, after", "actor", "self")
    if verb.effect == "knocks":
        return Said(Perform(verb.name, thing=name))
    return Said(Perform(verb.name, thing=name.removesuffix(" behind you"))) if name else None


def _aimed(verb: Verb, given: Complements, context: Context, first: list[Said], is_prose: bool) -> Said | None:
    words, is_pair = verb.words, verb.kind == "pair"
    takes_actors, takes_things = bool(words.aimed or is_pair or verb.name == "show"), bool(words.aimed or words.upon)
    takes_things &= not is_pair
    if given.object("self") and (is_pair or verb.partner_clip):
        return None
    given.ref("on, by, round", "body") if is_pair or verb.partner_clip else None
    kinds = (*_THINGS * takes_things, *("actor", "each other", "body") * takes_actors)
    ref = given.object(*kinds) or (given.ref(_TOWARD, *kinds) if kinds else None)
    if ref and ref.kind == "body":
        is_theirs = is_pair or verb.partner_clip
        ref = (
            Ref(
                "actor",
                context.object_for(ref.owner or "") if ref.owner in ("his", "her", "their") else ref.owner or HIM,
            )
            if is_theirs and (ref.owner or is_prose)
            else None
        )
    aim = target(ref, context) or {}
    if ref and ref.kind == "it" and verb.props:
        aim = {"thing": context.it(is_prop=True)}
    if ref and not ref.is_known and (is_prose or verb.props):
        aim = {}
    if verb.effect == "leads":
        aim |= target(given.ref("to, into, towards", *_THINGS), context) or {}
        given.particle("away", "out", "off")
    if verb.name == "show" and (second := given.object(*_THINGS, "actor") or given.ref("to", "actor")):
        aim |= target(second, context) or {}
    if is_pair and given.objects:
        return None
    if is_pair and not aim and not (words.say or is_prose):
        return None
    if not (aim or words.say):
        aim = {"whom": HIM} if is_prose or (verb.kind == "going" and not words.upon) else {}
        if not aim:
            return None
    if verb.teachable and is_pair and aim.get("whom") == HIM and not words.preposition:
        aim = {}
    if verb.name == "show" and aim.keys() == {"whom"}:
        return Said(Perform(verb.name, **aim))
    if (
        not aim
        and verb.kind == "gesture"
        and (seen := target(given.ref("at, to, towards", "actor", "each other"), context))
    ):
        first.append(Said(Attend("look", **seen)))
    given.ref("to, towards, at", "camera", "self")
    given.particle("back", "up", "down", "out", "over", "away", "off", "round")
    return Said(Perform(verb.name, **aim))
