"""Brings the takes of a crashed Blender's journal back, with the file that they belong to or into the open one."""

import os
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...stage.data import take_texts
from ...stage.data.blend_file import save_as_new
from ...stage.rendering.stills import cause_of
from .. import viewports
from ..directing.scene_recorder import ready_for_takes
from ..directing.switching_takes import begin
from ..journal.journal_files import COPY, Entry, Orphan
from ..journal.keeping import journal
from ..output.rendering import renderer
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback


def file_to_open(orphan: Orphan) -> Path | None:
    """The journal's copy, else the file as it was saved. None if the takes can only go into the open file."""
    if (copy := orphan.folder / COPY).is_file():
        return copy
    saved = Path(orphan.note.blend)
    return saved if orphan.note.blend != bpy.data.filepath and os.path.isfile(saved) else None  # noqa: PTH113


def recovering(orphan: Orphan, here: bool) -> Iterator[None]:
    """Pauses round the opening of a file, after which Blender's context is unusable until its next turn.

    The journal is removed only once all that it held plays, and is on disk again.
    """
    if orphan.fault:
        raise DirectorError(orphan.fault, orphan.folder)
    renderer().require_idle()
    scripts = {entry: orphan.script(entry) for entry in orphan.note.takes}
    note, copy = orphan.note, orphan.folder / COPY
    if path := None if here else file_to_open(orphan):
        yield
        _open(path, untitled=path == copy and not note.blend)
        yield
    playback().stop()
    window = bpy.context.window or bpy.context.window_manager.windows[0]
    with bpy.context.temp_override(window=window):
        is_its_file = path is not None or note.blend == bpy.data.filepath
        try:
            names = _put_back(window, scripts, note.scene, is_its_file, may_extend=path == copy)
        finally:
            if path == copy and note.blend:
                _save_beside(Path(note.blend))
            elif path == copy:
                journal().copy_file(window.scene)
    if not journal().failing and (path == copy or not copy.exists()):
        orphan.discard()
    status().tell("done", f"Recovered {', '.join(names) or 'the file'}.")


def _put_back(
    window: bpy.types.Window, scripts: Mapping[Entry, str], directed: str, is_its_file: bool, may_extend: bool
) -> list[str]:
    """Every script becomes a text, even one that cannot play. Returns their names."""
    scenes = {scene.name: scene for scene in bpy.data.scenes if is_its_file and not scene.library}
    shown = scenes.setdefault(directed, window.scene)
    texts = {entry: _text_for(entry, script, may_extend) for entry, script in scripts.items()}
    playing = {scenes[name]: text for entry, text in texts.items() for name in entry.scenes if name in scenes}
    if texts and take_texts.current(shown) is None:
        playing.setdefault(shown, list(texts.values())[-1])
    fault = ""
    for scene, text in sorted(playing.items(), key=lambda pair: pair[0] == shown):
        window.scene = scene
        try:
            open_take().rewrite(scene, text.as_string(), text)
        except DirectorError as error:
            fault = f"{error}. The script is in the Text Editor, as “{text.name}”"
        else:
            ready_for_takes(scene)  # as the first direction did, after the file was copied or saved
    window.scene = shown
    journal().keep_all(shown)
    if fault or shown not in playing:
        viewports.push_undo(shown, "Recover takes")
    else:
        begin(shown, "Recover takes")
        viewports.show_camera(shown)
        if (planner := open_take().production(shown).planner).goes_on:  # The next cut falls at the playhead.
            shown.frame_set(playback().frame(shown, planner.seconds))
    if fault:
        raise DirectorError(fault)
    return [text.name for text in texts.values()]


def _open(path: Path, untitled: bool) -> None:
    try:
        if untitled:
            bpy.ops.wm.read_homefile(filepath=str(path))
        else:
            bpy.ops.wm.open_mainfile(filepath=str(path))
    except RuntimeError as error:
        raise DirectorError(f"cannot be opened: {cause_of(error)}; try Takes Only", path) from None


def _text_for(entry: Entry, script: str, may_extend: bool) -> bpy.types.Text:
    """A take that says anything else is left as it is. Only in our own copy is one brought up to date."""
    for text in sorted(take_texts.all_takes(), key=lambda text: text.name != entry.name):
        if text.as_string().rstrip() == script.rstrip():
            return text
    text = bpy.data.texts.get(entry.name)
    if text is None:
        text = take_texts.new()
        text.name = entry.name
    elif not (may_extend and text in take_texts.all_takes() and script.startswith(text.as_string().rstrip())):
        text = take_texts.new()
    text.from_string(script)
    return text


def _save_beside(original: Path) -> None:
    """Or the next save would go into the journal."""
    names = (original.with_name(f"{original.stem}-recovered{f'-{n}' * (n > 1)}.blend") for n in count(1))
    path = next(name for name in names if not os.path.lexists(name))
    try:
        save_as_new(path)
    except DirectorError as error:
        raise DirectorError(f"{error.cause}. Use Save As before you discard the recovery", path) from None
    status().tell("note", f"This is {path.name}. {original.name} is as you last saved it.")
