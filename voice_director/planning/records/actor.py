"""One actor in a take: their body's timeline, and what they have played."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...direction.written_clip import WrittenClip
from ...plan.plan import Strip
from ..body.timeline import Timeline
from .history import History
from .layers import Layers
from .written_strips import written_strips


@dataclass
class _LastWorkedOut:
    """Shared by all of an actor's versions. Each part knows what it was worked out from, so none can be stale."""

    layers: Layers = field(default_factory=Layers)
    written: tuple[History | None, tuple[Strip, ...]] = (None, ())


@dataclass(frozen=True, eq=False)
class Actor:
    body: Timeline
    played: History
    _last: _LastWorkedOut = field(default_factory=_LastWorkedOut)

    @property
    def name(self) -> str:
        return self.body.name

    @property
    def busy_until(self) -> int:
        return max(self.body.now, self.played.end)

    def with_body(self, body: Timeline) -> "Actor":
        return Actor(body, self.played, self._last)

    def with_history(self, played: History) -> "Actor":
        body = self.body if self.body.mood == played.mood else replace(self.body, mood=played.mood)
        return Actor(body, played, self._last)

    def layers(self, horizon: int) -> Layers:
        self._last.layers = self._last.layers.updated(self.body, self.played, horizon)
        return self._last.layers

    def written(self, clips: Mapping[str, WrittenClip]) -> tuple[Strip, ...]:
        if clips and self._last.written[0] is not self.played:
            strips = written_strips(self.played, clips, self.body.who.idle(), self.body.fps)
            self._last.written = self.played, strips
        return self._last.written[1]
