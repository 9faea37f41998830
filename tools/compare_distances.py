"""Plays the zigzag with each way of choosing where one gait takes over from another, and prints a table."""

import argparse
import time
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import shapely

from tools.measure_motion import GAITS, load_judge, played
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script
from voice_director.motion import distances
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.planning.moving import transitions

DISTANCES = {
    "Joint angles": distances.joint_angles,
    "Point cloud": distances.point_cloud,
    "PCA": distances.principal_components,
}
# A distance, and the share of a cycle that it may stray from the same phase.
METHODS = {
    "Phase alone": (lambda a, window, b, windows: np.zeros(len(windows)), 0.0),
    **{f"{name} alone": (distance, 0.5) for name, distance in DISTANCES.items()},
    **{f"{name} and phase": (distance, transitions.LEEWAY) for name, distance in DISTANCES.items()},
}


def milliseconds_a_choice(library: Library) -> float:
    clips = [library.clip(verb, MANNEQUIN) for verb in GAITS if library.has(verb)]
    choices = [(old, phase, 0.4, new, 0.4) for old, new in permutations(clips, 2) for phase in np.arange(10) / 10]
    began = time.process_time()
    for choice in choices:
        transitions.matching_phase(*choice)
    return 1000 * (time.process_time() - began) / len(choices)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="the folder with judge/measure.py and scenes/zigzag.txt")
    parser.add_argument("--library", type=Path, help="a folder of capture; without it, the built-in clips")
    parser.add_argument("--starts", type=int, default=4, help="places to start from, so that phases differ")
    arguments = parser.parse_args()
    judge, library = load_judge(arguments.reference), Library(arguments.library, capture=bool(arguments.library))
    zigzag = (arguments.reference / "scenes" / "zigzag.txt").read_text()
    marks = [mark for direction in parse_script(zigzag, load_grammar()).directions for mark in direction.marks]
    print("| Method | Slip (cm/s) | Path error (cm) | Pop in blends, mean and worst (cm) | Time (ms) |")
    print("|---|---|---|---|---|")
    for name, (distance, leeway) in METHODS.items():
        slips, errors, pops = [], [], []
        with patch.multiple(transitions, DISTANCE=distance, LEEWAY=leeway):
            for back in np.round(np.arange(arguments.starts) / arguments.starts, 2):
                plan, playback = played(judge, f"Place character one here ({-back}, {back}).\n{zigzag}", library, 24)
                (joints,), (actor,) = playback.actors.values(), plan.actors.values()
                slips.append(judge.feet(joints, 24)["slip_cm_s"])
                line = shapely.linestrings([(-back, back), *marks])
                errors.append(100 * shapely.distance(line, shapely.points(joints["hips"][:, :2])).mean())
                for strip in actor.strips[2:-1]:
                    blend = slice(strip.start - 2, strip.start + 2 * strip.blend)
                    pops.append(judge.pop_cm({joint: track[blend] for joint, track in joints.items()}))
            cells = f"{np.mean(slips):.3f} | {np.mean(errors):.2f} | {np.mean(pops):.2f}, {max(pops):.1f}"
            print(f"| {name} | {cells} | {milliseconds_a_choice(library):.2f} |")


if __name__ == "__main__":
    main()
