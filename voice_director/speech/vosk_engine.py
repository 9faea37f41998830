"""Vosk, with a runtime grammar made from ours."""

import json
from pathlib import Path
from typing import Any

from ..direction.grammar import Grammar
from ..errors import DirectorError
from .audio import RATE, Samples, normalised
from .engine import Recognition, Word
from .vosk_model import load_model

_UNKNOWN = "[unk]"


def models_in(folder: Path) -> list[Path]:
    """The folder itself if it is a model, or else the models directly inside it, as unzipping leaves them."""
    inside = sorted(path for path in folder.glob("*") if not path.name.startswith("."))
    return [
        path for path in (folder, *inside) if any((path / name).is_file() for name in ("am/final.mdl", "final.mdl"))
    ]


class VoskEngine:
    name = "Vosk"

    def __init__(self, grammar: Grammar, folder: Path) -> None:
        import vosk

        models = models_in(folder)
        if not models:
            raise DirectorError("this is not a Vosk model; name the unzipped folder that holds am/final.mdl", folder)
        self._model = load_model(models[0])
        self._grammar = grammar
        self.unknown_words = {word for word in grammar.vocabulary if not self._knows(word)}
        # Vosk would drop an unknown word and join its neighbours, which teaches it pairs that we do not have.
        phrases = [run for phrase in grammar.phrases() for run in self._known_runs(phrase)]
        if not phrases:
            raise DirectorError("this Vosk model knows none of the directions' words; check its language", models[0])
        if self._knows(_UNKNOWN):
            phrases.append(_UNKNOWN)
        self._held = vosk.KaldiRecognizer(self._model, RATE, json.dumps(phrases, ensure_ascii=False))
        self._held.SetWords(True)
        self._seconds_heard = 0.0

    def recognise(self, samples: Samples) -> Recognition:
        # A recogniser's clock runs on from one utterance to the next.
        origin = self._seconds_heard
        self._seconds_heard += len(samples) / RATE
        found = _decode(self._held, samples).get("result", ())
        words = [Word(w["word"], w["start"] - origin, w["end"] - origin) for w in found]
        return Recognition(tuple(grammatical(words, self._grammar)))

    def transcribe(self, samples: Samples) -> str:
        import vosk

        result = _decode(vosk.KaldiRecognizer(self._model, RATE), samples)
        text = " ".join(word for word in result["text"].split() if word != _UNKNOWN)
        return text[:1].upper() + text[1:]

    def _knows(self, word: str) -> bool:
        return self._model.vosk_model_find_word(word) >= 0

    def _known_runs(self, phrase: str) -> list[str]:
        marked = " ".join("|" if word in self.unknown_words else word for word in phrase.split())
        return [run.strip() for run in marked.split("|") if run.strip()]


def grammatical(words: list[Word], grammar: Grammar) -> list[Word]:
    """All the words if they are directions, else those up to a line, else none. Vosk only weighs pairs of words."""
    state, cue = grammar.start, 0
    for count, word in enumerate(words, 1):
        if (following := grammar.after(state, word.text)) is None:
            return words[:cue]
        state = following
        if grammar.opens_line(state):
            cue = count
    return words if grammar.is_complete(state) else words[:cue]


def _decode(recogniser: Any, samples: Samples) -> dict[str, Any]:
    recogniser.AcceptWaveform((normalised(samples) * 32767).astype("<i2").tobytes())
    return json.loads(recogniser.FinalResult())
