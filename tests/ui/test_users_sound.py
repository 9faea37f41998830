"""Each line keeps its own sound, and its strips keep what the animator did to them."""

import re
import shutil
from io import BytesIO
from pathlib import Path

import bpy
import numpy as np
import pytest
import soundfile

from voice_director.app.take.follow_edits import catch_up
from voice_director.cli import main
from voice_director.stage.data import compat, take_texts
from voice_director.stage.rendering.scene_cut import captions_of

pytestmark = pytest.mark.usefixtures("add_on")

FORMATS = Path(__file__).parents[1] / "formats"
TWO_LINES = 'Say "Hi." [a/01.wav]\nCharacter two\nThen say "Hello." [b/01.wav]\nAction\n'


def record(path, seconds):
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, np.sin(np.arange(int(8000 * seconds)) / 9) / 3, 8000)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "my-lines").mkdir()
    record(folder / "a/01.wav", 1)
    record(folder / "b/01.wav", 2)
    (folder / "take.txt").write_text(TWO_LINES)
    return folder


def run(source, *options):
    assert main(["run", *map(str, (source, *options))]) == 0


def opened(folder):
    run(folder / "take.txt", "--blend", blend := folder.parent / "take.blend")
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    return bpy.context.scene


def direct(text):
    assert bpy.ops.voice_director.direct(text=text) == {"FINISHED"}


def retype(old, new):
    text = take_texts.current(scene := bpy.context.scene)
    catch_up(scene)
    assert old in text.as_string()
    text.from_string(text.as_string().replace(old, new, 1))
    catch_up(scene)


def strips(kind):
    found = [each for each in compat.strips_of(bpy.context.scene.sequence_editor) if each.type == kind]
    return sorted(found, key=lambda each: (compat.strip_span(each)[0], each.name))


def heard():
    """By line, the seconds of its packed sound, which its strip must be as long as."""
    playing = [each for each in strips("SOUND") if not each.mute]
    seconds = {each.name: soundfile.info(BytesIO(each.sound.packed_file.data)).duration for each in playing}
    assert [np.ptp(compat.strip_span(each)) for each in playing] == [24 * each for each in seconds.values()]
    return seconds


BOTH = {"Character One: Hi.": 1, "Character Two: Hello.": 2}


def test_recordings_of_one_name_stay_apart_when_directed_further_without_their_files(folder):
    opened(folder)
    shutil.rmtree(folder)
    direct("nod")
    assert heard() == BOTH


def test_they_stay_apart_in_xaml(folder, tmp_path):
    run(folder / "take.txt", "--xaml", tmp_path / "out/take.xaml")
    run(tmp_path / "out/take.xaml")
    assert heard() == BOTH


def test_they_stay_apart_when_typed_into_the_text(folder, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "set.blend"))
    direct("nod")
    take_texts.current(bpy.context.scene).from_string(TWO_LINES)
    catch_up(bpy.context.scene)
    shutil.rmtree(folder)
    retype("Action", "Then nod\nAction")
    bpy.ops.voice_director.export_take(filepath=str(tmp_path / "take.txt"))
    run(tmp_path / "take.txt")
    assert heard() == BOTH


def test_those_that_the_first_release_stored_under_one_name_are_told_apart(folder):
    scene = opened(folder)
    text = take_texts.current(scene)
    for strip, path in zip(strips("SOUND"), ("/old/a/01.wav", "/old/b/01.wav"), strict=True):
        text.from_string(text.as_string().replace(strip["voice_director"], "01.wav"))
        strip["voice_director"] = strip.sound.filepath = path
        del strip["voice_director_given"]
    direct("nod")
    assert heard() == BOTH
    direct("take two")
    direct("take one")
    assert heard() == BOTH


def test_a_replaced_recording_is_heard_at_the_old_volume_and_the_earlier_take_keeps_its_own(folder, tmp_path):
    opened(folder)
    strips("SOUND")[0].volume = 0.5
    bpy.ops.wm.save_mainfile()
    record(folder / "a/01.wav", 3)
    run(folder / "take.txt", "--scene", tmp_path / "take.blend")
    assert heard() == BOTH | {"Character One: Hi.": 3}
    assert [each.volume for each in strips("SOUND") if not each.mute] == [0.5, 1]
    direct("take one")
    assert heard() == BOTH


