"""Single lines of a stored take, put into standard wording."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace

from ..base.errors import DirectorError
from ..base.typed_text import lines_of
from ..direction.acts import Amend, Direction
from ..direction.take import amended, is_saved, read_header, with_format_for
from .grammar.grammar import Grammar
from .reading.context import Context
from .script import parse_script, write_lines


def spelt_out(script: str, grammar: Grammar, file: object, known: Container[str] = ()) -> str:
    """With any new line that a stored take would misread, such as "Stand up, Guard", in standard wording."""
    lines = lines_of(script)
    grammar = grammar.for_take(read_header(lines, file))
    context, changed = Context(grammar), dict[int, list[Direction]]()
    given: list[tuple[int, Direction]] = []  # each with the index of its line
    for index, line in enumerate(lines):
        if line.lstrip().startswith("#"):
            continue
        meant = literal = stored_in(line, grammar)
        try:
            meant = literal if line in known else list(parse_script(line, grammar, context=context).directions)
        except DirectorError as error:
            if literal:  # Otherwise, reading the take says what is wrong with it.
                raise DirectorError(error.cause, file, index + 1) from None
        touched = {index} if meant != literal else set()
        for direction in meant:
            context = context.after(direction)
            if isinstance(direction.act, Amend):
                at, others = amended([each for _, each in given], direction.act)
                touched.add(corrected := given[at][0])
                given[at : at + 1] = [(corrected, each) for each in others]
            else:
                given.append((index, direction))
        changed |= {each: [direction for at, direction in given if at == each] for each in touched}
    for index, directions in changed.items():
        lines[index] = line_with(directions, lines[index], grammar) if directions else f"# {lines[index]}"
    return with_format_for("\n".join(lines), (each for _, each in given)) if changed else script


def as_script(take: str, grammar: Grammar) -> str:
    """A stored take that has no header to say so, with any line that a script would read otherwise spelt out."""

    def unambiguous(line: str) -> str:
        literal = stored_in(line, grammar)
        with suppress(DirectorError):
            if list(parse_script(line, grammar).directions) == literal:
                return line
        return line_with(literal, line, grammar) if literal else line

    grammar = grammar.for_take(header := read_header(lines_of(take), None))
    return take if is_saved(header) else "\n".join(map(unambiguous, lines_of(take)))


def line_with(directions: Sequence[Direction], line: str, grammar: Grammar) -> str:
    """Other directions in the place of a line's, with its comment."""
    old = stored_in(line, grammar)
    # The first "#" that is not within quotes.
    comments = (line[at:] for at, sign in enumerate(line) if sign == "#" and stored_in(line[:at], grammar) == old)
    leaves_chain = "@- " * line.lstrip().startswith("@-")
    new = [
        *directions[:-1],
        replace(directions[-1], source="", written_on=None, hung=None),
    ]  # The comment that is kept has it.
    return f"{leaves_chain}{write_lines(new, grammar).rstrip()}  {next(comments, '')}".rstrip()


def stored_in(line: str, grammar: Grammar) -> list[Direction]:
    """Nothing, if it has a mistake."""
    try:
        return list(parse_script(line, grammar, stored=True).directions)
    except DirectorError:
        return []
