"""A manner is an adverb, perhaps after a strength: "very sadly". Each comes down to a few qualities."""

from dataclasses import dataclass, replace
from functools import cache

from ..base import files
from ..base.errors import DirectorError
from ..base.typed_text import read_toml
from .checked import record_of

ADVERBS = files.MOTION_LIBRARY / "adverbs.toml"
STRENGTHS = {"a little": 0.5, "very": 1.5}


@dataclass(frozen=True)
class Qualities:
    pace: float = 1
    size: float = 1  # of the movement
    tension: float = 0  # from slack at -1, to shoulders up and arms held in at 1
    carriage: float = 0  # from bowed at -1, to chest out and chin up at 1
    loudness: float = 1
    mood: str | None = None  # a table of manners.toml
    face: str | None = None
    strength: float = 1  # of the mood and the face


@cache
def adverb_groups() -> dict[tuple[str, ...], Qualities]:
    groups = read_toml(ADVERBS, 1, "a file of adverbs")["groups"]
    return {tuple(each.pop("words").split(", ")): record_of(Qualities, each) for each in groups}


@cache
def adverbs() -> dict[str, Qualities]:
    return {word: qualities for words, qualities in adverb_groups().items() for word in words}


@cache
def qualities_of(manner: str | None) -> Qualities:
    if manner is None or manner in adverbs():
        return adverbs().get(manner or "", Qualities())
    for word, by in STRENGTHS.items():
        if plain := adverbs().get(manner.removeprefix(word + " ")):
            times = {name: getattr(plain, name) ** by for name in ("pace", "size", "loudness")}
            return replace(plain, **times, tension=plain.tension * by, carriage=plain.carriage * by, strength=by)
    raise DirectorError(f"there is no manner “{manner}”", ADVERBS)
