"""The grammar as buttons: a form for each rule, with the parameters that its templates leave open."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, fields, replace
from functools import lru_cache
from typing import Any, Literal

from hassil import expression as hassil

from ..base.errors import DirectorError
from .grammar.grammar import Grammar
from .grammar.rules import ACTORS, Rule, Rulebook
from .grammar.wording import candidate_wordings

_MOST_BUTTONS = 6  # A longer list is chosen from in a dialog.
_SMALL_WORDS = ("a", "an", "the", "to", "with")


@dataclass(frozen=True)
class Parameter:
    """`options` pairs values with their labels. For a "noun" they are only suggestions.

    An "amount" is a number that need not be whole. Of a form's `exclusive` parameters, at most one may be given.
    """

    slot: str
    label: str
    kind: Literal["choice", "flag", "number", "amount", "noun", "line"]
    default: Any
    required: bool
    options: tuple[tuple[Any, str], ...]
    limits: tuple[float, float] | None
    source: str  # the list that fills it
    exclusive: bool = False


@dataclass(frozen=True)
class Button:
    label: str
    phrase: str


@dataclass(frozen=True, eq=False)
class Form:
    """`buttons` need no dialog. Between them they show the parameter `shown`, and leave the rest unsaid."""

    grammar: Grammar
    rule: Rule
    parameters: tuple[Parameter, ...]
    shown: Parameter | None = None
    buttons: tuple[Button, ...] = ()

    @property
    def has_dialog(self) -> bool:
        return any(parameter is not self.shown for parameter in self.parameters)

    @property
    def label(self) -> str:
        return self.rule.label or " / ".join(button.label for button in self.buttons) or _title(self.phrase({}))

    def phrase(self, values: Mapping[str, Any]) -> str:
        """The standard wording. Parameters that are not given have their defaults, or if exclusive are unsaid."""
        chosen = {each.slot: each.default for each in self.parameters if not each.exclusive} | dict(values)
        for parameter in self.parameters:
            if parameter.kind == "noun" and parameter.slot in chosen and not chosen[parameter.slot].strip():
                raise DirectorError(f"the {parameter.label.lower()} needs a name")
        act = self.rule.act(**{**self.rule.slots, **chosen})
        words = self.grammar.wording(act, marked=self.rule.marks)
        if not self.rule.marks and any(phrase.marks for phrase in self.grammar.parse_typed(words)):
            # The standard wording of "wander" has a "here", which would take a click.
            words = next(candidate_wordings(replace(self.grammar.book, rules=(self.rule,)), act, marked=False))
        return words.removesuffix(' ""')  # With no line, "say" records one.


@lru_cache(maxsize=4)
def forms(grammar: Grammar) -> tuple[Form, ...]:
    """In the rules' order. A rule that needs a value from an empty list, or cannot be spoken, has none."""
    listed = [rule for rule in grammar.book.rules if rule.wordings and rule.group and rule.spoken]
    blank = [Form(grammar, rule, tuple(_parameters(grammar.book, rule))) for rule in listed]
    found = [_with_buttons(form) for form in blank if all(p.options or p.kind != "choice" for p in form.parameters)]
    # A taught verb may have the name of one of ours.
    last = {button.phrase: button for form in found for button in form.buttons}
    return tuple(replace(form, buttons=tuple(b for b in form.buttons if last[b.phrase] is b)) for form in found)


def _with_buttons(form: Form) -> Form:
    match [parameter for parameter in form.parameters if parameter.required]:
        case []:
            return replace(form, buttons=(Button(form.label, form.phrase({})),))
        case [only] if only.kind == "choice" and (len(only.options) <= _MOST_BUTTONS or only.slot == "verb"):
            phrases = [form.phrase({only.slot: value}) for value, _ in only.options]
            return replace(form, shown=only, buttons=tuple(Button(_title(phrase), phrase) for phrase in phrases))
    return form


def _parameters(book: Rulebook, rule: Rule) -> Iterator[Parameter]:
    references = list(book.references(*rule.spoken, *rule.typed))
    exclusive = {slot for wording in rule.wordings for slot in _exclusive(book, wording)}
    for slot in sorted(fields(rule.act), key=lambda slot: slot.name in exclusive):
        names = [reference.list_name for reference in references if reference.slot_name == slot.name]
        if names and slot.name not in rule.slots:
            needed = slot.name in exclusive or all(slot.name in _needed(book, wording) for wording in rule.wordings)
            parameter = _parameter(book, slot.name, MISSING if needed else slot.default, names)
            if parameter.kind == "noun" and not parameter.required:
                continue  # "Throw the ball" only names what "throw it" would use.
            yield replace(parameter, required=False, exclusive=True) if slot.name in exclusive else parameter


def _parameter(book: Rulebook, slot: str, default: Any, names: list[str]) -> Parameter:
    lists, labels = [book.lists[name] for name in names], book.labels.get(slot, {})
    options: dict[Any, str] = {}
    for name in dict.fromkeys(names):
        choices = book.lists[name].choices
        if name == ACTORS:
            offered = [each.value for each in choices if each.spoken or each.value not in book.built_in_actors]
            options |= {actor: actor for actor in sorted(offered, key=lambda actor: actor in book.built_in_actors)}
        else:
            options |= {each.value: labels.get(each.value, _title(str(each.value))) for each in choices}
    kind: Any = "flag" if isinstance(default, bool) else "choice"
    if numbers := next((each for each in lists if each.limits), None):
        kind = "amount" if numbers.sum and not numbers.whole else "number"
    elif free := next((each.free for each in lists if each.free), None):
        kind = "noun" if free == "name" else free
    if required := default is MISSING:
        default = numbers.usual if numbers else next(iter(options), "")
    elif default not in options:
        options = {default: labels.get("unsaid", _title(str(default))), **options}
    label, limits = labels.get("name", _title(slot)), numbers.limits if numbers else None
    return Parameter(slot, label, kind, default, required, tuple(options.items()), limits, names[0])


def _exclusive(book: Rulebook, part: hassil.Expression) -> set[str]:
    """The slots of a wording's optional choice, as in "[for {seconds} seconds|{steps} steps]"."""
    match part:
        case hassil.RuleReference():
            return _exclusive(book, book.parts[part.rule_name])
        case hassil.Alternative() if part.is_optional:
            slots = {reference.slot_name for reference in book.references(part)}
            return slots if len(slots) > 1 else set()
        case hassil.Group():
            return {slot for item in part.items for slot in _exclusive(book, item)}
    return set()


def _needed(book: Rulebook, part: hassil.Expression) -> set[str]:
    """The slots without which a wording cannot be filled."""
    match part:
        case hassil.ListReference():
            return {part.slot_name}
        case hassil.RuleReference():
            return _needed(book, book.parts[part.rule_name])
        case hassil.Alternative():
            return set.intersection(*(_needed(book, item) for item in part.items))
        case hassil.Group():
            return {slot for item in part.items for slot in _needed(book, item)}
    return set()


def _title(phrase: str) -> str:
    return " ".join(word if word in _SMALL_WORDS else word[0].upper() + word[1:] for word in phrase.split())
