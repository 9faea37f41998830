"""Scripts: takes as text that a person can read and edit."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, groupby, islice, pairwise, takewhile
from pathlib import Path

from ..base import limits
from ..base.errors import DirectorError
from ..base.sound_files import is_recording
from ..base.typed_text import lines_of, read_limited, too_large
from ..direction.acts import (
    TO_THE_LISTENER,
    Act,
    ActorAct,
    Amend,
    CameraAct,
    Control,
    Direction,
    Mark,
    Move,
    Perform,
    Revise,
    Say,
    Select,
    TakeNumber,
    Turn,
)
from ..direction.nouns import kind_named, known_nouns
from ..direction.take import (
    Take,
    amended,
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
    quote,
    with_file,
    write_file,
    write_mark,
    write_number,
)
from .grammar.addressing import as_meant, camera_told_to_actor
from .grammar.grammar import Grammar
from .grammar.mistakes import explain
from .grammar.phrase import Phrase
from .reading.context import Context, Said
from .reading.offers import Unread, doubtful_readings, unread
from .reading.references import with_references
from .reading.sentence import is_request, read_sentence
from .sentences import Sentence, sentences_in, stray_comma
from .source_comments import with_comments, write_comments

_CORRECTED = 40  # directions back, at most
_SPEECH = re.compile(r'(?P<name>[^:"“#@]{1,60}):\s+(?P<speech>(?:[A-Z][^"“]*|[^"“]*[.?!]))')
_OF_THE_SPEAKER = re.compile(r"\b(i|me|my|we|us|please)\b", re.IGNORECASE)
_FIXTURES = ("structure", "door", "bed", "surface", "furniture")  # "Pass the table" hands nothing over.
_EXAMPLE_MARKS = ((3, -2), (5, -1))


def read_script(path: Path) -> str:
    if is_recording(path):
        raise DirectorError("this is a recording, not a script", path)
    return read_limited(path, limits.SCRIPT_BYTES)


def parse_script(
    text: str, grammar: Grammar, file: object = None, *, stored: bool = False, context: Context | None = None
) -> Take:
    """`file` is only named in errors. A stored take is read word by word in order, so its meaning never changes.

    Any other may be in free wording, and goes on from the `context`. A correction of that is left as an `Amend`.
    """
    if len(text) > limits.SCRIPT_BYTES:
        raise too_large(limits.SCRIPT_BYTES, file)
    lines = lines_of(text)
    take = read_header(lines, file)
    grammar, stored = grammar.for_take(take), stored or is_saved(take)
    for verb in take.verbs:
        try:
            check_verb(verb, grammar)
        except DirectorError as error:
            raise DirectorError(error.cause, file, line_of_clip(lines, verb)) from None
    directions: list[Direction] = []
    goes_on, context = context is not None, replace(context, grammar=grammar) if context else Context(grammar)
    idle = 0  # Sentences that give no direction, such as "Okay.", take as long to read as any.
    for number, line in enumerate(lines, 1):
        key = line, directions[-1].at if directions else None
        if stored and (known := grammar.stored_lines.get(key)):  # A take is read whole after each edit.
            if number not in known:
                known[number] = [replace(each, line=number) for each in next(iter(known.values()))]
            directions += known[number]
            check_count(len(directions))
            continue
        try:
            line = line if stored else _with_speech_quoted(line, context)
            sentences, before = list(sentences_in(line, grammar)), len(directions)
            for sentence in _meant(sentences, grammar, stored):
                chain_at = directions[-1].at if directions else None
                if not stored:
                    context = _read(sentence, context, directions, line, number)
                elif sentence.readings(grammar):
                    directions += _directions(sentence, grammar, chain_at, number, stored)
                else:
                    raise _mistake(sentence, context, line)
                check_count(len(directions))
            if "#!" in line:
                directions[before:] = [with_comments(each, line) for each in directions[before:]]
            if not goes_on and any(isinstance(each.act, Revise) for each in directions[before:]):
                raise DirectorError(
                    "this is a note on a scene that has been staged; give it in Blender, or with --notes"
                )
            if (
                stored
                and len(sentences) <= len(directions) - before
                and len(grammar.stored_lines) < 2 * limits.DIRECTIONS
            ):
                grammar.stored_lines[key] = {number: [replace(each, stored=True) for each in directions[before:]]}
            idle += max(len(sentences) - (len(directions) - before), 0)
            check_count(idle)
        except Unread as error:
            raise error.at(file, number) from None
        except DirectorError as error:
            raise DirectorError(error.cause, file, number) from None
    return with_read_directions(take, directions)


def _read(sentence: Sentence, context: Context, directions: list[Direction], line: str, number: int) -> Context:
    """Adds the sentence's directions. The grammar comes first, unless it has had to take unknown words for a name."""
    grammar, chain_at = context.grammar, directions[-1].at if directions else None
    readings = sentence.readings(grammar)
    things = [name for each in readings for phrase in each.phrases for name in _things_in(phrase)]
    is_sure = readings and all(
        context.has_thing(each) or each in known_nouns() or QUOTED + each in sentence.words for each in things
    )
    acts = [phrase.act for each in readings for phrase in each.phrases]
    is_sure = is_sure and not any(kind_named(getattr(each, "item", "") or "") in _FIXTURES for each in acts)
    if any(isinstance(each, Select) for each in acts) and any(map(_restarts_the_take, acts)):
        raise DirectorError(f'"{" ".join(sentence.words)}" is for the whole take and no actor; leave the name out')
    if not readings and doubtful_readings(sentence.free_words, context):
        raise unread(sentence.free_words, context)
    said = None if is_sure or _is_asked(sentence, line) else read_sentence(sentence.free_words, context)
    if said and readings and _gist(each.act for each in said) == _gist(acts):
        said = None
    if said:
        new = list(_of_free_wording(said, sentence, chain_at, number))
    elif readings:
        new = list(_directions(sentence, grammar, chain_at, number, stored=False))
    else:
        raise _mistake(sentence, context, line)
    if said and not context.is_noting and _replaces_a_shot(new, directions):
        new.insert(0, Direction(Control("action"), line=number))
    for direction in new:
        direction = direction if said else with_references(direction, sentence.words, context)
        if isinstance(act := direction.act, Amend) and any(each is act.was for each in directions[-_CORRECTED:]):
            index, others = amended(directions, act, number)
            directions[index : index + 1] = others
            context = context.after(direction)
            recent = tuple((others[0] if others and d == others[0] else d, who) for d, who in context.recent)
            context = replace(context, recent=recent)
        else:
            directions.append(direction)
            context = context.after(direction)
    return context


