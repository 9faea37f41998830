"""Readings that are offered for words in doubt, and the choices that the user has had remembered."""

import json
from pathlib import Path

from ...base import files
from ...base.errors import DirectorError
from ...language.reading.offers import Unread
from ..state.status import status

_FORMAT = 1


def offer(error: Unread) -> None:
    status().doubted, status().choices = error.said, error.offers


def choose(index: int) -> str:
    """The wording to give."""
    if index >= len(status().choices):
        raise DirectorError("that is not on offer")
    return status().choices[index]


def remember() -> None:
    if (chosen := status().chosen) is None:
        raise DirectorError("no reading has just been chosen")
    said, meant = _without_the_name(*chosen)
    text = json.dumps({"format": _FORMAT, "choices": _remembered() | {said: meant}}, indent=1, ensure_ascii=False)
    with files.written_whole(_path()) as draft:
        draft.write_text(text + "\n", encoding="utf-8")
    status().chosen = None
    status().tell("done", f'"{said}" now means "{meant}".')


def remembered(error: Unread) -> str | None:
    for said, meant in _remembered().items():
        if error.said == said or error.said.endswith(f", {said}"):
            return error.said.removesuffix(said) + meant
    return None


def _without_the_name(said: str, meant: str) -> tuple[str, str]:
    """So that it holds for any actor."""
    name, comma, rest = said.partition(", ")
    return (rest, meant.removeprefix(name + comma)) if comma and meant.startswith(name + comma) else (said, meant)


def _remembered() -> dict[str, str]:
    if not _path().exists():
        return {}
    try:
        stored = json.loads(files.read_text(_path()))
        if stored["format"] > _FORMAT:
            raise DirectorError("these choices are in a newer format; update Voice Director", _path())
        return {str(said): str(meant) for said, meant in stored["choices"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DirectorError("the remembered choices are damaged; mend this file or delete it", _path()) from None


def _path() -> Path:
    return files.downloads_folder() / "choices.json"
