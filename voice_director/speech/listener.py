"""The background thread that turns a microphone into directions. Nothing here waits on it, or touches Blender."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Literal

from ..base.errors import DirectorError
from ..language.grammar.grammar import Grammar
from .engines.choosing import Choice, open_engine
from .engines.engine import Engine, unsayable
from .gated_ear import GatedEar
from .hearing import Ear, Guess, Heard
from .sound.microphone import BLOCK, Block, Microphone

State = Literal["starting", "listening", "line", "asleep", "stopped"]
_Order = Callable[[GatedEar], None]

_POLL = 0.1
_DEAD_POLLS = 20  # Counted, not timed, so that a frozen or sleeping computer is not taken for a lost device.
_FIRST_POLLS = 50  # A wireless headset takes seconds to wake.
_ONLY_ZEROS = 5.0  # Seconds.
_THREAD = "Voice Director listener"
_JOIN_WAIT = 5.0


def join_stopped() -> None:
    """For when the add-on is disabled, whose threads must not outlive it."""
    for thread in threading.enumerate():
        if thread.name == _THREAD:
            thread.join(_JOIN_WAIT)


class Listener:
    """Listens once, from `start` to `stop`. Every method is for one thread, the caller's."""

    def __init__(
        self, grammar: Grammar, *, device: str = "", engine: Choice = "AUTO", model: Path | None = None
    ) -> None:
        self.speaking_since: float | None = None
        self.unsayable: frozenset[str] = frozenset()
        self._grammar, self._choice, self._model = grammar, engine, model
        self._microphone = Microphone(device)
        self._state: State = "stopped"
        self._gate_open = True
        self._orders: deque[tuple[float, _Order]] = deque()
        self._results: deque[Heard | Guess | DirectorError] = deque()
        self._blocks_read = 0
        self._only_zeros = True
        self._stopping = threading.Event()
        # No daemon: Python would end one in the middle of an engine's native code, which aborts the process.
        self._thread = threading.Thread(target=self._run, name=_THREAD)

    @property
    def state(self) -> State:
        """Is "line" while a line is awaited or recorded, when commands are suspended."""
        if self._stopping.is_set():
            return "stopped"
        line_ordered = any(order is GatedEar.record_line for _, order in self._orders.copy())
        return "line" if line_ordered and self._state == "listening" else self._state

    @property
    def level(self) -> float:
        """From 0 to 1, for a meter. It moves while the gate is closed, too."""
        return self._microphone.level

    def start(self) -> None:
        """Returns at once. What is said while the engine loads is heard when it has."""
        self._state = "starting"
        self._thread.start()

    def stop(self) -> None:
        """Returns at once. A load or a decode cannot be interrupted, so another thread closes the device."""
        self._stopping.set()
        threading.Thread(target=self._microphone.close, name=_THREAD).start()

    def poll(self) -> list[Heard | Guess | DirectorError]:
        """What has been heard or gone wrong since the last call. Times are `time.monotonic`'s, at capture."""
        return [self._results.popleft() for _ in range(len(self._results))]

    def gate(self, open: bool, pre_roll: bool = False) -> None:
        """While closed, nothing is heard. Closing ends the phrase or line under way, after a short tail."""
        if open != self._gate_open:
            self._gate_open = open
            self._order((lambda ear: ear.open(pre_roll)) if open else GatedEar.close)

    def record_line(self) -> None:
        """As if "say" had been heard."""
        self._order(GatedEar.record_line)

    def end_line(self) -> None:
        self._order(GatedEar.end_line)

    def set_asleep(self, asleep: bool) -> None:
        """As if "stop listening" or "start listening" had been heard."""
        self._order(lambda gated: setattr(gated.ear, "asleep", asleep))

    def drop_guess(self) -> None:
        """So that "yes" no longer accepts it."""
        self._order(lambda gated: setattr(gated.ear, "guess", ()))

    def set_grammar(self, grammar: Grammar) -> None:
        """Takes effect between utterances."""
        self._grammar = grammar

    def _order(self, order: _Order) -> None:
        """The thread may be behind, so an order waits for the sound that was captured when it was given."""
        if self._thread.ident is None or self._thread.is_alive():
            self._orders.append((monotonic(), order))

    def _run(self) -> None:
        try:
            self._microphone.open()
            if self._wanted():
                self._listen()
        except DirectorError as error:
            self._results.append(error)
        except (Exception, SystemExit) as error:
            logging.getLogger(__name__).exception("Listening failed")
            cause = f"{type(error).__name__}: {error}"
            self._results.append(DirectorError(f"listening failed; press Listen to start again ({cause})"))
        finally:
            self._microphone.close()
            self._state, self.speaking_since = "stopped", None

    def _wanted(self) -> bool:
        return not self._stopping.is_set() and threading.main_thread().is_alive()

    def _listen(self) -> None:
        grammar = self._grammar
        ear = Ear(self._engine_for(grammar), grammar)
        gated = GatedEar(ear, self._microphone.rate, self._results)
        self._state = "listening"
        while block := self._next_block():
            if grammar is not self._grammar and ear.speaking_since is None:
                grammar = self._grammar
                ear.retune(self._engine_for(grammar), grammar)
            while self._orders and self._orders[0][0] < block.arrived:
                self._orders[0][1](gated)
                self._publish(gated)
                self._orders.popleft()
            gated.feed(block)
            self._publish(gated)
            self._watch_for_zeros(block)

    def _engine_for(self, grammar: Grammar) -> Engine:
        engine = open_engine(grammar, self._model, self._choice)
        self.unsayable = unsayable(engine, grammar)
        return engine

    def _publish(self, gated: GatedEar) -> None:
        self._state = "line" if gated.ear.in_line else "asleep" if gated.ear.asleep else "listening"
        self.speaking_since = gated.speaking_since

    def _next_block(self) -> Block | None:
        """None once listening is to end. Half a phrase may mean something else, so a lost device's is dropped."""
        for _ in range(_DEAD_POLLS if self._blocks_read else _FIRST_POLLS):
            block = self._microphone.read(_POLL) if self._wanted() else None
            if not self._wanted():
                return None
            if block:
                self._blocks_read += 1
                return block
        raise DirectorError(
            f'the microphone "{self._microphone.name}" has stopped sending sound; '
            "check that it is plugged in, and press Listen again"
        )

    def _watch_for_zeros(self, block: Block) -> None:
        """Only from the start: a noise gate gives zeros between phrases, and is no fault."""
        self._only_zeros = self._only_zeros and not block.samples.any()
        if self._only_zeros and self._blocks_read == round(_ONLY_ZEROS / BLOCK):
            cause = (
                f'the microphone "{self._microphone.name}" gives only silence; check that it is not muted, and on '
                "macOS allow Blender in System Settings > Privacy & Security > Microphone"
            )
            self._results.append(DirectorError(cause))
