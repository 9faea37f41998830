"""A skeleton's limbs and head, found from its shape alone. Limbs are chains whose bones are as long as their twins'."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations, product

import numpy as np

from ...base.errors import DirectorError
from ..skeleton import SIDES

ARM, LEG = ("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot")
_TWINS_DIFFER = 0.25  # Captured people are not symmetrical.
_MOST_PAIRS = 10  # Only the longest can be limbs. The others are fingers, hair and cloth.
_LONGEST_CHAIN = 24  # joints: more than any limb has, with its twist bones and a finger

_Twins = list[tuple[int, int]]  # a chain of joints, each with its twin


@dataclass(frozen=True, eq=False)
class Tree:
    parents: list[int]
    heads: np.ndarray

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(joint)
        return children

    @cached_property
    def hair(self) -> float:
        """Joints nearer than this are in one place."""
        return 0.005 * float(np.ptp(self.heads, axis=0).max())

    def lineage(self, joint: int) -> list[int]:
        """From the root to the joint."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def apart(self, one: int, other: int) -> float:
        return math.dist(self._points[one], self._points[other])

    @cached_property
    def _points(self) -> list[list[float]]:
        return self.heads.tolist()


def limbs_by_shape(names: list[str], tree: Tree) -> dict[str, int]:
    """The head, arms, legs and any toes. `names` only settle what the shape leaves open."""
    forks = ([child for child in children if tree.children[child]] for children in tree.children)
    pairs = [_twins(a, b, tree) for fork in forks for a, b in combinations(fork, 2)]
    pairs = [pair for pair in pairs if len(pair) >= 3 and tree.apart(*pair[-1]) > tree.hair]
    pairs = [pair for pair in pairs if tree.apart(pair[0][0], pair[-1][0]) > 12 * tree.hair]  # not two fingers
    pairs = sorted(pairs, key=lambda pair: -_worth(pair, tree))[:_MOST_PAIRS]
    if not pairs:
        raise DirectorError("it has no pair of arms or legs with three joints each")
    bodies = [(legs, arms) for legs, arms in permutations(pairs, 2) if _is_body(legs, arms, tree)]
    if not bodies:
        raise DirectorError("it has no spine with a pair of legs at one end and a pair of arms at the other")
    legs, arms = max(bodies, key=lambda body: sum(_worth(pair, tree) for pair in body) + tree.apart(*body[1][-1]) / 4)
    up = _unit(_middle(arms[0], tree) - _middle(legs[0], tree))
    leg, arm = _three_joints(legs, 0.12, tree), _three_joints(_less_fingers(arms, tree), 0.35, tree)
    leg += legs[legs.index(leg[-1]) + 1 :][:1]
    left = _leftwards(leg, up, names, tree)
    found = {} if (head := _head(arms, up, names, tree)) is None else {"Head": head}
    for joints, limb in (((*LEG, "ToeBase"), leg), (ARM, arm)):
        swapped = sum(tree.heads[one] - tree.heads[other] for one, other in limb) @ left < 0
        for joint, twins in zip(joints, limb, strict=False):
            found |= {side + joint: each for side, each in zip(SIDES, twins[:: -1 if swapped else 1], strict=True)}
    return found


def stands_on_four_legs(found: dict[str, int], tree: Tree) -> bool:
    """Its spine lies across its legs, and its arms go down beside them."""
    shoulders, elbows, hips, feet = (
        _middle((found["Left" + joint], found["Right" + joint]), tree) for joint in ("Arm", "ForeArm", "UpLeg", "Foot")
    )
    down = _unit(feet - hips)
    reaches = (elbows - shoulders) @ down > 0.22 * np.linalg.norm(feet - hips)
    return bool(reaches and abs(_unit(shoulders - hips) @ down) < 0.6)


def is_a_bird(found: dict[str, int], tree: Tree) -> bool:
    """Its spine lies across its legs."""
    shoulders, hips, feet = (_middle((found["Left" + j], found["Right" + j]), tree) for j in ("Arm", "UpLeg", "Foot"))
    knees = _middle((found["LeftLeg"], found["RightLeg"]), tree)
    is_seated = _unit(shoulders - hips) @ _unit(knees - feet) > 0.8  # as a file's first frame may be
    return bool(_unit(shoulders - hips) @ _unit(hips - feet) < 0.6 and not is_seated)


def _twins(one: int, other: int, tree: Tree, room: int = _LONGEST_CHAIN) -> _Twins:
    """The farthest-reaching chain that both have, so a twist bone or a sword in one hand is passed over."""
    lengths = [tree.apart(joint, tree.parents[joint]) for joint in (one, other)]
    if not room or abs(lengths[0] - lengths[1]) > _TWINS_DIFFER * max(lengths) + 2 * tree.hair:
        return []
    onward = product(tree.children[one], tree.children[other])
    tails = [tail for a, b in onward if (tail := _twins(a, b, tree, room - 1))]
    tail = max(tails, key=lambda tail: min(map(tree.apart, (one, other), tail[-1])), default=[])
    return [(one, other), *tail]


