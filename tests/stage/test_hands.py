import numpy as np
import pytest
from mathutils import Vector

from tests.artists import add, spans
from tests.playback import produce, watch
from tests.stage.test_own_rigs import own
from tests.takes import directions_of, plan_of
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, write_direction

ONE = "Character One"
TWO_PROPS = "Place a ball here (0, -1). Place a cup here (1, -2). Pick up the ball then pick up the cup.\n"


def curl(scene, finger, side="Right", prefix=""):
    """Degrees from the first joint's bone to the last's."""
    first, last = (scene.objects[ONE].pose.bones[f"{prefix}{side}Hand{finger}{number}"] for number in (1, 3))
    return np.degrees(first.vector.angle(last.vector))


def hands_of(scene, prop):
    seen = watch(scene, [scene.frame_end])
    return [s for s in ("Left", "Right") if np.linalg.norm(seen[prop] - seen[ONE, s + "Hand"]) < 0.17]


@pytest.mark.parametrize("prefix", ["", "mixamorig:"])
def test_fingers_relax_point_and_lie_flat(scene, prefix):
    if prefix:
        own(scene)
    plan = produce(scene, "Wait one second. Point here (0, -5). Wave.").preview().plan()
    seen = []
    for beat in plan.beats:
        scene.frame_set(1 + beat.moment)
        seen.append([curl(scene, finger, prefix=prefix) for finger in ("Index", "Middle")])
    assert seen == [pytest.approx(each, abs=16) for each in ((34, 42), (6, 160), (4, 4))]
    assert curl(scene, "Middle", "Left", prefix) == pytest.approx(42, abs=16)


def test_each_hand_holds_a_prop_and_closes_round_it(scene):
    produce(scene, TWO_PROPS + "Walk two steps.")
    assert (hands_of(scene, "Ball"), hands_of(scene, "Cup")) == (["Right"], ["Left"])
    assert curl(scene, "Middle", "Left") > 50


@pytest.mark.parametrize("order", ["put the ball down", "throw the ball", "pass the ball to him"])
def test_the_prop_that_is_named_is_the_one_let_go(order):
    holds = {each.prop.name: each.holds[ONE].final[0] for each in plan_of(TWO_PROPS + order).props}
    assert holds == {"Ball": 0, "Cup": 1}


def test_a_hand_can_be_asked_for(scene):
    script = "pick up the ball with your left hand"
    assert write_direction(directions_of(script)[0], load_grammar()) == script
    produce(scene, f"Place a ball here (0, -1). {script}.")
    assert hands_of(scene, "Ball") == ["Left"]


def test_a_large_thing_takes_both_hands(scene):
    crate = add("Parcel", spans((-0.22, 0.22, -0.17, 0.17, 0, 0.3)), at=(0, -2, 0))
    production = produce(scene, "Place a cup here (1, -1). Pick up the cup.")
    notes = production.play([*parse_script("pick up the parcel then walk two steps", production.grammar).directions])
    production.stage(scene)
    seen = watch(scene, [scene.frame_end])
    left, right = seen[ONE, "LeftHand"][0], seen[ONE, "RightHand"][0]
    assert "puts down Cup first" in notes[0][1] and 0.3 < np.linalg.norm(left - right) < 0.6
    assert np.linalg.norm((left + right) / 2 - crate.matrix_world @ Vector((0, 0, 0.15))) < 0.15
