"""Draws the mannequin playing library clips, from the side and the front, with the built-in clip above the capture."""

import argparse
import sys
from pathlib import Path

import bpy
import numpy as np
from PIL import Image, ImageDraw

from tools.sheets import label, new_camera, picture, save_grid
from voice_director.base.errors import DirectorError
from voice_director.motion.clip import Clip
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import JOINTS, MANNEQUIN
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.rigs.rig import Rig

WIDTH, HEIGHT, FOOTROOM = 1.3, 2.35, 0.1  # Of a cell, in metres.
PIXELS = 115  # To a metre.
HEADINGS = (np.pi / 2, 0.0)


def draw(clips: list[Clip], count: int, across: bool = False) -> Image.Image:
    """Two rows for each clip, all in one render. `across` puts the front view beside the side view instead."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("Paper")
    scene.world.color = 0.45, 0.45, 0.45
    columns, rows = (2 * count, len(clips)) if across else (count, 2 * len(clips))
    cells = [
        (view * count * across, index + view * len(clips) * (not across), index, heading)
        for view, heading in enumerate(HEADINGS)
        for index in range(len(clips))
    ]
    for first, row, index, heading in cells:
        model = make_mannequin(scene, "Model", index + 1)
        for column, sample in enumerate(_samples(clips[index], count)):
            figure = _copy(scene, model) if column else model
            _pose(figure, clips[index], sample)
            figure.location = (first + column + 0.5) * WIDTH, 0, FOOTROOM - (row + 1) * HEIGHT
            figure.rotation_euler.z = heading
    camera = new_camera(scene)
    camera.data.type, camera.data.ortho_scale = "ORTHO", rows * HEIGHT
    camera.location, camera.rotation_euler = (columns * WIDTH / 2, -10, -rows * HEIGHT / 2), (np.pi / 2, 0, 0)
    image = picture(scene, round(columns * WIDTH * PIXELS), round(rows * HEIGHT * PIXELS))
    for first, row, index, _ in cells:
        clip, top, floor = clips[index], row * HEIGHT * PIXELS, ((row + 1) * HEIGHT - FOOTROOM) * PIXELS
        ImageDraw.Draw(image).line((0, floor, image.width, floor), "grey")
        label(image, 4, top, f"{clip.name}: {clip.source}")
        for column, sample in enumerate(_samples(clip, count), start=first):
            seconds = sample / (len(clip.hips) - 1) * clip.duration
            label(image, column * WIDTH * PIXELS + 4, top + 18, f"{seconds:.2f} s")
    return image


def _samples(clip: Clip, count: int) -> np.ndarray:
    return np.linspace(0, len(clip.hips) - 1, count, endpoint=not clip.loops).round().astype(int)


def _copy(scene: bpy.types.Scene, model: bpy.types.Object) -> bpy.types.Object:
    armature, body = model.copy(), model.children[0].copy()
    body.parent = body.modifiers[0].object = armature
    scene.collection.objects.link(armature)
    scene.collection.objects.link(body)
    return armature


def _pose(figure: bpy.types.Object, clip: Clip, sample: int) -> None:
    rig = Rig.of(figure)
    assert rig is not None
    for joint, turn in zip(JOINTS, rig.pose_rotations(clip.rotations[sample]), strict=True):
        figure.pose.bones[joint].rotation_quaternion = turn
    figure.pose.bones["Hips"].location = rig.pose_location(clip.hips[sample])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verbs", nargs="+", metavar="VERB")
    parser.add_argument("--out", type=Path, required=True, metavar="PNG")
    parser.add_argument("--library", type=Path, metavar="DIR", help="a folder of capture")
    parser.add_argument("--count", type=int, default=10, choices=range(1, 31), metavar="N", help="poses in a row")
    parser.add_argument("--manners", action="store_true", help="a row for each manner, of the capture if there is one")
    arguments = parser.parse_args()
    try:
        libraries = Library(capture=False), Library(arguments.library)
        images = []
        for verb in arguments.verbs:
            knowing = [library for library in libraries if library.has(verb)] or libraries
            if arguments.manners:
                clips = [knowing[-1].clip(verb, MANNEQUIN, manner) for manner in (None, *knowing[-1].manners)]
            else:
                clips = [library.clip(verb, MANNEQUIN) for library in knowing]
            distinct = {(clip.source, clip.manner): clip for clip in clips}
            images.append(draw(list(distinct.values()), arguments.count, across=arguments.manners))
        save_grid(images, 1, arguments.out)
    except DirectorError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
