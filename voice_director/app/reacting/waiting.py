"""Behaviours that have been called for and have yet to start."""

import math
from dataclasses import dataclass

import bpy

from ...direction.acts import Called, Direction
from ...planning.planner import Planner
from ...stage.data import take_texts
from ..state.status import status


@dataclass(frozen=True)
class Waiting:
    direction: Direction
    selected: tuple[str, ...]
    take: int  # the text's session_uid, which survives undo
    after: tuple[str, ...]  # the take's directions when it was called for

    @classmethod
    def now(cls, scene: bpy.types.Scene, direction: Direction) -> "Waiting":
        return cls(direction, status().selected, _take_of(scene), tuple(status().wordings))

    @property
    def name(self) -> str:
        """Of the call."""
        assert isinstance(self.direction.act, Called)
        return self.direction.act.name

    def stands(self, scene: bpy.types.Scene) -> bool:
        """It is no part of the take, so this is how it is taken back, and brought back, with what is."""
        return self.take == _take_of(scene) and tuple(status().wordings[: len(self.after)]) == self.after

    def is_due(self, planner: Planner, seconds: float) -> bool:
        """Once its actors have done what they were told before, unless that has no end."""
        return not any(seconds < planner.busy_until(actor) < math.inf for actor in self.selected)


def _take_of(scene: bpy.types.Scene) -> int:
    text = take_texts.current(scene)
    return text.session_uid if text else 0
