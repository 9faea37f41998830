"""Staging only what a direction changes, and a staging that fails."""

import bpy
import numpy as np
import pytest
import soundfile

from tests.playback import produce
from tests.takes import directions_of
from voice_director.base.errors import DirectorError
from voice_director.plan.plan import Line
from voice_director.stage import staging
from voice_director.stage.actors.sound_strips import stage_lines
from voice_director.stage.data import take_texts
from voice_director.stage.data.compat import curves_of, strips_of
from voice_director.stage.data.keys import read_rows
from voice_director.stage.keying import channels, nla
from voice_director.stage.keying.key_edits import is_edited
from voice_director.stage.keying.strip_edits import has_edits

ONE = "Character One"
LATER = "@2 Turn left. @3 Wave. @3.5 Run. @5 Stop waving. @6 Stop. @4 Walk sadly. @7 Stop."


def contents(scene):
    """Every key and strip but those of library actions, as numbers by name."""
    found = {thing.name: [] for thing in scene.objects} | {"range": [scene.frame_start, scene.frame_end]}
    for action in (action for action in bpy.data.actions if action.get("voice_director") != "clip"):
        found |= {(action.name, c.data_path, c.array_index): read_rows(c) for c in curves_of(action)}
    for track in scene.objects[ONE].animation_data.nla_tracks:
        for number, s in enumerate(track.strips):
            timing = [s.frame_start, s.frame_end, s.action_frame_start, s.action_frame_end, s.blend_in, s.blend_out]
            found[track.name, number, s.action.name, s.extrapolation] = timing
    return found


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for name, numbers in expected.items():
        np.testing.assert_allclose(found[name], numbers, atol=2e-3, err_msg=str(name))


def direct_each(scene, production, script):
    for direction in directions_of(script):
        production.direct(direction)
        production.stage(scene)


def test_keys_and_strips_written_piecemeal_are_those_written_at_once(scene):
    direct_each(scene, produce(scene, "@0 Walk."), LATER)
    actor, piecemeal = scene.objects[ONE], contents(scene)
    assert not any(map(is_edited, bpy.data.actions))
    assert not any(has_edits(actor, track) for track in actor.animation_data.nla_tracks)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    produce(bpy.context.scene, f"@0 Walk. {LATER}")
    assert_same(piecemeal, contents(bpy.context.scene))


def test_an_earlier_edit_stays_without_the_whole_take_being_read(scene, monkeypatch):
    production = produce(scene, "@0 Walk. @3 Run. @5 Walk.")
    foot = curves_of(scene.objects[f"{ONE} Left Foot"].animation_data.action)[2]
    strips = scene.objects[ONE].animation_data.nla_tracks["Director: Body A"].strips
    foot.keyframe_points[3].co.y, strips[0].mute = 0.5, True
    for module, name in ((channels, "write_curves"), (nla, "lay_strips")):
        monkeypatch.delattr(module, name)
    direct_each(scene, production, "@7 Stop.")
    assert (foot.keyframe_points[3].co.y, strips[0].mute) == (0.5, True)


def test_a_renamed_library_action_is_still_used(scene):
    production = produce(scene, "@0 Walk. @2 Stop.")
    bpy.data.actions["Walk"].name = "Stroll"
    direct_each(scene, production, "@4 Walk.")
    assert "Walk" not in bpy.data.actions and bpy.data.actions["Stroll"].users == 2


@pytest.mark.usefixtures("add_on")
def test_a_direction_whose_staging_fails_half_way_leaves_the_scene_as_it_was(scene, monkeypatch):
    def fail_once(*_):
        monkeypatch.undo()
        raise DirectorError("this recording is missing")

    bpy.ops.voice_director.direct(text="walk")
    before, script = contents(scene), take_texts.current(scene).as_string()
    monkeypatch.setattr(staging, "stage_lines", fail_once)
    with pytest.raises(RuntimeError, match="is missing"):
        bpy.ops.voice_director.direct(text="@1 Run. @1 Character two. @1 Wave. @2 Close up.")
    assert_same(contents(scene), before)
    assert take_texts.current(scene).as_string() == script


@pytest.mark.usefixtures("add_on")
def test_a_name_taken_by_something_else_is_refused_before_anything_is_made(scene):
    scene.collection.objects.link(bpy.data.objects.new(ONE, bpy.data.lights.new(ONE, "POINT")))
    with pytest.raises(RuntimeError, match="not a humanoid"):
        bpy.ops.voice_director.direct(text="walk")
    assert bpy.data.objects.keys() == [ONE] and not bpy.data.texts and not bpy.data.actions


def test_lines_grouped_in_a_meta_strip_are_not_made_again(scene, tmp_path):
    soundfile.write(recording := tmp_path / "line.wav", np.zeros(8000), 8000)
    stage_lines(scene, lines := [Line("A", "One.", 0, 24, str(recording))], 1)
    strips = strips_of(scene.sequence_editor)
    ours, meta = list(strips), strips.new_meta("Group", 9, 1)
    for strip in ours:
        strip.move_to_meta(meta)
    stage_lines(scene, [*lines, Line("A", "Two.", 30, 54)], 1)
    assert sorted(strips.keys()) == ["Group", "Two."] and len(strips_of(meta)) == 2
