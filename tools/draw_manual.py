"""Renders the manual's pictures, all but the screenshots. Needs `pdftoppm`, of poppler-utils.

python -m tools.draw_manual [NAME...]
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from PIL import Image

from tools.sheets import label, new_camera, save_grid
from voice_director import cli
from voice_director.stage.rendering.stills import stills

IMAGES = Path(__file__).parents[1] / "docs" / "images"

_LOST_BALL = """
Place character two here (3.5, -2). Place a table here (1, 0.5). Place a ball here (-0.5, -3).
Cover this.
Character one. Pick up the ball. Then walk to character two.
Action.
Character one. Say "You dropped this on the way in."
Character two. Face him. Then say "I have been looking for it all morning."
"""
_SHOTS = ("group shot", "two shot", "over the shoulder", "reverse", "front cam, close shot", "long shot, low angle")
_MANNERS = {
    "one": "sadly",
    "two": "happily",
    "three": "angrily",
    "four": "tiredly",
    "five": "sneakily",
    "six": "with a limp",
}
_IN_THE_ROOM = """
Place character one here (3.6, -0.6).
Walk to the sofa and sit down. Then wait two seconds. Then walk to the table.
"""
_FLOOR = 0.4
_WOOD, _PLASTER, _CLOTH = (0.45, 0.28, 0.14), (0.8, 0.76, 0.66), (0.12, 0.3, 0.32)
# Each thing's colour and its boxes, from corner to corner, with heights from the floor.
_ROOM: dict[str, tuple[tuple[float, ...], list[tuple[float, ...]]]] = {
    "Floor": ((0.55, 0.42, 0.28), [(-3, -2.5, -_FLOOR, 4.5, 2.5, 0)]),
    "Walls": (
        _PLASTER,
        [
            (-3, 2.4, 0, 4.5, 2.5, 2.5),
            (-3, -2.5, 0, -2.9, 2.4, 2.5),
            (2.2, -0.1, 0, 2.3, 2.4, 2.5),
            (2.2, -1.1, 2.1, 2.3, -0.1, 2.5),
            (2.2, -1.4, 0, 2.3, -1.1, 2.5),
        ],
    ),
    "Rug": ((0.45, 0.12, 0.1), [(-1.6, -1, 0, 1.4, 1.2, 0.02)]),
    "Sofa": (_CLOTH, [(-1.2, 1.5, 0, 0.8, 2.1, 0.45), (-1.2, 2.1, 0, 0.8, 2.35, 0.9)]),
    "Table": (_WOOD, [(-2.5, -1, 0.7, -1.7, 0.2, 0.75), (-2.2, -0.5, 0, -2, -0.3, 0.7)]),
}


def board(folder: Path) -> None:
    _run(folder / "lost-ball.txt", _LOST_BALL, "--board", folder / "board.pdf")
    subprocess.run(["pdftoppm", "-png", "-r", "100", "-singlefile", folder / "board.pdf", IMAGES / "board"], check=True)


def shots(folder: Path) -> None:
    pair = "Place character two here (1.4, -0.5). Character two, face him. Character one, face him. Action.\n"
    cuts = "".join(f"@{3 + n} {shot}\n" for n, shot in enumerate(_SHOTS))
    scene = _run(folder / "shots.txt", pair + cuts)
    save_grid([_still(scene, 3.5 + n, shot, 320, 180) for n, shot in enumerate(_SHOTS)], 3, IMAGES / "shots.png")


def manners(folder: Path) -> None:
    script = "".join(
        f"Place character {who} here ({9 * n}, 0). Character {who}, walk {how} to here ({8 + 9 * n}, 0).\n"
        for n, (who, how) in enumerate(_MANNERS.items())
    )
    scene = _run(folder / "manners.txt", script)
    scene.timeline_markers.clear()
    camera, images = new_camera(scene), []
    camera.rotation_euler, camera.data.angle_y = (1.45, 0, 0.4), 0.65
    scene.frame_set(3 * scene.render.fps + 1)
    for who, how in _MANNERS.items():
        x, y, _ = scene.objects[f"Character {who.title()}"].location
        camera.location = x + 1.25, y - 3, 1.3
        images.append(_still(scene, 3, how, 160, 240))
    save_grid(images, len(images), IMAGES / "manners.png")


def room(folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for name, (colour, boxes) in _ROOM.items():
        _furnish(name, colour, boxes)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "room.blend"))
    scene = _run(folder / "room.txt", _IN_THE_ROOM, "--scene", folder / "room.blend")
    scene.timeline_markers.clear()
    camera = new_camera(scene)
    camera.location, camera.rotation_euler, camera.data.angle_y = (-0.9, -6.6, 3.4), (1.29, 0, -0.14), 0.55
    length = (scene.frame_end - scene.frame_start) / scene.render.fps
    save_grid([_still(scene, share * length, "", 480, 300) for share in (0.1, 0.22, 0.5, 1)], 2, IMAGES / "room.png")


def _furnish(name: str, colour: tuple[float, ...], boxes: list[tuple[float, ...]]) -> None:
    corners = [(x, y, z + _FLOOR) for box in boxes for x in box[0::3] for y in box[1::3] for z in box[2::3]]
    sides = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], [[8 * n + corner for corner in side] for n in range(len(boxes)) for side in sides])
    mesh.materials.append(bpy.data.materials.new(name))
    mesh.materials[0].diffuse_color = (*colour, 1)
    bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))


def _run(script: Path, text: str, *options: str | Path) -> bpy.types.Scene:
    script.write_text(text, encoding="utf-8")
    blend = script.with_suffix(".out.blend")
    if cli.main([str(word) for word in ("run", script, "--blend", blend, *options)]):
        sys.exit(1)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    return bpy.context.scene


def _still(scene: bpy.types.Scene, second: float, caption: str, width: int, height: int) -> Image.Image:
    scene.render.resolution_x, scene.render.resolution_y = width, height
    with TemporaryDirectory() as folder:
        list(stills(scene, [scene.frame_start + round(second * scene.render.fps)], Path(folder), max(width, height)))
        with Image.open(next(Path(folder).iterdir())) as drawn:
            image = drawn.convert("RGB")
    label(image, 6, 4, caption)
    return image


if __name__ == "__main__":
    for draw in (board, shots, manners, room):
        if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with TemporaryDirectory() as scratch:
                draw(Path(scratch))
            with Image.open(path := IMAGES / f"{draw.__name__}.png") as drawn:
                drawn.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(path, optimize=True)
