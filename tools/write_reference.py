"""Writes docs/commands.md, the reference of all that can be said, from the grammar.

python -m tools.write_reference
"""

import re
from collections.abc import Iterator
from pathlib import Path

from hassil import expression as hassil

from voice_director.base.files import written_whole
from voice_director.direction.acts import Select
from voice_director.language.grammar.grammar import Grammar, load_grammar
from voice_director.language.grammar.rules import ACTORS, VERBS, Rule, Rulebook
from voice_director.language.phrasebook import phrasebook
from voice_director.reactions.behaviours.library import load_behaviours
from voice_director.reactions.troupe import Troupe

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"

_OPENING = """\
# Command reference

<!-- Written from grammars/en.yaml and behaviours/ by `python -m tools.write_reference`. Do not edit. -->

The same phrases work spoken, typed and in a [script](formats.md). **What Can I Say?** in the sidebar searches them,
along with [your own](own-phrases.md).

Each topic starts with examples, and then gives every form. `[a]` is optional, `a/b` and `(a b / c)` are choices, and
`{a, b}` may come in any order. Capitals are explained under [Terms](#terms). Each HERE takes one click on the floor.
"Him", "her" and "them" all mean the nearest other actor.
"""

_MEANINGS = {
    "Travel": "[Moving](acting.md#moving) and [Time](acting.md#time)",
    "Gestures": "[Live and blocked](acting.md#live-and-blocked)",
    "Mood and Attention": "[Manners](acting.md#manners) and [Faces and heads](acting.md#faces-and-heads)",
    "Props": "[Props and partners](acting.md#props-and-partners)",
    "Partner": "[Props and partners](acting.md#props-and-partners) and [Dialogue](dialogue.md)",
    "Camera": "[Shots](cameras.md#shots)",
    "Camera Moves": "[Moves](cameras.md#moves)",
    "Take": "[Takes](viewport.md#takes), [Rendering](boards.md) and [Baking](baking.md)",
    "Set and Cast": "[Speak and point](viewport.md#speak-and-point) and [Casting](own-rigs.md#casting)",
    "Behaviours": "[Behaviours](behaviours.md)",
}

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
    ACTORS: ("ACTOR", '"character one", "character two" and so on, or the [name](own-phrases.md#names) of a humanoid'),
    "thing": ("THING", "The [name](own-phrases.md#names) of an object. These can always be said: {known}"),
    VERBS: ("CLIP", "The word for [a clip of your own](own-clips.md)"),
    "noun": ("NOUN", "Any noun"),
    "line": ("LINE", "The words to speak, in double quotes if typed"),
}


def shipped_grammar() -> Grammar:
    """With the phrases of the shipped behaviours."""
    grammar = load_grammar()
    return grammar.extended(Troupe(load_behaviours(), grammar).calls)


def reference(grammar: Grammar) -> str:
    return "\n".join([_OPENING, *_topics(grammar), *_chaining(grammar.book), *_terms(grammar.book)])


def _topics(grammar: Grammar) -> Iterator[str]:
    book = grammar.book
    for group, examples in phrasebook(grammar).items():
        yield f"## {group}\n"
        yield ", ".join(f"`{example}`" for example in examples) + "\n"
        yield f"What they do: {_MEANINGS[group]}.\n"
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
        (book.links["then"], "The next direction waits for this one"),
        (book.links["and"], "Speech and gestures overlap, and anything else waits"),
        ([(word,) for word in sorted(book.hesitations)], "A filler, anywhere"),
        (book.openers, "A filler, before a direction"),
        (book.closers, "A filler, after a direction"),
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
    yield (
        '\nSpoken, seconds, metres and steps go up to 99 ("half a second" and "two and a half metres" work too), and'
        "\nframes from 0 to 2000. [Limits](limits.md) has how long and how large a take may be.\n"
    )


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
    with written_whole(PAGE) as draft:
        draft.write_text(reference(shipped_grammar()), encoding="utf-8")
