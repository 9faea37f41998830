"""Putting a thing on, taking it off, and letting it drop. Each is mimed if there is none."""

import numpy as np

from ...direction.nouns import words_of
from ...maths.curves import on_floor
from ...motion.library.handedness import left_handed
from ..aiming.body_spots import spot_on_body
from ..aiming.surroundings import Surroundings
from ..aiming.targets import named
from ..body.parts import Part, laid_over
from ..body.timeline import Timeline
from ..records.layers import layer_of
from ..records.orders import Order, Played
from ..records.props import Handling, with_hold, with_path
from ..tuning import GRAVITY, REACHING
from .outcome import Outcome
from .reach import carrying, hands_busy

_FOR_THE_HEAD = {"hat", "cap", "helmet", "crown", "bonnet", "wig", "hood", "veil", "mask", "glasses", "spectacles"}


def wear_or_drop(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    verb, start, props = order.verb, body.now, around.props
    assert verb
    item = props.worn_by(body.name) if verb.effect == "doffs" else props.held_by(body.name)
    if order.thing and not order.mimed:
        meant = named(order.thing, body, around.level, props)
        if item is None or meant.name != item.name:
            state = "already has {} on" if isinstance(meant, Handling) and meant.is_worn else "does not have {}"
            return Outcome(body.noting(f"{body.name} {state.format(meant.name)}{' on' * (verb.effect == 'doffs')}."))
    item = None if order.mimed else item
    words = words_of(item.name if item else order.thing or "hat").split()
    on_the_head = not _FOR_THE_HEAD.isdisjoint(words)
    clip = body.who.clip(verb.clips[0 if on_the_head else -1] if verb.clips else verb.clip)
    part = Part.begun(body, laid_over(body, left_handed(clip) if item and item.hand == "left" else clip))
    body, frame, change = part.body, part.frame_of(verb.event), body.frames(4 * REACHING.grip)
    played = [Played(order, start, body.now, frame, part.start, layer=layer_of(part))]
    if item is None:
        return Outcome(body, played)
    if verb.effect == "drops":
        grip = spot_on_body(clip.body, part.pose(np.array([frame])), "grip", int(item.hand != "left"))[0]
        level = around.at(body.place).level
        rest = level.surface_at(complex(on_floor(grip)), grip[2] - body.z) + item.motion.prop.radius
        seconds = np.arange(body.frames((2 * max(grip[2] - rest, 0) / GRAVITY) ** 0.5) + 2) / body.fps
        path = np.tile(grip, (len(seconds), 1))
        path[:, 2] = np.maximum(grip[2] - GRAVITY * seconds**2 / 2, rest)
        motion = with_hold(with_path(item.motion, frame, path), body.name, frame, 1, taking=None)
        after = Handling(motion, None, (body.name,), part.start, frame + len(path))
    else:
        where = ("head" if on_the_head else "back") if verb.effect == "wears" else "right"
        motion = with_hold(item.motion, body.name, frame - change // 2, change, taking=where)
        after = Handling(motion, body.name, (body.name,), part.start, frame + change, "right", verb.effect == "wears")
    ends = hands_busy(item.hand)[1:] if verb.effect != "doffs" else ()
    layer = carrying(body, after) if verb.effect == "doffs" else None
    played.append(Played(order, frame, body.now, frame, overlay=True, enlisted=True, layer=layer, ends=ends))
    return Outcome(body, played, props.after(after))
