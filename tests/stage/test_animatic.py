import json

import bpy
import numpy as np
import opentimelineio as otio
import pytest
import soundfile
from PIL import Image

from tests.movies import heard_in, seen_in, settings_of
from voice_director.base.errors import DirectorError
from voice_director.board.subtitles import Subtitle, subtitles
from voice_director.plan.plan import Line, Plan
from voice_director.stage.actors.sound_strips import stage_lines
from voice_director.stage.data.compat import strips_of
from voice_director.stage.rendering import animatic as module
from voice_director.stage.rendering.animatic import animatic
from voice_director.stage.rendering.movie import mix_sound
from voice_director.stage.rendering.reels import Reel
from voice_director.stage.rendering.scene_cut import captions_of, sounds_of, span_of
from voice_director.stage.rendering.stills import stills

FPS = 30 / 1.001
FIRST, CUT, LENGTH = 101, 7, 40


@pytest.fixture
def plan(scene, tmp_path, monkeypatch):
    """A cube, and then a cut to nothing, over which a tone is captioned. The frame is upright, and of an odd size."""
    monkeypatch.setattr(module, "DRAFT_PIXELS", 161)
    monkeypatch.setattr(module, "DRAFT_DRAWINGS_A_SECOND", 0.5)
    render = scene.render
    render.fps, render.fps_base, render.resolution_x, render.resolution_y = 30, 1.001, 1081, 1921
    scene.frame_start, scene.frame_end = FIRST, FIRST + LENGTH - 1
    bpy.ops.mesh.primitive_cube_add()
    for name, frame, height in (("Cube", FIRST, 6), ("Nothing", FIRST + CUT, -6)):
        bpy.ops.object.camera_add(location=(0, 0, height), rotation=(0, 0, 0))
        scene.timeline_markers.new(name, frame=frame).camera = bpy.context.object
    soundfile.write(tone := tmp_path / "tone.flac", np.sin(np.arange(8000) / 3) / 2, 16_000)
    lines = (Line("Zoë", "Привет 你好", 15, 30, str(tone)),)
    stage_lines(scene, lines, FIRST)
    tone.unlink()  # as when the .blend comes from another machine
    return Plan(FPS, LENGTH - 1, {"Zoë": None}, (), (), lines, (), ())


def test_cut_sound_and_caption_fall_on_their_frames(scene, plan, tmp_path):
    bpy.context.window.scene = bpy.data.scenes.new("Another, gone to meanwhile")
    list(animatic([Reel(scene, plan, FIRST)], video=(video := tmp_path / "take #1 {a}.mp4"), edit=None))
    clip = bpy.data.movieclips.load(str(video))
    assert (tuple(clip.size), clip.frame_duration, clip.fps) == ((90, 160), LENGTH, pytest.approx(FPS))
    assert b"avc1" in video.read_bytes() and b"mp4a" in video.read_bytes()
    loud = np.flatnonzero(abs(heard_in(video)) > 0.1) / 48_000
    assert loud[[0, -1]] == pytest.approx([15 / FPS, 15 / FPS + 0.5], abs=0.01)
    pictures = seen_in(video, [CUT - 1, CUT, 14, 15, 29, 30], tmp_path)
    assert [np.ptp(picture) > 25 for picture in pictures] == [True, False, False, True, True, False]


def test_the_mix_is_what_plays_whatever_the_scenes_output_settings_and_can_be_made_again(scene, plan, tmp_path):
    scene.frame_step, scene.render.use_sequencer, scene.render.use_multiview = 3, False, True
    scene.render.use_border = scene.render.use_crop_to_border = True
    scene.render.border_max_x, scene.render.ffmpeg.audio_channels = 0.2, "SURROUND51"
    if hasattr(scene.render, "save_output"):
        scene.render.save_output = False
    (strip,) = sounds_of(scene)
    for volume in (1, 0.3):
        strip.volume = volume
        strip.keyframe_insert("volume", frame=FIRST)
        strip.volume = 2
        mix_sound(scene, mix := tmp_path / f"{volume}.mp4")
        sound = abs(heard_in(mix))
        assert len(sound) / 48_000 == pytest.approx(LENGTH / FPS, abs=0.03)
        assert np.flatnonzero(sound > 0.05)[[0, -1]] / 48_000 == pytest.approx([15 / FPS, 15 / FPS + 0.5], abs=0.01)
        # Not the peak: Blender's resampler can end a sound on one stray sample.
        assert np.quantile(sound, 0.99) == pytest.approx(volume / 2 / 2**0.5, rel=0.05)  # on each of two channels
    assert "Cube" in scene.objects and len(bpy.data.actions) == 1


