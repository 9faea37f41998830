"""Reads a language's grammar file. Every mistake in one names its line."""

import re
from collections.abc import Iterator
from dataclasses import MISSING, fields, replace
from functools import lru_cache
from typing import Any, get_args

from hassil import Expression
from hassil.numbers import get_rbnf_engine

from ...base import limits
from ...base.files import GRAMMARS, read_text
from ...direction.acts import Act, Called, Link
from ...direction.tokens import QUOTED, fold
from .rules import ACTORS, THINGS, VERBS, Choice, Rule, Rulebook, SlotList, sentences
from .templates import check_number, check_references, samples, template, wordings
from .verb_frames import check_words, filled_frames, verb_list
from .yaml_entries import Entry, Source, read_entries

ENGLISH = GRAMMARS / "en.yaml"

_ACTS = {act.__name__.lower(): act for act in get_args(Act) if act is not Called}
_SECTIONS = (
    *("rules", "phrases", "links", "fillers", "cast", "lists", "parts"),
    *("number_forms", "abbreviations", "spelling", "labels"),
)
_RULE_KEYS = ("slots", "typed", "wording", "marks", "marks_optional", "examples", "group", "label", "for", "gives_way")
_MOST_REPEATS = 3  # of *, + and {} in a regular expression, whose time goes by that power of the text's length


@lru_cache(maxsize=8)
def read_rulebook(source: Source) -> Rulebook:
    """English with wordings of its own stands alone. Any other file leaves them to the English that we ship."""
    top = read_entries(source)
    data = top.keyed(["language"], _SECTIONS)
    pairs = {name: data[name].pairs() if name in data else [] for name in ("parts", "lists", "labels", "phrases")}
    rules = data["rules"].items() if "rules" in data else []
    if not rules and not pairs["phrases"]:
        raise top.error("a grammar needs rules or phrases")
    check_number([*rules, *(phrase for phrase, _ in pairs["phrases"])])
    check_number([name for name, _ in (*pairs["parts"], *pairs["lists"])])
    book = _with_words(data)
    alone = book.language == "en" and any("wording" in rule.keyed(["act", "say"], _RULE_KEYS) for rule in rules)
    english = None if alone else read_rulebook(Source(ENGLISH, read_text(ENGLISH)))
    if alone and not ("cast" in data and book.links.keys() == {"then", "and"}):
        raise top.error("a grammar with wordings of its own needs a cast and both links")

    check_words()
    cast = tuple(_cast(data.get("cast"), book, english))
    lists = {THINGS: SlotList(free="name"), "line": SlotList(free="line")}
    for name, entry in pairs["lists"]:
        lists[name.text()] = _slot_list(entry, book)
        if sum(len(each.choices) for each in lists.values()) > limits.TEMPLATE_SIZE:
            raise name.error(f"the lists have more than the limit of {limits.TEMPLATE_SIZE} values between them")
    book = replace(
        book,
        is_standard=alone,
        lists=lists | {ACTORS: SlotList(cast), VERBS: SlotList()},
        parts={name.text(): template(entry) for name, entry in pairs["parts"]},
        built_in_actors=tuple(member.value for member in cast),
        labels={slot.text(): {k.text(): v.text() for k, v in entry.pairs()} for slot, entry in pairs["labels"]},
        phrases=tuple(pairs["phrases"]),
    )
    for name, entry in pairs["parts"]:
        check_references(entry, book.parts[name.text()], book, name.text())
    for name, entry in pairs["lists"]:
        _check_sum(entry, book.lists[name.text()], book)
    return replace(book, rules=tuple(_rules(rules, book)))


