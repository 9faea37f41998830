"""How one director speaks in one scene. Takes are stored without it, in standard wording."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import DirectorError
from .grammar.grammar import Grammar, languages, load_grammar
from .grammar.yaml_entries import Source

ENGLISH = "en"


@dataclass(frozen=True)
class Names:
    """What directions can name. `aliases` pairs a name with what is said for it."""

    actors: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    placed: tuple[str, ...] = ()  # props that the take made
    aliases: tuple[tuple[str, str], ...] = ()
    clips: tuple[str, ...] = ()

    def standard_grammar(self) -> Grammar:
        return load_grammar(self.actors, self.clips, things=self.things)

    def spoken_grammar(self, language: str | None = None, phrases: Path | Source | None = None) -> Grammar:
        """`language` is a code or a grammar file, and `phrases` the user's own file."""
        things, aliases = (*self.things, *self.placed), dict(self.aliases)
        actors = (*self.actors, *(name for name in aliases if name not in things))  # Built-in ones may have aliases.
        return load_grammar(actors, self.clips, _language_file(language or ENGLISH), things, aliases, phrases)


def _language_file(language: str) -> Path:
    shipped = languages()
    if (code := language.strip().lower()) in shipped:
        return shipped[code]
    if not os.path.isfile(language):  # noqa: PTH113 (Path's raises on a name that is too long)
        raise DirectorError(f'there is no language "{language}"; give {", ".join(sorted(shipped))} or a grammar file')
    return Path(language)


def require_model(grammar: Grammar, model: Path | None, remedy: str) -> None:
    """The built-in engine and the fetched model know only English."""
    if grammar.language != ENGLISH and model is None:
        raise DirectorError(f'the language "{grammar.language}" needs a Vosk model of that language; {remedy}')
