"""The arithmetic of the keystroke-level model."""

import pytest

from tools.compare_interfaces.model import CLICK, DRAG, Cost, cumulative, tally, typing


def test_a_step_costs_its_operators_and_its_speech_and_the_steps_add_up():
    button = Cost("M" + CLICK)
    scrolled_dialog = Cost("M" + "WWW" + 2 * CLICK + typing(5))
    spoken_box = Cost("M" + DRAG, speaking=1.5)
    costs = [button, scrolled_dialog, spoken_box]
    assert [cost.seconds for cost in costs] == pytest.approx([2.65, 6.05, 5.25])
    assert cumulative(costs) == pytest.approx([2.65, 8.7, 13.95])
    assert tally(costs) == "3M 5P 8B 3W 5K 2H"
