"""Who is "he" and who is "she", from the writer's own words or else from a first name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..language.reading.context import sex_by_name
from ..language.reading.lexicon import listed
from .files.document import Scene

_OWN = {"his": "m", "himself": "m", "her": "f", "herself": "f"}


def sexes_of(parts: Sequence[str], scenes: Iterable[Scene]) -> dict[str, str]:
    """ "m" or "f", for those of whom it can be told."""
    action = " ".join(each.text for scene in scenes for each in scene.passages if each.kind == "action")
    signs: dict[str, Counter[str]] = {part: Counter() for part in parts}
    for part, sex, weight in _signs_in(" ".join(action.split()), parts):
        signs[part][sex] += weight
    for part in parts:
        words = part.casefold().replace(".", "").split()
        if titled := next(filter(None, map(_of_word, reversed(words))), None):
            signs[part][titled] += 100
        elif named := sex_by_name(part):
            signs[part][named] += 2
    return {part: own.most_common(1)[0][0] for part, own in signs.items() if own}


def _signs_in(action: str, parts: Sequence[str]) -> Iterator[tuple[str, str, int]]:
    """As in "her brother, THEO", "THEO, her brother" and "Theo shakes his head"."""
    by_name = {part.casefold(): part for part in parts}
    names = re.compile(rf"(?i)\b({'|'.join(map(re.escape, sorted(by_name, key=len, reverse=True)))})\b(?!['’])")
    for sentence in re.split(r"(?<=[a-z)][.!?]) ", action) if parts else ():
        found = [each for each in names.finditer(sentence) if each[1].casefold() in by_name]
        for name in found:
            part, before, after = by_name[name[1].casefold()], sentence[: name.start()], sentence[name.end() :]
            kin = re.search(r"(\w+), $", before[-30:]) if name[1].isupper() else None
            kin = kin or re.match(r"(?: \([^)]*\))?, (?:an?|his|her|their|\w+'s) (?:\w+ )?(\w+)[,.]", after)
            if kin and (sex := _of_word(kin[1].casefold())):
                yield part, sex, 10
            elif len(found) == 1 and not before and (own := re.search(r"\b(his|her)(?= [a-z])|\b(him|her)self", after)):
                yield part, _OWN[own[0]], 1


def _of_word(word: str) -> str | None:
    return "f" if word in listed("women") else "m" if word in listed("men") else None
