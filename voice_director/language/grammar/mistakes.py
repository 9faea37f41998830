"""The mistakes that the grammar can name: a number out of range, a line with no quotes, an actor who is not there."""

import re
from collections.abc import Container, Sequence

from ...direction.tokens import QUOTED, quote
from .chain import Chain
from .compiled import Grammar
from .rules import ACTORS

_LONGEST_SHOWN, _LONGEST_WORD = 12, 80
# Figures, the pieces into which 1e9 and 1,000,000 fall, and what the tokens make of very long numbers.
_FIGURES = re.compile(r"-?(\d[\d.e+-]*|inf)|e\+?")
_HUGE = (10**3, 10**6, 10**9, 10**12)


def explain(grammar: Grammar, words: Sequence[str], pauses: Container[int]) -> str | None:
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

    if any(index == stuck and gap.values.free == "line" for index, gap in gaps) and words[first] != "wait":
        return f'a line needs its words in double quotes, as in {_shown(words[first:stuck])} "Here we are."'
    if cause := _out_of_range(grammar, chain, words, pauses):
        return cause

    starts = [index for index, gap in gaps if gap.name == ACTORS]
    if any(_begins_a_name(grammar, words[index:], stuck - index) for index in starts):
        shown = _shown([each[:_LONGEST_WORD] for each in phrase])
        return f'unknown actor in "{shown}". The actors are {cast_list(grammar)}'
    return None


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


def cast_list(grammar: Grammar) -> str:
    choices = grammar.book.lists[ACTORS].choices
    built_in = grammar.book.built_in_actors
    return ", ".join([f"{built_in[0]} to {built_in[-1]}", *(choice.value for choice in choices[len(built_in) :])])


def _shown(words: Sequence[str]) -> str:
    return " ".join(quote(word[1:]) if word.startswith(QUOTED) else word for word in words)
