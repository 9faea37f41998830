"""The steps from a BVH file to a clip. Authored files are trusted; captured ones are cleaned."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...base.errors import DirectorError
from ...maths import rotation
from ...maths.rotation import Z
from .. import legs
from ..clip import Clip, Kind
from ..entry import Entry
from ..importing.bvh import Bvh
from ..importing.joint_map import recognise
from ..importing.retarget import denoised, opens_with_t_pose, retarget
from ..skeleton import MANNEQUIN, Body
from ..world_motion import FEET, SHINS, THIGHS, Performance
from . import cycles, grounding, root_extraction, upper_body
from .foot_contacts import authored_contacts, captured_contacts
from .true_rate import true_rate

_SHORTEST, _LONGEST = 0.2, 600  # seconds
_SHORT_LEGS = 0.8  # of an adult's


def authored_clip(bvh: Bvh, entry: Entry, body: Body) -> Clip:
    """The mannequin plays the file exactly as written. Any other body has its legs and hands refitted."""
    naming, kind = recognise(bvh), entry.kind or "once"
    performance = retarget(bvh, naming, MANNEQUIN, slice(None))
    contacts = authored_contacts(performance)
    if kind != "once":
        contacts[[0, -1]] = contacts[0] | contacts[-1]
    if not np.allclose(body.rest, MANNEQUIN.rest, atol=1e-4):
        knees = performance.places()[:, SHINS, 2].min(axis=1) * body.leg_length / MANNEQUIN.leg_length
        performance = retarget(bvh, naming, body, slice(None))
        ankle_gap = body.rest[FEET[0], 2] - MANNEQUIN.rest[FEET[0], 2] * body.leg_length / MANNEQUIN.leg_length
        performance = performance.moved(ankle_gap * Z)
        if kind == "once":
            performance = _refitted(performance, contacts, entry.anchored)
        else:
            period = len(performance) - 1
            laps = np.concatenate([contacts[:-1]] * 4 + [contacts])
            performance = _refitted(cycles.repeated(performance, 5), laps, entry.anchored)
            performance = performance[2 * period : 3 * period + 1]
            performance = performance.moved(-2 * root_extraction.net_travel(performance))
        performance = legs.with_knees_down(performance, knees)
        performance = upper_body.with_hands_above_floor(performance)
    events = {name: (frame - 1) * bvh.frame_time for name, frame in entry.events.items()}
    return _clip(replace(performance, body=body), contacts, entry, kind, "built-in", events)


def captured_clip(bvh: Bvh, entry: Entry, body: Body, doubts_rate: bool = False) -> Clip:
    naming = recognise(bvh)
    first, last = entry.frames or (1 + opens_with_t_pose(bvh, naming), len(bvh.values))
    if (last - first) * bvh.frame_time < _SHORTEST or last - first < 3:
        raise DirectorError(f"it is too short to play: a clip needs {_SHORTEST} s and 4 frames", bvh.path)
    if (seconds := (last - first) * bvh.frame_time) > _LONGEST:
        raise DirectorError(f"it lasts {seconds:,.0f} s, and a clip may last {_LONGEST} s; trim it", bvh.path)
    performance = retarget(bvh, naming, body, slice(first - 1, last))
    if doubts_rate:
        performance = replace(performance, rate=true_rate(performance))
    frame_time, performance = 1 / performance.rate, grounding.with_true_soles(denoised(performance))
    if naming.uncalibrated:
        performance = upper_body.calibrated(performance)
    kind = entry.kind or _kind_of(performance)
    if kind == "gait":
        performance = _under_way(performance)
    contacts = captured_contacts(performance)
    performance = grounding.on_its_seat(grounding.levelled(performance, contacts))

    if kind == "once":
        used = slice(0, len(performance))
        performance = root_extraction.centred(_cleaned(performance, contacts), slice(1))
    elif kind == "gait":
        stride = cycles.best_stride(performance, contacts)
        if stride is None:
            raise DirectorError(f"“{entry.verb}” needs a full stride, a step with each foot, and has none", bvh.path)
        used = stride
        performance, contacts = _cycled(performance[used], travels=True)
        performance = root_extraction.straightened(performance)
    else:
        used = cycles.best_loop(performance)
        performance, contacts = _cycled(performance[used], travels=False)
        performance = root_extraction.centred(performance, slice(-1))
    start = used.start / performance.rate
    events = {name: (frame - first) * frame_time - start for name, frame in entry.events.items()}
    return _clip(legs.with_legs(performance), contacts, entry, kind, bvh.path.name, events)


def _under_way(performance: Performance) -> Performance:
    """Travelling; and if it is one closed cycle, as games' walks are, repeated so that it holds a whole stride."""
    moving = root_extraction.off_the_treadmill(performance)
    if cycles.is_one_cycle(moving) and not cycles.best_stride(moving, captured_contacts(moving)):
        return cycles.repeated(cycles.closed(moving, root_extraction.net_travel(moving), velocity=False), 3)
    return moving


def _kind_of(performance: Performance) -> Kind:
    """A gait keeps going from end to end, and a loop is moving as it returns to its first pose."""
    moving = _under_way(performance)
    if root_extraction.keeps_going(moving) and cycles.best_stride(moving, captured_contacts(moving)):
        return "gait"
    places = performance.places()
    leaving, arriving = places[1] - places[0], places[-1] - places[-2]
    step, seam, jolt = (np.linalg.norm(part) for part in (leaving, places[-1] - places[0], arriving - leaving))
    carries_on = step * performance.rate > 0.2 * performance.size and seam < 1.5 * step and jolt < 0.7 * step
    # A clip that was keyed to close exactly need only pass through its seam at something like its usual pace.
    usual = np.median(np.linalg.norm(np.diff(places, axis=0), axis=(1, 2)))
    carries_on |= seam < 0.02 * performance.size and min(step, np.linalg.norm(arriving)) > 0.4 * usual > 0
    return "loop" if carries_on else "once"


