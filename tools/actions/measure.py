"""Plays every action in Blender, and prints those that slip, pop, or put an arm through somebody."""

import argparse
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

from tools.actions.solids import Solids
from tools.actions.trials import POSTURES, Staged, staged, trials
from voice_director.base.errors import DirectorError
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import SIDES
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.rigs.skin import skins_of

_DOWN = 0.004  # metres above where it first stood, within which the ball of a foot is on the floor


class Figures(NamedTuple):
    slip: float  # cm/s
    pop: float  # cm from the cubic through the four neighbouring frames
    through: float  # cm that the middle of a forearm or a palm is under somebody's skin
    where: str = ""


MOST = Figures(1, 7, 2)


def measured(take: Staged) -> Figures:
    scene = bpy.context.scene
    rigs = [rig for name in take.plan.actors if (rig := Rig.of(scene.objects[name]))]
    solids, rows, deepest = [*map(Solids, rigs)], [], (0.0, "")
    for rig in rigs:
        for skin in skins_of(rig.object):
            skin.hide_viewport = True  # Only bones are read from here on.
    for frame in (scene.frame_start, *take.frames):
        scene.frame_set(frame)
        rows.append([r.object.matrix_world @ r.object.pose.bones[name].head for r in rigs for name in _bones(r)])
        for own in solids:
            for other in solids:
                depth, bone = other.depth(own.arms())
                deepest = max(deepest, (depth, f"{'own' if own is other else 'partner'} {bone} at {frame}"))
    places = np.array(rows).reshape(len(rows), len(rigs), -1, 3)
    feet, places = places[:, :, :2], places[1:]
    down = abs(feet[1:, ..., 2] - feet[0, ..., 2]) < _DOWN
    speeds = np.linalg.norm(np.diff(feet[1:, ..., :2], axis=0), axis=-1)[down[1:] & down[:-1]] * take.plan.fps
    pops = np.linalg.norm(np.diff(places, 4, axis=0), axis=-1) / 6
    worst = np.unravel_index(pops.argmax(), pops.shape) if pops.size else (0, 0, 0)
    where = f"{deepest[1]}; pop at {take.frames[0] + 2 + worst[0]} in {_bones(rigs[worst[1]])[worst[2]]}"
    return Figures(100 * speeds.mean() if speeds.size else 0, 100 * pops.max(initial=0), 100 * deepest[0], where)


def _bones(rig: Rig) -> list[str]:
    """The balls of the feet first."""
    feet = [rig.own_bones.get(side + "ToeBase") or rig.own_bones[side + "Foot"] for side in SIDES]
    limbs = [side + joint for side in SIDES for joint in ("Hand", "ForeArm", "Leg", "Foot")]
    return [*feet, *(rig.bones[joint] for joint in ("Hips", "Head", *limbs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verbs", nargs="*", help="by default, all")
    parser.add_argument("--postures", nargs="+", choices=POSTURES, default=["standing"])
    parser.add_argument("--figure", type=Path, metavar="GLB_OR_FBX", help="to play the first actor")
    parser.add_argument("--library", type=Path, nargs="+", help="folders of capture; without, the built-in clips")
    arguments, found = parser.parse_args(), []
    library = Library(arguments.library, capture=bool(arguments.library))
    for posture in arguments.postures:
        for trial in (each for each in trials(posture) if not arguments.verbs or each.name in arguments.verbs):
            try:
                found.append(own := measured(take := staged(trial, library, arguments.figure)))
            except DirectorError as error:
                print(f"{trial.name}, {posture}: refused: {error}")
                continue
            if take.notes or any(value > most for value, most in zip(own[:3], MOST[:3], strict=True)):
                print(
                    f"{trial.name}, {posture}: {own.slip:.1f} {own.pop:.1f} {own.through:.1f}", own.where, *take.notes
                )
    table = np.array([each[:3] for each in found])
    for column, name in enumerate(("Slip (cm/s)", "Pop (cm)", "Through (cm)")):
        misses = (table[:, column] > MOST[column]).sum()
        print(f"| {name} | at most {MOST[column]} | {table[:, column].max():.1f} | {misses} of {len(found)} |")


if __name__ == "__main__":
    main()
