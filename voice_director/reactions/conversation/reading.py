"""Reads one <xaml-v> element, refusing whatever could not be played."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of
from ...language.grammar.grammar import Grammar
from ..elements import Element, Host
from .expressions import Expression, constant, name_in, read_expression
from .forms import (
    Assign,
    Body,
    Clear,
    Document,
    Exit,
    Filled,
    Form,
    Go,
    Handler,
    If,
    Item,
    Play,
    Question,
    Reprompt,
    Scope,
    Statement,
)
from .matching import Listening
from .options import Option, option_in, options_of
from .prompts import IN_SPEECH, Prompt, count_of, parts_of, seconds_in, truth_in

EVENTS = ("noinput", "nomatch")
_IGNORED = ("meta", "metadata", "log")
_OF_ANY_SCOPE = (*EVENTS, "catch", "help", "error", "var", "property", *_IGNORED)
_STATEMENTS = ("prompt", "animation", "if", "var", "assign", "clear", "goto", "submit", "exit", "reprompt")
_NEWEST = 2  # VoiceXML's own 2.0 and 2.1 are read as XAML-V 1.0 is.


class Reader:
    """Beside the `document`, it lists what must be checked against other files."""

    def __init__(self, root: Element, host: Host, grammar: Grammar) -> None:
        self._host, self._grammar, self._unnamed = host, grammar, 0
        self.declared: set[str] = set()
        self.used: list[tuple[str, Element]] = []
        self.prompts: list[Prompt] = []
        self.animations: list[tuple[Element, ...]] = []
        self.jumps: list[Go] = []
        self.files: dict[Path, Element] = {}
        version = re.match(r"\s*(\d{1,9})", root.attributes.get("version", ""))
        if version and int(version[1]) > (newest := _NEWEST if root.tag == "vxml" else 1):
            raise root.error(f"this is version {version[1]}, newer than version {newest}; update Voice Director")
        self.document = self._document(root)

    def _document(self, root: Element) -> Document:
        scope, rest = self._scope(root)
        forms: list[Form] = []
        for is_form, parts in groupby(rest, lambda part: isinstance(part, Element) and part.tag in ("form", "menu")):
            loose = replace(root, content=tuple(parts), attributes={})
            for element in loose.children if is_form else [loose] * bool(loose.children or loose.text.strip()):
                form = self._menu(element) if element.tag == "menu" else self._form(element)
                if form.id and any(form.id == other.id for other in forms):
                    raise element.error(f'two forms have the id "{form.id}"')
                if len(forms) == limits.FORM_ITEMS:
                    raise element.error(f"there are more than the limit of {limits.FORM_ITEMS} forms")
                forms.append(form)
        if not forms:
            raise root.error(f"{root.named} has no <form>")
        return Document(tuple(forms), scope)

    def _scope(self, parent: Element) -> tuple[Scope, list[Element | str]]:
        """With the rest of its content."""
        scope, rest = Scope(), list[Element | str]()
        for part in parent.content:
            if isinstance(part, str) or part.tag not in _OF_ANY_SCOPE:
                rest.append(part)
            elif part.tag == "var":
                scope.variables.append(self._assign(part))
            elif part.tag == "property":
                name, value = (part.attributes.get(key, "") for key in ("name", "value"))
                scope.timeout = seconds_in(value, part) if key_of(name) == "timeout" else scope.timeout
                scope.barge_in = truth_in(value, part) if key_of(name) == "bargein" else scope.barge_in
            elif part.tag not in _IGNORED:
                events = _listed(part.attributes.get("event", "")) or EVENTS if part.tag == "catch" else (part.tag,)
                scope.handlers.append(Handler(events, count_of(part), self._optional(part, "cond"), self._body(part)))
        return scope, rest

    def _form(self, form: Element) -> Form:
        scope, rest = self._scope(form)
        items: list[Item] = []
        filled: list[Element] = []
        first_jump = len(self.jumps)
        for part in self._gathered(rest, form):
            if part.tag == "filled":
                filled.append(part)
            elif part.tag == "field":
                items.append(self._field(part))
            elif part.tag == "block":
                items.append(self._item(part, self._body(part)))
            elif part.tag == "animation":
                items.append(self._item(part, (Play(self._animation([part]), awaited=False),)))
            elif part.tag in _STATEMENTS:
                items.append(self._item(replace(part, attributes={}), (self._statement(part, form),)))
            else:
                raise _misplaced(part, form, ("form", "block", "field", "filled", "animation", *EVENTS))
            if len(items) > limits.FORM_ITEMS:
                raise part.error(f"this form has more than the limit of {limits.FORM_ITEMS} items")
            if len({item.name for item in items}) < len(items):
                raise part.error(f'two items of this form have the name "{items[-1].name}"')
        read = Form(key_of(form.attributes.get("id", "")), tuple(items), (), scope)
        read = replace(read, filled=tuple(self._filled(each, read) for each in filled))
        for jump in self.jumps[first_jump:]:
            if jump.item and all(jump.item != item.name for item in items):
                raise jump.element.error(f'this form has no field or block called "{jump.item}"')
        return read

    def _filled(self, element: Element, form: Form) -> Filled:
        names = self._names(element) or form.fields
        if unknown := set(names).difference(form.fields):
            raise element.error(f'this form has no field called "{min(unknown)}"')
        return Filled(names, key_of(element.attributes.get("mode", "")) == "any", self._body(element))

    def _menu(self, menu: Element) -> Form:
        """A form of one field, whose every answer goes somewhere."""
        choices = [each for each in menu.children if each.tag == "choice"]
        options = [replace(option_in(each, self._host), value=float(n)) for n, each in enumerate(choices)]
        item = self._field(menu, options)

        def chosen(number: int) -> Expression:
            return Expression(lambda values: values.get(item.name) == number)

        body = (If(tuple((chosen(n), (self._go(each),)) for n, each in enumerate(choices))),)
        return Form(key_of(menu.attributes.get("id", "")), (replace(item, body=body),), (), Scope())

    def _field(self, field: Element, options: Sequence[Option] = ()) -> Item:
        scope, rest = self._scope(field)
        parts = list(self._gathered(rest, field))
        allowed = ("prompt", "animation", "filled", "grammar", "choice" if options else "option")
        if stray := next((part for part in parts if part.tag not in allowed), None):
            raise _misplaced(stray, field, (*allowed, *EVENTS))
        prompts = tuple(self._prompt(part) for part in parts if part.tag == "prompt")
        options = options or options_of(field, [prompt.text({}) for prompt in prompts], self._host)
        animation = self._animation([part for part in parts if part.tag == "animation"])
        question = Question(Listening(options, self._grammar, field), prompts, animation, scope)
        body = tuple(statement for part in parts if part.tag == "filled" for statement in self._body(part))
        return replace(self._item(field, body), question=question)

    def _item(self, element: Element, body: Body) -> Item:
        self._unnamed += 1
        name = name_in(element.attributes["name"], element) if "name" in element.attributes else f"#{self._unnamed}"
        self.declared.add(name)
        return Item(name, element, body, self._optional(element, "cond"), self._optional(element, "expr"))

    def _gathered(self, content: Sequence[Element | str], parent: Element) -> Iterator[Element]:
        """Each run of bare text and values as the prompt that it stands for."""
        for is_speech, run in groupby(content, lambda part: isinstance(part, str) or part.tag in IN_SPEECH):
            whole = Element("prompt", {}, tuple(run), parent.file, parent.line)
            if not is_speech:
                yield from (each for each in whole.children if each.tag not in _IGNORED)
            elif whole.children or whole.text.strip():
                yield whole

    def _body(self, parent: Element) -> Body:
        return tuple(self._statement(part, parent) for part in self._gathered(parent.content, parent))

    def _statement(self, element: Element, parent: Element) -> Statement:
        match element.tag:
            case "prompt":
                return self._prompt(element)
            case "animation":
                return Play(self._animation([element]))
            case "if":
                return self._if(element)
            case "var" | "assign":
                return self._assign(element)
            case "clear":
                return Clear(self._names(element))
            case "goto" | "submit":
                return self._go(element)
            case "exit" | "disconnect":
                return Exit()
            case "reprompt":
                return Reprompt()
        raise _misplaced(element, parent, _STATEMENTS)

    def _prompt(self, element: Element) -> Prompt:
        along = [each for each in element.children if each.tag == "animation"]
        words = [part for part in element.content if part not in along]
        timeout, barge_in = element.attributes.get("timeout"), element.attributes.get("bargein")
        prompt = Prompt(
            tuple(parts_of(words, lambda value: self._expression(value, "expr"))),
            element,
            self._optional(element, "cond"),
            count_of(element),
            None if timeout is None else seconds_in(timeout, element),
            None if barge_in is None else truth_in(barge_in, element),
            self._animation(along),
        )
        self.prompts.append(prompt)
        return prompt

    def _animation(self, elements: Sequence[Element]) -> tuple[Element, ...]:
        items: list[Element] = []
        for element in elements:
            if element.text.strip():
                items.append(replace(element, tag="animhigh", attributes={}))
            elif "src" in element.attributes:
                items.append(replace(element, tag="animimport"))
            else:
                items += element.children
        self.animations += [tuple(items)] * bool(items)
        return tuple(items)

    def _if(self, element: Element) -> If:
        """<elseif/> and <else/> part the content, as VoiceXML has it, or else hold their own."""
        branches: list[tuple[Element, list[Element | str]]] = [(element, [])]
        for part in element.content:
            if isinstance(part, Element) and part.tag in ("elseif", "else"):
                if branches[-1][0].tag == "else":
                    raise part.error(f"{part.named} cannot come after <else>")
                branches.append((part, list(part.content)))
            else:
                branches[-1][1].append(part)
        return If(
            tuple(
                (
                    constant(True) if head.tag == "else" else self._expression(head, "cond"),
                    self._body(replace(head, content=tuple(content))),
                )
                for head, content in branches
            )
        )

    def _assign(self, element: Element) -> Assign:
        self.declared.add(name := name_in(element.attributes.get("name", ""), element))
        return Assign(name, (self._optional if element.tag == "var" else self._expression)(element, "expr"))

    def _go(self, element: Element) -> Go:
        names = self._names(element) if element.tag == "submit" else None
        if item := element.attributes.get("nextitem"):
            jump = Go(element, item=name_in(item, element))
        elif address := element.attributes.get("next", "").strip():
            address, _, form = address.partition("#")
            root = self._host.read(address, element) if address else None
            if root:
                self.files[root.file.resolve()] = root
            jump = Go(element, root.file.resolve() if root else None, key_of(form), names=names)
        else:
            raise element.error(f'{element.named} needs next="FILE" or next="#FORM", written out so that it is checked')
        self.jumps.append(jump)
        return jump

    def _names(self, element: Element) -> tuple[str, ...]:
        names = tuple(name_in(each, element) for each in _listed(element.attributes.get("namelist", "")))
        self.used += [(name, element) for name in names]
        return names

    def _optional(self, element: Element, attribute: str) -> Expression | None:
        return self._expression(element, attribute) if attribute in element.attributes else None

    def _expression(self, element: Element, attribute: str) -> Expression:
        if attribute not in element.attributes:
            raise element.error(f"{element.named} needs the attribute {attribute}")
        expression = read_expression(element.attributes[attribute], element)
        self.used += [(name, element) for name in sorted(expression.names)]
        return expression


def _listed(text: str) -> tuple[str, ...]:
    return tuple(key_of(text).replace(",", " ").split())


def _misplaced(element: Element, parent: Element, allowed: Sequence[str]) -> DirectorError:
    if element.tag == "script":
        return element.error(
            f"{element.named} is refused: a conversation cannot run code; use <var>, <assign> and <if>"
        )
    near = get_close_matches(element.tag, set(allowed) - {element.tag}, 1)
    hint = f"did you mean <{near[0]}>?" if near else "it may have " + ", ".join(f"<{tag}>" for tag in allowed)
    hint = "put it in an <animation>" if element.tag.startswith("anim") and not near else hint
    return element.error(f"the tag {element.named} is not known in {parent.named}; {hint}")
