"""The way in to this package: loads a grammar for a scene, and checks it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ...base import limits
from ...base.files import GRAMMARS
from ...base.typed_text import read_limited
from .compiled import Grammar, State
from .grammar_file import ENGLISH, read_rulebook
from .own_phrases import with_own
from .phrase import Phrase
from .soundness import check
from .spoken_names import SceneNames, with_names
from .yaml_entries import Source

__all__ = ["Grammar", "Phrase", "State", "languages", "load_grammar"]


def languages() -> dict[str, Path]:
    """The grammars that come with the add-on, by language code."""
    return {file.stem: file for file in sorted(GRAMMARS.glob("*.yaml"))}


def load_grammar(
    actors: Iterable[str] = (),
    verbs: Iterable[str] = (),
    file: Path | None = None,
    things: Iterable[str] = (),
    aliases: Mapping[str, str] | None = None,
    own: Path | Source | None = None,
) -> Grammar:
    """`actors` are armatures beyond the built-in cast, `verbs` are clips, and `things` are the scene's objects.

    `aliases` gives any of them another spoken name. `file` is the language's grammar and `own` the user's phrases.
    """
    cast, clips, objects = (tuple(sorted(set(names))) for names in (actors, verbs, things))
    names = SceneNames(cast, clips, objects, tuple(sorted((aliases or {}).items())))
    return _load(source_of(file or ENGLISH), names, source_of(own) if isinstance(own, Path) else own)


def source_of(file: Path) -> Source:
    return Source(file, read_limited(file, limits.SETTINGS_BYTES))


@lru_cache(maxsize=5)
def _load(source: Source, names: SceneNames, own: Source | None) -> Grammar:
    book, plain = read_rulebook(source), replace(names, aliases=())
    if book.is_standard and names == plain and not own and not book.phrases:
        return _standard(source, plain)
    standard = _standard(source if book.is_standard else source_of(ENGLISH), plain)
    book = with_names(book, names, standard.book.built_in_verbs())
    check(grammar := Grammar(with_own(book, standard.book, own), names, standard))
    return grammar


@lru_cache(maxsize=5)
def _standard(source: Source, names: SceneNames) -> Grammar:
    book = read_rulebook(source)
    return Grammar(with_names(book, names, book.built_in_verbs()), names)
