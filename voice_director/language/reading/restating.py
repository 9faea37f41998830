"""Roundabout wording, said again as a plain order: "give the counter a quick wipe" is "wipe the counter quickly"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...verbs.qualities import adverbs
from ...verbs.records import all_verbs
from .context import Context
from .lexicon import is_known, listed, plain_forms, senses, tables, template
from .patterns import anywhere, filled, pattern, whole

_STATE = re.compile(r"(ness|ion|ment|ity|ence|ance|ing|ed|asleep)$")
_STEPS = 3  # A sentence is seldom roundabout in more ways than this.
_MOST = 24


def restatements(words: str, context: Context) -> list[str]:
    """Those that change least come first."""
    found, newest = [words], [words]
    for _ in range(_STEPS):
        newest = [
            *dict.fromkeys(
                new for old in newest for new in _once(old, context) if new and new.strip() and new not in found
            )
        ]
        found += newest
    return found[1 : _MOST + 1]


def _once(words: str, context: Context) -> Iterator[str]:
    yield from nouns_as_verbs(words)
    for own, plain in tables()["restated"].items():
        if found := anywhere(own).search(words):
            yield words[: found.start()] + filled(plain, found) + words[found.end() :]
    yield from _without_asides(words, context)
    yield _without_stumbles(words)
    strange = (each for each in words.split() if each.endswith("ly") and each not in listed("no manners"))
    for word in strange:  # A manner that we cannot play, or one that comes before the subject.
        if not is_known(word):
            yield re.sub(rf"(?<!\S){word} ", "", words)
        elif words.startswith(word):
            yield f"{words.removeprefix(word + ' ')}{word} "
    yield re.sub(
        r"(, (?:nice and |very |really )?)(\S+) $", lambda end: end[1] + (_adverb(end[2]) or end[2]) + " ", words
    )


def nouns_as_verbs(words: str) -> Iterator[str]:
    for verb in anywhere(template("light verb")).finditer(words):
        for article in anywhere(template("article")).finditer(words, verb.end()):
            whom = re.sub(r"^(me|us) $", "", words[verb.end() : article.start()])
            if whom.count(" ") < 4 and (order := _as_an_order(words[article.end() :], whom)):
                yield words[: verb.start()] + order
    for start in anywhere(template("no verb")).finditer(words):
        if order := _as_an_order(words[start.end() :], "", is_bare=start.end() == start.end("lead")):
            yield words[: start.end("lead")] + order


def _as_an_order(words: str, whom: str, is_bare: bool = False) -> str | None:
    """Adjectives that are manners are kept as such, and the others are only colour. With no article, all are known."""
    split = words.split()
    for at, noun in enumerate(split[:5]):
        if noun in listed("function") - {"and"} or noun.startswith("@"):
            break
        if verb := tables()["nouns"].get(noun) or (noun if _is_an_event(noun) else None):
            manners = filter(None, map(_adverb, split[:at]))
            rest = " ".join([verb, *whom.split(), *split[at + 1 :]]).replace(f"{verb} of ", f"{verb} ")
            return "".join(f"{each} " for each in (*manners, *rest.split()))
        if is_bare and not (_adverb(noun) or noun in listed("sizes")):
            break
    return None


def _without_asides(words: str, context: Context) -> Iterator[str]:
    """Why, or in what spirit. Words that may direct something, or take it back, are never left out."""
    parts = words.split(", ")
    for at, part in enumerate(parts if len(parts) > 1 else ()):
        if part and _is_an_aside(part, context):
            yield ", ".join(parts[:at] + parts[at + 1 :])
    for start in anywhere(f"({template('a reason')}|{template('a spirit')})").finditer(words):
        tail, comma, rest = words[start.end() :].partition(", ")
        is_reason = pattern(template("a reason")).match(words, start.start())
        if start.start() and not anywhere("(and|then)").search(tail) and (is_reason or _is_abstract(tail, context)):
            yield words[: start.start()] + comma + rest
        if start[0] == "so ":
            yield words[start.end() :]


def _is_an_aside(part: str, context: Context) -> bool:
    """ "You're anxious", "hoping not to be heard" and "half asleep"."""
    first, *rest = part.split()
    if whole(template("an aside"), part):
        is_a_state = rest[0] in ("is", "are", "have", "has", "'s") or first == "having"
        is_a_deed = any(plain_forms(each) and each != "is" for each in rest[:2]) and not is_a_state
        return not is_a_deed and not anywhere(template("a condition")).search(part.replace(" is not ", " "))
    is_a_state = first.endswith(("ing", "ed")) or first in ("half", "all", "still", "very", "so", "a")
    return (is_a_state and not is_known(first)) or (is_a_state and bool(rest) and _is_abstract(" ".join(rest), context))


def _is_abstract(words: str, context: Context) -> bool:
    """Of nobody and nothing that is in the scene, and no way, time or amount."""
    nouns = [each for each in words.split() if not whole(template("determiner"), each + " ")]
    if len(nouns) == len(words.split()) == 1 and not (nouns[0] in listed("feelings") or _STATE.search(nouns[0])):
        return False  # It may be somebody's name.
    concrete = listed("function") | listed("body") | listed("parts") | listed("rooms") | listed("shapes")
    return bool(nouns) and not any(
        each in concrete or not each.isalpha() or context.is_thing(each) or whole(template("a condition"), each + " ")
        for each in nouns
    )


def _is_an_event(noun: str) -> bool:
    if noun in listed("no events"):
        return False
    records = (
        all_verbs().get(each.verb)
        for each in senses().get(noun, ())
        if not each.only_in_prose and whole(each.template, noun + " ")
    )
    return any(each and each.kind in ("gesture", "pair", "passage", "door", "throw") for each in records)


def _adverb(adjective: str) -> str | None:
    forms = (adjective + "ly", adjective[:-1] + "ily", adjective[:-1] + "y", tables()["voices"].get(adjective))
    return next((each for each in forms if each in adverbs()), None)


def _without_stumbles(words: str) -> str:
    """The broken-off start of a word, as in "five fe feet". One at the end may have been anything."""
    *split, last = words.split() or [""]
    pairs = pairwise([*split, last])
    kept = (word for word, then in pairs if len(word) > 2 + then.startswith(word) or (is_known(word) and word != "m"))
    return "".join(f"{word} " for word in (*kept, last))
