"""Phrases that stand for directions written out, and synonyms that stand for words."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ...base import limits
from ...base.errors import DirectorError
from ...direction.acts import HIM
from ...direction.tokens import fold, name_words, quote, tokens, write_number
from .chain import Expand, Phrase
from .rules import ACTORS, VERBS, Rule, Rulebook, Slots, Synonym
from .templates import check_number, check_references, template, wordings
from .yaml_entries import Entry, Source, read_entries

_SLOT = re.compile(r"\{([^{}]*)\}")
_CURLY_QUOTES = "“”„‘’"

Parse = Callable[[Sequence[str], Container[int], Expand], list[Phrase] | None]


def with_own(book: Rulebook, standard: Rulebook, own: Source | None) -> Rulebook:
    """With the language's phrases and the user's. Their rules come last, so that they take no phrase away."""
    rules = [_rule(phrase, meaning, "Phrases", book) for phrase, meaning in book.phrases]
    if own:
        # A file written for English still loads when another language is chosen.
        book = replace(book, lists={**standard.lists, **book.lists}, parts={**standard.parts, **book.parts})
    entries = read_entries(own, has_lines=True).pairs() if own else []
    check_number([each for key, value in entries for each, _ in (value.pairs() if value.is_mapping else [(key, key)])])
    for (key, value), (after, below) in pairwise(entries):
        if key.text().lower() == "synonyms" and value.is_empty and not (below.is_mapping or below.is_empty):
            raise after.error('indent each line that belongs under "synonyms:"')
    for key, value in entries:
        section = key.text().lower() if value.is_mapping or value.is_empty else ""
        if section == "synonyms":
            for word, meaning in value.pairs():
                book = _with_synonym(book, Synonym(wordings(word), tuple(name_words(_unquoted(meaning).lower())), word))
        elif section in ("phrases", "macros"):
            rules += [_rule(phrase, meaning, "Your Phrases", book) for phrase, meaning in value.pairs()]
        elif value.is_indented_mapping:
            raise key.error(f'unknown section "{key.text()}"; there are phrases, macros and synonyms')
        else:
            rules.append(_rule(key, value, "Your Phrases", book))
    return replace(book, rules=(*book.rules, *rules))


def _with_synonym(book: Rulebook, synonym: Synonym) -> Rulebook:
    def widened(known: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
        return known + synonym.forms if synonym.words in known else known

    hesitations = widened(tuple((word,) for word in book.hesitations))
    wider = replace(
        book,
        links={link: widened(known) for link, known in book.links.items()},
        openers=widened(book.openers),
        closers=widened(book.closers),
        hesitations=frozenset(words[0] for words in hesitations if len(words) == 1),
    )
    return wider if wider != book else replace(book, synonyms=(*book.synonyms, synonym))


def _unquoted(entry: Entry) -> str:
    """A word processor curls the quotes, which YAML then takes for text."""
    text = entry.text().strip()
    return text[1:-1] if text[0] in _CURLY_QUOTES and text[-1] in _CURLY_QUOTES else text


def spoken_and_typed(text: str, book: Rulebook) -> tuple[str, str]:
    """A user's template without its punctuation: with numbers in words, and as they were written."""
    typed = re.sub(r"[-,.!?“”\"]", " ", fold(text))
    spoken = re.sub(
        r"\{[^{}]*\}|<[^<>]*>|(\d{1,9})",
        lambda m: f" {' '.join(book.number_words(int(m[1]))[0])} " if m[1] else m[0],
        typed,
    )
    return spoken, typed


def _rule(phrase: Entry, meaning: Entry, group: str, book: Rulebook) -> Rule:
    means = re.sub(r"(?i) then (?=(and|then)\b)", " ", " then ".join(_unquoted(item) for item in meaning.items()))
    if len(means) > limits.LINE_CHARACTERS:
        raise meaning.error(f"this is longer than the limit of {limits.LINE_CHARACTERS} characters")
    if not means.strip():
        raise meaning.error("the phrase needs a direction to mean")
    means = _SLOT.sub(lambda slot: "{" + fold(slot[1]).rpartition(":")[2].strip() + "}", means)
    spoken, typed = spoken_and_typed(_unquoted(phrase), book)
    check_references(phrase, part := template(phrase, spoken), book)
    references = list(book.references(part))
    given, used = {reference.slot_name for reference in references}, set(_SLOT.findall(means))
    if any(book.lists[reference.list_name].free == "line" for reference in references):
        raise phrase.error('a phrase cannot pass on a line; make a synonym of "say"')
    if used - given:
        raise meaning.error(f"{{{min(used - given)}}} is not in the phrase")
    if given - used:
        raise meaning.error(f"the directions make no use of {{{min(given - used)}}}")
    parts = [part]
    if HIM in book.lists and "{actor}" in spoken:
        parts.append(template(phrase, spoken.replace("{actor}", "{him:actor}")))
    figures = (template(phrase, typed),) if typed != spoken else ()
    return Rule(object, {}, tuple(parts), figures, (), 0, False, group, "", entry=phrase, means=means)


