"""A recording and its clicks, made into a take."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from pathlib import Path

from ..base.errors import DirectorError
from ..direction.acts import Control, Direction, Mark, Say, Worded
from ..direction.spoken_take import Rehearsing, SpokenTake
from ..direction.take import Take
from ..language.grammar.grammar import Grammar
from ..language.reading.context import Context
from .clicks import REACH, match_clicks, read_clicks
from .engines.engine import Engine
from .heard import meant_by
from .hearing import Guess, Heard, hear_file
from .sound.audio import write_flac

_FOR_THE_EAR = Control("stop listening"), Control("start listening")


def take_from_recording(
    path: Path,
    engine: Engine,
    grammar: Grammar,
    lines_folder: Path,
    rehearsal: Rehearsing,
    *,
    lasting: Container[str] = (),
    on_guess: Callable[[Guess], None] = lambda _: None,
) -> Take:
    """Writes each spoken line into `lines_folder`. `lasting` is as for `SpokenTake`.

    A doubtful phrase goes to `on_guess` and not into the take, unless the recording goes on to accept it.
    """
    heard = []
    for result in hear_file(path, engine, grammar):
        if isinstance(result, Guess):
            on_guess(result)
        elif result.act not in _FOR_THE_EAR:
            heard.append(result)
    if not heard:
        raise DirectorError("no direction was heard in this recording", path)
    spoken, lines = SpokenTake(rehearsal, lasting), 0
    for phrase, marks in _in_context(heard, _marks(heard, path), spoken, grammar, on_guess):
        act, moment = phrase.act, phrase.end
        if isinstance(act, Say) and phrase.samples is not None and phrase.rate:
            lines += 1
            sound = lines_folder.absolute() / f"{path.stem}-line-{lines:02}.flac"
            write_flac(sound, phrase.samples, phrase.rate)
            act, moment = replace(act, recording=str(sound)), phrase.end - len(phrase.samples) / phrase.rate
        spoken.hear(Direction(act, marks, link=phrase.link), moment)
    return replace(spoken.take, set_aside=spoken.other_takes)


def _in_context(
    heard: list[Heard],
    marks: list[tuple[Mark, ...]],
    spoken: SpokenTake,
    grammar: Grammar,
    on_guess: Callable[[Guess], None],
) -> Iterator[tuple[Heard, tuple[Mark, ...]]]:
    """Each is read once those before it are in the take."""
    for phrase, own in zip(heard, marks, strict=True):
        context = Context.of(grammar, spoken.directions)
        if isinstance(phrase.act, Worded) and spoken.directions and not spoken.is_playing:
            context = context.at(spoken.sheet, spoken.playhead, spoken.focus)
        if not (meant := meant_by(phrase, context, lambda _: None)):
            on_guess(Guess((phrase,)))
        for each in meant:
            yield each, own[: each.marks]
            own = own[each.marks :]


def _marks(heard: list[Heard], recording: Path) -> list[tuple[Mark, ...]]:
    wanting = [phrase for phrase in heard for _ in range(phrase.marks)]
    path = recording.with_suffix(".clicks")
    clicks = read_clicks(path) if wanting and path.exists() else []
    marks = []
    for phrase, mark in zip(wanting, match_clicks([(one.start, one.end) for one in wanting], clicks), strict=True):
        if mark is None:
            needs = "a mark" if phrase.marks == 1 else f"{phrase.marks} marks"
            remedy = f"has no click left within {REACH:g} s of it" if path.exists() else "is missing"
            cause = f'"{phrase.text}" at {phrase.start:.1f} s needs {needs}, but {path.name} {remedy}'
            raise DirectorError(f'{cause}; it holds one "seconds x y" a line', recording)
        marks.append(mark)
    remaining = iter(marks)
    return [tuple(next(remaining) for _ in range(phrase.marks)) for phrase in heard]
