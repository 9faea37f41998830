"""A direction as it was found among some words."""

from dataclasses import dataclass, field

from ...direction.acts import Act, Link


@dataclass(frozen=True)
class Phrase:
    """One direction among some words. `first_word` and `last_word` are indices, both included.

    They leave out its link and the fillers at its edges. The directions of a macro all have the macro's words.
    `marks` is how many clicks it needs or, with `marks_optional`, may take.
    """

    act: Act
    link: Link
    marks: int
    first_word: int
    last_word: int
    marks_optional: bool = False
    gives_way: bool = field(default=False, compare=False)  # to a phrase, a clip or a name of the user's
    is_aside: bool = field(default=False, compare=False)  # Its words are also a filler, as "right" is.
    place: int = field(default=0, compare=False)  # among its sentence's phrases, as they were written
