"""A panel's action in a board artist's words: "ONE crosses to the table and picks up the cup"."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import shapely

from ..direction.acts import HIM, Attend, Curve, Follow, Mood, Move, Perform, Stop, Turn, Wait, Wander
from ..direction.nouns import label_of
from ..plan.drawings import Drawing
from ..plan.plan import Beat, PropMotion
from ..verbs.postures import STANDING
from ..verbs.records import posture_graph, rests_on, takes_a_seat
from ..verbs.verb import RUN, WALK, Verb
from .footage import Footage, Landmark
from .panels import Panel

_NEAR = 1.2  # metres: who stops this near something has gone to it
# A verb is marked where it takes an ending for one actor: "walk|s".
_MANNERED = {"sneakily": "sneak|s", "with a limp": "limp|s"}
_PACES = {"slow": "slowly", "fast": "quickly", "normal": ""}


def plain_name(name: str) -> str:
    """An object's name as a noun: `OldChair.001` is "old chair"."""
    name = re.sub(r"^(.+) other than .*", r"other \1", name)
    bare = re.sub(r"[ ._]\d+$", "", label_of(name)) or name
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", bare).lower()


def action_of(footage: Footage, panel: Panel) -> str:
    """Those who do the same share a sentence."""
    deeds: dict[str, list[str]] = {}
    beats = panel.beats or panel.ongoing
    for beat in beats:
        deeds.setdefault(beat.actor, []).append(_Telling(footage, beat, panel).words(beats))
    doers: dict[str, list[str]] = {}
    for actor, phrases in deeds.items():
        name = footage.billed(actor) + " (off screen)" * (not footage.in_frame(actor, panel.frame))
        doers.setdefault(_listed(dict.fromkeys(phrases)), []).append(name)
    sentences = [_sentence(names, phrase) for phrase, names in doers.items()]
    return " ".join(sentences) or _at_rest(footage, panel)


def _sentence(names: list[str], phrase: str) -> str:
    ending = r"\1" if len(names) == 1 else ""
    phrase = phrase.replace("|ies", "ies" if ending else "y")
    phrase = re.sub(r"\|(e?s)\b", ending, phrase)
    return f"{_listed(names)} {phrase}."


def _aimed_at(verb: Verb, target: str) -> str:
    """Its caption's first word, and then the words that lead to a target: "smile|s at"."""
    (first, _, _), (said, *rest) = verb.caption.partition(" "), (*verb.words.aimed, *verb.words.upon)[0].split()
    words = [first, *rest] if first.startswith(said) else [verb.caption]
    return " ".join([*words, target]).replace(" your ", " their ")


def _listed(words: Iterable[str]) -> str:
    *rest, last = words
    return f"{', '.join(rest)} and {last}" if rest else last


def _at_rest(footage: Footage, panel: Panel) -> str:
    """For a panel in which nobody was directed to do anything."""
    seen = [actor for actor in footage.plan.actors if footage.in_frame(actor, panel.frame)]
    if panel.lines:
        speaker = panel.lines[0].actor
        other = panel.cut.setup.other if panel.cut.setup and panel.cut.setup.subjects == (speaker,) else None
        if len(footage.routes) == 2 and speaker in footage.routes:
            other = _nearest_actor(footage, speaker, panel.frame, 4)
        other = panel.lines[0].listener or other
        if speaker in seen:
            return f"{footage.billed(speaker)} speaks{f' to {footage.billed(other)}' if other else ''}."
        return _sentence([*map(footage.billed, seen)], "listen|s") if seen else ""
    heard = next((line.actor for line in footage.plan.lines if line.start <= panel.frame < line.end), None)
    if heard and seen and not (panel.cut.setup and panel.cut.setup.insert):
        is_theirs = heard in seen and (not panel.cut.setup or heard in (panel.cut.setup.subjects or seen))
        return (
            f"{footage.billed(heard)} is speaking."
            if is_theirs
            else _sentence([footage.billed(each) for each in seen if each != heard], "listen|s")
        )
    if panel.cut.setup and panel.cut.setup.insert:
        return f"The {plain_name(panel.cut.setup.insert)}."
    if panel.opens or panel.closes or panel.remarks:  # To a crew, "hold" means that the camera is still.
        return ""
    return f"Hold on {_listed(map(footage.billed, seen))}." if seen else "Nobody is in frame."


