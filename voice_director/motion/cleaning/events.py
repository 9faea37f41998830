"""Finds the moments that a verb needs, such as the grasp, in a clip that came with none marked."""

from collections.abc import Mapping

import numpy as np

from ..clip import Clip
from ..skeleton import INDEX


def found_events(clip: Clip, like: Clip) -> Mapping[str, float]:
    """The events of `like`, at the moments when this clip's right hand does the same thing."""
    theirs, ours = _cues(like), _cues(clip)
    moments = np.array(list(like.events.values()))
    if not moments.size:
        return {}
    # Whichever cue falls nearest the known events is what marks them; other times stretch to fit round it.
    cue = np.abs(theirs - moments.mean()).argmin()
    times = np.interp(moments, [0, moments.mean(), like.duration], [0, ours[cue], clip.duration])
    return dict(zip(like.events, times.tolist(), strict=True))


def _cues(clip: Clip) -> np.ndarray:
    """When the hand is lowest, fastest forwards, and farthest forwards."""
    hand = clip.body.pose(clip.hips, clip.rotations)[0][:, INDEX["RightHand"]]
    samples = [hand[:, 2].argmin(), np.gradient(hand[:, 1]).argmin(), hand[:, 1].argmin()]
    return np.array(samples) * clip.duration / (len(hand) - 1)
