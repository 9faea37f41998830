"""Readings that are offered, chosen and remembered."""

import shutil
from pathlib import Path

import bpy
import pytest

from tests.ui.test_directing import direct, take
from voice_director.app.state.status import status

pytestmark = pytest.mark.usefixtures("add_on")


def doubted(text):
    with pytest.raises(RuntimeError, match="did you mean"):
        bpy.ops.voice_director.direct(text=text)
    return status().choices


def test_an_offer_is_taken_by_a_word_and_then_remembered():
    assert doubted("turn") == ("turn left", "turn right", "turn around")
    direct("the second one")
    direct("remember that")
    direct("turn", frame=60)
    assert [line.partition(" ")[2] for line in take()] == ["turn right"] * 2


def test_stored_choices_still_hold(downloads):
    downloads.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "formats" / "choices-1.json", downloads / "choices.json")
    direct("turn")
    assert take() == ["@0 turn around"]


def test_a_correction_changes_the_take(scene):
    direct("block it out")
    direct("wave")
    direct("same again but sadder")
    assert take()[-1] == "wave sadly" and "wave" not in take()
