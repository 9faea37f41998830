"""Keeps heads and cameras up to date with what the actors are planned to do."""

from collections.abc import Iterable
from copy import copy

import numpy as np

from ..camera import moves
from ..camera.camera_crew import CameraCrew
from ..camera.coverage import coverage
from ..direction.acts import Cover
from ..plan.drawings import GRID, drawings_among
from ..plan.shot_setup import Cue, Setup
from . import assembly
from .attention import looks_of
from .gaze import Gazes
from .stage_state import Company

CAMERA_SECONDS = 2  # A camera direction is given at least this long to show, even if everyone has stopped.
MEETING_SECONDS = 4


class Filming:
    def __init__(self, fps: float, aspect: float) -> None:
        self.crew, self.gazes = CameraCrew(fps, aspect), Gazes(fps)
        self.until = 0  # the last frame that the cameras have been planned for
        self._cuts: list[Setup] = []  # of "cover this"
        self._covered: dict[str, tuple[float, ...]] = {}  # who was in them, and where each began

    def snapshot(self) -> "Filming":
        twin = copy(self)
        twin.crew, twin.gazes = self.crew.snapshot(), self.gazes.snapshot()
        return twin

    def cue(self, company: Company, frame: int, cues: Iterable[Cue]) -> None:
        for cue in cues:
            if isinstance(cue.act, Cover):
                self.crew.cue(frame, cue)
                continue
            self.crew.cue(frame, cue._replace(other=_nearest_to(company, cue.subjects, frame)))
            seconds = max(CAMERA_SECONDS, moves.SECONDS[getattr(cue.act, "pace", "normal")])
            company.camera_until = max(company.camera_until, frame + company.frame_at(seconds))

    def update(self, company: Company, changed_from: int | None, said: int | None, *, blocked: bool) -> None:
        """A line or a look given on the frame `said` turns only heads."""
        changes = [frame for frame in (changed_from, None if said is None else said + 1) if frame is not None]
        if not changes:
            return
        heads_from, last_frame, crew = min(changes), assembly.last_frame(company), self.crew
        actors, lines = assembly.performances(company, last_frame, self.gazes.tracks), assembly.lines(company)
        looks = [look for figure in company.figures.values() for look in looks_of(figure, heads_from - 1)]
        self.gazes.update(heads_from, last_frame, actors, lines, looks)
        if crew.shots and crew.shots[-1].setup.angle == "view":  # It turns with the head.
            changed_from = heads_from
        if changed_from is not None or crew.covers:
            actors = assembly.performances(company, last_frame, self.gazes.tracks)
            if crew.covers:
                # An Action ends old gestures, and a newcomer has been standing there all along.
                cast = {name: tuple(actor.root.key_values[0]) for name, actor in actors.items()}
                since = 0 if blocked or cast != self._covered else min(heads_from, self.until)
                beats = assembly.beats(company)
                self._cuts = coverage(actors, beats, lines, last_frame, company.fps, self._cuts, since)
                self._covered = cast
            first, self.until = last_frame if changed_from is None else changed_from, last_frame
            drawings = drawings_among(each.motion.prop for each in company.props.latest)
            crew.grids = tuple(each for each in drawings if each.kind == GRID)
            crew.update(first, last_frame, actors, company.floor.obstacles, blocked=blocked, coverage=self._cuts)


def _nearest_to(company: Company, subjects: tuple[str, ...], frame: int) -> str | None:
    """Over the next few seconds, since two who are about to meet may start far apart."""
    frames = np.linspace(frame, frame + company.frame_at(MEETING_SECONDS), 5).astype(int)
    places = {figure.name: figure.root.at(frames)[:, :2] for figure in company.on_stage}
    here = places.get(subjects[0], 0)
    others = (name for name in places if name not in subjects)
    return min(others, key=lambda name: np.linalg.norm(places[name] - here, axis=1).mean(), default=None)
