"""Changes to what has just been directed: "slower", "no, the other chair", "same again but angrier"."""

from dataclasses import replace
from typing import Any

from ...direction.acts import (
    HIM,
    Act,
    ActorAct,
    Attend,
    CameraAct,
    Control,
    Curve,
    Direction,
    Move,
    Perform,
    Say,
    Select,
    Turn,
)
from ...direction.nouns import kind_named
from ...verbs.qualities import STRENGTHS, qualities_of
from ...verbs.verb import RUN, WALK
from ..grammar.manners import adverbs_in, in_manner, takes_an_adverb
from .camera_talk import camera_talk
from .complements import Parser, Ref
from .context import Context, Said
from .lexicon import tables, template
from .patterns import whole, without
from .plain_text import Text

_A_LITTLE, _A_STEP = 0.4, 0.7  # metres
_PACES = {"slowly": ("slow", "slow", "normal"), "quickly": ("normal", "fast", "fast")}
_RECOGNISED = [Said(Control("undo"))]


def correction(words: str, text: Text, context: Context, is_named: bool = False) -> list[Said] | None:
    """One that `is_named` is for those actors, whoever was directed last."""
    kinds: Any = Say if words.startswith("say ") else ActorAct if is_named else ActorAct | CameraAct
    last, _ = context.last(kinds, is_own=is_named)
    for told in (without(template("again but"), words), words):
        if told and (manner := _manner(told, told is not words)):
            changed = last and _in_another_manner(last, manner)
            if last and isinstance(changed, Move) and last.at is not None and not changed.has_destination(last.marks):
                return [Said(changed)]  # It is still going on.
            return _RECOGNISED if context.is_blind else context.amending(last, changed) if last and changed else None
    if whole(template("closer or further"), words):
        return _nudged(words, last, text, context)
    if whole(template("again"), words):
        return _repeated(Say if kinds is Say else ActorAct, context, is_named, words.startswith("do the same"))
    instead = without(template("instead"), words) or (words if whole("the other {rest}", words) else None)
    if not instead or not (last or context.is_blind):
        return None
    if last and (changed := _another_way(last.act, instead)):
        return context.amending(last, changed)
    found = Parser(text, context, False).ref(without("(on|to|at|in)", instead) or instead)
    if found and whole("[instead]", found[1]) and found[0].kind in ("thing", "actor") and found[0].is_known:
        changed = last and _redirected(last.act, found[0])
        return _RECOGNISED if context.is_blind else context.amending(last, changed) if last and changed else None
    return None


def taken_back(act: Act, context: Context) -> list[Said] | None:
    """For "don't …": the direction to do that, if it was among the last. What is left unsaid may be anything."""
    named = ("verb", "how", "gait", "side", "way", "thing", "item", "whom", "text")
    told = {name: value for name in named if (value := getattr(act, name, None)) not in (None, HIM)}
    for direction, who in reversed(context.recent[-4:]):
        is_it = type(direction.act) is type(act) and all(getattr(direction.act, n) == told[n] for n in told)
        if is_it and who == context.selected and direction.at is None:
            return context.amending(direction, None)
    return None


def _repeated(kinds: Any, context: Context, is_named: bool, copies: bool) -> list[Said] | None:
    last, who = context.last(kinds, is_own=True) if is_named and not copies else (None, ())
    last, who = (last, who) if last else context.last(kinds)
    if last and is_named and not last.marks:
        return [Said(last.act)] if getattr(last.act, "whom", None) not in context.selected else None
    if last is None or last.marks or getattr(last.act, "thing", None) or (isinstance(last.act, Move) and last.act.whom):
        return [Said(Control("replay"))] if (last or context.is_blind) and not is_named else None
    return [*([Said(Select.of(*who))] if who and who != context.selected else []), Said(last.act)]


