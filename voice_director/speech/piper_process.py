"""Runs Piper, as a program of its own: onnxruntime 1.20 stops every Python thread for seconds as it loads a voice.

Each line of input is a request in JSON. Each line of output is its FLAC in Base64, or "!" and what went wrong.
"""

import base64
import io
import json
import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

_BREATH = 0.2  # seconds after each sentence
_LEVEL = 0.7


def _spoken(
    model: str, settings: str, speaker: int, pitch: float, slowness: float, loudness: float, words: str
) -> bytes:
    import numpy as np
    import soundfile
    import soxr
    from piper import SynthesisConfig

    piper = _loaded(model, settings)
    # Played faster it is higher, so it is said slower by as much. Noise would make each reading different.
    rate, length = piper.config.sample_rate, piper.config.length_scale * pitch * slowness
    how = SynthesisConfig(
        speaker, length_scale=length, noise_scale=0, noise_w_scale=0, volume=min(_LEVEL * loudness, 0.97)
    )
    breath = np.zeros(round(_BREATH * rate), np.float32)
    sound = np.concatenate([part for said in piper.synthesize(words, how) for part in (said.audio_float_array, breath)])
    flac = io.BytesIO()
    soundfile.write(flac, soxr.resample(sound, rate * pitch, rate), rate, format="FLAC")
    return flac.getvalue()


@lru_cache(maxsize=3)
def _loaded(model: str, settings: str) -> Any:
    import onnxruntime
    from piper import PiperConfig, PiperVoice
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    options = onnxruntime.SessionOptions()
    # One thread leaves the rest to playback. More optimising would only lengthen the wait for a first line.
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    # eSpeak cuts a long path short, and on Windows misreads any but ASCII, so it is given a relative one.
    os.chdir(ESPEAK_DATA_DIR.parent)
    return PiperVoice(session, PiperConfig.from_dict(json.loads(settings)), Path(ESPEAK_DATA_DIR.name))


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for request in sys.stdin:
        try:
            answer = base64.b64encode(_spoken(*json.loads(request))).decode()
        except Exception as error:  # onnxruntime's errors share no narrower class.
            answer = f"!{type(error).__name__}"
        print(answer, file=answers, flush=True)
