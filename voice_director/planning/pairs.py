"""Actions of two: they walk up to one another, and then act at the same time."""

from dataclasses import replace

import numpy as np
import shapely

from ..base.errors import DirectorError
from ..direction.acts import Perform
from ..maths.curves import heading_of
from ..plan.plan import Strip
from .actor_timeline import Figure
from .handling import GRIP_SECONDS, HANDS_BUSY, carrying, put_down
from .mixing import GRIP, PALM, WRISTS, measures, sampled
from .orders import PAIRED, UNENDED_SECONDS, Order, Played
from .postures import stand_up
from .props import Handling, with_hold
from .reaching import grip_at
from .stage_state import Company
from .throwing import flight_between, throw_and_catch
from .travel import shuffle, step_to

TALKING_DISTANCE = 1.2  # metres
EARSHOT = 2.5  # Two who are nearer than this only turn to talk.
THROWING_RANGE = (2.0, 9.0)
CHEST = 0.17  # from the root to a palm's wrist on it


def together(
    company: Company, figure: Figure, order: Order, partner: Figure, theirs: Order | None
) -> tuple[Played, Played]:
    """`theirs` is the partner's own order for it, if they were given one."""
    assert isinstance(order.act, Perform)
    verb, starts = order.act.verb, (figure.now, partner.now)
    if (
        verb in ("pass", "throw")
        and theirs
        and company.props.held_by(partner.name)
        and not company.props.held_by(figure.name)
    ):
        return together(company, partner, theirs, figure, order)[::-1]
    for each in (figure, partner):
        stand_up(company, each)
        if abs(partner.place - figure.place) < EARSHOT or verb in ("pass", "throw"):
            each.halt()
    gives = verb in ("pass", "throw") and company.props.held_by(figure.name)
    for each in (figure, partner) if verb == "shake hands" else (partner,) if gives else ():
        if company.props.held_by(each.name):
            company.note(f"{each.name} puts down what they are holding first.")
            each.record(replace(put_down(company, each, order, None)[0], enlisted=True))
    apart = _distance_for(verb, figure, partner)
    if verb == "throw" and not flight_between(company, figure, partner):
        company.note(f"Something is between them, so {figure.name} and {partner.name} come nearer.")
        _meet(company, figure, partner, THROWING_RANGE[0])
    elif apart == abs(partner.place - figure.place):
        for who, other in ((figure, partner), (partner, figure)):
            shuffle(who, who.place, heading_of(other.place - who.place, who.heading))
    else:
        _meet(company, figure, partner, apart)
    begins = max(figure.ready(), partner.ready())
    figure.wait_until(begins)
    partner.wait_until(begins)
    actions = {"shake hands": _shake, "pass": _pass, "push": _push, "talk": _talk, "throw": throw_and_catch}
    moment = actions[verb](company, figure, partner)
    ends = () if verb == "talk" else HANDS_BUSY

    def played(who: Figure, other: Figure, own: Order | None, start: int) -> Played:
        layer = carrying(who) if ends and company.props.held_by(who.name) else None
        if verb == "talk" and own:
            layer = "talk", begins, who.now
        resolved = replace(own or order, act=Perform(verb, other.name))
        return Played(
            resolved, start, who.now, moment, begins, enlisted=not own, partner=other.name, layer=layer, ends=ends
        )

    return played(figure, partner, order, starts[0]), played(partner, figure, theirs, starts[1])


def _distance_for(verb: str, figure: Figure, partner: Figure) -> float:
    if verb == "talk":
        gap = abs(partner.place - figure.place)
        return gap if TALKING_DISTANCE / 1.5 < gap < EARSHOT else TALKING_DISTANCE
    if verb == "throw":
        return min(max(abs(partner.place - figure.place), THROWING_RANGE[0]), THROWING_RANGE[1])
    if verb == "push":
        clip = figure.clip("push")
        contact = clip.events.get("contact", clip.duration / 2)
        wrists, root = sampled(clip, measures(clip).points[:, WRISTS], contact), sampled(clip, clip.root, contact)
        return max(-wrists[:, 1].mean() - root[1] + CHEST * partner.size, 0.6)
    meeting = ("clasp", PALM) if verb == "shake hands" else ("handover", GRIP)
    return max(-grip_at(figure.clip(verb), *meeting)[1] - grip_at(partner.clip(PAIRED[verb]), *meeting)[1], 0.7)


