"""Tries out what a language or a user adds to the grammar, so that a mistake shows on loading and not in a take."""

from ...base.errors import DirectorError
from ...direction.acts import Perform, Select
from ...direction.tokens import QUOTED
from .compiled import Grammar
from .mistakes import explain
from .own_phrases import words_and_pauses
from .phrase import Phrase
from .rules import ACTORS, VERBS, Rule, Synonym
from .templates import Sample, samples


def check(grammar: Grammar) -> None:
    book = grammar.spoken_book
    for synonym in book.synonyms:
        _check_synonym(grammar, synonym)
    for rule in book.rules:
        if rule.means:
            for sample in samples(book, rule.spoken[0]):
                _check_meaning(grammar, rule, sample)
        elif not book.is_standard:
            for sample in (each for part in (*rule.spoken, *rule.typed) for each in samples(book, part)):
                _check_wording(grammar, rule, sample)


def _check_synonym(grammar: Grammar, synonym: Synonym) -> None:
    standard, meant = grammar.standard, " ".join(synonym.words)
    is_english = grammar.language == standard.language
    if synonym not in grammar.automaton.synonyms_used and (is_english or not standard.vocabulary >= set(synonym.words)):
        raise synonym.entry.error(f'no direction has the words "{meant}"; a synonym is written "your word: our word"')
    for words in synonym.forms:
        taken = standard.parse_spoken(words)
        if taken and not _is_a_name(grammar, taken) and _acts(taken) != _acts(standard.parse_spoken(synonym.words)):
            raise synonym.entry.error(f'"{" ".join(words)}" is already a direction')


def _check_meaning(grammar: Grammar, rule: Rule, sample: Sample) -> None:
    said = " ".join(sample.words)
    if not sample.words:
        raise rule.entry.error("at least one word must not be optional")
    if len(dict(sample.slots)) < len(sample.slots):
        raise rule.entry.error("two slots of one kind need two names, as in {actor} and {actor:other}")
    if not (meant := grammar.macros.expand(rule, sample.slots)):
        if not (cause := grammar.macros.fault(rule, sample.slots)):
            words, pauses = words_and_pauses(grammar.macros.written(rule, sample.slots), grammar.hesitations)
            unknown = f'"{" ".join(words)}" is not in the standard wording, which the list of phrases gives'
            cause = (explain(grammar, words, pauses) or unknown) if words else "the phrase needs a direction to mean"
        raise rule.entry.error(cause)
    if any(word.startswith(QUOTED) for word in sample.words):
        return
    if hesitation := grammar.hesitations.intersection(sample.words):
        raise rule.entry.error(f'"{min(hesitation)}" is a hesitation, and is never heard as part of a phrase')
    if grammar.chain(sample.words, ()).only_fillers() or tuple(sample.words) in sum(
        grammar.spoken_book.links.values(), ()
    ):
        raise rule.entry.error(f'"{said}" is already a filler or a link')
    heard = grammar.parse_spoken(sample.words)
    if heard and _acts(heard) != _acts(list(meant)) and not _is_a_name(grammar, heard):
        raise rule.entry.error(
            f'"{said}" already means "{grammar.standard.wording(heard[0].act, bool(heard[0].marks))}"'
        )


def _check_wording(grammar: Grammar, rule: Rule, sample: Sample) -> None:
    act, standard = rule.filled(sample.slots), grammar.standard
    try:
        text = standard.wording(act, marked=bool(rule.marks))
    except (DirectorError, TypeError, ValueError):
        values = ", ".join(f"{slot}: {value}" for slot, value in rule.values(sample.slots).items())
        raise rule.entry.error(f"English has no {rule.act.__name__} with {{{values}}}; see grammars/en.yaml") from None
    counts = {0, rule.marks} if rule.marks_optional else {rule.marks}
    for marks in counts:
        (twin,) = standard.parse_typed(standard.wording(act, marked=bool(marks)))
        if marks != twin.marks and not (twin.marks_optional and marks < twin.marks):
            raise rule.entry.error(f'"{text}" needs marks: {twin.marks}')


def _acts(phrases: list[Phrase] | None) -> list[object]:
    return [(phrase.act, phrase.marks) for phrase in phrases or ()]


def _is_a_name(grammar: Grammar, phrases: list[Phrase]) -> bool:
    """One file serves many scenes, so a name that takes its words in one of them is no mistake.

    Nor are words that may have been built in since the file was written.
    """
    book, act = grammar.book, phrases[0].act
    if any(phrase.gives_way for phrase in phrases):
        return True
    if isinstance(act, Select):
        return act.actor in {each.value for each in book.lists[ACTORS].choices} - set(book.built_in_actors)
    return isinstance(act, Perform) and any(each.value == act.verb for each in book.lists[VERBS].choices)
