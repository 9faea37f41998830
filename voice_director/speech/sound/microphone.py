"""Sound from an input device, through sounddevice, in blocks that say when they arrived."""

import math
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Any

from ...base.errors import DirectorError

if TYPE_CHECKING:
    from .audio import Samples

BLOCK = 0.03  # Seconds.
_BACKLOG = 20.0  # Seconds that may wait to be read. Past that, the oldest sound is lost.
_BUFFER = 0.25  # What the driver is asked to hold, since the callback waits while other Python runs.
_ANY_CHANNELS = 32  # ALSA's sound servers claim this many or more, whatever is plugged in.
_METER_RANGE = 60.0  # Decibels.
_METER_BLOCKS = 4

_portaudio_lock = threading.Lock()  # PortAudio's own calls are not safe across threads.
_open: set["Microphone"] = set()


@dataclass(frozen=True)
class Block:
    """Frames by channels. The last was captured no later than `arrived`, on `time.monotonic`'s clock."""

    samples: "Samples"
    arrived: float


def input_names() -> list[str]:
    """The microphones there are now, or none if there is no PortAudio. Too slow to call at every redraw."""
    try:
        with _portaudio_lock:
            sounddevice = _sounddevice()
            devices = sounddevice.query_devices()
            # Windows' other sound APIs list the same microphones again, under cut or different names.
            wasapi = [api for api in sounddevice.query_hostapis() if api["name"] == "Windows WASAPI"]
            return list(_inputs([devices[index] for index in wasapi[0]["devices"]] if wasapi else devices))
    except DirectorError:
        return []


class Microphone:
    """One device, or the system's default if `name` is empty, at its own rate."""

    def __init__(self, name: str = "") -> None:
        self.name, self.rate = name, 0
        self._stream: Any = None
        self._blocks: deque[Block] = deque(maxlen=round(_BACKLOG / BLOCK))
        self._recent: deque[Block] = deque(maxlen=_METER_BLOCKS)
        self._ready = threading.Event()

    @property
    def level(self) -> float:
        """The latest peak, from 0 to 1 on a decibel scale."""
        peak = max((float(abs(block.samples).max(initial=0)) for block in self._recent.copy()), default=0.0)
        return min(1.0, max(0.0, 1 + 20 * math.log10(peak) / _METER_RANGE)) if peak > 0 else 0.0

    def open(self) -> None:
        with _portaudio_lock:
            sounddevice = _sounddevice()
            device = self._chosen(sounddevice)
            self.name, self.rate = device["name"], round(device["default_samplerate"])
            channels = device["max_input_channels"]
            stream = None
            try:
                stream = sounddevice.InputStream(
                    device=device["index"],
                    samplerate=self.rate,
                    channels=channels if channels < _ANY_CHANNELS else 2,
                    dtype="float32",
                    blocksize=round(BLOCK * self.rate),
                    latency=_BUFFER,
                    callback=self._queue,
                )
                stream.start()
            except sounddevice.PortAudioError as error:
                if stream is not None:
                    stream.close()
                raise DirectorError(
                    f'the microphone "{self.name}" cannot be opened; plug it in, close any program that is using it '
                    f"and allow Blender to use it, or choose another in the preferences ({error.args[0]})"
                ) from None
            self._stream = stream
            _open.add(self)

    def read(self, timeout: float) -> Block | None:
        """The oldest unread block, or None if none comes in time or the device is closed meanwhile."""
        self._ready.clear()
        if not self._blocks:
            self._ready.wait(timeout)
        return self._blocks.popleft() if self._blocks else None

    def close(self) -> None:
        """Safe from any thread, and more than once."""
        if self._stream is None:
            return
        with _portaudio_lock:
            stream, self._stream = self._stream, None
            if stream is not None:
                stream.close()  # It ignores the errors of a device that has gone.
            _open.discard(self)
        self._recent.clear()
        self._ready.set()

    def _queue(self, samples: "Samples", *_: object) -> None:
        block = Block(samples.copy(), monotonic())
        self._blocks.append(block)
        self._recent.append(block)
        self._ready.set()

    def _chosen(self, sounddevice: Any) -> dict[str, Any]:
        inputs = _inputs(sounddevice.query_devices())
        if not inputs:
            raise DirectorError("no microphone was found; plug one in and press Listen again, or type directions")
        if not self.name:
            default = sounddevice.default.device[0]
            return sounddevice.query_devices(default) if default >= 0 else next(iter(inputs.values()))
        if self.name not in inputs:
            raise DirectorError(
                f'the microphone "{self.name}" is not connected; plug it in, or choose another in the preferences'
            )
        return inputs[self.name]


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise DirectorError(
            "the PortAudio library is missing, so no microphone can be used; install it "
            "(on Debian or Ubuntu: sudo apt install libportaudio2) and press Listen again"
        ) from None
    except Exception as error:  # Importing starts PortAudio, whose error class is then out of reach.
        raise _no_sound_system(error) from None
    if not _open:
        # PortAudio lists devices only as it starts, and starting it again would close an open stream.
        try:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        except sounddevice.PortAudioError as error:
            raise _no_sound_system(error) from None
    return sounddevice


def _no_sound_system(error: Exception) -> DirectorError:
    return DirectorError(f"the sound system did not start; check the system's sound settings and try again ({error})")


def _inputs(devices: Iterable[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """By name. Windows lists each device once for each of its sound APIs; the first is the most tolerant."""
    inputs: dict[str, dict[str, Any]] = {}
    for device in devices:
        if device["max_input_channels"] > 0:
            inputs.setdefault(device["name"], device)
    return inputs
