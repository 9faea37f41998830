"""Which Blender scenes are a screenplay's, and what each remembers of it."""

from typing import NamedTuple

import bpy

_ENTRY = "voice_director_film"
_SOURCE = "voice_director_set"  # the scene or the collection that its set is from
FORMAT = 1


class Entry(NamedTuple):
    title: str
    order: int
    number: str
    heading: str
    digest: str
    lines: list[int]  # of its heading and its passages


def entry_of(scene: bpy.types.Scene) -> Entry | None:
    """A scene that the user has copied from one is not in the film."""
    stored = scene.get(_ENTRY)
    if stored is None or stored["scene"] != scene:
        return None
    return Entry._make(stored[each] for each in Entry._fields)._replace(lines=list(stored["lines"]))


def enter(scene: bpy.types.Scene, entry: Entry) -> None:
    scene[_ENTRY] = {"format": FORMAT, "scene": scene, **entry._asdict()}


def leave(scene: bpy.types.Scene) -> None:
    del scene[_ENTRY]


def film_scenes() -> list[tuple[bpy.types.Scene, Entry]]:
    found = [(scene, entry) for scene in bpy.data.scenes if (entry := entry_of(scene))]
    return sorted(found, key=lambda each: each[1].order)


def remember_set(scene: bpy.types.Scene, source: bpy.types.ID) -> None:
    scene[_SOURCE] = source


def set_of(scene: bpy.types.Scene) -> bpy.types.ID | None:
    return scene.get(_SOURCE)
