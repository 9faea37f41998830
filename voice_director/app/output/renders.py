"""The board and the animatic of a staged take, as steps that the caller takes at its own pace."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import bpy

from ...plan.plan import Plan
from ...stage.rendering.animatic import animatic
from ...stage.rendering.stills import Progress
from ..production import Production


@dataclass(frozen=True)
class Renders:
    scene: bpy.types.Scene
    production: Production
    plan: Plan
    own_renderer: bool

    def board(self, title: str, pdf: Path | None, panels: Path | None, shot_list: Path | None) -> Iterator[Progress]:
        from ...stage.rendering.storyboard import board  # Its libraries are slow to load.

        grammar = self.production.grammar
        return board(
            self.scene,
            self.plan,
            self.production.first_frame(self.scene),
            title,
            lambda direction: grammar.wording(direction.act, bool(direction.marks)),
            pdf=pdf,
            panels=panels,
            shot_list=shot_list,
            own_renderer=self.own_renderer,
        )

    def animatic(self, video: Path | None, edit: Path | None, draft: bool) -> Iterator[Progress]:
        return animatic(self.scene, self.plan, video=video, edit=edit, own_renderer=self.own_renderer, draft=draft)
