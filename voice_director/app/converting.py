"""Makes BVH of the FBX and glTF clips in library folders, once for each file."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..base import files
from ..base.errors import DirectorError
from ..motion.library.own_files import FOR_BLENDER, converted_folder, files_of

_FAULT = "fault.txt"


def convert_clips(folders: Iterable[Path], remind: bool = True) -> list[str]:
    """Returns a note for each file that has no clip; without `remind`, only when that is first found."""
    notes = []
    for path in (path for folder in folders for path in files_of(folder, FOR_BLENDER)):
        if is_new := not (made := converted_folder(path)).is_dir():
            texts = _texts_for(path)
            if _FAULT in texts and path.suffix.lower() == ".gltf":  # The files beside it may yet be mended.
                notes += [f"{path.name} teaches nothing: {texts[_FAULT]}."] * remind
                continue
            with files.written_into(made) as drafts:
                for name, text in texts.items():
                    (drafts / name).write_text(text, encoding="utf-8")
        if (is_new or remind) and (made / _FAULT).is_file():
            notes.append(f"{path.name} teaches nothing: {files.read_text(made / _FAULT)}.")
    return notes


def word_for(action: str) -> str:
    """FBX names an action `Armature|Take|Layer`, or `Armature|Armature|Take`."""
    from ..language.grammar.grammar import load_grammar
    from ..language.grammar.spoken_names import said

    owner, *rest = re.sub(r"\.\d{3}$", "", action).split("|")
    return " ".join(said(load_grammar().book, next((part for part in rest if part != owner), owner)))


def _texts_for(path: Path) -> dict[str, str]:
    from ..stage.rigs.clip_files import clips_in

    try:
        return {f"{word_for(name) or 'clip'}.bvh": text for name, text in clips_in(path).items()}
    except DirectorError as error:
        return {_FAULT: error.cause.rstrip(".")}
