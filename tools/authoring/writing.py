"""Clips as BVH text (centimetres, Y up, facing +Z), and their catalogue."""

import json
from collections.abc import Iterable, Iterator

import numpy as np

from voice_director.maths.rotation import X, Y, Z
from voice_director.motion.importing.bvh_writing import file_degrees
from voice_director.motion.skeleton import JOINTS, MANNEQUIN, PARENTS

from .curves import FPS
from .keys import Authored
from .puppet import TOE_LENGTH, solve

_TO_FILE = np.array([X, Z, -Y]).T
_TIPS = {
    "Head": (0, 0, MANNEQUIN.height - MANNEQUIN.rest[JOINTS.index("Head"), 2]),
    "LeftHand": (0.18, 0, 0),
    "RightHand": (-0.18, 0, 0),
    "LeftToeBase": (0, -TOE_LENGTH, 0),
    "RightToeBase": (0, -TOE_LENGTH, 0),
}


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{round(value, 2) + 0.0:g}" for value in values)


def _hierarchy(joint: int) -> Iterator[str]:
    name, parent = JOINTS[joint], PARENTS[joint]
    offset = MANNEQUIN.rest[joint] - (MANNEQUIN.rest[parent] if joint else 0)
    channels = "3" if joint else "6 Xposition Yposition Zposition"
    inside = [f"OFFSET {_numbers(100 * offset @ _TO_FILE)}", f"CHANNELS {channels} Zrotation Yrotation Xrotation"]
    inside += [line for child, above in enumerate(PARENTS) if above == joint for line in _hierarchy(child)]
    if name in _TIPS:
        inside += ["End Site", "{", f"\tOFFSET {_numbers(100 * np.array(_TIPS[name]) @ _TO_FILE)}", "}"]
    yield from (f"{'JOINT' if joint else 'ROOT'} {name}", "{", *(f"\t{line}" for line in inside), "}")


def bvh(clip: Authored) -> str:
    hips, rotations = solve(clip.controls)
    # The joints are listed depth first already, which is the order of a file's channels.
    rows = np.hstack([100 * hips @ _TO_FILE, file_degrees(rotations).reshape(len(hips), -1)])
    motion = ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / FPS:.8f}", *map(_numbers, rows)]
    return "\n".join(["HIERARCHY", *_hierarchy(0), *motion, ""])


def file_name(verb: str) -> str:
    return verb.replace(" ", "_") + ".bvh"


def catalogue(clips: dict[str, Authored]) -> str:
    lines = ["# Written by tools/author_clips.py; change the clips there. Events are frames, from 1.", "format = 1"]
    for verb, clip in clips.items():
        lines += ["", f'[clips."{verb}"]', f'file = "{file_name(verb)}"', f'kind = "{clip.kind}"']
        if clip.events:
            events = ", ".join(f"{name} = {round(time * FPS) + 1}" for name, time in clip.events.items())
            lines.append(f"events = {{ {events} }}")
        if clip.joints:
            lines.append(f"joints = {json.dumps(clip.joints)}")
        if clip.anchored:
            lines.append("anchored = true")
    return "\n".join([*lines, ""])
