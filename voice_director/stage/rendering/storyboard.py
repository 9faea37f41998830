"""The storyboard of a staged take: a PDF, its panels as PNG files, and a shot list."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.files import scratch_folder, writing, written_into
from ...board.cards import Card, Slate, slates_of
from ...board.footage import Footage
from ...board.pdf_seal import is_sealed
from ...board.shot_list import write_shot_list
from ...board.timecode import timecode
from ...direction.acts import Direction
from ...plan.plan import Plan
from ..data.timeline import played_at
from .scene_footage import footage_of
from .stills import Progress, aspect_of, stills

PANEL_PIXELS = 960


def board(
    scene: bpy.types.Scene,
    plan: Plan,
    first_frame: int,
    title: str,
    wording: Callable[[Direction], str],
    *,
    pdf: Path | None = None,
    panels: Path | None = None,
    shot_list: Path | None = None,
    own_renderer: bool = False,
) -> Iterator[Progress]:
    """Nothing is written until the last step, so closing it early leaves no trace. `wording` words a taught verb."""
    aspect = aspect_of(scene)
    with footage_of(scene, plan, first_frame) as footage:
        slates = slates_of(footage, aspect, wording)
    cards = [card for slate in slates for card in slate.cards]
    folder = None
    with ExitStack() as outputs:
        # Opened first, so that a path which cannot be written fails before the rendering.
        pdf_draft = pdf and outputs.enter_context(delivered(pdf, is_sealed=is_sealed))
        list_draft = shot_list and outputs.enter_context(delivered(shot_list))
        drafts = panels and outputs.enter_context(written_into(panels))
        if shot_list and list_draft:
            with writing(shot_list):
                write_shot_list(list_draft, slates, plan.fps)
        if pdf or panels:
            from ...board.pictures import PanelFolder, drawn_on

            scratch = outputs.enter_context(scratch_folder())
            frames = [played_at(scene, first_frame + card.frame) for card in cards]
            rendered = yield from stills(scene, frames, scratch, PANEL_PIXELS, own_renderer, blinking=False)
            yield Progress(len(cards), len(cards), "Laying out the board")
            folder, pictures = PanelFolder(panels, drafts) if panels and drafts else None, []
            for number, (card, still) in enumerate(zip(cards, rendered, strict=True), 1):
                picture = drawn_on(still, card)
                if panels and folder:
                    with writing(panels):
                        folder.add(number, card, picture)
                picture.save(jpeg := BytesIO(), "JPEG", quality=88, subsampling=0)
                pictures.append((card, jpeg.getvalue()))
            if pdf and pdf_draft:
                with writing(pdf):
                    pdf_draft.write_bytes(_pages(title, footage, slates, pictures, aspect))
    if panels and folder:
        with writing(panels):
            folder.remove_stale()


def _pages(
    title: str, footage: Footage, slates: Sequence[Slate], pictures: Sequence[tuple[Card, bytes]], aspect: float
) -> bytes:
    from ...board.floor_plan import add_floor_plans
    from ...board.pages import add_panels
    from ...board.paper import Paper

    plan = footage.plan
    facts = (
        f"{len(slates)} shot{'s' * (len(slates) > 1)}",
        timecode(plan.last_frame + 1, plan.fps),
        f"{round(plan.fps, 2):g} fps",
        next((f"{w}:{h}" for w, h in ((16, 9), (9, 16), (4, 3)) if abs(w / h - aspect) < 0.005), f"{aspect:.2f}:1"),
    )
    text = [*plan.actors, *footage.props, *(mark.name for mark in footage.landmarks), *(s.angle for s in slates)]
    text += [*(card.action for card, _ in pictures), *(line.text for line in plan.lines)]
    fonts = Path(bpy.utils.system_resource("DATAFILES", path="fonts"))
    paper = Paper(title, "   ·   ".join(facts), " ".join(text), fonts)
    add_panels(paper, pictures, aspect)
    add_floor_plans(paper, footage, slates)
    return bytes(paper.output())
