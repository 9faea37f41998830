"""What comes of listening: directions to act on, and guesses to offer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..direction.acts import Act, ActorAct, Amend, Control, Direction, Link, Revise, Select, Worded
from ..language.grammar.addressing import as_meant, camera_told_to_actor
from ..language.grammar.grammar import Grammar
from ..language.grammar.phrase import Phrase
from ..language.reading.context import Context
from ..language.reading.offers import Unread, doubtful_readings, recognised, unread
from ..language.reading.references import with_references
from ..language.reading.sentence import read_sentence
from .engines.engine import Word
from .sound.audio import Samples

GUESS_STANDS = 6.0  # Seconds for which "yes" accepts a guess.
_CLICK_LAG = 0.6  # Seconds after a doubtful phrase in which a click still speaks for it.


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
    words: tuple[str, ...] = field(default=(), compare=False)  # as they were said


@dataclass(frozen=True)
class Guess:
    """What a doubtful phrase may have been, to be offered and not acted on. With none, it was no direction."""

    directions: tuple[Heard, ...] = ()
    if_pointed: tuple[Heard, ...] = ()  # what it surely was, if it came with its clicks

    def settled_by(self, clicks: Iterable[float]) -> tuple[Heard, ...]:
        """The directions, if those moments make them sure."""
        wanting = [each for each in self.if_pointed if each.marks]
        timely = [at for at in clicks if wanting and wanting[0].start <= at <= wanting[-1].end + _CLICK_LAG]
        return self.if_pointed if len(timely) >= sum(each.marks for each in wanting) else ()

    @property
    def text(self) -> str:
        return " ".join(f"{heard.link} {heard.text}".strip() for heard in self.directions)


def directions_in(words: Sequence[Word], grammar: Grammar, called: Select | None = None) -> list[Heard]:
    """None, if an actor is told to move the camera. `called` is a name that was obeyed just before."""
    phrases = (grammar.parse_spoken([word.text for word in words]) if words else None) or []
    if words and not phrases:
        return _freely(words, grammar, called)
    if called and phrases and (phrases[0].link == "and" or not isinstance(phrases[0].act, Select)):
        phrases = as_meant([Phrase(called, "", 0, -1, -1), *phrases])
    if camera_told_to_actor(phrases):
        return []
    return [
        Heard(
            phrase.act,
            phrase.link,
            phrase.marks,
            grammar.wording(phrase.act, marked=phrase.marks),
            round(words[max(phrase.first_word, 0)].start, 3),
            round(words[phrase.last_word].end, 3),
            words=tuple(word.text for word in words[max(phrase.first_word, 0) : phrase.last_word + 1]),
        )
        for phrase in phrases
        if phrase.last_word >= 0
    ]


def _freely(words: Sequence[Word], grammar: Grammar, called: Select | None) -> list[Heard]:
    """What it refers to is settled later, by `meant_by`."""
    said = tuple(word.text for word in words)
    if (read := recognised(said, grammar)) is None:
        return []
    if called and read and not isinstance(read[0].act, ActorAct | Select | Control):
        return []
    text, marks = " ".join(said).replace(" ,", ","), sum(each.marks for each in read)
    return [Heard(Worded(text), "", marks, text, round(words[0].start, 3), round(words[-1].end, 3), words=said)]


def meant_by(heard: Heard, context: Context, on_doubt: Callable[[Unread], object]) -> list[Heard]:
    """In the light of what has been directed so far."""
    if not isinstance(heard.act, Worded):
        act = with_references(Direction(heard.act), heard.words, context).act
        return [heard if act == heard.act else replace(heard, act=act, text=context.grammar.wording(act, heard.marks))]
    said = None if doubtful_readings(heard.words, context) else read_sentence(heard.words, context)
    if not said:
        on_doubt(unread(heard.words, context))
    return [
        replace(
            heard,
            act=act,
            link=link,
            marks=marks,
            text=heard.text if isinstance(act, Amend | Revise) else context.grammar.wording(act, marks),
        )
        for act, link, marks in said or ()
    ]