def _worth(pair: _Twins, tree: Tree) -> float:
    """Long, and starting near its parent, as a chain of IK helpers does not."""
    first = pair[0][0]
    span = min(max(tree.apart(pair[0][side], twins[side]) for twins in pair) for side in (0, 1))
    return span - tree.apart(first, tree.parents[first]) / 2


def _is_body(legs: _Twins, arms: _Twins, tree: Tree) -> bool:
    pelvis, chest = (tree.lineage(pair[0][0])[:-1] for pair in (legs, arms))
    shared = len(set(pelvis) & set(chest))
    apart = not set(legs[0]) & set(chest) and not set(arms[0]) & set(pelvis)
    return apart and shared > 0 and len(pelvis) - shared <= 1 and len(chest) > len(pelvis)


def _less_fingers(arms: _Twins, tree: Tree) -> _Twins:
    def digits(joint: int) -> int:
        return sum(any(tree.children[each] for each in tree.children[child]) for child in tree.children[joint])

    hands = [index for index, (joint, _) in enumerate(arms) if index >= 2 and digits(joint) >= 3]
    return arms[: hands[-1] + 1] if hands else arms


def _three_joints(pair: _Twins, usual_offset: float, tree: Tree) -> _Twins:
    """Two bones of about one length, which start about as far off the middle as usual, and leave little over."""

    def oddness(indices: tuple[int, ...]) -> float:
        top, middle, end = (pair[index][0] for index in indices)
        upper, lower = tree.apart(top, middle), tree.apart(middle, end)
        if min(upper, lower) <= tree.hair:
            return math.inf
        offset = tree.apart(*pair[indices[0]]) / 2 / (upper + lower)
        over = tree.apart(end, pair[-1][0]) / (upper + lower)
        before = tree.apart(pair[0][0], top) / (upper + lower)
        skipped = indices[2] - indices[0] - 2
        unusual = 4 * min(abs(offset - usual_offset), 0.25) ** 2 + 2 * max(over - 0.45, 0) + max(before - 0.45, 0)
        return math.log(upper / lower / 1.1) ** 2 + unusual + 0.2 * skipped

    best = min(combinations(range(len(pair)), 3), key=oddness)
    if oddness(best) == math.inf:
        raise DirectorError("its limbs have no elbows or no knees")
    top, *others = best
    # An arm in a T is in line with its collar bone, which is the first of its chain.
    while top > (usual_offset > 0.2) and _goes_on(pair[top - 1][0], pair[top][0], pair[others[0]][0], tree):
        top -= 1
    return [pair[index] for index in (top, *others)]


def _goes_on(above: int, top: int, middle: int, tree: Tree) -> bool:
    """Whether a limb's upper bone is only the twisting part of one that begins above it, in line with it."""
    first, second = tree.heads[top] - tree.heads[above], tree.heads[middle] - tree.heads[top]
    return bool(np.linalg.norm(first) < 0.6 * np.linalg.norm(second) and _unit(first) @ _unit(second) > 0.96)


def _leftwards(leg: _Twins, up: np.ndarray, names: list[str], tree: Tree) -> np.ndarray:
    """Toes point ahead. With none, a name may tell; and most files put the left at +X."""
    if len(leg) > 3:
        return np.cross(up, _middle(leg[3], tree) - _middle(leg[2], tree))
    for one, other in (leg[0], leg[0][::-1]):
        differences = [(a, b) for a, b in zip(names[one], names[other], strict=False) if a != b]
        if differences[:1] == [("l", "r")]:
            return tree.heads[one] - tree.heads[other]
    return np.array([1.0, 0, 0])


def _head(arms: _Twins, up: np.ndarray, names: list[str], tree: Tree) -> int | None:
    chest = tree.parents[arms[0][0]]
    lines = [line[line.index(chest) + 1 :] for line in map(tree.lineage, range(len(names))) if chest in line[:-1]]
    lines = [line for line in lines if line[0] not in arms[0]]
    if not lines:
        return None
    across = _unit(tree.heads[arms[-1][0]] - tree.heads[arms[-1][1]])
    offsets = tree.heads - tree.heads[chest]
    line = max(lines, key=lambda line: offsets[line[-1]] @ up - abs(offsets[line[-1]] @ across))
    for joint in line:
        forks = len(tree.children[joint]) > 1 and (joint != line[0] or len(line) <= 2)
        if "head" in names[joint] or forks:
            return next(each for each in line if tree.apart(each, joint) <= tree.hair)
    # A long last bone only marks the crown.
    crowned = len(line) >= 3 and tree.apart(line[-1], line[-2]) > 1.4 * tree.apart(line[-2], line[-3])
    return line[-2] if crowned else line[-1]


def _middle(twins: tuple[int, int], tree: Tree) -> np.ndarray:
    return tree.heads[list(twins)].mean(axis=0)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)
