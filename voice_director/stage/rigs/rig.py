"""The rig map: which of an armature's bones play our joints, its proportions, and how our poses become its own.

Figure space is the world as it would be, in metres, with the figure standing on the floor at the origin, facing -Y.
"""

import math
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...base.errors import DirectorError
from ...maths import rotation
from ...motion.skeleton import INDEX, JOINTS, MANNEQUIN, PARENTS, SIDES, Body, both
from .. import MARK
from ..data.units import units_of
from . import rigify
from .bone_mapping import added_name, bones_of, family_of
from .skin import points_of

# An optional joint, and the neighbour that lies at its place and turns for it where it has no bone.
_STAND_INS = {"Spine": "Hips", "Spine1": "Spine", "Spine2": "Spine1", "Neck": "Head"} | {
    s + "Shoulder": s + "Arm" for s in SIDES
}

# The joints that a rest pose may hold at another angle than our T-pose, and the joint at which each points.
_AIMS = {
    INDEX[side + joint]: INDEX[side + child]
    for side in SIDES
    for joint, child in (("Arm", "ForeArm"), ("ForeArm", "Hand"), ("UpLeg", "Leg"), ("Leg", "Foot"))
}
_HIPS, _FEET, _TOES = INDEX["Hips"], both("Foot"), both("ToeBase")

_TOPS = ("Head", "Neck", "Spine2", "Spine1", "Spine")
_LEANING = math.radians(12)  # A rest pose that is further from upright is stood up.

_bodies = [MANNEQUIN]


