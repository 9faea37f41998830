"""Fills the manual's generated blocks from the grammar, the verbs, the command's parser and the limits.

python -m tools.write_reference
"""

import argparse
import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hassil import expression as hassil

from voice_director.base import limits
from voice_director.base.files import written_whole
from voice_director.cli import command_parser
from voice_director.direction.acts import Select
from voice_director.language.grammar.grammar import Grammar, load_grammar
from voice_director.language.grammar.rules import ACTORS, VERBS, Rule, Rulebook
from voice_director.language.phrasebook import phrasebook
from voice_director.reactions.behaviours.library import load_behaviours
from voice_director.reactions.troupe import Troupe
from voice_director.verbs.records import all_verbs
from voice_director.verbs.verb import Verb

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

# The grammar's parts and lists that a reader is better off meeting by name. All others are written out in place.
_PART_TERMS = {
    "here": "HERE",
    "gait": "GAIT",
    "going": "GO",
    "backwards": "BACKWARDS",
    "how": "HOW",
    "extent": "LENGTH",
    "timed": "TIME",
    "until": "UNTIL",
    "deadline": "DEADLINE",
    "arrival": "ARRIVAL",
    "them": "HIM",
    "whom": "HIM",
    "it": "IT",
    "cam": "CAM",
    "cut_to": "CUT-TO",
    "of": "ON-ACTOR",
}
_LIST_TERMS = {
    "pace": "PACE",
    "manner": "MANNER",
    "opening_manner": "MANNERLY",
    "size": "SIZE",
    "close_up": "CLOSE-UP",
}
# What the scene or the director supplies.
_OPEN_TERMS = {
    ACTORS: ("ACTOR", '"character one", "character two" and so on, or the name of a humanoid'),
    "thing": ("THING", "The name of an object. These can always be said: {known}"),
    VERBS: ("CLIP", "The word for [a clip of your own](../guide/your-own.md#teach-a-clip)"),
    "noun": ("NOUN", "Any noun"),
    "line": ("LINE", "The words to speak, in double quotes if typed"),
}


def shipped_grammar() -> Grammar:
    """With the phrases of the shipped behaviours."""
    grammar = load_grammar()
    return grammar.extended(Troupe(load_behaviours(), grammar).calls)


def filled(page: str) -> str:
    """A page's text, with its generated blocks written afresh."""
    writers = {"phrases": _phrases, "verbs": _verbs, "commands": _commands, "limits": _limits}
    return _BLOCK.sub(lambda block: block[1] + "\n".join(["", *writers[block[2]](), block[3]]), page)


def _table(*headings: str, rows: Iterable[Iterable[str]]) -> Iterator[str]:
    yield f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}"
    yield from ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)
    yield ""


def _verbs() -> Iterator[str]:
    def traits(verb: Verb) -> tuple[str, ...]:
        starts = "any" if verb.kind == "posture" else ", ".join(verb.starts_in)
        return verb.kind, starts, " or ".join(verb.ends_in) or "the same"

    alike: dict[tuple[str, ...], list[str]] = {}
    for verb in all_verbs().values():
        alike.setdefault(traits(verb), []).append(verb.name)
    rows = [(", ".join(names), *shared) for shared, names in alike.items()]
    yield from _table("Verbs", "Kind", "Posture before", "Posture after", rows=rows)


def _commands() -> Iterator[str]:
    (commands,) = (each for each in command_parser()._actions if isinstance(each, argparse._SubParsersAction))
    usages, takers = [], dict[tuple[str, str], list[str]]()
    for name, command in commands.choices.items():
        inputs = [action for action in command._actions if not action.option_strings]
        usages.append((f"`{' '.join([name, *map(_value, inputs)])}`", command.description))
        for action in command._actions:
            if action.option_strings and action.dest != "help":
                usage = f"{action.option_strings[0]} {_value(action)}".strip()
                default = f" (default: {action.default})" if action.choices else ""
                takers.setdefault((f"`{usage}`", action.help + default), []).append(name)
    yield from _table("Command", "Does", rows=usages)
    rows = [(usage, ", ".join(names), meaning) for (usage, meaning), names in takers.items()]
    yield from _table("Option", "For", "Meaning", rows=rows)


def _value(action: argparse.Action) -> str:
    value = "|".join(action.choices) if action.choices else str(action.metavar or "")
    return f"[{value}]" if action.nargs == "?" else f"{value}..." if action.nargs == "+" else value


def _limits() -> Iterator[str]:
    """Each run of constants is headed by a comment, and each constant ends in one."""
    rows = []
    for heading, lines in re.findall(r"^# (.*)\n((?:\w.*\n)+)", inspect.getsource(limits), re.MULTILINE):
        stated = []
        for name, meaning in re.findall(r"^(\w+) = .*  # (.*)", lines, re.MULTILINE):
            value = getattr(limits, name)
            stated.append(f"{value / 1e6:g} MB {meaning}" if name.endswith("BYTES") else f"{value:,} {meaning}")
        rows.append((heading, "; ".join(stated)))
    yield from _table("What", "At most", rows=rows)


def _phrases() -> list[str]:
    grammar = shipped_grammar()
    return [*_topics(grammar), *_chaining(grammar.book), *_terms(grammar.book)]


