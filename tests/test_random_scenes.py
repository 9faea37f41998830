"""Seeded takes at each frame rate, held to the targets of docs/reference/figures.md as Blender plays them."""

import pytest

from tests.takes import built_in, random_script
from tools.measure_motion import Trial, doorway, errand, figures, meets, turn
from voice_director.motion.library.library import Library


def script(seed):
    return Trial(f"random {seed}", random_script(seed, length=6))


@pytest.fixture(scope="module")
def capture(shared):
    return Library(shared / "mocap" / "cmu")


@pytest.mark.parametrize("kind", [script, errand, turn, doorway])
@pytest.mark.parametrize(("seed", "fps"), list(enumerate([24, 24, 30, 60])))
def test_every_figure_meets_its_target(judge, capture, kind, seed, fps):
    measured = list(figures(judge, kind(seed), capture if seed % 2 else built_in(), fps))
    assert measured and [figure for figure in measured if not meets(*figure)] == []
