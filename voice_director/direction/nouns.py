"""What the pieces of a set are called, and how well a director's words fit an artist's names."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from .tokens import name_words

Kind = Literal["structure", "seat", "bed", "surface", "door", "furniture", "prop"]

# Words joined by "=" mean the same. Those after ">" are sorts of the first.
_NOUNS: dict[Kind | None, str] = {
    "structure": """floor=ground=flooring>terrain>lawn wall ceiling roof stairs=staircase=stair=stairway=steps>step
        landing ramp porch deck platform stage balcony mezzanine rug=carpet>mat tile brick plank beam pillar=column post
        railing=banister=handrail>rail baluster fence window path road kerb=curb pavement=sidewalk""",
    "seat": """chair>armchair>recliner>throne>rocker sofa=couch=settee>loveseat>divan>chaise stool>barstool
        ottoman=pouf=footstool bench>pew seat toilet""",
    "bed": "bed>cot>bunk>futon>mattress",
    "surface": """table>desk>nightstand>workbench counter=countertop=worktop>bar shelf=shelves>bookshelf=bookcase
        sideboard=dresser=bureau mantelpiece=mantel""",
    "door": "door gate",
    "furniture": """wardrobe=closet cupboard=cabinet fridge=refrigerator stove=cooker=oven television=tv piano
        bath=bathtub=tub sink=basin fireplace=hearth""",
    "prop": """cup=mug>teacup glass=tumbler bottle plate=dish bowl vase book letter=envelope phone=telephone>cellphone
        bag>handbag>backpack>suitcase>briefcase ball umbrella sword knife gun=pistol key hat broom cane bucket basket
        pillow=cushion laptop tablet candle""",
    # They settle what a name is about, and leave the kind to the shape: a table lamp is no table.
    None: "lamp=light picture=painting=portrait bin=trash=dustbin box=crate leg handle knob frame curtain mirror plant",
}
_KINDS: dict[str, Kind | None] = {}
_ALSO: dict[str, set[str]] = {}  # the words that a thing of that name answers to
for _kind, _groups in _NOUNS.items():
    for _group in _groups.split():
        _general, *_sorts = (each.split("=") for each in _group.split(">"))
        for _same in (_general, *_sorts):
            _KINDS |= dict.fromkeys(_same, _kind)
            _ALSO |= {word: {*_same, *_general, *["seat"] * (_kind == "seat")} for word in _same}
_KNOWN = set(_KINDS)


@lru_cache(maxsize=16384)
def words_of(name: str) -> str:
    return " ".join(name_words(re.sub(r"\.\d+$", "", name).replace("/", " ")))


@lru_cache(maxsize=16384)
def noun_of(name: str) -> str | None:
    """The last word that we know, which is what an English name is about. A part of an instance goes by its own."""
    words = [re.sub(r"\d+$", "", word) for word in words_of(name.rpartition("/")[2]).split()]
    forms = ((before + word, word, word.removesuffix("s")) for before, word in pairwise(["", *words]))
    return next((each for word in reversed([*forms]) for each in word if each in _KINDS), None)


def known_nouns() -> set[str]:
    return _KNOWN


def kind_named(name: str) -> Kind | None:
    return _KINDS.get(noun_of(name) or "")


def nouns_for(name: str) -> set[str]:
    """A couch is also a sofa, and a seat."""
    return _ALSO.get(noun_of(name) or "", set())


def fit(words: str, name: str) -> int:
    """How well spoken words fit an object's name, from 0 for not at all to 6 if they are it."""
    if words == name:
        return 6
    words, own = " ".join(name_words(words)) or words, words_of(name)
    if words in (own, " ".join(name_words(name))):
        return 5
    if words == _bare(name):
        return 4
    *which, noun = words.split() or [""]
    is_part = f" {words} " in f" {own} "
    if noun in nouns_for(name) and all(word in own.split() for word in which):
        return 3 if is_part or noun == noun_of(name) else 2
    return int(is_part)


@lru_cache(maxsize=16384)
def _bare(name: str) -> str:
    """Without the letters and numbers that tell a catalogue's items apart: `ChairA_01_003` is "chair"."""
    words = (re.sub(r"\d+$", "", word) for word in words_of(name.rpartition("/")[2]).split())
    return " ".join(word for word in words if len(word) > 1 and word not in ("sm", "geo", "mesh", "lod"))


def label_of(name: str) -> str:
    """As it is printed for a reader: `ChairA_01_003` and `Chair.001` are both "Chair"."""
    own = re.sub(r"\.\d{3,}$", "", name.rpartition("/")[2])
    return _bare(name).title() if "_" in own and noun_of(name) else own
