"""Which files are screenplays, and reading one by its kind."""

from pathlib import Path

from ...base.errors import DirectorError
from .document import Screenplay

SUFFIXES = (".fountain", ".spmd", ".fdx")
_OTHERS = {".pdf": "a PDF", ".docx": "a Word file", ".fadein": "Fade In's own file", ".highland": "Highland's own file"}


def is_screenplay(path: Path) -> bool:
    """Also of one that will be refused, with how to export it."""
    return path.suffix.lower() in (*SUFFIXES, *_OTHERS)


def read_screenplay(path: Path) -> Screenplay:
    from .final_draft import read_final_draft
    from .fountain import read_fountain

    if what := _OTHERS.get(path.suffix.lower()):
        how = "in the program that it was written in, choose File > Export, and Fountain or Final Draft (.fdx)"
        raise DirectorError(f"this is {what}, which cannot be read as a screenplay; {how}", path)
    return read_final_draft(path) if path.suffix.lower() == ".fdx" else read_fountain(path)
