import bpy
import numpy as np
import pytest
import soundfile

from voice_director.base.errors import DirectorError
from voice_director.plan.plan import Line
from voice_director.stage.actors.sound_strips import stage_lines
from voice_director.stage.data import compat


@pytest.fixture
def recording(tmp_path):
    if not bpy.app.build_options.audaspace:
        pytest.skip("this Blender was built without sound")
    path = tmp_path / "line.flac"
    soundfile.write(path, 0.5 * np.sin(np.arange(16000) / 6), 16000)
    return path


def strips(scene, kind):
    found = [strip for strip in compat.strips_of(scene.sequence_editor) if strip.type == kind]
    return sorted(found, key=compat.strip_span)


def test_a_saved_scene_renders_its_picture_and_plays_its_lines_without_the_files(scene, recording, tmp_path):
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.world = bpy.data.worlds.new("Red")
    scene.world.color = 1, 0, 0
    scene.render.engine, scene.render.resolution_percentage, scene.frame_end = "BLENDER_WORKBENCH", 2, 72
    stage_lines(scene, [Line("A", "Typed.", 0, 20), Line("B", "Spoken.", 24, 48, str(recording))], 1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "take.blend"))
    recording.unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "take.blend"))
    scene = bpy.context.scene
    captions = [(strip.text, compat.strip_span(strip)) for strip in strips(scene, "TEXT")]
    assert captions == [("Typed.", (1, 21)), ("Spoken.", (25, 49))]
    scene.render.filepath = str(tmp_path / "frame.png")
    bpy.ops.render.render(write_still=True)
    assert np.mean(bpy.data.images.load(scene.render.filepath).pixels[:][::4]) > 0.5
    bpy.ops.sound.mixdown(filepath=str(tmp_path / "mix.wav"), container="WAV", codec="PCM", format="S16")
    mix, rate = soundfile.read(tmp_path / "mix.wav")
    loud = np.flatnonzero(abs(mix).max(axis=1) > 0.1) / rate
    assert (loud[0], loud[-1]) == pytest.approx((1, 2), abs=0.08)


def test_lines_move_and_go_after_their_file_has(scene, recording):
    stage_lines(scene, [Line("A", "One.", 0, 24, str(recording)), Line("A", "Two.", 30, 54, str(recording))], 1)
    recording.unlink()
    stage_lines(scene, [Line("A", "One.", 35, 59, str(recording))], 1)
    assert [compat.strip_span(strip) for strip in compat.strips_of(scene.sequence_editor)] == [(36, 60)] * 2
    stage_lines(scene, [], 1)
    assert not len(compat.strips_of(scene.sequence_editor)) and not len(bpy.data.sounds)
    assert scene.render.use_sequencer


def test_the_animators_strips_keep_their_channels_and_their_render(scene, recording):
    lines = [Line("A", "Long " * 40, 0, 24, str(recording)), Line("B", "こんにちは" * 9, 10, 34, str(recording))]
    stage_lines(scene, lines, 1)
    title = compat.new_text_strip(scene.sequence_editor, "Title", 2, 200, 220)
    stage_lines(scene, lines, 1)
    channels = sorted(strip.channel for strip in compat.strips_of(scene.sequence_editor))
    assert channels == [2, 3, 4, 5, 6] and title.channel == 2 and scene.render.use_sequencer
    first, second, _ = strips(scene, "TEXT")
    assert first.location[1] != second.location[1] and not first.mute


def test_a_rendered_movie_has_the_sound(scene, recording, tmp_path):
    import aud

    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    stage_lines(scene, [Line("A", "Spoken.", 0, 24, str(recording))], 1)
    render, scene.frame_end = scene.render, 4
    render.engine, render.resolution_x, render.resolution_y = "BLENDER_WORKBENCH", 16, 16
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format, render.filepath = "FFMPEG", str(tmp_path / "take.mp4")
    render.ffmpeg.format, render.ffmpeg.audio_codec = "MPEG4", "AAC"
    bpy.ops.render.render(animation=True)
    assert abs(aud.Sound(render.filepath).data()).max() > 0.2


def test_a_missing_recording_is_named(scene, tmp_path):
    with pytest.raises(DirectorError, match=r"gone\.wav: this recording is missing"):
        stage_lines(scene, [Line("A", "Hello.", 0, 24, str(tmp_path / "gone.wav"))], 1)
