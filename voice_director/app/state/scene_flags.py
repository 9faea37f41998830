"""What is kept on the scene, so that undo and saving keep it too: the mode, the recording, and what was staged."""

from typing import TYPE_CHECKING

import bpy

if TYPE_CHECKING:
    from ...direction.live_and_block import Mode

_MODE, _RECORDING = "voice_director_mode", "voice_director_recording"
STAGED = "voice_director_staged"  # the fingerprint of what the scene's animation was made from


def mode(scene: bpy.types.Scene) -> "Mode":
    return "Block" if scene.get(_MODE) == "Block" else "Live"


def set_mode(scene: bpy.types.Scene, new: "Mode") -> None:
    scene[_MODE] = new


def is_recording(scene: bpy.types.Scene) -> bool:
    return bool(scene.get(_RECORDING))


def set_recording(scene: bpy.types.Scene, recording: bool) -> None:
    scene[_RECORDING] = recording
