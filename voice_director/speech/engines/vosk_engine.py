"""Vosk, with a runtime grammar made from ours."""

import json
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from ...base.errors import DirectorError
from ...language.grammar.grammar import Grammar
from ...language.grammar.word_pairs import covering_phrases
from ..sound.audio import RATE, Samples, normalised
from .engine import Recognition, Word
from .vosk_model import load_model

_UNKNOWN = "[unk]"
_CONFIDENT = 0.9
_FEW_WORDS = 2
_ALIKE = 0.5  # The share of letters that a sentence must have in common with a hearing that has no grammar.
_BREATH = 0.3  # Seconds. An unknown word that is no longer may be a breath or a click.
_WORD_TAIL = 0.2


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
        # A model may well know a few foreign words, such as "ok", and the scene's names.
        if len(self.unknown_words) > 0.8 * len(grammar.vocabulary):
            raise DirectorError("this Vosk model knows few of the directions' words; check its language", models[0])
        # Vosk would drop an unknown word and join its neighbours, which teaches it pairs that we do not have.
        phrases = [run for phrase in covering_phrases(grammar) for run in self._known_runs(phrase)]
        if self._knows(_UNKNOWN):
            phrases.append(_UNKNOWN)
        self._held = vosk.KaldiRecognizer(self._model, RATE, json.dumps(phrases, ensure_ascii=False))
        self._held.SetWords(True)
        self._seconds_heard = 0.0

    def recognise(self, samples: Samples, hasty: bool = False) -> Recognition:
        # A recogniser's clock runs on from one utterance to the next.
        origin = self._seconds_heard
        self._seconds_heard += len(samples) / RATE
        found = _decode(self._held, samples).get("result", ())
        confidence = {Word(w["word"], w["start"] - origin, w["end"] - origin): w["conf"] for w in found}
        heard = grammatical(list(confidence), self._grammar)
        if not heard.words or heard.verdict != "sure":
            return heard
        meant = [word for word in heard.words if word.text not in self._grammar.hesitations]
        sure = all(confidence[word] >= _CONFIDENT for word in meant)
        # Any sound fits a short sentence, or a long one if the model cannot answer "unknown", even with confidence 1.
        if sure and (len(meant) <= _FEW_WORDS or not self._knows(_UNKNOWN)):
            before_any_line = samples[: round((heard.words[-1].end + _WORD_TAIL) * RATE)]
            sure = _likeness(heard.words, self.transcribe(before_any_line)) >= _ALIKE
        return heard if sure else Recognition(heard.words, "unsure")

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


def grammatical(words: Sequence[Word], grammar: Grammar) -> Recognition:
    """Vosk only weighs pairs of words, so what it finds may be directions, their start, or nonsense."""
    state, cue, breaths = grammar.start, 0, 0
    kept: list[Word] = []
    for word in words:
        if word.text == _UNKNOWN and word.end - word.start <= _BREATH and not (cue or breaths):
            breaths += 1
            continue
        following = grammar.after(state, word.text)
        # What sounds like a hesitation after "say" is the start of the line.
        if following is None or (following == state and grammar.opens_line(state)):
            del kept[cue:]
            break
        state = following
        kept.append(word)
        cue = len(kept) if grammar.opens_line(state) else cue
    else:
        if not grammar.is_complete(state):
            return Recognition() if state == grammar.start else Recognition(tuple(kept), "unfinished")
    return Recognition(tuple(kept), "unsure" if breaths and kept else "sure")


def _likeness(words: Sequence[Word], text: str) -> float:
    """From 0 to 1. Decomposing splits a Korean syllable into its letters."""
    held, free = (unicodedata.normalize("NFD", each.lower()) for each in ("".join(w.text for w in words), text))
    return SequenceMatcher(None, held, free.replace(" ", "")).ratio()


def _decode(recogniser: Any, samples: Samples) -> dict[str, Any]:
    recogniser.AcceptWaveform((normalised(samples) * 32767).astype("<i2").tobytes())
    return json.loads(recogniser.FinalResult())
