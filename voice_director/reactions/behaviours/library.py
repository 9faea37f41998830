"""The behaviours that can be started: those that come with the add-on, and the user's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import DirectorError
from ...base.files import BEHAVIOURS
from ...direction.acts import Called, Direction
from ...direction.calls import Call
from ...language.grammar.call_rules import with_calls
from ...language.grammar.grammar import Grammar, load_grammar
from ...language.grammar.templates import samples
from ...motion.library.own_files import own_files
from ..troupe import Behaviour
from ..world import Reactor
from .chart import SUFFIX, Chart, read_chart
from .following import Following
from .machine import Machine
from .orders import blaming

__all__ = ["Behaviour", "load_behaviours"]


@dataclass(frozen=True, eq=False)
class _Charted:
    _chart: Chart

    @property
    def name(self) -> str:
        return self._chart.name

    @property
    def call(self) -> Call:
        return self._chart.call

    @property
    def stop_call(self) -> Call:
        return self._chart.stop_call

    def start(self, actor: str, direction: Direction, grammar: Grammar) -> Reactor:
        """`direction` is the start phrase as it was said, with its marks."""
        for order in self._chart.orders:
            order.check(grammar)  # This scene may lack an actor or a clip that the file counts on.
        return Machine(self._chart, actor, direction, grammar)


def load_behaviours(
    folders: Sequence[Path] = (), on_fault: Callable[[DirectorError], object] | None = None
) -> dict[str, Behaviour]:
    """A file takes the place of an earlier one of its name. Its directions may use any clip in the folders.

    A file with a mistake is left out and `on_fault` is told. With no `on_fault`, the mistake is raised.
    """

    @contextmanager
    def excused(file: Path) -> Iterator[None]:
        try:
            yield
        except DirectorError as error:
            fault = error if error.file == file else DirectorError(f"it clashes with {error}", file)
            if on_fault is None:
                raise fault from None
            on_fault(fault)

    files: list[Path] = []
    for folder in (BEHAVIOURS, *folders):
        with excused(folder):
            files += [file for file in _files_in(folder) if file.name.lower().endswith(SUFFIX)]
    clips = [*own_files([folder for folder in folders if folder.is_dir()])]
    read = []
    for file in files:
        with excused(file):
            chart = read_chart(file)
            grammar = load_grammar(chart.actors, clips)
            for order in chart.orders:
                order.check(grammar)
            read.append(chart)
    charts = {chart.name: chart for chart in read}
    try:
        _check_phrases(list(charts.values()))
    except DirectorError:  # One at a time is slower, but of two that clash it blames the later.
        charts = {chart.name: chart for chart in read if chart.file.parent == BEHAVIOURS}
        for chart in read[len(charts) :]:
            with excused(chart.file):
                _check_phrases(list((charts | {chart.name: chart}).values()))
                charts[chart.name] = chart
    found: dict[str, Behaviour] = {name: _Charted(chart) for name, chart in charts.items()}
    theirs = load_grammar().only([call for chart in charts.values() for call in chart.phrases])
    if not any(
        theirs.parse_typed(call.name) for call in (Following.call, Following.stop_call)
    ):  # The user's come first.
        found.setdefault(Following.name, Following())
    return found


def _files_in(folder: Path) -> list[Path]:
    """A folder that is missing is the clip library's to report."""
    try:
        return sorted(file for file in folder.glob("*") if not file.name.startswith("."))
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", folder) from None


def _check_phrases(charts: Sequence[Chart]) -> None:
    """A phrase that already means something would never reach its behaviour."""
    plain = load_grammar()
    own = [call for chart in charts for call in (chart.call, chart.stop_call)]
    for chart in charts:
        for call, entry in chart.phrases.items():
            blaming(entry, with_calls, plain.book, plain.book, [call])
    grammar = plain.extended(own)
    for chart in charts:
        for call in (chart.call, chart.stop_call):
            entry = chart.phrases[call]
            for rule in (each for each in grammar.book.rules if each.act is Called and each.slots["name"] == call.name):
                if rule.marks > len(chart.marks):
                    raise entry.error('each "here" needs a name, as in "marks: [near_end, far_end]"')
                for sample in (each for part in rule.spoken for each in samples(grammar.book, part)):
                    acts = [phrase.act for phrase in grammar.parse_spoken(sample.words) or ()]
                    if acts and not (isinstance(acts[0], Called) and acts[0].name == call.name):
                        raise entry.error(f'"{" ".join(sample.words)}" already means something else')
