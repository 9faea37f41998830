import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.motion.importing.bvh import read_bvh

SAMPLE = """HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:upper arm
  {
    OFFSET 2 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.04
0 0 0 0 0 0 0 0 0
1 -5 0 90 0 0 10 20 30
"""


def read(folder, text):
    path = folder / "clip.bvh"
    path.write_bytes(text.encode())
    return read_bvh(path)


def test_one_row_more_than_the_header_says_is_kept(tmp_path):
    clean = read(tmp_path, SAMPLE).values
    assert np.array_equal(read(tmp_path, SAMPLE.replace("Frames: 2", "Frames: 1")).values, clean)


def assert_agrees_with_blender(path, scene):
    import bpy

    bvh = read_bvh(path)
    bpy.ops.import_anim.bvh(filepath=str(path), axis_forward="Y", axis_up="Z")
    bones = bpy.context.object.pose.bones
    places = bvh.pose()[0]
    for frame in (0, len(places) // 2, len(places) - 1):
        scene.frame_set(frame + 1)
        theirs = np.array([bones[joint.name].head for joint in bvh.joints])
        assert np.abs(theirs - places[frame]).max() < 1e-4 * np.ptp(theirs)


def test_a_built_in_clip_reads_as_in_blender(scene):
    assert_agrees_with_blender(files.MOTION_LIBRARY / "built_in" / "throw.bvh", scene)


@pytest.mark.parametrize("name", ["cmu/09_01", "foreign/poser_walk", "foreign/xsens_names_stand"])
def test_capture_reads_as_in_blender(shared, scene, name):
    assert_agrees_with_blender(shared / "mocap" / f"{name}.bvh", scene)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        SAMPLE.replace("\n", " \n\n"),
        SAMPLE.lower().replace("\n{", " {").rstrip(),
        SAMPLE.replace("0 ", "0\N{NO-BREAK SPACE}").replace("-", "\N{MINUS SIGN}"),
    ],
)
def test_however_it_was_saved_it_reads_the_same(tmp_path, text):
    bvh = read(tmp_path, text)
    assert (bvh.joints[1].name, bvh.frame_time) == ("rig:upper arm", 0.04)
    assert bvh.pose()[0][1, 1] == pytest.approx([1, -3, 0])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "not BVH"),
        (SAMPLE[: SAMPLE.index("End")], 10, "cut short"),
        (SAMPLE[:-8], 20, "cut short"),
        (SAMPLE.replace("Frames: 2", "Frames: 1000000000"), 17, "1,000,000,000 frames, and the limit"),
        (SAMPLE.replace("Frames: 2", "Frames: 0"), 17, "0 frames but holds 2"),
        (SAMPLE.replace("90", "NaN"), 20, "“NaN”"),
        (SAMPLE.replace("90", "9,5"), 20, "“9,5”"),
        (SAMPLE.replace("OFFSET 2", "OFFSET inf"), 8, "“inf”"),
        (SAMPLE.replace("0.04", "0"), 18, "frame time is 0"),
        (SAMPLE.replace("3 Xrotation", "3 Wrotation"), 9, "channels"),
    ],
)
def test_a_broken_file_names_its_line_and_cause(tmp_path, text, line, cause):
    with pytest.raises(DirectorError, match=cause) as failure:
        read(tmp_path, text)
    assert (failure.value.file.name, failure.value.line) == ("clip.bvh", line)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.text("{}: \n09.e-JOINT", max_size=6))
def test_any_damage_gives_a_finite_pose_or_our_error(tmp_path, at, cut, inserted):
    try:
        bvh = read(tmp_path, SAMPLE[:at] + inserted + SAMPLE[at + cut :])
    except DirectorError as error:
        assert error.line
    else:
        assert np.isfinite(bvh.pose()[0]).all()
