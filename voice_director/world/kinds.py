"""What a piece of a set is for."""

import re
from typing import Literal

import numpy as np

Kind = Literal["structure", "furniture", "door"]
_FURNITURE = re.compile(r"chair|sofa|couch|bench|stool|table|desk|\bbed", re.I)


def kind_of(name: str, triangles: np.ndarray) -> Kind:
    return "furniture" if _FURNITURE.search(name) and np.ptp(triangles, axis=(0, 1)).max() < 4 else "structure"
