"""Says why some typed words are not a direction, and what was probably meant."""

import re
from collections.abc import Container, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from ...direction.tokens import QUOTED, quote
from .automaton import Automaton, Node
from .chain import Chain
from .compiled import Grammar
from .rules import ACTORS, Words

_LONGEST_SHOWN, _LONGEST_WORD = 12, 80
# The cost of each edit. People leave words out more often than they add them.
_MISSING, _SURPLUS, _MISSPELT, _UNRELATED, _LATER_RULE = 0.5, 1.3, 0.25, 1.25, 1e-5
_MISSPELT_LIKENESS = 0.55
_PATIENCE = 15_000  # places tried in the search
# Figures, the pieces into which 1e9 and 1,000,000 fall, and what the tokens make of very long numbers.
_FIGURES = re.compile(r"-?(\d[\d.e+-]*|inf)|e\+?")
_HUGE = (10**3, 10**6, 10**9, 10**12)


def explain(grammar: Grammar, words: Sequence[str], pauses: Container[int]) -> str:
    if grammar.language != grammar.standard.language and grammar.vocabulary.isdisjoint(words):
        grammar = grammar.standard
    chain = Chain(grammar.spoken_book, grammar.automaton, words, pauses, grammar.macros.expand)
    begin = max(chain.options)
    first = max(end for _, end in chain.openings(begin))
    if chain.only_fillers():
        return f'"{_shown(words)}" needs a direction with it, on the same line'
    if first == len(words):
        return f'"{_shown(words[begin:])}" needs a direction after it, on the same line'

    reached = list(grammar.automaton.walk(words, first, pauses))
    stuck = max(index for index, _, _ in reached)
    gaps = [(index, node.gap) for index, node, _ in reached if node.gap]
    ends = (index for index in range(max(stuck, first + 1), len(words)) if index in pauses or chain.links_at(index))
    phrase = words[first : min(next(ends, len(words)), first + _LONGEST_SHOWN)]

    if any(index == stuck and gap.values.free == "line" for index, gap in gaps):
        return f'a line needs its words in double quotes, as in {_shown(words[first:stuck])} "Here we are."'
    if cause := _out_of_range(grammar, chain, words, pauses):
        return cause

    phrase = [word[:_LONGEST_WORD] for word in phrase]
    nearest = _nearest(grammar.automaton, phrase)
    hint, cast = f'did you mean "{_shown(nearest)}"?', f"The actors are {_cast_list(grammar)}"
    misspelt = len(nearest) == len(phrase) and max(map(_difference, phrase, nearest)) < _UNRELATED
    starts = [index for index, gap in gaps if gap.name == ACTORS]
    wants_actor = stuck in starts and first < stuck < first + len(phrase) and not misspelt
    if wants_actor or any(_begins_a_name(grammar, words[index:], stuck - index) for index in starts):
        return f'unknown actor in "{_shown(phrase)}"; {hint} {cast}'
    if stuck == first and len(phrase) <= 2:
        return f'unknown phrase or actor "{_shown(phrase)}"; {hint} {cast}'
    return f'unknown phrase "{_shown(phrase)}"; {hint}'


def _out_of_range(grammar: Grammar, chain: Chain, words: Sequence[str], pauses: Container[int]) -> str | None:
    """The cause, if a number stands where a smaller or larger one could."""
    # The "and" of "a hundred and ninety" looks like a link, so the number may have begun in an earlier phrase.
    for begin in sorted(chain.options)[-3:]:
        first = max(end for _, end in chain.openings(begin))
        reached = dict.fromkeys((index, node) for index, node, _ in grammar.automaton.walk(words, first, pauses))
        for index, node in reached:
            if not (gap := node.gap) or not gap.values.limits:
                continue
            end = _number_end(grammar, words, index)
            onward = [each for each, _ in grammar.automaton.closure(gap.after)]
            has_unit = end < len(words) and any(words[end] in each.spoken for each in onward)
            if end > index and (end, gap.after) not in reached and (has_unit or any(each.ends for each in onward)):
                low, high = gap.values.limits
                wanted = f"{'a whole number from ' if gap.values.whole else ''}{low} to {high}"
                in_figures = ", in figures" if gap.values.sum and not _FIGURES.fullmatch(words[index]) else ""
                shown = _shown(words[first : end + has_unit])
                return f'{gap.slot} out of range in "{shown}": give {wanted}{in_figures}'
    return None


