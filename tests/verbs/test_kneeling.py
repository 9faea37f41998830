import pytest

from tests.planning.reading import ONE, strip, verbs
from tests.takes import plan_of

DOWN, KNEELING, UP = "kneel from standing", "kneeling upright", "stand from kneeling"


def postures(plan):
    return [verb for verb in verbs(plan) if verb in (DOWN, UP, "sit on chair", "stand from chair", "bow")]


@pytest.mark.parametrize(
    ("script", "played"),
    [
        ("Kneel. Get up.", [DOWN, UP]),
        ("Kneel. Kneel down.", [DOWN]),
        ("Kneel. Walk to here (0, -3).", [DOWN, UP]),
        ("Kneel. Bow.", [DOWN, UP, "bow"]),
        ("@0 kneel\n@1 stand up", [DOWN, UP]),
        (
            "Place a chair here (1, -2). Sit on the chair. Kneel. Sit on the chair.",
            ["sit on chair", "stand from chair", DOWN, UP, "sit on chair"],
        ),
    ],
)
def test_an_actor_finds_the_way_to_and_from_their_knees(script, played):
    assert postures(plan_of(script)) == played


def test_gestures_and_lines_are_played_kneeling():
    plan = plan_of('Kneel. Wave for one second. Nod. Say "Please."')
    assert postures(plan) == [DOWN] and verbs(plan)[-1] == KNEELING
    assert {layer.clip.verb for layer in plan.actors[ONE].layers} == {"wave", "nod"}
    assert [line.text for line in plan.lines] == ["Please."]


@pytest.mark.parametrize(
    "script",
    ["Kneel for six seconds. Stand up.", "@0 kneel for 20 seconds\n@6 stand up"],
)
def test_told_how_long_an_actor_stays_down_until_then_or_until_interrupted(script):
    plan = plan_of(script)
    assert (strip(plan, UP).start - strip(plan, DOWN).start) / plan.fps == pytest.approx(6, abs=0.4)