def _cycled(cycle: Performance, travels: bool) -> tuple[Performance, np.ndarray]:
    period = len(cycle) - 1
    # Enough laps either side that no filter reaches an end.
    margin = 1 + math.ceil(cycle.rate / period)
    cycle = cycles.closed(cycle, root_extraction.net_travel(cycle) * travels)
    if travels:
        cycle = root_extraction.with_feet_apart(root_extraction.straightened(cycle))
    laps = cycles.repeated(cycle, 2 * margin + 1 + travels)
    contacts = captured_contacts(laps)
    start = margin * period + (cycles.left_mid_stance(contacts, period) if travels else 0)
    lap = slice(start, start + period + 1)
    cycle = _cleaned(laps, contacts)[lap]
    return cycles.closed(cycle, root_extraction.net_travel(cycle) * travels, velocity=False), contacts[lap]


def _cleaned(performance: Performance, contacts: np.ndarray) -> Performance:
    performance = grounding.planted(performance, contacts)
    performance = legs.within_reach(legs.standing_tall(performance, contacts), contacts)
    return upper_body.with_hands_above_floor(upper_body.with_hands_clear(legs.with_toes(legs.with_legs(performance))))


def _refitted(performance: Performance, contacts: np.ndarray, anchored: bool) -> Performance:
    performance = grounding.above_floor(performance, contacts)
    if anchored:  # Its hands may be meant to rest on its legs or the floor.
        return legs.with_legs(performance)
    return upper_body.with_hands_clear(legs.with_legs(legs.within_reach(performance, contacts)))


def _clip(
    performance: Performance, contacts: np.ndarray, entry: Entry, kind: Kind, source: str, events: Mapping[str, float]
) -> Clip:
    root = np.zeros((len(performance), 3))
    if kind == "gait":
        root = root_extraction.steady_root(performance)
    elif entry.label:
        root = root_extraction.path_root(performance)
        performance = root_extraction.in_root_space(performance, np.tile(root[0], (len(root), 1)))
        root = root_extraction.path_root(performance)
    elif kind == "once" and not entry.anchored:
        root = root_extraction.following_root(performance)
    # Many rigs have the hips joint behind the thighs, and it is that joint which must stop on a mark.
    performance = root_extraction.in_root_space(performance, root).moved(
        performance.body.rest[THIGHS].mean(axis=0) * (0, 1, 0)
    )
    rotations, hips = performance.rotations(), performance.hips
    if kind != "once":
        rotations[-1], hips[-1], contacts[-1] = rotations[0], hips[0], contacts[0]
    duration = (len(performance) - 1) / performance.rate
    if kind == "gait" and source == "built-in":
        duration /= tempo_of(performance.body)
    body, joints = performance.body, entry.joints
    return Clip(
        entry.verb, kind, source, body, duration, rotations, hips, root, contacts, events, joints, label=entry.label
    )


def tempo_of(body: Body) -> float:
    """A short leg swings faster, as a pendulum does."""
    return max(math.sqrt(_SHORT_LEGS * MANNEQUIN.leg_length / body.leg_length), 1)


def on_body(clip: Clip, body: Body) -> Clip:
    """One that was cleaned on the mannequin."""
    if np.allclose(body.rest, MANNEQUIN.rest, atol=1e-4):
        return replace(clip, body=body)
    (places, turns), size = MANNEQUIN.pose(clip.hips, clip.rotations), body.leg_length / MANNEQUIN.leg_length
    lift = (body.rest[FEET[0], 2] - size * MANNEQUIN.rest[FEET[0], 2]) * Z
    wider = np.clip(body.rest[THIGHS[0], 0] - size * MANNEQUIN.rest[THIGHS[0], 0], -0.02 * size, None)
    sockets = size * (places[:, THIGHS].mean(axis=1)) + lift + body.rest[THIGHS].mean(axis=0) * (0, 1, 0)
    hips = sockets - rotation.rotate(turns[:, 0], body.rest[THIGHS].mean(axis=0) - body.rest[0])
    ankles = size * places[:, FEET] + lift + [(side * wider, body.rest[THIGHS[0], 1], 0) for side in (1, -1)]
    root, still = clip.root * (size, size, 1), Performance(body, (len(hips) - 1) / clip.duration, hips, turns, ankles)
    moving = still.turned(root[:, 2]).moved(root * root_extraction.FLOOR)
    if clip.loops:
        laps, period = np.concatenate([clip.contacts[:-1]] * 4 + [clip.contacts]), len(hips) - 1
        moving = _refitted(grounding.planted(cycles.repeated(moving, 5), laps), laps, False)
        moving = moving[2 * period : 3 * period + 1].moved(-2 * root[-1])
    else:
        moving = _refitted(grounding.planted(moving, clip.contacts), clip.contacts, False)
    fitted = root_extraction.in_root_space(moving, root)
    rotations, hips = fitted.rotations(), fitted.hips
    if clip.loops:
        rotations[-1], hips[-1] = rotations[0], hips[0]
    duration = clip.duration / (tempo_of(body) if clip.goes else 1)
    return replace(clip, body=body, duration=duration, rotations=rotations, hips=hips, root=root)
