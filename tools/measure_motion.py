"""Stages many takes, measures them as Blender plays them, and prints the worst of each figure beside its target."""

import argparse
import importlib.util
import random
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

import bpy
import numpy as np

from tests.takes import random_script
from voice_director.app.production import Production, grammar_for
from voice_director.base.errors import DirectorError
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.plan.plan import Plan
from voice_director.stage.set.survey import survey

# The least and the most that each figure may be.
TARGETS = {
    "Foot slip, mean (cm/s)": (None, 2),
    "Foot slip, 95th percentile (cm/s)": (None, 10),
    "Pop at 24 fps (cm)": (None, 5),
    "Pop at 24 fps with jumps, claps or throws (cm)": (None, 7),
    "Airborne while only walking (%)": (None, 2),
    "Longest flight (s)": (None, 0.7),
    "Lowest joint (cm)": (0, None),
    "Standing ball of the foot, from rest (cm)": (None, 1),
    "Hips from a mark stopped on (cm)": (None, 5),
    "Hips from a mark passed through (cm)": (None, 15),
    "Turn, from the angle spoken (degrees)": (None, 5),
    "Joint to an obstacle (cm)": (5, None),
    "Hips of two actors (cm)": (45, None),
    "Wrist to a held prop (cm)": (None, 20),
    "Wrist to wrist in a handshake (cm)": (None, 20),
}
DOORWAY = "Draw box (-9, -3.2) (0.6, -3). Draw box (1.4, -3.2) (9, -3).\n"  # 80 cm wide
GAITS = ("walk", "walk slowly", "walk fast", "run", "run fast")


@dataclass(frozen=True)
class Trial:
    """A script, with what its first actor is known to end up doing."""

    name: str
    script: str
    marks: tuple[tuple[float, float], ...] = ()
    turn: float | None = None  # degrees to the left


def errand(seed: int) -> Trial:
    dice = random.Random(seed)
    marks = tuple((round(dice.uniform(-4, 4), 1), round(dice.uniform(-4, 4), 1)) for _ in range(3))
    return Trial(f"errand {seed}", "\n".join(f"{dice.choice(GAITS)} to here {mark}" for mark in marks), marks)


def turn(seed: int) -> Trial:
    """On the spot, or on the move."""
    dice = random.Random(seed)
    gait, side, degrees = (
        dice.choice(("stop", "stop", *GAITS)),
        dice.choice(("left", "right")),
        dice.randint(2, 18) * 10,
    )
    script = f"@0 {gait}. @{dice.uniform(1, 2):.2f} turn {side} by {degrees} degrees. @5.5 stop."
    return Trial(f"turn {seed}", script, turn=degrees if side == "left" else -degrees)


def doorway(seed: int) -> Trial:
    """From any side, and every other time with something in hand."""
    dice = random.Random(seed)
    start, mark = ((round(dice.uniform(-2, 4), 1), round(y + dice.uniform(-1, 1), 1)) for y in (-1, -5.2))
    carrying = "Pick up. " * (seed % 2)
    script = f"{DOORWAY}Place character one here {start}. {carrying}{GAITS[seed % len(GAITS)]} to here {mark}."
    return Trial(f"doorway {seed}", script, (mark,))


