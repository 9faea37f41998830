"""The built-in engine: Moonshine, held to the grammar and failing that free. A doubtful sound is heard with care."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...direction.acts import Say
from ...language.grammar.grammar import Grammar
from ...language.reading.offers import recognised
from ...language.reading.sentence import is_request
from ..sound.audio import RATE, Samples, levels
from .beam import QUICK, THOROUGH, Beam, Sentence
from .engine import Recognition, Word
from .evidence import WEIGHTS, Evidence, Witness, posteriors
from .free_decoding import FreeDecoder, Transcript
from .letters import MARK, SPACE, Pieces
from .line_cue import LineCue
from .moonshine import Context, Moonshine, load_moonshine
from .name_check import NameCheck
from .word_times import spread

_SURE, _WORTH_WAITING, _WORTH_OFFERING = 0.7, 0.3, 0.15  # Probabilities.
_SURE_OF_STEERING, _SURE_IN_NOISE = 0.6, 0.95
_NOISY = 19  # Decibels from the quiet of a sound to its loud parts.
_STEERING_FAVOUR = 2.0  # Log odds. A director says "left" far more often than "laugh".
_CLEAR_LOSS, _CLEAR_LOSS_A_WORD = 0.1, 0.35  # A sentence that the model all but wrote by itself,
_CLEAR_LEAD = 1.5  # with any rival's loss this much greater, needs no second hearing.
_LINE_LOSS_A_WORD = 1.7
_LONE_CUE_LOSS = 0.7  # Past this, a line after one word is only offered: "walk to here" can pass for "talk".
_LINE_LEAD = 1.5  # Anything may follow "say", so it must beat a whole sentence: "talk to him" is no line.
_BEFORE, _AFTER = RATE // 8, RATE // 3  # The model misreads a sound that starts or stops abruptly.
_SHORTEST_TALK = 1.4  # Seconds. The model can be sure of a lone word and wrong.
_TALK_CONFIDENCE, _FREE_CONFIDENCE, _FREE_OFFER = -0.12, -0.4, -0.8  # Mean log probabilities of a token.
_BENT = 2.0  # The loss past which a sentence of the grammar gives way to free wording.
_PIECE = 28 * RATE  # The most that the model takes at once.


class MoonshineEngine:
    name = "Moonshine"

    def __init__(self, grammar: Grammar, base: Path | None = None) -> None:
        self._model, self._grammar = load_moonshine(base), grammar
        self._pieces = _pieces_of(self._model)
        self._beam = Beam(self._model, self._pieces, grammar)
        self._witness = Witness(self._model, self._pieces, grammar)
        self._names = NameCheck(self._model, self._pieces, grammar)
        named = (word for words in grammar.spoken_names.values() for word in words)
        self._free = FreeDecoder(self._model, self._pieces, (word for word in named if word.isalpha()))
        self.unknown_words = {word for word in grammar.vocabulary if not re.fullmatch("[a-z']+", word)}
        self._last: tuple[Samples, Context, list[Sentence]] | None = None

    def recognise(self, samples: Samples, hasty: bool = False) -> Recognition:
        context, found = self._first_hearing(samples)
        if line := self._line(found, context, samples):
            return Recognition(verdict="unsure") if hasty else self._up_to_line(*line, samples)
        if (clear := self._clear(found)) and not _is_cut_short(clear.parse.words, samples) and not _is_noisy(samples):
            return self._names.checked(self._recognition(clear, samples, sure=True), context)
        if hasty:
            return Recognition(verdict="unsure" if found else "sure")
        own = self._own_words(context, samples)
        freely = self._freely(own, samples)
        is_talk = len(samples) > _SHORTEST_TALK * RATE and own.confidence > _TALK_CONFIDENCE
        if not found and (is_talk or (freely.words and freely.verdict == "sure")):
            return self._names.checked(freely, context)
        held, loss = self._held(context, samples)
        said = tuple(word.text for word in held.words)
        is_whole = not _is_cut_short(said, samples) or said == own.spoken or loss is None
        is_firm = said and held.verdict == "sure" and is_whole and ((loss or 0) < _BENT or freely.verdict != "sure")
        if freely.words and said != own.spoken and not is_firm:
            held = freely
        elif held.verdict == "sure" and not is_whole:
            held = replace(held, verdict="unsure")
        return self._names.checked(held, context, own.spoken)

    def _own_words(self, context: Context, samples: Samples) -> Transcript:
        own = self._free.transcript(context, seconds := len(samples) / RATE)
        if own.words and _is_cut_short(own.spoken, samples):
            return self._free.transcript(context, seconds, len(" ".join(own.words)) + 4)
        return own

    def _freely(self, own: Transcript, samples: Samples) -> Recognition:
        """A lone word is left to the grammar, since the model makes some word of any noise."""
        if len(own.spoken) < 2 or own.confidence < _FREE_OFFER or (own.is_question and not is_request(own.words)):
            return Recognition()
        listed = self._grammar.parse_spoken(own.spoken)
        read = listed or recognised(own.words, self._grammar)
        if read is None or (listed and any(isinstance(each.act, Say) for each in listed)):
            return Recognition()
        words = tuple(spread(own.spoken if listed else own.words, samples))
        least = _TALK_CONFIDENCE if _is_noisy(samples) else _FREE_CONFIDENCE
        return Recognition(words, "sure" if own.confidence > least else "unsure")

    def _held(self, context: Context, samples: Samples) -> tuple[Recognition, float | None]:
        """By a thorough search of the grammar. Also the sentence's loss, unless a line follows it."""
        candidates, evidence = self.weighed(samples)
        if not candidates:
            return Recognition(), 0
        favour = [_STEERING_FAVOUR * self._witness.steers(sentence) for sentence in candidates]
        chances = posteriors(np.array(evidence, float), np.array(WEIGHTS), favour)
        for sentence, chance in zip(candidates, chances, strict=True):
            if chance >= _WORTH_WAITING and not self._witness.meaning(sentence):
                return self._recognition(sentence, samples, sure=True), sentence.loss
        if chances.max() < _WORTH_OFFERING:
            return Recognition(), 0
        best = candidates[int(chances.argmax())]
        sure = chances.max() >= (
            _SURE_IN_NOISE if _is_noisy(samples) else _SURE_OF_STEERING if self._witness.steers(best) else _SURE
        )
        # A sentence may win on its words alone, though the sound runs on past its "say".
        if self._witness.awaits_line(best) and (line := self._line_after(best, context, samples)):
            recognition = self._up_to_line(*line, samples)
            return recognition if sure else replace(recognition, verdict="unsure"), None
        # A click rules out the sentences that have no use for one: "walk to her" sounds much like "walk to here".
        pointing = chances * [self._witness.points(sentence) for sentence in candidates]
        settled = pointing.max() >= max(_WORTH_OFFERING, _SURE * (1 - chances.sum() + pointing.sum()))
        words = spread(candidates[int(pointing.argmax())].parse.words, samples) if settled and not sure else ()
        return replace(self._recognition(best, samples, sure), if_pointed=tuple(words)), best.loss

    def weighed(self, samples: Samples) -> tuple[list[Sentence], list[Evidence]]:
        """What a thorough search finds, with the evidence for each."""
        context, _ = self._first_hearing(samples)
        candidates = self._witness.candidates(self._beam.sentences(context, len(samples) / RATE, THOROUGH))
        return candidates, self._witness.evidence(candidates, samples) if candidates else []

    def transcribe(self, samples: Samples) -> str:
        pieces = np.array_split(samples, len(samples) // _PIECE + 1)
        tokens = [self._model.read_on(self._model.listen(piece), [], len(piece) / RATE) for piece in pieces]
        text = re.sub(",$", ".", " ".join(self._model.text(part) for part in tokens).strip(' "'))
        return text[:1].upper() + text[1:]

    def _first_hearing(self, samples: Samples) -> tuple[Context, list[Sentence]]:
        """Kept, since a sound that is heard hastily at a lull comes again at the pause."""
        if self._last is None or not np.array_equal(self._last[0], samples):
            context = self._model.listen(np.pad(samples - samples.mean(), (_BEFORE, _AFTER)))
            self._last = samples, context, self._beam.sentences(context, len(samples) / RATE, QUICK)
        return self._last[1:]

    def _clear(self, found: list[Sentence]) -> Sentence | None:
        candidates = sorted(self._witness.candidates(found), key=lambda sentence: sentence.loss)
        if not candidates:
            return None
        best, *rivals = candidates
        is_clear = (
            best.loss <= _CLEAR_LOSS + _CLEAR_LOSS_A_WORD * (len(best.parse.words) - 1)
            and all(rival.loss >= best.loss + _CLEAR_LEAD for rival in rivals)
            and (len(best.parse.words) > 1 or self._witness.steers(best) or not rivals)
            and not self._witness.unlinked(best)
        )
        return best if is_clear else None

    def _line(self, found: list[Sentence], context: Context, samples: Samples) -> tuple[Sentence, list[int]] | None:
        """The words up to a "say" that runs straight on into its line, and the tokens of that line."""
        cue = min((one for one in found if one.opens_line), key=lambda one: one.loss, default=None)
        if cue is None or cue.loss > _LINE_LOSS_A_WORD * len(cue.parse.words):
            return None
        if any(one.loss < cue.loss + _LINE_LEAD and self._witness.meaning(one) for one in found if not one.opens_line):
            return None
        return self._line_after(cue, context, samples)

    def _line_after(self, cue: Sentence, context: Context, samples: Samples) -> tuple[Sentence, list[int]] | None:
        line = self._model.read_on(context, cue.tokens, len(samples) / RATE)
        if line and not self._pieces.text_of(line[0]).startswith((MARK, SPACE)):
            return None  # As in "saying".
        while line and self._pieces.text_of(line[0]) in (MARK, SPACE):
            line.pop(0)
        return (cue, line) if line else None

    def _up_to_line(self, cue: Sentence, line: list[int], samples: Samples) -> Recognition:
        cut = LineCue(self._model, self._pieces, cue.tokens, line).end(cue.parse.words, samples)
        *words, say = spread(cue.parse.words, samples[: round(cut * RATE)])
        sure = bool(words) or cue.loss <= _LONE_CUE_LOSS
        return Recognition((*words, Word(say.text, say.start, cut)), "sure" if sure else "unsure")

    def _recognition(self, sentence: Sentence, samples: Samples, sure: bool) -> Recognition:
        words = tuple(spread(sentence.parse.words, samples))
        if not self._witness.meaning(sentence):
            return Recognition(words, "unfinished") if sure else Recognition()
        return Recognition(words, "sure" if sure else "unsure")


def _is_cut_short(words: Sequence[str], samples: Samples) -> bool:
    """Whether there is too much speech for those words to be all of it."""
    spoken = spread(("all",), samples)[0] if words else None
    return bool(spoken and spoken.end - spoken.start > 0.55 + 0.085 * len(" ".join(words)))


def _is_noisy(samples: Samples) -> bool:
    quiet, loud = np.percentile(levels(samples), (10, 90))
    return bool(loud - quiet < _NOISY)


@lru_cache(maxsize=1)
def _pieces_of(model: Moonshine) -> Pieces:
    return Pieces(model.spellings())