def _number_end(grammar: Grammar, words: Sequence[str], first: int) -> int:
    """The index after the number that begins at `first`, in figures or in words."""
    book, end = grammar.spoken_book, first
    plain = {word for number in (*range(21), *range(30, 101, 10), *_HUGE) for word in book.number_words(number)[0]}
    joining = {word for spoken in book.number_words(101) for word in spoken}
    for index in range(first, len(words)):
        if words[index] in plain or _FIGURES.fullmatch(words[index]):
            end = index + 1
        elif words[index] not in joining:
            break
    return end


def _begins_a_name(grammar: Grammar, phrase: Sequence[str], known: int) -> bool:
    """Whether the words that were understood are only the start of an actor's name, as in "character fifty"."""
    names = [words for choice in grammar.book.lists[ACTORS].choices for words in choice.typed]
    return known > 0 and any(len(name) > known and name[:known] == tuple(phrase[:known]) for name in names)


def _cast_list(grammar: Grammar) -> str:
    choices = grammar.book.lists[ACTORS].choices
    built_in = grammar.book.built_in_actors
    return ", ".join([f"{built_in[0]} to {built_in[-1]}", *(choice.value for choice in choices[len(built_in) :])])


def _shown(words: Sequence[str]) -> str:
    return " ".join(quote(word[1:]) if word.startswith(QUOTED) else word for word in words)


def _nearest(graph: Automaton, words: Sequence[str]) -> Words:
    """The direction that is the fewest and smallest edits away, by a cheapest-first search of the automaton."""
    order = count()
    # Of equally near directions, the one whose edits come latest wins: its first words are the writer's own.
    queue: list[tuple[float, int, int, Node, Words]] = [(0, next(order), 0, graph.typed_start, ())]
    seen: set[tuple[int, Node]] = set()
    while queue:
        cost, _, index, node, said = heappop(queue)
        if node.ends and index == len(words):
            return said
        if len(seen) > _PATIENCE and len(words) > 4:
            return _nearest(graph, words[:4])  # Nothing is near it all, so its start is the best guide.
        if (index, node) not in seen:
            seen.add((index, node))
            for extra, used, target, added in _edits(node, words[index] if index < len(words) else None):
                heappush(queue, (cost + extra * 0.99**index, next(order), index + used, target, said + added))
    return ()


def _edits(node: Node, word: str | None) -> Iterator[tuple[float, int, Node, Words]]:
    """Each way on from a node: its cost, how many typed words it uses, where it leads and what it says."""
    for rank, (target, _) in enumerate(node.skips):
        yield rank * _LATER_RULE, 0, target, ()
    for rank, (known, target) in enumerate(node.spoken.items()):
        # Where nothing typed points to one of a list's values, the first will do for them all.
        if rank == 0 or word in target.spoken:
            yield _MISSING, 0, target, (known,)
        if word is not None and (rank == 0 or _difference(word, known) < _UNRELATED):
            yield _difference(word, known), 1, target, (known,)
    if word is None:
        return
    yield _SURPLUS, 1, node, ()
    if word in node.typed:
        yield 0, 1, node.typed[word], (word,)
    if gap := node.gap:
        if gap.values.number(word) is not None:
            yield 0, 1, gap.after, (word,)
        elif gap.values.free == "name" or (gap.values.free and word.startswith(QUOTED)):
            yield _MISSING, 1, gap.after, (word,)


@lru_cache(maxsize=16384)
def _difference(typed: str, known: str) -> float:
    if typed == known:
        return 0
    # Sorted letters forgive swapped ones, as in "wlak".
    likeness = SequenceMatcher(None, typed, known).ratio() + SequenceMatcher(None, sorted(typed), sorted(known)).ratio()
    return _MISSPELT + 1 - likeness / 2 if likeness / 2 >= _MISSPELT_LIKENESS else _UNRELATED
