import shutil

import numpy as np
import pytest

from voice_director.base.errors import DirectorError
from voice_director.maths import rotation
from voice_director.maths.curves import placed
from voice_director.motion import feet
from voice_director.motion.library.catalogue import BUILT_IN
from voice_director.motion.library.library import Library
from voice_director.motion.library.manner_styles import MANNERS, read_styles
from voice_director.motion.skeleton import INDEX, MANNEQUIN, both
from voice_director.planning.body.mixing import sampled

ALL = ("sadly", "happily", "angrily", "tiredly", "sneakily", "with a limp")
VERBS = ("idle", "walk", "walk fast", "walk slowly", "backwards", "run", "run fast", "run slowly", "jump forward")


@pytest.fixture(scope="module")
def library():
    return Library(capture=False)


def pose(clip):
    return clip.body.pose(clip.hips, clip.rotations)


def soles(clip):
    return placed(feet.soles_of(clip.body, *pose(clip)), clip.root[:, None])


def drift(clip):
    """The furthest that a footprint moves while it is planted."""
    steps = np.linalg.norm(np.diff(soles(clip)[..., :2], axis=0), axis=-1)
    return (steps * (clip.contacts[1:] & clip.contacts[:-1])).sum(axis=0).max()


def assert_sound(library, verb, body, manner):
    plain, clip = library.clip(verb, body), library.clip(verb, body, manner)
    places, lift = pose(clip)[0], soles(clip)[..., feet.LIFT]
    assert (clip.manner, clip.verb, clip.kind) == (manner, verb, plain.kind)
    assert drift(clip) < 1.1 * drift(plain) + 0.003, verb
    assert lift.min() > -0.003 and lift[clip.contacts].max() < 0.012, verb
    seconds = np.arange(0, clip.duration * (5 if clip.kind == "gait" else 1), 1 / 24)
    assert np.linalg.norm(np.diff(sampled(clip, places, seconds), 4, axis=0), axis=-1).max() / 6 < 0.035, verb
    assert abs(places[..., 0]).max() < 0.31, verb
    if clip.loops:
        assert places[0] == pytest.approx(places[-1]) and (clip.contacts[0] == clip.contacts[-1]).all()
    if clip.kind == "gait":
        assert clip.contacts[0].tolist() == [True, False], verb
        assert np.diff(clip.root, 2, axis=0) == pytest.approx(0, abs=1e-9)
    if verb.startswith("walk"):
        assert clip.contacts.any(axis=1).all(), verb
    if verb == "idle":
        assert np.linalg.norm(clip.hips[:, :2], axis=1).max() < 0.025
        assert soles(clip)[0, :, :3] == pytest.approx(soles(plain)[0, :, :3], abs=0.002)


@pytest.mark.parametrize("manner", ALL)
def test_built_in_clips_keep_their_feet_in_every_manner(library, child, manner):
    for verb in VERBS:
        assert_sound(library, verb, MANNEQUIN, manner)
    for verb in ("idle", "walk", "run"):
        assert_sound(library, verb, child, manner)


def test_capture_keeps_its_feet_in_every_manner(shared):
    captured = Library(shared / "mocap" / "cmu")
    for verb in ("walk", "walk fast", "run", "run fast", "jump", "jump forward"):
        assert captured.clip(verb, MANNEQUIN).source != "built-in"
        for manner in ALL:
            assert_sound(captured, verb, MANNEQUIN, manner)


def test_a_taught_gait_takes_a_manner(tmp_path):
    shutil.copy(BUILT_IN.with_suffix("") / "walk.bvh", tmp_path / "walk.bvh")
    taught = Library(tmp_path, capture=False)
    assert taught.clip("walk", MANNEQUIN, "sadly").source == "walk.bvh"
    for manner in ALL:
        assert_sound(taught, "walk", MANNEQUIN, manner)


def test_clips_are_cached(library):
    assert library.manners == ALL
    assert library.clip("walk", MANNEQUIN, "sadly") is library.clip("walk", MANNEQUIN, "sadly")
    assert library.clip("walk", MANNEQUIN).manner is None
    with pytest.raises(DirectorError, match="no manner “smugly”"):
        library.clip("walk", MANNEQUIN, "smugly")


def test_each_manner_has_its_tell(library):
    walks = {manner: library.clip("walk", MANNEQUIN, manner) for manner in (None, *ALL)}
    plain = walks[None]
    face = {m: rotation.rotate(pose(c)[1][:, INDEX["Head"]], -rotation.Y)[:, 2].mean() for m, c in walks.items()}
    hands = {m: pose(c)[0][:, both("Hand")] for m, c in walks.items()}
    assert face["sadly"] < -0.5 and face["happily"] > 0.15
    assert np.ptp(hands["happily"][:, 0, 1]) > 1.4 * np.ptp(hands[None][:, 0, 1])
    assert np.ptp(hands["sadly"][:, 0, 1]) < 0.5 * np.ptp(hands[None][:, 0, 1])
    assert walks["tiredly"].speed < walks["sadly"].speed < plain.speed < walks["angrily"].speed
    sneak = walks["sneakily"]
    assert sneak.hips[:, 2].max() < plain.hips[:, 2].mean() - 0.08
    assert soles(sneak)[..., feet.LIFT].max() > 0.15 and (hands["sneakily"][..., 2] > sneak.hips[:, 2:]).all()
    limp = walks["with a limp"]
    good, hurt = limp.contacts.mean(axis=0)
    knees = 2 * np.arccos(abs(limp.rotations[:, both("Leg"), 0]))
    assert hurt < 0.75 * good
    assert knees[~limp.contacts[:, 1], 1].max() < 0.75 * knees[:, 0].max()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("tempo = 0.8", "tempi = 0.8", "“tempi”, which is not one of"),
        ("tempo = 0.8", 'tempo = "slow"', "tempo must be a number"),
        ("tempo = 0.8", "tempo = nan", "tempo must be a number"),
        ("tempo = 0.8", "tempo = 0", "above 0"),
        ("tempo = 0.8", "limp = 1", "must be a table"),
        ("tempo = 0.8", "tempo = “0.8”", "not valid TOML"),
        ("format = 1", "", "format = 1"),
    ],
)
def test_a_wrong_manners_file_names_the_cause(tmp_path, old, new, cause):
    path = tmp_path / "manners.toml"
    path.write_text(MANNERS.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(DirectorError, match=cause):
        read_styles(path)


def test_a_manners_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "manners.toml"
    path.write_text(MANNERS.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert read_styles(path) == read_styles(MANNERS)