def load_judge(reference: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("measure", reference / "judge" / "measure.py")
    assert spec and spec.loader
    sys.modules["measure"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def played(judge: ModuleType, script: str, library: Library, fps: int) -> tuple[Plan, Any]:
    """The plan, and the judge's playback of the saved scene."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = fps
    scenery = survey(scene)
    production = Production(scenery, library, Take())
    production.play(parse_script(script, grammar_for(scenery, library)).directions)
    plan = production.stage(scene)
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/take.blend")
        return plan, judge.play(f"{folder}/take.blend")


def figures(judge: ModuleType, trial: Trial, library: Library, fps: int) -> Iterator[tuple[str, float]]:
    plan, playback = played(judge, trial.script, library, fps)
    slip, slip_95, pop, wild_pop, airborne, flight, lowest, ball, stop, by, turned, clear, gap, held, shake = TARGETS
    report = judge.report(playback)
    for name, actor in report["actors"].items():
        performance = plan.actors[name]
        verbs = {strip.clip.verb for strip in (*performance.strips, *performance.layers)}
        yield from ((slip, actor["slip_cm_s"]), (slip_95, actor["slip_p95_cm_s"]))
        yield from ((flight, actor["longest_flight_s"]), (lowest, actor["lowest_joint_cm"]))
        yield ball, abs(actor["standing_ball_cm"] - 100 * performance.body.rest[-1, 2])
        if fps == 24:
            yield wild_pop if any(v.startswith(("jump", "applaud", "throw")) for v in verbs) else pop, actor["pop_cm"]
        if all(verb.startswith(("walk", "backwards", "idle", "wave", "talk")) for verb in verbs):
            yield airborne, 100 * actor["airborne"]
        if "clearance_m" in actor:
            yield clear, 100 * actor["clearance_m"]
        for motion in (motion for motion in plan.props if name in motion.holds):
            firmly = motion.holds[name].at(np.arange(len(playback.camera)))[:, 0] > 0.99
            apart = np.linalg.norm(playback.props[motion.prop.name] - playback.actors[name]["righthand"], axis=1)
            yield held, 100 * apart[firmly].max(initial=0)
    if "closest_actors_m" in report:
        yield gap, 100 * report["closest_actors_m"]
    if any(strip.clip.verb == "shake hands" for actor in plan.actors.values() for strip in actor.strips):
        yield shake, 100 * report["closest_right_wrists_m"]
    first = playback.actors[min(playback.actors)] if playback.actors else {}
    if trial.marks:
        yield by, 100 * max(judge.misses(first, trial.marks))
        yield stop, 100 * np.linalg.norm(first["hips"][-fps // 2 :, :2] - trial.marks[-1], axis=1).max()
    if trial.turn is not None:
        yield turned, abs(report["actors"][min(playback.actors)]["turned_deg"] - trial.turn)


def meets(figure: str, value: float) -> bool:
    least, most = TARGETS[figure]
    return (least is None or value >= least) and (most is None or value <= most)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="the folder with judge/measure.py and scenes/")
    parser.add_argument("--library", type=Path, help="a folder of capture; without it, the built-in clips")
    parser.add_argument("--fps", type=int, nargs="+", default=[24, 30, 60])
    parser.add_argument("--seeds", type=int, default=10, help="how many takes of each random kind")
    arguments = parser.parse_args()
    judge, library = load_judge(arguments.reference), Library(arguments.library, capture=bool(arguments.library))
    seeds = range(arguments.seeds)
    trials = [Trial(path.stem, path.read_text()) for path in sorted((arguments.reference / "scenes").glob("*.txt"))]
    trials += [Trial(f"random {seed}", random_script(seed)) for seed in seeds]
    trials += [kind(seed) for kind in (errand, turn, doorway) for seed in seeds]
    found: dict[str, list[tuple[float, str]]] = {}
    for trial, fps in product(trials, arguments.fps):
        try:
            for figure, value in figures(judge, trial, library, fps):
                found.setdefault(figure, []).append((value, f"{trial.name} at {fps} fps"))
        except DirectorError as error:
            print(f"{trial.name} was refused: {error}", file=sys.stderr)
    print("| Figure | Target | Worst | In | Misses |\n|---|---|---|---|---|")
    for figure in (figure for figure in TARGETS if figure in found):
        least, most = TARGETS[figure]
        value, where = (max if least is None else min)(found[figure])
        misses = sum(not meets(figure, each) for each, _ in found[figure])
        target = f"at most {most}" if least is None else f"at least {least}"
        print(f"| {figure} | {target} | {value:.2f} | {where} | {misses} of {len(found[figure])} |")


if __name__ == "__main__":
    main()
