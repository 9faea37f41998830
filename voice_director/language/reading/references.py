"""Pronouns in a phrase that the grammar has read."""

from collections.abc import Sequence
from dataclasses import replace

from ...direction.acts import HIM, ActorAct, CameraAct, Direction, Follow, Move, MovingShot, Perform, deed_of
from .context import Context


def with_references(direction: Direction, words: Sequence[str], context: Context) -> Direction:
    """For one that the grammar has read: "him" and "it" are whoever and whatever was last meant."""
    act = direction.act
    if not isinstance(act, ActorAct):
        return direction
    pronoun = next((each for each in words if each in ("him", "her", "them", "he", "she", "they")), None)
    is_framed = pronoun and context.subject_for(pronoun) == context.framed and len(words) == 2
    if is_framed and isinstance(act, Follow) and any(isinstance(d.act, CameraAct) for d, _ in context.recent[-1:]):
        return replace(direction, act=MovingShot("tracking", on=context.framed))
    if pronoun and (who := context.object_for(pronoun)) != HIM:
        unnamed = (isinstance(act, Perform) and act.verb in ("pass", "push", "shake hands", "talk")) or deed_of(
            act
        ) is None
        for name in ("whom", "until"):
            if getattr(act, name, "") == HIM or (name == "whom" and unnamed and getattr(act, name, "") is None):
                return replace(direction, act=replace(act, **{name: who}))  # type: ignore[arg-type]
    if act == Perform("pick up") and "it" in words and (thing := context.it(is_prop=True)):
        is_walked_to = any(isinstance(d.act, Move) for d, _ in context.recent[-1:])
        return direction if is_walked_to else replace(direction, act=Perform("pick up", thing=thing))
    return direction
