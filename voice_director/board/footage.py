"""The take as the scene now shows it, which is not always as it was planned: cuts, cameras and whereabouts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from ..plan.plan import Plan
from ..plan.shot_setup import Setup
from ..world.scenery import Point

_SHOULDERS = 0.16  # Half a body's width with a little air, as a share of its height.


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A camera on one frame."""

    pose: np.ndarray  # (4, 4): camera space to the world
    projection: np.ndarray  # (4, 4): camera space to clip space
    lens: float | None  # millimetres; None if it is orthographic
    as_planned: bool = False

    @property
    def place(self) -> np.ndarray:
        return self.pose[:3, 3]

    @property
    def forward(self) -> np.ndarray:
        return -self.pose[:3, 2]

    @property
    def half_angle(self) -> float:
        """Of the picture's width, in radians."""
        return float(np.arctan(1 / self.projection[0, 0])) if self.lens else 0.0

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) in the world to shares of the picture from its top left, and depth. NaN behind the camera."""
        local = (points - self.place) @ self.pose[:3, :3]
        clip = local @ self.projection[:, :3].T + self.projection[:, 3]
        depth = np.where(local[..., 2:] < -0.05, -local[..., 2:], np.nan)
        return np.concatenate([0.5 + clip[..., :2] / (depth if self.lens else depth * 0 + 1) * (0.5, -0.5), depth], -1)

    def change_from(self, other: "Viewpoint") -> float:
        """1 is about the least that an audience would call a camera move."""
        turn = np.arccos(np.clip((np.trace(self.pose[:3, :3].T @ other.pose[:3, :3]) - 1) / 2, -1, 1))
        zoom = abs(np.log(self.projection[0, 0] / other.projection[0, 0]))
        return float(max(np.linalg.norm(self.place - other.place) / 0.6, turn / 0.14, zoom / 0.12))


@dataclass(frozen=True)
class Cut:
    """A shot as the timeline has it, from `start` to `end` inclusive. The animator's own camera has no `setup`."""

    number: str
    start: int
    end: int
    camera: str
    setup: Setup | None = None

    @property
    def directed_moves(self) -> set[int]:
        """The frames on which a zoom or a move was asked for."""
        setup = self.setup or Setup(0)
        return {each.frame for each in setup.moves} | {each.frame for each in setup.zooms}


@dataclass(frozen=True)
class Landmark:
    name: str
    outline: BaseGeometry  # seen from above
    height: float  # the z of its top
    storey: float = 0  # the z of the floor that it is cut above


@dataclass(frozen=True, eq=False)
class Footage:
    """Frames count from the take's start."""

    plan: Plan
    cuts: tuple[Cut, ...]
    view: Callable[[int], Viewpoint]
    routes: dict[str, np.ndarray]  # (frames, 2)
    heads: dict[str, np.ndarray]  # (frames, 3)
    landmarks: tuple[Landmark, ...]
    props: dict[str, Point]  # where each is at the start
    glances: tuple[int, ...]  # frames spread over the take, each cut's ends among them, whose views cost nothing
    storeys: tuple[float, ...] = (0,)  # the z of each floor that the actors are on, from the lowest up

    def billed(self, actor: str) -> str:
        """In capitals, as scripts have it, and by the part that they play. "Character One" is "ONE"."""
        own = self.plan.actors.get(actor)
        return re.sub(r"^Character (?=[A-Z][a-z]+$)", "", own.part.name if own and own.part else actor).upper()

    def storey_at(self, z: ArrayLike) -> np.ndarray:
        """Of each height at which somebody stands. It changes half way up the stairs."""
        storeys = np.array(self.storeys)
        return storeys[np.searchsorted((storeys[1:] + storeys[:-1]) / 2, z)]

    def landmarks_by(self, actor: str, frame: int) -> list[Landmark]:
        storey = self.storey_at(self.ground(actor, frame))
        return [mark for mark in self.landmarks if mark.storey == storey]

    def cut_at(self, frame: int) -> Cut:
        return next((cut for cut in self.cuts if frame <= cut.end), self.cuts[-1])

    def ground(self, actor: str, frames: ArrayLike) -> np.ndarray:
        """The z at which they stand."""
        return self.plan.actors[actor].elevation.at(frames)[..., 0]

    def up_the_body(self, actor: str, frame: int, shares: Sequence[float]) -> np.ndarray:
        """(shares, 3): points from the ground, at 0, to their head, at 1."""
        x, y, head = self.heads[actor][frame]
        ground = self.ground(actor, frame)
        return np.array([(x, y, ground + share * (head - ground)) for share in shares])

    def views_of(self, start: int, end: int) -> dict[int, Viewpoint]:
        return {frame: self.view(frame) for frame in (start, *(g for g in self.glances if start < g < end), end)}

    def in_frame(self, actor: str, frame: int) -> bool:
        """Any of their head or trunk."""
        if actor not in self.heads:
            return False
        spots = self.view(frame).project(self.up_the_body(actor, frame, (1.06, 1, 0.8, 0.55)))
        return bool((abs(spots[:, :2] - 0.5) < 0.52).all(axis=1).any())

    def behind_set(self, points: np.ndarray, frame: int) -> np.ndarray:
        """For each of (points, 3). A piece of the set counts as solid from its top to the floor."""
        eye, hidden = self.view(frame).place, np.zeros(len(points), bool)
        sights = shapely.linestrings(np.stack([points, np.broadcast_to(eye, points.shape)], axis=1))
        reach = shapely.multilinestrings(sights).envelope
        storey = self.storey_at(points[:, 2].min() - 1)
        for mark in (mark for mark in self.landmarks if mark.storey == storey and mark.outline.intersects(reach)):
            low = np.clip((mark.height - points[:, 2:]) / np.maximum(eye[2] - points[:, 2:], 1e-6), 0, 1)
            under = shapely.linestrings(np.stack([points, points + low * (eye - points)], axis=1))
            hidden |= (low[:, 0] > 0) & shapely.intersects(under, mark.outline)
        return hidden

    def clarity(self, actor: str, frame: int) -> int:
        """0 out of the picture, 1 at its edge or behind someone or something, 2 in plain view."""
        if actor not in self.heads:
            return 0
        view, head = self.view(frame), self.heads[actor][frame]
        if not (abs(view.project(head)[:2] - 0.5) < 0.44).all():
            return int(self.in_frame(actor, frame))
        sight = (head - view.place)[:2]
        for other, heads in self.heads.items():
            to_other = (heads[frame] - view.place)[:2]
            along = to_other @ sight / max(sight @ sight, 1e-9)
            width = _SHOULDERS * self.plan.actors[other].body.height
            if other != actor and 0 < along < 1 and np.linalg.norm(to_other - along * sight) < width:
                return 1
        knees = self.up_the_body(actor, frame, [0.3])
        return 1 if self.behind_set(knees if view.project(knees)[0, 1] < 1 else head[None], frame)[0] else 2

    def travelled(self, actor: str, start: int, end: int) -> float:
        return float(np.linalg.norm(np.diff(self.routes[actor][start : end + 1], axis=0), axis=1).sum())
