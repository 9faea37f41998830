"""A way of travelling, and where somebody with no mark is headed in it."""

from dataclasses import dataclass

from ...base.errors import DirectorError
from ...direction.acts import Pace
from ...motion.clip import Clip
from ...verbs.verb import RUN, WALK
from ..tuning import PACING
from .player import Player

_WARPS: dict[Pace, tuple[float, float]] = {"slow": PACING.slow, "normal": (1, 1), "fast": PACING.fast}
_PACED: dict[Pace, str] = {"slow": "{} slowly", "normal": "{}", "fast": "{} fast"}


@dataclass(frozen=True)
class Gait:
    verb: str
    pace: Pace
    clip: Clip
    rate: float
    speed: float
    is_exact: bool = False  # Its speed or its stride is counted on.

    @property
    def is_searched(self) -> bool:
        """Whether steps from the motion graph may stand in for its own."""
        return self.clip.verb.split()[0] in (WALK, RUN) and not (self.clip.manner or self.clip.taught or self.is_exact)

    @property
    def hops(self) -> bool:
        return not self.clip.loops

    @property
    def on_the_spot(self) -> bool:
        """It hops in its verb's own clip, and not in the one that travels."""
        return self.hops and self.clip.verb == self.verb

    @property
    def backwards(self) -> bool:
        return bool(self.clip.root[-1, 1] > 0)


@dataclass(frozen=True)
class Cruise:
    """With no gait, they are turning on the spot."""

    gait: Gait | None
    heading: float
    curvature: float = 0  # radians a metre, to the left
    until: int | None = None  # if they were told for how long


def gait_of(who: Player, verb: str, pace: Pace, manner: str | None) -> Gait:
    """The clip for that pace, or else the plain one warped in time and in stride."""
    plain = (record := who.library.verb(verb)).travelling_clip or record.clip
    own = who.library.has(_PACED[pace].format(plain))
    clip = who.clip(_PACED[pace].format(plain) if own else plain, manner)
    rate, stride = _WARPS["normal" if own else pace]
    if clip.speed < 0.05:
        raise DirectorError(f'the clip for "{verb}" ({clip.source}) does not travel')
    return Gait(verb, pace, clip, rate, clip.speed * rate * stride)
