import shutil

import numpy as np
import pytest

from voice_director.base import files
from voice_director.maths import curves, rotation
from voice_director.motion.importing.bvh import read_bvh
from voice_director.motion.library.catalogue import BUILT_IN, CAPTURE, read_catalogue
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN, both

AUTHORED, CAPTURED = read_catalogue(BUILT_IN), read_catalogue(CAPTURE)
CLIPS = files.MOTION_LIBRARY / "built_in"


def in_world(clip):
    turn = rotation.about(rotation.Z, clip.root[:, 2])
    rotations = clip.rotations.copy()
    rotations[:, 0] = rotation.multiply(turn, rotations[:, 0])
    return clip.body.pose(rotation.rotate(turn, clip.hips) + clip.root * [1, 1, 0], rotations)


def soles(clip):
    """Heel and ball, as (samples, foot, 2, 3), at height 0 when standing."""
    (places, turns), rest = in_world(clip), clip.body.rest
    heel = rotation.rotate(turns[:, both("Foot")], [0, clip.body.heel, -rest[INDEX["LeftFoot"], 2]])
    ball = places[:, both("ToeBase")] - [0, 0, rest[INDEX["LeftToeBase"], 2]]
    return np.stack([places[:, both("Foot")] + heel, ball], axis=2)


def assert_clean(clip):
    points = soles(clip)
    heights = points[..., 2].min(axis=-1)
    assert heights.min() > -0.001
    assert heights[clip.contacts].max() < 0.002
    slip = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1).min(axis=-1) * (len(points) - 1) / clip.duration
    assert slip[clip.contacts[1:] & clip.contacts[:-1]].mean() < 0.01
    assert np.abs(clip.rotations[:, both("Leg"), 2:]).max() < 1e-6
    assert clip.rotations[..., 0].min() > 0
    assert not clip.root[0].any()
    if clip.loops:
        steps = np.diff(clip.body.pose(clip.hips, clip.rotations)[0], axis=0)
        assert np.abs(steps.sum(axis=0)).max() < 1e-9
        assert np.abs(steps[0] - steps[-1]).max() <= np.abs(np.diff(steps, axis=0)).max()
    if clip.kind == "gait":
        assert not clip.root[:, [0, 2]].any()
        assert (clip.root[-1, 1] > 0) == (clip.verb == "backwards")
        assert abs(rotation.heading(clip.rotations[:-1, 0]).mean()) < 0.01
        assert [len(curves.spans(foot)) for foot in clip.contacts.T] == [2, 1]
        assert clip.contacts[0].tolist() == [True, False]
        assert clip.contacts.any(axis=1).all() != clip.verb.startswith("run")


@pytest.mark.parametrize("verb", [verb for verb, entry in CAPTURED.items() if not entry.sha1])
def test_capture_is_clean_on_any_body(shared, child, verb):
    library = Library(shared / "mocap" / "cmu")
    for body in (child, MANNEQUIN):
        clip = library.clip(verb, body)
        assert clip.source == CAPTURED[verb].file
        assert_clean(clip)
    places, turns = clip.body.pose(clip.hips, clip.rotations)
    knees = np.degrees(2 * np.arcsin(clip.rotations[:, both("Leg"), 1]))
    assert 7.99 < knees.min() < 15
    assert abs(rotation.rotate(turns[:, INDEX["Head"]], rotation.Y)[:, 2].mean()) < 0.2
    assert (places[:, both("ToeBase")] + rotation.rotate(turns[:, both("ToeBase")], [0, -0.07, 0]))[..., 2].min() > 0
    flat = np.abs(soles(clip)[..., 2]).max(axis=-1) < 1e-4
    assert flat.any(axis=0).all()
    if clip.kind == "once":
        assert np.abs(places[[0, -1]][:, both("Foot"), :2].mean(axis=1)).max() < 0.04
        assert np.abs(rotation.heading(clip.rotations[[0, -1], 0])).max() < 0.01
        assert clip.hips[[0, -1], 2].min() > 0.92


