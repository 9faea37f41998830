"""Splits a run of words into directions and the links between them."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace

from ...direction.acts import Act, ActorAct, Follow, Link, Perform, Retime, Select
from ...verbs.records import verb_named
from .addressing import as_meant
from .automaton import Automaton
from .manners import adverbs_in, ends_in_an_adverb, with_manners
from .phrase import Phrase
from .rules import Rule, Rulebook, Slots, Words


@dataclass(frozen=True)
class Reading:
    """What one rule makes of some words. `end` is the index after them and any fillers that close them."""

    phrases: tuple[Phrase, ...]
    end: int


# The directions that a rule `means`, with its slots filled.
Expand = Callable[[Rule, Slots], tuple[Phrase, ...]]


class Chain:
    """`pauses` holds the indices of typed words that follow punctuation, and is None for speech.

    Speech has no punctuation, so its directions may simply follow one another. Typed ones need a link or a pause
    between them, or a slip such as "stop wave" would silently be two directions.
    """

    def __init__(
        self, book: Rulebook, graph: Automaton, words: Sequence[str], pauses: Container[int] | None, expand: Expand
    ) -> None:
        self._expand = expand
        self._book, self._graph, self._words, self._pauses = book, graph, words, pauses
        # The readings that can begin at each index that earlier ones lead to, best first.
        self.options: dict[int, list[Reading]] = {}
        reached = {0}
        for index in range(len(words)):
            if index in reached:
                self.options[index] = self._readings_at(index)
                reached.update(reading.end for reading in self.options[index])

    def readings(self) -> list[Reading]:
        """The longest wins, unless it leaves words that mean nothing."""
        if self.only_fillers():
            return []  # "Right now" is no turn.
        plain = self._plain_readings()
        is_doubtful = not plain or any(ends_in_an_adverb(p.act) for each in plain for p in each.phrases)
        return (is_doubtful and self._book.has_adverbs and self._with_adverbs()) or plain

    def _with_adverbs(self) -> list[Reading]:
        """Each is lifted out, and given to the direction that it is in or after, or else to the next."""
        found = adverbs_in(self._words)
        kept = [at for at in range(len(self._words)) if not any(at in span for span in found)]
        if not (found and kept):
            return []
        pauses = None if self._pauses is None else {n for n in range(len(kept)) if self._is_after_pause(kept, n)}
        readings = Chain(
            self._book, self._graph, [self._words[at] for at in kept], pauses, self._expand
        )._plain_readings()
        phrases = [
            replace(each, first_word=kept[each.first_word], last_word=kept[each.last_word])
            for reading in readings
            for each in reading.phrases
        ]
        if not (mannered := with_manners(phrases, found, self._pauses or ())):
            return []
        ends, taken = [*kept, len(self._words)], iter(mannered)
        return [Reading(tuple(next(taken) for _ in each.phrases), ends[each.end]) for each in readings]

    def _is_after_pause(self, kept: Sequence[int], number: int) -> bool:
        return any(at in (self._pauses or ()) for at in range(kept[number - 1] + 1, kept[number] + 1)) and number > 0

    def _plain_readings(self) -> list[Reading]:
        best: dict[int, Reading | None] = {len(self._words): None}
        for index in reversed(self.options):
            if fitting := [reading for reading in self.options[index] if reading.end in best]:
                # "…, arrive in four seconds" is part of the move where it can be, and only otherwise a correction.
                best[index] = min(fitting, key=lambda reading: _retimes(best[reading.end]))
        found, index = [], 0
        while reading := best.get(index):
            found.append(reading)
            index = reading.end
        return found

    def phrases(self) -> list[Phrase] | None:
        return as_meant([phrase for reading in self.readings() for phrase in reading.phrases]) or None

    def openings(self, index: int) -> list[tuple[Link, int]]:
        """Each word at which a direction could begin, past fillers and a link."""
        starts = self._past(self._book.openers, index)
        linked = [each for start in starts for each in self.links_at(start)]
        bare: list[tuple[Link, int]] = [("", start) for start in starts]
        return bare + [(link, first) for link, end in linked for first in self._past(self._book.openers, end)]

    def only_fillers(self) -> bool:
        return len(self._words) in self._past(self._book.openers + self._book.closers, 0)

    def only_an_aside(self) -> bool:
        """As "right then" is."""
        ends = (end for words in self._book.asides for end in self._past([words], 0)[1:])
        return any(after == len(self._words) for end in ends for _, after in self.links_at(end))

    def links_at(self, index: int) -> list[tuple[Link, int]]:
        """Each link that begins at a word, with the index of the word after it."""
        return [
            (link, index + len(words))
            for link, sentences in self._book.links.items()
            for words in sentences
            if tuple(self._words[index : index + len(words)]) == words
        ]

    def _past(self, fillers: Sequence[Words], index: int) -> list[int]:
        """The index, and the one after each run of fillers that begins there."""
        found = [index]
        for start in found:
            ends = {start + len(words) for words in fillers if tuple(self._words[start : start + len(words)]) == words}
            found += sorted(ends.difference(found))
        return found

    def _readings_at(self, index: int) -> list[Reading]:
        ranked = []
        for link, first in self.openings(index):
            for end, node, slots in self._graph.walk(self._words, first, self._pauses, dead_ends=False):
                if (rule := node.ends) and (meant := self._meant(rule, slots)):
                    linked = (replace(meant[0], link=link or meant[0].link), *meant[1:])
                    aside = tuple(self._words[first:end]) in self._book.asides
                    phrases = tuple(replace(p, first_word=first, last_word=end - 1, is_aside=aside) for p in linked)
                    spans_pause = any(inner in (self._pauses or ()) for inner in range(first + 1, end))
                    for closed in self._past(self._book.closers, end):
                        if self._may_end(phrases[-1], closed):
                            rank = (spans_pause, -end, rule.gives_way(slots), self._book.rules.index(rule), -closed)
                            ranked.append((rank, Reading(phrases, closed)))
        return [reading for _, reading in sorted(ranked, key=lambda pair: pair[0])]

    def _meant(self, rule: Rule, slots: Slots) -> tuple[Phrase, ...]:
        if rule.means:
            return self._expand(rule, slots)
        return (Phrase(rule.filled(slots), "", rule.marks, 0, 0, rule.marks_optional, rule.gives_way(slots)),)

    def _may_end(self, phrase: Phrase, end: int) -> bool:
        if self._breaks_at(end) or isinstance(phrase.act, Select):
            return True
        return _needs_nobody(phrase.act) and any(
            node.ends and node.ends.act is Select and any(map(self._breaks_at, self._past(self._book.closers, index)))
            for index, node, _ in self._graph.walk(self._words, end, self._pauses, dead_ends=False)
        )

    def _breaks_at(self, index: int) -> bool:
        return self._pauses is None or index == len(self._words) or index in self._pauses or bool(self.links_at(index))


def _needs_nobody(act: Act) -> bool:
    """Then a name after it says who is to do it, even with no comma."""
    has_partner = isinstance(act, Follow) or (isinstance(act, Perform) and verb_named(act.verb).partner_clip)
    return isinstance(act, ActorAct) and not has_partner


def _retimes(reading: Reading | None) -> bool:
    return reading is not None and isinstance(reading.phrases[0].act, Retime)
