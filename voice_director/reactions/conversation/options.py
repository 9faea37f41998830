"""What a field takes for an answer: its options, its grammars, its type, or what its prompts put in quotes."""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import TypeVar

from ...base import limits
from ...base.typed_text import key_of, plain, straight
from ..elements import Element, Host
from .expressions import Value

_YES = ("yes", "yeah", "yep", "sure", "okay", "ok", "all right", "of course", "certainly", "correct", "i do", "i would")
_NO = ("no", "nope", "no thanks", "no thank you", "not now", "not really", "not today", "i don't", "i do not")
_QUOTED = (r'"([^"]+)"|«([^»]+)»', r"(?<!\w)'((?:[^']|(?<=\w)'(?=\w))+)'(?!\w)()")
_TAG = re.compile(r"""\s*(?:[\w.$]+\s*=)?\s*(['"]?)([^'"=;(){}]*)\1\s*;?\s*""")
_Ways = list[tuple[str, Value]]  # each way to say something, with its tag if it has one
_Some = TypeVar("_Some", bound=Sized)


@dataclass(frozen=True)
class Option:
    """`label` is how it is read out, and `phrases` are all the ways to say it."""

    label: str
    phrases: tuple[str, ...]
    value: Value


def options_of(field: Element, prompts: Sequence[str], host: Host) -> tuple[Option, ...]:
    found = _of_type(field.attributes.get("type", ""), field)
    for child in field.children:
        if child.tag in ("option", "choice"):
            found.append(option_in(child, host))
        elif child.tag == "grammar":
            found += _of_grammar(child, host)
    found = found or _quoted(prompts)
    if not found:
        raise field.error(
            f'{field.named} has no answers; give it <option>s, a <grammar> or type="boolean", '
            "or put the answers in quotes in its prompt"
        )
    _limited([phrase for option in found for phrase in option.phrases], field)
    return tuple(found)


def option_in(element: Element, host: Host) -> Option:
    """Of an <option> or a menu's <choice>."""
    ways = _written(element.text, element) if element.text.strip() else []
    for child in element.children:
        if child.tag != "grammar":
            raise child.error(f"{child.named} cannot be in {element.named}")
        ways += [(phrase, None) for option in _of_grammar(child, host) for phrase in option.phrases]
    phrases = tuple(_tidy(text) for text, _ in ways if text.strip()) or (_tidy(element.attributes.get("value", "")),)
    if not phrases[0]:
        raise element.error(f"{element.named} has no words to say")
    return Option(phrases[0], phrases, element.attributes.get("value", phrases[0]))


def _of_type(kind: str, element: Element) -> list[Option]:
    match key_of(kind).partition("?")[0].rpartition("/")[2]:
        case "":
            return []
        case "boolean":
            return [Option("yes", _YES, True), Option("no", _NO, False)]
        case "number" | "digits":
            return [Option(str(number), (str(number),), float(number)) for number in range(100)]
    raise element.error(f'the type "{kind[:80]}" is not known; the types are boolean and number')


def _quoted(prompts: Sequence[str]) -> list[Option]:
    for pattern in _QUOTED:
        found = [_tidy("".join(groups)) for text in prompts for groups in re.findall(pattern, straight(text))]
        if phrases := [phrase for phrase in dict.fromkeys(found) if phrase]:
            return [Option(phrase, (phrase,), phrase) for phrase in phrases]
    return []


def _of_grammar(grammar: Element, host: Host) -> list[Option]:
    if key_of(grammar.attributes.get("mode", "")) == "dtmf":
        return []
    if address := grammar.attributes.get("src", "").strip():
        if key_of(address).startswith("builtin:"):
            return _of_type(address.partition(":")[2], grammar)
        grammar = host.read(address.partition("#")[0], grammar)
    rules = {key_of(each.attributes.get("id", "")): each for each in grammar.children if each.tag == "rule"}
    root = key_of(grammar.attributes.get("root", ""))
    if root and rules and root not in rules:
        raise grammar.error(f'there is no <rule> with the id "{root}"')
    if rules:
        public = [each for each in rules.values() if key_of(each.attributes.get("scope", "")) == "public"]
        ways = _Rules(rules).ways(rules[root] if root else (public or [*rules.values()])[0])
    elif grammar.children and not grammar.text.strip() and all(each.tag == "item" for each in grammar.children):
        ways = [way for item in grammar.children for way in _Rules(rules).ways(item)]
    else:
        ways = _Rules(rules).ways(grammar)
    grouped: dict[Value, list[str]] = {}
    for text, tag in ways:
        if phrase := _tidy(text):
            grouped.setdefault(phrase if tag is None else tag, []).append(phrase)
    if not grouped:
        raise grammar.error(f"{grammar.named} has no words to say")
    return [Option(min(phrases, key=len), tuple(phrases), value) for value, phrases in grouped.items()]


