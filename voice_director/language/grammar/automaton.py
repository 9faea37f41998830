"""Templates compiled to a graph of words, whose size follows the templates' and not the number of sentences."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from hassil import expression as hassil

from ...base.errors import DirectorError
from ...direction.tokens import QUOTED, fold, number_in
from .rules import Rule, Rulebook, SlotList, Slots, Synonym, Words


@dataclass(eq=False)
class Node:
    """A place within a direction. `skips` lead on without a word, and may fill a slot on the way."""

    spoken: dict[str, "Node"] = field(default_factory=dict, repr=False)
    typed: dict[str, "Node"] = field(default_factory=dict, repr=False)
    skips: list[tuple["Node", Slots]] = field(default_factory=list, repr=False)
    gap: "Gap | None" = None
    ends: Rule | None = None

    def skip_to(self, node: "Node", slots: Slots = ()) -> "Node":
        self.skips.append((node, slots))
        return node

    def add(self, words: Words, typed: bool = False) -> "Node":
        node = self
        for word in words:
            edges = node.typed if typed and word not in node.spoken else node.spoken
            node = edges.setdefault(word, Node())
        return node


@dataclass(frozen=True)
class Gap:
    """Where a list fills a slot, and where the template carries on."""

    name: str
    values: SlotList
    slot: str
    after: Node


# Where a template has got to: nodes, by the letters of the word begun there, as in "finish[ed]".
_Front = dict[str, Node]


class Automaton:
    """One direction, from `start` (or `typed_start`, for text) to a node that `ends` a rule."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._link_openers = {words[0] for sentences in book.links.values() for words in sentences}
        self._closing_words = {words[0] for words in book.closers}
        self.start, self.typed_start = Node(), Node()
        self.typed_start.skip_to(self.start)
        for rule in book.rules:
            end = Node(ends=rule)
            for origin, templates in ((self.start, rule.spoken), (self.typed_start, rule.typed)):
                for template in templates:
                    _settle(self._compile(template, {"": origin.skip_to(Node())})).skip_to(end)
        self._closures: dict[Node, list[tuple[Node, Slots]]] = {}
        self._alive = lru_cache(maxsize=8192)(self._alive_at)
        self.synonyms_used = self._add_synonyms() if book.synonyms else set()

    def closure(self, node: Node) -> list[tuple[Node, Slots]]:
        """Every node that needs no further word, with the slots filled on the way."""
        if node not in self._closures:
            found = [(far, slots + more) for near, slots in node.skips for far, more in self.closure(near)]
            self._closures[node] = list(dict.fromkeys([(node, ()), *found]))
        return self._closures[node]

    def _alive_at(self, node: Node, word: str | None, in_full: str | None) -> list[tuple[Node, Slots]]:
        """Those of its closure that end a rule or may take the word."""
        is_number = word is not None and number_in(word) is not None
        return [
            (far, more)
            for far, more in self.closure(node)
            if far.ends
            or word in far.spoken
            or word in far.typed
            or in_full in far.spoken
            or (far.gap and (is_number or far.gap.values.free))
        ]

    def walk(
        self, words: Sequence[str], first: int, pauses: Container[int] | None, dead_ends: bool = True
    ) -> Iterator[tuple[int, Node, Slots]]:
        """Every node that the words from `first` on can reach, with the index of the word that would come next.

        `pauses` holds the indices of typed words that follow punctuation, and is None for speech. It is much quicker
        without `dead_ends`, the nodes that neither end a rule nor take the next word.
        """
        typed = pauses is not None
        ahead: dict[int, list[tuple[Node, Slots]]] = defaultdict(list)
        ahead[first].append((self.typed_start if typed else self.start, ()))
        while ahead:
            index = min(ahead)
            word = words[index] if index < len(words) else None
            in_full = self._book.abbreviations.get(word or "") if typed else None
            here = [
                (far, slots + more)
                for near, slots in ahead.pop(index)
                for far, more in (self.closure(near) if dead_ends else self._alive(near, word, in_full))
            ]
            for node, slots in dict.fromkeys(here):
                yield index, node, slots
                if index == len(words):
                    continue
                for edges in (node.spoken, node.typed) if typed else (node.spoken,):
                    if words[index] in edges:
                        ahead[index + 1].append((edges[words[index]], slots))
                if in_full and in_full in node.spoken:
                    ahead[index + 1].append((node.spoken[in_full], slots))
                if node.gap and (typed or node.gap.values.free == "line"):
                    for end, value in self._unlisted(node.gap, words, index, pauses or ()):
                        ahead[end].append((node.gap.after, (*slots, (node.gap.slot, value))))

    def _add_synonyms(self) -> set[Synonym]:
        """Wherever a synonym's words lead from one node to another, its forms do too. Returns those that found any."""
        nodes, seen = [self.typed_start], {self.typed_start}
        for node in nodes:
            onward = (
                *node.spoken.values(),
                *(target for target, _ in node.skips),
                *([node.gap.after] if node.gap else []),
            )
            nodes += [target for target in dict.fromkeys(onward) if target not in seen]
            seen.update(onward)
        ways = [
            (synonym, node, way)
            for synonym in self._book.synonyms
            for node in nodes
            if synonym.words and synonym.words[0] in node.spoken
            for way in self._along(node.spoken[synonym.words[0]], synonym.words[1:], ())
        ]
        for synonym, node, (target, slots) in ways:
            for words in synonym.forms:
                node.skip_to(Node()).add(words).skip_to(target, slots)
        self._closures.clear()
        return {synonym for synonym, _, _ in ways}

    def _along(self, node: Node, words: Words, slots: Slots) -> Iterator[tuple[Node, Slots]]:
        if not words:
            yield node, slots
            return
        for near, more in self.closure(node):
            if words[0] in near.spoken:
                yield from self._along(near.spoken[words[0]], words[1:], slots + more)

    def _unlisted(
        self, gap: Gap, words: Sequence[str], first: int, pauses: Container[int]
    ) -> Iterator[tuple[int, Any]]:
        if (number := gap.values.number(words[first])) is not None:
            yield first + 1, number
        elif gap.values.free and words[first].startswith(QUOTED):
            yield first + 1, words[first].removeprefix(QUOTED)
        elif gap.values.free == "name":
            onward = [node for node, _ in self.closure(gap.after)]
            closers = gap.values.stops.union(*(node.spoken for node in onward), self._closing_words)
            may_end = any(node.ends for node in onward)
            for last in range(first, len(words)):
                closed = last > first and (words[last] in closers or (may_end and last in pauses))
                if closed or words[last] in self._link_openers or words[last].startswith(QUOTED):
                    return
                name = tuple(words[first : last + 1])
                if name not in gap.values.names:
                    yield last + 1, " ".join(name)

    def _compile(self, part: hassil.Expression, front: _Front, slot: str | None = None) -> _Front:
        """Within a sum, every list fills the sum's `slot`."""
        match part:
            case hassil.TextChunk():
                for index, letters in enumerate(fold(part.text).split(" ")):
                    front = {"": _settle(front)} if index else front
                    front = {begun + letters: node for begun, node in front.items()}
                return front
            case hassil.Alternative():
                return _merge(self._compile(item, _fork(front), slot) for item in part.items)
            case hassil.Permutation() if part.items:
                orders = part.iterate_permutations()
                return _merge(
                    self._compile(rest, self._compile(item, _fork(front), slot), slot) for item, rest in orders
                )
            case hassil.Group():
                for item in part.items:
                    front = self._compile(item, front, slot)
                return front
            case hassil.RuleReference() if part.rule_name in self._book.parts:
                return self._compile(self._book.parts[part.rule_name], front, slot)
            case hassil.ListReference() if part.list_name in self._book.lists:
                gap = Gap(part.list_name, self._book.lists[part.list_name], slot or part.slot_name, Node())
                entry = _settle(front).skip_to(Node(gap=gap))
                _fill(entry, gap)
                if gap.values.sum:
                    _settle(self._compile(gap.values.sum, {"": entry.skip_to(Node())}, gap.slot)).skip_to(gap.after)
                return {"": gap.after}
        name = getattr(part, "rule_name", None) or getattr(part, "list_name", part)
        raise DirectorError(f'the grammar has no part or list called "{name}"')


def _fill(entry: Node, gap: Gap) -> None:
    # Spoken forms go in first, so that typed ones share their nodes and never hide them.
    for typed in (False, True):
        for choice in gap.values.choices:
            for words in choice.typed if typed else choice.spoken:
                last = entry.add(words, typed)
                if not last.skips:
                    last.skip_to(gap.after, ((gap.slot, choice.value), *choice.also))


def _fork(front: _Front) -> _Front:
    return {begun: node.skip_to(Node()) for begun, node in front.items()}


def _merge(fronts: Iterable[_Front]) -> _Front:
    merged: _Front = {}
    for front in fronts:
        for begun, node in front.items():
            node.skip_to(merged.setdefault(begun, Node()))
    return merged


def _settle(front: _Front) -> Node:
    """Ends the words begun."""
    after = Node()
    for begun, node in front.items():
        (node.add((begun,)) if begun else node).skip_to(after)
    return after
