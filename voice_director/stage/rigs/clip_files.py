"""The clips of an FBX or a glTF as BVH text. It is imported into a scene of its own, and nothing of it stays."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from .action_reading import action_as_bvh

_FPS = 30  # at which a glTF is sampled; an FBX has its own


def clips_in(path: Path) -> dict[str, str]:
    """By their actions' names. Those that move no humanoid are passed over, unless all do."""
    clips: dict[str, str] = {}
    cause = "it has no animation"
    with _imported(path) as (scene, actions):
        for action in (each for each in actions if each.frame_range[1] - each.frame_range[0] > 3):
            try:
                text = action_as_bvh(action, None, scene.render.fps / scene.render.fps_base, among=scene.objects[:])
            except DirectorError as error:
                cause = error.cause
                continue
            if text not in clips.values():  # as when each empty has an action
                clips[action.name] = text
    if not clips:
        raise DirectorError(cause, path)
    return clips


@contextmanager
def _imported(path: Path) -> Iterator[tuple[bpy.types.Scene, list[bpy.types.Action]]]:
    before, window = set(bpy.data.user_map()), bpy.context.window
    with ExitStack() as undoing:
        undoing.callback(lambda: bpy.data.batch_remove(set(bpy.data.user_map()) - before))
        scene = bpy.data.scenes.new("Reading a clip")
        scene.render.fps = _FPS
        if window:  # The importers go by its scene, whatever the context's.
            undoing.callback(setattr, window, "scene", window.scene)
            window.scene = scene
        try:
            with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]), redirect_stdout(StringIO()):
                if path.suffix.lower() == ".fbx":
                    bpy.ops.import_scene.fbx(filepath=str(path), use_image_search=False)
                else:
                    bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40)
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1].removeprefix("Error: ")
            raise DirectorError(f"it cannot be imported: {cause}", path) from None
        yield scene, [each for each in bpy.data.actions if each not in before]
