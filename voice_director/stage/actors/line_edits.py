"""Which of the sequencer's strips play which line, and what the animator has done to them.

Each strip records what we last gave it. Whatever differs from that is the animator's, and stays.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import bpy

from .. import MARK
from ..data import compat
from ..data.recordings import file_name

GIVEN = "voice_director_given"
LOOK = {"wrap_width": 0.84, "color": (1, 1, 1, 1), "use_box": True, "box_color": (0, 0, 0, 0.65)}
MIX = {"volume": 1, "pan": 0}
_PLAIN_TEXT = {"blend_alpha": 1, "use_bold": False, "use_italic": False, "use_shadow": False}
_KEPT = "Kept: "

Pieces = list[Any]  # One of our strips, with any that the animator cut or copied from it.


class Want(NamedTuple):
    """A sound or a caption, in the scene's frames."""

    key: str  # the recording's name, or the words
    said: str  # "Actor: words"
    start: int
    length: int  # of a caption
    file: str = ""


def is_put_by(strip: Any) -> bool:
    return "muted" in strip.get(GIVEN, ())


def is_theirs(strip: Any, setting: str) -> bool:
    """Whether the animator has changed a setting that we manage."""
    return setting in strip[GIVEN] and not _same(getattr(strip, setting), strip[GIVEN][setting])


def give(strip: Any, setting: str, value: Any) -> None:
    """Unless the animator has set it to something else."""
    if not _same(getattr(strip, setting), value):
        if is_theirs(strip, setting):
            return
        setattr(strip, setting, value)
    strip[GIVEN][setting] = getattr(strip, setting)


def ours_in(holder: Any) -> list[Any]:
    """Those inside meta strips too."""
    strips = list(compat.strips_of(holder))
    inner = [part for strip in strips if strip.type == "META" for part in ours_in(strip)]
    return [strip for strip in strips if MARK in strip and strip.type in ("SOUND", "TEXT")] + inner


def record_older(strips: Sequence[Any]) -> None:
    """Strips of 0.1.0 have no record. A sound's mark was its path, and a caption's was "start end Actor: words"."""
    captions = []
    for strip in (strip for strip in strips if GIVEN not in strip and strip.type == "TEXT"):
        start, end, said = strip[MARK].split(" ", 2)
        given = {"said": said, "start": int(start), "length": int(end) - int(start), "mute": True}
        strip[MARK], strip[GIVEN] = said.partition(": ")[2], given
        captions.append(given)
    for strip in (strip for strip in strips if GIVEN not in strip):
        at, name = compat.content_start(strip), strip.name.rsplit(".", 1)[0]
        line = min(
            captions,
            key=lambda each: (not each["said"].startswith(name), abs(each["start"] - at)),
            default={"said": strip.name, "start": at},
        )
        strip[MARK], strip[GIVEN] = file_name(strip[MARK]), {"said": line["said"], "start": line["start"]}


def expect_lines(scene: bpy.types.Scene, due: Callable[[int, str], int]) -> None:
    """Where a line is said more than once, only its beat can tell which strip is whose. `due` gives its new start."""
    strips = [each for each in ours_in(scene.sequence_editor) if GIVEN in each] if scene.sequence_editor else []
    counts = Counter((each.type, each[GIVEN]["said"]) for each in strips)
    for given in (each[GIVEN] for each in strips if counts[each.type, each[GIVEN]["said"]] > 1):
        given["due"] = due(given["start"], given["said"].partition(": ")[0])


def matched(strips: Iterable[Any], wants: Sequence[Want]) -> tuple[dict[int, Pieces], list[Pieces]]:
    """By index, the strips for each want that has some; and those left over."""
    spare: dict[tuple[str, str, int, bool], Pieces] = {}
    for strip in sorted(strips, key=lambda strip: (is_put_by(strip), strip[GIVEN]["start"])):
        given = strip[GIVEN]
        spare.setdefault((strip[MARK], given["said"], given.pop("due", given["start"]), is_put_by(strip)), []).append(
            strip
        )
    found: dict[int, Pieces] = {}
    for likeness in (3, 2, 1):  # in its old place; then in order, with its speaker; then with any
        offers: dict[tuple[Any, ...], list[tuple[str, str, int, bool]]] = {}
        for record in spare:
            offers.setdefault(record[:likeness], []).append(record)
        for index, want in enumerate(wants):
            if index not in found and (records := offers.get(want[:likeness])):
                found[index] = spare.pop(records.pop(0))
    return found, list(spare.values())


def is_edited(pieces: Pieces) -> bool:
    strip, (start, end) = pieces[0], compat.strip_span(pieces[0])
    given, played = strip[GIVEN], strip.id_data.animation_data
    usual = MIX if strip.type == "SOUND" else LOOK | _PLAIN_TEXT | {"text": strip[MARK]}
    curves = compat.curves_played(played) if played else ()
    return (
        len(pieces) > 1
        or (start, end - start) != (given["start"], given.get("length", end - start))
        or any(is_theirs(strip, setting) for setting in ("location", "font_size", "mute"))
        or not all(_same(getattr(strip, setting), value) for setting, value in usual.items())
        or bool(strip.modifiers or getattr(strip, "font", None))
        or any(curve.data_path.startswith(strip.path_from_id()) for curve in curves)
        or (strip.mute and not given.get("mute"))
    )


def put_by(pieces: Pieces) -> list[str]:
    """Mutes what has lost its line, until that comes back. Returns a note, the first time."""
    if is_put_by(pieces[0]):
        return []
    for strip in pieces:
        strip[GIVEN]["muted"], strip.mute, strip.name = strip.mute, True, fitted(_KEPT + strip.name)
    return [f'A line whose strip you changed is no longer in the take. The strip is muted, as "{pieces[0].name}".']


def bring_back(strip: Any) -> None:
    if is_put_by(strip):
        strip.mute, strip.name = bool(strip[GIVEN].pop("muted")), strip.name.removeprefix(_KEPT)


def is_hidden(caption: Any) -> bool:
    """We mute captions only to keep them from hiding the scene. One that the animator muted is not wanted."""
    return bool(caption.mute) and (is_put_by(caption) or not caption.get(GIVEN, {}).get("mute", True))


def remove(editor: bpy.types.SequenceEditor, strip: Any) -> None:
    sound = getattr(strip, "sound", None)
    compat.strips_of(editor).remove(strip)
    if sound and not sound.users:
        bpy.data.sounds.remove(sound)


def fitted(name: str) -> str:
    """Blender allows 63 bytes, and may need four of them to tell twins apart."""
    return name.encode()[:58].decode(errors="ignore")


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, str):
        return bool(a == b)
    return all(map(_same, a, b)) if hasattr(a, "__len__") else bool(abs(a - b) < 1e-4)
