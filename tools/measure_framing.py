"""Films scripts under every shot and aspect, and prints how well the subject is kept in the picture.

It reads the plan alone, with geometry of its own, so it needs no Blender.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import shapely

from tests.takes import built_in, random_script
from voice_director.base.errors import DirectorError
from voice_director.base.files import read_text
from voice_director.direction.acts import CameraAct, Control, Direction, DrawBox
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script
from voice_director.motion.skeleton import INDEX
from voice_director.plan.plan import Plan
from voice_director.planning.planner import FIRST_ACTOR, Planner
from voice_director.world.pieces.things import box
from voice_director.world.scenery import Scenery

ASPECTS = {"16:9": 16 / 9, "2.39:1": 2.39, "9:16": 9 / 16}
SPANS = {"long shot": (0.3, 0.9), "medium shot": (1.1, 2.5), "close shot": (2.5, np.inf)}
_ANGLES = ("", "front cam", "side cam", "shoulder cam", "panning shot", "tracking shot", "low angle", "high angle")
_MOVES = ("tilt up", "tilt down", "pedestal up", "pedestal down", "dolly in", "dolly out", "truck left", "arc right")
SHOTS = (
    *(f"{angle}, {size}".strip(", ") for angle in (*_ANGLES, "over the shoulder") for size in SPANS),
    *(f"{size} shot" for size in ("medium close", "medium long", "very long", "extreme long")),
    *("two shot", "over the shoulder", "eye level", "reverse", "camera here (-6,4)", "zoom in to close shot"),
    *("24 mm lens, medium shot", "135 mm lens, long shot"),
    *(f"{size}, {move}" for size in ("close shot", "long shot") for move in (*_MOVES, "crane up", "crane down")),
)
_grammar = cache(load_grammar)


@dataclass(frozen=True)
class Framing:
    """Of one actor. Each of the first four is a share of the frames."""

    seen: float  # the head from its base to the crown is in frame, with no obstacle before it
    upstaged: float  # another actor is before the middle of the face
    inside: float  # the lens is in the floor, an obstacle or a body
    from_above: float  # it looks down by more than 45 degrees
    heights: float  # from crown to ankle, in frame heights: the median
    keys_a_second: float
    fastest_pan: float  # degrees a second


def framing_of(plan: Plan, actor: str, aspect: float, first: int = 0) -> Framing:
    frames = np.arange(first, plan.last_frame + 1)
    camera = np.zeros((len(frames), 7))
    for shot in plan.shots:
        on = frames >= shot.start
        camera[on] = np.hstack([track.at(frames[on]) for track in (shot.location, shot.rotation, shot.lens)])
    eyes, up = camera[:, :3], np.array([0, 0, 1.0])
    heads = {name: each.head.at(frames) for name, each in plan.actors.items()}
    body, head = plan.actors[actor].body, heads[actor]
    skull = body.height - body.rest[INDEX["Head"], 2]
    ankle = plan.actors[actor].feet[0].at(frames)[:, :3] + 0.06 * up
    crown, neck, foot = (_projected(point, camera, aspect) for point in (head + skull * up, head, ankle))
    seen = np.all([(abs(point[:, :2]) < 0.5).all(axis=1) & (point[:, 2] > 0) for point in (crown, neck)], axis=0)
    inside, upstaged = eyes[:, 2] < 0.1, np.zeros(len(frames), dtype=bool)
    steps = np.linspace(0, 1, 200)[:, None, None] ** 2  # closest together by the head
    sight = head + steps * (eyes - head)
    for obstacle in plan.obstacles:
        within = sight[..., 2] < obstacle.height
        within[within] = shapely.contains_xy(obstacle.outline, *sight[within].T[:2])
        seen, inside = seen & ~within.any(axis=0), inside | within[-1]
    for name, other in heads.items():
        offset = sight + (1 - steps) * skull / 2 * up - other
        within = np.hypot(offset[..., 0], offset[..., 1]) < np.where(offset[..., 2] < -0.08, 0.22, 0.11)
        within &= offset[..., 2] < skull
        upstaged, inside = upstaged | (within.any(axis=0) & (name != actor)), inside | within[-1]
    keys = sum(int((shot.location.key_frames >= first).sum()) for shot in plan.shots)
    steep, heights = camera[:, 3] < np.radians(45), float(np.median(crown[:, 1] - foot[:, 1]))
    pan = max(abs(np.diff(shot.rotation.at(frames)[:, 2])).max() for shot in plan.shots)
    rates = keys * plan.fps / len(frames), np.degrees(pan) * plan.fps
    return Framing(seen.mean(), upstaged.mean(), inside.mean(), steep.mean(), heights, *rates)


def _projected(points: np.ndarray, camera: np.ndarray, aspect: float) -> np.ndarray:
    """x and y, from -0.5 to 0.5 inside the frame, and depth."""
    (x, y, z), tilt, pan = (points - camera[:, :3]).T, camera[:, 3], camera[:, 5]
    x, y = x * np.cos(pan) + y * np.sin(pan), y * np.cos(pan) - x * np.sin(pan)
    y, depth = y * np.cos(tilt) + z * np.sin(tilt), y * np.sin(tilt) - z * np.cos(tilt)
    height = depth * 36 / max(aspect, 1) / camera[:, 6]
    return np.column_stack([x / height / aspect, y / height, depth])


def _directed(planner: Planner, directions: Sequence[Direction]) -> Planner:
    planner = copy(planner)
    for direction in directions:
        planner.direct(direction)
    return planner


def _finished(planner: Planner, directions: Sequence[Direction]) -> Plan:
    planner = _directed(planner, directions)
    return _directed(planner, [Direction(Control("action"))] * planner.awaits_action).plan()


def filmed(
    script: str, shots: Sequence[tuple[str, bool]], aspect: float, walls: float | None = None
) -> Iterator[tuple[Plan, int]]:
    """The script without its own camera directions, and the frame from which each shot, live or not, is asked."""
    grammar = _grammar()
    acting = [
        direction for direction in parse_script(script, grammar).directions if not isinstance(direction.act, CameraAct)
    ]
    empty = Planner(Scenery(aspect=aspect), built_in())
    whole = _finished(empty, acting)
    if walls:
        bounds = {each.name: each.outline.bounds for each in whole.obstacles}
        things = tuple(box(name, x0, y0, x1, y1, 0, walls) for name, (x0, y0, x1, y1) in bounds.items())
        acting = [direction for direction in acting if not isinstance(direction.act, DrawBox)]
        empty = Planner(Scenery(aspect=aspect, things=things), built_in())
    middle = whole.last_frame // 2
    half = next((index for index, d in enumerate(acting) if (d.at or 0) > middle / whole.fps), len(acting))
    so_far = _directed(empty, acting[:half])
    for shot, live in shots:
        at = f"@{middle / whole.fps:.3f} " if live else "@0 " if acting[0].at is not None else ""
        words = [at + phrase for phrase in shot.split(", ")]
        asked = parse_script("\n".join([FIRST_ACTOR, *words]), grammar).directions
        if live:
            reselect = [direction for direction in acting[:half] if type(direction.act) is type(asked[0].act)][-1:]
            yield _finished(so_far, [*asked, *reselect, *acting[half:]]), middle + 1
        else:
            plan = _finished(empty, [*asked, *acting])
            yield plan, plan.shots[-1].start


def _faults(shot: str, framing: Framing) -> list[str]:
    least, most = next((span for size, span in SPANS.items() if shot.split(", ")[-1] == size), (-np.inf, np.inf))
    checks = {
        f"seen {framing.seen:.1%}": framing.seen < 0.98,
        f"upstaged {framing.upstaged:.1%}": framing.upstaged > 0.02,
        f"inside {framing.inside:.1%}": framing.inside > 0,
        f"pans at {framing.fastest_pan:.0f} degrees a second": framing.fastest_pan > 150,
        f"spans {framing.heights:.2f}": not least < framing.heights < most,
    }
    return [fault for fault, found in checks.items() if found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of scripts, as .txt files")
    parser.add_argument("--random", type=int, default=0, metavar="N", help="film this many random scripts too")
    parser.add_argument("--share", type=float, default=1, help="of the combinations to try, drawn at random")
    parser.add_argument("--shots", default="", metavar="WORDS", help="only the shots with these words")
    parser.add_argument("--walls", type=float, metavar="METRES", help="make every drawn box this high")
    arguments, dice = parser.parse_args(), random.Random(0)
    scripts = (
        {path.stem: read_text(path) for path in sorted(arguments.folder.glob("*.txt"))} if arguments.folder else {}
    )
    wanted = [shot for shot in SHOTS if arguments.shots in shot and not (arguments.walls and "here" in shot)]
    scripts |= {f"random {seed}": random_script(seed) for seed in range(arguments.random)}
    found: dict[str, list[Framing]] = defaultdict(list)
    for (name, script), (shape, aspect) in product(scripts.items(), ASPECTS.items()):
        shots = [s for s in product(wanted, (False, True)) if dice.random() < arguments.share]
        try:
            for (shot, live), (plan, first) in zip(shots, filmed(script, shots, aspect, arguments.walls), strict=True):
                framing = framing_of(plan, FIRST_ACTOR, aspect, first)
                for group in {"all", shot.split(", ")[-1]} & {"all", *SPANS}:
                    found[group].append(framing)
                if faults := _faults(shot, framing):
                    print(f"{name}, {shape}, {'live' if live else 'blocked'}, {shot}: {', '.join(faults)}", flush=True)
        except DirectorError as error:
            print(f"{name}: {error}")
    for group, framings in found.items():
        print(f"\n{group}: {len(framings)} takes; least, mean and most")
        for figure in vars(framings[0]):
            values = [getattr(framing, figure) for framing in framings]
            print(f"  {figure:14} {min(values):6.3f} {np.mean(values):6.3f} {max(values):6.3f}")


if __name__ == "__main__":
    main()
