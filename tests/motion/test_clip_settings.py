import shutil

import numpy as np
import pytest

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.motion.library.library import Library, fingerprint
from voice_director.motion.skeleton import INDEX, MANNEQUIN, both


def bow(folder, settings, verb="curtsy"):
    shutil.copy(files.MOTION_LIBRARY / "built_in" / "bow.bvh", folder / f"{verb}.bvh")
    (folder / f"{verb}.clip.toml").write_bytes(settings.encode())
    return Library(folder).clip(verb, MANNEQUIN)


def test_settings_trim_retime_and_set_the_kind(tmp_path):
    assert bow(tmp_path, "format = 1\nfirst = 11\nlast = 41\nfps = 15").duration == pytest.approx(2)
    before = fingerprint([tmp_path])
    assert bow(tmp_path, "\ufeffFormat = 1\r\n\r\nKind = “Loop”\r\n").kind == "loop"
    assert fingerprint([tmp_path]) != before


@pytest.mark.parametrize(
    ("verb", "text", "cause"),
    [
        ("curtsy", "format = 2", "format 2"),
        ("curtsy", "fps = 30", "format = 1"),
        ("curtsy", "format = 1\nfps = nan", "fps must be"),
        ("curtsy", "format = 1\nfrist = 3", "“frist”"),
        ("curtsy", "format = 1\nlast = 9000", "cannot be trimmed"),
        ("walk", "format = 1\nkind = 'once'", "always of the kind “gait”"),
    ],
)
def test_bad_settings_name_their_cause(tmp_path, verb, text, cause):
    with pytest.raises(DirectorError, match=cause):
        bow(tmp_path, text, verb)


@pytest.mark.parametrize(
    ("verb", "kind"),
    [("cmu sneak", "gait"), ("cmu handshake", "once"), ("poser walk", "gait"), ("rokoko dance", "once")],
)
def test_other_tools_clips_play_upright_and_on_the_floor(shared, verb, kind):
    clip = Library(shared / "mocap" / "foreign").clip(verb, MANNEQUIN)
    heights = MANNEQUIN.pose(clip.hips, clip.rotations)[0][..., 2]
    assert clip.kind == kind and 1.1 < np.median(heights[:, INDEX["Head"]]) < 1.7
    assert np.percentile(heights[:, both("ToeBase")].min(axis=1), 25) < 0.06  # The dance hops.
