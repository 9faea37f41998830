"""Imports each character as a user would, has it play one scene, and prints how it did, with a contact sheet."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from PIL import Image

from tools.scene_sheet import follow
from tools.sheets import new_camera, save_grid
from voice_director.app.production import Production
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import SIDES
from voice_director.plan.plan import Plan
from voice_director.stage.actors.performer import readied
from voice_director.stage.baking.bake import bake
from voice_director.stage.rendering.stills import stills
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.set.survey import survey

SCRIPT = """Place a ball here (-0.5, -1.5). Place a book here (1.5, -2.5).
Pick up the ball then pick up the book then point here (-5, 0) then say "Maybe you should put it up before five."
Put the ball down. Run to here (-3, -5) then wave."""
_DOWN = 0.004  # metres above its rest, within which the ball of a foot is on the floor


def imported(path: Path) -> Rig:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.import_scene.fbx if path.suffix.lower() == ".fbx" else bpy.ops.import_scene.gltf)(filepath=str(path))
    bpy.context.scene.render.fps = 24
    return next(filter(None, map(Rig.of, bpy.context.scene.objects)))


def played(rig: Rig, library: Library) -> tuple[Plan, Rig, float]:
    """With the seconds that it took to ready the rig."""
    scene, start = bpy.context.scene, time.process_time()
    production = Production(survey(scene), library, Take())
    rig, seconds = readied(scene, rig), time.process_time() - start
    production.play(parse_script(SCRIPT, production.grammar).directions)
    return production.stage(scene), rig, seconds


def slip_and_reach(plan: Plan, rig: Rig) -> tuple[float, float]:
    """Of the rig's own bones: cm/s while planted, and the most cm from a wrist to a prop as it is first taken."""
    scene, actor, rows, gaps = bpy.context.scene, rig.object, [], []
    feet = [rig.own_bones.get(side + "ToeBase") or rig.own_bones[side + "Foot"] for side in SIDES]
    for frame in range(plan.last_frame):
        scene.frame_set(scene.frame_start + frame)
        rows.append([actor.matrix_world @ actor.pose.bones[name].head for name in feet])
    for motion in (each for each in plan.props if each.holds):
        hold = motion.holds[actor.name].samples
        scene.frame_set(scene.frame_start + (taken := int((hold[:, 0] > 0).argmax())))
        wrist = actor.pose.bones[rig.bones[SIDES[int(hold[taken, 1] > 0)] + "Hand"]]
        gaps.append(np.linalg.norm(np.subtract(actor.matrix_world @ wrist.head, motion.prop.centre)))
    places = np.array(rows)
    down = abs(places[..., 2] - places[0, :, 2]) < _DOWN
    speeds = np.linalg.norm(np.diff(places[..., :2], axis=0), axis=-1)[down[1:] & down[:-1]] * plan.fps
    return 100 * float(speeds.mean()), 100 * float(max(gaps))


def sheet(plan: Plan, rig: Rig, path: Path) -> None:
    scene, images = bpy.context.scene, []
    scene.timeline_markers.clear()
    scene.render.resolution_x, scene.render.resolution_y = 240, 320
    camera = new_camera(scene)
    camera.data.angle_y = np.radians(28)
    with TemporaryDirectory() as folder:
        for number, frame in enumerate([0, *(beat.moment for beat in plan.beats)]):
            scene.frame_set(frame := scene.frame_start + frame)
            follow(camera, rig, "front" if number % 2 == 0 else "side")
            list(stills(scene, [frame], Path(folder), 320, draft=True))
            images.append(Image.open(Path(folder) / f"{frame}.png").convert("RGB"))
    save_grid(images, 8, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("characters", type=Path, nargs="+", metavar="GLB_OR_FBX")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER")
    parser.add_argument("--bake", action="store_true", help="also bake each, and give the error")
    arguments, rows, library = parser.parse_args(), [], Library(capture=False)
    for path in arguments.characters:
        plan, rig, seconds = played(imported(path), library)
        slip, reach = slip_and_reach(plan, rig)
        if arguments.sheets:
            sheet(plan, rig, arguments.sheets / f"{path.stem}.png")
        error = f"{100 * bake(bpy.context.scene)[0].error:.2f}" if arguments.bake else ""
        rows.append(f"| {path.stem} | {rig.body.height:.2f} | {slip:.2f} | {reach:.0f} | {seconds:.2f} | {error} |")
    print("| Figure | Height (m) | Slip (cm/s) | Wrist to prop (cm) | Set-up (s) | Bake (cm) |\n" + "|---" * 6 + "|")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
