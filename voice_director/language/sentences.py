"""A typed line as sentences, with the habits of ordinary typing read as their clean form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..base import limits
from ..base.errors import DirectorError
from ..base.typed_text import plain
from ..direction.acts import Mark, Select
from ..direction.tokens import QUOTED, Token, read_file, read_mark, read_time, tokens
from .grammar.chain import Reading
from .grammar.grammar import Grammar

_LIST_MARKER = re.compile(r"\s*(?:(?:[*+>•·◦▪▫■●○‣⁃\uf0b7-]+|\(?\d{1,4}[.):](?!\d)|\(?[a-zA-Z]\)|\[[ xX]\])\s*)+")
_SAY, _HERE = Token("word", "say"), Token("word", "here")
_BEFORE_A_MARK = ("at", "on", "to", "toward", "towards")  # "Here" may take the place of these.


@dataclass
class Sentence:
    """Words, and what is written among them. Times and pauses go by the next word, marks and files by the last."""

    pieces: list[Token] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    pauses: set[int] = field(default_factory=set)
    stops: set[int] = field(default_factory=set)  # the pauses that are "!" or "?"
    closed: set[int] = field(default_factory=set)  # the pauses that are a quote with its own full stop, and no comma
    times: dict[int, float | None] = field(default_factory=dict)
    marks: dict[int, list[Mark]] = field(default_factory=dict)
    files: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, pieces: Iterable[Token]) -> "Sentence":
        sentence = cls()
        for token in pieces:
            sentence.add(token)
        return sentence

    def add(self, token: Token) -> None:
        index = len(self.words)
        if token.kind in ("word", "number", "quote"):
            if index == limits.SENTENCE_WORDS:
                raise DirectorError(f"this chain has more than the limit of {index} words; put in a full stop")
            self.words.append(token.word)
        elif token.kind == "time":
            if index in self.times:
                raise DirectorError("a direction can have only one time")
            self.times[index] = read_time(token.text)
        elif token.kind == "mark":
            if not index:
                raise DirectorError(f"the mark {token.text} has no direction before it")
            self.marks.setdefault(index - 1, []).append(read_mark(token.text))
        elif token.kind == "file":
            if not index or not self.words[-1].startswith(QUOTED) or index - 1 in self.files:
                raise DirectorError(f"the recording {token.text} must come straight after a line in quotes")
            self.files[index - 1] = read_file(token.text)
        if token.kind not in ("word", "number"):
            self.pauses.add(len(self.words))
        if token.text in ("!", "?"):
            self.stops.add(len(self.words))
        if token.kind == "quote" and token.word.rstrip().endswith((".", "!", "?", "…", "—")):
            self.closed.add(len(self.words))
        elif token.text == ",":
            self.closed.discard(len(self.words))
        self.pieces.append(token)

    @property
    def free_words(self) -> list[str]:
        """With "," for a pause, and a "here" for each mark."""
        found: list[str] = []
        for piece in self.pieces:
            if piece.kind == "mark":
                found += ["here"] * (found[-1] not in ("here", "there"))
            elif piece.kind in ("word", "number", "quote", "pause"):
                found.append("," if piece.kind == "pause" else piece.word)
        return found

    def readings(self, grammar: Grammar) -> tuple[Reading, ...]:
        return grammar.readings(tuple(self.words), frozenset(self.pauses))


def sentences_in(line: str, grammar: Grammar) -> Iterator[Sentence]:
    if len(line) > limits.LINE_CHARACTERS:
        raise DirectorError(f"this line is longer than the limit of {limits.LINE_CHARACTERS} characters")
    if not line:
        return
    hesitations = grammar.hesitations | grammar.standard.hesitations
    pieces = [each for each in tokens(_unlisted(line, grammar)) if each.kind != "word" or each.word not in hesitations]
    _refuse_leading_comma(pieces, line)
    pieces = list(_without_tag_questions(pieces, grammar))
    sentence = Sentence()
    for token, following in zip([*pieces, Token("end", "")], [*pieces[1:], None, None], strict=False):
        if token.kind == "quote" and _ends_with_speaker(sentence, grammar):
            sentence.add(_SAY)
        if token.kind != "end":
            sentence.add(token)
        elif not (token.text == "." and following and _is_within_name(sentence, following, grammar)):
            if len(sentence.words) in sentence.times:
                raise DirectorError("a time goes before its direction, as in @2.5 turn left")
            if sentence.words:
                yield _with_heres(sentence, grammar)
            sentence = Sentence()


def stray_comma(sentence: Sentence, line: str) -> str | None:
    """The cause, if a number of a sentence that cannot be read has a comma in it."""
    pieces = sentence.pieces
    for whole, comma, part in zip(pieces, pieces[1:], pieces[2:], strict=False):
        if whole.kind == part.kind == "number" and comma.text == "," and f"{whole.text},{part.text}" in line:
            if f"{whole.text},{part.text}," in line and len(part.text) == 3:
                return None  # Millions are out of range however they are written.
            point = "" if len(part.text) == 3 and whole.text != "0" else "."
            return f'"{whole.text},{part.text}" has a comma; write it as {whole.text}{point}{part.text}'
    return None


def _refuse_leading_comma(pieces: Sequence[Token], line: str) -> None:
    """The comma of "wait ,5 seconds" would pass for a pause, and make it ten times as long."""
    for comma, part in pairwise(pieces):
        if comma.text == "," and part.kind == "number" and f" ,{part.text}" in plain(line):
            raise DirectorError(f'",{part.text}" has a comma; write it as 0.{part.text}')


def _unlisted(line: str, grammar: Grammar) -> str:
    """Less its bullet or its number in a list, unless that begins a name."""
    marker = _LIST_MARKER.match(plain(line))
    if not marker or grammar.parse_typed(line):
        return line
    return line[next(end for end in range(len(line) + 1) if len(plain(line[:end])) == marker.end()) :]


def _without_tag_questions(pieces: Sequence[Token], grammar: Grammar) -> Iterator[Token]:
    """Less the "right" of "…, right?"."""
    for index, token in enumerate(pieces):
        is_asked = 0 < index < len(pieces) - 1 and pieces[index + 1].text == "?"
        if not (is_asked and pieces[index - 1].kind != "word" and (token.word,) in grammar.book.asides):
            yield token


def _ends_with_speaker(sentence: Sentence, grammar: Grammar) -> bool:
    """As `GUARD:` does."""
    if not sentence.words or sentence.pieces[-1].text != ":":
        return False
    first = max((index for index in sentence.pauses if index < len(sentence.words)), default=0)
    readings = grammar.readings(tuple(sentence.words[first:]), frozenset())
    return bool(readings) and isinstance(readings[-1].phrases[-1].act, Select)


def _is_within_name(sentence: Sentence, following: Token, grammar: Grammar) -> bool:
    """As the dot of "Mrs. Linde" is, whether or not the armature's name has it."""
    if not sentence.words or sentence.pieces[-1].kind != "word" or following.kind != "word":
        return False
    dotted = grammar.dot_in_name(sentence.words[-1], following.word)
    return dotted is not None and (dotted or not sentence.readings(grammar))


