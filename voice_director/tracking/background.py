"""The empty room, and what stands in front of it.

Light multiplies what is there, and so keeps its texture. A body hides it. The room is learnt only where nobody
stands, so that standing still makes nobody fade.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from .light import relit, steadied
from .pictures import DARK, Slopes, agreement, mean, most, slopes_of

_LEARNING, _FORGETTING = 4.0, 20.0  # seconds to take in new light, and a thing that is nobody
_SETTLED, _LASTING = 0.5, 3.0  # seconds without movement: for an outline to be judged, and for a change to be learnt
_FLICKER = 0.5  # seconds within which light that changes again is flickering, and not worth learning
_SWITCHED = 0.1  # of the picture, lit anew at once
_SMALL, _WIDE = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size)) for size in (3, 7))


@dataclass(frozen=True, eq=False)
class Difference:
    """Masks are 0 or 1."""

    changed: np.ndarray  # by a body or by light
    solid: np.ndarray  # by more than light explains
    deep: np.ndarray  # by as much as a hard shadow, or a grey shoe
    moving: np.ndarray
    rough: np.ndarray  # where the change has detail of its own, as light has not
    colours: np.ndarray  # the picture, as if the light had not changed
    edges: np.ndarray  # of the change, squared
    new_edges: np.ndarray  # as much of them as is in the picture, and not in the remembered room

    def is_there(self, mask: np.ndarray) -> bool:
        """Otherwise it is the gap left by something that has gone: its outline is in the room, not in the picture."""
        outline = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, _WIDE) > 0
        return bool(self.new_edges[outline].sum() > 0.45 * self.edges[outline].sum())


class Background:
    def __init__(self, picture: np.ndarray) -> None:
        self.room = _softened(picture)
        self.has_lost_something = False  # whether something that was in the room has left it
        self._taken = self._solid = self._changed = np.zeros(picture.shape[:2], np.uint8)
        self._still = np.zeros(picture.shape[:2], np.float32)  # seconds
        self._earlier = np.zeros_like(self._still)  # each pixel's light when it last moved
        self._now = self._relit = self.room
        self._gain = self._tint = np.ones(3)  # of the light: since the room was learnt, and until then
        self._since_switch = np.inf  # seconds
        self._last_grey: np.ndarray | None = None

    def compare(self, picture: np.ndarray, seconds: float) -> Difference:
        """`seconds` have passed since the last picture."""
        self._now = now = steadied(_softened(picture), self.room)
        gain_before = self._gain
        self._relit, self._gain = relit(self.room, now, self._taken | self._solid)
        slopes = slopes_of(grey := cv2.log(level := mean(now) + DARK))
        before, self._last_grey = grey if self._last_grey is None else self._last_grey, grey
        self._since_switch += seconds
        has_jumped = abs(np.log(self._gain / gain_before)).max() > 0.15
        if has_jumped or self._is_switched(before, grey, slopes):
            if has_jumped or self._since_switch > _FLICKER:
                self._take_in_light(grey)
            before, self._since_switch = grey, 0
        light = grey - (room_grey := cv2.log(room_level := mean(self._relit) + DARK))
        room_slopes = slopes_of(room_grey)
        steps = slopes[0] - room_slopes[0], slopes[1] - room_slopes[1]
        detail = cv2.magnitude(*steps)
        grain = float(np.quantile(detail[::3, ::3], 0.35))
        changed = (most(cv2.absdiff(now, self._relit)) > (0.11 + 6 * grain) * (room_level + DARK)).astype(np.uint8)
        changed = cv2.morphologyEx(cv2.morphologyEx(changed, cv2.MORPH_OPEN, _SMALL), cv2.MORPH_CLOSE, _SMALL)

        both, own, had = agreement(slopes, room_slopes), agreement(slopes, slopes), agreement(room_slopes, room_slopes)
        textured = had > (0.005 + 2 * grain + 0.5 / level) ** 2
        lit = textured & (both > 0.5 * had) & (both * both > 0.45 * had * own)
        hidden = textured & (both < 0.25 * had) & (cv2.erode(changed, _WIDE) > 0)
        dimmed = self._relit * cv2.merge([(level - DARK + 1) / (room_level - DARK + 1)] * 3)
        tint = most(cv2.absdiff(now, dimmed)) / (level + DARK)
        unlike = (tint > 0.09 + 0.14 * abs(light) + 5 * grain) | (abs(light) > 1.15)
        rough, deep = detail > 0.012 + 5 * grain, changed & (abs(light) > 0.4) & ~lit
        # The edge of a shadow is rough too, but it slopes one way, and folds do not.
        is_folded = cv2.magnitude(*(cv2.blur(each, (7, 7)) for each in steps)) < 0.6 * cv2.blur(detail, (7, 7))
        unlike |= cv2.morphologyEx(deep & rough & is_folded, cv2.MORPH_OPEN, _WIDE) > 0
        solid = cv2.morphologyEx(((unlike | hidden) & ~lit).astype(np.uint8) & changed, cv2.MORPH_OPEN, _SMALL)

        moving = self._moving(light, 0.12 + 8 * grain, seconds) & (cv2.absdiff(grey, before) > 0.1)
        edges, new_edges = detail * detail, slopes[0] * steps[0] + slopes[1] * steps[1]
        if (gone := self._vacated(changed, solid, edges, new_edges)).any():
            self.take_in(gone)
            self.has_lost_something, changed, solid = True, changed & ~gone, solid & ~gone
        self._solid, self._changed = solid, changed
        colours = cv2.divide(now, (*(self._gain * self._tint).tolist(), 1))
        return Difference(changed, solid, deep, moving, rough, colours, edges, new_edges)

    def learn(self, people: np.ndarray, seconds: float) -> None:
        """From the last picture, except under the mask. A passing shadow is not learnt."""
        self._taken = cv2.dilate(people, _WIDE)
        if not people.any() and abs(np.log(self._gain)).max() > 0.1:
            self._rebase()
        rate = np.where(cv2.dilate(self._solid, _WIDE), np.float32(1 / _FORGETTING), np.float32(1 / _LEARNING))
        rate *= (self._taken == 0) & (self._still > np.where(self._changed, _LASTING, _SETTLED))
        self.room = self.room + self._miss() * cv2.merge([np.minimum(rate * seconds, 1)] * 3)

    def take_in(self, mask: np.ndarray) -> None:
        """What the last picture showed there is the room."""
        where = mask[..., None] > 0
        self.room = np.where(where, self.room + self._miss(), self.room)
        self._relit = np.where(where, self._now, self._relit)
        self._earlier[mask > 0] = 0

    def _miss(self) -> np.ndarray:
        return cv2.divide(self._now - self._relit, (*self._gain.tolist(), 1))

    def _rebase(self) -> None:
        """Remembers the room in the present light. Done at every picture, its errors would add up under people."""
        self._tint = self._tint * self._gain if self._taken.any() else np.ones(3)
        self.room, self._gain = self._relit, np.ones(3)

    def _take_in_light(self, grey: np.ndarray) -> None:
        """Behind people, the light is taken to have changed as it has round them."""
        self._rebase()
        free = 1 - self._taken
        odd = (grey < cv2.log(mean(self.room) + DARK) - 0.5).astype(np.uint8)
        for x, y, width, height, area in cv2.connectedComponentsWithStats(odd)[2][1:]:
            if 0.02 < area / odd.size < 0.2 and height > 1.3 * width:  # somebody who has come with it; sun is brighter
                free[max(y - 3, 0) : y + height + 3, max(x - 3, 0) : x + width + 3] = 0
        weights = cv2.merge([free.astype(np.float32) + 1e-4] * 3)
        now, then = (cv2.blur((each + DARK) * weights, (61, 61)) for each in (self._now, self.room))
        self.room = self._relit = np.clip((self.room + DARK) * now / then - DARK, 0, 255)
        self.take_in(free)

    def _is_switched(self, before: np.ndarray, grey: np.ndarray, slopes: Slopes) -> bool:
        """Whether much of the room has become lighter, or darker, since the last picture, and kept its texture."""
        step = (grey - before) * (self._taken == 0)
        if abs(np.count_nonzero(step > 0.1) - np.count_nonzero(step < -0.1)) < _SWITCHED * step.size:
            return False
        old, jumped = slopes_of(before), abs(step) > 0.1
        both, own, had = (agreement(*pair)[jumped] for pair in ((slopes, old), (slopes, slopes), (old, old)))
        kept = (both / np.sqrt(own * had + 1e-12))[had > 0.01**2]
        return bool(kept.size and np.median(kept) > 0.7)

    def _moving(self, light: np.ndarray, least: float, seconds: float) -> np.ndarray:
        moving = cv2.morphologyEx((abs(light - self._earlier) > least).astype(np.uint8), cv2.MORPH_OPEN, _SMALL)
        stirred = cv2.dilate(moving, _WIDE) > 0
        np.copyto(self._earlier, light, where=stirred)
        self._still = np.where(stirred, 0, self._still + np.float32(seconds))
        return moving

    def _vacated(self, changed: np.ndarray, solid: np.ndarray, edges: np.ndarray, new_edges: np.ndarray) -> np.ndarray:
        """The settled changes whose outline is in the remembered room, and not in the picture."""
        if not (suspect := solid & (self._still > _SETTLED) & (self._taken == 0)).any():
            return suspect
        count, labels = cv2.connectedComponents(changed)
        rim = changed > cv2.erode(changed, _WIDE)
        is_gone = np.bincount(labels[rim], (new_edges - 0.45 * edges)[rim], count) < 0
        is_gone &= np.bincount(labels[suspect > 0], minlength=count) > 0
        return cv2.dilate(is_gone[labels].astype(np.uint8), _WIDE) & (self._still > _SETTLED) & (self._taken == 0)


def _softened(picture: np.ndarray) -> np.ndarray:
    """A picture in floating point is a remembered room, and is soft already."""
    return picture if picture.dtype == np.float32 else cv2.GaussianBlur(picture.astype(np.float32), (3, 3), 0)
