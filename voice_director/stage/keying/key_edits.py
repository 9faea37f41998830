"""Writing our keys round the animator's. Each action remembers what we wrote, so any difference is their edit."""

import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache

import bpy
import numpy as np

from ...maths.curves import ease
from .. import MARK
from ..data import compat
from ..data.keys import COLUMNS, ends_with, hermite_values, read_rows, replace_ending, write_rows
from . import displaced_edits

Address = tuple[str, int]  # an F-curve's data path and index
BLINKS, LIFE = CYCLIC = "Blinks", "Life"  # Their curves repeat by a modifier.
ROOT_PATH = "Root path"
_WRITTEN, _STAMP = "voice_director_written", "voice_director_stamp"
_CHANGE = 0.002  # metres or radians by which a direction must move a curve to have changed it
# Blender aligns handles anew when it likes, which moves their last digits.
_SLACK = np.array([1e-3, 1e-5, 0.02, 2e-3, 0.02, 2e-3, 0.5, 0.5, 0.5])
_REJOIN = 2.0  # metres of travel over which a reshaped path comes back to the plan, besides twice its distance from it
_NO_KEYS = np.empty((0, COLUMNS), np.float32)


def write_curves(action: bpy.types.Action, wanted: Mapping[Address, np.ndarray]) -> None:
    """Edited keys stay, up to where `wanted` differs from what was written last. Curves that they added all stay."""
    curves, known = _curves(action), _WRITTEN in action
    before = {address: written(action, address) for address in (*wanted, *curves)}
    merged: dict[Address, np.ndarray] = {}
    lost: list[float] = []
    for address, base in before.items():
        theirs, new = read_rows(curves[address]) if address in curves else _NO_KEYS, wanted.get(address, _NO_KEYS)
        if not known or _alike(theirs, base):
            if not _alike(theirs, new, 0.01):
                merged[address] = new
        elif not _alike(base, new):
            path = [each for each in wanted if each == address or len(before[each])]  # Its z may be new.
            together = path if action.get(MARK) == ROOT_PATH else [address]
            pairs = [(before[each], wanted.get(each, _NO_KEYS)) for each in together]
            if len(theirs) and all(len(rows) for pair in pairs for rows in pair):
                merged[address], frames = _merged(base, theirs, new, pairs, curves[address].evaluate)
            else:
                merged[address], frames = new, theirs[:1, 0].tolist()
                if not len(theirs) and len(new):
                    displaced_edits.tell(
                        f'A curve that you deleted from "{action.name}" is back, as the direction changes it.'
                    )
            lost += frames
    if lost:
        displaced_edits.tell(
            f'The direction replaces keys that you edited in "{action.name}", from frame {min(lost):.0f}. '
            f'Your version is the action "{displaced_edits.copy_of(action).name}".'
        )
    for address, rows in merged.items():
        if len(rows):
            write_rows(curves.get(address) or compat.new_curve(action, *address), rows)
        elif address in curves:
            compat.curves_of(action).remove(curves[address])
    action[_WRITTEN] = {_key(address): rows.ravel() for address, rows in wanted.items()}


def write_endings(action: bpy.types.Action, endings: Mapping[Address, tuple[int, np.ndarray]]) -> bool:
    """Keeps so many of each curve's keys, and puts rows after them. Does nothing if an edit is in the way."""
    if _WRITTEN not in action:
        return False
    curves, record, jobs = compat.curves_of(action), action[_WRITTEN], []
    for address, (staying, rows) in endings.items():
        curve, base = curves.find(address[0], index=address[1]), written(action, address)
        if curve is None or len(base) <= staying or (staying < 2 and len(curve.keyframe_points) != len(base)):
            return False
        if not ends_with(curve, base[max(staying - 1, 0) :], _SLACK):
            return False
        jobs.append((address, curve, len(base) - staying, rows, np.concatenate([base[:staying], rows])))
    for address, curve, count, rows, whole in jobs:
        replace_ending(curve, count, rows)
        del record[_key(address)]  # Blender 4.5 crashes if an array takes the place of one of another length.
        record[_key(address)] = whole.ravel()
    return True


def written(action: bpy.types.Action, address: Address) -> np.ndarray:
    """Our own keys for that curve, whatever it holds now."""
    rows = action.get(_WRITTEN, {}).get(_key(address))
    return _NO_KEYS if rows is None else np.array(memoryview(rows), np.float32).reshape(-1, COLUMNS)


def stamp(action: bpy.types.Action) -> None:
    """For a library action, which is written once, so that a digest is enough."""
    if action.get(MARK) == "clip" and _STAMP not in action:
        action[_STAMP] = _digest(action)


def is_edited(action: bpy.types.Action) -> bool:
    if _STAMP in action:
        return bool(action[_STAMP] != _digest(action))
    if _WRITTEN not in action:
        return False
    curves = _curves(action)
    return len(curves) != len(action[_WRITTEN]) or any(
        curve.mute
        or len(curve.modifiers) > (action.get(MARK) in CYCLIC)
        or not _alike(read_rows(curve), written(action, address))
        for address, curve in curves.items()
    )


