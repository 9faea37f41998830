"""Fits the built-in engine's weights of evidence by logistic regression, on the tuning part alone.

python -m tools.fit_hearing SPEECH [--voices PIPER_FOLDER]
"""

import argparse
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from voice_director.language.grammar.grammar import Grammar
from voice_director.speech.engines.evidence import WEIGHTS, Evidence, posteriors
from voice_director.speech.engines.moonshine_engine import MoonshineEngine
from voice_director.speech.pauses import PauseFinder
from voice_director.speech.phrasing import LEAD, TAIL
from voice_director.speech.sound.audio import RATE, Samples, resampled

from .hearing_trials import TUNING, Trial, add_sources, scene_grammar, trials

Example = tuple[NDArray[np.float64], NDArray[np.float64]]
_SCRAPS = 5  # From each file of talk, since a short piece of it is the most like a direction.
_RESTRAINT = 0.1


def sounds(trial: Trial) -> Iterator[Samples]:
    """As the engine would be given them. Of a hesitant sentence, only the part before the hesitation."""
    sound = resampled(trial.sound, trial.rate)
    if trial.row == "Talk":
        random = np.random.default_rng(len(sound))
        for length in random.uniform(0.7, 2.4, _SCRAPS):
            yield sound[random.integers(len(sound) - round(length * RATE)) :][: round(length * RATE)]
    elif trial.row != "Noise" and (parts := [part for part in PauseFinder().feed(sound) if part.over]):
        end = parts[0 if trial.row == "Hesitations" else -1].end
        yield sound[max(0, round((parts[0].start - LEAD) * RATE)) : round((end + TAIL) * RATE)]


def examples(trial: Trial, engine: MoonshineEngine, grammar: Grammar) -> Iterator[Example]:
    def meaning(words: Sequence[str]) -> list[object]:
        return [(phrase.act, phrase.link, phrase.marks) for phrase in grammar.parse_spoken(words) or ()]

    wanted = [] if trial.row == "Hesitations" else meaning(trial.words) if trial.words else None
    for sound in sounds(trial):
        candidates, evidence = engine.weighed(sound)
        # Waiting for more does no harm after talk, so it is no mistake there.
        kept = [index for index, one in enumerate(candidates) if wanted is not None or meaning(one.parse.words)]
        if kept:
            truth = [meaning(candidates[index].parse.words) == wanted for index in kept]
            yield np.array(evidence, float)[kept], np.array(truth, float)


def fitted(found: list[Example]) -> NDArray[np.float64]:
    """By Newton's method, in half steps."""
    weights = np.array(WEIGHTS)
    for _ in range(30):
        slope, curve = _RESTRAINT * weights, _RESTRAINT * np.eye(len(weights))
        for evidence, truth in found:
            chances = posteriors(evidence, weights)
            slope = slope + (chances - truth) @ evidence
            curve = curve + evidence.T @ (np.diag(chances) - np.outer(chances, chances)) @ evidence
        weights = weights - np.linalg.solve(curve, slope) / 2
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_sources(parser)
    grammar = scene_grammar()
    engine = MoonshineEngine(grammar)
    chosen = (
        trial
        for trial in trials(parser.parse_args(), TUNING, grammar)
        if not trial.name.startswith("yes/") and not trial.row.startswith("Free")
    )
    print(Evidence(*fitted([one for trial in chosen for one in examples(trial, engine, grammar)]).round(2).tolist()))


if __name__ == "__main__":
    main()