@dataclass(frozen=True, eq=False)
class Rig:
    """Holds Blender data, so it must not be kept across an undo or a file load."""

    object: bpy.types.Object
    bones: dict[str, str]  # our joint -> the bone that is keyed for it
    own_bones: dict[str, str]  # The same, unless we have added bones for these to follow.
    is_rigify: bool  # Then those bones are its controls.
    body: Body
    standing: Matrix  # from the object's space to figure space
    units: float  # of its scene, to the metre
    places: np.ndarray  # (joints, 3): at rest, in figure space
    _rest: np.ndarray  # (joints, 4): each bone's rotation at rest, in figure space
    _straighten: np.ndarray  # (joints, 4): what turns it from there to the T-pose
    _hips_to_bone: np.ndarray  # (3, 4): a place in figure space to the hips bone's location

    @classmethod
    def of(cls, armature: bpy.types.Object) -> "Rig | None":
        """None if it is not a humanoid that we know."""
        if (found := _bones(armature)) is None:
            return None
        own, is_rigify = found
        units, rest_of = units_of(armature), armature.data.bones
        heads = {joint: rest_of[name].head_local for joint, name in own.items()}
        if (upright := _upright(Matrix.Scale(1 / units, 4) @ unmirrored(armature.matrix_world), heads)) is None:
            return None
        top = rest_of[next(own[joint] for joint in _TOPS if joint in own)]
        ends = top.name, own["LeftFoot"], own["RightFoot"]
        skin = np.zeros((0, 3)) if armature.get(MARK) == "actor" else points_of(armature, ends, upright)
        places = _places(
            {joint: upright @ head for joint, head in heads.items()} | _wrists(armature, own, upright), skin
        )
        bones = {joint: added_name(joint) for joint in JOINTS if added_name(joint) in rest_of} or own
        matrices = {joint: upright @ rest_of[name].matrix_local for joint, name in bones.items()}
        rest = np.array([matrices[j].to_quaternion().normalized() if j in bones else (1, 0, 0, 0) for j in JOINTS])
        straighten = _straightening(places, _arm_spread(skin, places))
        crown, floor = _crown(skin, (upright @ top.tail_local).z, places), _floor(places)
        # The object turns about its origin, so the hips are brought to that.
        shift, places = Matrix.Translation((0, 0, -floor)), places - (0, 0, floor)
        body = _body(places, straighten, crown - floor)
        to_hips = np.array((shift @ matrices["Hips"]).inverted(), dtype=float)[:3]
        return cls(armature, bones, own, is_rigify, body, shift @ upright, units, places, rest, straighten, to_hips)

    @property
    def origin(self) -> Vector:
        """The object's location, in the scene's units, when the figure stands at the origin with heading 0."""
        return self.standing.translation * self.units

    def place(self) -> tuple[float, float, float, float]:
        """The x, y, heading and z at which the object now puts the figure at rest."""
        in_metres = Matrix.Scale(1 / self.units, 4) @ unmirrored(self.object.matrix_world)
        moved = in_metres @ self.standing.inverted() @ Matrix.Translation(self._off_centre())
        return moved[0][3], moved[1][3], math.atan2(moved[1][0], moved[0][0]), round(moved[2][3], 5)

    def world_at(self, x: float, y: float, heading: float, z: float = 0) -> Matrix:
        """The object's world matrix for which `place` gives these."""
        there = Matrix.Translation((x, y, z)) @ Matrix.Rotation(heading, 4, "Z")
        return Matrix.Scale(self.units, 4) @ there @ Matrix.Translation(-self._off_centre()) @ self.standing

    def _off_centre(self) -> Vector:
        return (self.standing @ self.object.data.bones[self.bones["Hips"]].head_local).xy.to_3d()

    def foot_control(self, side: str) -> bpy.types.PoseBone | None:
        """The rig's own IK control for that foot, if it is one that we key."""
        return rigify.ik_control(self.object, self.bones[side + "Foot"]) if self.is_rigify else None

    def carried(self, joint: str, bone: bpy.types.Bone, place: np.ndarray, turn: np.ndarray) -> Matrix:
        """The pose of a free bone, in the armature's space, that moves as one with a joint at that place and turn."""
        from_t_pose = Quaternion(rotation.multiply(turn, self._straighten[INDEX[joint]])).to_matrix().to_4x4()
        at_rest = self.standing @ self.object.data.bones[self.bones[joint]].head_local
        moved = Matrix.Translation(place) @ from_t_pose @ Matrix.Translation(-at_rest)
        return self.standing.inverted() @ moved @ self.standing @ bone.matrix_local

    def bone_rotation(self, joint: str) -> np.ndarray:
        """The bone's world rotation in the T-pose at heading 0. In any pose, it is the joint's times this."""
        return rotation.multiply(self._straighten[INDEX[joint]], self._rest[INDEX[joint]])

    def turned_for(self, joint: str) -> str:
        """The joint itself, or if it has no bone, the neighbour that turns for it."""
        return joint if joint in self.bones or joint not in _STAND_INS else self.turned_for(_STAND_INS[joint])

    def pose_rotations(self, rotations: np.ndarray) -> np.ndarray:
        """Our (..., joints, 4) as pose bones' quaternions, in the same order. Those with no bone mean nothing."""
        rotations = rotations.copy()
        for joint, stand_in in reversed(_STAND_INS.items()):
            if joint not in self.bones:
                upper, lower = sorted((INDEX[joint], INDEX[stand_in]))
                joined = rotation.multiply(rotations[..., upper, :], rotations[..., lower, :])
                rotations[..., INDEX[stand_in], :] = joined
        parents = np.vstack([self._straighten, rotation.IDENTITY])[list(PARENTS)]
        before = rotation.inverse(rotation.multiply(parents, self._rest))
        return rotation.multiply(rotation.multiply(before, rotations), rotation.multiply(self._straighten, self._rest))

    def pose_location(self, hips: np.ndarray) -> np.ndarray:
        """The hips' (..., 3) in root space as their pose bone's location."""
        return hips @ self._hips_to_bone[:, :3].T + self._hips_to_bone[:, 3]


def unmirrored(world: Matrix) -> Matrix:
    return world @ Matrix.Scale(-1 if world.is_negative else 1, 4, (1, 0, 0))


