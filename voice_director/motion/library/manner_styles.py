"""Reads manners.toml: the numbers by which each manner changes a clip. Angles are degrees, and lengths metres."""

import math
import tomllib
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from ...base import files
from ...base.errors import DirectorError

FORMAT = 1
MANNERS = files.MOTION_LIBRARY / "manners.toml"
_VARIANTS = ("running", "standing", "hopping")


@dataclass(frozen=True)
class Arm:
    hold: float = 0  # how far the clip's usual carriage gives way to this one:
    forward: float = 0
    out: float = 0
    inward: float = 0  # the upper arm twisted, so that the forearm comes across the body
    elbow: float = 0
    palm: float = 0  # the forearm twisted, so that the palm faces back or down
    wrist: float = 0
    swing: float = 1  # times the clip's own movement
    pump: float = 0  # added swing, against the legs
    curl: float = 0  # the elbow bent further as the arm comes forward


@dataclass(frozen=True)
class Limp:
    """The right leg is the hurt one."""

    hurry: float = 0  # how much faster time runs while it bears the weight
    stiff: float = 0  # the share of its lift and its roll that is lost
    drag: float = 0  # how far it trails
    splay: float = 0  # its toes turned out
    heel: float = 0  # its heel raised
    hike: float = 0  # its hip raised
    dip: float = 0  # the hips dropping off it
    lurch: float = 0  # the trunk thrown forward over it
    list: float = 0  # and to its side


@dataclass(frozen=True)
class Style:
    tempo: float = 1
    stride: float = 1
    bounce: float = 1
    lift: float = 1
    foot_roll: float = 1
    step: float = 0
    width: float = 0
    tiptoe: float = 0
    crouch: float = 0
    # Posture. Forward is positive.
    lean: float = 0
    spine: float = 0
    neck: float = 0
    head: float = 0
    shrug: float = 0
    hunch: float = 0
    # Rhythm: in time with the steps, or with `beats` a second when standing.
    beats: float = 0
    bob: float = 0
    sway: float = 0
    heave: float = 0
    rock: float = 0
    twist: float = 0
    wag: float = 0
    arms: Arm = Arm()
    right_arm: Arm = Arm()
    limp: Limp = Limp()


def read_styles(path: Path) -> dict[str, dict[str, Style]]:
    """By manner, then by "walking", "running", "standing" or "hopping"."""
    try:
        document = tomllib.loads(files.read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise DirectorError(f"this is not valid TOML: {error}", path) from None
    if document.pop("format", None) != FORMAT or not all(isinstance(table, dict) for table in document.values()):
        raise DirectorError(f"it must have “format = {FORMAT}”, then a table for each manner", path)
    return {manner: _variants(table, manner, path) for manner, table in document.items()}


def _variants(table: dict[str, Any], manner: str, path: Path) -> dict[str, Style]:
    changes: dict[str, Any] = {"walking": {}} | {variant: table.pop(variant, {}) for variant in _VARIANTS}
    styles = {}
    for variant, change in changes.items():
        style = _filled(_filled(Style(), table, manner, path), change, f"{manner}.{variant}", path)
        right = table.get("right_arm", {}) | change.get("right_arm", {})
        if min(style.tempo, style.stride) <= 0 or abs(style.limp.hurry) >= 1:
            raise DirectorError(f"in “{manner}”, tempo and stride must be above 0, and hurry below 1", path)
        styles[variant] = replace(style, right_arm=_filled(style.arms, right, manner, path))
    return styles


def _filled(record: Any, table: Any, where: str, path: Path) -> Any:
    if not isinstance(table, dict):
        raise DirectorError(f"“{where}” must be a table", path)
    known = [field.name for field in fields(record)]
    for name, value in table.items():
        if name not in known:
            raise DirectorError(f"“{where}” has “{name}”, which is not one of {', '.join(known)}", path)
        if is_dataclass(part := getattr(record, name)):
            record = replace(record, **{name: _filled(part, value, f"{where}.{name}", path)})
        elif type(value) in (int, float) and math.isfinite(value):
            record = replace(record, **{name: value})
        else:
            raise DirectorError(f"in “{where}”, {name} must be a number", path)
    return record
