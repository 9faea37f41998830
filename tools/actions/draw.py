"""Draws each action as a row of pictures: the manual's gallery, or sheets with numbers only, for a reader to name."""

import argparse
import random
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Vector
from PIL import Image

from tools.actions.trials import POSTURES, Staged, staged, trials
from tools.sheets import label, new_camera, picture, save_grid
from voice_director.motion.library.library import Library
from voice_director.stage.rigs.rig import Rig
from voice_director.verbs.records import verb_named

_SIZE = (156, 180)
_ACROSS, _DOWN = 2, 7  # actions on a sheet


def row_of(take: Staged, count: int, is_brief: bool) -> list[Image.Image]:
    """From one camera, which sees all of it. A brief one leaves out any walk that comes first."""
    scene, plan = bpy.context.scene, take.plan
    rigs = [rig for name in plan.actors if (rig := Rig.of(scene.objects[name]))]
    first, last = take.frames[0] - scene.frame_start, take.frames[-1] - scene.frame_start
    own = plan.actors["Character One"]
    acted = [s for s in (*own.strips, *own.layers) if s.clip.kind == "once" and not s.clip.goes and s.end > first]
    if acted:
        first = min(max(first, acted[0 if len(rigs) > 1 else -1].start), last - 8) if is_brief else first
    frames, points = scene.frame_start + np.linspace(first, last, count + 2)[1:-1].round().astype(int), []
    for frame in frames:
        scene.frame_set(int(frame))
        points += [rig.object.matrix_world @ rig.object.pose.bones[b].head for rig in rigs for b in rig.bones.values()]
    scene.timeline_markers.clear()
    scene.objects["Floor"].hide_render = len(rigs) == 1 and not any(each.clip.goes for each in own.strips)
    camera, (_, _, heading, _) = new_camera(scene), rigs[0].place()
    is_still = np.ptp(np.array(points)[:, :2], axis=0).max() < 1.2 and len(rigs) == 1
    if is_still and not any(
        each.clip.kind != "loop" and first + 12 < each.end and each.start < last for each in own.strips
    ):
        points = [each for each in points if each.z > 0.45 * max(point.z for point in points)]  # It is all in the arms.
    camera.rotation_euler = turn = Euler((np.radians(83), 0, heading - np.radians(40 if is_still else 72)))
    seen = np.array(points) @ np.array(turn.to_matrix())
    low, high = seen.min(axis=0) - 0.14, seen.max(axis=0) + np.array([0.14, 0.28, 0])
    camera.data.type, camera.data.ortho_scale = "ORTHO", max(high[1] - low[1], (high[0] - low[0]) * _SIZE[1] / _SIZE[0])
    camera.location = turn.to_matrix() @ Vector((*(low + high)[:2] / 2, high[2] + 10))
    scene.display.shading.show_cavity, images = True, []
    for frame in frames:
        scene.frame_set(int(frame))
        images.append(picture(scene, *_SIZE))
    return images


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verbs", nargs="*", help="by default, all")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--posture", choices=POSTURES, default="standing")
    parser.add_argument("--count", type=int, default=5, help="pictures of each")
    parser.add_argument("--figure", type=Path, metavar="GLB_OR_FBX")
    parser.add_argument("--library", type=Path, nargs="+")
    parser.add_argument("--unlabelled", action="store_true", help="shuffled and numbered; the key is printed")
    arguments, images = parser.parse_args(), []
    library = Library(arguments.library, capture=bool(arguments.library))
    chosen = [each for each in trials(arguments.posture) if not arguments.verbs or each.name in arguments.verbs]
    if arguments.unlabelled:
        random.Random(0).shuffle(chosen)
    for number, trial in enumerate(chosen, start=1):
        is_brief = verb_named(trial.name).kind not in ("posture", "travel", "going")
        images += (row := row_of(staged(trial, library, arguments.figure), arguments.count, is_brief))
        label(row[0], 3, 1, str(number) if arguments.unlabelled else trial.name)
        if arguments.unlabelled:
            print(number, trial.name, sep="\t")
    each = _ACROSS * _DOWN * arguments.count
    arguments.out.mkdir(parents=True, exist_ok=True)
    for at in range(0, len(images), each):
        save_grid(images[at : at + each], _ACROSS * arguments.count, arguments.out / f"actions-{at // each + 1}.jpg")


if __name__ == "__main__":
    main()
