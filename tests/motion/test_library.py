import shutil

import pytest

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.motion.library.catalogue import read_catalogue
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import MANNEQUIN

CLIPS = files.MOTION_LIBRARY / "built_in"


def test_with_nothing_fetched_the_built_in_set_plays():
    library = Library()
    assert not library.uses_capture and not library.taught
    assert library.clip("walk", MANNEQUIN).source == "built-in"
    assert library.clip("walk", MANNEQUIN) is library.clip("walk", MANNEQUIN)
    with pytest.raises(DirectorError, match=r"moon_walk\.bvh"):
        library.clip("moon walk", MANNEQUIN)


def test_own_clips_beat_capture_which_beats_built_in(shared, tmp_path):
    for name in ("02_01.bvh", "02_03.bvh", "35_17.bvh"):
        shutil.copy(shared / "mocap" / "cmu" / name, tmp_path)
    shutil.copy(CLIPS / "run.bvh", tmp_path / "Run.BVH")

    def sources(library):
        return [library.clip(verb, MANNEQUIN).source for verb in ("run", "walk", "idle")]

    assert sources(Library(tmp_path)) == ["Run.BVH", "02_01.bvh", "built-in"]
    assert sources(Library(tmp_path, capture=False)) == ["Run.BVH", "built-in", "built-in"]
    assert Library(tmp_path).taught == ("run",)
    assert Library(tmp_path).uses_capture and not Library(tmp_path, capture=False).uses_capture


def test_replacing_a_gait_drops_the_paces_not_supplied(tmp_path):
    for name in ("walk.bvh", "walk_fast.bvh"):
        shutil.copy(CLIPS / name, tmp_path)
    library = Library(tmp_path)
    assert [library.has(verb) for verb in ("walk fast", "walk slowly", "run fast")] == [True, False, True]


@pytest.mark.parametrize(
    ("like", "kind"), [("walk", "gait"), ("run", "gait"), ("jump_forward", "once"), ("wave", "loop")]
)
def test_a_new_verb_gets_its_kind_from_the_motion(tmp_path, like, kind):
    shutil.copy(CLIPS / f"{like}.bvh", tmp_path / "Show_Off.bvh")
    assert Library(tmp_path).clip("show off", MANNEQUIN).kind == kind


@pytest.mark.parametrize("verb", ["pick up", "throw"])
def test_a_replacement_has_its_events_found(tmp_path, verb):
    name = verb.replace(" ", "_") + ".bvh"
    lines = (CLIPS / name).read_text().splitlines()
    at = lines.index("MOTION")
    frames = lines[at + 3 : at + 4] * 30 + lines[at + 3 :]
    (tmp_path / name).write_text("\n".join([*lines[: at + 1], f"Frames: {len(frames)}", lines[at + 2], *frames]))
    a_second_later = {event: time + 1 for event, time in Library().clip(verb, MANNEQUIN).events.items()}
    assert Library(tmp_path).clip(verb, MANNEQUIN).events == pytest.approx(a_second_later, abs=0.15)


def test_a_replaced_layer_still_moves_only_its_joints(tmp_path):
    shutil.copy(CLIPS / "talk.bvh", tmp_path / "wave.bvh")
    clip = Library(tmp_path).clip("wave", MANNEQUIN)
    assert (clip.kind, clip.joints) == ("layer", Library().clip("wave", MANNEQUIN).joints)


def test_an_unusable_clip_is_named_with_its_cause(tmp_path):
    (tmp_path / "walk.bvh").write_text((CLIPS / "idle.bvh").read_text())
    with pytest.raises(DirectorError, match=r"walk\.bvh.*needs a full stride"):
        Library(tmp_path).clip("walk", MANNEQUIN)


def test_a_missing_or_ambiguous_folder_is_refused(tmp_path):
    with pytest.raises(DirectorError, match="nowhere: the library folder cannot be read"):
        Library(tmp_path / "nowhere")
    (tmp_path / "pick up.bvh").touch()
    (tmp_path / "pick_up.bvh").touch()
    with pytest.raises(DirectorError, match="both name “pick up”"):
        Library(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "format 2"),
        ("", "format = 1"),
        ("format = ", "not valid TOML"),
        ("format = 1\nclips.hop = { file = 'a.bvh', kind = 'hop' }", "kind must be one of"),
        ("format = 1\nclips.hop = { file = 'a.bvh', kind = 'once', frames = [9, 2] }", "frames must be"),
        ("format = 1\nclips.hop = { file = 'a.bvh', kind = 'once', evnts = {} }", "“evnts”"),
    ],
)
def test_a_bad_catalogue_is_refused(tmp_path, text, cause):
    (tmp_path / "clips.toml").write_text(text)
    with pytest.raises(DirectorError, match=cause):
        read_catalogue(tmp_path / "clips.toml")
