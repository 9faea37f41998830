from itertools import pairwise

import pytest

from tests.planning.reading import FPS, ONE, TWO
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.plan.shot_setup import SIZES
from voice_director.planning.planner import Planner
from voice_director.world.scenery import Scenery

SCENE = """Place character two here (0, -7). Walk to here (0, -5.5). Character two. Turn around. Character one. Action.
Say "You said that you would be here at noon." Action.
Character two. Say "The train was late, as it always is." Action.
Character one. Say "Then we had better hurry along." Action.
"""
LIBRARY = Library(capture=False)


def planned(script):
    planner = Planner(Scenery(), LIBRARY)
    for direction in parse_script(script, load_grammar()).directions:
        planner.direct(direction)
    return planner.plan()


def setups(script):
    return [shot.setup for shot in planned(script).shots]


def test_coverage_opens_wide_tracks_travel_and_answers_each_line():
    plan = planned(SCENE + "Cover this.")
    assert [shot.setup.angle for shot in plan.shots] == ["master", "tracking", "over", "over", "over"]
    for line, shot in zip(plan.lines, plan.shots[2:], strict=True):
        assert (shot.setup.subjects, shot.setup.other) == ((line.actor,), ({ONE, TWO} - {line.actor}).pop())
        assert 0 <= line.start - shot.start <= FPS / 2
    assert min(b.start - a.start for a, b in pairwise(plan.shots)) >= FPS
    assert plan.last_frame == planned(SCENE).last_frame


def test_coverage_is_the_same_asked_first_or_last_and_replaces_earlier_shots():
    assert setups("Cover this. " + SCENE) == setups("Top cam. " + SCENE + "Cover this.")


def test_speakers_who_do_not_face_each_other_get_singles():
    *_, last = setups(SCENE.replace("Turn around.", "") + "Cover this.")
    assert (last.description, last.subjects) == ("Single, medium close shot", (ONE,))


def test_a_later_camera_direction_takes_over_from_coverage():
    *covered, last = setups("Cover this. " + SCENE + "Side cam. Wave. Action.")
    assert (covered, last.angle) == (setups(SCENE + "Cover this."), "side")


@pytest.mark.parametrize(
    ("said", "angle", "size", "subjects", "other"),
    [
        ("Over the shoulder.", "over", "medium close", (ONE,), TWO),
        ("Over the shoulder. Reverse.", "over", "medium close", (TWO,), ONE),
        ("Close shot. Over the shoulder on character two.", "over", "close", (TWO,), ONE),
        ("Close shot. Nod. Action. Two shot.", "two", "medium", (ONE, TWO), None),
        ("Two shot. Action. Close up on character two.", "master", "close", (TWO,), None),
        ("Side cam on character two. Low angle.", "side", "long", (TWO,), None),
        ("Point of view. Action. Reverse.", "master", "medium close", (ONE,), None),
    ],
)
def test_camera_directions_combine(said, angle, size, subjects, other):
    setup = setups(f"Place character two here (0, -2). {said} Action.")[-1]
    assert (setup.angle, SIZES[setup.size], setup.subjects, setup.other) == (angle, size, subjects, other)


def test_a_move_does_not_cut_and_the_last_of_a_kind_wins():
    (setup,) = setups("Pan left. Dolly in slowly. Pan right. Action.")
    assert [(each.move.kind, each.move.way) for each in setup.moves] == [("pan", "right"), ("dolly", "in")]
