"""What is rendered: one take, or each scene of a film in turn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import bpy

from ...plan.plan import Plan
from .stills import Progress


@dataclass(frozen=True)
class Reel:
    """Only a film's scene has a number and a heading."""

    scene: bpy.types.Scene
    plan: Plan
    first_frame: int
    number: str = ""
    heading: str = ""

    @property
    def frames(self) -> int:
        return int(self.scene.frame_end + 1 - self.scene.frame_start)

    def told(self, steps: Iterable[Progress]) -> Iterator[Progress]:
        return (
            each._replace(what=f"Scene {self.number}: {each.what.lower()}") if self.number else each for each in steps
        )
