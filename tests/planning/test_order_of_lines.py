from itertools import pairwise

import pytest

from tests.planning.reading import APART, path
from tests.takes import plan_of

ASKS = "Character two, walk to character one"


@pytest.mark.parametrize(
    "script",
    [
        f'{ASKS} and then say "A". Character one, say "B".',
        f'{ASKS} then say "A". Character one, wave and say "B". Character two, say "C". Character one, say "D".',
        f'{ASKS} then say "A". Character one, walk to here (0, -1) and say "B". Character three, say "C".',
        f'{ASKS} then bow then walk two steps and say "A". Character one, say "B" then say "C".',
        'Wait nine seconds. Say "A". Character two. Say "B". Character one. Sit down. Say "C". Character two. Say "D".',
    ],
)
def test_blocked_lines_are_spoken_in_the_order_given(script):
    lines = plan_of(APART + script).lines
    assert "".join(line.text for line in lines) == "ABCD"[: script.lower().count("say")]
    assert all(one.end <= other.start for one, other in pairwise(lines))


def test_whoever_answers_and_leaves_stays_for_the_question():
    plan = plan_of(APART + f'{ASKS} then say "A". Character one, say "B" and walk to here (0, -5).')
    assert abs(path(plan)[plan.lines[0].end]) < 0.05


def test_being_told_to_wait_for_the_other_comes_first():
    plan = plan_of(APART + 'Wait for character two then say "A". Character two, say "B" then walk to here (5, -2).')
    assert [line.text for line in plan.lines] == ["B", "A"]
