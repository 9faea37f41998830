import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from voice_director.plan.track import Track, keyed


def curve(track, frames):
    right = np.maximum(np.searchsorted(track.key_frames, frames), 1)
    span = np.diff(track.key_frames)[right - 1, None]
    u = (frames - track.key_frames[right - 1])[:, None] / span
    start, end = track.key_values[right - 1], track.key_values[right]
    leaving, arriving = start + track.key_slopes[right - 1] * span / 3, end - track.key_slopes[right] * span / 3
    return (1 - u) ** 3 * start + 3 * u * (1 - u) * ((1 - u) * leaving + u * arriving) + u**3 * end


@given(st.integers(0, 1000), st.integers(1, 99))
def test_keys_stay_within_tolerance_and_a_cut_keeps_the_curve_before_it(seed, cut):
    wiggle = np.random.default_rng(seed).normal(size=(2, 100, 2)).cumsum(axis=1).cumsum(axis=1) / 200
    track, frames = Track.starting([0, 0]).extended(wiggle[0], 0.01), np.arange(101)
    assert abs(curve(track, frames) - track.samples).max() <= 0.01
    assert len(track.key_frames) < 50
    again = track.until(cut).extended(wiggle[1], 0.01)
    assert np.allclose(curve(again, frames[: cut + 1]), curve(track, frames[: cut + 1]))


def test_a_hold_takes_two_keys():
    assert Track.starting([1]).until(500).key_frames.tolist() == [0, 500]


def test_tracks_sketched_cut_and_keyed_together_each_keep_their_own_tolerance():
    wiggle = np.random.default_rng(1).normal(size=(90, 3)).cumsum(axis=0).cumsum(axis=0) / 200
    fine = Track.starting([0, 0, 0]).sketched(wiggle, 0.001).until(60).until(70).sketched(wiggle[:20], 0.001)
    coarse = Track.starting([0], 5).sketched(wiggle[:, :1], 0.05)
    fine, done, coarse = keyed([fine, untouched := Track.starting([2]), coarse])
    assert done is untouched and {60, 70, 90} <= set(fine.key_frames)
    assert abs(curve(fine, np.arange(91)) - fine.samples).max() <= 0.001
    assert 0.001 < abs(curve(coarse, np.arange(5, 96)) - coarse.samples).max() <= 0.05


def test_a_long_track_reads_as_one_array_however_it_was_cut():
    dice = np.random.default_rng(2)
    track, whole = Track.starting([0.0], 7), np.zeros((1, 1))
    for _ in range(60):
        kept, added = max(len(whole) + dice.integers(-900, 300), 1), dice.random((dice.integers(1, 900), 1))
        track = track.continued(7 + kept - 1, added)
        whole = np.vstack([whole.take(range(kept), axis=0, mode="clip"), added])
        rows = dice.integers(-300, len(whole)) + dice.integers(-400, 400, size=(2, 5))
        assert np.array_equal(track.at(rows + 7), whole.take(rows, axis=0, mode="clip"))
        assert np.array_equal(track.samples, whole) and track.at(0) == whole[0]


@given(st.integers(0, 1000), st.integers(1, 99))
def test_channels_fitted_apart_need_only_their_own_keys_and_a_cut_keeps_the_curve(seed, cut):
    wiggle = np.random.default_rng(seed).normal(size=(2, 100, 3)).cumsum(axis=1).cumsum(axis=1) * [0.02, 0.005, 0]
    track, frames = Track.starting([0, 0, 0], apart=True).extended(wiggle[0], 0.01), np.arange(101)
    assert abs(curve(track, frames) - track.samples).max() <= 0.01 and track.needed[:, 2].sum() == 2
    again = track.until(cut).extended(wiggle[1], 0.01)
    assert np.allclose(curve(again, frames[: cut + 1]), curve(track, frames[: cut + 1]))
    for channel, keys in enumerate(again.needed.T):
        sparse = Track(again.buffer, again.key_frames[keys], again.key_values[keys], again.key_slopes[keys])
        assert np.allclose(curve(sparse, frames)[:, channel], curve(again, frames)[:, channel])
