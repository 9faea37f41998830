"""What the animator takes hold of to change a take: an empty for each mark, the drawn boxes, the set and the text."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import bpy
import numpy as np

from ...direction.acts import Direction, DrawBox, Mark
from ...direction.nouns import words_of
from ...plan.heights import ground_near
from ...plan.plan import Plan
from .. import HOME, MARK
from ..cameras.markers import lacks_a_camera
from ..data import take_texts
from ..data.making import STANDS_FOR, collection_in, is_the_takes, new_object, objects_in
from ..data.timeline import is_remapped
from ..data.units import units_in
from ..keying.nla import PREFIX
from ..keying.removing import remove_object
from ..set.members import TOLD, set_pieces
from .identity import KNOWN_AS

NUMBER = "voice_director_mark"
_SHOWN_AT = "voice_director_shown_at"  # the z that we gave a mark's empty
_MOVED = 0.011  # metres


def stage_marks(scene: bpy.types.Scene, directions: Sequence[Direction], plan: Plan) -> None:
    """A mark with no z is shown on the ground that the actors have there."""
    empties, marks = _mark_empties(scene), [directions[index].marks[0] for index in _marked(directions)]
    grounds = ground_near(plan, [mark[:2] for mark in marks]).tolist()
    units = units_in(scene)
    for number, (mark, ground) in enumerate(zip(marks, grounds, strict=True), 1):
        if (empty := empties.pop(number, None)) is None:
            empty = new_object(scene, f"Mark {number}", None, "Marks", "mark")
            empty[NUMBER], empty.empty_display_type, empty.empty_display_size = number, "SPHERE", 0.1
            empty.lock_location[2], empty.lock_rotation, empty.lock_scale = True, (True,) * 3, (True,) * 3
        if not empty.show_in_front:
            empty.show_in_front = True  # so that it can be clicked under an actor
        if _rounded(empty.location / units) != _rounded(place := (*mark, ground)[:3]):
            empty.location = [part * units for part in place]
        if empty.get(_SHOWN_AT, 0) != empty.location.z:
            empty[_SHOWN_AT] = empty.location.z
    for empty in empties.values():
        remove_object(empty)


def dragged(scene: bpy.types.Scene, directions: Sequence[Direction]) -> dict[int, list[Direction]]:
    """By index, the directions whose mark or box is no longer where they say, as they would have to be."""
    now: dict[int, tuple[Mark, ...]] = {}
    empties, units = _mark_empties(scene), units_in(scene)
    for number, index in enumerate(_marked(directions), 1):
        if empty := empties.get(number):
            place, was = _rounded(empty.location / units), directions[index].marks[0]
            lifted = abs(empty.location.z - empty.get(_SHOWN_AT, 0)) > _MOVED * units
            now[index] = (place if lifted else place[:2] + was[2:],)
    boxes = {box[STANDS_FOR]: box for box in reversed(objects_in(scene, "Obstacles")) if is_the_takes(box)}
    drawn = (index for index, direction in enumerate(directions) if isinstance(direction.act, DrawBox))
    for number, index in enumerate(drawn, 1):
        if box := boxes.get(f"Box {number}"):
            corners = np.array([box.matrix_basis @ vertex.co for vertex in box.data.vertices]) / units
            ends = zip((corners.min(axis=0), corners.max(axis=0)), directions[index].marks, strict=True)
            now[index] = tuple(_rounded(corner[:2]) + was[2:] for corner, was in ends)
    return {
        index: [replace(directions[index], marks=marks)]
        for index, marks in now.items()
        if _differ(marks, directions[index].marks)
    }


def _differ(marks: Sequence[Mark], others: Sequence[Mark]) -> bool:
    """Either pair of opposite corners is the same box."""
    now, before = (np.sort([mark[:2] for mark in each], axis=0) for each in (marks, others))
    return bool(abs(now - before).max() > _MOVED) or [mark[2:] for mark in marks] != [mark[2:] for mark in others]


def fingerprint(scene: bpy.types.Scene) -> str:
    """Two words: one that changes with the take's text, and one with the marks and the set. Cheap enough to poll."""
    return fingerprints(scene)[0]


