"""A take as a file, with its recordings beside it."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from itertools import chain, count
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.errors import DirectorError
from ...base.files import written_whole
from ...direction.acts import Direction, Say
from ...direction.take import standing
from ...language.script import parse_script, with_recordings
from ...language.stored_lines import as_script
from ...stage.data import take_texts
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback


def export_take(scene: bpy.types.Scene, path: Path) -> None:
    playback().cut(scene)
    directions, text = open_take().production(scene).take.directions, take_texts.current(scene)
    if text is None:
        raise DirectorError("there is no take yet")
    script = as_script(text.as_string(), grammar := open_take().grammar(scene))
    typed = parse_script(script, grammar, text.name, stored=True).directions

    def written(names: Mapping[str, str]) -> str:
        had = {at: each.act.recording for at, each in enumerate(standing(typed)) if isinstance(each.act, Say)}
        new = {at: names.get(Path(name).name, name) for at, name in had.items() if name}
        return with_recordings(script, typed, {at: name for at, name in new.items() if name != had[at]})

    write_with_recordings(path, written, directions)
    status().begin(f"Exported {path.name}")


def write_with_recordings(
    path: Path, written: Callable[[Mapping[str, str]], str], directions: Iterable[Direction]
) -> None:
    """`written` is given the name that each recording gets beside the file, and returns the file's text.

    The file takes its place last, and nothing does unless all could be written.
    """
    lines = {Path(each.act.recording) for each in directions if isinstance(each.act, Say) and each.act.recording}
    with ExitStack() as drafts:
        draft = drafts.enter_context(delivered(path))
        copies = {recording: _place_for(recording, path.parent) for recording in sorted(lines)}
        draft.write_text(written({old.name: new.name for old, new in copies.items()}), encoding="utf-8")
        for recording, copy in copies.items():
            if not copy.exists():
                shutil.copyfile(recording, drafts.enter_context(written_whole(copy)))


def _place_for(recording: Path, folder: Path) -> Path:
    """Another file of its name stays as it is, since another script may play it."""
    own = folder / recording.name
    places = chain([own], (own.with_stem(f"{own.stem}-{number}") for number in count(2)))
    return next(
        each
        for each in places
        if not os.path.lexists(each) or (each.is_file() and filecmp.cmp(recording, each, shallow=False))
    )
