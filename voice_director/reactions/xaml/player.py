"""A XAML file, read whole and ready to play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...direction.acts import Say
from ...direction.take import Take, with_read_directions
from ...direction.written_clip import WrittenClip
from ...language.grammar.grammar import Grammar
from ...motion.library.library import Library
from ..conversation.dialogue import conversation
from ..elements import Element
from ..world import Cue, Reactor
from . import takes
from .items import Group, Item, Plugged
from .performing import Performance
from .reading import Context, Reader
from .score import Arranger, Score
from .sources import Sources


class Player(Performance):
    """`header` is the take to begin with, and `notes` say what was passed over.

    For a take that was exported, `header.directions` are all of it, to be played as a script's are (blocked ones
    cannot be cues), and the player itself gives nothing.
    """

    def __init__(self, script: "_Script", score: Score, actor: str, header: Take) -> None:
        said = (Cue(actor, each) for each in header.directions if isinstance(each.act, Say))
        clips = (*header.written, *script.clips)
        super().__init__(score, script.sources.script.name, actor, clips, (*script.reader.lines, *said))
        self.file, self.files = script.sources.script, script.sources.files
        self.header = replace(header, written=clips)
        self.interactive = script.interactive
        self.notes = tuple(script.reader.notes)


def load_xaml(path: Path, grammar: Grammar, library: Library, actor: str) -> Player:
    """Raises for whatever is wrong in it, or in any file that it leads to. `actor` plays what names nobody."""
    sources = Sources(path)
    exported, header = takes.is_take(sources.root), takes.header_of(sources.root)
    grammar = grammar.for_take(header)
    script = _Script(sources, grammar, library)
    if exported:
        return Player(script, Score((), 0), actor, with_read_directions(header, takes.directions_of(sources, grammar)))
    return Player(script, script.arranger.score(script.reader.item(sources.root, Context(actor))), actor, header)


class _Script:
    """What the player and its plugins share."""

    def __init__(self, sources: Sources, grammar: Grammar, library: Library) -> None:
        self.sources, self.grammar, self.arranger = sources, grammar, Arranger()
        self.reader = Reader(sources, grammar, library, self._plug)
        self.interactive = False
        self._scores: list[tuple[str, list[Element], Score]] = []

    @property
    def clips(self) -> tuple[WrittenClip, ...]:
        return tuple(self.arranger.clips.values())

    def animation(self, elements: Sequence[Element], context: Context) -> Reactor:
        known = (score for actor, each, score in self._scores if (actor, each) == (context.actor, list(elements)))
        if (score := next(known, None)) is None:
            items = tuple(self.reader.item(each, context) for each in elements)
            score = self.arranger.score(Item(elements[0] if elements else self.sources.root, Group(items)))
            self._scores.append((context.actor, list(elements), score))
        return Performance(score, self.sources.script.name, context.actor, self.clips, tuple(self.reader.lines))

    def _plug(self, element: Element, context: Context) -> Plugged:
        if element.tag != "xaml-v":
            raise element.error(f"unknown plugin {element.named}; there is only <xaml-v>")
        host = _Host(context.actor, self, Context(context.actor, above=context.above))
        self.interactive = True
        self.reader.lines |= dict.fromkeys(conversation(element, host, self.grammar).lines)
        return Plugged(lambda: conversation(element, host, self.grammar))


@dataclass
class _Host:
    actor: str
    script: _Script
    context: Context

    def read(self, address: str, asking: Element) -> Element:
        return self.script.sources.read(address, asking)

    def animation(self, items: Sequence[Element]) -> Reactor:
        return self.script.animation(items, self.context)
