"""Plays XAML through the real planner."""

import numpy as np

from tests.takes import built_in
from voice_director.direction.acts import Select
from voice_director.language.grammar.grammar import load_grammar
from voice_director.maths import rotation
from voice_director.maths.keyframes import turns_at
from voice_director.planning.planner import Planner
from voice_director.reactions.offline import perform
from voice_director.reactions.xaml.player import load_xaml
from voice_director.world.scenery import Scenery


def load(folder, text, things=(), **others):
    for name, content in {"scene": text, **others}.items():
        (folder / f"{name}.xaml").write_text(content, encoding="utf-8")
    return load_xaml(folder / "scene.xaml", load_grammar(things=things), built_in(), "Character One")


def play(folder, text, scenery=None, **others):
    scenery = scenery or Scenery()
    player = load(folder, text, [thing.name for thing in scenery.things], **others)
    return perform(player, Planner(scenery, built_in()), load_grammar())


def cues(take):
    grammar = load_grammar().extended(verbs=[clip.verb for clip in take.written])
    given = (each for each in take.directions if not isinstance(each.act, Select))
    return [(each.at, grammar.wording(each.act, bool(each.marks))) for each in given]


def planned(take, scenery=None):
    planner = Planner(scenery or Scenery(), built_in(), take.seed, take.casting)
    planner.learn(take.written)
    for direction in take.directions:
        planner.direct(direction)
    return planner.plan()


def bend(attributes="", low=0, high=1, joint="skullbase"):
    """Turns steadily about X, which is the same axis in H-Anim's space and in ours."""
    keys = f'key="0 1" keyValue="1 0 0 {low}, 1 0 0 {high}"'
    return f'<AnimNode target="{joint}" {attributes}><OrientationInterpolator {keys}/></AnimNode>'


def bent(take, seconds, joint="Head"):
    """Radians about X, or None where no clip has the joint."""
    clips = {clip.verb: clip for clip in take.written}
    for direction in reversed(take.directions):
        clip = clips.get(getattr(direction.act, "verb", None))
        if (
            clip
            and joint in dict(clip.turns)
            and 0 <= seconds - direction.at <= (direction.act.seconds or clip.seconds)
        ):
            w, x, _, _ = rotation.unit(turns_at(dict(clip.turns)[joint], np.array([seconds - direction.at])))[0]
            return round(float(2 * np.arctan(x / w)), 2)
    return None