def _replaces_a_shot(new: Sequence[Direction], before: Sequence[Direction]) -> bool:
    """In a scene that is told in order, what was blocked under one shot plays before the next is cut to."""
    if not (isinstance(new[0].act, CameraAct) and new[0].at is None):
        return False
    blocked = takewhile(lambda each: each.at is None and each.act != Control("action"), reversed(before))
    kinds = "".join("c" * isinstance(d.act, CameraAct) + "a" * isinstance(d.act, ActorAct) for d in blocked)
    return kinds.startswith("a") and "c" in kinds


def _gist(acts: Iterable[Act]) -> list[tuple[object, ...]]:
    fields = "verb", "gait", "thing", "item", "whom", "way", "relation"
    return [(type(act), *(getattr(act, each, None) for each in fields)) for act in acts]


def _restarts_the_take(act: Act) -> bool:
    return isinstance(act, TakeNumber) or act == Control("reset")


def _things_in(phrase: Phrase) -> list[str]:
    return [name for field in ("thing", "item") if (name := getattr(phrase.act, field, None))]


def _is_asked(sentence: Sentence, line: str) -> bool:
    return sentence.pieces[-1].text == "?" and not is_request(sentence.words)


def _of_free_wording(
    said: Sequence[Said], sentence: Sentence, chain_at: float | None, line: int
) -> Iterator[Direction]:
    if sentence.times.keys() - {0}:
        raise DirectorError("in free wording a time goes at the start of the sentence, as in @2.5 have her sit")
    at, marks = (
        sentence.times.get(0, chain_at if said[0].link else None),
        [m for e in sentence.marks.values() for m in e],
    )
    files = [*sentence.files.values()]
    _spare_marks([Phrase(each.act, "", each.marks, 0, 0) for each in said], tuple(marks), " ".join(sentence.words))
    for act, link, wanted in said:
        act = replace(act, recording=files.pop(0)) if isinstance(act, Say) and files else act
        check_speech(act)
        yield Direction(act, tuple(marks[:wanted]), at, link, line)
        del marks[:wanted]


