"""Builds a motion graph by each posture distance, searches it along the zigzag, and prints a table."""

import argparse
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import shapely

from tools.measure_motion import load_judge, played
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script
from voice_director.maths.filters import blurred
from voice_director.motion import distances
from voice_director.motion.graph import search
from voice_director.motion.graph.steps import graph_of
from voice_director.motion.library.library import Library
from voice_director.plan.plan import Performance
from voice_director.planning.body.mixing import clip_time, sampled
from voice_director.planning.moving import footwork

DISTANCES = {
    "Joint angles": distances.joint_angles,
    "Point cloud": distances.point_cloud,
    "PCA": distances.principal_components,
}
_FPS = 24


def share_of_turning(actor: Performance) -> float:
    """That comes from the clips: all of the root's turning, less what differs from theirs."""
    frames = np.arange(actor.root.last + 1)
    theirs = np.zeros(len(frames) - 1)
    for strip in actor.strips:
        own = np.diff(sampled(strip.clip, strip.clip.root[:, 2], clip_time(strip, frames, _FPS)))
        theirs = np.where(frames[:-1] >= strip.start, own, theirs)
    whole = np.diff(actor.root.samples[:, 2])
    return float(1 - abs(blurred(whole - theirs, 0.1 * _FPS)).sum() / abs(blurred(whole, 0.1 * _FPS)).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="the folder with judge/measure.py and scenes/zigzag.txt")
    parser.add_argument("library", type=Path, nargs="+", help="folders of CMU and Rocketbox clips")
    parser.add_argument("--starts", type=int, default=20, help="places to start from, so that the steps differ")
    arguments = parser.parse_args()
    judge, library = load_judge(arguments.reference), Library(arguments.library)
    zigzag = (arguments.reference / "scenes" / "zigzag.txt").read_text()
    marks = [mark for direction in parse_script(zigzag, load_grammar()).directions for mark in direction.marks]
    searching: list[float] = []

    def timed(*given: object) -> search.Found | None:
        began = time.process_time()
        found = search.search(*given)  # type: ignore[arg-type]
        searching.append(time.process_time() - began)
        return found

    print("| Distance | Slip (cm/s) | Path deviation (cm) | Pop (cm) | Turning from clips | Build (ms) | Search (ms) |")
    print("|---" * 7 + "|")
    for name, distance in (*DISTANCES.items(), ("None: one stride, bent", None)):
        began, rows, searching[:] = time.process_time(), [], []
        library.graph = graph_of(library.database.footwork, distance) if distance else None
        built = time.process_time() - began
        for back in np.round(np.arange(arguments.starts) / arguments.starts, 2):
            with patch.object(footwork, "search", timed):
                plan, playback = played(judge, f"Place character one here ({-back}, {back}).\n{zigzag}", library, _FPS)
            (joints,), (actor,) = playback.actors.values(), plan.actors.values()
            line = shapely.linestrings([(-back, back), *marks])
            away = 100 * shapely.distance(line, shapely.points(joints["hips"][:, :2])).mean()
            rows.append((judge.feet(joints, _FPS)["slip_cm_s"], away, judge.pop_cm(joints), share_of_turning(actor)))
        slip, away, pop, share = np.mean(rows, axis=0)
        times = f"{1000 * built:.0f} | {1000 * sum(searching) / len(rows):.0f}"
        print(f"| {name} | {slip:.2f} | {away:.1f} | {pop:.1f} | {share:.0%} | {times} |")


if __name__ == "__main__":
    main()
