"""What the contact sheet tools share: quick Workbench pictures, and labels."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from PIL import Image, ImageDraw, ImageFont

from voice_director.base import files
from voice_director.stage.data import compat


def new_camera(scene: bpy.types.Scene) -> bpy.types.Object:
    scene.camera = bpy.data.objects.new("Sheet", bpy.data.cameras.new("Sheet"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.sensor_fit, scene.camera.data.clip_end = "VERTICAL", 500
    return scene.camera


def picture(scene: bpy.types.Scene, width: int, height: int) -> Image.Image:
    """Of the current frame. It changes the scene's render settings, so the scene is not to be saved."""
    render = scene.render
    render.engine, render.use_sequencer, render.use_compositing = "BLENDER_WORKBENCH", False, False
    render.resolution_x, render.resolution_y, render.resolution_percentage = width, height, 100
    for name, value in compat.still_image_settings().items():
        setattr(render.image_settings, name, value)
    scene.display.render_aa = "FXAA"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.9
    with TemporaryDirectory() as folder:
        render.filepath = str(Path(folder) / "picture.png")
        bpy.ops.render.render(write_still=True)
        with Image.open(render.filepath) as image:
            return image.convert("RGB")


def label(image: Image.Image, x: float, y: float, text: str) -> None:
    ImageDraw.Draw(image).text((x, y), text, "black", ImageFont.load_default(14), stroke_width=2, stroke_fill="white")


def save_grid(images: list[Image.Image], columns: int, path: Path) -> None:
    rows = [images[start : start + columns] for start in range(0, len(images), columns)]
    sheet = Image.new("RGB", (sum(i.width + 2 for i in rows[0]), sum(row[0].height + 2 for row in rows)), "white")
    top = 1
    for row in rows:
        for column, image in enumerate(row):
            sheet.paste(image, (column * (image.width + 2) + 1, top))
        top += row[0].height + 2
    with files.written_whole(path) as draft:
        sheet.save(draft)