def fingerprints(scene: bpy.types.Scene) -> tuple[str, str]:
    """Also one of the set alone."""
    text, render = take_texts.current(scene), scene.render
    parts: list[object] = [render.fps / render.fps_base, render.resolution_x / render.resolution_y]
    parts.append(len(props := objects_in(scene, "Props")))  # or a lone obstacle made a prop would look the same
    parts += ["a deleted camera"] if lacks_a_camera(scene) else []
    parts += [render.frame_map_old / render.frame_map_new] if is_remapped(scene) else []
    parts += [units] if (units := units_in(scene)) != 1 else []
    script = text.as_string() if text else ""
    words = _after_the(script)
    pieces = [piece for piece in set_pieces(scene) if piece not in props]
    named = [piece for piece in pieces if _is_named(piece.name, words)]
    actors = [thing for thing in scene.objects if thing.type == "ARMATURE"]
    parts += [_has_its_tracks(actor) for actor in actors]
    parts += [thing.name for thing in (*pieces, *props) if KNOWN_AS in thing]  # Another take may name it.
    parts += [(each.name, each[TOLD]) for each in pieces if TOLD in each] + sorted(scene.get(TOLD, {}).items())
    places = []
    for thing in (*objects_in(scene, "Obstacles"), *props, *actors, *named):
        # Where an animated thing is depends on the frame, which changes nothing.
        parts += [thing.name, moves := bool(HOME in thing or thing.animation_data)]
        places += [] if moves else [part for row in thing.matrix_basis for part in row[:]]
        if thing.type == "MESH" and MARK not in thing:
            places += [part for corner in thing.bound_box for part in corner]
    digest = hashlib.sha256(repr(parts).encode() + _coarse(np.array(places)))
    of_the_set = digest.hexdigest()
    digest.update(_marks_as_placed(scene))
    of_the_text = hashlib.sha256(script.encode()).hexdigest()[:16] if text else "none"
    return f"{of_the_text} {digest.hexdigest()[:16]}", of_the_set


@lru_cache(maxsize=2)
def _after_the(script: str) -> frozenset[str]:
    return frozenset(re.findall(r"the (?=(\S+))", script.lower().replace('"', "")))


@lru_cache(maxsize=4096)
def _is_named(name: str, words: frozenset[str]) -> bool:
    return any(word.startswith(own) for own in words_of(name).split() for word in words)


def _has_its_tracks(actor: bpy.types.Object) -> bool:
    """Those that no performance can do without."""
    tracks = actor.animation_data.nla_tracks if actor.animation_data else ()
    return all(PREFIX + name in tracks for name in ("Root path", "Body A", "Body B"))


def _marks_as_placed(scene: bpy.types.Scene) -> bytes:
    """All at once, as a long take has hundreds."""
    collection = collection_in(scene, "Marks")
    if collection is None or MARK not in collection:  # The animator's own may hold things that move.
        return _coarse(np.array([empty.location[:] for empty in _mark_empties(scene).values()]))
    collection.all_objects.foreach_get("location", places := np.empty(3 * len(collection.all_objects), np.float32))
    return _coarse(places)


def _coarse(places: np.ndarray) -> bytes:
    return (np.rint(places * 1000) + 0.0).tobytes()


def layout(scene: bpy.types.Scene) -> list[object]:
    """Where every piece of the set is, named in the take or not: the next direction may name it."""
    return [
        (
            each.name,
            None if each.animation_data else (each.matrix_basis.copy(), each.bound_box[0][:], each.dimensions[:]),
        )
        for each in set_pieces(scene)
    ]


def _marked(directions: Sequence[Direction]) -> list[int]:
    return [index for index, each in enumerate(directions) if each.has_handle]


def _mark_empties(scene: bpy.types.Scene) -> dict[int, bpy.types.Object]:
    return {empty[NUMBER]: empty for empty in reversed(objects_in(scene, "Marks")) if NUMBER in empty}


def _rounded(point: Sequence[float] | np.ndarray) -> Mark:
    return tuple(round(float(part), 2) + 0.0 for part in point)
