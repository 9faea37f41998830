"""What furniture is taken for, and sitting, lying and leaning on it."""

import numpy as np
import pytest

from tests import levels
from tests.artists import BED, CHAIR, CORNER_SOFA, SOFA, TABLE, WALL, spans, thing
from tests.planning.reading import ONE, TWO
from tests.planning.test_doors import WEST, with_door
from tests.takes import plan_of, planner_for
from voice_director.base.errors import DirectorError
from voice_director.direction.nouns import fit
from voice_director.maths.curves import placed
from voice_director.planning.body.mixing import WRISTS, Mix
from voice_director.world.scenery import Prop, Scenery

DINING = thing("Table", TABLE, (0, -3, 0)), thing("Chair", CHAIR, (0, -2.7, 0))
MUG = Prop("Mug", (-0.1, -2.85, 0.79), 0.05)


def played(script, *things, props=()):
    return plan_of(script, scenery=Scenery(things=things, props=props))


def postures(plan, name=ONE):
    found = [strip.posture for strip in plan.actors[name].strips]
    return [now for before, now in zip([None, *found], found, strict=False) if now != before]


def wrists(plan):
    actor, last = plan.actors[ONE], np.array([plan.last_frame])
    return placed(Mix(actor.strips, last, plan.fps).points()[0, WRISTS], actor.root.final)


@pytest.mark.parametrize("degrees", [0, 37])
@pytest.mark.parametrize(
    ("name", "blocks", "kind", "noun"),
    [
        ("Cube.004", CHAIR, "seat", "chair"),
        ("Table_02", CHAIR, "seat", "chair"),
        ("Object_12", SOFA, "seat", "sofa"),
        ("Object_13", CORNER_SOFA, "seat", "sofa"),
        ("Mesh", BED, "bed", "bed"),
        ("Plane", TABLE, "surface", "table"),
        ("Landing", TABLE, "structure", None),
        ("Cube", spans((0, 1, 0, 1, 0, 0.18), (0, 1, 0.5, 1, 0.18, 0.36)), "structure", None),
        ("Cube", spans((0, 2, 0, 1.4, 0, 0.5)), "structure", None),
        ("Bedroom floor", spans((0, 2, 0, 2, 0, 0.3)), "structure", None),
        ("KitchenCounter", spans((0, 2, 0, 0.6, 0, 0.9)), "surface", "worktop"),
    ],
)
def test_a_piece_is_known_by_its_shape_and_then_its_name(name, blocks, kind, noun, degrees):
    piece = thing(name, blocks, degrees=degrees)
    assert piece.kind == kind
    assert noun is None or any(fit(noun, each) for each in piece.names)


def test_stairs_are_never_furniture():
    assert {levels.joined("Thing", levels.flight(n, thick=t)).kind for n in range(2, 9) for t in (None, 0.05)} == {
        "structure"
    }


@pytest.mark.parametrize(
    ("words", "better", "worse"),
    [
        ("chair", "ChairA_01_003", "Chair rail"),
        ("sofa", "Couch", "Sofa cushion"),
        ("table", "CoffeeTable", "Table lamp"),
        ("red chair", "Red armchair", "Chair"),
        ("mug", "Kitchen/Mug", "Mug rack/Leg"),
    ],
)
def test_words_fit_what_a_name_is_about(words, better, worse):
    assert fit(words, better) > fit(words, worse)


@pytest.mark.parametrize("words", ["at the table", "on the chair"])
def test_a_chair_that_is_pushed_in_is_pulled_out_and_drawn_in(words):
    plan = played(f"Sit {words}.", *DINING)
    out = plan.pieces[0].pose.samples[:, 1]
    assert postures(plan) == ["standing", "sitting"]
    assert out.max() > 0.7 and 0.3 < out[-1] < out.max() - 0.25
    assert plan.actors[ONE].root.final[1] + 0.42 == pytest.approx(-2.7 + out[-1], abs=0.03)
    assert max(hand.samples[:, 3].max() for hand in plan.actors[ONE].hands) == 1


def test_placed_furniture_is_sat_at_too():
    plan = plan_of("Place a table here (0, -3). Place a chair here (0, -2.7). Sit at the table. Then stand up.")
    assert postures(plan) == ["standing", "sitting", "standing"] and plan.pieces[0].names == ("Chair",)


def test_what_is_on_the_table_is_handled_from_the_chair():
    plan = played("Sit at the table. Then pick up the mug. Then put it down.", *DINING, props=(MUG,))
    assert postures(plan) == ["standing", "sitting"]
    x, y, z = plan.props[0].place.final
    assert abs(x) < 0.6 and y < -2.65 and z == pytest.approx(0.79, abs=0.001)


def test_a_table_with_no_chair_says_so():
    with pytest.raises(DirectorError, match="no chair at the table"):
        played("Sit at the table.", DINING[0])