def _another_way(act: Act, words: str) -> Act | None:
    """ "No, run" and "no, the other way"."""
    if isinstance(act, Move) and words.strip() in (WALK, RUN):
        return replace(act, gait=words.strip())
    if isinstance(act, Turn | Curve) and whole("([to (the|your)] (left|right)|the other way)", words):
        return replace(act, side="right" if "right" in words or ("other" in words and act.side == "left") else "left")
    return None


def _manner(words: str, is_asked_for: bool) -> str | None:
    """Alone, only "slower" and "more gently" are notes, and not "gently"."""
    found = whole(template("comparison"), words)
    if not found:
        return None
    word = found["word"].strip()
    plain = tables()["comparatives"].get(word)
    if not plain and (is_asked_for or (found["word"] != words and "more" in words.split())):
        forms = (word, word + "ly", word.removesuffix("y") + "ily", word.removesuffix("e") + "y", word + "ally")
        plain = next((each for each in forms if adverbs_in([each])), None)
    strength = "very " if {"much", "lot", "way", "far"} & set(words.split()) else ""
    return plain and (plain if " " in plain or plain in _PACES else strength + plain)


def _in_another_manner(last: Direction, manner: str) -> Act | None:
    act: Any = last.act
    if manner in _PACES and hasattr(act, "pace"):
        pace = _PACES[manner][("slow", "normal", "fast").index(act.pace)]
        is_at_its_limit = pace == act.pace and isinstance(act, Move)
        changed: Act = replace(act, manner=f"very {manner}") if is_at_its_limit else replace(act, pace=pace)
        return changed
    if not takes_an_adverb(type(act)):
        return None
    if (
        act.manner
        and qualities_of(act.manner) == qualities_of(manner)
        and not manner.startswith(tuple(STRENGTHS))
        and " " not in manner
    ):
        manner = f"very {manner}"
    changed = in_manner(act, manner)
    return changed


def _nudged(words: str, last: Direction | None, text: Text, context: Context) -> list[Said] | None:
    is_closer, is_much = not {"further", "farther"} & set(words.split()), "much" in words.split()
    if last and isinstance(last.act, CameraAct):
        return camera_talk("tighter " if is_closer else "wider ", text, context)
    goes_on = not is_closer and {"away", "back", "apart", "off"}.isdisjoint(words.split())
    if goes_on and last and isinstance(last.act, Move) and not (last.marks or last.act.thing or last.act.whom):
        return [Said(replace(last.act, metres=_A_STEP, steps=None, seconds=None, straight=False))]
    aims = (
        (getattr(d.act, "whom", None), getattr(d.act, "thing", None))
        for d, who in reversed(context.recent)
        if who == context.selected
    )
    whom, thing = next((each for each in aims if any(each)), (context.object_for("them"), None))
    metres = 2 * _A_STEP if is_much else _A_LITTLE if len(words.split()) > 1 else _A_STEP
    relation: Any = "towards" if is_closer else "away from"
    return [Said(Move(WALK, metres=metres, relation=relation, thing=thing, whom=None if thing else whom or HIM))]


def _redirected(act: Any, ref: Ref) -> Act | None:
    name, is_thing = ref.name, ref.kind == "thing"
    field = "on" if not is_thing and getattr(act, "on", None) else "thing" if is_thing else "whom"
    was, sits = getattr(act, field, None), is_thing and isinstance(act, Perform) and act.verb == "sit down"
    if is_thing and not was and not sits and getattr(act, "whom", None) and isinstance(act, Move | Attend):
        return replace(act, whom=None, thing=name)
    if not (was or sits) or (getattr(act, "prop", False) and kind_named(name) == "prop"):
        return None
    if "other" in name.split() and was and (first := was.partition(" other than ")[2]):
        name = first
    elif name.startswith("other ") and was and was != was.lower():
        name = f"{name.removeprefix('other ')} other than {was}"
    name = name.removeprefix("other ") if name == was else name
    changed: Act = replace(act, **{field: name} | ({"at": False, "whom": None} if sits else {}))
    return changed