@dataclass(frozen=True)
class _Expansion:
    phrases: tuple[Phrase, ...] = ()
    loops: bool = False
    fault: str = ""


class Macros:
    """Turns a phrase into its directions, by reading them as if they were typed."""

    def __init__(self, book: Rulebook, standard: Rulebook, parse: Parse) -> None:
        self._book, self._standard, self._parse = book, standard, parse
        self._known: dict[tuple[Rule, Slots, tuple[Rule, ...]], _Expansion] = {}

    def expand(self, rule: Rule, slots: Slots) -> tuple[Phrase, ...]:
        """There are none if the directions make no sense with these values."""
        return self._expanded(rule, slots, ()).phrases

    def fault(self, rule: Rule, slots: Slots) -> str:
        return self._expanded(rule, slots, ()).fault

    def written(self, rule: Rule, slots: Slots) -> str:
        values = rule.values(slots)
        lists = {each.slot_name: each.list_name for each in self._book.references(rule.spoken[0])}
        return _SLOT.sub(
            lambda slot: self._text(lists[slot[1]], values[slot[1]]) if slot[1] in values else "", rule.means
        )

    def _expanded(self, rule: Rule, slots: Slots, within: tuple[Rule, ...]) -> _Expansion:
        if rule in within or len(within) > limits.PHRASE_DEPTH:
            return _Expansion(loops=True)
        if (key := (rule, slots, within)) not in self._known:
            self._known[key] = self._read(self.written(rule, slots), (*within, rule))
        return self._known[key]

    def _read(self, text: str, within: tuple[Rule, ...]) -> _Expansion:
        inner: list[_Expansion] = []

        def expand(rule: Rule, slots: Slots) -> tuple[Phrase, ...]:
            inner.append(self._expanded(rule, slots, within))
            return inner[-1].phrases

        try:
            words, pauses = words_and_pauses(text, self._book.hesitations)
        except DirectorError as error:
            return _Expansion(fault=error.cause)
        if len(words) > limits.SENTENCE_WORDS:
            return _Expansion(fault=f"a phrase can mean at most {limits.SENTENCE_WORDS} words")
        phrases = self._parse(words, pauses, expand) or ()
        if len(phrases) > limits.PHRASE_DIRECTIONS:
            return _Expansion(fault=f"a phrase can give at most {limits.PHRASE_DIRECTIONS} directions")
        if not phrases and any(each.loops for each in inner):
            return _Expansion(loops=True, fault="this phrase leads back to itself, or through too many others")
        return _Expansion(tuple(phrases), fault="" if phrases else next((e.fault for e in inner if e.fault), ""))

    def _text(self, list_name: str, value: Any) -> str:
        if type(value) in (int, float):
            return write_number(value)
        if (list_name in (ACTORS, VERBS) and value != HIM) or self._book.lists[list_name].free:
            return quote(str(value))
        choices = self._standard.lists[list_name].choices if list_name in self._standard.lists else ()
        return next((choice.wording for choice in choices if choice.value == value), str(value))


def words_and_pauses(text: str, hesitations: Container[str]) -> tuple[list[str], set[int]]:
    words: list[str] = []
    pauses = set()
    for token in tokens(text):
        if token.kind in ("mark", "time", "file"):
            raise DirectorError(f'a phrase cannot mean {token.text}: it has only words, and each "here" takes a click')
        if token.kind in ("word", "number", "quote") and token.word not in hesitations:
            words.append(token.word)
        if token.kind not in ("word", "number"):
            pauses.add(len(words))
    return words, pauses
