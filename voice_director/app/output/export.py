"""A take as a file, with its recordings beside it."""

import filecmp
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.errors import DirectorError
from ...base.files import written_whole
from ...direction.acts import Direction, Say
from ...stage.data import take_texts
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback


def export_take(scene: bpy.types.Scene, path: Path) -> None:
    playback().cut(scene)
    directions, text = open_take().production(scene).take.directions, take_texts.current(scene)
    if text is None:
        raise DirectorError("there is no take yet")
    write_with_recordings(path, text.as_string(), directions)
    status().begin(f"Exported {path.name}")


def write_with_recordings(path: Path, text: str, directions: Iterable[Direction]) -> None:
    """The file takes its place last, and nothing does unless all could be written."""
    lines = {Path(each.act.recording) for each in directions if isinstance(each.act, Say) and each.act.recording}
    with ExitStack() as drafts:
        drafts.enter_context(delivered(path)).write_text(text, encoding="utf-8")
        for recording in sorted(lines):
            if not (beside := path.with_name(recording.name)).exists():
                shutil.copyfile(recording, drafts.enter_context(written_whole(beside)))
            elif not filecmp.cmp(recording, beside, shallow=False):
                cause = f"{path.name} needs this name for a recording; move this file, or export elsewhere"
                raise DirectorError(cause, beside)
