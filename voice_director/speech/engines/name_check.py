"""Keeps a name from being lost, as when "Ben, walk" is heard as "then walk" and whoever is selected obeys."""

from collections.abc import Sequence
from dataclasses import replace

from ...language.grammar.grammar import Grammar
from .engine import Recognition
from .letters import Pieces
from .moonshine import Context, Moonshine

# How far a name's log probability may fall short of the common word's, to be taken, to be offered, and to leave
# a doubt. The model has heard "then" far more often than "Ben", and a director says the names all day.
_TAKEN, _OFFERED, _DOUBTED = -6.0, -8.0, -10.0
_OVER_ANOTHER = 1.5  # name
_MOST_NAMES = 12
_FOLLOWING = 2  # words


class NameCheck:
    def __init__(self, model: Moonshine, pieces: Pieces, grammar: Grammar) -> None:
        self._model, self._pieces, book = model, pieces, grammar.spoken_book
        own = (each for each in grammar.actors if each not in book.built_in_actors)
        self._names = [words for each in own if (words := grammar.spoken_names.get(each))][:_MOST_NAMES]
        self._openers = {words[0] for each in (*book.links.values(), book.openers) for words in each}

    def checked(self, found: Recognition, context: Context, own_words: Sequence[str] = ()) -> Recognition:
        """`own_words` are the model's, when it is held to nothing."""
        words = [each.text for each in found.words]
        if any(name[0] in own_words and name[0] not in words for name in self._names):
            found = replace(found, verdict="unsure") if found.verdict == "sure" and words else found
        if len(words) < 2 or words[0] not in self._openers or words[1] in self._openers or not self._names:
            return found
        if any(tuple(words[1 : 1 + len(name)]) == name for name in self._names):
            return found
        rest = " ".join([each for each in words[1:] if each != ","][:_FOLLOWING])
        texts = [
            self._tokens(" ".join(first).title(), comma, rest)
            for first in (words[:1], *self._names)
            for comma in (0, 1)
        ]
        rows = self._model.chances(context, texts)
        scores = [self._pieces.score(text, row) for text, row in zip(texts, rows, strict=True)]
        common, *named = map(max, scores[::2], scores[1::2])
        *others, (lead, name) = sorted(zip((each - common for each in named), self._names, strict=True))
        if lead < _OFFERED:
            return found if lead < _DOUBTED else Recognition(found.words, "unsure")
        renamed = (*(replace(found.words[0], text=word) for word in name), *found.words[1:])
        is_sure = lead > _TAKEN and all(lead > other + _OVER_ANOTHER for other, _ in others)
        return Recognition(renamed, found.verdict if is_sure else "unsure")

    def _tokens(self, first: str, comma: int, rest: str) -> list[int]:
        return [*self._pieces.written(first + "," * comma), *self._pieces.written(rest)]