def spare(action: bpy.types.Action | None) -> None:
    """Before its last user goes: sees that the animator's work in an action outlives that."""
    if action is None or action.get(MARK) == "clip" or action.use_fake_user:
        return
    if MARK not in action:
        action.use_fake_user = True
        displaced_edits.tell(
            f'What your action "{action.name}" moved has left the take. The action is still in the file.'
        )
    elif is_edited(action):
        copy = displaced_edits.copy_of(action)
        displaced_edits.tell(
            f'The take no longer needs "{action.name}", which you edited. It is kept as "{copy.name}".'
        )


def wipe(action: bpy.types.Action) -> None:
    """Leaves it empty, for the next staging to fill."""
    for curve in _curves(action).values():
        compat.curves_of(action).remove(curve)
    for key in (_WRITTEN, "voice_director_recipe"):
        action.pop(key, None)


def _merged(
    base: np.ndarray,
    theirs: np.ndarray,
    new: np.ndarray,
    pairs: list[tuple[np.ndarray, np.ndarray]],
    their_value: Callable[[float], float],
) -> tuple[np.ndarray, list[float]]:
    """The keys, and the frames from which edits were lost. `pairs` are the old and new curves that move as one."""
    frames = np.arange(np.floor(min(base[0, 0], new[0, 0])), max(base[-1, 0], new[-1, 0]) + 1)
    old, now = (np.array([hermite_values(pair[side], frames) for pair in pairs]) for side in (0, 1))
    changed = frames[(abs(now - old) > _CHANGE).any(axis=0)]
    rows, lost = new.copy(), []
    for start, end, last_edit in _edited_spans(base, theirs):
        clash = changed[(changed > start) & (changed < end)]
        until, own = end, theirs[(theirs[:, 0] > start) & (theirs[:, 0] < end)]
        if clash.size:
            until = float(clash[0]) - 1
            lost += [until + 1] if last_edit > until + 1 else []
            own = own[own[:, 0] < until]
            if until > max(start, frames[0] - 1):
                own = np.vstack([own, _key_at(their_value, until)])
                if len(pairs) > 1:
                    gap = their_value(until) - hermite_values(new, np.array([until]))[0]
                    _rejoin(rows, until, end, gap, frames, now)
        ours = (rows[:, 0] <= start) | (rows[:, 0] > until if clash.size else rows[:, 0] >= end)
        rows = np.vstack([rows[ours], own])
    return rows[np.argsort(rows[:, 0])], lost


def _rejoin(rows: np.ndarray, start: float, end: float, gap: float, frames: np.ndarray, path: np.ndarray) -> None:
    """Shifts a root curve by `gap`, which fades as the actor travels, so that nobody slides while standing."""
    travelled = np.cumsum(np.hypot(*np.diff(path[:2], prepend=path[:2, :1])) * (frames > start))
    shift = gap * (1 - ease(np.minimum(travelled / (_REJOIN + 2 * abs(gap)), 1)))
    later = (rows[:, 0] > start) & (rows[:, 0] < end)
    at = rows[later, :1]
    slope = np.interp(at, frames, np.gradient(shift))
    rows[later, 1:6:2] += np.interp(at, frames, shift) + slope * (rows[later, 0:6:2] - at)


def _key_at(value_at: Callable[[float], float], frame: float) -> np.ndarray:
    value, slope = value_at(frame), (value_at(frame) - value_at(frame - 0.1)) / 0.1
    bezier, automatic = 2, 4
    return np.array([frame, value, frame - 0.3, value - 0.3 * slope, frame + 0.3, value, bezier, automatic, automatic])


def _edited_spans(base: np.ndarray, theirs: np.ndarray) -> list[tuple[float, float, float]]:
    """Each run of edits: the untouched keys on either side, and the frame of its last edit."""
    nearest = np.rint(np.interp(theirs[:, 0], base[:, 0], np.arange(len(base)))).astype(int)
    same = (abs(theirs - base[nearest]) <= _SLACK).all(axis=1)
    edits = np.sort(np.concatenate([theirs[~same, 0], np.delete(base[:, 0], nearest[same])]))
    posts = np.concatenate([[-np.inf], theirs[same, 0], [np.inf]])
    last = dict(zip(np.searchsorted(posts, edits).tolist(), edits.tolist(), strict=True))
    return [(posts[index - 1], posts[index], frame) for index, frame in last.items()]


def _alike(a: np.ndarray, b: np.ndarray, share: float = 1) -> bool:
    return a.shape == b.shape and bool((abs(a - b) <= _SLACK * share).all())


def _curves(action: bpy.types.Action) -> dict[Address, bpy.types.FCurve]:
    return {(curve.data_path, curve.array_index): curve for curve in compat.curves_of(action)}


@lru_cache(maxsize=1024)
def _key(address: Address) -> str:
    """A property's name is too short for some paths."""
    return f"{zlib.crc32(address[0].encode()):08x} {address[1]}"


def _digest(action: bpy.types.Action) -> str:
    digest = 0
    for curve in compat.curves_of(action):
        curve.keyframe_points.foreach_get("co", places := np.empty(2 * len(curve.keyframe_points), np.float32))
        digest = zlib.crc32(places.tobytes() + bytes([curve.mute, len(curve.modifiers)]), digest)
    return f"{digest:08x}"
