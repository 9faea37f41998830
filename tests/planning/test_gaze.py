from dataclasses import replace

import numpy as np
import pytest

from tests.takes import built_in, plan_of
from voice_director.maths.curves import ahead, on_floor
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.plan.plan import Line, Look, Strip
from voice_director.plan.track import Track
from voice_director.planning.gaze import Gazes

FPS, LAST = 24, 240
FRAMES = np.arange(LAST + 1)


@pytest.fixture(scope="module")
def actor():
    """Makes a performance that faces -Y and moves steadily."""
    (standing,) = plan_of("Wave.").actors.values()

    def make(x, y, velocity=(0, 0), **changes):
        path = np.array([x, y]) + FRAMES[:, None] / FPS * velocity
        root, head = (np.column_stack([path, np.full(len(path), z)]) for z in (0, 1.56))
        root, head = (Track.starting(rows[0]).continued(0, rows[1:]) for rows in (root, head))
        return replace(standing, **{"root": root, "head": head, "layers": (), **changes})

    return make


def planned(actors, lines=(), looks=()):
    gazes = Gazes(FPS)
    gazes.update(0, LAST, actors, lines, looks)
    return gazes


def turn(gazes, actors, name):
    """Degrees to the left, on each frame."""
    rows = gazes.tracks[name].at(FRAMES)
    return (
        np.angle(on_floor(rows - np.pad(actors[name].head.at(FRAMES), ((0, 0), (0, 1)))) / ahead(0), deg=True)
        * rows[:, 3]
    )


def test_a_listener_turns_to_the_speaker_and_lets_go(actor):
    actors = {"A": actor(0, 0), "B": actor(2, -2), "Far": actor(0, 12)}
    gazes = planned(actors, [Line("B", "Hello there.", 48, 96)])
    turned = turn(gazes, actors, "A")
    assert not turned[:51].any() and not turned[130:].any()
    assert turned[72:104] == pytest.approx(45, abs=0.1)
    assert gazes.tracks["A"].at(90) == pytest.approx([2, -2, 1.64, 1], abs=0.01)
    assert turn(gazes, actors, "B")[90] == pytest.approx(-70)
    assert "Far" not in gazes.tracks
    assert len(gazes.tracks["A"].key_frames) < 16


def test_only_a_standing_speaker_looks_at_the_nearest_listener(actor):
    actors, line = {"A": actor(0, 0), "B": actor(3, -3), "C": actor(-1, -2)}, Line("A", "So.", 10, 60)
    assert planned(actors, [line]).tracks["A"].at(50)[:2] == pytest.approx([-1, -2], abs=0.01)
    assert "A" not in planned(actors | {"A": actor(0, 0, (0, -1))}, [line]).tracks
    assert not planned({"A": actors["A"]}, [line]).tracks


def test_a_look_wins_over_listening_and_the_head_crosses_smoothly(actor):
    actors = {"A": actor(0, 0), "B": actor(3, 0)}
    turned = turn(planned(actors, [Line("B", "Hm.", 0, 200)], [Look("A", (-3, 0, 1.6), 60, 120)]), actors, "A")
    assert turned[[50, 100, 170]] == pytest.approx([70, -70, 70])
    assert abs(np.diff(turned)).max() * FPS < 400 and abs(np.diff(turned, 2)).max() < 3


def test_a_target_that_passes_behind_makes_one_turn(actor):
    actors = {"A": actor(0, 0), "B": actor(4, 1, (-1, 0))}
    turned = turn(planned(actors, looks=[Look("A", "B", 0, 10**9)]), actors, "A")
    assert turned[[60, LAST]] == pytest.approx([70, -70])
    assert (np.diff(turned[30:]) < 1e-6).all() and abs(np.diff(turned, 2)).max() < 3


def test_a_runner_turns_less(actor):
    actors = {"A": actor(0, 0, (0, -3.5))}
    turned = turn(planned(actors, looks=[Look("A", (90, 0, 1), 0, 100)]), actors, "A")
    assert turned.max() == pytest.approx(35)


@pytest.mark.parametrize(("verb", "heeds"), [("bow", 0), ("pick up", 0), ("sit down", 0), ("shake hands", 1)])
def test_some_actions_keep_the_head(actor, verb, heeds):
    strips = (*actor(0, 0).strips, Strip(built_in().clip(verb, MANNEQUIN), 60, 120, 6))
    gazes = planned({"A": actor(0, 0, strips=strips), "B": actor(2, -2)}, [Line("B", "Hm.", 0, 200)])
    assert gazes.tracks["A"].at([40, 70, 110, 160])[:, 3] == pytest.approx([1, heeds, heeds, 1])


@pytest.mark.parametrize("seed", range(8))
def test_the_past_is_kept_and_joined_without_a_jolt(actor, seed):
    dice = np.random.default_rng(seed)
    actors = {"A": actor(0, 0), "B": actor(3, -1, (-0.5, 0))}
    lines, looks = [Line("B", "Hm.", 5, 150)], []
    gazes = planned(actors, lines)
    for frame in dice.integers(1, 200, 5).tolist():
        seen, twin = gazes.tracks["A"], gazes.snapshot()
        looks.append(Look("A", tuple(dice.uniform(-3, 3, 3)), frame, frame + int(dice.integers(3, 60))))
        gazes.update(frame, LAST, actors, lines, looks)
        now = gazes.tracks["A"]
        assert (now.at(FRAMES[:frame]) == seen.at(FRAMES[:frame])).all()
        assert now.until(frame - 1).key_values == pytest.approx(seen.until(frame - 1).key_values)
        assert twin.tracks["A"] is seen
        assert abs(np.diff(turn(gazes, actors, "A"), 2)).max() < 6


def test_unchanged_tracks_stay_and_withdrawn_ones_go(actor):
    actors, lines = {"A": actor(0, 0), "B": actor(2, -2)}, [Line("B", "Hm.", 48, 96)]
    gazes = planned(actors, lines)
    before = dict(gazes.tracks)
    for frame in (0, 70, 200):
        gazes.update(frame, LAST, actors, lines, [])
        assert gazes.tracks == before
    gazes.update(40, LAST, actors, [], [])
    assert not gazes.tracks


def test_a_long_look_from_a_swaying_head_takes_few_keys():
    plan = plan_of("Place character two here (2, -1). " + 'Say "Are you listening to me?" ' * 8)
    gaze = plan.actors["Character Two"].gaze
    assert (gaze.samples[:, 3] == 1).sum() > 300 and len(gaze.key_frames) < 30