def _with_words(data: dict[str, Entry]) -> Rulebook:
    """A book with no rules yet, which can spell numbers."""
    language = data["language"].text().strip()
    language = language.lower() if language.isalpha() else language
    try:
        get_rbnf_engine(language).format_number(1)
    except Exception:  # unicode-rbnf has no one kind of error for a language that it lacks.
        raise data["language"].error(f'there are no number words for "{language}"; give a code such as de') from None
    said = data["links"].keyed(optional=["then", "and"]) if "links" in data else {}
    fillers = (
        data["fillers"].keyed(optional=["hesitations", "openers", "closers", "asides", "adverbs"])
        if "fillers" in data
        else {}
    )
    has_adverbs = "adverbs" in fillers and bool(fillers.pop("adverbs").value())
    words = {kind: wordings(entry) for kind, entry in fillers.items()}
    if any(len(each) > 1 for each in words.get("hesitations", ())):
        raise fillers["hesitations"].error("a hesitation is one word")
    abbreviations = data["abbreviations"].pairs() if "abbreviations" in data else []
    links: tuple[Link, ...] = ("then", "and")
    for _, form in data["number_forms"].pairs() if "number_forms" in data else ():
        wordings(form)
    return Rulebook(
        language=language,
        links={link: wordings(said[link]) for link in links if link in said},
        number_forms=_replacements(data.get("number_forms")),
        spelling=_replacements(data.get("spelling")),
        hesitations=frozenset(word for (word,) in words.get("hesitations", ())),
        openers=words.get("openers", ()),
        closers=words.get("closers", ()),
        asides=words.get("asides", ()),
        has_adverbs=has_adverbs,
        abbreviations={fold(short.text()): fold(word.text()) for short, word in abbreviations},
    )


def _replacements(entry: Entry | None) -> dict[str, str]:
    found = {}
    for pattern, replacement in entry.pairs() if entry else ():
        if re.search(r"\)[*+{]", pattern.text()) or len(re.findall(r"[*+{]", pattern.text())) > _MOST_REPEATS:
            raise pattern.error(f"a pattern can repeat up to {_MOST_REPEATS} single letters or classes, and no group")
        try:
            re.sub(pattern.text(), replacement.text(), "")
        except (re.error, IndexError, OverflowError, RecursionError) as error:
            raise pattern.error(f"this is not a regular expression and its replacement: {error}") from None
        found[pattern.text()] = replacement.text()
    return found


def _rules(entries: list[Entry], book: Rulebook) -> Iterator[Rule]:
    group = "Directions"
    for entry in entries:
        data = entry.keyed(["act", "say"], _RULE_KEYS)
        group = data["group"].text() if "group" in data else group
        for each in filled_frames(entry, data["for"]) if "for" in data else [entry]:
            rule = _rule(each, each.keyed(["act", "say"], _RULE_KEYS), group, book)
            listed = (book.lists[found.list_name] for found in book.references(*rule.spoken))
            yield replace(rule, from_records="for" in data or any(values.from_records for values in listed))


def _rule(entry: Entry, data: dict[str, Entry], group: str, book: Rulebook) -> Rule:
    if (act := _ACTS.get(data["act"].text().lower())) is None:
        raise data["act"].error(
            f"there is no act {data['act'].text()}; there are {', '.join(each.__name__ for each in _ACTS.values())}"
        )
    slots = _slots(data.get("slots"))
    known = [slot.name for slot in fields(act)]
    needed = {slot.name for slot in fields(act) if slot.default is MISSING} - slots.keys()

    def check(where: Entry, names: set[str]) -> None:
        if unknown := sorted(names.difference(known)):
            raise where.error(f"{act.__name__} has no slot {unknown[0]}; it has {', '.join(known) or 'none'}")

    def templates(key: str) -> Iterator[Expression]:
        for item in data[key].items() if key in data else ():
            check_references(item, part := template(item), book)
            check(item, {reference.slot_name for reference in book.references(part)})
            for sample in samples(book, part) if key != "wording" else ():
                check(item, filled := {slot for slot, _ in sample.slots})
                if not sample.words:
                    raise item.error("at least one word must not be optional")
                if needed - filled:
                    raise item.error(
                        f'{act.__name__} needs its slot {min(needed - filled)} in "{" ".join(sample.words)}"'
                    )
            yield part

    check(data.get("slots", entry), set(slots))
    return Rule(
        act,
        slots,
        spoken=tuple(templates("say")),
        typed=tuple(templates("typed")),
        wordings=tuple(templates("wording")) if book.is_standard else (),
        marks=data["marks"].whole(0, 2) if "marks" in data else 0,
        is_fallback="gives_way" in data and data["gives_way"].flag(),
        marks_optional="marks_optional" in data and data["marks_optional"].flag(),
        group=group,
        label=data["label"].text() if "label" in data else "",
        examples=tuple(item.text() for item in data["examples"].items()) if "examples" in data else (),
        entry=entry,
    )


