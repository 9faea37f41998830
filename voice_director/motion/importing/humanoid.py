"""Which joints of any skeleton play ours: by their names, or failing that by the skeleton's shape."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ...base import files
from ...base.errors import DirectorError
from ..skeleton import JOINTS, SIDES
from .anatomy import ARM, LEG, Tree, is_a_bird, limbs_by_shape, stands_on_four_legs

BY_SHAPE = "Shape"
_ENDS = frozenset({"Head", "LeftHand", "RightHand"})
OPTIONAL = _ENDS | {"Spine1", "Spine2", "Neck", *(s + joint for s in SIDES for joint in ("Shoulder", "ToeBase"))}
_BIRD = re.compile(r"wing|beak|feather")
_WORDS = {
    "Spine": "lower spine",
    "Spine1": "middle spine",
    "Spine2": "chest",
    "Shoulder": "collar bone",
    "Arm": "upper arm",
    "UpLeg": "thigh",
    "Leg": "shin",
    "ToeBase": "toes",
}


@dataclass(frozen=True)
class Humanoid:
    joints: dict[str, int]  # our joint -> the skeleton's; those in OPTIONAL may be absent
    family: str  # a heading of joint_names.toml, or BY_SHAPE


def recognise(names: Sequence[str], parents: Sequence[int], heads: np.ndarray, at_rest: bool = True) -> Humanoid:
    """`heads` is (joints, 3), with any axis up. A clip's may not be `at_rest`. A root's parent is -1."""
    plain, tree = [_plain(name) for name in names], Tree(list(parents), np.asarray(heads, dtype=float))
    family, found, named_tree = _by_name(plain, tree, frozenset())
    if _lacking(found) and not _lacking((endless := _by_name(plain, tree, _ENDS))[1], _ENDS):
        family, found, named_tree = endless
    if lacking := _lacking(found, _ENDS):
        try:
            family, found = BY_SHAPE, limbs_by_shape(plain, tree)
        except DirectorError:
            if len(found) < len(ARM + LEG) + 2:
                raise
            raise DirectorError(f"it has no {lacking}") from None
    else:
        tree = named_tree
    if stands_on_four_legs(found, tree):
        raise DirectorError("it stands on four legs")
    if (at_rest and is_a_bird(found, tree)) or any(
        _BIRD.search(plain[found[side + "ForeArm"]].replace("swing", "")) for side in SIDES
    ):
        raise DirectorError("it has wings for arms")
    found |= _trunk(found, plain, tree)
    return Humanoid({joint: found[joint] for joint in JOINTS if joint in found}, family)


def in_words(joint: str) -> str:
    """`LeftUpLeg` is "left thigh"."""
    side = next((side for side in SIDES if joint.startswith(side)), "")
    part = joint.removeprefix(side)
    return f"{side} {_WORDS.get(part, part)}".strip().lower()


def _lacking(found: dict[str, int], spared: frozenset[str] = frozenset()) -> str | None:
    for side in SIDES:
        for word, limb in (("arm", ARM), ("leg", LEG)):
            if missing := [side + joint for joint in limb if side + joint not in {*found, *spared}]:
                return f"{side.lower()} {word}" if len(missing) == len(limb) else in_words(missing[0])
    return None if "Head" in {*found, *spared} else "head"


def _by_name(plain: list[str], tree: Tree, spared: frozenset[str]) -> tuple[str, dict[str, int], Tree]:
    """The first family that fits, or else the one that lacks least."""
    present = {name: index for index, name in reversed(list(enumerate(plain)))}
    best: tuple[str, dict[str, int], Tree] = ("", {}, tree)
    for title, family in _families().items():
        feet = [_plain(foot.format(side)) for foot in family["limbs"][-1].split("|") for side in family["sides"]]
        prefixes = {name.removesuffix(foot) for name in present for foot in feet if name.endswith(foot)}
        # Of Rigify's several sets of bones, the ORG- ones lead the others.
        for prefix in sorted(prefixes, key=lambda prefix: (prefix != "org", prefix != "def", len(prefix), prefix)):
            named = {name.removeprefix(prefix): index for name, index in present.items() if name.startswith(prefix)}
            if any(_plain(name) not in named for name in family.get("also", ())):
                continue
            found = _named_joints(family, named, plain)
            linked = _relinked(family, named, found, tree) if "trunk" in family and not _lacking(found) else tree
            if not _lacking(found, spared) and _limbs_hang_together(found, linked):
                return title, found, linked
            if _lacking(found, spared) and len(found) > len(best[1]):
                best = title, found, tree
    return best


def _named_joints(family: dict[str, Any], named: dict[str, int], plain: list[str]) -> dict[str, int]:
    wanted = {"Head": [*reversed(family.get("trunk", ["head"])[-5:])]}
    for side, theirs in zip(SIDES, family["sides"], strict=True):
        for joint, pattern in zip((*ARM, *LEG, "ToeBase"), (*family["limbs"], family["toe"]), strict=True):
            wanted[side + joint] = pattern.replace("{}", theirs).split("|")
    found = {joint: [named[_plain(n)] for n in names if _plain(n) in named] for joint, names in wanted.items()}
    # VRoid's prefix differs down the middle.
    found["Head"] += [index for index, name in enumerate(plain) if name.endswith("head")]
    return {joint: indices[0] for joint, indices in found.items() if indices}


def _relinked(family: dict[str, Any], named: dict[str, int], found: dict[str, int], tree: Tree) -> Tree:
    """The hierarchy that the names imply."""
    trunk = [named[_plain(name)] for name in family["trunk"] if _plain(name) in named]
    if len(trunk) < 3 or trunk[-1] != found["Head"]:
        return tree
    chains = [[-1, *trunk]]
    for side, theirs in zip(SIDES, family["sides"], strict=True):
        collar = named.get(_plain(family["collar"].format(theirs)))
        arm = ([] if collar is None else [collar]) + [found[side + joint] for joint in ARM]
        above = [joint for joint in tree.lineage(arm[0]) if joint in trunk[1:-1]]
        chest = above[-1] if above else trunk[min(3, len(trunk) - 2)]
        chains += [[chest, *arm], [trunk[0], *(found[side + j] for j in (*LEG, "ToeBase") if side + j in found)]]
    links = {child: parent for chain in chains for parent, child in pairwise(chain)}
    return Tree([links.get(joint, -1) for joint in range(len(tree.parents))], tree.heads)


def _limbs_hang_together(found: dict[str, int], tree: Tree) -> bool:
    """A hand or a foot that is made for IK may hang from the root."""
    links = [(side + limb[0], side + limb[1]) for side in SIDES for limb in (ARM, LEG)]
    return all(found[upper] in tree.lineage(found[lower]) for upper, lower in links)


def _trunk(found: dict[str, int], plain: list[str], tree: Tree) -> dict[str, int]:
    shoulders = [joint for joint in tree.lineage(found["LeftArm"]) if joint in tree.lineage(found["RightArm"])]
    if not shoulders:
        raise DirectorError("no spine leads from its legs to its arms and head")
    necks = [joint for joint in tree.children[shoulders[-1]] if "neck" in plain[joint]]
    # With no head, the line ends in a joint that is not there.
    trunk = tree.lineage(found["Head"]) if "Head" in found else [*shoulders, *necks[:1], -1]
    hips, chest = (len(set(trunk) & set(tree.lineage(found[limb]))) - 1 for limb in ("LeftUpLeg", "LeftArm"))
    # Biped hangs the thighs from the spine, and the collar bones from the neck.
    if hips > 0 and "spine" in plain[trunk[hips]] and plain[trunk[hips - 1]].endswith("pelvis"):
        hips -= 1
    if chest > hips + 1 and "neck" in plain[trunk[chest]]:
        chest -= 1
    if not 0 <= hips < chest < len(trunk) - 1:
        raise DirectorError("no spine leads from its legs to its arms and head")
    joints = {"Hips": trunk[hips]}
    lower, middle, upper = (trunk[round(along)] for along in np.linspace(hips + 1, chest, 3))
    for name, joint in (("Spine", lower), ("Spine2", upper), ("Spine1", middle)):
        if joint not in joints.values():
            joints[name] = joint
    if neck := trunk[chest + 1 : -1]:
        joints["Neck"] = next((joint for joint in neck if tree.apart(joint, upper) > tree.hair), neck[-1])
    for side in SIDES:
        if collar := [joint for joint in tree.lineage(found[side + "Arm"])[:-1] if joint not in trunk]:
            joints[side + "Shoulder"] = collar[0]
    return joints


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r".*:|[\W_]", "", name).lower()


@cache
def _families() -> dict[str, Any]:
    return tomllib.loads(files.read_text(Path(__file__).with_name("joint_names.toml")))
