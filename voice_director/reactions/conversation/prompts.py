"""What an actor is to say: text, with values in it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ...base import limits
from ...base.typed_text import key_of, plain
from ..elements import Element
from .expressions import Expression, Values, spoken

_STYLES = ("emphasis", "emp", "prosody", "pros", "voice", "say-as", "sayas", "phoneme", "audio", "mark", "div", "speak")
_APART = ("break", "p", "s", "paragraph", "sentence")
IN_SPEECH = (*_STYLES, *_APART, "sub", "value", "enumerate")


@dataclass(frozen=True)
class Prompt:
    """A part that is None lists the field's answers. `along` is animation that starts with the line."""

    parts: tuple[str | Expression | None, ...]
    element: Element
    cond: Expression | None = None
    count: int = 1
    timeout: float | None = None
    barge_in: bool | None = None
    along: tuple[Element, ...] = ()

    def text(self, values: Values, answers: Sequence[str] = ()) -> str:
        listed = " or ".join(filter(None, (", ".join(answers[:-1]), *answers[-1:])))
        pieces = (
            spoken(p.worked(values)) if isinstance(p, Expression) else listed if p is None else p for p in self.parts
        )
        text = " ".join("".join(pieces).split())
        if len(text) > limits.SPEECH_CHARACTERS:
            raise self.element.error(f"this line is longer than the limit of {limits.SPEECH_CHARACTERS} characters")
        return re.sub(r" (?=[.,?!](\s|$))", "", text) if re.search(r"\w", text) else ""


def parts_of(
    content: Sequence[Element | str], expression: Callable[[Element], Expression]
) -> Iterator[str | Expression | None]:
    """Scratch voices have one manner, so of speech markup only the words are kept."""
    for part in content:
        if isinstance(part, str):
            yield part
        elif part.tag == "value":
            yield expression(part)
        elif part.tag == "enumerate":
            yield from (" ", None, " ")
        elif part.tag == "sub" and "alias" in part.attributes:
            yield part.attributes["alias"]
        elif part.tag in IN_SPEECH:
            gap = " " * (part.tag in _APART)
            yield from (gap, *parts_of(part.content, expression), gap)
        else:
            raise part.error(f"{part.named} cannot be in a prompt")


def seconds_in(text: str, element: Element) -> float:
    """A bare number is milliseconds, as elsewhere in XAML, unless it is too small to be."""
    if found := re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(ms|s|sec|seconds?)?", key_of(text)):
        seconds = float(found[1])
        seconds /= 1000 if found[2] == "ms" or (not found[2] and seconds >= 100) else 1
        if seconds <= limits.TAKE_SECONDS:
            return seconds
    raise element.error(f'"{text[:80]}" is not a time of up to an hour; write it as in 5s or 1500ms')


def count_of(element: Element) -> int:
    text = plain(element.attributes.get("count", "1")).strip()
    if not re.fullmatch("[1-9][0-9]?", text):
        raise element.error(f'count is a whole number from 1 to 99, and not "{text[:80]}"')
    return int(text)


def truth_in(text: str, element: Element) -> bool:
    if key_of(text) not in ("true", "false"):
        raise element.error(f'"{text[:80]}" must be true or false')
    return key_of(text) == "true"
