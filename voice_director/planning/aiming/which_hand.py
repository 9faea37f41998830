"""Which hand takes a prop, and the clips that go with that."""

from ...direction.nouns import fit, noun_of
from ...motion.clip import Clip, Hand
from ...motion.library.handedness import left_handed, two_handed
from ...verbs.verb import CARRY, CARRY_BOTH, CARRY_LEFT, Verb
from ...world.scenery import Prop
from ..body.player import Player
from ..records.props import Handling, Props
from ..tuning import REACHING

_PREFERRED: tuple[Hand, Hand] = "right", "left"
CARRIED_BY: dict[Hand, str] = {"right": CARRY, "left": CARRY_LEFT, "both": CARRY_BOTH}


def hand_for(prop: Prop | None, actor: str, props: Props, told: Hand | None = None) -> Hand:
    """The right if it is free, and else the left. With both full, that which took something last."""
    if told or (prop and prop.width):
        return told or "both"
    free = (hand for hand in _PREFERRED if not in_the_hand(hand, actor, props))
    held = props.held_by(actor)
    return next(free, "left" if held and held.hand == "left" else "right")


def in_the_hand(hand: Hand, actor: str, props: Props) -> list[Handling]:
    """What must be put down before that hand, or both, can be used."""
    return [
        each
        for each in props.latest
        if each.holder == actor and not each.is_worn and ("both" in (hand, each.hand) or each.hand == hand)
    ]


def handed(clip: Clip, hand: Hand, prop: Prop | None = None) -> Clip:
    if hand == "both":
        return two_handed(clip, round(max((prop.width if prop else 0) - REACHING.palms, 0.03), 2))
    return left_handed(clip) if hand == "left" else clip


def clips_for(who: Player, names: tuple[str, ...], hand: Hand, prop: Prop | None = None) -> list[Clip]:
    return [handed(who.clip(name), hand, prop) for name in names]


def suits(held: Handling, verb: Verb) -> bool:
    """Nobody reads a mug unless told to. A prop of no known kind may be anything."""
    is_known = any(map(noun_of, held.names))
    return "any" in verb.props or not is_known or any(fit(noun, name) for noun in verb.props for name in held.names)