class _Rules:
    """The XML form of a speech grammar, written out in full."""

    def __init__(self, rules: dict[str, Element]) -> None:
        self._rules, self._depth = rules, 0
        self._known: dict[str, _Ways] = {}

    def ways(self, element: Element) -> _Ways:
        self._depth += 1
        if self._depth > limits.XAML_DEPTH:
            raise element.error("the grammar's rules refer to themselves, or are nested too deep")
        found = self._ways(element)
        self._depth -= 1
        optional = element.attributes.get("repeat", "").strip().startswith("0")
        return _limited(found + [("", None)] * optional, element)

    def _ways(self, element: Element) -> _Ways:
        match element.tag:
            case "one-of":
                return [way for item in element.children for way in self.ways(item)]
            case "tag":
                return [("", _tag(element.text, element))]
            case "example" | "meta" | "metadata":
                return [("", None)]
            case "ruleref" if "special" in element.attributes:
                return [("", None)]
            case "ruleref":
                if (name := key_of(element.attributes.get("uri", "")).removeprefix("#")) not in self._rules:
                    raise element.error(f'this grammar has no <rule> with the id "{name}"')
                if name not in self._known:
                    self._known[name] = self.ways(self._rules[name])
                return self._known[name]
            case "grammar" | "rule" | "item" | "token":
                tag = element.attributes.get("tag")
                found: _Ways = [("", None if tag is None else _tag(tag, element))]
                for part in element.content:
                    found = _then(found, _written(part, element) if isinstance(part, str) else self.ways(part), element)
                return found
        raise element.error(f"{element.named} is not a tag of a grammar; use <rule>, <one-of>, <item> and <tag>")


def _written(text: str, element: Element) -> _Ways:
    """`a | b`, with (groups), [optional words] and {tags}. It may be the one rule of a JSGF or ABNF grammar."""
    text = re.sub(r"(?is)^\s*(#(jsgf|abnf)[^;]*;\s*)?((grammar|language|mode|root) [^;]*;\s*)*", "", text)
    text = re.sub(r"(?i)^(public\s+)?(<\w+>|\$\w+)\s*=", "", text).rstrip("; \t\n")
    # Each open bracket, with its finished choices and the one under way.
    unclosed: list[tuple[str, _Ways, _Ways]] = [("", [], [("", None)])]
    for piece in re.findall(r"\{[^{}]*\}|[^|()\[\]{}]+|.", text):
        bracket, choices, current = unclosed.pop()
        if piece in "([":
            unclosed += [(bracket, choices, current), (piece, [], [("", None)])]
        elif piece == "|":
            unclosed.append((bracket, _limited(choices + current, element), [("", None)]))
        elif bracket + piece in ("()", "[]"):
            inner = choices + current + [("", None)] * (piece == "]")
            bracket, choices, current = unclosed.pop()
            unclosed.append((bracket, choices, _then(current, inner, element)))
        elif piece in ")]{}":
            raise element.error(f'the bracket "{piece}" has no partner')
        elif piece[0] != "{" and re.search(r"[<>$=]", piece):
            raise element.error("a grammar in text is one rule, as in: cafe | [the] library; write more as <rule>s")
        else:
            way = ("", _tag(piece[1:-1], element)) if piece[0] == "{" else (piece, None)
            unclosed.append((bracket, choices, _then(current, [way], element)))
    if len(unclosed) > 1:
        raise element.error(f'the bracket "{unclosed[-1][0]}" has no partner')
    return unclosed[0][1] + unclosed[0][2]


def _then(first: _Ways, second: _Ways, element: Element) -> _Ways:
    _limited(range(len(first) * len(second)), element)
    ways = [(f"{a} {b}".strip(), tag if later is None else later) for a, tag in first for b, later in second]
    if any(len(text) > limits.SPEECH_CHARACTERS for text, _ in ways):
        raise element.error(f"an answer is longer than the limit of {limits.SPEECH_CHARACTERS} characters")
    return ways


def _tag(text: str, element: Element) -> Value:
    """`cafe`, `"cafe"` and `out="cafe";` are all that word. One that passes on a rule's value says nothing new."""
    if re.search(r"=\s*rules\.|\$\$", text):
        return None
    if not (found := _TAG.fullmatch(" ".join(straight(text).split())[: limits.SPEECH_CHARACTERS])):
        raise element.error(f'a tag is one value, as in out="cafe", and no code is run; this is "{text.strip()[:80]}"')
    value = found[2].strip()
    return value if found[1] else {"true": True, "false": False}.get(value.lower(), value)


def _tidy(text: str) -> str:
    return " ".join(plain(text).split()).strip(' .,;:!?"“”')


def _limited(ways: _Some, element: Element) -> _Some:
    if len(ways) > limits.PHRASES:
        raise element.error(f"there are more than the limit of {limits.PHRASES} ways to answer")
    return ways
