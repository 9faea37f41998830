"""The scene's names as words that can be said."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...direction.nouns import noun_of, nouns_for
from ...direction.tokens import QUOTED, name_words, thing_words
from .rules import ACTORS, THINGS, VERBS, Choice, Rulebook, SlotList, Words

_MOST_THINGS = 300
_PLAIN_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})


@dataclass(frozen=True)
class SceneNames:
    actors: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()


def with_names(book: Rulebook, names: SceneNames, built_in_verbs: set[str]) -> Rulebook:
    aliases = dict(names.aliases)
    cast, things = book.lists[ACTORS].choices, book.lists.get(THINGS, SlotList())
    actors = [*cast, *(_named(book, name) for name in names.actors if name not in book.built_in_actors)]
    verbs = [_named(book, name) for name in names.verbs if name not in built_in_verbs]
    named = {
        ACTORS: SlotList(_settled(book, actors, aliases)),
        VERBS: SlotList(_settled(book, verbs, aliases)),
        THINGS: replace(
            things, choices=_settled(book, _things(book, _listed(names.things, aliases), things.choices), aliases)
        ),
    }
    return replace(book, lists={**book.lists, **named})


def said(book: Rulebook, name: str) -> Words:
    """`R2D2` is "r two d two". English has no accents, so there `Café` is "cafe"."""
    words: list[str] = []
    for word in name_words(name):
        if word.isdecimal():
            words += book.number_words(int(word))[0]
        else:
            plain = "".join(map(_unaccented, word)) if book.language == "en" else word
            letters = "".join(each if each == "'" or unicodedata.category(each)[0] in "LM" else " " for each in plain)
            words += filter(None, (piece.strip("'") for piece in letters.split()))
    return tuple(words)


def _unaccented(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0].translate(_PLAIN_LETTERS)
    return base if base.isascii() else letter


def _listed(names: Sequence[str], aliases: Mapping[str, str]) -> Sequence[str]:
    """Of a large set, one of each kind before a second of any. The others can still be typed."""
    if len(names) <= _MOST_THINGS:
        return names
    seen: Counter[str] = Counter()

    def rank(name: str) -> tuple[bool, int, bool]:
        seen[stem := re.sub(r"\d+", "", name.rpartition("/")[2])] += 1
        return name not in aliases, seen[stem], noun_of(name) is None

    return sorted(sorted(names), key=rank)[:_MOST_THINGS]


def _things(book: Rulebook, names: Sequence[str], usual: Sequence[Choice]) -> list[Choice]:
    """Each object, and then each kind: with only `Lamp.001` and `Lamp.002`, "the lamp" is the nearer."""
    own = [_named(book, name) for name in sorted(names, key=len)]
    kinds = dict.fromkeys(" ".join(thing_words(name)) for name in names)
    kinds |= dict.fromkeys(sorted({noun for name in names for noun in nouns_for(name)}))
    return [*own, *usual, *(_named(book, kind) for kind in kinds if kind)]


def _named(book: Rulebook, name: str) -> Choice:
    """A name can always be typed exactly, in quotes, even when it has no words or they mean something else."""
    words, spoken, exact = tuple(name_words(name)), said(book, name), (QUOTED + name,)
    if not spoken or any(spoken in sentences for sentences in book.links.values()):
        return Choice(name, "", (), (exact,))
    forms = [spoken]
    if padded := re.fullmatch(r"(.*\D)(0{1,2})([1-9])", name):
        # `chair-02` is also read out as it is written.
        zeros = dict.fromkeys((book.number_words(0)[0], *book.number_words(0)[-1:]))
        forms += [said(book, padded[1]) + zero * len(padded[2]) + said(book, padded[3]) for zero in zeros]
    return Choice(name, " ".join(words), tuple(forms), (words, tuple(name_words(name.lower())), exact))


def _settled(book: Rulebook, choices: Sequence[Choice], aliases: Mapping[str, str]) -> tuple[Choice, ...]:
    """Words belong to the first value that claims them, and an alias takes none from a name."""
    owners: dict[Words, str] = {}
    merged: dict[str, Choice] = {}
    for choice in choices:
        spoken = tuple(words for words in choice.spoken if owners.setdefault(words, choice.value) == choice.value)
        first = merged.get(choice.value, replace(choice, spoken=(), typed=()))
        both = tuple(dict.fromkeys(first.spoken + spoken)), tuple(dict.fromkeys(first.typed + choice.typed))
        merged[choice.value] = replace(first, spoken=both[0], typed=both[1])
    for value, choice in merged.items():
        # A name in quotes is the same name whichever way its accents are stored.
        twins = {unicodedata.normalize(form, value) for form in ("NFC", "NFD")}.difference(merged)
        if twins:
            merged[value] = replace(choice, typed=(*choice.typed, *((QUOTED + twin,) for twin in sorted(twins))))
    for value, alias in aliases.items():
        if value in merged and (words := said(book, alias)) and owners.setdefault(words, value) == value:
            old = merged[value]
            merged[value] = replace(old, spoken=(words, *old.spoken), typed=(*old.typed, tuple(name_words(alias))))
    return tuple(merged.values())
