"""What words mean: the Verb records' own, and the tables of grammars/reading/en.toml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...base import files
from ...base.typed_text import read_toml
from ...direction.nouns import known_nouns
from ...verbs.qualities import adverbs
from ...verbs.records import all_verbs
from .patterns import first_words, words_in

TABLES = files.GRAMMARS / "reading" / "en.toml"


@dataclass(frozen=True)
class Sense:
    verb: str  # a record's name, or one of the table `senses`
    template: str
    manner: str | None = None
    only_in_prose: bool = False  # To a director it more likely means something else.


@cache
def tables() -> dict[str, Any]:
    return read_toml(TABLES, 1, "a file of free wording")


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(tables()["words"][name].split())


def template(name: str) -> str:
    text: str = tables()["patterns"][name]
    return text


@cache
def senses() -> dict[str, list[Sense]]:
    """By their first word, in its plain form."""
    found: dict[str, list[Sense]] = {}
    for verb, entry in _entries():
        text, _, manner = (each.strip() for each in entry.partition("="))
        sense = Sense(verb, text.removeprefix("*"), manner or None, text.startswith("*"))
        for first in first_words(sense.template):
            if sense not in found.setdefault(first, []):
                found[first].append(sense)
    return found


def _entries() -> Iterator[tuple[str, str]]:
    for name, entries in tables()["senses"].items():
        yield from ((name, each) for each in entries.split(";") if each.strip())
    for verb in all_verbs().values():
        words = verb.words
        own = (*words.say, *words.added, *words.aimed, *words.upon, *words.direct, *words.gait * (not verb.hops))
        stems = words.stem * (verb.kind in ("posture", "door"))
        yield from ((verb.name, re.sub(r"\byour\b", "~", each)) for each in (*words.also, *own, *stems))


@cache
def plain_forms(word: str) -> tuple[str, ...]:
    """Those of a verb that begin some sense: "hurries", "hurried" and "hurrying" are "hurry"."""
    guesses = [word, *tables()["irregular"].get(word, "").split()]
    for ending, replacements in (("ies", "y"), ("ied", "y"), ("es", ""), ("s", ""), ("ed", " e"), ("ing", " e")):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            guesses += [stem + each.strip() for each in replacements or " "] + [stem[:-1]] * (stem[-1] == stem[-2])
    return tuple(dict.fromkeys(each for each in guesses if each in senses()))


@cache
def vocabulary() -> frozenset[str]:
    templates = [sense.template for each in senses().values() for sense in each]
    templates += [
        *tables()["patterns"].values(),
        *tables()["commands"].values(),
        *tables()["ways"].values(),
        *adverbs(),
    ]
    templates += [*tables()["camera"].values(), *tables()["notes"].values(), *tables()["comparatives"]]
    words = {word for each in templates for word in words_in(each)}
    return frozenset(words.union(known_nouns(), *map(listed, tables()["words"])))


def is_known(word: str) -> bool:
    return (
        not word[0].isalpha()
        or word in vocabulary()
        or word.removesuffix("s") in vocabulary()
        or bool(plain_forms(word))
    )
