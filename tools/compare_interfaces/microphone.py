"""A studio that knows when its synthetic voice began to speak."""

import time
from typing import Any

import numpy as np
import soundfile

from tests.viewport.studio import Studio

_AUDIBLE = 0.02  # of full scale


class TimedStudio(Studio):
    speech_began = 0.0

    def run(self, *command: Any) -> None:
        if command[0] == "paplay":  # Neither making the sound nor the silence at its head is the speaker's time.
            sound, rate = soundfile.read(command[-1])
            self.speech_began = time.monotonic() + int(np.argmax(abs(sound) > _AUDIBLE)) / rate
        super().run(*command)
