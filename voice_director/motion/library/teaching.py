"""Puts clips into a library folder and takes them out. Nothing is written unless it plays, and nothing is deleted."""

import re
import unicodedata
from itertools import count
from pathlib import Path

from ...base import files
from ...base.errors import DirectorError
from ..clip import Clip
from ..importing.bvh import parse_bvh, read_bvh
from ..skeleton import MANNEQUIN
from .clip_settings import Settings, settings_file, write_settings
from .library import CMU_NAME, Library
from .own_files import bvh_files

FORGOTTEN = "forgotten"
_LONGEST = 60
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows allows no file of these names.


def plain_word(typed: str) -> str:
    """The verb as the library will know it from its file's name."""
    word = " ".join(unicodedata.normalize("NFC", typed).replace("_", " ").replace("’", "'").lower().split())
    if not word:
        raise DirectorError("give the clip a word to be called by")
    if odd := [each for each in word if each not in " '-" and unicodedata.category(each)[0] not in "LMN"]:
        raise DirectorError(f"“{word}” cannot name a clip's file: use letters, digits and spaces, not “{odd[0]}”")
    if len(word) > _LONGEST:
        raise DirectorError(f"that word is too long to name a clip's file: use at most {_LONGEST} letters")
    if _DEVICES.fullmatch(word):
        raise DirectorError(f"“{word}” cannot name a file on Windows; choose another word")
    if CMU_NAME.fullmatch(word):
        raise DirectorError(f"“{word}” is a number from the CMU database; give the clip a word")
    return word


def teach(folder: Path, word: str, text: str, source: Path, settings: Settings) -> Clip:
    """`text` is BVH, and `source` names it in messages. A clip that had the word is set aside."""
    clip = Library(capture=False).own_clip(word, parse_bvh(text, source), settings, MANNEQUIN)
    path = folder / f"{word.replace(' ', '_')}.bvh"
    with files.written_into(folder) as drafts:  # The old clip may be a link, whose file must stay as it is.
        (drafts / path.name).write_text(text, encoding="utf-8")
        if settings.given():
            write_settings(drafts / path.name, settings)
        if folder.is_dir():
            _set_aside(bvh_files(folder).get(word, path))
    return clip


def adjust(folder: Path, word: str, settings: Settings) -> Clip:
    path = file_of(folder, word)
    clip = Library(capture=False).own_clip(word, read_bvh(path), settings, MANNEQUIN)
    write_settings(path, settings)
    return clip


def forget(folder: Path, word: str) -> Path:
    """Returns where the clip now is."""
    return _set_aside(file_of(folder, word))


def file_of(folder: Path, word: str) -> Path:
    if not folder.is_dir() or (path := bvh_files(folder).get(word)) is None:
        raise DirectorError(f"no clip has been taught as “{word}”")
    return path


def _set_aside(path: Path) -> Path:
    names = (path.parent / FORGOTTEN / f"{path.stem}{f'_{n}' * (n > 1)}.bvh" for n in count(1))
    kept = next(name for name in names if not name.exists() and not settings_file(name).exists())
    try:
        for old, new in ((path, kept), (settings_file(path), settings_file(kept))):
            if old.exists():
                new.parent.mkdir(exist_ok=True)
                old.rename(new)
    except OSError as error:
        raise DirectorError(f"cannot be moved to {kept.parent}: {error.strerror}", path) from None
    return kept
