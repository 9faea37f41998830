"""A short list of utterances that shows which words can follow which."""

from collections import deque
from collections.abc import Iterator
from itertools import cycle, pairwise

from .compiled import Grammar, State
from .manners import spoken_manners
from .rules import Words

_BESIDE_A_FILLER = 4


def covering_phrases(grammar: Grammar) -> list[str]:
    """Utterances that hold every pair of words that can meet within a direction or beside a link.

    Two unlinked directions are simply two phrases. Listing those pairs too would drown the others, as would
    listing each filler or adverb beside every word.
    """
    singles = list(_covering_directions(grammar, grammar.direction_start))
    if not singles:
        return []
    openers = {words[0]: words for words in reversed(singles)}
    closers = {words[-1]: words for words in reversed(singles) if not grammar.opens_line(_after_all(grammar, words))}
    found = list(singles)
    for sentences in grammar.spoken_book.links.values():
        for link in sentences:
            pairs = zip(range(max(len(closers), len(openers))), cycle(closers.values()), cycle(openers.values()))
            found += [link + singles[0], *(before + link + after for _, before, after in pairs)]
    some = cycle(openers.values())
    found += [filler + next(some) for filler in grammar.spoken_book.openers for _ in range(_BESIDE_A_FILLER)]
    ending = list(closers.values())
    closed = (words + filler for filler in grammar.spoken_book.closers for words in ending[:_BESIDE_A_FILLER])
    found += [words for words in closed if grammar.is_complete(_after_all(grammar, words))]
    mannered = (singles[0] + words for words in spoken_manners() if grammar.spoken_book.has_adverbs)
    found += [words for words in mannered if grammar.is_complete(_after_all(grammar, words))]
    for word in sorted(grammar.hesitations):
        found += [(*words[:n], word, *words[n:]) for n, words in zip(range(_BESIDE_A_FILLER), some, strict=False)]
    covered: set[tuple[str, str]] = set()
    return [" ".join(words) for words in found if _adds_pairs(words, covered)]


def _after_all(grammar: Grammar, words: Words) -> State:
    state = grammar.start
    for word in words:
        state = grammar.after(state, word) or frozenset()
    return state


def _covering_directions(grammar: Grammar, origin: State) -> Iterator[Words]:
    covered: set[tuple[str, str]] = set()
    for words, state in _paths(grammar, origin):
        if words and (words[-2:] not in covered or (grammar.is_complete(state) and (words[-1], "") not in covered)):
            # A sentence that ends on a new last word stops there. Others take in what new pairs they can.
            while not (grammar.is_complete(state) and (words[-1], "") not in covered):
                steps = grammar.steps_within(state)
                if not (word := next((word for word in steps if (words[-1], word) not in covered), None)):
                    break
                words, state = (*words, word), steps[word]
            words += next(rest for rest, end in _paths(grammar, state) if grammar.is_complete(end))
            if _adds_pairs(words, covered):
                yield words


def _paths(grammar: Grammar, origin: State) -> Iterator[tuple[Words, State]]:
    """The shortest way to each state by each last two words, within one direction."""
    queue: deque[tuple[Words, State]] = deque([((), origin)])
    seen = set()
    while queue:
        words, state = queue.popleft()
        yield words, state
        for word, target in grammar.steps_within(state).items():
            if (key := (words[-1:], word, target)) not in seen:
                seen.add(key)
                queue.append(((*words, word), target))


def _adds_pairs(words: Words, covered: set[tuple[str, str]]) -> bool:
    """Notes a sentence's word pairs, its two ends included, and tells whether any was new."""
    before = len(covered)
    covered.update(pairwise(("", *words, "")))
    return len(covered) > before
