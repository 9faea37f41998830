"""All that a board shows, as plain data: a card for each panel, and a slate for each shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..plan.colours import COLOURS
from .arrows import arrows_of
from .footage import Cut, Footage, Viewpoint
from .narration import action_of
from .panels import Panel, camera_moves, panels_of
from .slates import SHORT_SIZES, angle_of, lens_at, move_of, size_at
from .timecode import timecode

Ink = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Card:
    frame: int
    view: Viewpoint
    shot: str
    number: int  # within its shot
    size: str  # abbreviated
    lens: str
    timecode: str
    angle: str  # on a shot's first card
    letter: str  # "A" where a camera move starts, "B" where it ends, and "C" where one that started on "B" ends
    move: str
    action: str
    is_beat: bool  # Otherwise the action only says what is going on.
    lines: list[tuple[str, Ink, str]]  # who, their colour, and what they say
    arrows: list[tuple[Ink, np.ndarray]]
    remarks: list[str]
    scene: str

    @property
    def label(self) -> str:
        return f"{self.scene}/" * bool(self.scene) + f"{self.shot}.{self.number}"


@dataclass(frozen=True, eq=False)
class Slate:
    cut: Cut
    size: str
    lens: str
    angle: str
    move: str
    cast: list[str]
    views: list[Viewpoint]  # along its way; one if it holds still
    cards: list[Card]


@dataclass(frozen=True, eq=False)
class BoardScene:
    """One take's part of a board. Its frame 0 is frame `starts` of the film, and has a JPEG for each card."""

    number: str
    heading: str
    starts: int
    footage: Footage
    slates: list[Slate]
    pictures: list[bytes]

    @property
    def cards(self) -> list[Card]:
        return [card for slate in self.slates for card in slate.cards]

    @property
    def words(self) -> list[str]:
        """All of the user's that are printed."""
        footage, plan = self.footage, self.footage.plan
        names = [self.number, self.heading, *plan.actors, *footage.props, *(each.name for each in footage.landmarks)]
        said = [*(f"{each.actor} {each.text}" for each in plan.lines), *(each.text for each in plan.remarks)]
        return [*names, *said, *(each.angle for each in self.slates), *(each.action for each in self.cards)]


def slates_of(footage: Footage, aspect: float, scene: str = "", starts: int = 0) -> list[Slate]:
    """A film's `scene` has its number, and the frame of the film on which it `starts`."""
    panels = panels_of(footage)
    own = ([panel for panel in panels if panel.cut == cut] for cut in footage.cuts)
    return [_slate(footage, each, aspect, scene, starts) for each in own]


def ink_of(footage: Footage, actor: str) -> Ink:
    """The mannequin's own colour, a little darker so that it reads on paper."""
    colour = COLOURS[(footage.plan.number_of(actor) - 1) % len(COLOURS)] if actor in footage.routes else (0.5, 0.5, 0.5)
    red, green, blue = (round(225 * part**1.15) for part in colour)
    return red, green, blue


def _slate(
    footage: Footage,
    panels: Sequence[Panel],
    aspect: float,
    scene: str,
    starts: int,
) -> Slate:
    cut = panels[0].cut
    angle, cards, lettered = angle_of(footage, cut), [], 0
    for number, panel in enumerate(panels, 1):
        size, letter, notes = size_at(footage, panel.frame), "", []
        if panel.opens or panel.closes:
            letter, lettered = _letter(lettered), lettered + 1
        if panel.closes and not panel.opens:
            notes.append(f"{move_of(footage, panel.closes)} ends.")
        if panel.opens:
            seconds = (panel.opens[1] - panel.opens[0]) / footage.plan.fps
            notes.append(f"{move_of(footage, panel.opens)}: {letter} to {_letter(lettered)} in {seconds:.1f} s.")
        cards.append(
            Card(
                panel.frame,
                footage.view(panel.frame),
                cut.number,
                number,
                SHORT_SIZES[size] if size else "",
                lens_at(footage, panel.frame),
                timecode(starts + panel.frame, footage.plan.fps),
                angle if number == 1 else "",
                letter,
                " ".join(notes),
                action_of(footage, panel),
                bool(panel.beats),
                [
                    (
                        footage.billed(line.actor)
                        + " (O.S.)" * (not (footage.in_frame(line.actor, panel.frame) or line.actor.endswith(")"))),
                        ink_of(footage, line.actor),
                        f"({line.manner}) {line.text}" if line.manner else line.text,
                    )
                    for line in panel.lines
                ],
                [(ink_of(footage, actor), points) for actor, points in arrows_of(footage, panel, aspect)],
                panel.remarks,
                scene,
            )
        )
    moves = [move_of(footage, panel.opens) for panel in panels if panel.opens]
    moves = moves or [move_of(footage, each) for each in camera_moves(footage, cut)]
    return Slate(
        cut,
        _from_to(cards[0].size, cards[-1].size),
        _from_to(cards[0].lens, cards[-1].lens),
        angle,
        "; ".join(moves) or "Static",
        [
            footage.billed(actor)
            for actor in footage.routes
            if any(footage.in_frame(actor, panel.frame) for panel in panels)
        ],
        [*footage.views_of(cut.start, cut.end).values()] if moves else [footage.view(panels[0].frame)],
        cards,
    )


def _letter(index: int) -> str:
    return chr(ord("A") + index % 26)


def _from_to(first: str, last: str) -> str:
    return " to ".join(dict.fromkeys(filter(None, (first, last))))
