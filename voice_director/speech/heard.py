"""What comes of listening: directions to act on, and guesses to offer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..direction.acts import Act, Link
from ..language.grammar.grammar import Grammar
from .engines.engine import Word
from .sound.audio import Samples

GUESS_STANDS = 6.0  # Seconds for which "yes" accepts a guess.


@dataclass(frozen=True)
class Heard:
    """One direction. `marks` is how many clicks it needs; times are seconds from the start of the stream.

    A `Say` runs from the word "say" to the end of its line, and has the line's sound at the source's own rate.
    """

    act: Act
    link: Link
    marks: int
    text: str
    start: float
    end: float
    samples: Samples | None = field(default=None, compare=False, repr=False)
    rate: int | None = None


@dataclass(frozen=True)
class Guess:
    """What a doubtful phrase may have been, to be offered and not acted on. With none, it was no direction."""

    directions: tuple[Heard, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(f"{heard.link} {heard.text}".strip() for heard in self.directions)


def directions_in(words: Sequence[Word], grammar: Grammar) -> list[Heard]:
    phrases = grammar.parse_spoken([word.text for word in words]) if words else None
    return [
        Heard(
            phrase.act,
            phrase.link,
            phrase.marks,
            grammar.wording(phrase.act, marked=phrase.marks),
            round(words[phrase.first_word].start, 3),
            round(words[phrase.last_word].end, 3),
        )
        for phrase in phrases or ()
    ]
