"""Scripts: takes as text that a person can read and edit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, groupby, islice, pairwise
from pathlib import Path

from ..base import limits
from ..base.errors import DirectorError
from ..base.sound_files import is_recording
from ..base.typed_text import lines_of, read_limited, too_large
from ..direction.acts import TO_THE_LISTENER, Direction, Mark, Perform, Say, Select
from ..direction.take import (
    Take,
    check_count,
    check_speech,
    is_saved,
    line_of_clip,
    read_header,
    standing,
    with_format_for,
    with_read_directions,
    write_header,
)
from ..direction.tokens import (
    QUOTED,
    with_file,
    write_file,
    write_mark,
    write_number,
)
from .grammar.addressing import as_meant, camera_told_to_actor
from .grammar.grammar import Grammar
from .grammar.mistakes import explain
from .grammar.phrase import Phrase
from .sentences import Sentence, sentences_in, stray_comma
from .source_comments import read_source, write_source

_EXAMPLE_MARKS = ((3, -2), (5, -1))


def read_script(path: Path) -> str:
    if is_recording(path):
        raise DirectorError("this is a recording, not a script", path)
    return read_limited(path, limits.SCRIPT_BYTES)


def parse_script(text: str, grammar: Grammar, file: object = None, *, stored: bool = False) -> Take:
    """`file` is only named in errors. A stored take is read word by word in order, so its meaning never changes."""
    if len(text) > limits.SCRIPT_BYTES:
        raise too_large(limits.SCRIPT_BYTES, file)
    lines = lines_of(text)
    take = read_header(lines, file)
    grammar, stored = grammar.extended(verbs=take.verbs), stored or is_saved(take)
    for verb in take.verbs:
        try:
            check_verb(verb, grammar)
        except DirectorError as error:
            raise DirectorError(error.cause, file, line_of_clip(lines, verb)) from None
    directions: list[Direction] = []
    idle = 0  # Sentences that give no direction, such as "Okay.", take as long to read as any.
    for number, line in enumerate(lines, 1):
        try:
            sentences, before = list(sentences_in(line, grammar)), len(directions)
            for sentence in _meant(sentences, grammar, stored):
                if not sentence.readings(grammar):
                    raise DirectorError(
                        stray_comma(sentence, line) or explain(grammar, sentence.words, sentence.pauses)
                    )
                directions += _directions(sentence, grammar, directions[-1].at if directions else None, number, stored)
                check_count(len(directions))
            if sentences and (source := read_source(line)):
                directions[before:] = [replace(each, source=source) for each in directions[before:]]
            idle += max(len(sentences) - (len(directions) - before), 0)
            check_count(idle)
        except DirectorError as error:
            raise DirectorError(error.cause, file, number) from None
    return with_read_directions(take, directions)


def check_verb(verb: str, grammar: Grammar) -> None:
    """Of a written clip, which `grammar` has been extended with. If its words mean something else, it is quoted."""
    with suppress(DirectorError):
        if verb not in grammar.book.built_in_verbs() and grammar.wording(Perform(verb)):
            return
    raise DirectorError(f'"{verb}" already names a built-in action or an actor; give the clip another name')


def unfinished(text: str, grammar: Grammar) -> list[Phrase] | None:
    """The phrases of a text that is whole but for its clicks, or for a closing line that is still to be spoken."""
    if len(text) > limits.SPEECH_CHARACTERS:
        return None  # A script, whose lines must not be run together.
    sentences = _meant(list(sentences_in(" ".join(text.split()), grammar)), grammar)
    if len(sentences) != 1 or sentences[0].marks or sentences[0].times or sentences[0].files:
        return None
    words, pauses = sentences[0].words, sentences[0].pauses
    if phrases := grammar.chain(words, pauses).phrases():
        return phrases if any(phrase.marks for phrase in phrases) and not camera_told_to_actor(phrases) else None
    return grammar.chain([*words, QUOTED], pauses).phrases()


def write_script(take: Take, grammar: Grammar) -> str:
    grammar = grammar.extended(verbs=take.verbs)
    return "".join(f"{line}\n" for line in write_header(take)) + write_lines(take.directions, grammar)


def write_lines(directions: Iterable[Direction], grammar: Grammar, after: Direction | None = None) -> str:
    """`after` is the direction on the line above, whose time a chained direction would otherwise share."""
    lines = []
    for direction in directions:
        if direction.act in TO_THE_LISTENER:
            continue
        leaves_live_chain = after and after.at is not None and direction.link and direction.at is None
        wording = write_direction(direction, grammar) + write_source(direction.source)
        lines.append(("@- " if leaves_live_chain else "") + wording + "\n")
        after = direction
    return "".join(lines)


def edited_script(text: str, changes: Mapping[int, Sequence[Direction]], grammar: Grammar) -> str:
    """With others, or none, in the place of the standing directions at some indices. Other lines stay as typed."""
    take = parse_script(text, grammar, stored=True)
    directions, grammar = take.directions, grammar.extended(verbs=take.verbs)
    counted = standing(directions)
    replaced = {id(counted[index]): others for index, others in changes.items()}
    lines, after = [f"{line}\n" for line in lines_of(text.rstrip())], None
    for number, group in groupby(directions, key=lambda direction: direction.line or 0):
        on_line = list(group)
        written = [new for old in on_line for new in replaced.get(id(old), [old])]
        # A line that chains on to a changed one is written out too, so that it keeps its time.
        if written != on_line or (on_line[0].link and on_line[0].at != (after and after.at)):
            lines[number - 1] = write_lines(written, grammar, after)
        after = written[-1] if written else after
    return with_format_for("".join(lines), (new for others in changes.values() for new in others))


def with_recordings(text: str, directions: Sequence[Direction], recordings: Mapping[int, str | None]) -> str:
    """With other recordings, or none, for the standing lines at some indices. `directions` are all of `text`'s."""
    lines, counted = lines_of(text), standing(directions)
    for index, recording in recordings.items():
        said = counted[index]
        assert said.line
        on_line = [id(each) for each in directions if each.line == said.line and isinstance(each.act, Say)]
        lines[said.line - 1] = with_file(lines[said.line - 1], on_line.index(id(said)), recording)
    return "\n".join(lines) if recordings else text