def _bones(armature: bpy.types.Object) -> tuple[dict[str, str], bool] | None:
    """The bones to key, and whether they are Rigify's controls."""
    if armature.type != "ARMATURE":
        return None
    try:
        bones = dict(bones_of(armature))
        controls = rigify.controls_of(armature, bones) if family_of(armature) == "Rigify" else None
    except DirectorError:
        return None
    if controls is None and "Spine" not in bones:
        upper = next((joint for joint in ("Spine1", "Spine2") if joint in bones), None)
        bones |= {"Spine": bones.pop(upper)} if upper else {}
    return controls or bones, controls is not None


def _upright(world: Matrix, heads: dict[str, Vector]) -> Matrix | None:
    """The object's rotation and scale at heading 0. Rounded, so that its present heading leaves no trace."""
    _, turn, scale = world.decompose()
    up = Vector([round(part, 4) + 0.0 for part in turn.inverted() @ Vector((0, 0, 1))]).normalized()
    scaled = Matrix.Diagonal([float(f"{part:.5g}") for part in scale])
    shoulders, hips, ankles = (scaled @ (heads["Left" + j] + heads["Right" + j]) for j in ("Arm", "UpLeg", "Foot"))
    trunk, legs, own_up = shoulders - hips, hips - ankles, (shoulders - ankles).normalized()
    leans = min(up.angle(trunk, 0), up.angle(legs, 0)) > _LEANING and trunk.angle(legs, 9) < 2 * _LEANING
    up = own_up if leans or up.angle(own_up, 9) < 1e-3 else up
    back = up.cross(scaled @ (heads["LeftUpLeg"] - heads["RightUpLeg"])).normalized()
    if min(scale) <= 0 or back.length == 0 or up.dot(trunk) <= trunk.length / 2 or up.dot(legs) <= 0:
        return None
    return (Matrix((back.cross(up), back, up)) @ scaled).to_4x4()


def _crown(skin: np.ndarray, tail: float, places: np.ndarray) -> float:
    """An imported head bone may be any length and point anywhere, so the mesh knows best."""
    neck = places[INDEX["Head"], 2]
    stature, tops = neck - places[_TOES, 2].min(), (round(skin[:, 2].max(initial=neck), 3), tail)
    return float(next((top for top in tops if 0.05 < (top - neck) / stature < 2), neck + 0.12 * stature))


def _wrists(armature: bpy.types.Object, bones: dict[str, str], upright: Matrix) -> dict[str, Vector]:
    """Of hands that have no bone: where the fingers begin, or else as far again from the elbow."""
    found = {}
    for side in (side for side in SIDES if side + "Hand" not in bones):
        arm, forearm = (armature.data.bones[bones[side + joint]] for joint in ("Arm", "ForeArm"))
        upper, elbow = forearm.head_local - arm.head_local, forearm.head_local
        ends = [each.head_local - elbow for each in forearm.children]
        ends = [each for each in ends if 0.4 * upper.length < each.length < 2.5 * upper.length]
        way = way if (way := forearm.tail_local - elbow).angle(upper, 9) < 1 else upper
        lower = sum(ends, Vector()) / len(ends) if ends else 0.88 * upper.length * way.normalized()
        found[side + "Hand"] = upright @ (elbow + lower)
    return found


def _places(heads: dict[str, Vector], skin: np.ndarray) -> np.ndarray:
    places = {joint: np.array(head, dtype=float) for joint, head in heads.items()}
    shoulders = (places["LeftArm"] + places["RightArm"]) / 2
    places.setdefault("Head", shoulders + rotation.Z * 0.3 * (shoulders - places["Hips"])[2])
    for joint, stand_in in _STAND_INS.items():
        places.setdefault(joint, places[stand_in])
    for side in SIDES:
        size = np.linalg.norm(places[side + "Foot"] - places[side + "UpLeg"]) / MANNEQUIN.leg_length
        foot = MANNEQUIN.rest[_TOES[0]] - MANNEQUIN.rest[_FEET[0]]
        ball = places[side + "Foot"] + foot * size
        shoe = skin[np.linalg.norm(skin - ball, axis=1) < 0.2 * size, 2]
        ball[2] = round(shoe.min() + MANNEQUIN.rest[_TOES[0], 2] * size, 3) if len(shoe) else ball[2]
        places.setdefault(side + "ToeBase", ball)
    return np.array([places[joint] for joint in JOINTS])


