"""What a staged scene shows, read from Blender frame by frame."""

import bpy
import numpy as np

from tests.takes import built_in, directions_of
from voice_director.app.production import Production
from voice_director.direction.take import Take
from voice_director.stage.set.survey import survey

JOINTS = ("Hips", "Head", "LeftHand", "RightHand", "LeftLeg", "RightLeg", "LeftToeBase", "RightToeBase")


def produce(scene, script, library=None):
    production = Production(survey(scene), library or built_in(), Take())
    production.play(directions_of(script))
    production.stage(scene)
    production.store(scene)
    return production


def watch(scene, frames=None):
    """Name -> (frames, 3). Joints are named (actor, bone); props by their own names; and there is "camera"."""
    seen = {}
    for frame in range(scene.frame_start, scene.frame_end + 1) if frames is None else frames:
        scene.frame_set(frame)
        seen.setdefault("camera", []).append(scene.camera.matrix_world @ scene.camera.data.view_frame(scene=scene)[0])
        for thing in scene.objects:
            if thing.type == "ARMATURE":
                for joint in JOINTS:
                    seen.setdefault((thing.name, joint), []).append(thing.matrix_world @ thing.pose.bones[joint].head)
        for thing in getattr(bpy.data.collections.get("Props"), "objects", ()):
            seen.setdefault(thing.name, []).append(thing.matrix_world.translation.copy())
    return {name: np.array(places) for name, places in seen.items()}
