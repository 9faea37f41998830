"""How a transcript may write the grammar's words: in digits, run together, or as words that sound the same."""

from collections.abc import Iterator

from ...verbs.records import all_verbs

_SMALL = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_LARGEST = 2000
_SAME_SOUND = [
    ("to", "too", "two"),
    ("here", "hear"),
    ("there", "their", "they're"),
    ("right", "write", "rite", "wright"),
    ("one", "won"),
    ("four", "for"),
    ("by", "buy", "bye"),
    ("wave", "waive"),
    ("waving", "waiving"),
    ("side", "sighed"),
    ("straight", "strait"),
    ("your", "you're"),
    ("him", "hymn"),
    ("cam", "kam", "can"),
    ("block", "bloc"),
    ("backwards", "backward"),
    ("metres", "meters"),
    ("metre", "meter"),
    ("be", "bee"),
    ("floor", "flour"),
    ("eight", "ate"),
    ("until", "till"),
]
# A model trained on prose prefers these to the word that was said.
_PROSE = {"walked": "walk", "turned": "turn", "talked": "talk", "jumped": "jump", "wonder": "wander", "than": "then"}

Reading = tuple[str, ...]


def readings(vocabulary: set[str]) -> dict[str, list[Reading]]:
    """For each written word, in lower case, the runs of grammar words that it may stand for."""
    table: dict[str, list[Reading]] = {}
    for written, reading in _pairs(vocabulary):
        if vocabulary.issuperset(reading) and reading not in table.setdefault(written, []):
            table[written].append(reading)
    return table


def _pairs(vocabulary: set[str]) -> Iterator[tuple[str, Reading]]:
    yield from ((word, (word,)) for word in sorted(vocabulary))
    yield from ((written, (word,)) for group in _SAME_SOUND for word in group for written in group)
    yield from ((str(number), reading) for number in range(_LARGEST + 1) for reading in _spoken(number))
    yield from ((written, (word,)) for written, word in _PROSE.items())
    for said in (verb.words for verb in all_verbs().values() if verb.words.say):
        yield from ((written, (said.say[0].split()[0],)) for written in said.misspelt)
    yield "2", ("to",)
    # Punctuation parts words, so these are the ends of "1,001" and "2.5".
    yield from ((f"{rest:03}", reading[1:]) for rest in range(1000) for reading in _spoken(1000 + rest))
    yield "5", ("and", "a", "half")
    phrasal = [verb.words.say[0] for verb in all_verbs().values() if verb.words.particle and verb.words.say]
    for words in (*phrasal, "in to", "front cam", "side cam", "top cam", "draw box"):
        yield words.replace(" ", ""), tuple(words.split())


def _spoken(number: int) -> list[Reading]:
    if number < 20:
        return [(_SMALL[number],)]
    if number < 100:
        return [(_TENS[number // 10 - 2], *([_SMALL[number % 10]] if number % 10 else []))]
    size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    whole, rest = (_SMALL[number // size], name), number % size
    return [(*whole, *link, *_spoken(rest)[0]) for link in ((), ("and",))] if rest else [whole]