def test_a_silent_take_at_full_quality_draws_every_frame_at_the_scenes_size(scene, plan, tmp_path):
    scene.frame_end, scene.render.resolution_percentage = FIRST + 1, 5
    steps = list(animatic([Reel(scene, plan, FIRST)], video=(video := tmp_path / "a.mp4"), edit=None, draft=False))
    assert steps[0].total == 2 and b"mp4a" not in video.read_bytes()
    assert tuple(bpy.data.movieclips.load(str(video)).size) == (54, 96)


def test_the_edit_list_finds_its_media_after_a_move(scene, plan, tmp_path):
    scene.frame_end = FIRST + 24  # in the middle of the line
    list(animatic([Reel(scene, plan, FIRST)], video=None, edit=tmp_path / "out" / "my cut.otio"))
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    timeline = otio.adapters.read_from_file(str(moved / "my cut.otio"))
    clips = list(timeline.find_clips())
    spans = [clip.range_in_parent() for clip in clips]
    assert [
        (c.parent().name, c.name, s.start_time.value, s.duration.value) for c, s in zip(clips, spans, strict=True)
    ] == [
        ("Picture", "Cube", 0, CUT),
        ("Picture", "Nothing", CUT, 25 - CUT),
        ("Zoë", "Zoë: Привет 你好", 15, 10),
    ]
    *shots, sound = (moved / clip.media_reference.target_url for clip in clips)
    assert [bpy.data.movieclips.load(str(shot)).frame_duration for shot in shots] == [CUT, 25 - CUT]
    assert soundfile.info(sound).duration == pytest.approx(0.5, abs=0.01)
    assert [marker.name for marker in timeline.tracks.markers] == ["Zoë: Привет 你好"]
    assert timeline.duration().rate == FPS
    # The library would write the same, less the colours that its 0.18 added.
    again = otio.core.serialize_json_to_string(timeline)
    plain = json.loads(again, object_pairs_hook=lambda pairs: dict(each for each in pairs if each != ("color", None)))
    assert plain == json.loads((moved / "my cut.otio").read_bytes())


@pytest.mark.parametrize("fades", [False, True])
def test_the_edit_list_has_each_sound_at_its_volume(scene, plan, tmp_path, monkeypatch, fades):
    monkeypatch.setattr(module, "DRAFT_PIXELS", 32)
    strip = next(each for each in strips_of(scene.sequence_editor) if each.type == "SOUND")
    for frame, strip.volume in ((FIRST + 18, 1), (FIRST + 24, 0.3)):
        if fades:
            strip.keyframe_insert("volume", frame=frame)
    list(animatic([Reel(scene, plan, FIRST)], video=None, edit=tmp_path / "cut.otio"))
    sound = abs(soundfile.read(tmp_path / "cut-media" / "sound-01.wav")[0])
    assert (sound[500:4000].max(), sound[16000:20000].max()) == pytest.approx((0.5 if fades else 0.15, 0.15), abs=0.01)


