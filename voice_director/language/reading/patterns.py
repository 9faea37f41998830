"""Patterns of words. A text here is lower-case words, each followed by one space.

Actors are "@0", "@1"… and lines in quotes "$0", "$1"…. A pattern has [optional] words, (one|another),
~ for "your", "his" and the like, ^ and $ for the ends of the text, and {slots}.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

PRONOUNS = "him|her|them|he|she|they"
_SLOTS = {
    "who": rf"(?:@\d+|{PRONOUNS}) ",
    "whose": r"(?:@\d+ 's|his|her|their) ",
    "owner": r"(?:@\d+ 's|his|her|their|your) ",
    "lead": r"(?:\A|, |@\d+ )",
    "way": r"(?:north|south|east|west|forward|forwards) ",
    "side": r"(?:left|right) ",
    "shot": r"(?:\d+|one)(?: ?[a-f](?= (?:\Z|(?!close|wide|long|medium|\d|low|high|bit|little|beat|second|touch))))? ",
    "n": r"[\d.]+ ",
    "word": r"\S+ ",
    "rest": r"(?:\S+ )+",
}
_SUBJECTS = {"his": "he ", "her": "she ", "their": "they ", "your": ""}
_ANY_THING = r"(?:[^\s,]+ ){1,6}?"
_PIECE = re.compile(r"\{\w+\}|[()\[\]|~]|[^\s()\[\]|{}~]+")
_SIGNS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "~": "(?:your|his|her|their|the) "}
_SIGNS |= {"^": r"\A", "$": r"\Z"}


@cache
def pattern(template: str) -> re.Pattern[str]:
    seen: set[str] = set()

    def piece(text: str) -> str:
        if not text.startswith("{"):
            return _SIGNS.get(text) or re.escape(text) + " "
        name = text[1:-1] + "_" * len(seen) * (text in seen)  # Two groups cannot have one name.
        seen.add(text if text not in seen else name)
        return f"(?P<{name}>{_SLOTS.get(text[1:-1].rstrip('2'), _ANY_THING)})"

    def choices(pieces: Iterator[str]) -> str:
        """The longest comes first, so that "pull up short" is not taken for "pull up"."""
        found: list[list[str]] = [[]]
        for text in pieces:
            if text in ")]":
                break
            if text == "|":
                found.append([])
            else:
                found[-1].append(choices(pieces) + "?" * (text == "[") if text in "([" else piece(text))
        return "(?:" + "|".join(map("".join, sorted(found, key=len, reverse=True))) + ")"

    return re.compile(choices(iter(_PIECE.findall(template))))


def words_in(template: str) -> set[str]:
    return {each for each in _PIECE.findall(template) if each[0].isalpha() or each[0] == "'"}


def first_words(template: str) -> set[str]:
    """Of one that begins with a word, or with a choice of phrases that do."""
    found, depth = set(), 0
    for before, piece in pairwise(["(", *_PIECE.findall(template)]):
        if before in "(|" and depth <= 1 and piece not in _SIGNS:
            found.add(piece)
        if not (depth := depth + (piece in "([") - (piece in ")]")):
            break
    return found


def whole(template: str, text: str) -> re.Match[str] | None:
    return pattern(template).fullmatch(text)


def without(template: str, text: str) -> str | None:
    """What follows the longest start of the text that fits it."""
    if not (found := (own := pattern(template)).match(text)):
        return None
    ends = (at + 1 for at in range(len(text) - 1, found.end(), -1) if text[at] == " ")
    end = next((each for each in ends if own.fullmatch(text, 0, each)), found.end())
    return text[end:] if end else None


@cache
def anywhere(template: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\S)" + pattern(template).pattern)


@cache
def at_the_end(template: str) -> re.Pattern[str]:
    return re.compile(anywhere(template).pattern + r"\Z")


def filled(plain: str, found: re.Match[str]) -> str:
    """Plain words, with a match's slots in them. An {owner} becomes a subject."""
    slots = found.groupdict("")
    if owner := slots.get("owner", "").partition(" ")[0]:
        slots["owner"] = _SUBJECTS.get(owner, owner + " ")
    return "".join(slots[each[1:-1]] if each[0] == "{" else each + " " for each in plain.split())
