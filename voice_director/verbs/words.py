"""A verb's English. The sentence frames of grammars/en.yaml put these words in their places."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """Each list holds templates of plain words, such as "stand [back] up". A frame that needs an empty one is not used.

    The first of each list is the standard wording, in which takes are stored. It has no brackets, and never changes.
    """

    say: tuple[str, ...] = ()  # The whole direction: "pick up".
    # More ways to say a teachable gesture or posture, which a user's own phrase or clip may have taken: "get up".
    added: tuple[str, ...] = ()
    stem: tuple[str, ...] = ()  # What comes before a thing, a seat or a partner, if it is not `say`: "pick".
    particle: str = ""  # May come after the thing: "up".
    preposition: str = ""  # Comes before the partner: "with".
    direct: tuple[str, ...] = ()  # Other verbs for it, which take the thing straight after them: "grab".
    aimed: tuple[str, ...] = ()  # What comes before an actor or a thing that it is done to: "nod at", "kiss".
    upon: tuple[str, ...] = ()  # The same, where that can only be a thing: "drink from".
    # Synonyms and idioms for free wording, as patterns of language/reading. They may change: no take holds them.
    also: tuple[str, ...] = ()
    doing: tuple[str, ...] = ()  # What follows "stop": "waving".
    stop: tuple[str, ...] = ()  # Other whole directions that end it: "put your hand down".
    gait: tuple[str, ...] = ()  # As a way of getting somewhere: "run".
    underway: tuple[str, ...] = ()  # The same, after "start", "keep" or "stop": "running".
    # What a speech model may write for the verb's first word, which it sounds like: "neil".
    misspelt: tuple[str, ...] = ()
