"""A director's notes on a staged scene, from a text file or a recording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...base.errors import DirectorError
from ...base.sound_files import is_recording
from ...base.typed_text import lines_of
from ...direction.acts import Direction
from ...direction.take import standing
from ...language.grammar.grammar import Grammar
from ...language.reading.context import Context
from ...language.script import parse_script, read_script
from .sources import engine_for, mention
from .staging import Job


def with_notes(directions: Sequence[Direction], notes: Path, grammar: Grammar, job: Job) -> list[Direction]:
    """Each is read in the light of the take, with the notes before it."""
    directions = list(directions)
    for number, words in enumerate(_heard(notes, grammar, job) if is_recording(notes) else _typed(notes), 1):
        try:
            given = parse_script(words, grammar, context=Context.of(grammar, directions)).directions
            directions = standing([*directions, *(replace(each, line=None) for each in given)])
        except DirectorError as error:
            raise DirectorError(error.cause, notes, None if is_recording(notes) else number) from None
    return directions


def _typed(notes: Path) -> list[str]:
    return lines_of(read_script(notes))


def _heard(notes: Path, grammar: Grammar, job: Job) -> Iterator[str]:
    from ...speech.hearing import Guess, hear_file  # Typed notes need none of its libraries.

    for result in hear_file(notes, engine_for(grammar, job.model, job.note), grammar):
        if isinstance(result, Guess):
            mention(notes, result, job.note)
        else:
            job.report(f"Heard: {result.text}")
            yield f"{result.link} {result.text}"
