"""Phrases that something outside the core adds to the grammar, and is told of when they are said."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    """Templates are written as in the user's phrases. Each "here" takes a mark; `{actor}` and `{thing}` are slots.

    Saying one gives an `acts.Called` of that name. The first template, with its first choices, is the standard wording.
    """

    name: str
    templates: tuple[str, ...]
    group: str = ""  # the heading under which it is listed, if it is
    points: bool = True  # If not, "here" is a word like any other, as it is in an answer.