def test_a_scene_that_serves_as_a_set_keeps_its_earlier_takes_recordings(folder, tmp_path):
    opened(folder)
    shutil.rmtree(folder)
    (tmp_path / "nod.txt").write_text("Nod.")
    run(tmp_path / "nod.txt", "--scene", tmp_path / "take.blend", "--blend", tmp_path / "next.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "next.blend"))
    direct("take one")
    assert heard() == BOTH


def test_a_saved_file_does_not_tell_where_its_recordings_were(folder, tmp_path):
    bpy.ops.voice_director.import_take(filepath=str(folder / "take.txt"))
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "plain.blend"), compress=False)
    assert heard() == BOTH
    assert not re.findall(rb".{,60}(?:my-lines|loads/lines).{,40}", blend.read_bytes())


def test_edits_to_strips_outlast_a_direction_a_retime_and_another_take(folder):
    (folder / "take.txt").write_text('@1 say "Hi." [a/01.wav]\ncharacter two\n@6 say "Hello." [b/01.wav]\n')
    scene = opened(folder)
    (hello, hi), (first, second) = (
        sorted(strips(kind), key=lambda each: each.name[-3:] == "Hi.") for kind in ("SOUND", "TEXT")
    )
    start = compat.content_start(hi)
    hi.volume, hi.channel, hello.mute = 0.3, 9, True
    compat.move_strip(hi, start + 5)
    compat.end_strip(hi, start + 20)
    hi.keyframe_insert("pan", frame=start + 8)
    first.mute, second.text, second.font_size = False, "Hi!", 99

    def assert_kept(shift):
        assert (hi.volume, hi.channel, hi.mute, hello.mute) == (pytest.approx(0.3), 9, False, True)
        assert compat.strip_span(hi) == (start + 5 + shift, start + 20 + shift)
        assert compat.curves_played(scene.animation_data)[0].keyframe_points[0].co.x == start + 8 + shift
        assert (first.mute, second.text, second.font_size) == (False, "Hi!", 99)
        assert compat.strip_span(second)[0] == start + shift

    for step, shift in (
        (lambda: direct("nod"), 0),
        (lambda: retype("@1 ", "@3 "), 48),
        (lambda: (direct("take two"), direct("take one")), 48),
    ):
        step()
        hi, hello = (next(each for each in strips("SOUND") if each.name == name) for name in BOTH)
        second, first = (next(each for each in strips("TEXT") if each.name == name) for name in ("Hi.", "Hello."))
        assert_kept(shift)
    direct("take two")
    assert not heard() and not captions_of(scene)


def test_both_halves_of_a_split_line_stay(folder):
    opened(folder)
    strip = next(each for each in strips("SOUND") if "Hello" in each.name)
    strip.split(compat.strip_span(strip)[0] + 10, "SOFT")
    spans = list(map(compat.strip_span, strips("SOUND")))
    direct("nod")
    assert len(spans) == 3 and list(map(compat.strip_span, strips("SOUND"))) == spans


def test_a_caption_that_the_animator_muted_stays_so_and_is_not_burnt_in(folder):
    scene = opened(folder)
    compat.new_text_strip(scene.sequence_editor, "Title", 20, 1, 5)
    direct("nod")
    next(each for each in strips("TEXT") if each.text == "Hi.").mute = True
    direct("nod")
    assert [each.text for each in captions_of(scene)] == ["Hello."]


def test_edits_in_a_file_of_the_first_release_stay(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(shutil.copy(FORMATS / "scene-1.blend", tmp_path)))
    (sound,), (caption, _) = strips("SOUND"), strips("TEXT")
    sound.volume, caption.mute = 0.25, False
    compat.move_strip(sound, 104)
    direct("nod")
    (sound,), captions = strips("SOUND"), strips("TEXT")
    assert (sound.volume, compat.content_start(sound)) == (0.25, 104)
    assert [each.mute for each in captions] == [False, True]
