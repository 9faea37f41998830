"""Draws frames of a saved scene side by side, through its cameras or following one actor."""

import argparse
import math
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Vector
from PIL import Image

from tools.sheets import label, new_camera, picture, save_grid
from voice_director.base.errors import DirectorError
from voice_director.stage.rigs.rig import Rig

# The camera's tilt and bearing in degrees, and whether the bearing turns with the actor.
VIEWS = {"side": (86, -90, True), "front": (86, 0, True), "quarter": (72, 35, False), "top": (0, 0, False)}
SHEET_WIDTH = 1600


def draw(scene: bpy.types.Scene, frames: list[int], view: str, actor: str | None) -> list[Image.Image]:
    if view == "camera":
        rig, size = None, (400, round(400 * scene.render.resolution_y / scene.render.resolution_x))
    else:
        rig, size = _actor(scene, actor), (264, 340)
        scene.timeline_markers.clear()  # They would cut to the scene's own cameras.
        new_camera(scene).data.angle_y = math.radians(30)
    scene.display.shading.show_shadows = True
    images = []
    for frame in frames:
        scene.frame_set(frame)
        if rig:
            follow(scene.camera, rig, view)
        elif scene.camera is None:
            raise DirectorError("the scene has no camera; choose another --view")
        images.append(picture(scene, *size))
        label(images[-1], 4, 2, str(frame))
    return images


def _actor(scene: bpy.types.Scene, name: str | None) -> Rig:
    rigs = {thing.name: rig for thing in scene.objects if (rig := Rig.of(thing))}
    for known in sorted(rigs):
        if name is None or known.lower() == name.lower():
            return rigs[known]
    raise DirectorError(f"no actor is called “{name}”; there are: {', '.join(rigs)}" if rigs else "it has no actors")


def follow(camera: bpy.types.Object, rig: Rig, view: str) -> None:
    tilt, bearing, turns = VIEWS[view]
    hips = rig.object.matrix_world @ rig.object.pose.bones[rig.bones["Hips"]].head
    turn = Euler((math.radians(tilt), 0, math.radians(bearing) + turns * rig.place()[2]))
    back = turn.to_matrix() @ Vector((0, 0, 2.5 * rig.body.height))
    camera.location = Vector((hips.x, hips.y, rig.place()[3] + 0.56 * rig.body.height)) + back
    camera.rotation_euler = turn
    if abs(rig.place()[3]) > 0.05:  # Indoors, as like as not, so what is between is cut away.
        camera.data.clip_start = back.length - 0.48


def _frames(scene: bpy.types.Scene, text: str | None, count: int) -> list[int]:
    try:
        first, last, *step = map(int, text.split(":")) if text else (scene.frame_start, scene.frame_end)
        spread = range(first, last + 1, *step) if step else np.linspace(first, last, count).round()
    except (ValueError, TypeError):
        spread = range(0)
    if not len(spread):
        raise DirectorError("give --frames as FIRST:LAST or FIRST:LAST:STEP, and a --count above 0")
    return sorted({int(frame) for frame in spread})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path, metavar="SCENE.blend")
    parser.add_argument("--out", type=Path, required=True, metavar="PNG")
    parser.add_argument("--frames", metavar="A:B[:STEP]", help="by default, the scene's range")
    parser.add_argument("--count", type=int, default=12, metavar="N", help="frames to draw where there is no step")
    parser.add_argument("--view", choices=["camera", *VIEWS], default="camera")
    parser.add_argument("--actor", metavar="NAME", help="whom to follow; by default, the first by name")
    arguments = parser.parse_args()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(arguments.scene.resolve()), use_scripts=False)
    except RuntimeError as error:
        sys.exit(str(error).strip())
    scene = bpy.context.scene
    try:
        images = draw(scene, _frames(scene, arguments.frames, arguments.count), arguments.view, arguments.actor)
        save_grid(images, SHEET_WIDTH // images[0].width, arguments.out)
    except DirectorError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
