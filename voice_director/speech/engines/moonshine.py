"""The Moonshine network, run through onnxruntime a token at a time."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...base import files
from ...base.errors import DirectorError
from ..sound.audio import RATE, Samples, normalised

START, END = 1, 2
_TOKENS_A_SECOND = 8  # More than anyone speaks; it ends a transcript that has fallen into a loop.
_SHORTEST = RATE // 2
_VOCABULARY = 32_768
_DAMAGED = "the built-in speech model is damaged or incomplete; install Voice Director again"

_BASE_DAMAGED = "Moonshine base is damaged or incomplete; fetch it again"
BASE_FILES = ("encoder_model_quantized.onnx", "decoder_model_merged_quantized.onnx")

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Context:
    """The decoder's inputs for one sound after some tokens. Never changed, so hypotheses can share one."""

    inputs: dict[str, np.ndarray]


class Moonshine:
    def __init__(self, folder: Path, base: Path | None = None) -> None:
        """`base` holds the larger model, which has the same tokens."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # No two sounds are of one length, so a plan for each length, and a pool that never shrinks, would only grow.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        try:
            self._encoder, self._decoder = (
                onnxruntime.InferenceSession((base or folder) / name, options, providers=["CPUExecutionProvider"])
                for name in (BASE_FILES if base else ("encoder_model.ort", "decoder_model_merged.ort"))
            )
            self._pieces = _read_pieces(folder / "tokenizer.bin")
        except Exception as error:  # The runtime's errors share no narrower class.
            raise DirectorError(_BASE_DAMAGED if base else _DAMAGED, base or folder) from error
        if len(self._pieces) < _VOCABULARY:
            raise DirectorError(_DAMAGED, folder)
        self._cache_names = [out.name.replace("present", "past_key_values") for out in self._decoder.get_outputs()[1:]]

    def spellings(self) -> list[str]:
        """Each token's text, by number."""
        return [piece.decode(errors="replace") for piece in self._pieces]

    def text(self, tokens: list[int]) -> str:
        return b"".join(self._pieces[token] for token in tokens).decode(errors="ignore").strip()

    def listen(self, samples: Samples) -> Context:
        sound = np.pad(normalised(samples), (0, max(0, _SHORTEST - len(samples))))[None]
        mask = np.ones(sound.shape, np.int64)
        is_masked = len(self._encoder.get_inputs()) > 1
        (hidden,) = self._encoder.run(None, {"input_values": sound} | ({"attention_mask": mask} if is_masked else {}))
        return Context(
            dict.fromkeys(self._cache_names, np.zeros((1, 8, 0, hidden.shape[-1] // 8), np.float32))
            | {"encoder_hidden_states": hidden, "use_cache_branch": np.array([False])}
            | ({"encoder_attention_mask": mask} if is_masked else {})
        )

    def steps(self, context: Context, rows: list[int], tokens: list[int]) -> tuple[Scores, Context]:
        """The probabilities of what follows each of `tokens`, which go on from those `rows` of the last step."""
        inputs = {name: part[rows] if ".decoder." in name else part for name, part in context.inputs.items()}
        logits, *cache = self._decoder.run(None, inputs | {"input_ids": np.array(tokens, np.int64)[:, None]})
        first = not context.inputs["use_cache_branch"][0]
        # Only the first step returns the keys and values of the sound, which all rows then share.
        kept = {name: part for name, part in zip(self._cache_names, cache, strict=True) if first or "decoder" in name}
        return _softmax(logits[:, -1]), Context(context.inputs | kept | {"use_cache_branch": np.array([True])})

    def chances(self, context: Context, texts: list[list[int]]) -> Scores:
        """For each text, the probabilities of the next token: a row for each of its own and one for what follows."""
        longest = max(map(len, texts))
        tokens = np.array([[START, *text] + [END] * (longest - len(text)) for text in texts], np.int64)
        inputs = {name: np.repeat(part, len(texts), 0) for name, part in context.inputs.items() if part.ndim > 1}
        return _softmax(self._decoder.run(["logits"], context.inputs | inputs | {"input_ids": tokens})[0])

    def read_on(self, context: Context, begun: list[int], seconds: float) -> list[int]:
        """The likeliest tokens after those `begun`, to the end of a sound that lasts `seconds`."""
        tokens = [START, *begun]
        for at in range(len(begun) + 4 + int(seconds * _TOKENS_A_SECOND)):
            chances, context = self.steps(context, [0], [tokens[at]])
            if at >= len(begun):
                if (token := int(chances.argmax())) == END:
                    break
                tokens.append(token)
        return tokens[1 + len(begun) :]


def base_folder() -> Path:
    return files.downloads_folder() / "moonshine-base"


def load_moonshine(base: Path | None = None) -> Moonshine:
    return _loaded(_weights_folder(), base)


@lru_cache(maxsize=1)
def _loaded(folder: Path, base: Path | None) -> Moonshine:
    return Moonshine(folder, base)


def _softmax(logits: Scores) -> Scores:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def _weights_folder() -> Path:
    """The extension carries the weights as data. pip installs them in their makers' package."""
    if files.MODELS.is_dir():
        return files.MODELS / "moonshine"
    # Importing the package would load its native library and audio devices; only its files are wanted.
    spec = find_spec("moonshine_voice")
    folder = Path(spec.origin).parent / "assets" / "tiny-en" if spec and spec.origin else None
    if folder is None or not folder.is_dir():
        raise DirectorError("the built-in speech model is missing; install Voice Director again")
    return folder


def _read_pieces(path: Path) -> list[bytes]:
    """The file is a run of strings, each after its length. Control tokens are given no text."""
    data, at = path.read_bytes(), 0
    pieces: list[bytes] = []
    while at < len(data):
        piece = data[at + 1 : at + 1 + data[at]]
        at += 1 + data[at]
        is_control = len(pieces) <= END or piece.startswith(b"<<ST_")
        pieces.append(b"" if is_control else piece.replace("▁".encode(), b" "))
    return pieces
