"""What follows a verb: its objects, and where, how far, which way and for how long."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from ...direction.acts import FLOOR, Way
from ...direction.nouns import fit
from ..grammar.rules import THINGS
from .context import Context, words_for
from .lexicon import listed, plain_forms, tables, template
from .patterns import pattern, whole, without
from .plain_text import Text

_METRES = {"metre": 1, "meter": 1, "m": 1, "foot": 0.3048, "feet": 0.3048, "ft": 0.3048, "yard": 0.9144}
_METRES |= {"inch": 0.0254, "inche": 0.0254, "centimetre": 0.01, "centimeter": 0.01, "cm": 0.01}
_SECONDS = {"second": 1, "sec": 1, "s": 1, "minute": 60, "beat": 1, "moment": 2, "while": 4}
_KINDS = {"body": "body", "passage": "passages", "room": "rooms", "middle": "middles", "place": "parts"}
_LONGEST_NAME = 4  # words


class Ref(NamedTuple):
    """A "place" is a part of the room that is no object, such as its middle."""

    kind: Literal[
        "actor",
        "thing",
        "it",
        "here",
        "camera",
        "self",
        "each other",
        "body",
        "room",
        "passage",
        "middle",
        "place",
        "line",
    ]
    name: str = ""
    owner: str | None = None
    is_known: bool = True
    side: str | None = None  # of a room


@dataclass
class Complements:
    """A verb takes out what it uses. A director's words are understood only if nothing is left."""

    objects: list[Ref] = field(default_factory=list)
    places: list[tuple[str, Ref]] = field(default_factory=list)  # each after its preposition
    particles: set[str] = field(default_factory=set)
    amounts: dict[str, float] = field(default_factory=dict)  # metres, steps, degrees, seconds, and a bare number
    ways: list[Way] = field(default_factory=list)
    storey: str | None = None
    hand: str | None = None
    is_more: bool = False  # than last time
    unread: str = ""

    def place(self, prepositions: str, *kinds: str) -> tuple[str, Ref] | None:
        found = (e for e in self.places if e[0] in prepositions.split(", ") and (not kinds or e[1].kind in kinds))
        if first := next(found, None):
            self.places.remove(first)
        return first

    def ref(self, prepositions: str, *kinds: str) -> Ref | None:
        return found[1] if (found := self.place(prepositions, *kinds)) else None

    def object(self, *kinds: str) -> Ref | None:
        if first := next((each for each in self.objects if each.kind in kinds), None):
            self.objects.remove(first)
        return first

    def particle(self, *words: str) -> bool:
        found, self.particles = self.particles.intersection(words), self.particles.difference(words)
        return bool(found)

    def way(self) -> Way | None:
        """One that is said twice is one; "forward" gives way to any other."""
        ways: list[Way] = [each for each in dict.fromkeys(self.ways) if each != "forward"] or self.ways[:1]
        self.ways = ways[1:]
        return next(iter(ways), None)

    @property
    def is_used_up(self) -> bool:
        left = self.objects, self.places, self.particles, self.amounts, self.ways, self.storey, self.hand, self.unread
        return not any(left)


