"""Refuses a template that is short to write but would take too long to compile."""

from collections.abc import Mapping
from math import factorial

from hassil import expression as hassil

from ...base import limits
from .yaml_entries import Entry


def check_size(entry: Entry, template: hassil.Expression, parts: Mapping[str, hassil.Expression]) -> None:
    """Goes through it as the automaton would, counting instead of building."""
    pieces = 0

    def walk(part: hassil.Expression, begun: int, times: int, depth: int) -> tuple[int, int]:
        """From the number of words `begun`, as in "finish[ed]": that number afterwards, and the most words passed."""
        nonlocal pieces
        pieces += begun * times
        if pieces > limits.TEMPLATE_SIZE:
            raise entry.error(f"this has too many choices: the limit is {limits.TEMPLATE_SIZE}")
        if depth > 2 * limits.TEMPLATE_DEPTH + 1:  # A bracket is a choice of sequences.
            raise entry.error(f"the brackets and parts go deeper than the limit of {limits.TEMPLATE_DEPTH}")
        match part:
            case hassil.TextChunk():
                return 1 if " " in part.text else begun, len(part.text.split())
            case hassil.RuleReference() if part.rule_name in parts:
                return walk(parts[part.rule_name], begun, times, depth + 1)
            case hassil.Alternative():
                ways = [walk(item, begun, times, depth + 1) for item in part.items]
                return sum(after for after, _ in ways) or begun, max((words for _, words in ways), default=0)
            case hassil.Group():
                orders = factorial(len(part.items)) if isinstance(part, hassil.Permutation) else 1
                passed = 0
                for item in part.items:
                    begun, words = walk(item, begun, times * orders, depth + 1)
                    passed += words
                return begun, passed
        return 1, 1

    if walk(template, 1, 1, 0)[1] > limits.TEMPLATE_WORDS:
        raise entry.error(f"this is longer than the limit of {limits.TEMPLATE_WORDS} words")