def _with_heres(sentence: Sentence, grammar: Grammar) -> Sentence:
    """A mark may stand for the "here" that would take it, as in "walk to (1, -2)"."""
    if not sentence.marks or _takes_its_marks(sentence, grammar):
        return sentence
    done: list[Token] = []
    rest: list[Token] = []  # since the last direction that was whole with its marks
    for token in sentence.pieces:
        if token.kind == "mark" and 0 < len(rest) < limits.TEMPLATE_WORDS:
            less = rest[:-1] if rest[-1].word in _BEFORE_A_MARK else rest
            ways = (rest, [*less, _HERE], [*rest, _HERE])
            found = next((way for way in ways if _wants_a_mark(way, grammar)), rest)
            rest = [*found, token]
            if readings := Sentence.of(rest).readings(grammar):
                last = readings[-2].end if len(readings) > 1 else 0
                words = [at for at, each in enumerate(rest) if each.kind in ("word", "number", "quote")]
                done, rest = done + rest[: words[last]], rest[words[last] :]
        else:
            rest.append(token)
    return Sentence.of(done + rest)


def _takes_its_marks(sentence: Sentence, grammar: Grammar) -> bool:
    wanted = sum(phrase.marks for reading in sentence.readings(grammar) for phrase in reading.phrases)
    return wanted >= sum(map(len, sentence.marks.values()))


def _wants_a_mark(pieces: Sequence[Token], grammar: Grammar) -> bool:
    readings = Sentence.of(pieces).readings(grammar)
    return bool(readings) and any(phrase.marks for phrase in readings[-1].phrases)
