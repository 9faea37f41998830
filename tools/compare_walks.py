"""Prints for how much of its cycle the built-in walk's angles are within two standard deviations of real walks'."""

import argparse
from pathlib import Path

import numpy as np

from voice_director.maths import curves, rotation
from voice_director.motion.cleaning.conditioning import captured_clip
from voice_director.motion.clip import Clip
from voice_director.motion.entry import Entry
from voice_director.motion.importing.bvh import read_bvh
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import INDEX, MANNEQUIN

# CMU's plain, straight walks, by ten people.
WALKS = "02_01 02_02 05_01 06_01 07_01 07_02 08_01 08_02 10_04 12_01 12_02 16_15 16_47 35_01 35_02 49_01"
ANGLES = ("Hip", "Knee", "Ankle", "Shoulder", "Elbow")
_PHASES = np.arange(50) / 50


def angles_of(clip: Clip) -> np.ndarray:
    """(phases, angles), in degrees: the left side's, seen from the side, from its heel's landing to the next."""
    places, down = clip.body.pose(clip.hips, clip.rotations)[0], clip.contacts[:-1, 0]

    def slant(joint: str, child: str) -> np.ndarray:
        bone = places[:, INDEX["Left" + child]] - places[:, INDEX["Left" + joint]]
        return np.arctan2(-bone[:, 1], -bone[:, 2])

    thigh, shin, arm = slant("UpLeg", "Leg"), slant("Leg", "Foot"), slant("Arm", "ForeArm")
    elbow = np.arccos(rotation.rotate(clip.rotations[:, INDEX["LeftForeArm"]], rotation.X)[:, 0])
    angles = np.column_stack([thigh, thigh - shin, slant("Foot", "ToeBase") - shin, arm, elbow])
    lands = int(np.argmax(down & ~np.roll(down, 1)))
    return np.degrees(curves.sample(angles, (lands + _PHASES * len(down)) % len(down)))


def shares_within(cmu: Path) -> dict[str, float]:
    bvhs = (read_bvh(cmu / f"{name}.bvh") for name in WALKS.split())
    clips = (captured_clip(each, Entry("walk", "", "gait", frames=(10, len(each.values))), MANNEQUIN) for each in bvhs)
    real, ours = np.array([*map(angles_of, clips)]), angles_of(Library(capture=False).clip("walk", MANNEQUIN))
    within = abs(ours - real.mean(axis=0)) <= 2 * real.std(axis=0, ddof=1)
    return dict(zip(ANGLES, within.mean(axis=0).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmu", type=Path, help="a folder of CMU's BVH files")
    for name, share in shares_within(parser.parse_args().cmu).items():
        print(f"| {name} | {share:.0%} |")


if __name__ == "__main__":
    main()
