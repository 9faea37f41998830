"""The paper's online and offline examples: what is said, what is pressed instead, and what must come of it."""

from dataclasses import dataclass

Place = tuple[float, float]


@dataclass(frozen=True)
class Button:
    label: str
    group: str = ""  # under Buttons; none for those at the top of the panel
    above: bool = False  # A practised user knows which way to scroll.


@dataclass(frozen=True)
class Dialog:
    """A number, typed into the options at the end of a button's row."""

    beside: Button
    field: str
    number: int


@dataclass(frozen=True)
class Click:
    place: Place


@dataclass(frozen=True)
class Drag:
    corner: Place
    opposite: Place


Move = Button | Dialog | Click | Drag


@dataclass(frozen=True)
class Step:
    words: str
    moves: tuple[Move, ...]  # A speaker makes only those on the floor.
    gains: tuple[str, ...]  # directions, less their times and places
    shows: str = "True"  # for a step that adds none: an expression in the names of the studio's probe


def _plain(words: str, group: str = "", above: bool = False) -> Step:
    return Step(words, (Button(words.title(), group, above),), (words,))


ONLINE = (
    _plain("walk", "Travel"),
    _plain("turn right", "Travel"),
    _plain("wave", "Gestures"),
    _plain("turn left", "Travel", above=True),
    _plain("stop waving", "Gestures"),
    _plain("turn around", "Travel", above=True),
    _plain("run", "Travel", above=True),
    Step(
        "turn left by 120 degrees",
        (Dialog(Button("Turn Left", "Travel"), "Degrees", 120),),
        ("turn left by 120 degrees",),
    ),
    _plain("jump", "Travel", above=True),
    _plain("stop", "Travel"),
)
OFFLINE = (
    Step("block it out", (Button("Block"),), (), "viewport()['region'].data.view_perspective == 'ORTHO'"),
    Step("draw block", (Button("Draw Box", "Set and Cast"), Drag((-1, -4), (1.5, -2.5))), ("draw box",)),
    Step("block finished", (Button("Box Finished", "Set and Cast"),), (), "not status().waiting"),
    Step(
        "walk to here and pick it up",
        (Button("Walk to Here", "Travel", above=True), Click((0, -7)), Button("Pick Up", "Props")),
        ("walk to here", "pick up"),
    ),
    Step(
        "then run to here and throw it",
        (Button("Run to Here", "Travel", above=True), Click((6, -1)), Button("Throw", "Props")),
        ("run to here", "throw"),
    ),
    _plain("action", above=True),
    _plain("shoulder cam", "Camera"),
    _plain("panning shot", "Camera"),
    _plain("zoom out", "Camera Moves"),
)
SCRIPTS = {"Online": ONLINE, "Offline": OFFLINE}
