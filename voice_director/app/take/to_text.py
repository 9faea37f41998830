"""Writing to a take's text, so that what the animator typed there stays as it is."""

from collections.abc import Sequence

import bpy

from ...direction.acts import Direction
from ...direction.take import with_casting, with_clips
from ...language.source_comments import write_comments
from ..production import Production


def extended(script: str, before: Production, after: Production, added: str, with_cast: bool) -> str:
    """`added` has the lines of the directions that `after` has gained. A first direction brings the header."""
    if not before.take.directions:
        lines = script.splitlines(keepends=True)
        comments = (line for line in lines if line.lstrip().startswith("#") and not line.lstrip().startswith("#!"))
        return "".join(comments) + after.script()
    script = with_clips(script, after.take.written[len(before.take.written) :])
    if with_cast:
        script = with_casting(script, after.take.casting)  # so that a newcomer takes nobody's role
    return f"{script.rstrip()}\n{added}"


def wordings_in(added: str, directions: Sequence[Direction]) -> list[str]:
    """As the take's list shows them."""
    lines = zip(added.split("\n")[:-1], directions, strict=False)
    return [line.removeprefix("@- ").removesuffix(write_comments(each)) for line, each in lines]


def rewrite_in_place(text: bpy.types.Text, script: str) -> None:
    """Keeps the cursor, as the text may be being typed in."""
    if text.as_string() != script:
        line, column = text.current_line_index, text.current_character
        text.from_string(script)
        text.cursor_set(line, character=column)
