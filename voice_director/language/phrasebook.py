"""What can be said, as examples for a person to read and to search."""

from functools import lru_cache

from hassil import expression as hassil

from ..direction.acts import Say
from ..direction.tokens import fold
from .button_forms import forms
from .grammar.grammar import Grammar
from .grammar.rules import Rulebook

_LINE = "…"
_CAST_SHOWN = 2


@lru_cache(maxsize=8)
def phrasebook(grammar: Grammar, search: str = "") -> dict[str, list[str]]:
    """Phrases by group: the plainest of each rule, or else all those whose words begin with the words sought."""
    sought = fold(search).split()
    found: dict[str, list[str]] = {}
    for group, phrase, plainest in _examples(grammar):
        words = fold(f"{group} {phrase}").split()
        if all(any(word.startswith(start) for word in words) for start in sought) if sought else plainest:
            found.setdefault(group, []).append(phrase)
    return found


@lru_cache(maxsize=4)
def _examples(grammar: Grammar) -> list[tuple[str, str, bool]]:
    found: dict[str, tuple[str, str, bool]] = {}
    book, buttons = grammar.spoken_book, {form.rule: form.buttons for form in forms(grammar)}
    for rule in (each for each in book.rules if each.group):
        varied = [book.respelt(" ".join(text.split())) for part in rule.spoken for text in _variations(book, part)]
        plain = [*(button.phrase for button in buttons.get(rule, ())), *rule.examples] or varied[:1]
        shown: set[str] = set()
        for phrase in plain + varied:
            is_news = phrase in plain or not shown.issuperset(phrase.split())
            if is_news and _can_be_said(grammar, phrase):
                shown.update(phrase.split())
                found.setdefault(phrase, (rule.group, phrase, phrase in plain))
    return list(found.values())


def _can_be_said(grammar: Grammar, phrase: str) -> bool:
    """The dots stand for a line, but also for a list that is empty."""
    said = grammar.parse_spoken(phrase.removesuffix(_LINE).split())
    return bool(said and (isinstance(said[-1].act, Say) or not phrase.endswith(_LINE)))


def _variations(book: Rulebook, part: hassil.Expression) -> list[str]:
    """The shortest way to say it, and then others that differ from that in one place. Every word is in one of them."""
    match part:
        case hassil.TextChunk():
            return [part.text]
        case hassil.RuleReference():
            return _variations(book, book.parts[part.rule_name])
        case hassil.ListReference():
            values = book.lists[part.list_name]
            unshown = book.built_in_actors[_CAST_SHOWN:]
            choices = [c for c in values.choices if c.value not in unshown]
            if values.usual is not None:
                return [" ".join(book.number_words(values.usual)[0])]
            return [" ".join(words) for choice in choices for words in choice.spoken] or [_LINE]
        case hassil.Alternative():
            return sorted((text for item in part.items for text in _variations(book, item)), key=bool)
        case hassil.Group():
            each = [_variations(book, item) for item in part.items]
            first = [texts[0] for texts in each]
            others = [[*first[:n], text, *first[n + 1 :]] for n, texts in enumerate(each) for text in texts[1:]]
            return ["".join(texts) for texts in (first, *others)]
    return []