def _floor(places: np.ndarray) -> float:
    """Riggers put the origin between the soles; a skeleton from capture may have it anywhere."""
    ball = places[_TOES, 2].min()
    size = (places[_HIPS, 2] - ball) / (MANNEQUIN.rest[_HIPS, 2] - MANNEQUIN.rest[_TOES[0], 2])
    return 0.0 if -0.02 < ball / size < 0.12 else float(ball - MANNEQUIN.rest[_TOES[0], 2] * size)


def _arm_spread(skin: np.ndarray, places: np.ndarray) -> float:
    """Radians by which the arms are held further out than a person's, to clear a stout body."""
    hip, shoulder, wrist = places[[INDEX["LeftUpLeg"], INDEX["LeftArm"], INDEX["LeftHand"]]] - places[_HIPS] * (1, 0, 0)
    arm, out = float(np.linalg.norm(wrist - shoulder)), abs(skin[:, 0] - places[_HIPS, 0])
    waist = (abs((skin[:, 2] - hip[2]) / (shoulder[2] - hip[2]) - 0.3) < 0.2) & (out < wrist[0] - 0.35 * arm)
    girth = np.percentile(out[waist], 95) if waist.any() else 0
    return round(float(np.clip(1.6 * (girth - shoulder[0]) / arm, 0, 0.5)), 2)


def _straightening(places: np.ndarray, spread: float) -> np.ndarray:
    turns = np.tile(rotation.IDENTITY, (len(JOINTS), 1))
    for joint, parent in enumerate(PARENTS[1:], start=1):
        turns[joint] = turns[parent]
        if joint in _AIMS:
            aim = rotation.rotate(turns[parent], places[_AIMS[joint]] - places[joint])
            wanted = MANNEQUIN.rest[_AIMS[joint]] - MANNEQUIN.rest[joint]
            if "Arm" in JOINTS[joint]:
                wanted = wanted + rotation.Z * abs(wanted[0]) * math.tan(spread)
            turns[joint] = rotation.multiply(rotation.between(aim, wanted), turns[parent])
        elif joint in _FEET:  # Flat on the floor already, however the legs stand, but perhaps turned out.
            x, y, _ = places[_TOES[_FEET.index(joint)]] - places[joint]
            turns[joint] = rotation.about(rotation.Z, -math.atan2(x, -y))
    return turns


def _body(places: np.ndarray, straighten: np.ndarray, crown: float) -> Body:
    """One Body for equal proportions, as clips are fitted once for each."""
    parents = list(PARENTS[1:])
    offsets = rotation.rotate(straighten[parents], places[1:] - places[parents])
    rest = np.zeros_like(places)
    for joint, parent in enumerate(parents, start=1):
        rest[joint] = rest[parent] + offsets[joint - 1]
    rest[:, 2] += (places[_FEET, 2] - rest[_FEET, 2]).mean()
    height = float(crown + rest[_HIPS, 2] - places[_HIPS, 2])
    for body in _bodies:
        if abs(body.rest - rest).max() < 1e-4 and abs(body.height - height) < 1e-4:
            return body
    heel = MANNEQUIN.heel * _size(rest, "LeftFoot", "LeftToeBase")
    x, y, z = (part * _size(rest, "RightForeArm", "RightHand") for part in MANNEQUIN.grip)
    _bodies.append(Body(rest, height, heel, (x, y, z)))
    return _bodies[-1]


def _size(rest: np.ndarray, joint: str, child: str) -> float:
    """That bone's length against the mannequin's."""
    own, usual = (np.linalg.norm(pose[INDEX[child]] - pose[INDEX[joint]]) for pose in (rest, MANNEQUIN.rest))
    return float(own / usual)
