"""Blender, FFmpeg and libsndfile each fail in their own way when a write is refused, mostly without a word."""

import resource
from contextlib import contextmanager

import bpy
import numpy as np
import pytest
import soundfile
from PIL import Image

from voice_director.app.output.export import export_take
from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.stage.data import blend_file, compat
from voice_director.stage.rendering import movie, stills

NOISE = np.random.default_rng(0).uniform(-1, 1, 16000).astype(np.float32)


@contextmanager
def refused_past(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(DirectorError, match="cannot be written"), blend_file.quietly():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_blend_that_is_cut_short_does_not_replace_the_old_one(scene, out):
    (out / "a.blend").write_bytes(b"old")
    with refused_past(8000):
        blend_file.save_scene(out / "a.blend")
    assert contents(out) == {"a.blend": b"old"}
    blend_file.save_scene(out / "a.blend")
    assert contents(out).keys() == {"a.blend", "a-kept.blend"} and contents(out)["a-kept.blend"] == b"old"


def test_a_still_a_mix_and_a_movie_that_are_cut_short_are_noticed(scene, out):
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    with refused_past(50):
        list(stills.stills(scene, [1], out, 8, own_renderer=True))
    soundfile.write(out / "noise.flac", NOISE, 16000)
    compat.strips_of(scene.sequence_editor_create()).new_sound("Noise", str(out / "noise.flac"), 1, 1)
    scene.frame_end = 12
    with refused_past(9000):
        movie.mix_sound(scene, out / "mix.mp4")
    Image.fromarray((NOISE[: 64 * 64].reshape(64, 64) * 127 + 128).astype(np.uint8)).save(out / "noise.png")
    with refused_past(1000):
        movie.encode(out / "a.mp4", [out / "noise.png"] * 2, (64, 64), (24, 1))


def test_a_take_is_exported_with_all_its_lines_or_not_at_all(add_on, scene, downloads, out):
    (downloads / "lines").mkdir(parents=True)
    for name, length in ("short", 2000), ("long", 16000):
        soundfile.write(downloads / "lines" / f"{name}.flac", NOISE[:length], 16000)
    bpy.ops.voice_director.direct(text='say "Oh." [short.flac]. say "Here we are." [long.flac]')
    (out / "take.txt").write_bytes(b"old")
    with refused_past(10_000):
        export_take(scene, out / "take.txt")
    assert contents(out) == {"take.txt": b"old"}


@pytest.mark.parametrize("old", [{}, {"a": b"old"}])
def test_files_join_a_folder_together_or_not_at_all(out, old):
    for name, data in old.items():
        (out / name).write_bytes(data)
    with refused_past(100), files.written_into(out if old else out / "new") as drafts:
        (drafts / "a").write_bytes(b"new")
        (drafts / "b").write_bytes(bytes(200))
    assert contents(out) == old
