"""How deep a forearm or a hand is in a body: each part of that is the convex hull of its own skin."""

from itertools import product

import bpy
import numpy as np

from voice_director.maths.rotation import unit
from voice_director.motion.skeleton import SIDES
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.rigs.skin import skins_of

_PARTS = ("Hips", "Spine", "Spine1", "Spine2", "Head", "LeftUpLeg", "RightUpLeg")
_WAYS = unit(np.array([each for each in product((-2, -1, 0, 1, 2), repeat=3) if any(each)], float))
_STRAY = 2  # percent of a part's points, such as hair and straps


class Solids:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._hulls = rig, {}
        bones, found = rig.object.data.bones, dict[str, list[np.ndarray]]()
        for skin in skins_of(rig.object):
            space = rig.object.matrix_world.inverted() @ skin.matrix_world
            for point in (each for each in skin.data.vertices if each.groups):
                group = max(point.groups, key=lambda each: each.weight).group
                found.setdefault(skin.vertex_groups[group].name, []).append(space @ point.co)
        for name in {rig.own_bones.get(joint, "") for joint in _PARTS} & set(found):
            into = np.array(bones[name].matrix_local.inverted())
            points = np.array(found[name]) @ into[:3, :3].T + into[:3, 3]
            self._hulls[name] = np.percentile(points @ _WAYS.T, 100 - _STRAY, axis=0)

    def arms(self) -> np.ndarray:
        """Points along the middle of the forearms and the palms, on this frame."""
        rig, shares = self._rig, np.array([0.35, 0.7, 1, 1.25])[:, None]
        ends = [[self._matrix(rig.bones[side + joint])[:3, 3] for joint in ("ForeArm", "Hand")] for side in SIDES]
        return np.vstack([elbow + shares * (wrist - elbow) for elbow, wrist in ends])

    def depth(self, points: np.ndarray) -> tuple[float, str]:
        """Metres, and the bone. It is 0 or less if all are outside."""
        depths = []
        for name, hull in self._hulls.items():
            into = np.linalg.inv(matrix := self._matrix(name))
            inside = (hull - (points @ into[:3, :3].T + into[:3, 3]) @ _WAYS.T).min(axis=1)
            depths.append((float(inside.max() * np.linalg.norm(matrix[:3, 0])), name))
        return max(depths)

    def _matrix(self, bone: str) -> np.ndarray:
        actor: bpy.types.Object = self._rig.object
        return np.array(actor.matrix_world @ actor.pose.bones[bone].matrix)
