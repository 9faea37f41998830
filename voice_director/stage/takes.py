"""Takes, as texts in the .blend. Each scene points at the one that it plays."""

import json
from collections.abc import Iterable
from itertools import count

import bpy

from ..direction.acts import Direction, Say
from . import MARK

_CURRENT = "voice_director_take"
_CAPTIONS = "voice_director_captions"


def current(scene: bpy.types.Scene) -> bpy.types.Text | None:
    return scene.get(_CURRENT)


def make_current(scene: bpy.types.Scene, text: bpy.types.Text) -> None:
    scene[_CURRENT] = text


def all_takes() -> list[bpy.types.Text]:
    return [text for text in bpy.data.texts if text.get(MARK) == "take"]


def captions(text: bpy.types.Text) -> set[str] | None:
    """The lines that a take has played without sound, which tells them from those newly typed into its text."""
    return set(json.loads(text[_CAPTIONS])) if _CAPTIONS in text else None


def note_captions(text: bpy.types.Text, directions: Iterable[Direction]) -> None:
    silent = {each.act.text for each in directions if isinstance(each.act, Say) and not each.act.recording}
    text[_CAPTIONS] = json.dumps(sorted(silent | (captions(text) or set())))


def name_of(number: int) -> str:
    return f"Take {number}"


def new(number: int | None = None) -> bpy.types.Text:
    """An empty take with that number, or else the first that is free."""
    text = bpy.data.texts.new(name_of(number or next(n for n in count(1) if name_of(n) not in bpy.data.texts)))
    text[MARK], text.use_fake_user = "take", True
    return text
