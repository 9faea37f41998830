"""Absurd and damaged BVH files give a clip or our own error, in little memory."""

import random
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.motion.importing.bvh import read_bvh
from voice_director.motion.library.clip_settings import Settings
from voice_director.motion.library.teaching import teach

WALK = files.read_text(files.MOTION_LIBRARY / "built_in" / "walk.bvh")
HEADER, ROWS = re.split(r"Frames:.*\nFrame Time:.*\n", WALK)
ROWS = ROWS.splitlines()
ODD = ["0", "-0", "1e-300", "1e-9", "1e9", "-1e9", "1e30", "nan", "inf", "180", "90", "0.001", "1", "}", "", "End"]


def walk(frames=None, time=1 / 30, rows=ROWS):
    return f"{HEADER}Frames: {frames or len(rows)}\nFrame Time: {time}\n" + "\n".join(rows)


def joint(name="j"):
    return f"JOINT {name}\n{{\nOFFSET 0 1 0\nCHANNELS 0\n"


def skeleton(inside, frames=9):
    root = "HIERARCHY\nROOT r\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n"
    return f"{root}{inside}}}\nMOTION\nFrames: {frames}\nFrame Time: 0.04\n" + "0\n" * frames


ABSURD = {
    "1,000,000,000 frames, and the limit": lambda: walk(frames=10**9),
    "1e\\+30 frames, and the limit": lambda: walk(frames=1e30),
    "declares -5 frames": lambda: walk(frames=-5),
    "frames is “nan”": lambda: walk(frames="nan"),
    "frame time is 1e-30": lambda: walk(time=1e-30),
    "frame time is 1e\\+30": lambda: walk(time=1e30),
    "frame time is “inf”": lambda: walk(time="inf"),
    "more than 1,000 joints": lambda: skeleton(joint() * 100_000 + "}\n" * 100_000),
    "1,000 joints, which": lambda: skeleton("End Site { OFFSET 0 0 0 }\n" * 5000),
    "limit for 1000 joints is 5,000": lambda: skeleton((joint() + "}\n") * 999, frames=100_000),
    "name may have at most": lambda: skeleton(joint("j" * 100_000) + "}\n"),
    "line is too long": lambda: walk(rows=["0 " * 1_000_000]),
    "runs past the limit": lambda: "\n" * 5_000_000,
    "a clip may last 600 s": lambda: walk(time=1, rows=ROWS[:1] * 700),
    "not a humanoid": lambda: skeleton((joint() * 490 + "}\n" * 490) * 2),
}


@pytest.mark.parametrize("cause", ABSURD)
def test_an_absurd_file_is_refused_in_little_memory(tmp_path, cause):
    text = ABSURD[cause]()
    tracemalloc.start()
    try:
        with pytest.raises(DirectorError, match=cause) as failure:
            teach(tmp_path, "strut", text, Path("absurd.bvh"), Settings())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50e6
    assert failure.value.file.name == "absurd.bvh"
    assert not list(tmp_path.glob("*.bvh"))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.bvh").open("wb") as file:
        file.truncate(201_000_000)
    with pytest.raises(DirectorError, match="at most 200 MB"):
        read_bvh(path)


def damaged(seed):
    """Mostly still BVH, so that the damage gets as far as retargeting and cleaning."""
    dice = random.Random(seed)
    header, rows, time = HEADER.splitlines(), [row.split() for row in ROWS * dice.choice([1, 1, 3])], 1 / 30
    for _ in range(dice.randint(1, 3)):
        odd, line, row, column = dice.choice(ODD), *(dice.randrange(len(of)) for of in (header, rows, rows[0]))
        match dice.randrange(9):
            case 0:
                header[line] = re.sub(r"\S+$", odd, header[line])
            case 1:
                share = dice.choice([0.1, 0.5, 1])
                offset = f"OFFSET {odd} {dice.choice(['0', odd])} 0"
                header = [offset if "OFFSET" in each and dice.random() < share else each for each in header]
            case 2:
                header = [re.sub(r"JOINT .*", f"JOINT j{dice.randrange(40)}", each) for each in header]
            case 3:
                rows[row][column] = odd
            case 4:
                rows = [[*each[:column], odd, *each[column + 1 :]] for each in rows]
            case 5:
                rows = rows[: row + 1]
            case 6:
                rows = dice.choice([[rows[row]] * len(rows), rows[::-1], dice.sample(rows, len(rows))])
            case 7:
                time = dice.choice([0.001, 0.004, 1 / 120, 0.02, 0.2, 1])
            case 8:
                rows = [[f"{dice.gauss(0, 90):.1f}" for _ in each] for each in rows]
    text = "\n".join([*header, f"Frames: {len(rows)}", f"Frame Time: {time}", *map(" ".join, rows)])
    return text, dice.choice(["strut", "strut", "walk", "idle", "throw", "wave"])


def taught_or_refused(folder, seed):
    text, word = damaged(seed)
    try:
        clip = teach(folder, word, text, Path("damaged.bvh"), Settings())
    except DirectorError as error:
        assert error.file.name == "damaged.bvh", seed
        return False
    assert all(np.isfinite(part).all() for part in (clip.rotations, clip.hips, clip.root, clip.speed)), seed
    assert np.allclose(np.linalg.norm(clip.rotations, axis=-1), 1), seed
    return True


@pytest.mark.filterwarnings("error")
def test_a_damaged_file_teaches_a_finite_clip_or_is_refused(tmp_path):
    assert {taught_or_refused(tmp_path, seed) for seed in range(30)} == {True, False}