@pytest.mark.parametrize("verb", AUTHORED)
def test_built_in_clips_play_as_authored(verb):
    clip, bvh = Library().clip(verb, MANNEQUIN), read_bvh(CLIPS / AUTHORED[verb].file)
    names = [joint.name for joint in bvh.joints]
    written = bvh.pose()[0][:, [names.index(name) for name in JOINTS]][..., [0, 2, 1]] * [0.01, -0.01, 0.01]
    off = np.abs(in_world(clip)[0] - written)
    assert np.delete(off, both("ForeArm") + both("Hand"), axis=1).max() < 0.001 and off.max() < 0.12
    assert clip.events == pytest.approx({name: (at - 1) / 30 for name, at in AUTHORED[verb].events.items()}, abs=1e-3)
    assert not (AUTHORED[verb].anchored and clip.root.any())


@pytest.mark.parametrize("verb", ["idle", "walk", "run", "backwards", "jump forward", "pick up"])
def test_built_in_clips_fit_another_body(child, verb):
    clip, adult = Library().clip(verb, child), Library().clip(verb, MANNEQUIN)
    heights = soles(clip)[..., 2].min(axis=-1)
    assert heights.min() > -0.001 and heights[clip.contacts].max() < 0.002
    scale = child.leg_length / MANNEQUIN.leg_length
    assert clip.speed * clip.duration == pytest.approx(adult.speed * adult.duration * scale, abs=0.005)
    assert (clip.duration < adult.duration) == (clip.kind == "gait")


@pytest.mark.parametrize("verb", ["walk", "run", "backwards"])
def test_units_axes_and_facing_are_worked_out(tmp_path, verb):
    """The same stride in inches, Z up and facing +X, under Mixamo's prefix."""
    bvh = read_bvh(CLIPS / f"{verb}.bvh")
    lines = []
    for line in (CLIPS / f"{verb}.bvh").read_text().partition("MOTION")[0].splitlines():
        word, *rest = line.split()
        if word == "OFFSET":
            rest = [str(value / 2.54) for value in np.roll(np.array(rest, dtype=float), 1)]
        elif word == "CHANNELS":
            rest = [name.translate(str.maketrans("XYZ", "YZX")) for name in rest]
        elif word in ("ROOT", "JOINT"):
            rest = ["mixamorig:" + rest[0]]
        lines.append(" ".join([word, *rest]))
    values = bvh.values.copy()
    values[:, :3] /= 2.54
    header = "\n".join([*lines, "MOTION", f"Frames: {len(values)}", f"Frame Time: {bvh.frame_time}"])
    np.savetxt(tmp_path / f"{verb}.bvh", values, header=header, comments="")
    (tmp_path / "plain").mkdir()
    shutil.copy(CLIPS / f"{verb}.bvh", tmp_path / "plain")

    clip, plain = (Library(folder).clip(verb, MANNEQUIN) for folder in (tmp_path, tmp_path / "plain"))
    assert_clean(clip)
    # Spikes are filtered component by component, so the facing matters by about a millimetre.
    assert np.abs(in_world(clip)[0] - in_world(plain)[0]).max() < 0.002
    assert clip.speed == pytest.approx(Library().clip(verb, MANNEQUIN).speed, rel=0.02)


@pytest.mark.parametrize("name", ["cmu_max_start_walk_stop", "mixamo_names", "poser_walk", "pymo_walk"])
def test_walks_from_other_tools_serve(shared, tmp_path, name):
    shutil.copy(shared / "mocap" / "foreign" / f"{name}.bvh", tmp_path / "walk.bvh")
    clip = Library(tmp_path).clip("walk", MANNEQUIN)
    assert_clean(clip)
    assert 0.5 < clip.speed < 2 and clip.hips[:, 2].mean() > 0.88
