"""An AnimNode's interpolators, read as X3D has them."""

import numpy as np

from ...base import limits
from ...base.typed_text import key_of
from ...maths import rotation
from ..elements import Element
from . import hanim
from .attributes import check_attributes, numbers, suggestion
from .items import Curve

TAGS = {
    "orientationinterpolator": True,
    "orientationinterpolation": True,
    "positioninterpolator": False,
    "positioninterpolation": False,
}
_LEAST_MILLISECONDS = 50  # Keys that pass 1 but not this are more likely seconds or frames, so nothing is guessed.


def joint_of(node: Element) -> str:
    typed = node.attributes.get("target", "").strip()
    if not typed:
        raise node.error(f'{node.named} needs a joint, as in target="r_shoulder"')
    joint = key_of(typed).removeprefix("hanim_")
    if joint not in hanim.OURS and joint not in hanim.PASSED_OVER:
        hint = suggestion(joint, [*hanim.OURS, *hanim.PASSED_OVER]) or "; H-Anim's are named like r_shoulder"
        raise node.error(f'unknown joint "{typed}"{hint}')
    return joint


def curves_of(node: Element) -> tuple[tuple[Curve, ...], float | None]:
    """With the seconds that they take, if their keys are times."""
    joint, read = joint_of(node), []
    for child in node.children:
        if child.tag not in TAGS:
            raise child.error(
                f"unknown tag {child.named} in {node.named}, which holds <OrientationInterpolator> "
                "and <PositionInterpolator>"
            )
        check_attributes(child, ("DEF", "key", "keyValue"))
        for inner in child.children:
            raise inner.error(f"unknown tag {inner.named} in {child.named}, which holds nothing")
        read.append((TAGS[child.tag], *_read(child)))
    if not read:
        raise node.error(f"{node.named} needs an <OrientationInterpolator> or a <PositionInterpolator>")
    milliseconds = max(float(keys[-1]) for _, keys, _ in read)
    curves = (Curve(joint, turns, keys / (milliseconds if keys[-1] > 1 else 1), each) for turns, keys, each in read)
    return tuple(curves), milliseconds / 1000 if milliseconds > 1 else None


def _read(element: Element) -> tuple[np.ndarray, np.ndarray]:
    keys, values = np.array(numbers(element, "key")), np.array(numbers(element, "keyvalue"))
    width, each = (4, "an axis and an angle in radians") if TAGS[element.tag] else (3, "x, y and z in metres")
    if not keys.size:
        raise element.error(f'{element.named} needs key and keyValue, as in key="0 0.5 1"')
    if values.size != width * keys.size:
        wanted = f"{keys.size} keys need {width * keys.size} numbers in keyValue ({each} for each)"
        raise element.error(f"{wanted}, but there are {values.size}")
    if keys[0] < 0 or (np.diff(keys) < 0).any() or 1 < keys[-1] < _LEAST_MILLISECONDS:
        raise element.error("key must rise from 0 to 1, as shares of the node's time")
    if keys[-1] > 1000 * limits.TAKE_SECONDS or abs(values).max() > limits.METRES:
        raise element.error(f"{element.named} has a number that is too large")
    values = values.reshape(-1, width)
    if width == 3:
        return keys, values
    axes, angles = values[:, :3], values[:, 3]
    if ((rotation.length(axes) < 1e-9) & (angles != 0)).any():
        raise element.error("keyValue has a rotation about 0 0 0, which is no axis; each is x y z, then the angle")
    return keys, rotation.about(rotation.unit(axes), angles)
