"""Past a limit, the refusal names it and its line, and comes before memory is spent."""

import math
import re
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest

from tests.takes import built_in, plan_of, planner_for
from voice_director.base import limits
from voice_director.base.errors import DirectorError
from voice_director.cli import main
from voice_director.direction.acts import Direction, Move, Say
from voice_director.planning.planner import Planner
from voice_director.stage.data import take_texts
from voice_director.world.scenery import Scenery

HOUR = "past 3600 s, the limit of a take"


@contextmanager
def refused(cause, kind=DirectorError, megabytes=20):
    planner_for("walk")  # Clips and the grammar are loaded once, and are not what is being weighed.
    tracemalloc.start()
    try:
        with pytest.raises(kind, match=cause):
            yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("walk for a billion seconds", "0.1 to 3600"),
        ("@1e9 walk", "3600 seconds"),
        ("walk to here (1e30, 0)", "10 km"),
        ("walk " * 5000, "limit of 20000 characters"),
        ("walk and " * 600, "limit of 1000 words"),
        (f'say "{"la " * 700}"', "limit of 2000 characters"),
        ("wait until frame 1000000", HOUR),
    ],
    ids=lambda value: value[:20],
)
def test_the_command_line_names_the_file_the_line_and_the_limit(tmp_path, capsys, line, cause):
    (script := tmp_path / "scene.txt").write_text(f"wave\n{line}\n")
    assert main(["run", str(script)]) == 1
    assert re.fullmatch(rf"voice-director: .*scene\.txt, line 2: .*{cause}.*\n", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("limit", "script", "cause"),
    [
        ("DIRECTIONS", "@0 walk\n@1 run\n@2 stop", "line 3: .*limit of 2 directions"),
        ("DIRECTIONS", "yes\nyes\nyes", "line 3: .*limit of 2 directions"),
        ("ACTORS", "character two\ncharacter three", "line 2: .*limit of 2 actors"),
        ("PIECES", "draw box (1, 1) (2, 2)\nplace a cup here (0, 5)\nplace a chair here (5, 5)", "line 3: .*at most 2"),
        ("ACTOR_FRAMES", "character two\n@1 walk", "line 2: .*the limit of a take with 2 actors"),
    ],
)
def test_counts_are_held_to_their_limits(monkeypatch, limit, script, cause):
    monkeypatch.setattr(limits, limit, 2)
    planner_for(script.rpartition("\n")[0])
    with pytest.raises(DirectorError, match=cause):
        planner_for(script)


@pytest.mark.parametrize(
    ("direction", "scenery", "cause"),
    [
        (Direction(Move("walk"), ((math.nan, 0),), 0), Scenery(), "10 km"),
        (Direction(Move("walk"), at=1e9), Scenery(), HOUR),
        (Direction(Say("la" * 2000), at=0), Scenery(), "2000 characters"),
        (Direction(Move("walk"), at=3000), Scenery(fps=240), "900 s, .* at 240 frames a second"),
        (Direction(Move("walk"), at=600), Scenery(first_frame=1_040_000), "starts on frame 1040000"),
    ],
)
def test_what_never_was_text_is_held_to_the_same_limits(direction, scenery, cause):
    planner = Planner(scenery, built_in())
    with refused(cause):
        planner.direct(direction)


def test_what_begins_on_the_limit_plays_out(monkeypatch):
    monkeypatch.setattr(limits, "TAKE_SECONDS", 5)
    assert plan_of("@5 walk").last_frame > 8 * 24


def test_a_refusal_in_the_viewport_leaves_the_take_as_it_was(scene, add_on):
    bpy.ops.voice_director.direct(text="wave")
    before = take_texts.current(scene).as_string(), scene.frame_end
    scene.frame_set(1_000_000)
    for text, cause in (("walk", HOUR), ("take a million steps", "1 to 1000"), ("#" * 2_100_000, "2 MB")):
        with refused(cause, RuntimeError, megabytes=40):
            bpy.ops.voice_director.direct(text=text)
        assert (take_texts.current(scene).as_string(), scene.frame_end) == before


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[1] / "docs/reference/formats.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            stated = f"{value / 1e6:g} MB" if name.endswith("BYTES") else f"{value:,}"
            assert re.search(rf"(?<![\d,.]){re.escape(stated)}(?![\d]|,\d)", manual), name
