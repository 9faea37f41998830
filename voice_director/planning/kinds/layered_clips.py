"""Which clip a gesture or a line plays over the body: in its manner, by a hand that is free, and not as last time."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ...motion.clip import Clip
from ...motion.library.expressive import VARIATIONS
from ...motion.library.handedness import left_handed
from ...verbs.verb import SPEAKING, TALK
from ..aiming.surroundings import Surroundings
from ..aiming.which_hand import in_the_hand, suits
from ..body.parts import laid_over
from ..body.timeline import Timeline
from ..records.orders import Order

_REMEMBERED = 60  # orders


def gesture_clip(body: Timeline, order: Order, around: Surroundings, frame: int) -> Clip:
    verb = order.verb
    assert verb
    name = verb.aimed_clip if verb.aimed_clip and order.names_actor else verb.clip
    clip = body.who.clip(name, order.manner, variation_of(body, order, around))
    held = None if order.mimed else around.props.held_by(body.name)
    if verb.props and held and (order.thing or suits(held, verb)):
        return laid_over(body, _as(left_handed(clip) if held.hand == "left" else clip, verb.name, ()), frame)
    clip = laid_over(body, clip, frame, walks_on=True) if body.is_standing and order.over else clip
    return by_free_hands(body, clip, around, verb.name, frame)


def speaking_clip(body: Timeline, order: Order, around: Surroundings, frame: int) -> Clip | None:
    number = body.who.seed + len(around.histories[body.name].lines)
    clip = body.who.clip(SPEAKING[number % len(SPEAKING)], order.manner)
    clip = by_free_hands(body, left_handed(clip) if number % 4 == 3 else clip, around, TALK, frame)
    return clip if clip.joints else None


def variation_of(body: Timeline, order: Order, around: Surroundings) -> int:
    earlier = islice(reversed(around.histories[body.name]), _REMEMBERED)
    return (body.who.seed + sum(each.order.verb == order.verb for each in earlier)) % len(VARIATIONS)


def by_free_hands(body: Timeline, clip: Clip, around: Surroundings, name: str, frame: int) -> Clip:
    """One hand's gesture goes to the other, or stays in a full one if it must. Of two hands', a full one keeps out."""
    full = tuple(side.title() for side in ("left", "right") if in_the_hand(side, body.name, around.props))
    used = [side for side in ("Left", "Right") if side + "Arm" in clip.joints]
    is_large = any(each.hand == "both" for each in in_the_hand("both", body.name, around.props))
    if len(used) == 1 and not is_large:
        clip = left_handed(clip) if full == (*used,) else clip
        full = tuple(side for side in full if side + "Arm" not in clip.joints)
    clip = laid_over(body, clip, frame)
    return _as(clip, name, full if "Hips" not in clip.joints else ())


@lru_cache(maxsize=256)
def _as(clip: Clip, verb: str, still: tuple[str, ...]) -> Clip:
    joints = tuple(joint for joint in clip.joints if not joint.startswith(still))
    return clip if (verb, joints) == (clip.verb, clip.joints) else replace(clip, verb=verb, joints=joints)
