"""Takes, as texts in the .blend. Each scene points at the one that it plays."""

import json
from collections.abc import Iterable
from itertools import count

import bpy

from ...direction.acts import Direction, Say
from .. import MARK

_CURRENT = "voice_director_take"
_SCENE = "voice_director_scene"  # its name when it was given its take, which tells a copy from the original
_CAPTIONS = "voice_director_captions"


def current(scene: bpy.types.Scene) -> bpy.types.Text | None:
    return scene.get(_CURRENT)


def make_current(scene: bpy.types.Scene, text: bpy.types.Text) -> None:
    scene[_CURRENT], scene[_SCENE] = text, scene.name


def part_copied_scenes() -> None:
    """A scene that was copied points at the original's take. With actors of its own it gets a copy; with none, none."""
    for scene in bpy.data.scenes:
        text = current(scene)
        if text is None or scene.get(_SCENE, scene.name) == scene.name:
            continue
        scene[_SCENE] = scene.name
        theirs = [other for other in bpy.data.scenes if other != scene and current(other) == text]
        actors = [thing for thing in scene.objects if thing.type == "ARMATURE"]
        if not theirs or any(other.objects.get(actor.name) for actor in actors for other in theirs):
            continue
        if actors:
            make_current(scene, copy := new())
            copy.from_string(text.as_string())
            copy[_CAPTIONS] = text.get(_CAPTIONS, "[]")
        else:
            for name in [name for name in scene.keys() if name.startswith(f"{MARK}_")]:  # noqa: SIM118
                del scene[name]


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
