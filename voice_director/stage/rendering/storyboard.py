"""The storyboard of a take or a film: a PDF, its panels as PNG files, and a shot list."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.files import scratch_folder, writing, written_into
from ...board.cards import BoardScene, slates_of
from ...board.pdf_seal import is_sealed
from ...board.shot_list import write_shot_list
from ...board.timecode import timecode
from ..data.timeline import played_at
from .reels import Reel
from .scene_footage import footage_of
from .stills import Progress, aspect_of, stills

PANEL_PIXELS = 960


def board(
    reels: Sequence[Reel],
    title: str,
    *,
    pdf: Path | None = None,
    panels: Path | None = None,
    shot_list: Path | None = None,
    own_renderer: bool = False,
) -> Iterator[Progress]:
    """Nothing is written until the last step, so closing it early leaves no trace."""
    aspect, scenes, folder = aspect_of(reels[0].scene), list[BoardScene](), None
    with ExitStack() as outputs:
        # Opened first, so that a path which cannot be written fails before the rendering.
        pdf_draft = pdf and outputs.enter_context(delivered(pdf, is_sealed=is_sealed))
        list_draft = shot_list and outputs.enter_context(delivered(shot_list))
        if panels:
            from ...board.pictures import PanelFolder

            folder = PanelFolder(panels, outputs.enter_context(written_into(panels)))
        for reel in reels:
            starts = sum(each.plan.last_frame + 1 - each.plan.opens for each in reels[: len(scenes)]) - reel.plan.opens
            with footage_of(reel.scene, reel.plan, reel.first_frame) as footage:
                slates = slates_of(footage, aspect, reel.number, starts)
            scenes.append(own := BoardScene(reel.number, reel.heading, starts, footage, slates, []))
            if not (pdf or panels):
                yield Progress(len(scenes) - 1, len(reels), "Listing shots")
                continue
            from ...board.pictures import drawn_on

            with scratch_folder() as scratch:
                frames = [played_at(reel.scene, reel.first_frame + card.frame) for card in own.cards]
                yield from reel.told(stills(reel.scene, frames, scratch, PANEL_PIXELS, own_renderer, blinking=False))
                for card, frame in zip(own.cards, frames, strict=True):
                    picture = drawn_on(scratch / f"{frame}.png", card)
                    if panels and folder:
                        with writing(panels):
                            folder.add(card, picture)
                    picture.save(jpeg := BytesIO(), "JPEG", quality=88, subsampling=0)
                    own.pictures.append(jpeg.getvalue())
        yield Progress(1, 1, "Laying out the board")
        if shot_list and list_draft:
            with writing(shot_list):
                write_shot_list(list_draft, scenes)
        if pdf and pdf_draft:
            with writing(pdf):
                pdf_draft.write_bytes(_pages(title, scenes, aspect))
    if panels and folder:
        with writing(panels):
            folder.remove_stale()


def _pages(title: str, scenes: Sequence[BoardScene], aspect: float) -> bytes:
    from ...board.floor_plan import add_floor_plans
    from ...board.pages import add_panels
    from ...board.paper import Paper

    last, shots = scenes[-1], sum(len(each.slates) for each in scenes)
    facts = (
        f"{shots} shot{'s' * (shots > 1)}",
        timecode(last.starts + last.footage.plan.last_frame + 1, last.footage.plan.fps),
        f"{round(last.footage.plan.fps, 2):g} fps",
        next((f"{w}:{h}" for w, h in ((16, 9), (9, 16), (4, 3)) if abs(w / h - aspect) < 0.005), f"{aspect:.2f}:1"),
    )
    fonts = Path(bpy.utils.system_resource("DATAFILES", path="fonts"))
    paper = Paper(title, "   ·   ".join(facts), " ".join(word for each in scenes for word in each.words), fonts)
    for scene in scenes:
        paper.scene = f"{scene.number}   {scene.heading}".strip()
        add_panels(paper, list(zip(scene.cards, scene.pictures, strict=True)), aspect)
        add_floor_plans(paper, scene.footage, scene.slates)
    return bytes(paper.output())
