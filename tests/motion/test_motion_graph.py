"""Footwork that is searched for among real clips, and the database that holds them."""

import shutil

import numpy as np
import pytest

from tests.planning.reading import ONE, path, turned
from tests.playback import produce
from tests.takes import plan_of
from tools.compare_distances import share_of_turning
from tools.compare_walks import shares_within
from voice_director.app.batch.staging import Job
from voice_director.motion.library import database
from voice_director.motion.library.capture import entries_by_file
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import MANNEQUIN


@pytest.fixture
def cmu(shared):
    return Library(shared / "mocap" / "cmu")


@pytest.fixture
def own_copy(shared, tmp_path):
    (folder := tmp_path / "clips").mkdir()
    for name in (name for name, entry in entries_by_file().items() if not entry.sha1):
        shutil.copy(shared / "mocap" / "cmu" / name, folder)
    return folder


def test_most_of_the_turning_on_a_zigzag_is_the_clips_own(shared, cmu):
    plan = plan_of((shared / "scenes" / "zigzag.txt").read_text(), library=cmu)
    assert share_of_turning(plan.actors[ONE]) > 0.8
    assert abs(path(plan)[-1] - (1 - 8j)) < 0.01 and abs(path(plan) - (4 - 12j)).min() < 0.1


@pytest.mark.parametrize("mark", [(0, -2.3), (3, 1), (-1, 5), (0.5, -9)])
def test_a_walk_starts_and_stops_by_real_steps_in_named_strips_and_never_runs(cmu, mark):
    plan = plan_of(f"Walk to here {mark}", library=cmu)
    strips = plan.actors[ONE].strips[1:-1]
    assert strips[0].label.startswith("Walk start") and strips[-1].label.endswith("stop")
    assert {each.clip.verb for each in strips} == {"walk"} and abs(path(plan)[-1] - complex(*mark)) < 0.01


def test_a_small_adjustment_is_a_step_or_two(cmu):
    plan = plan_of("Walk to here (0.3, 0.2)", library=cmu)
    assert abs(np.diff(path(plan))).sum() < 0.4 and abs(turned(plan)) < 1


def test_a_turn_on_the_spot_is_a_clip_warped_to_the_angle(shared, rocketbox):
    plan = plan_of("Turn right by 100 degrees.", library=Library([shared / "mocap" / "cmu", rocketbox]))
    assert plan.actors[ONE].strips[1].label == "Turn right" and turned(plan) == pytest.approx(-100, abs=0.1)


def test_the_database_is_built_once_and_a_broken_cache_is_built_again(own_copy, downloads, monkeypatch):
    built = Library(own_copy).database
    (cached,) = (downloads / "database").iterdir()
    database._loaded.clear()
    with monkeypatch.context() as patched:
        patched.setattr(database, "captured_clip", None)
        loaded = Library(own_copy).database
    assert np.array_equal(loaded.graph.unlike, built.graph.unlike)
    assert all(np.array_equal(a.rotations, b.rotations) for a, b in zip(loaded.footwork, built.footwork, strict=True))
    cached.write_bytes(cached.read_bytes()[:5000])
    database._loaded.clear()
    assert len(Library(own_copy).database.footwork) == len(built.footwork)


def test_a_missing_or_damaged_clip_falls_back_and_says_so(own_copy, scene):
    (own_copy / "16_01.bvh").unlink()
    (own_copy / "02_01.bvh").write_text("HIERARCHY")
    library = Library(own_copy)
    notes = produce(scene, "Walk to here (0, -3). Jump once.", library).staging_notes
    assert [note.split()[:3] for note in notes] == [["16_01.bvh", "is", "missing,"], ["02_01.bvh", "is", "damaged"]]
    assert [library.clip(verb, MANNEQUIN).source for verb in ("walk", "jump", "run")] == [
        *["built-in"] * 2,
        "02_03.bvh",
    ]


def test_a_stored_take_keeps_its_clips(shared, tmp_path):
    (take := tmp_path / "take.txt").write_text("#! clips: capture\n#! first frame: 1\nwalk to here (0, -5)")
    with Job(take, print, print, library=shared / "mocap" / "cmu").staged() as staged:
        assert [each.clip.source for each in staged.plan.actors[ONE].strips] == ["built-in", "02_01.bvh", "built-in"]
        assert staged.production.take.clips == "capture"


def test_the_built_in_walk_is_within_the_range_of_real_ones(shared):
    assert min(shares_within(shared / "mocap" / "cmu").values()) >= 0.9
