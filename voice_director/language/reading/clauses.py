"""One clause: who, the verb, and how."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...direction import acts
from ...direction.acts import HIM, Attend, Follow, Mood, Move, Perform, Say, Stop, Wait, Wander
from ...verbs.qualities import adverbs, qualities_of
from ...verbs.records import all_verbs
from ...verbs.verb import BACKWARDS, RUN, WALK
from ..grammar.manners import adverbs_in, in_manner, takes_an_adverb
from . import going
from .complements import Complements, Parser
from .context import Context, Said
from .deeds import deed
from .lexicon import Sense, listed, plain_forms, senses, tables, template
from .patterns import anywhere, pattern, whole, without
from .plain_text import Text

_GAITS = {"go": WALK, "hurry": RUN, "back": BACKWARDS}
_A_BEAT = 1.0  # seconds


def predicate(words: str, text: Text, context: Context, is_prose: bool) -> tuple[list[Said], str] | None:
    """What the actor is to do. In prose, also the words that were passed over."""
    words = anywhere(template("padding words")).sub("", words)
    found = adverbs_in(split := words.split())
    lifted = "".join(f"{word} " for at, word in enumerate(split) if not any(at in span for span in found))
    manners = [*found.values()]
    is_slight = any(qualities_of(each).size < 0.6 and qualities_of(each).pace == 1 for each in manners)
    tries = [(lifted, manners), (words, [])] if found else [(words, [])]
    for words, manners in tries:
        for sense, rest in _senses_of(words, is_prose):
            puts = sense.verb in all_verbs() and all_verbs()[sense.verb].effect in ("leaves", "throws")
            given = Parser(text, context, is_prose).complements(rest, puts)
            said = _built(sense, given, context, is_slight and bool(manners), is_prose)
            if said and (given.is_used_up or (is_prose and _is_meant_literally(said[-1].act, given))):
                return _mannered(said, sense, manners), given.unread
    return None


def _is_meant_literally(act: Any, given: Complements) -> bool:
    """Not as in "looks pale", "restrains her tears" or "returns his embrace"."""
    kind = all_verbs()[act.verb].kind if isinstance(act, Perform) else None
    if any(each.kind == "thing" and not each.is_known for each in given.objects) and kind in (
        "going",
        "passage",
        "posture",
    ):
        return False
    if isinstance(act, Wait) and given.objects:  # As in "stands by the window".
        return False
    first, is_aimed = given.unread.partition(" ")[0], any(getattr(act, each, None) for each in ("thing", "item", "way"))
    is_aimed = is_aimed or getattr(act, "whom", None) not in (None, HIM)
    is_colour = (
        not first or first in listed("function") or first.endswith("ing") or first in ("without", "like", "upon")
    )
    return is_aimed or is_colour or kind in ("gesture", "pair")


def _senses_of(words: str, is_prose: bool) -> Iterator[tuple[Sense, str]]:
    """Those that account for most words come first. Each has its object put back before what follows it."""
    first, _, rest = words.partition(" ")
    found = []
    for form in plain_forms(first) if first else ():
        for sense in senses()[form]:
            if (is_prose or not sense.only_in_prose) and (match := pattern(sense.template).match(f"{form} {rest}")):
                slots = match.groupdict("")
                whose = "".join(value for name, value in slots.items() if name.startswith("whose"))
                own = re.sub(r"'s ", "", whose).replace("his ", "him ").replace("their ", "them ")
                held = "".join(value for name, value in slots.items() if not name.startswith("whose"))
                literal = match[0].count(" ") - held.count(" ")
                after = match.string[match.end() :]
                if (
                    match[0].endswith(" on ")
                    and form != "leave"
                    and (held or " it " in match[0])
                    and without(template("determiner"), after) is not None
                ):
                    continue  # Nobody wears anything in "put it on the tray".
                # "Look at" and "drink from" leave their last word to the complements.
                last = match[0].split()[-1]
                kept = f"{last} " * (
                    literal > 1 and last in listed("function") and last not in listed("particles") | {"it"}
                )
                found.append((literal - 0.6 * bool(kept), sense, own + ", " * bool(own) + held + kept + after))
                if kept or (last in ("on", "in") and literal > 1 and not held):
                    found.append((literal - 0.7, sense, own + held + (after if kept else f"{last} {after}")))
    yield from ((sense, rest) for _, sense, rest in sorted(found, key=lambda each: -each[0]))


def _built(sense: Sense, given: Complements, context: Context, is_slight: bool, is_prose: bool) -> list[Said] | None:
    name, record = sense.verb, all_verbs().get(sense.verb)
    if name == "nothing":
        return [Said(acts.Control("yes"))]
    if (
        name == "step"
        and "take" in sense.template
        and "steps" not in given.amounts
        and not sense.template.endswith("pace)")
    ):
        return None
    if name == "step":
        given.amounts.setdefault("steps", 1) if not (
            given.amounts
            or any(p[0] != "towards" for p in given.places)
            or given.particles & {"in", "out", "outside", "inside"}
        ) else None
        return going.go(WALK, given, context, False, False, is_prose)
    if name in _GAITS or (record and record.kind == "travel") or (name == "jump" and given.places):
        if found := given.object("thing", "actor") if sense.template.startswith(("reach", "(reach")) else None:
            given.places.append(("to", found))
        return going.go(_GAITS.get(name, name), given, context, is_slight, name == "go" and not sense.manner, is_prose)
    if name == "stand" and (given.places or given.ways):
        given.places = [
            (
                "to"
                if word in ("at", "in", "by") and ref.kind != "actor"
                else "beside"
                if word in ("by", "with")
                else word,
                ref,
            )
            for word, ref in given.places
        ]
        return going.go(WALK, given, context, is_slight, True, False)
    if name == "stand":
        return None if is_prose and not given.is_used_up else [Said(Perform("stand up"))]
    if name == "turn":
        return going.turn(given, context, is_slight, is_prose)
    if name in ("look", "face", "point"):
        return going.attend(name, given, context, is_prose)  # type: ignore[arg-type]
    if name == "veer":
        return going.veer(given)
    return deed(record, given, context, is_prose) if record else _simple(name, given, context, is_prose)


def _simple(name: str, given: Complements, context: Context, is_prose: bool) -> list[Said] | None:
    seconds = given.amounts.pop("seconds", None)
    if name in ("wait", "stop"):
        given.ref("to", "here")
        if name == "wait" and (whom := given.ref("for", "actor")):
            return [Said(Wait(until=whom.name))]
        return [Said(Wait(seconds=seconds or _A_BEAT * (is_prose or 2)) if name == "wait" or seconds else Stop())]
    if name == "follow":
        whom = given.object("actor") or given.ref("after, behind, with", "actor")
        given.particle("out", "in", "round", "along", "behind")
        return (
            [Said(Follow(None if whom is None or whom.name == HIM else whom.name, seconds=seconds))]
            if whom or is_prose
            else None
        )
    if name == "wander":
        given.particle("round", "about", "off")
        given.ref("round", "room")
        return (
            going.go(WALK, given, context, False, True, is_prose) if given.places else [Said(Wander(seconds=seconds))]
        )
    if name == "say":
        aim = going.target(given.object("actor") or given.ref("to, at", "actor"), context)
        if (line := given.object("line") or given.ref("with", "line")) is None:
            return None
        return [*([Said(Attend("look", **aim))] if aim else []), Said(Say(line.name), "and" if aim else "")]
    if name == "be":
        word, given.unread = given.unread.strip() or (given.objects and given.objects.pop().name) or "", ""
        manner: Any = tables()["moods"].get(word)
        return [Said(Mood(manner or None))] if manner is not None else None
    return None


def _mannered(said: list[Said], sense: Sense, manners: list[str]) -> list[Said]:
    act: Any = said[-1].act
    if sense.verb == "hurry":
        act = replace(act, pace="slow") if isinstance(act, Move) and act.gait == RUN else act
    is_hasty = sense.verb in ("hurry", RUN) and isinstance(act, Perform)
    for manner in filter(None, ("very quickly" * is_hasty, sense.manner, *manners)):
        is_distance = isinstance(act, Move | acts.Turn) and qualities_of(manner).size < 0.6 and manner in adverbs()
        if takes_an_adverb(type(act)) and not is_distance:
            act = in_manner(act, manner)
    return [*said[:-1], said[-1]._replace(act=act)]


def subject_of(words: str, text: Text, context: Context) -> tuple[tuple[str, ...] | acts.Select, str, Context] | None:
    """Who a clause begins with, its other words, and the context with what a pronoun has shown."""
    if (rest := without(template("everyone"), words)) is not None:
        return acts.Select(None, everyone=True), rest, context
    if (rest := without(template("both"), words)) is not None:
        pair = (
            context.selected if len(context.selected) > 1 else tuple(dict.fromkeys([*context.meant, *context.cast]))[:2]
        )
        return pair, rest, context
    names: list[str] = []
    while who := pattern("[(&|,)] {who}" if names else "{who}").match(words):
        word = who["who"].strip()
        if whole("'s {rest}", words[who.end() :]) or (
            word in ("her", "him", "them") and not plain_forms(words[who.end() :].partition(" ")[0])
        ):
            break
        name = text.actors[int(word[1:])] if word.startswith("@") else context.subject_for(word)
        if name is None:
            return None
        names.append(name)
        words, context = words[who.end() :], context.knowing(word, name)
    return (tuple(names), words, context) if names else None
