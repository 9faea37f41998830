from dataclasses import replace

import pytest

from tests.planning.reading import ONE, strip, verbs
from tests.takes import built_in, plan_of
from voice_director.motion.skeleton import MANNEQUIN, both

DOWN, KNEELING, UP = "kneel from standing", "kneeling upright", "stand from kneeling"


def postures(plan):
    return [verb for verb in verbs(plan) if verb in (DOWN, UP, "sit on chair", "stand from chair", "bow")]


@pytest.mark.parametrize(
    ("script", "played"),
    [
        ("Kneel. Get up.", [DOWN, UP]),
        ("Kneel. Kneel down.", [DOWN]),
        ("Kneel. Walk to here (0, -3).", [DOWN, UP]),
        ("Kneel. Bow.", [DOWN]),
        ("Kneel. Kick.", [DOWN, UP]),
        ("@0 kneel\n@1 stand up", [DOWN, UP]),
        (
            "Place a chair here (1, -2). Sit on the chair. Kneel. Sit on the chair.",
            ["sit on chair", "stand from chair", DOWN, UP, "sit on chair"],
        ),
    ],
)
def test_an_actor_finds_the_way_to_and_from_their_knees(script, played):
    assert postures(plan_of(script)) == played


@pytest.mark.parametrize("longer_shin", [-0.04, 0.04])
@pytest.mark.parametrize("verb", [DOWN, KNEELING, UP])
def test_legs_of_other_proportions_kneel_on_the_floor(verb, longer_shin):
    rest = MANNEQUIN.rest.copy()
    rest[both("Leg"), 2] += longer_shin
    clip = built_in().clip(verb, body := replace(MANNEQUIN, rest=rest))
    knees = body.pose(clip.hips, clip.rotations)[0][:, both("Leg"), 2]
    assert knees.min() > 0.045
    assert knees[0 if verb == UP else -1] == pytest.approx(0.055, abs=0.005)


def test_gestures_and_lines_are_played_kneeling():
    plan = plan_of('Kneel. Wave for one second. Nod. Say "Please."')
    assert postures(plan) == [DOWN] and verbs(plan)[-1] == KNEELING
    assert {layer.clip.verb for layer in plan.actors[ONE].layers} == {"wave", "nod", "talk"}
    assert [line.text for line in plan.lines] == ["Please."]


@pytest.mark.parametrize(
    "script",
    ["Kneel for six seconds. Stand up.", "@0 kneel for 20 seconds\n@6 stop\n@6 stand up"],
)
def test_told_how_long_an_actor_stays_down_until_then_or_until_interrupted(script):
    plan = plan_of(script)
    assert (strip(plan, UP).start - strip(plan, DOWN).start) / plan.fps == pytest.approx(6, abs=0.4)