@pytest.mark.parametrize("ending", ["finished", "cancelled", "failed"])
def test_every_setting_is_as_it_was_between_steps_and_after(scene, plan, tmp_path, ending):
    def state():
        return settings_of(scene) | {"data": (len(bpy.data.scenes), len(bpy.data.sounds))}

    scene.render.engine, scene.view_settings.look = "CYCLES", "AgX - Punchy"
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
    scene.render.image_settings.linear_colorspace_settings.name = "ACEScg"
    scene.display.shading.light, scene.render.use_border = "MATCAP", True
    if ending == "cancelled":
        scene.render.image_settings.color_management = "OVERRIDE"
        scene.render.image_settings.view_settings.exposure = 2
    scene.frame_set(FIRST + 9, subframe=0.5)
    steps = animatic([Reel(scene, plan, FIRST)], video=tmp_path / "a.mp4", edit=None)
    (tmp_path / "a.mp4").write_text("old")
    before = state()
    next(steps), next(steps)
    assert state() == before
    if ending == "finished":
        list(steps)
    elif ending == "cancelled":
        steps.close()
    else:
        for camera in [thing for thing in scene.objects if thing.type == "CAMERA"]:
            bpy.data.objects.remove(camera)
        before = state()
        with pytest.raises(DirectorError, match="cannot be rendered"):
            next(steps)
    assert state() == before
    held = {path.name: path.read_bytes() == b"old" for path in tmp_path.iterdir() if path.name != "downloads"}
    assert held == ({"a.mp4": False, "a-kept.mp4": True} if ending == "finished" else {"a.mp4": True})


def test_the_scenes_own_renderer_shows_its_world(scene, plan, tmp_path):
    from voice_director.stage.data.compat import use_nodes

    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.world = bpy.data.worlds.new("Red")
    use_nodes(scene.world).nodes["Background"].inputs[0].default_value = 1, 0, 0, 1
    list(stills(scene, [scene.frame_end], tmp_path, 16, own_renderer=True))
    red, green, _ = Image.open(tmp_path / f"{scene.frame_end}.png").getpixel((4, 4))
    assert red > green + 100


@pytest.mark.parametrize("text", ["word " * 40, "これは長い台詞で、空白がない。" * 6, "x" * 100])
def test_a_long_line_is_shown_whole_a_part_at_a_time(text):
    shown = subtitles([Subtitle(text, 10, 200)], columns=30, rows=2)
    assert "".join("".join(each.text for each in shown).split()) == text.replace(" ", "")
    assert [10, *(each.end for each in shown)] == [*(each.start for each in shown), 200]
    rows = [each.text.splitlines() for each in shown]
    assert all(len(page) <= 2 and len(row.encode("shift_jis")) <= 30 for page in rows for row in page)


def test_lines_that_overlap_share_the_screen():
    lines = [Subtitle("One", 0, 10), Subtitle("Two", 5, 15), Subtitle("", 0, 30)]
    assert subtitles(lines, 30, 2) == [("One", 0, 5), ("- One\n- Two", 5, 10), ("Two", 10, 15)]


def test_an_edit_list_replaces_and_prunes_only_its_own_media(scene, plan, tmp_path, monkeypatch):
    def written(name, frames):
        scene.frame_end = FIRST + frames - 1
        list(animatic([Reel(scene, plan, FIRST)], video=None, edit=tmp_path / name))
        clip = otio.adapters.read_from_file(str(tmp_path / name)).find_clips()[0]
        return clip.media_reference.target_url.split("/")[0]

    monkeypatch.setattr(module, "DRAFT_PIXELS", 32)
    folder = tmp_path / written("my take.otio", CUT + 1)
    (folder / "notes.txt").write_text("mine")
    assert written("my take.otio", 1) == folder.name == "my_take-media"
    assert sorted(file.name for file in folder.iterdir()) == ["notes.txt", "shot-01.mp4"]
    assert written("my_take.otio", 1) == "my_take-media-2"
    (folder / "shot-01.mp4").write_text("graded")
    assert written("my take.otio", 1) == written("my take.otio", 1) == "my_take-media-3"
    assert (folder / "shot-01.mp4").read_text() == "graded"


def test_a_meta_strip_passes_on_its_sound_and_captions_trimmed_unless_muted(scene, plan):
    strips = strips_of(scene.sequence_editor)
    inside, meta = list(strips), strips.new_meta("Group", 20, FIRST)
    for strip in inside:
        strip.move_to_meta(meta)
    meta.frame_final_duration = 20
    (sound,) = sounds_of(scene)
    assert span_of(scene, sound) == (15, 20) and captions_of(scene) == [("Привет 你好", 15, 20)]
    for muted in (sound, meta.channels[sound.channel], meta, scene.sequence_editor.channels[meta.channel]):
        muted.mute = True
        assert sounds_of(scene) == []
        muted.mute = False
