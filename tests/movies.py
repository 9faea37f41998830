"""Movies read back through Blender's decoders, and a scene's settings as plain values."""

import warnings

import bpy
import numpy as np


def heard_in(movie):
    """The first channel."""
    import aud

    return aud.Sound(str(movie)).data()[:, 0]


def seen_in(movie, frames, folder):
    """Those frames, counted from 0, as grey levels."""
    from PIL import Image

    from voice_director.stage.data.compat import strips_of

    scene, pictures = bpy.data.scenes.new("Viewer"), []
    clip, render = bpy.data.movieclips.load(str(movie)), scene.render
    render.resolution_x, render.resolution_y = clip.size
    render.fps, render.fps_base = round(clip.fps), round(clip.fps) / clip.fps
    render.engine, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "Standard"
    strips_of(scene.sequence_editor_create()).new_movie("Movie", str(movie), 1, 1)
    scene.render.filepath = str(folder / "seen.png")
    for frame in frames:
        scene.frame_set(frame + 1)
        with bpy.context.temp_override(scene=scene):
            bpy.ops.render.render(write_still=True)
        pictures.append(np.asarray(Image.open(folder / "seen.png").convert("L")).astype(int))
    return pictures


def settings_of(owner, path="scene"):
    """Every RNA property, down to where another data-block begins."""
    found = {}
    for name in set(owner.bl_rna.properties.keys()) - {"rna_type", "tag"}:  # Any tool may scribble on a tag.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            value, kind = getattr(owner, name), owner.bl_rna.properties[name].type
        if kind == "COLLECTION":
            found[f"{path}.{name}"] = len(value)
        elif kind == "POINTER" and value and not isinstance(value, bpy.types.ID):
            found |= settings_of(value, f"{path}.{name}") if path.count(".") < 3 else {}
        else:
            found[f"{path}.{name}"] = repr(tuple(value) if isinstance(value, bpy.types.bpy_prop_array) else value)
    return found
