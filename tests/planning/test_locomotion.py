import numpy as np
import pytest

from tests.takes import built_in, plan_of
from voice_director.maths.curves import ahead, on_floor
from voice_director.motion import distances
from voice_director.motion.skeleton import MANNEQUIN

ONE = "Character One"


def speeds(actor):
    return abs(np.diff(on_floor(actor.root.samples))) * 24


@pytest.mark.parametrize(("side", "sign"), [("left", 1), ("right", -1)])
def test_a_runner_leans_into_a_curve_with_the_feet_outside_and_ends_upright(side, sign):
    actor = plan_of(f"@0 Run. @2 {side} curve sharp. @6 Stop.").actors[ONE]
    curving = np.arange(80, 130)
    root = actor.root.at(curving)
    leftward = [((on_floor(foot.at(curving)) - on_floor(root)) / ahead(root[:, 2])).imag for foot in actor.feet]
    assert abs(actor.lean.at(np.arange(48))).max() < 1e-3 and abs(actor.lean.samples[-1, 0]) < 1e-3
    assert (sign * actor.lean.at(curving)[:, 0] > np.radians(5)).all()
    assert sign * np.mean(leftward) < -0.03


@pytest.mark.parametrize(
    "script", ["@0 Turn around.", "@0 Walk fast. @2 Turn around. @5 Stop.", "@0 Turn left. @0.5 Walk to here (-2, 2)."]
)
def test_a_walker_always_has_a_foot_down_and_does_not_crouch(script):
    plan = plan_of(script)
    actor, frames = plan.actors[ONE], np.arange(plan.last_frame)
    assert np.min([abs(np.diff(on_floor(foot.at(frames)))) for foot in actor.feet], axis=0).max() < 0.03
    assert actor.sink.samples.max() < 0.06


def test_one_jump_from_a_run_does_not_slow_it():
    actor = plan_of("@0 Run. @2 Jump once. @5 Stop.").actors[ONE]
    assert [strip.clip.verb for strip in actor.strips] == ["idle", "run", "jump forward", "run", "idle"]
    assert speeds(actor)[40:110].min() > 0.95 * speeds(actor)[40]


@pytest.mark.parametrize("distance", [distances.joint_angles, distances.point_cloud, distances.principal_components])
def test_a_distance_finds_the_same_step_in_another_gait(distance):
    walk, fast = (built_in().clip(verb, MANNEQUIN) for verb in ("walk", "walk fast"))
    phases = np.arange(20) / 20

    def windows(clip):
        samples = np.rint((phases[:, None] + [-0.1, 0, 0.1]) % 1 * (len(clip.hips) - 1)).astype(int)
        return distances.windows_of(clip, samples)

    assert distance(windows(walk), windows(walk))[5, 5] == pytest.approx(0, abs=1e-6)
    assert phases[distance(windows(walk), windows(fast))[5].argmin()] == pytest.approx(0.25, abs=0.11)