def test_one_sits_next_to_another():
    script = "Sit on the couch. Character two. Sit next to character one."
    plan = played(script, thing("Sofa", SOFA, (0, 3, 0)), thing("Bench", SOFA, (3, 1, 0)))
    one, two = (plan.actors[name].root.final for name in (ONE, TWO))
    assert postures(plan, TWO)[-1] == "sitting" and 0.55 < abs(one[0] - two[0]) < 0.9 and abs(one[1] - two[1]) < 0.01


@pytest.mark.parametrize(("blocks", "top"), [(BED, 0.5), (SOFA, 0.42), (CORNER_SOFA, 0.42)])
def test_a_bed_or_a_sofa_is_lain_on_and_got_up_from(blocks, top):
    piece = thing("Bed" if blocks is BED else "Sofa", blocks, (3, 3, 0))
    lying = played(f"Lie on the {piece.name}.", piece).actors[ONE]
    for x, y, z in (lying.head.final, *(foot.final[:3] for foot in lying.feet)):
        assert piece.covers(complex(x, y)) and top < z < top + 0.25
    assert blocks is not BED or lying.head.final[1] > 3.5
    up = played(f"Lie on the {piece.name}. Then walk to here (0, 0).", piece)
    assert postures(up)[-2:] == ["sitting", "standing"] and up.actors[ONE].feet[0].final[2] < 0.03


def test_with_no_bed_one_lies_on_the_floor():
    assert played("Lie down.", DINING[1]).actors[ONE].head.final[2] < 0.25


@pytest.mark.parametrize("top", [0.74, 0.9, 1.05])
def test_hands_lean_on_a_top_of_any_height(top):
    plan = played("Lean on the counter.", thing("Counter", spans((-1, 1, -3, -2, 0, top))))
    assert (wrists(plan)[:, 1] < -2).all() and wrists(plan)[:, 2] == pytest.approx([top + 0.045] * 2, abs=0.02)


def test_a_back_leans_on_a_wall_whatever_it_is_called():
    _, y, heading = played("Lean against the wall.", thing("Cube", WALL, (0, -3, 0))).actors[ONE].root.final
    assert y == pytest.approx(-2.45, abs=0.02) and np.cos(heading) < -0.99


def test_a_bulky_prop_is_in_the_way_until_it_is_carried_off():
    crate = thing("Crate", spans((-0.2, 0.2, -0.2, 0.2, 0, 0.4)), (0, -2, 0))
    scenery = Scenery(things=(crate,), props=(Prop("Crate", (0, -2, 0.2), 0.2),))
    past = plan_of("Walk to here (0, -4).", scenery=scenery).actors[ONE].root.samples
    planner = planner_for("Pick up the crate. Then walk to here (0, -2).", scenery=scenery)
    assert abs(past[:, 0]).max() > 0.5 and planner.plan().actors[ONE].root.final[:2] == pytest.approx((0, -2), abs=0.02)


def test_the_camera_lets_somebody_leave():
    plan = plan_of(WEST + "Exit.", scenery=with_door())
    assert plan.actors[ONE].root.final[0] > 6.5
    assert len(plan.shots) == 1 and (plan.shots[0].location.samples[:, 0] < 6).all()


CUSHIONED = spans((-0.85, 0.85, -0.45, 0.45, 0, 0.3), (-0.85, 0.85, 0.25, 0.45, 0.3, 0.85))
CUSHIONED += spans(*((x, x + 0.8, -0.45, 0.25, 0.3, 0.45) for x in (-0.83, 0.03)))
CUSHIONED += spans(*((x, x + 0.2, -0.45, 0.45, 0, 0.65) for x in (-1.05, 0.85)))


def test_the_cushions_are_the_seat_and_the_feet_keep_out_of_the_arm():
    lying = played("Lie on the sofa.", thing("Cube", CUSHIONED, (0, 3, 0))).actors[ONE]
    for x, _, z in (lying.head.final, *(foot.final[:3] for foot in lying.feet)):
        assert abs(x) < 0.8 and z > 0.46


def test_feet_hang_from_a_bar_stool_which_is_sat_on_facing_the_bar():
    stool = spans((-0.18, 0.18, -0.18, 0.18, 0.72, 0.76), (-0.03, 0.03, -0.03, 0.03, 0, 0.72))
    bar = thing("Bar", spans((2.9, 3.5, -2, 2, 0, 1.05)))
    actor = played("Sit on the stool.", thing("Cylinder", stool, (2.4, 0, 0)), bar).actors[ONE]
    assert min(foot.final[2] for foot in actor.feet) > 0.25 and np.sin(actor.root.final[2]) > 0.99


def test_an_exit_from_over_a_door_goes_through_it():
    walls = [(5.95, 6.05, -3, -1.5, 0, 2.6), (5.95, 6.05, -0.6, 4, 0, 2.6), (5.95, 6.05, -1.5, -0.6, 2.05, 2.6)]
    door = thing("Door", spans((5.98, 6.02, -1.49, -0.61, 0.01, 2.03)))
    script = "Place character one here (7.5, 2, 2.8). Exit by the door."
    assert played(script, *levels.straight(), thing("Walls", spans(*walls)), door).actors[ONE].root.final[0] > 6.5