def _meet(company: Company, figure: Figure, partner: Figure, apart: float) -> None:
    """Face to face, as near half-way between them as there is room."""
    corners = company.floor.route(figure.place, partner.place)
    if corners is None:
        raise DirectorError(f"{figure.name} cannot reach {partner.name}: obstacles close the way")
    way = np.array([figure.place, *corners])
    line = shapely.linestrings(way.real, way.imag)
    for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.15, 0.85):
        near, far = (complex(*line.interpolate(max(line.length * share + s * apart / 2, 0)).coords[0]) for s in (-1, 1))
        toward = (far - near) / abs(far - near) if abs(far - near) > 1e-6 else 1
        spots = (near + far) / 2 + toward * apart / 2 * np.array([-1, 1])
        bystanders = [other.place for other in company.others(figure) if other is not partner]
        between = company.floor.crowded(np.linspace(spots[0], spots[1], 9), 0.15).any()
        if (
            not between
            and not company.floor.crowded(spots, 0.36).any()
            and all(abs(spots - b).min() > 0.7 for b in bystanders)
        ):
            break
    step_to(company, figure, spots[0], heading_of(toward), ignoring=partner)
    step_to(company, partner, spots[1], heading_of(-toward), ignoring=figure)


def _in_unison(figure: Figure, partner: Figure, verb: str, event: str, their_event: str) -> tuple[Strip, Strip]:
    """Plays both clips so that their events fall on one frame."""
    clips = figure.clip(verb), partner.clip(PAIRED[verb])
    leads = [
        round(c.events.get(e, c.duration / 2) * figure.fps) for c, e in zip(clips, (event, their_event), strict=True)
    ]
    for who, lead in zip((figure, partner), leads, strict=True):
        who.wait_until(who.now + max(leads) - lead)
    return figure.play(clips[0]), partner.play(clips[1])


def _join_hands(
    figure: Figure, partner: Figure, strips: tuple[Strip, Strip], first: int, last: int, point: int
) -> None:
    frames = np.arange(first, max(last, first) + 1)
    halfway = (partner.points(frames)[:, point] - figure.points(frames)[:, point]) / 2
    figure.reach(strips[0], first, frames[-1], halfway)
    partner.reach(strips[1], first, frames[-1], -halfway)


def _shake(company: Company, figure: Figure, partner: Figure) -> int:
    strips = _in_unison(figure, partner, "shake hands", "clasp", "clasp")
    clasp, unclasp = figure.frame_of(strips[0], "clasp"), figure.frame_of(strips[0], "unclasp")
    _join_hands(figure, partner, strips, clasp, unclasp, PALM)
    return (clasp + unclasp) // 2


def _pass(company: Company, figure: Figure, partner: Figure) -> int:
    strips = _in_unison(figure, partner, "pass", "handover", "handover")
    handover, closing = figure.frame_of(strips[0], "handover"), figure.frames(GRIP_SECONDS)
    _join_hands(figure, partner, strips, handover - closing, handover + closing, GRIP)
    if held := company.props.held_by(figure.name):
        # One hold is whole at every moment, so the order of the two constraints does not matter.
        motion = with_hold(held.motion, partner.name, handover - closing, closing, taking=True)
        motion = with_hold(motion, figure.name, handover, closing, taking=False)
        began = min(strip.start for strip in strips)
        company.props.record(Handling(motion, partner.name, (figure.name, partner.name), began, handover + closing))
    else:
        company.note(f"{figure.name} has nothing to pass, and mimes it.")
    return handover


def _push(company: Company, figure: Figure, partner: Figure) -> int:
    strips = _in_unison(figure, partner, "push", "contact", "hit")
    # Pushed toward an obstacle, they stagger only as far as there is room.
    rows = partner.root.at(np.arange(strips[1].start, partner.now + 1))
    for share in (1, 0.7, 0.4, 0.1):
        shortened = rows[0] + (rows - rows[0]) * share
        if company.floor.is_clear(complex(*shortened[-1, :2]), 0.45):
            break
    if share < 1:
        partner.cut(strips[1].start)
        partner.play(strips[1].clip, rows=shortened[1:])
    return min(figure.frame_of(strips[0], "contact") + figure.frames(0.1), figure.now)


def _talk(company: Company, figure: Figure, partner: Figure) -> int:
    begins = figure.now
    for who in (figure, partner):
        who.wait_until(begins + figure.frames(UNENDED_SECONDS))
    return (begins + figure.now) // 2
