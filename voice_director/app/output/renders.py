"""The board and the animatic of a take or a film, as steps that the caller takes at its own pace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import bpy

from ...plan.plan import Plan
from ...stage.film.film_scenes import entry_of
from ...stage.rendering.animatic import animatic
from ...stage.rendering.reels import Reel
from ...stage.rendering.stills import Progress
from ..production import Production


def reel_of(scene: bpy.types.Scene, production: Production, plan: Plan) -> Reel:
    """It keeps no grammar, of which a long film would have hundreds."""
    entry = entry_of(scene)
    number, heading = (entry.number, entry.heading) if entry else ("", "")
    return Reel(scene, plan, production.first_frame(scene), number, heading)


@dataclass(frozen=True)
class Renders:
    reels: Sequence[Reel]
    own_renderer: bool

    def board(self, title: str, pdf: Path | None, panels: Path | None, shot_list: Path | None) -> Iterator[Progress]:
        from ...stage.rendering.storyboard import board  # Its libraries are slow to load.

        return board(self.reels, title, pdf=pdf, panels=panels, shot_list=shot_list, own_renderer=self.own_renderer)

    def animatic(self, video: Path | None, edit: Path | None, draft: bool, burn_in: bool) -> Iterator[Progress]:
        return animatic(
            self.reels, video=video, edit=edit, own_renderer=self.own_renderer, draft=draft, burn_in=burn_in
        )