def _slots(entry: Entry | None) -> dict[str, Any]:
    return {slot.text().lower(): value.value() for slot, value in entry.pairs()} if entry else {}


def _slot_list(entry: Entry, book: Rulebook) -> SlotList:
    if not entry.is_mapping:
        return SlotList(tuple(map(_choice, entry.items())))
    keys = {key.text().lower() for key, _ in entry.pairs()}
    if "words" in keys:
        return verb_list(entry)
    if "free" in keys:
        data = entry.keyed(["free"], ["known", "stops"])
        if (free := data["free"].text()) not in ("name", "line"):
            raise data["free"].error("free text is a name or a line")
        known = tuple(map(_choice, data["known"].items())) if "known" in data else ()
        stops = frozenset(data["stops"].text().split() if "stops" in data else ())
        return SlotList(known, free="name" if free == "name" else "line", stops=stops)
    if "count" in keys:
        data = entry.keyed(["count", "to"], ["by", "times"])
        by, times = (data[key].whole(1, 10**6) if key in data else 1 for key in ("by", "times"))
        first = data["count"].whole(0, 10**6)
        counted = range(first, data["to"].whole(first, first + by * limits.LIST_NUMBERS) + 1, by)
        return SlotList(tuple(Choice(n * times, str(n), book.number_words(n)) for n in counted))
    data = entry.keyed(["from", "to"], ["whole", "usual", "sum"])
    low, high = data["from"].number(), data["to"].number()
    usual = data["usual"].whole(0, 10**6) if "usual" in data else max(int(low), 1)
    numbers = SlotList(limits=(low, high), whole="whole" in data and data["whole"].flag(), usual=usual)
    if "sum" in data:
        return replace(numbers, sum=template(data["sum"]))
    first = data["from"].whole(0, 10**6)
    each = range(first, data["to"].whole(first, first + limits.LIST_NUMBERS) + 1)
    return replace(numbers, choices=tuple(Choice(n, str(n), book.number_words(n)) for n in each))


def _check_sum(entry: Entry, values: SlotList, book: Rulebook) -> None:
    if values.sum:
        check_references(entry, values.sum, book)
        for reference in book.references(values.sum):
            piece = book.lists[reference.list_name]
            if not piece.choices or any(type(choice.value) not in (int, float) for choice in piece.choices):
                raise entry.error(f'a sum is made of lists of numbers, which "{reference.list_name}" is not')
        if not all(sample.slots for sample in samples(book, values.sum)):
            raise entry.error("a sum needs at least one number")


def _choice(item: Entry) -> Choice:
    if not item.is_mapping:
        return Choice(item.text(), " ".join(wordings(item)[0]), wordings(item))
    data = item.keyed(["in", "out"], ["also"])
    spoken = wordings(data["in"])
    return Choice(data["out"].value(), " ".join(spoken[0]), spoken, also=tuple(_slots(data.get("also")).items()))


def _cast(entry: Entry | None, book: Rulebook, english: Rulebook | None) -> Iterator[Choice]:
    names = list(english.built_in_actors) if english else []
    if entry is None:
        yield from (Choice(name, "", (), ((QUOTED + name,),)) for name in names)
        return
    data = (
        entry.keyed(["say"], ["name", "spoken", "typed"])
        if english
        else entry.keyed(["say", "name", "spoken", "typed"])
    )
    say, spoken = data["say"].text(), data["spoken"].whole(0, 100) if "spoken" in data else 20
    if "{number}" not in say or re.search("[{<]", say.replace("{number}", "")):
        raise data["say"].error("the cast is called by plain words and {number}")
    template(data["say"])
    for number in range(1, len(names) + 1 if english else data["typed"].whole(1, 100) + 1):
        forms = [" ".join(words) for words in book.number_words(number)[: None if english else 1]]
        said = tuple(words for form in forms for words in sentences(say.replace("{number}", form)))
        name = names[number - 1] if english else data["name"].text().replace("{number}", forms[0].title())
        typed = (*said, *sentences(say.replace("{number}", str(number))), (QUOTED + name,))
        yield Choice(name, " ".join(said[0]), said if number <= spoken else (), typed)
