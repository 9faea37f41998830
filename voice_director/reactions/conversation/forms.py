"""A conversation's file as plain data."""

from dataclasses import dataclass, field
from pathlib import Path

from ..elements import Element
from .expressions import Expression
from .matching import Listening
from .prompts import Prompt


@dataclass(frozen=True)
class Play:
    """One that is not `awaited` goes on under the lines that follow it."""

    items: tuple[Element, ...]
    awaited: bool = True


@dataclass(frozen=True)
class If:
    branches: tuple[tuple[Expression, "Body"], ...]


@dataclass(frozen=True)
class Assign:
    """With no value it only declares the name, and keeps what another file passed."""

    name: str
    value: Expression | None


@dataclass(frozen=True)
class Clear:
    names: tuple[str, ...]  # or else all the form's items


@dataclass(frozen=True)
class Go:
    """To an `item` of this form; or to a `form`, or the first, of a `file`, or of this one.

    A submit passes only its `names`, or the form's fields if it lists none.
    """

    element: Element
    file: Path | None = None
    form: str = ""
    item: str = ""
    names: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Exit:
    pass


@dataclass(frozen=True)
class Reprompt:
    pass


Statement = Prompt | Play | If | Assign | Clear | Go | Exit | Reprompt
Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Handler:
    events: tuple[str, ...]
    count: int
    cond: Expression | None
    body: Body


@dataclass(frozen=True)
class Filled:
    """A form's, which runs once all of those fields have answers, or `any` one."""

    names: tuple[str, ...]
    any: bool
    body: Body


@dataclass
class Scope:
    """What a file, a form and a field may each have. The innermost handler and property holds."""

    variables: list[Assign] = field(default_factory=list)
    handlers: list[Handler] = field(default_factory=list)
    timeout: float | None = None
    barge_in: bool | None = None


@dataclass(frozen=True)
class Question:
    listening: Listening
    prompts: tuple[Prompt, ...]
    animation: tuple[Element, ...]
    scope: Scope


@dataclass(frozen=True)
class Item:
    """A block, or a field if it has a `question`, whose `body` runs when it is answered."""

    name: str
    element: Element
    body: Body
    cond: Expression | None = None
    value: Expression | None = None
    question: Question | None = None


@dataclass(frozen=True)
class Form:
    id: str
    items: tuple[Item, ...]
    filled: tuple[Filled, ...]
    scope: Scope

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.items if item.question)


@dataclass(frozen=True)
class Document:
    forms: tuple[Form, ...]
    scope: Scope
