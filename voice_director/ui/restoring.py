"""Brings the takes of a crashed Blender's journal back, with the file that they belong to or into the open one."""

import os
from itertools import count
from pathlib import Path

import bpy

from ..errors import DirectorError
from ..stage import takes
from ..stage.blend_file import save_as_new
from ..stage.furnishing import hide_startup_cube
from ..stage.render import cause_of
from . import desk, viewports
from .book import book
from .journal import journal
from .journal_files import COPY, Entry, Orphan
from .rendering import renderer
from .status import status
from .transport import transport


def file_to_open(orphan: Orphan) -> Path | None:
    """The journal's copy, else the file as it was saved. None if the takes can only go into the open file."""
    if (copy := orphan.folder / COPY).is_file():
        return copy
    saved = Path(orphan.note.blend)
    return saved if orphan.note.blend != bpy.data.filepath and os.path.isfile(saved) else None  # noqa: PTH113


def recover(orphan: Orphan, here: bool) -> None:
    """The journal is removed only once all that it held plays, and is on disk again."""
    if orphan.fault or not orphan.folder.is_dir():
        raise DirectorError(orphan.fault or "another Blender has recovered or discarded this", orphan.folder)
    renderer.require_idle()
    scripts = {entry: orphan.script(entry) for entry in orphan.note.takes}
    path = None if here else file_to_open(orphan)
    is_copy = path == orphan.folder / COPY
    if path:
        _open(path, untitled=is_copy and not orphan.note.blend)
    transport.stop()
    is_its_file = path is not None or orphan.note.blend == bpy.data.filepath
    shown = _show(orphan.note.scene) if is_its_file else bpy.context.scene
    faults, names = [], []
    # The one that was being directed comes last, so that it is the one left playing.
    for entry in sorted(scripts, key=lambda entry: orphan.note.scene in entry.scenes):
        text = _text_for(entry, scripts[entry], may_extend=is_copy)
        names.append(text.name)
        scenes = [scene for scene in bpy.data.scenes if is_its_file and scene.name in entry.scenes]
        try:
            for scene in scenes or [shown] * (orphan.note.scene in entry.scenes or not takes.current(shown)):
                with bpy.context.temp_override(scene=scene):
                    book.rewrite(scene, text.as_string(), text)
        except DirectorError as error:
            faults.append(f"{error}. Its script is in the Text Editor, as “{text.name}”")
    if takes.current(shown) and not faults:
        _as_when_directed(shown)
        desk.begin(shown, "Recover takes")
        viewports.show_camera(shown)
    else:
        viewports.push_undo(shown, "Recover takes")
    if is_copy and orphan.note.blend:
        _save_beside(Path(orphan.note.blend))
    elif is_copy:
        journal.copy_file(shown)
    journal.keep_all(shown)
    if faults:
        raise DirectorError(faults[0])
    if not journal.failing and (is_copy or not (orphan.folder / COPY).exists()):
        orphan.discard()
    status.tell("done", f"Recovered {', '.join(names) or 'the file'}.")


def _open(path: Path, untitled: bool) -> None:
    try:
        if untitled:
            bpy.ops.wm.read_homefile(filepath=str(path))
        else:
            bpy.ops.wm.open_mainfile(filepath=str(path))
    except RuntimeError as error:
        raise DirectorError(f"cannot be opened: {cause_of(error)}; try Takes Only", path) from None


def _show(name: str) -> bpy.types.Scene:
    windows = bpy.context.window_manager.windows
    if windows and name in bpy.data.scenes:
        windows[0].scene = bpy.data.scenes[name]
    return windows[0].scene if windows else bpy.context.scene


def _text_for(entry: Entry, script: str, may_extend: bool) -> bpy.types.Text:
    """A take that says anything else is left as it is. Only in our own copy is one brought up to date."""
    for text in sorted(takes.all_takes(), key=lambda text: text.name != entry.name):
        if text.as_string().rstrip() == script.rstrip():
            return text
    text = bpy.data.texts.get(entry.name)
    if text is None:
        text = takes.new()
        text.name = entry.name
    elif not (may_extend and text in takes.all_takes() and script.startswith(text.as_string().rstrip())):
        text = takes.new()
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
    status.tell("note", f"This is {path.name}. {original.name} is as you last saved it.")


def _as_when_directed(scene: bpy.types.Scene) -> None:
    """What the first direction did to a file that was copied or saved before it."""
    if scene.sync_mode == "NONE":
        scene.sync_mode = "AUDIO_SYNC"
    hide_startup_cube(scene)