def _mistake(sentence: Sentence, context: Context, line: str) -> DirectorError:
    if cause := stray_comma(sentence, line) or explain(context.grammar, sentence.words, sentence.pauses):
        return DirectorError(cause)
    if _is_asked(sentence, line):
        return DirectorError(f'"{" ".join(sentence.words[:14])}?" is a question, so nobody moves')
    return unread(sentence.free_words, context)


def _with_speech_quoted(line: str, context: Context) -> str:
    """`Anna: Where were you?` is her line, unless it is a standard direction."""
    found = _SPEECH.fullmatch(line.strip())
    if not found or [type(each.act) for each in context.grammar.parse_typed(found["name"])] != [Select]:
        return line
    with suppress(DirectorError):
        if not _OF_THE_SPEAKER.search(found["speech"]) and parse_script(found["speech"], context.grammar, stored=True):
            return line
    return f"{found['name']}: {quote(found['speech'])}"


def check_verb(verb: str, grammar: Grammar) -> None:
    """Of a written clip, which `grammar` has been extended with. If its words mean something else, it is quoted."""
    with suppress(DirectorError):
        if verb not in grammar.book.built_in_verbs() and grammar.wording(Perform(verb)):
            return
    raise DirectorError(f'"{verb}" already names a built-in action or an actor; give the clip another name')


def unfinished(text: str, grammar: Grammar, context: Context | None = None) -> list[Phrase] | None:
    """The phrases of a text that is whole but for its clicks, or for a closing line that is still to be spoken."""
    if len(text) > limits.SPEECH_CHARACTERS:
        return None  # A script, whose lines must not be run together.
    sentences = _meant(list(sentences_in(" ".join(text.split()), grammar)), grammar)
    if len(sentences) != 1 or sentences[0].marks or sentences[0].times or sentences[0].files:
        return None
    words, pauses = sentences[0].words, sentences[0].pauses
    if phrases := grammar.chain(words, pauses).phrases():
        return phrases if any(phrase.marks for phrase in phrases) and not camera_told_to_actor(phrases) else None
    if phrases := grammar.chain([*words, QUOTED], pauses).phrases():
        return phrases
    said = read_sentence(sentences[0].free_words, context or Context(grammar)) or []
    return [Phrase(*each, 0, 0) for each in said] if any(each.marks for each in said) else None


def write_script(take: Take, grammar: Grammar) -> str:
    grammar = grammar.for_take(take)
    return "".join(f"{line}\n" for line in write_header(take)) + write_lines(take.directions, grammar)


def write_lines(directions: Iterable[Direction], grammar: Grammar, after: Direction | None = None) -> str:
    """`after` is the direction on the line above, whose time a chained direction would otherwise share."""
    lines = []
    for direction in directions:
        if direction.act in TO_THE_LISTENER:
            continue
        leaves_live_chain = after and after.at is not None and direction.link and direction.at is None
        wording = write_direction(direction, grammar) + write_comments(direction)
        lines.append(("@- " if leaves_live_chain else "") + wording + "\n")
        after = direction
    return "".join(lines)


def edited_script(text: str, changes: Mapping[int, Sequence[Direction]], grammar: Grammar) -> str:
    """With others, or none, in the place of the standing directions at some indices. Other lines stay as typed."""
    take = parse_script(text, grammar, stored=True)
    directions, grammar = take.directions, grammar.for_take(take)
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
    first, second = [*meant, None, None][:2]
    if (
        not stored
        and first
        and second
        and not (first.times or second.times)
        and tuple(first.words) in grammar.book.asides
    ):
        is_steering = any(
            isinstance(p.act, Turn | Move) and len(second.words) == 1
            for r in second.readings(grammar)
            for p in r.phrases
        )
        meant = meant if is_steering else meant[1:]  # as in "Right. Sit down."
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
