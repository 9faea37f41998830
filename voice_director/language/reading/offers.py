"""For words that could not be read: which word was in the way, and up to three things that may have been meant."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import product
from typing import Literal

from ...base.errors import DirectorError
from ...direction.acts import FLOOR, Amend, Select
from ...direction.tokens import QUOTED, quote
from ..grammar.compiled import Grammar
from ..grammar.mistakes import cast_list
from ..grammar.rules import THINGS
from .context import Context, Said, words_for
from .lexicon import is_known, tables, template, vocabulary
from .patterns import whole
from .plain_text import plain_text
from .sentence import goes_nowhere, read_sentence, why_not

MOST = 3


class Unread(DirectorError):
    """`offers` are whole directions in standard wording."""

    said = ""
    offers: tuple[str, ...] = ()

    def at(self, file: object, line: int | None) -> "Unread":
        error = Unread(self.cause, file, line)
        error.said, error.offers = self.said, self.offers
        return error


def unread(words: Sequence[str], context: Context) -> Unread:
    shown = " ".join(quote(each[1:]) if each.startswith(QUOTED) else each for each in words[:14]).replace(" ,", ",")
    kind = why_not(words, context)
    offers = () if kind else offers_for(words, context)
    strange = [
        each for each in plain_text(words, words_for(context.grammar)).words.split() if _is_strange(each, context)
    ]
    if kind:
        cause = f'"{shown}" is {kind}, so nobody moves'
    elif strange:
        cause = f'the word "{strange[0][:80]}" is not understood in "{shown}"'
    else:
        cause = (
            f'"{shown}" could mean several things'
            if len(offers) > 1
            else f'"{shown}" is not a direction that is understood'
        )
    if strange and not kind and not offers and len(words) < 5:
        cause += f". The actors are {cast_list(context.grammar)}"
    listed = " or ".join(f'"{each}"' for each in offers)
    error = Unread(cause + f"; did you mean {listed}?" * bool(offers))
    error.said, error.offers = shown, offers
    return error


def offers_for(words: Sequence[str], context: Context) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for each in _near(words, context):
        said = _read(each, context) or []
        is_whole = said and (len(words) < 3 or not goes_nowhere(said[-1]))
        if is_whole and not any(isinstance(one.act, Amend) for one in said):
            found[wording_of(said, context)] = None
        if len(found) == MOST:
            break
    return tuple(found)


def doubtful_readings(words: Sequence[str], context: Context) -> list[list[str]]:
    """Of a phrase that is known to have several."""
    text = plain_text(words, words_for(context.grammar))
    who, _, rest = text.words.replace(", ", "").partition(" ")
    who, rest = (who + " , ", rest) if who.startswith("@") and rest else ("", f"{who} {rest}")
    for phrase, readings in tables()["doubtful"].items():
        if (found := whole(phrase, rest)) and not whole("turn (180|360) [degrees]", rest):
            each_one = ((who + each.format(**found.groupdict(""))).split() for each in readings.split("; "))
            return [[QUOTED + text.actors[int(w[1:])] if w.startswith("@") else w for w in own] for own in each_one]
    return []


def recognised(words: Sequence[str], grammar: Grammar) -> list[Said] | None:
    """Before the take is known. Empty for words that call for an offer, or that answer one."""
    blind = Context(grammar, is_blind=True)
    is_asked = doubtful_readings(words, blind) or (len(words) > 1 and answer_in(words) is not None)
    said = [] if is_asked else read_sentence(words, blind)
    # What is misheard is so often some thing that is not there.
    things = (getattr(each.act, field, None) for each in said or () for field in ("thing", "item"))
    names = {*words_for(grammar, THINGS).values(), FLOOR}
    return said if all(not each or each in names or blind.has_thing(_core(each)) for each in things) else None


def _core(thing: str) -> str:
    return re.sub(r"^other | (by the|other than|on your|in front of|behind) .*", "", thing)


def answer_in(words: Sequence[str]) -> int | Literal["remember"] | None:
    """Which offer is chosen, as by "the second one"."""
    text = "".join(f"{word} " for word in words if word != ",")
    if whole(template("remember"), text):
        return "remember"
    found = whole(template("choice"), text)
    return tables()["choices"].get(found["word"].strip()) if found else None


def wording_of(said: Sequence[Said], context: Context) -> str:
    parts = (
        f"{each.link} {context.grammar.wording(each.act, each.marks)}{',' * isinstance(each.act, Select)}"
        for each in said
    )
    return " ".join(" ".join(parts).split()).rstrip(",")


def _read(words: Sequence[str], context: Context) -> list[Said] | None:
    phrases = context.grammar.chain([each for each in words if each != ","], ()).phrases()
    if phrases and not any(" " in (getattr(each.act, "thing", None) or "") for each in phrases):
        return [Said(each.act, each.link, each.marks) for each in phrases]
    return read_sentence(words, context)


def _is_strange(word: str, context: Context) -> bool:
    return not (is_known(word) or word in context.grammar.vocabulary or context.has_thing(word))


def _near(words: Sequence[str], context: Context) -> Iterator[list[str]]:
    """Other readings of a doubtful phrase; the words with one respelt; and their start, if only the end is strange."""
    if readings := doubtful_readings(words, context):
        yield from readings
        return
    names = {word for each in words_for(context.grammar) for word in each}
    strange = [
        at for at, word in enumerate(words) if word.isalpha() and word not in names and _is_strange(word, context)
    ]
    if 0 < len(strange) < 3:
        for respelt in product(*(_respellings(words[at], len(words) == 1, context) for at in strange)):
            yield [dict(zip(strange, respelt, strict=True)).get(at, word) for at, word in enumerate(words)]
    if strange and strange[0] > 2:
        yield from (list(words[:end]) for end in (strange[0], strange[0] - 1, strange[0] - 2) if end > 2)


def _respellings(word: str, is_alone: bool, context: Context) -> list[str]:
    """A word by itself has no others to vouch for a guess at it."""
    if len(word) > 30:
        return []
    known = sorted(vocabulary() | context.grammar.vocabulary)
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    return [
        *(each for each in swapped if each in known),
        *get_close_matches(word, known, 3, 0.85 if is_alone else 0.78),
    ]
