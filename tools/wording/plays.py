"""Measures how stage directions are read, each as a parenthetical or an action line of a small screenplay.

python -m tools.wording.plays LABELLED.tsv [--errors]

Every other row is held out, and its errors are never listed.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.listing import records_of
from voice_director.screenplay.cast_list import parts_in
from voice_director.screenplay.files.document import Passage, screenplay_of
from voice_director.screenplay.steps import read_scenes

# The labels are coarser than our actions.
_ALIKE = {
    "walk": "approach cross join return move_away run stroll pace pass_by climb stand_at stagger follow step_back",
    "look": "stare glance examine look_up look_down look_around look_away notice peek",
    "take": "pick_up grab take_out",
    "turn": "turn_away turn_around",
    "stand": "jump_up",
    "jump": "jump_up",
    "sit": "sink",
    "reach": "hold_out",
    "give": "hold_out show",
    "touch": "hold pat take_hand",
    "enter": "return",
    "step_back": "move_away",
    "call": "shout",
    "raise": "hold_up",
}


def verbs_for(speaker: str, direction: str) -> list[str]:
    name = speaker or "Someone Else"
    own = [Passage("cue", name.upper(), 3), Passage("parenthetical", direction, 4)]
    own = own if speaker else [Passage("action", direction, 4), own[0]]
    play = screenplay_of("", [Passage("heading", "INT. ROOM", 1), *own, Passage("dialogue", "Yes.", 5)], None)
    grammar = load_grammar(parts_in(play, None))
    records = records_of(next(read_scenes(play.scenes, grammar)).directions(), grammar)
    return [each["verb"] for each in records if each.get("verb") not in (None, "say", "wait")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--errors", action="store_true", help="list those of the tuning part")
    options = parser.parse_args()
    rows = list(
        csv.DictReader(
            options.labelled.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
        )
    )
    print("| Part | Physical directions right | Wrong | Others staged |\n|---|---|---|---|")
    for part, own in (("Tuning", rows[::2]), ("Held out", rows[1::2])):
        counts: Counter[str] = Counter()
        for row in own:
            verbs, labels = verbs_for(row["speaker"], row["direction"]), row["actions"].split()
            fitting = {*labels, *(verb for each in labels for verb in _ALIKE.get(each, "").split())}
            result = "missed" if not verbs else "right" if fitting & {*verbs} else "wrong"
            counts[result := result if labels != ["none"] else "staged" if verbs else "ignored"] += 1
            if options.errors and part == "Tuning" and result not in ("right", "ignored"):
                print(f"{result}: {row['direction']} {labels} {verbs}")
        physical, others = counts["right"] + counts["wrong"] + counts["missed"], counts["staged"] + counts["ignored"]
        shares = f"{counts['right'] / physical:.0%} of {physical} | {counts['wrong'] / physical:.1%}"
        print(f"| {part} | {shares} | {counts['staged']} of {others} |")


if __name__ == "__main__":
    main()