class Parser:
    def __init__(self, text: Text, context: Context, is_prose: bool) -> None:
        self._text, self._context, self._is_prose = text, context, is_prose

    def complements(self, words: str, puts: bool = False) -> Complements:
        """Where something is `put`, "by the window" is the place for it and not which one it is."""
        found = Complements()
        while words:
            rest = self._measure(words, found)
            rest = self._place(words, found) if rest is None else rest
            if rest is None and not found.places and (got := self.ref(words, qualified=not puts)):
                found.objects.append(got[0])
                rest = got[1]
            first, _, after = words.partition(" ")
            if rest is None and first in listed("particles"):
                found.particles.add(first)
            elif rest is None and first == "turn" and (found.ways or found.amounts):  # "Make a left turn".
                pass
            elif rest is None and (rest := without(template("padding"), words)) is None:
                found.unread = words
                break
            words = after if rest is None else rest
        return found

    def _measure(self, words: str, found: Complements) -> str | None:
        if amount := pattern(template("amount")).match(words):
            number, unit = float(amount["n"] or 1), (amount["word"] or "").strip()
            unit = unit.removesuffix("s") or unit
            name, size = ("metres", _METRES[unit]) if unit in _METRES else ("seconds", _SECONDS.get(unit, 0))
            name, size = {"step": ("steps", 1), "pace": ("steps", 1), "degree": ("degrees", 1)}.get(unit, (name, size))
            if size and number and name not in found.amounts and (amount["n"] or len(unit) > 2):
                found.is_more = bool(re.search(r"\b(more|another|extra)\b", amount[0]))
                found.amounts[name] = round(number * size, 2)
                return words[amount.end() :]
        for name, storey in (("upstairs", "upstairs"), ("downstairs", "downstairs")):
            if (rest := without(template(name), words)) is not None:
                found.storey = storey
                return rest
        if hand := pattern("(with|in|using) ([~] (left|right) hand|(both|2) hands)").match(words):
            found.hand = next((each for each in ("left", "right") if each in hand[0]), "both")
            return words[hand.end() :]
        if (rest := without(template("emphatic right"), words)) is not None and not found.amounts.get("degrees"):
            return words.partition(" ")[2]
        for way, own in tables()["ways"].items():
            rest = without(f"[(to|towards|toward|on|off to|over to) [~]] ({own})", words)
            if rest is not None and not self._is_adjective(words, rest):
                found.ways.append(cast(Way, way))
                return rest
        if (bare := pattern("[by] {n}").match(words)) and "number" not in found.amounts and not self._is_prose:
            found.amounts["number"] = float(bare["n"])
            return words[bare.end() :]
        return None

    def _is_adjective(self, words: str, rest: str) -> bool:
        """As in "to the left door"."""
        return " the " in words.removesuffix(rest) and bool(rest) and self._context.is_thing(rest.partition(" ")[0])

    def _place(self, words: str, found: Complements) -> str | None:
        if (rest := without(template("here"), words)) is not None:
            found.places.append(("to", Ref("here")))
            return rest
        for name, own in tables()["prepositions"].items():
            if (rest := without(own, words)) is not None and (got := self.ref(rest)):
                found.places.append((name, got[0]))
                if name == "between" and (rest := without("&", got[1])) is not None and (second := self.ref(rest)):
                    found.places.append(("and", second[0]))
                    return second[1]
                return got[1]
        return None

    def ref(self, words: str, qualified: bool = True) -> tuple[Ref, str] | None:
        """A noun phrase, and the words after it."""
        context, (first, _, rest) = self._context, words.partition(" ")
        owner = None
        if first.startswith("$"):
            return Ref("line", self._text.lines[int(first[1:])]), rest
        if first in tables()["greetings"]:
            return Ref("line", tables()["greetings"][first]), rest
        if first.startswith("@") and (after := without("'s", rest)) is not None:
            owner, words = self._text.actors[int(first[1:])], f"the {after}"
        elif first.startswith("@"):
            return Ref("actor", self._text.actors[int(first[1:])]), rest
        elif first in ("him", "them") or (first == "her" and not self._noun_follows(rest)):
            return Ref("it") if first == "them" and self._means_things() else Ref(
                "actor", context.object_for(first)
            ), rest
        for kind in ("self", "each other", "camera", "it"):
            if (after := without(template(kind), words)) is not None and not (
                kind == "it" and self._noun_follows(after)
            ):
                return Ref(kind), after
        determiner = pattern(template("determiner")).match(words)
        if first == "my" and rest.partition(" ")[0] in listed("body"):  # The director's is in an idiom.
            return None
        if first in ("his", "her", "their"):
            owner = first
        noun, rest = self._noun(words[determiner.end() :] if determiner else words)
        if not noun:
            return None
        if (after := without("of", rest)) is not None and (inner := self.ref(after, qualified)):
            if noun[-1] in listed("parts") and inner[0].kind in ("room", "passage"):
                return Ref("middle" if noun[-1] in listed("middles") else "place", " ".join(noun)), inner[1]
            return (
                inner
                if noun[-1] in listed("parts") or not context.is_thing(noun[-1])
                else (Ref("thing", noun[-1]), inner[1])
            )
        return self._thing(noun, rest, owner, bool(determiner), qualified)

    def _thing(
        self, noun: list[str], rest: str, owner: str | None, has_determiner: bool, qualified: bool
    ) -> tuple[Ref, str] | None:
        context = self._context
        if noun[-1] in ("one", "ones"):
            noun[-1:] = [re.sub(r"^other | by the .*| other than .*|\.\d+$", "", context.it() or "").lower() or "one"]
        name = words_for(context.grammar, THINGS).get(tuple(noun)) or " ".join(noun)
        is_there = context.has_thing(name)
        if not is_there and (noun[-1] in ("left", "right") or (noun == ["back"] and not has_determiner)):
            return None
        if noun in (["centre", "stage"], ["center", "stage"]):
            return Ref("middle"), rest
        for kind, words in _KINDS.items():
            if not is_there and {noun[-1], noun[-1].removesuffix("s")} & listed(words):
                side, rest = self._side(rest) if kind in ("room", "passage") and not self._is_prose else (None, rest)
                return Ref(kind, noun[-1], owner, side=side), rest  # type: ignore[arg-type]
        if noun[-1] in ("floor", "ground"):
            return Ref("thing", FLOOR), rest
        is_known = context.is_thing(name) or (context.is_blind and noun == ["one"])
        if not (is_known or has_determiner or (self._is_prose and noun[-1].endswith("s") and rest.startswith("from "))):
            return None
        side = None if is_there else next(filter(None, (self._side(f"to {each} ")[0] for each in noun[:-1])), None)
        is_other = noun[0] == "other" and len(noun) > 1
        if not is_there and is_known:  # "The big old chair" is a chair, as far as the set knows.
            tails = (" ".join(noun[at:]) for at in range(len(noun)))
            plain = next((each for each in tails if context.has_thing(each)), None)
            is_one_of_several = plain and listed("colours") & {*noun} and context.count(plain) > 1
            if self._is_prose or side or (plain and not is_one_of_several):
                name = plain or noun[-1]
        if is_other and (meant := context.it()) and meant != meant.lower() and fit(noun[-1], meant) > 1:
            name = f"{noun[-1]} other than {meant}"
        elif is_other:
            name = f"other {name.removeprefix('other ')}"
        if qualified and not is_other:
            name, rest = self._which(name, rest, side)
        return Ref("thing", name, owner, is_known), rest

    def _which(self, name: str, rest: str, side: str | None) -> tuple[str, str]:
        own, after = self._side(rest)
        if after != rest:
            return f"{name} {own}" if own and not self._is_prose else name, after
        if (
            (landmark := without(template("near"), rest)) is not None
            and (near := self.ref(landmark))
            and near[0].kind == "thing"
        ):
            return f"{name} by the {near[0].name}" if near[0].is_known and not self._is_prose else name, near[1]
        return f"{name} {side}" if side and not self._is_prose else name, rest

    def _side(self, words: str) -> tuple[str | None, str]:
        """Of "ahead of you on the left", the last counts."""
        for own, sided in tables()["sides"].items():
            if (after := without(f"[(that is|which is|you see)] ({sided})", words)) is not None:
                last, end = self._side(without("and", after) or after)
                return (last, end) if last else (None if own == "nearest" else own, after)
        return None, words

    def _noun(self, words: str) -> tuple[list[str], str]:
        noun: list[str] = []
        for word in words.split()[:_LONGEST_NAME]:
            is_whole = bool(noun) and (self._context.is_thing(noun[-1]) or noun[-1] in listed("body"))
            goes_on = self._context.has_thing(" ".join([*noun, word])) or (
                self._context.is_thing(word) and word != "steps"
            )
            is_mine = word in listed("which") and noun in ([], ["other"], ["next"]) and word not in noun
            is_mine = is_mine or bool(noun and word.isdigit() and self._context.has_thing(" ".join([*noun, word])))
            if (word in listed("function") or word in listed("particles") or not word[0].isalpha()) and not is_mine:
                break
            if (
                noun
                and not goes_on
                and (is_whole or word.endswith("ly") or (word.endswith("ing") and plain_forms(word)))
            ):
                break
            noun.append(word)
        return noun, "".join(f"{word} " for word in words.split()[len(noun) :])

    def _noun_follows(self, words: str) -> bool:
        noun = self._noun(words)[0]
        return bool(noun) and not whole("(left|right|back|front) [{rest}]", words)

    def _means_things(self) -> bool:
        return self._is_prose and bool(self._context.things)