def write_direction(direction: Direction, grammar: Grammar) -> str:
    """One line of a script, in standard wording."""
    act, parts = direction.act, []
    if direction.at is not None:
        parts.append("@" + write_number(direction.at))
    if direction.link:
        shortest = min(grammar.book.links[direction.link], key=len)
        parts += shortest
    parts += [grammar.wording(act, len(direction.marks)), *map(write_mark, direction.marks)]
    if isinstance(act, Say) and act.recording:
        parts.append(write_file(act.recording))
    return " ".join(parts)


def _meant(sentences: list[Sentence], grammar: Grammar, stored: bool = False) -> list[Sentence]:
    """A line's sentences, less any such as "Okay." beside the others."""
    if len(sentences) < 2:
        return sentences
    meant = [each for each in sentences if each.marks or each.times or not _only_fillers(each, grammar, stored)]
    return meant or sentences


def _only_fillers(sentence: Sentence, grammar: Grammar, stored: bool) -> bool:
    chain = grammar.chain(sentence.words, sentence.pauses)
    return chain.only_fillers() or (not stored and chain.only_an_aside())


def _directions(
    sentence: Sentence, grammar: Grammar, chain_at: float | None, line: int, stored: bool
) -> Iterator[Direction]:
    written = list(_as_written(sentence, grammar, chain_at, line))
    # Names alone, as in "queen and guard", are the standard wording of one selection.
    if stored and not all(isinstance(phrase.act, Select) for phrase, _ in written):
        yield from (direction for _, direction in written if direction.act not in TO_THE_LISTENER)
        return
    times = {direction.at for _, direction in written}
    # What has a time of its own is meant as a direction.
    phrases = [replace(p, place=at, is_aside=p.is_aside and len(times) == 1) for at, (p, _) in enumerate(written)]
    # In `Say "Yours?" Guard. Say "Mine."` the first line is not Guard's.
    starts = [at for at, each in enumerate(phrases) if at and each.first_word in sentence.closed and not each.link]
    parts = (phrases[start:end] for start, end in pairwise([0, *starts, len(phrases)]))
    for phrase in (each for part in parts for each in _addressed(part, sentence)):
        if phrase.act not in TO_THE_LISTENER:
            direction = written[phrase.place][1]
            act = phrase.act if isinstance(phrase.act, Select) else direction.act
            yield replace(direction, act=act, link=phrase.link)


def _addressed(phrases: Sequence[Phrase], sentence: Sentence) -> list[Phrase]:
    meant = as_meant(phrases, sentence.stops)
    if stray := camera_told_to_actor(meant):
        said = " ".join(sentence.words[stray.first_word : stray.last_word + 1])
        raise DirectorError(f'"{said}" moves the camera, but is said to an actor; for the camera, leave the name out')
    return meant


def _as_written(
    sentence: Sentence, grammar: Grammar, chain_at: float | None, line: int
) -> Iterator[tuple[Phrase, Direction]]:
    readings = sentence.readings(grammar)
    at, begin = chain_at if readings[0].phrases[0].link else None, 0
    for reading in readings:
        span, first = range(begin, reading.end), reading.phrases[0]
        timed = [index for index in span if index in sentence.times]
        if len(timed) > 1 or (timed and timed[0] > first.first_word):
            raise DirectorError("a direction takes one time, before its words, as in @2.5 turn left")
        at = sentence.times[timed[0]] if timed else at
        marks = tuple(mark for index in span for mark in sentence.marks.get(index, ()))
        spare = _spare_marks(reading.phrases, marks, " ".join(sentence.words[first.first_word : first.last_word + 1]))
        for phrase in reading.phrases:
            act, taken = phrase.act, min(spare, phrase.marks) if phrase.marks_optional else phrase.marks
            for recording in (sentence.files[index] for index in span if index in sentence.files):
                if not isinstance(act, Say):
                    raise DirectorError(f"only a spoken line can have a recording: [{recording}]")
                act = replace(act, recording=recording)
            check_speech(act)
            yield phrase, Direction(act, marks[:taken], at, phrase.link, line)
            marks, spare = marks[taken:], spare - taken * phrase.marks_optional
        begin = span.stop


def _spare_marks(phrases: Sequence[Phrase], marks: tuple[Mark, ...], said: str) -> int:
    """How many are left for the phrases that can do without."""
    most, least = sum(each.marks for each in phrases), sum(each.marks for each in phrases if not each.marks_optional)
    wanted = {0: "no mark", 1: "one mark"}.get(most, f"{most} marks")
    if len(marks) > most:
        raise DirectorError(f'surplus mark {write_mark(marks[most])}: "{said}" takes {wanted}')
    if len(marks) < least:
        example = " ".join(map(write_mark, islice(cycle(_EXAMPLE_MARKS), most)))
        raise DirectorError(f'missing mark: "{said}" needs {wanted}, as in {said} {example}')
    return len(marks) - least
