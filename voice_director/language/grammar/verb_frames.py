"""Puts the words of the Verb records into a grammar's lists and sentence frames."""

import re
from collections.abc import Iterator
from dataclasses import astuple, fields, replace

import yaml

from ...direction.tokens import QUOTED
from ...verbs.records import RECORDS, all_verbs, in_record, rests_on
from ...verbs.verb import Verb
from ...verbs.words import Words
from .rules import Choice, SlotList
from .templates import wordings
from .yaml_entries import Entry

_FORMS = tuple(field.name for field in fields(Words))
_BLANK = re.compile(r"\$([a-z]+)")


def check_words() -> None:
    for verb in all_verbs().values():
        with in_record("verb", verb.name, RECORDS):
            for form in filter(None, astuple(replace(verb.words, also=()))):
                texts = [form] if isinstance(form, str) else form
                standard, *_ = [wordings(_entry(text)) for text in texts]
                if len(standard) > 1:
                    raise _entry(texts[0]).error(f'"{texts[0]}" comes first and is the standard wording: no brackets')


def verb_list(entry: Entry) -> SlotList:
    """`{words: say, for: {kind: gesture}}` has each gesture that has such words."""
    data = entry.keyed(["words"], ["for"])
    form, choices = _form(data["words"], data["words"].text()), []
    for verb in _selected(data.get("for")):
        if texts := _texts(verb, form):
            spoken = tuple(dict.fromkeys(words for text in texts for words in wordings(_entry(text))))
            # Where the user's own phrase has taken its words, a take names it in quotes.
            typed = () if verb.teachable else ((QUOTED + verb.name,),)
            choices.append(Choice(verb.name, texts[0], spoken, typed))
    return SlotList(tuple(choices), from_records=True)


def filled_frames(rule: Entry, selection: Entry) -> Iterator[Entry]:
    """The rule for each verb selected, without the templates for which the verb has no words."""
    for verb in _selected(selection):
        filled = {
            key.text().lower(): (key.node, _filled(value, verb, key.text().lower())) for key, value in rule.pairs()
        }
        if filled["say"][1]:
            pairs = [pair for pair in filled.values() if pair[1]]
            yield Entry(yaml.MappingNode(rule.node.tag, pairs, rule.node.start_mark), rule.file)


def _selected(selection: Entry | None) -> list[Verb]:
    """Those whose fields each have the value given, or one of the values."""
    tests = selection.keyed(optional=[*(field.name for field in fields(Verb)), "rests_on"]) if selection else {}
    wanted = {field: [item.value() for item in entry.items()] for field, entry in tests.items()}
    return [verb for verb in all_verbs().values() if all(_trait(verb, field) in wanted[field] for field in wanted)]


def _trait(verb: Verb, name: str) -> object:
    return rests_on(verb) if name == "rests_on" else getattr(verb, name)


def _filled(entry: Entry, verb: Verb, key: str) -> yaml.Node | None:
    node = entry.node
    if isinstance(node, yaml.SequenceNode):
        items = [filled for item in entry.items() if (filled := _filled(item, verb, key))]
        return yaml.SequenceNode(node.tag, items, node.start_mark) if items else None
    if entry.is_mapping:
        pairs = [(name.node, _filled(value, verb, key) or value.node) for name, value in entry.pairs()]
        return yaml.MappingNode(node.tag, pairs, node.start_mark)
    blanks = {
        name: (verb.name,) if name == "name" else _texts(verb, _form(entry, name))
        for name in _BLANK.findall(node.value)
    }
    if not all(blanks.values()):
        return None
    # What is heard may be any of the words, and what is written is the first.
    words = {
        name: f"({'|'.join(each)})" if key in ("say", "typed") and each[1:] else each[0]
        for name, each in blanks.items()
    }
    text = " ".join(_BLANK.sub(lambda blank: words[blank[1]], node.value).replace("[]", "").split())
    return yaml.ScalarNode(node.tag, text.title() if key == "label" else text, node.start_mark)


def _form(entry: Entry, name: str) -> str:
    if name not in _FORMS:
        raise entry.error(f'a verb has no words called "{name}"; there are {", ".join(_FORMS)}')
    return name


def _texts(verb: Verb, form: str) -> tuple[str, ...]:
    """A particle or a preposition is never lacking, but may be blank."""
    texts = verb.words.stem or verb.words.say if form == "stem" else getattr(verb.words, form)
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _entry(text: str) -> Entry:
    return Entry(yaml.ScalarNode("tag:yaml.org,2002:str", text, yaml.Mark("", 0, 0, 0, None, 0)), RECORDS)
