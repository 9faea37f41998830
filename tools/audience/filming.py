"""Stereo films of our own actors, rendered by Blender from where an actor at the origin stands."""

import math
from pathlib import Path

import bpy
import cv2
import numpy as np

from voice_director.app.batch.staging import Job
from voice_director.base import files
from voice_director.tracking.camera_file import ENDING, Camera, written
from voice_director.tracking.mount import ON_A_SCREEN

RATE, SIZE = 8, (640, 360)
CAMERA = Camera(ON_A_SCREEN, is_placed=True, baseline=0.12)


def film(script: str, path: Path) -> np.ndarray:
    """Writes the film and its camera file. Returns where the hips were: (frames, actors, 2)."""
    with files.scratch_folder() as folder:
        (source := folder / "script.txt").write_text(script, encoding="utf-8")
        with Job(source, lambda *_: None, print).staged() as staged:
            scene, lens = staged.scene, _room_and_lens(staged.scene)
            rigs, truth = [scene.objects[name] for name in staged.plan.actors], []
            writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), RATE, (2 * SIZE[0], SIZE[1]))
            for frame in range(1, staged.plan.last_frame, round(staged.plan.fps / RATE)):
                scene.frame_set(frame)
                truth.append([(rig.matrix_world @ rig.pose.bones["Hips"].head)[:2] for rig in rigs])
                writer.write(np.hstack([_view(scene, lens, side, folder / "view.bmp") for side in (1, -1)]))
            writer.release()
    path.with_suffix(ENDING).write_text(written(CAMERA), encoding="utf-8")
    return np.array(truth)


def _room_and_lens(scene: bpy.types.Scene) -> bpy.types.Object:
    for place, size in (((0, -7.5, 1.5), (16, 0.2, 3)), ((-3, -7, 0.45), (1.6, 0.6, 0.9)), ((2, -7.2, 1), (1, 0.4, 2))):
        bpy.ops.mesh.primitive_cube_add(size=1, location=place, scale=size)
    lens = scene.camera = bpy.data.objects.new("Lens", bpy.data.cameras.new("Lens"))
    scene.collection.objects.link(lens)
    scene.timeline_markers.clear()
    lens.data.angle = math.radians(CAMERA.mount.view)
    lens.rotation_euler = math.radians(90 - CAMERA.mount.tilt), 0, math.pi
    render = scene.render
    render.engine, render.image_settings.file_format, render.use_sequencer = "BLENDER_WORKBENCH", "BMP", False
    render.resolution_x, render.resolution_y, render.resolution_percentage = *SIZE, 100
    scene.display.render_aa, scene.display.shading.show_shadows = "FXAA", True
    scene.view_settings.view_transform = "Standard"
    return lens


def _view(scene: bpy.types.Scene, lens: bpy.types.Object, side: int, path: Path) -> np.ndarray:
    """Facing -Y, its left is +X."""
    lens.location, scene.render.filepath = (side * (CAMERA.baseline or 0) / 2, 0, CAMERA.mount.height), str(path)
    bpy.ops.render.render(write_still=True)
    return cv2.imread(str(path))