def _topics(grammar: Grammar) -> Iterator[str]:
    book = grammar.book
    for group, examples in phrasebook(grammar).items():
        yield f"## {group}\n"
        yield ", ".join(f"`{example}`" for example in examples) + "\n"
        yield from (f"- {form}" for rule in book.rules if rule.group == group for form in _forms(book, rule))
        yield ""


def _forms(book: Rulebook, rule: Rule) -> Iterator[str]:
    clicks = " (two clicks)" if rule.marks == 2 else " (the click is optional)" if rule.marks_optional else ""
    note = " (selects who is directed)" if rule.act is Select else clicks
    for template in rule.spoken:
        yield from (form + note for form in _ways(book, template))
    for template in rule.typed:
        yield from (f"{form} (typed only)" for form in _ways(book, template))


def _chaining(book: Rulebook) -> Iterator[str]:
    yield "## Links and fillers\n"
    yield 'Fillers mean nothing, and alone they are no direction: "all right" and "right now" are never a turn.\n'
    yield "| Words | Use |\n|---|---|"
    for phrases, use in (
        (book.links["then"], "The actor's next direction waits for this one"),
        (book.links["and"], "Speech and gestures overlap, and anything else waits"),
        ([(word,) for word in sorted(book.hesitations)], "A filler, anywhere"),
        (book.openers, "A filler, before a direction"),
        (book.closers, "A filler, after a direction"),
        (book.asides, "A filler beside another direction, unless it is linked or steers a walk"),
    ):
        yield f"| {', '.join(sorted(' '.join(words) for words in phrases))} | {use} |"
    yield ""


def _terms(book: Rulebook) -> Iterator[str]:
    terms = {term: _ways(book, book.parts[name]) for name, term in _PART_TERMS.items()}
    terms |= {term: _choices(book, name) for name, term in _LIST_TERMS.items()}
    known = ", ".join(choice.wording for choice in book.lists["thing"].choices)
    terms |= {term: [meaning.format(known=known)] for term, meaning in _OPEN_TERMS.values()}
    terms["N"] = ['A number: see below. 120 is "a hundred and twenty", "one hundred twenty" or "one twenty"']
    yield "## Terms\n\n| Term | Stands for |\n|---|---|"
    yield from (f"| {term} | {'; '.join(ways)} |" for term, ways in sorted(terms.items()))
    yield "\n| N, for | Typed |\n|---|---|"
    for name, values in book.lists.items():
        if values.limits:
            yield f"| {name} | {values.limits[0]:,} to {values.limits[1]:,} |"
    yield ""


def _ways(book: Rulebook, part: hassil.Expression) -> list[str]:
    """One text for each way of saying it, which is several only if the whole is a choice."""
    match part:
        case hassil.TextChunk():
            return [part.text]
        case hassil.RuleReference(rule_name=name):
            if name not in _PART_TERMS:
                return _ways(book, book.parts[name])
            return [f"[{_PART_TERMS[name]}]" if _may_be_unsaid(book, part) else _PART_TERMS[name]]
        case hassil.ListReference(list_name=name):
            if name in _OPEN_TERMS:
                return [_OPEN_TERMS[name][0]]
            return [_LIST_TERMS[name]] if name in _LIST_TERMS else _choices(book, name)
        case hassil.Alternative():
            ways = [way for item in part.items for way in _ways(book, item) if way.strip()]
            return [f"[{_either(ways)}]"] if part.is_optional else ways
        case hassil.Permutation():
            return ["{" + ", ".join(_either(_ways(book, item)) for item in part.items) + "}"]
        case hassil.Group():
            items = [ways for item in part.items if (ways := _ways(book, item)) != [""]]
            if len(said := [ways for ways in items if "".join(ways).strip()]) == 1:
                return [way.strip() for way in said[0]]
            return [re.sub(" +", " ", "".join(map(_bracketed, items))).strip()]
    raise TypeError(part)


def _may_be_unsaid(book: Rulebook, part: hassil.Expression) -> bool:
    match part:
        case hassil.TextChunk():
            return not part.text.strip()
        case hassil.RuleReference(rule_name=name):
            return _may_be_unsaid(book, book.parts[name])
        case hassil.Alternative():
            return any(_may_be_unsaid(book, item) for item in part.items)
        case hassil.Group():
            return all(_may_be_unsaid(book, item) for item in part.items)
    return False


def _choices(book: Rulebook, name: str) -> list[str]:
    values = book.lists[name]
    return ["N"] if values.limits else [" ".join(words) for choice in values.choices for words in choice.spoken]


def _either(ways: list[str]) -> str:
    ways = list(dict.fromkeys(way.strip() for way in ways))
    ways = [f"{way}[s]" if f"{way}s" in ways else way for way in ways if not (way[-1:] == "s" and way[:-1] in ways)]
    return (" / " if any(" " in way for way in ways) else "/").join(ways)


def _bracketed(ways: list[str]) -> str:
    if len(ways) == 1:
        return ways[0]
    return f"({_either(ways)})" if " " in _either(ways) else _either(ways)


if __name__ == "__main__":
    for path in REFERENCE.glob("*.md"):
        with written_whole(path) as draft:
            draft.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
