"""The mannequin's face as keys on its shape keys: the mood of what it plays, and a mouth that moves with its lines."""

import hashlib
from collections.abc import Sequence

import bpy
import numpy as np

from ...motion.library.manners import is_idle
from ...plan.plan import Line, Performance
from ...verbs.records import verb_named
from .. import MARK
from ..data import compat
from ..data.keys import hermite_rows
from ..keying.key_edits import write_curves
from ..keying.nla import PREFIX, Placing, clear_tracks, lay_tracks
from ..rigs.face_mesh import EXPRESSIONS, MOUTH_OPEN
from ..rigs.rig import Rig
from .lips import mouth_keys

CHANGE_SECONDS = 0.35
_MOODS = {
    "sadly": "Sad",
    "happily": "Happy",
    "angrily": "Angry",
    "tiredly": "Tired",
    "sneakily": "Wary",
    "with a limp": "Pained",
}
_TRACK, _RECIPE = "Face", "voice_director_recipe"

_Key = tuple[float, float, float]  # frame, value, slope


def stage_expression(
    rig: Rig, performance: Performance | None, lines: Sequence[Line], fps: float, first_frame: int
) -> None:
    """`lines` are this actor's. With no performance, takes our keys away. Only a mannequin has a face to key."""
    shapes = _shape_keys(rig)
    if shapes is None:
        return
    wanted = _mood_keys(performance, fps) | _speech_keys(lines, fps) if performance else {}
    curves = {name: np.array(keys, dtype=float) for name, keys in wanted.items() if name in shapes.key_blocks}
    track = shapes.animation_data and shapes.animation_data.nla_tracks.get(PREFIX + _TRACK)
    action = track.strips[0].action if track and track.strips else None
    if action is not None and action.get(MARK) != _TRACK:
        action = None
    recipe = hashlib.sha256(b"".join([f"{first_frame} {[*curves]}".encode(), *map(bytes, curves.values())])).hexdigest()
    if (action.get(_RECIPE) == recipe) if action else not (curves or track):
        return
    if action:
        for curve in list(compat.curves_of(action)):
            if block := shapes.key_blocks.get(curve.data_path.split('"')[1]):
                block.value = 0  # It would keep whatever its curve last gave it.
    if not curves:
        clear_tracks(shapes)
        return
    action = action or compat.new_action(f"{rig.object.name} face", "KEY")
    action[MARK], action[_RECIPE] = _TRACK, recipe
    rows = {name: hermite_rows(keys[:, 0] + first_frame, keys[:, 1], keys[:, 2]) for name, keys in curves.items()}
    write_curves(action, {(f'key_blocks["{name}"].value', 0): keys for name, keys in rows.items()})
    end = first_frame + max(1, *(int(np.ceil(keys[-1, 0])) for keys in curves.values()))
    lay_tracks(shapes, {_TRACK: [Placing(action.name, _TRACK, first_frame, end, first_frame, extrapolation="HOLD")]})


def _shape_keys(rig: Rig) -> bpy.types.Key | None:
    bodies = (child for child in rig.object.children if child.type == "MESH" and child.get(MARK) == "body")
    return next((body.data.shape_keys for body in bodies), None)


def _mood_keys(performance: Performance, fps: float) -> dict[str, list[_Key]]:
    curves: dict[str, list[_Key]] = {}
    showing = None
    for frame, face in _faces(performance):
        if face != showing:
            for name, value in ((showing, 0), (face, 1)):
                if name in EXPRESSIONS:
                    _ease_to(curves.setdefault(name, [(frame, 0, 0)]), value, frame, frame + CHANGE_SECONDS * fps)
            showing = face
    return curves


def _faces(performance: Performance) -> list[tuple[int, str | None]]:
    """Each frame on which the face may change, and what it shows from then."""
    # Any other clip has no manner of its own, and leaves the mood as it was.
    moods = {
        strip.start: _MOODS.get(strip.clip.manner or "")
        for strip in performance.strips
        if strip.clip.manner or strip.clip.kind == "gait" or is_idle(strip.clip)
    }
    outbursts = sorted(
        (strip.start, strip.end - strip.blend, face)
        for strip in (*performance.strips, *performance.layers)
        if not strip.clip.hides_record and (face := verb_named(strip.clip.verb).face)
    )
    faces, mood = [], None
    for frame in sorted({*moods, *(edge for start, end, _ in outbursts for edge in (start, end))}):
        mood = moods.get(frame, mood)
        faces.append((frame, next((face for start, end, face in reversed(outbursts) if start <= frame < end), mood)))
    return faces


def _ease_to(keys: list[_Key], value: float, start: float, end: float) -> None:
    """A change that is still under way is cut at `start`, with its shape until then kept."""
    if keys[-1][0] > start:
        (left, low, slope), (right, high, _) = keys[-2:]
        span, u = right - left, (start - left) / (right - left)
        square, cube = 3 * (high - low) - 2 * slope * span, slope * span - 2 * (high - low)
        reached = low + u * (slope * span + u * (square + u * cube))
        keys[-1] = start, reached, slope + u * (2 * square + 3 * u * cube) / span
    elif keys[-1][0] < start:
        keys.append((start, keys[-1][1], 0))
    keys.append((end, value, 0))


def _speech_keys(lines: Sequence[Line], fps: float) -> dict[str, list[_Key]]:
    keys: list[_Key] = []
    for line in sorted(lines, key=lambda line: line.start):
        for seconds, opening in mouth_keys(line.text, line.recording, (line.end - line.start) / fps).tolist():
            if not keys or line.start + seconds * fps > keys[-1][0] + 0.1:
                keys.append((line.start + seconds * fps, opening, 0))
    return {MOUTH_OPEN: keys} if keys else {}