def _nearest_actor(footage: Footage, actor: str, frame: int, within: float = np.inf) -> str | None:
    here = footage.routes[actor][frame]
    gaps = {name: float(np.linalg.norm(route[frame] - here)) for name, route in footage.routes.items() if name != actor}
    return min((name for name in gaps if gaps[name] <= within), key=gaps.__getitem__, default=None)


class _Telling:
    def __init__(self, footage: Footage, beat: Beat, panel: Panel) -> None:
        self.footage, self.beat, self.panel = footage, beat, panel
        self.record = footage.plan.actors[beat.actor].verb
        self.route, last = footage.routes[beat.actor], footage.plan.last_frame
        self.start, self.end, self.moment = (min(frame, last) for frame in (beat.start, beat.end, beat.moment))

    def words(self, beside: list[Beat]) -> str:
        act, marks = self.beat.direction.act, self.beat.direction.marks
        match act:
            case Move():
                return self._travel(act)
            case Turn(side, degrees):
                return "turn|s around" if 150 <= degrees <= 210 else f"turn|s {side}"
            case Curve(side, bend):
                return f"veer|s {'sharply ' * (bend == 'sharp')}{side}"
            case Wander(manner):
                return f"wander|s about {manner or ''}".strip()
            case Follow(whom):
                return f"follow|s {self._partner(whom, self.start)}"
            case Stop(verb):
                doing = ("following",) if verb == "follow" else self.record(verb or "").words.doing
                return " ".join(("stop|s", *doing[:1]))
            case Wait():
                awaited = f"for {self._partner(act.until, self.start)}" if act.until else ""
                return " ".join(filter(None, ("wait|s", act.manner, awaited)))
            case Mood(manner):
                return f"go|es on {manner or 'as normal'}"
            case Attend(how, thing, whom):
                target = self._partner(whom, self.start) if whom else thing and f"the {plain_name(thing)}"
                verb = {"face": "turn|s", "look": "look|s", "point": "point|s"}[how]
                if act.way:
                    return f"{verb} {'to camera' if act.way == 'camera' else act.way}"
                if target := target or (self._spot(np.array(marks[0][:2]), self.start) if marks else None):
                    return f"{verb} {'to' if how == 'face' else 'at'} {target}"
                way = self._screen_way(np.array(marks[0][:2]) - self.route[self.moment]) if marks else "ahead"
                return f"{verb} {way}"
            case Perform():
                return " ".join(filter(None, (self._deed(act, beside), act.manner)))
        return "speak|s"

    def _travel(self, act: Move) -> str:
        goal = self._partner(act.whom, self.start) if act.whom else act.thing and f"the {plain_name(act.thing)}"
        if act.storey:
            return f"{'go|es' if act.gait == WALK else self.record(act.gait).caption or 'go|es'} {act.storey}"
        if not goal and self.beat.direction.marks:
            goal = self._spot(np.array(self.beat.direction.marks[-1][:2]), self.end)
        verb, manner = self.record(act.gait).caption or f"move|s ({act.gait})", act.manner
        if (act.gait, act.pace) == (RUN, "slow"):
            verb, act = "hurr|ies", replace(act, pace="normal")
        elif act.gait == WALK and manner in _MANNERED:
            verb, manner = _MANNERED[manner], None
        elif act.gait == WALK and goal:
            verb = "cross|es"
        if not self.panel.beats and self.panel.frame - self.start < self.footage.plan.fps / 2:
            verb = "set|s off"
        elif not self.panel.beats and self.end - self.panel.frame < self.footage.plan.fps / 2 and goal:
            return f"reach|es {goal}"
        elif not self.panel.beats and self.panel.frame > self.moment:
            verb, manner = "continue|s", None
        ahead = min(self.panel.frame + round(1.5 * self.footage.plan.fps), self.end)
        if act.relation or (act.way and act.way not in ("left", "right")):
            where = "to camera" if act.way == "camera" else act.way or f"{act.relation} {goal}"
            second = self._partner(act.other, self.start) if act.other else f"the {plain_name(act.other_thing or '')}"
            return f"{verb.replace('cross|es', 'move|s')} {where}" + f" and {second}" * (act.relation == "between")
        way = f"to {goal}" if goal else self._screen_way(self.route[ahead] - self.route[max(self.panel.frame - 2, 0)])
        how = " and ".join(filter(None, (_PACES[act.pace], manner)))
        return " ".join(filter(None, (verb, how, way))) + ("" if goal else self._passing())

    def _passing(self) -> str:
        if self.end <= self.panel.frame:
            return ""
        way = shapely.linestrings(self.route[self.panel.frame : self.end + 1])
        passed = (mark for mark in self._landmarks if mark.outline.distance(way) < 0.8)
        passed = (mark for mark in passed if not mark.outline.convex_hull.intersects(way))  # A room is not passed.
        return next((f", past the {plain_name(mark.name)}" for mark in passed), "")

    def _deed(self, act: Perform, beside: list[Beat]) -> str:
        verb, motion = self.record(act.verb), self._handled()
        name = motion.prop.name if motion else act.item
        item, thing = f"the {plain_name(name)}" if name else "it", act.thing and f"the {plain_name(act.thing)}"
        seen_from = max(self.start, self.panel.cut.start)
        arrives = bool(self.panel.beats) and self.footage.travelled(self.beat.actor, seen_from, self.moment) > 1.5
        partner = self._partner(act.whom, self.moment)
        onto_seat = posture_graph().postures[self._posture(self.end)].on_seat
        in_place = bool(verb.ends_in) and (not onto_seat or self._posture(self.panel.frame) in verb.ends_in)
        in_place |= verb.kind == "passage"
        if not self.panel.beats and not in_place and self.moment - self.panel.frame > self.footage.plan.fps / 2:
            left = self.footage.travelled(self.beat.actor, self.panel.frame, self.moment)
            goal = partner if verb.partner_clip else thing or self._spot(self.route[self.moment], self.moment)
            if goal and self.footage.travelled(self.beat.actor, self.start, self.moment) > 0.3:
                return f"{'cross|es' if left > 1 else 'step|s up'} to {goal}"
            if left > 0.5:
                return f"walk|s {self._screen_way(self.route[self.moment] - self.route[self.panel.frame])}".strip()
        item = (thing or "the door") if verb.kind == "door" else item
        if not verb.caption:
            numbered = re.fullmatch(r"keyed (.+) \d{5}", act.verb)  # Made up: its figures only keep it unique.
            return f"perform|s “{numbered[1] if numbered else act.verb}”"
        if verb.effect == "takes" and not name and not arrives:
            item = thing or "a prop"
        if not verb.teachable and verb.kind in ("gesture", "going", "pair", "wearing"):
            return self._aimed(act, verb, item if name else thing or self._in_hand() or "it")
        caption, particle = verb.caption.format(item=item, partner=partner), verb.words.particle
        if verb.effect == "takes" and arrives:
            if on := motion and self._landmark(motion.place.at(self.start)[:2], 0.05):
                return f"cross|es to {on} and {caption}"
            return f"cross|es to {item} and {caption.replace(f'{particle} {item}'.strip(), f'it {particle}'.strip())}"
        if verb.effect == "leaves":
            on = thing or (motion and self._landmark(motion.place.at(self.end)[:2], 0.05))
            return f"{caption}{f' on {on}' if on else ''}" if name else "lower|s their hand"
        if verb.ends_in and (act.at or act.whom):
            return f"{caption} {f'at {thing}' if act.at else f'next to {partner}'}"
        if rests_on(verb) == "surface":
            return f"{caption} on {thing}" if thing else caption
        if takes_a_seat(verb):
            if not onto_seat:
                return f"{caption} on the floor"
            # The root stays in front of a seat, while the head is over it.
            seat = thing or self._landmark(self.footage.heads[self.beat.actor][self.end, :2], _NEAR)
            if seat and arrives:
                return f"cross|es to {seat} and {caption.removesuffix(f' {particle}')}"
            return f"{caption} on {seat}" if seat else caption
        if "{partner}" not in verb.caption:
            if verb.words.aimed and (act.whom or thing):
                return _aimed_at(verb, partner if act.whom else thing or "")
            return f"{caption} to {partner}" if act.whom else caption
        both = sum(getattr(other.direction.act, "verb", None) == act.verb for other in beside) == 2
        return caption.removesuffix(f" with {partner}") if both else caption

    def _aimed(self, act: Perform, verb: Verb, item: str) -> str:
        whom = self._partner(act.whom, self.moment) if act.whom or verb.kind == "pair" else None
        thing = f"the {plain_name(act.thing)}" if act.thing else None
        if "{partner}" in verb.caption:
            caption = verb.caption.format(partner=whom or thing or "something")
            return f"{caption} to {thing}" if whom and thing else caption
        if "{item}" in verb.caption:
            goal = whom or (thing if item != thing else None)
            return verb.caption.format(item=item) + f" to {goal}" * bool(goal)
        return _aimed_at(verb, whom or thing or "") if whom or thing else verb.caption

    def _in_hand(self) -> str | None:
        holds = ((each.prop.name, each.holds.get(self.beat.actor)) for each in self.footage.plan.props)
        return next((f"the {plain_name(name)}" for name, hold in holds if hold and hold.at(self.moment)[0]), None)

    def _posture(self, frame: int) -> str:
        """That the actor is in, or is getting into."""
        strips = self.footage.plan.actors[self.beat.actor].strips
        return next((strip.posture for strip in reversed(strips) if strip.start <= frame), STANDING)

    def _handled(self) -> PropMotion | None:
        """The prop that the actor takes or lets go of nearest to this beat's moment."""
        frames, found = np.arange(self.start - 1, self.end + 2), []
        for motion in self.footage.plan.props:
            if hold := motion.holds.get(self.beat.actor):
                changes = frames[1:][np.diff(hold.at(frames)[:, 0]) != 0]
                found += [(abs(changes - self.moment).min(), motion)] if changes.size else []
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _partner(self, whom: str | None, frame: int) -> str:
        other = whom if whom and whom != HIM else _nearest_actor(self.footage, self.beat.actor, frame)
        return self.footage.billed(other) if other else "someone"

    def _spot(self, point: np.ndarray, frame: int) -> str | None:
        """Whatever is at a place on the floor."""
        gaps = {self.footage.billed(name): route[frame] - point for name, route in self.footage.routes.items()}
        del gaps[self.footage.billed(self.beat.actor)]
        for motion in self.footage.plan.props:
            unseen = isinstance(motion.prop, Drawing) and motion.prop.size.at(self.start)[0] < 0.5
            if not unseen and not any(hold.at(self.start)[0] for hold in motion.holds.values()):
                place = motion.place.at(self.start)[:2]
                gaps[self._landmark(place, 0.05) or f"the {plain_name(motion.prop.name)}"] = place - point
        near = min(gaps, key=lambda name: float(np.linalg.norm(gaps[name])), default=None)
        return near if near and np.linalg.norm(gaps[near]) < _NEAR else self._landmark(point, _NEAR * 0.75)

    @property
    def _landmarks(self) -> list[Landmark]:
        return self.footage.landmarks_by(self.beat.actor, self.end)

    def _landmark(self, point: np.ndarray, within: float) -> str | None:
        at = shapely.points(point)
        near = min(self._landmarks, key=lambda mark: mark.outline.distance(at), default=None)
        return f"the {plain_name(near.name)}" if near and near.outline.distance(at) <= within else None

    def _screen_way(self, step: np.ndarray) -> str:
        view = self.footage.view(self.panel.frame)
        across, away = step @ view.pose[:2, 0], step @ (view.forward[:2] + view.pose[:2, 1] * -view.forward[2])
        if np.hypot(across, away) < 0.05:
            return ""
        if abs(across) >= 0.8 * abs(away):
            return f"screen {'right' if across > 0 else 'left'}"
        if view.forward[2] < -0.95:
            return f"{'up' if away > 0 else 'down'} the frame"
        return "away from camera" if away > 0 else "towards camera"
