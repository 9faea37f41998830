"""Measures how well and how soon directions are heard, by streaming sound through the path that a microphone takes.

    python -m tools.measure_hearing SPEECH [--model VOSK_FOLDER] [--voices PIPER_FOLDER] [--part PART] [--errors]

SPEECH holds words/WORD/SPEAKER_*.flac (Speech Commands), talk/SPEAKER-*.flac (LibriSpeech) and noise/*.flac.
Needs `flite`, and `piper-tts` for any Piper voices. docs/reference/figures.md has the method and the figures.
"""

import argparse
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Direction
from voice_director.language.grammar.grammar import Grammar
from voice_director.language.reading.context import Context
from voice_director.language.script import parse_script
from voice_director.speech.engines.choosing import open_engine
from voice_director.speech.engines.engine import Engine, Word
from voice_director.speech.gated_ear import GatedEar
from voice_director.speech.heard import directions_in, meant_by
from voice_director.speech.hearing import Ear, Guess, Heard
from voice_director.speech.sound.microphone import BLOCK, Block

from .hearing_trials import HELD_OUT, TUNING, Trial, add_sources, scene_grammar, trials

BEFORE = "Ben. Anna, sit on the chair."  # what "she" and "slower" refer to


@dataclass(frozen=True)
class Outcome:
    """`result` is right, wrong, offered (missed, but with the right guess) or missed. Times are seconds."""

    trial: Trial
    result: str
    texts: list[str]
    delay: float
    processor: float


def outcome(trial: Trial, engine: Engine, grammar: Grammar) -> Outcome:
    """Each block is taken when it has been captured and the work on those before it is done."""
    results: deque[Heard | Guess | DirectorError] = deque()
    gated = GatedEar(Ear(engine, grammar), trial.rate, results)
    step, clock, processor, last = round(BLOCK * trial.rate), 0.0, 0.0, 0.0
    for at in range(0, len(trial.sound), step):
        captured, count, began = (at + step) / trial.rate, len(results), time.thread_time()
        gated.feed(Block(trial.sound[at : at + step], captured))
        spent = time.thread_time() - began
        clock, processor = max(clock, captured) + spent, processor + spent
        last = clock if len(results) > count else last
    began = time.thread_time()
    results.extend(gated.ear.finish())
    processor += time.thread_time() - began
    before = parse_script(BEFORE, grammar).directions
    context = Context.of(grammar, before)

    def meant(found: Iterable[Heard]) -> list[tuple[object, ...]]:
        now, acts = context, list[tuple[object, ...]]()
        for one in (each for heard in found for each in meant_by(heard, now, lambda _: None)):
            now = now.after(Direction(one.act))
            acts.append((one.act, one.link, one.marks))
        return acts

    wanted = meant(directions_in([Word(word, 0, 0) for word in trial.words], grammar))
    if trial.words and not wanted:
        raise ValueError(f"not understood when typed: {trial.name}")
    heard = [one for one in results if isinstance(one, Heard) and meant([one])]
    guesses = [one for one in results if isinstance(one, Guess) and one.directions]
    offered = [one for guess in guesses for one in guess.directions]
    # A "say" heard by mistake swallows what follows, even if that is nothing.
    texts = [f"{one.link} {one.text}".strip() for one in heard] + ["say"] * gated.ear.lines_missed
    if meant(heard) == wanted and not gated.ear.lines_missed:
        result = "right"
    elif texts:
        result = "wrong"
    else:
        result = "offered" if meant(offered) == wanted else "missed"
    return Outcome(trial, result, texts + [f"{guess.text}?" for guess in guesses], last - trial.end, processor)


def accuracy(outcomes: list[Outcome]) -> str:
    right, wrong, offered = (sum(one.result == kind for one in outcomes) for kind in ("right", "wrong", "offered"))
    if any(one.trial.words for one in outcomes):
        return f"{right} of {len(outcomes)} right, {wrong} wrong, {offered} offered"
    return f"{wrong} of {len(outcomes)} fired"


def print_speed(outcomes: list[Outcome], grammar: Grammar) -> None:
    delays: dict[bool, list[float]] = defaultdict(list)
    for one in outcomes:
        if one.result == "right" and one.trial.row in ("Short phrases", "Sentences"):
            state = grammar.start
            for word in one.trial.words:
                state = grammar.after(state, word) or state
            delays[grammar.can_go_on(state)].append(one.delay)
    print("\n| Speed | Measured |\n|---|---|")
    free = [one.delay for one in outcomes if one.result == "right" and one.trial.row == "Free wording"]
    print(f"| End of free wording to direction | median {1000 * median(free):.0f} ms, of {len(free)} |")
    for goes_on, found in sorted(delays.items()):
        label = f"End of speech to direction, where the sentence {'can' if goes_on else 'cannot'} go on"
        print(f"| {label} | median {1000 * median(found):.0f} ms, of {len(found)} |")
    for row in ("Noise", "Talk", "Sentences", "Sentences at 10 dB SNR"):
        chosen = [one for one in outcomes if one.trial.row == row]
        seconds = sum(len(one.trial.sound) / one.trial.rate for one in chosen)
        share = sum(one.processor for one in chosen) / seconds
        print(f"| Processor: {row}, {seconds / 60:.1f} minutes | {share:.0%} of a core |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_sources(parser)
    parser.add_argument("--model", type=Path, help="a folder of Vosk or Moonshine base, in place of the built-in model")
    parser.add_argument("--vosk", action="store_true", help="measure the Vosk model that was fetched")
    parser.add_argument("--part", choices=(TUNING, HELD_OUT), help="leave the other part unheard")
    parser.add_argument("--errors", action="store_true", help="list what was missed or misheard")
    options = parser.parse_args()
    grammar = scene_grammar()
    parts = [options.part] if options.part else [TUNING, HELD_OUT]
    engine = open_engine(grammar, options.model, "VOSK" if options.vosk else "AUTO")
    outcomes = []
    for trial in (trial for part in parts for trial in trials(options, part, grammar)):
        outcomes.append(one := outcome(trial, engine, grammar))
        if options.errors and one.result != "right":
            print(f"{trial.part}, {trial.row}, {trial.name}: {one.result} {', '.join(one.texts)}", flush=True)
    print(f"\n{engine.name}\n\n| Sound | {' | '.join(parts)} |\n|---|{'---|' * len(parts)}")
    for row in dict.fromkeys(one.trial.row for one in outcomes):
        cells = (accuracy([one for one in outcomes if (one.trial.row, one.trial.part) == (row, p)]) for p in parts)
        print(f"| {row} | {' | '.join(cells)} |")
    print_speed(outcomes, grammar)


if __name__ == "__main__":
    main()
