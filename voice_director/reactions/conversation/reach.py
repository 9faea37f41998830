"""All the files that a conversation can reach, read and checked before any of it plays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from ...base import limits
from ...direction.acts import Direction, Say
from ...direction.written_clip import WrittenClip
from ...language.grammar.grammar import Grammar
from ..elements import Element, Host
from ..world import Cue
from .expressions import Expression, Value, Values, read_expression, spoken
from .forms import Document, Go
from .prompts import Prompt
from .reading import Reader

_CONVERSATIONS = ("xaml-v", "vxml")
# A conversation may go on to XAML that holds another. The player that lies between them knows nothing of this.
_around: ContextVar["Reach | None"] = ContextVar("reach", default=None)


@dataclass
class Reach:
    """A conversation shares it with those that play inside it."""

    pages: dict[Path, Document | Element] = field(default_factory=dict)  # An element is XAML, for the player.
    clips: dict[str, WrittenClip] = field(default_factory=dict)
    lines: dict[Cue, None] = field(default_factory=dict)
    passed: Values = field(default_factory=dict)  # to a conversation that starts inside another
    misses: Counter[object] = field(default_factory=Counter)  # by field, since the last answer
    playing: tuple[Path, ...] = ()  # the XAML files, outermost first
    again: tuple[Path, Values] | None = None  # one of those that is to start afresh
    jumps: int = 0  # since anything was said, done or asked
    _read: list[tuple[Reader, str]] = field(default_factory=list)
    _depth: int = 0

    @contextmanager
    def entered(self) -> Iterator[None]:
        token = _around.set(self)
        try:
            yield
        finally:
            _around.reset(token)

    def read(self, element: Element, host: Host, grammar: Grammar) -> Document:
        """That <xaml-v>, and whatever it leads to that is not read yet."""
        if self._depth > limits.CONVERSATION_DEPTH:
            raise element.error(f"conversations lie inside more than the limit of {limits.CONVERSATION_DEPTH} others")
        self._depth += 1
        readers = [Reader(element, host, grammar)]
        for reader in readers:
            self._read.append((reader, host.actor))
            for items in reader.animations:
                self._try(items, host, reader)
            for path, root in reader.files.items():
                if path in self.pages:
                    continue
                if dialogue := _only_conversation(root):
                    readers.append(Reader(dialogue, host, grammar))
                    self.pages[path] = readers[-1].document
                else:
                    self.pages[path] = root
                    self._try([replace(root)], host, reader)  # A copy, or the player might not read it again.
        self._depth -= 1
        return readers[0].document

    def check(self) -> None:
        """What can be known only once every file is read."""
        declared = {name for reader, _ in self._read for name in reader.declared}
        for reader, actor in self._read:
            for name, element in reader.used:
                if name not in declared:
                    near = get_close_matches(name, declared, 1)
                    hint = f'did you mean "{near[0]}"?' if near else f"if it is text, write '{name}' in quotes"
                    raise element.error(f'no field or <var> is called "{name}"; {hint}')
            for jump in reader.jumps:
                _check_form(jump, self.pages[jump.file] if jump.file else reader.document)
            for prompt in reader.prompts:
                self.lines |= {Cue(actor, Direction(Say(text))): None for text in self._wordings(prompt) if text}

    def _try(self, items: Sequence[Element], host: Host, reader: Reader) -> None:
        for value in (each for item in items for each in _values_in(item)):
            reader.used += [(name, value) for name in sorted(_expression_of(value).names)]
        player = host.animation([with_values(item, None) for item in items])
        self.clips |= {clip.verb: clip for clip in player.clips}
        self.lines |= dict.fromkeys(player.lines)

    def _wordings(self, prompt: Prompt) -> list[str]:
        """Those that can be foreseen: it has no value in it, or only one field's."""
        names = {name for part in prompt.parts if isinstance(part, Expression) for name in part.names}
        if None in prompt.parts or len(names) > 1:
            return []
        if not names:
            return [prompt.text({})]
        items = (item for reader, _ in self._read for form in reader.document.forms for item in form.items)
        fields = [(item.name, item.question.listening.options) for item in items if item.question]
        values = [{name: option.value} for name, options in fields if name in names for option in options]
        return [prompt.text(each) for each in values] if len(values) < 10 else []


def reach_around() -> Reach | None:
    return _around.get()


def with_values(item: Element, values: Values | None) -> Element:
    """With each <value> in a direction written out. Until there are values, such a direction only waits."""
    if not any(_values_in(item)):
        return item
    if item.tag != "animhigh":
        return replace(item, content=tuple(p if isinstance(p, str) else with_values(p, values) for p in item.content))
    if values is None:
        return replace(item, content=("wait one second",))

    def filled(part: Element | str) -> Element | str:
        is_value = isinstance(part, Element) and part.tag == "value"
        return _as_words(_expression_of(part).worked(values)) if isinstance(part, Element) and is_value else part

    return replace(item, content=tuple(map(filled, item.content)))


def _as_words(value: Value) -> str:
    return spoken(value).replace('"', "'")


def _values_in(item: Element) -> Iterator[Element]:
    if item.tag != "animplugin" and item.tag not in _CONVERSATIONS:
        for child in item.children:
            yield from [child] if child.tag == "value" else _values_in(child)


def _expression_of(value: Element) -> Expression:
    return read_expression(value.attributes.get("expr", ""), value)


def _only_conversation(root: Element) -> Element | None:
    """If the file is nothing else, whatever it is wrapped in."""
    while root.tag in ("animitem", "animplugin") and len(root.children) == 1:
        if root.attributes.keys() - {"def", "playmode", "mode", "type"}:
            return None
        root = root.children[0]
    if root.tag in ("form", "menu"):
        return Element("xaml-v", {}, (root,), root.file, root.line)
    return root if root.tag in _CONVERSATIONS else None


def _check_form(jump: Go, page: Document | Element) -> None:
    forms = [form.id for form in page.forms if form.id] if isinstance(page, Document) else []
    if jump.form and jump.form not in forms:
        where = jump.file.name if jump.file else "this conversation"
        known = f"; it has {', '.join(forms)}" if forms else ""
        raise jump.element.error(f'{where} has no form with the id "{jump.form}"{known}')
