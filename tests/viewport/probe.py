"""Runs inside the windowed Blender, and answers the test's questions about it through files."""

import json
import os
import traceback
from pathlib import Path

import bpy
from bpy_extras import view3d_utils
from mathutils import Vector

FOLDER = Path(os.environ["STUDIO"])
ADD_ON = "bl_ext.user_default.voice_director"


def viewport():
    window = bpy.context.window_manager.windows[0]
    area = max((a for a in window.screen.areas if a.type == "VIEW_3D"), key=lambda a: a.width * a.height)
    return {"window": window, "area": area, "region": next(r for r in area.regions if r.type == "WINDOW")}


def press(operator, properties):
    with bpy.context.temp_override(**viewport()):
        return operator("INVOKE_DEFAULT", **properties)


def pixel(x, y, z=0):
    """On the screen, counted from the top left as xdotool counts."""
    window, _, region = viewport().values()
    at = view3d_utils.location_3d_to_region_2d(region, region.data, Vector((x, y, z)))
    return round(region.x + at.x), round(window.height - 1 - region.y - at.y)


def status():
    return __import__(f"{ADD_ON}.app.state.status", fromlist=["status"]).status()


def take():
    text = bpy.context.scene.get("voice_director_take")
    return [line for line in text.as_string().splitlines() if line[0] != "#"] if text else []


def playing():
    return viewport()["window"].screen.is_animation_playing


played = []  # the frames that playback has shown


@bpy.app.handlers.persistent
def note_frame(scene, _):
    if bpy.context.window_manager.windows and playing():
        played.append(scene.frame_current)


def preferences():
    return bpy.context.preferences.addons[ADD_ON].preferences


def answer():
    if (question := FOLDER / "question").exists():
        code = question.read_text()
        question.unlink()
        try:
            reply = {"value": eval(code)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        (FOLDER / "draft").write_text(json.dumps(reply, default=str))
        (FOLDER / "draft").rename(FOLDER / "answer")
    return 0.05


bpy.app.handlers.frame_change_post.append(note_frame)
bpy.app.timers.register(answer, persistent=True)
