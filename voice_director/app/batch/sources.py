"""The kinds of input, and what reading them needs: the behaviours and the engine. Blender is not imported."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ...base.errors import DirectorError
from ...direction.acts import Direction, Say
from ...direction.take import Take
from ...language.dialect import require_model
from ...language.grammar.grammar import Grammar
from ...language.script import parse_script, read_script

if TYPE_CHECKING:
    from ...reactions.troupe import Troupe
    from ...speech.engines.engine import Engine
    from ...speech.hearing import Guess


class Note(Protocol):
    def __call__(self, text: str, /, line: int | None = None) -> None: ...


def is_xaml(path: Path) -> bool:
    return path.suffix.lower() in (".xaml", ".xml")


def troupe_for(grammar: Grammar, library: Path | None, note: Note, script: Path | None = None) -> "Troupe":
    """With the shipped behaviours, and those in the library. A broken one is only a note, if `script` can be read."""
    from ...reactions.behaviours.library import load_behaviours
    from ...reactions.troupe import Troupe

    faults: list[DirectorError] = []
    troupe = Troupe(load_behaviours([library] if library else [], faults.append), grammar)
    if faults and script:
        try:
            script_at(script, grammar.extended(troupe.calls))
        except DirectorError as error:
            cause = "\n".join([error.cause, *map(_left_out, faults)])
            raise DirectorError(cause, error.file, error.line) from None
    for fault in faults:
        note(_left_out(fault))
    return troupe


def _left_out(fault: DirectorError) -> str:
    return f"{fault} (that behaviour is left out)"


def engine_for(grammar: Grammar, model: Path | None, note: Note) -> "Engine":
    from ...speech.engines.choosing import open_engine
    from ...speech.engines.engine import unsayable

    require_model(grammar, model, "unzip one, and give its folder with --model")
    engine = open_engine(grammar, model)
    if names := sorted(unsayable(engine, grammar)):
        listed = ", ".join(f'"{name}"' for name in names[:10]) + (f" and {len(names) - 10} more" if names[10:] else "")
        note(f"cannot be said: {listed}. Rename each, or give an object a spoken alias.")
    return engine


def mention(file: object, guess: "Guess", note: Note) -> None:
    if guess.directions:
        at = guess.directions[0].start
        note(f'{file}: "{guess.text}" at {at:.1f} s is a guess, left out unless "yes" follows.')


def script_at(path: Path, grammar: Grammar) -> Take:
    """With each recording found from the script's folder."""

    def located(direction: Direction) -> Direction:
        act = direction.act
        if isinstance(act, Say) and act.recording:
            return replace(direction, act=replace(act, recording=str(path.parent.absolute() / act.recording)))
        return direction

    take = parse_script(read_script(path), grammar, path)
    return replace(take, directions=tuple(map(located, take.directions)))


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """The planner knows a direction's line, but not its file."""
    try:
        yield
    except DirectorError as error:
        raise DirectorError(error.cause, error.file or path, error.line) from None
