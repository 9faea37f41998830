"""Measures how free wording is read. Every other line of each set is held out, and its errors are never listed.

python -m tools.wording SHARED [--errors]
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Act, Attend, Move, Perform, Select, Stop, Turn, Wait
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.listing import verb_of
from voice_director.language.script import parse_script

THINGS = ("Front Door", "Window", "Sofa", "Chair", "Chair.001", "Table", "Counter", "Mug", "Letter", "Book", "Phone")
_BEFORE = "Ben. Anna, look at the chair.\n"
_MOVES = ("forward", "back", "left", "right", "north", "south", "east", "west", "turn", "to", "face", "through", "stop")

_SERVES = {
    **dict.fromkeys(("enter", "exit", "cross"), ("through", "to")),
    "step back": ("back",),
    "pass by": ("to", "forward"),
    "return": ("to", "back"),
}

Trial = tuple[str, str, Callable[[Sequence[Act]], bool] | None]  # words, label, and whether a reading is right


def acts_for(text: str) -> list[Act]:
    try:
        take = parse_script(_BEFORE + text, load_grammar(["Anna", "Ben"], things=THINGS))
    except DirectorError:
        return []
    return [each.act for each in take.directions if each.line == 2 and not isinstance(each.act, Select)]


def _rows(name: str) -> Iterator[list[str]]:
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return (line.split("\t") for line in lines if not line.startswith("#"))


def _paraphrases() -> Iterator[Trial]:
    for text, label in _rows("paraphrases.tsv"):

        def is_right(acts: Sequence[Act], label: str = label) -> bool:
            return any(verb_of(act) in label.split("|") for act in acts)

        yield text, label, None if label == "none" else is_right


def _robot(shared: Path) -> Iterator[Trial]:
    lines = (shared / "wording" / "to_a_robot.txt").read_text(encoding="utf-8").splitlines()
    for number, label in _rows("robot_labels.tsv"):

        def is_right(acts: Sequence[Act], label: str = label) -> bool:
            wanted = label.split(" + ")
            return len(wanted) <= len(acts) and all(any(_fits(act, each) for act in acts) for each in wanted)

        if label.startswith(_MOVES) or label == "none":
            yield lines[int(number) - 1].replace(">", ""), label, None if label == "none" else is_right


def _fits(act: Act, label: str) -> bool:
    way, amount = re.sub(r" [\d.]+$", "", label), float(next(iter(re.findall(r"[\d.]+$", label)), 0))
    if isinstance(act, Turn):
        is_about = way == "turn around" and act.degrees == 180
        return (
            is_about or (way == f"turn {act.side}" and amount in (0, act.degrees)) or (way == act.side and not amount)
        )
    if isinstance(act, Attend):
        return way == "face" or way == f"turn {act.way}"
    if isinstance(act, Move):
        own = "back" if act.gait == "backwards" else act.way or "forward"
        if act.thing or act.whom:
            return (way in ("to", "through") and act.relation in (None, "through")) or way == "to"
        return way == own and (not amount or abs((act.metres or 0.7 * (act.steps or 0)) - amount) < 0.1 + 0.1 * amount)
    if isinstance(act, Perform):
        return way in _SERVES.get(act.verb, ("to",))
    return isinstance(act, Stop | Wait) and way == "stop"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument("--errors", action="store_true", help="list those of the tuning part")
    options = parser.parse_args()
    rows = ["| Set | Part | Directions right | Wrong | Other talk obeyed |", "|---|---|---|---|---|"]
    for name, trials in (("Said to a robot", [*_robot(options.shared)]), ("Paraphrases", [*_paraphrases()])):
        for part, own in (("Tuning", trials[::2]), ("Held out", trials[1::2])):
            counts: Counter[str] = Counter()
            for text, label, is_right in own:
                acts = acts_for(text)
                if is_right:
                    result = "missed" if not acts else "right" if is_right(acts) else "wrong"
                else:
                    result = "obeyed" if acts else "ignored"
                counts[result] += 1
                if options.errors and part == "Tuning" and result not in ("right", "ignored"):
                    print(f"{result}: {text} [{label}] {[verb_of(act) for act in acts] or ''}")
            meant, talk = counts["right"] + counts["wrong"] + counts["missed"], counts["obeyed"] + counts["ignored"]
            shares = f"{counts['right'] / meant:.0%} of {meant} | {counts['wrong'] / meant:.1%}"
            rows.append(f"| {name} | {part} | {shares} | {counts['obeyed']} of {talk} |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
