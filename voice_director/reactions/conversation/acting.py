"""What the actor does in a conversation: speaks, plays animation and listens. Each is a generator of steps."""

from collections.abc import Generator, Sequence

from ...direction.acts import Direction, Say
from ..cutting_off import stops_for
from ..elements import Element, Host
from ..world import Cue, Reactor, Remark, World
from .expressions import Values
from .matching import Listening
from .options import Option
from .reach import Reach, with_values

Steps = Generator[None, None, None]
_LONGEST_ANSWER = 30.0  # Seconds. In a room that is never quiet, a question must still end.


class Acting:
    """`begin` and `end` go round each step of the generators."""

    def __init__(self, host: Host, reach: Reach) -> None:
        self._host, self._reach = host, reach
        self._world = World(0, {})
        self._cues: list[Cue] = []
        self._given: list[Cue] = []  # by the animation that is playing
        self.playing: Reactor | None = None
        self.listening: Listening | None = None

    def begin(self, world: World) -> None:
        self._world, self._cues = world, []
        self._step_animation()

    def end(self) -> list[Cue]:
        return self._cues

    def tick(self) -> Steps:
        now = self._world.seconds
        while self._world.seconds <= now:
            yield

    def say(self, text: str) -> Steps:
        """Starts the line, once the last is over."""
        if text:
            yield from self.finish_speaking()
            self._cues.append(Cue(self._host.actor, Direction(Say(text))))
            self._reach.jumps = 0
            yield

    def finish_speaking(self) -> Steps:
        while self._speaks:
            yield

    def play(self, items: Sequence[Element], values: Values) -> Steps:
        """Starts the animation, once the last is over."""
        if items:
            yield from self.finish_playing()
            self._start(items, values)
            if self._cues:
                yield

    def finish_playing(self) -> Steps:
        while self.playing:
            yield

    def hear_over_line(self) -> Generator[None, None, Option | None]:
        """Waits out a prompt. Only a real answer counts, since the microphone may be hearing the prompt itself."""
        answer = None
        while self._speaks:
            yield
            answer = self._answer() or answer
        return answer

    def listen(
        self, seconds: float, animation: Sequence[Element], values: Values
    ) -> Generator[None, None, Option | str]:
        """Returns the answer, or else "noinput" or "nomatch". The silence is timed only while nobody is talking."""
        self._reach.jumps, is_ours = 0, False
        quiet, began = 0.0, self._world.seconds
        overlaps = self._world.hearing  # with the prompt
        outcome: Option | str | None = None
        while not outcome:
            if animation and not self.playing and not is_ours:
                self._start(animation, values)
                is_ours = True
            before = self._world
            yield
            if not self._is_addressed():
                quiet += self._world.seconds - before.seconds
            if remarks := self._remarks():
                outcome = self._answer() or (None if overlaps and not remarks[0].text else "nomatch")
            overlaps &= self._world.hearing or before.hearing
            if not outcome and self._world.seconds - began > seconds + _LONGEST_ANSWER:
                outcome = "nomatch"
            elif not outcome and quiet >= seconds - 1e-6 and not self._is_addressed():
                outcome = "noinput"
        if is_ours:
            self.stop_playing()
        return outcome

    def stop_playing(self) -> None:
        if self.playing:
            self._cues += stops_for(self._given, self.playing.clips, self._world.seconds)
            self.playing = None

    @property
    def _speaks(self) -> bool:
        me = self._world.actors.get(self._host.actor)
        return me is not None and me.speaks_until > self._world.seconds

    def _is_addressed(self) -> bool:
        world = self._world
        return world.hearing or bool(world.visitor and world.visitor.speaks_until > world.seconds)

    def _remarks(self) -> list[Remark]:
        return [each for each in self._world.said if each.actor in (None, self._world.visitor_actor)]

    def _answer(self) -> Option | None:
        options = map(self.listening.option_in, reversed(self._remarks())) if self.listening else ()
        return next(filter(None, options), None)

    def _start(self, items: Sequence[Element], values: Values) -> None:
        self._reach.passed, self._given = dict(values), []
        self.playing = self._host.animation([with_values(item, values) for item in items])
        self._step_animation()

    def _step_animation(self) -> None:
        if self.playing:
            cues = self.playing.step(self._world)
            self._cues += cues
            self._given += cues
            self._reach.jumps *= not cues
            if self.playing.done:
                self.playing = None
