"""Words as they were typed or heard, made into the plain text that patterns match."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...direction.tokens import QUOTED, write_number
from .lexicon import listed, tables
from .patterns import anywhere

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
)
_NUMBERS = {word: at for at, word in enumerate([*_ONES.split(), "eighteen", "nineteen"])}
_NUMBERS |= {
    word: 20 + 10 * at
    for at, word in enumerate(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"))
}
_RUN = re.compile(
    rf"(?<!\S)(?:(?:a )?hundred (?:and )?|(?:{'|'.join(_NUMBERS)}) )+(?:point (?:{'|'.join(_NUMBERS)}) )?"
)
_SHOT_AND_SECONDS = re.compile(rf"(shot (?:\w+ty )?\w+ )({'|'.join(_NUMBERS)}) (seconds? )")  # Those are two numbers.
_UNITS = "(more|step|steps|pace|foot|feet|metre|metres|meter|meters|yard|inch|second|degree|degrees|minute|beat|and a)"


@dataclass
class Text:
    words: str
    actors: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def plain_text(words: Sequence[str], names: Mapping[tuple[str, ...], str]) -> Text:
    """`names` has the words for each actor."""
    text, found, words = Text(""), list[str](), [part for word in words for part in _parted(word)]
    at, longest = 0, max(map(len, names), default=0)
    while at < len(words):
        spans = (tuple(words[at:end]) for end in range(min(at + longest, len(words)), at, -1))
        if span := next((each for each in spans if each in names), None):
            found[len(found) - (found[-1:] == ["the"]) :] = [f"@{len(text.actors)}"]
            text.actors.append(names[span])
        elif words[at].startswith(QUOTED):
            found.append(f"${len(text.lines)}")
            text.lines.append(words[at][1:])
        elif words[at] not in listed("hesitations") and found[-1:] != [words[at]]:
            found.append(re.sub(r"^[@$]", r"sign\g<0>", words[at]))
        at += len(span) if span else 1
    text.words = _SHOT_AND_SECONDS.sub(lambda each: f"{each[1]}{_NUMBERS[each[2]]} {each[3]}", " ".join([*found, ""]))
    text.words = _RUN.sub(_figures, text.words)
    for template, plain in tables()["rewritten"].items():
        text.words = anywhere(template).sub(plain and plain + " ", text.words)
    text.words = re.sub(r"(\d+) (?:more )?and a half ", r"\1.5 ", text.words)
    return text


def _parted(word: str) -> list[str]:
    if word.startswith(QUOTED):
        return [word]
    if whole := tables()["contractions"].get(word):
        return list(whole.split())
    return [word[:-2], "'s"] if word.endswith("'s") and len(word) > 2 else [word.strip("'") or ","]


def _figures(run: re.Match[str]) -> str:
    """ "One eighty" is 180. A lone "one" is no number in "the other one"."""
    whole, _, tenths = run[0].partition("point ")
    words, total = [each for each in whole.split() if each not in ("a", "and")], 0
    if words == ["one"] and not tenths and not anywhere(_UNITS).match(run.string, run.end()):
        return run[0]
    for word in words:
        if word == "hundred":
            total = 100 * max(total, 1)
        elif 0 < total < 4 and _NUMBERS[word] >= 10:
            total = 100 * total + _NUMBERS[word]
        elif total % 10 or (total % 100 and _NUMBERS[word] >= 10):
            return run[0]  # Somebody is counting.
        else:
            total += _NUMBERS[word]
    return write_number(total + _NUMBERS.get(tenths.strip(), 0) / 10) + " "
