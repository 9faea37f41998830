"""Stages each line of a list in a furnished set, and prints what it was taken to mean.

python -m tools.wording.on_set LINES.txt SET.blend X Y
"""

import argparse
import os
import sys
from pathlib import Path

import bpy

from voice_director.app.production import Production
from voice_director.base.errors import DirectorError
from voice_director.direction.take import Take, standing
from voice_director.language.script import parse_script, write_direction
from voice_director.motion.library.library import Library
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.set.survey import survey

# A line may presume an earlier direction. The first of these that lets it play is used.
_EARLIER = (
    "Ben, nod. Anna, look at Ben.",
    "Anna, sit on the chair.",
    "Anna, pick up the mug.",
    "Anna, pick up the book.",
    'Anna, say "Well?" Ben, say "Well what?"',
    "Anna, sit on the sofa. Ben, nod.",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lines", type=Path)
    parser.add_argument("set", type=Path)
    parser.add_argument("middle", type=float, nargs=2, help="x and y of some clear floor")
    options = parser.parse_args()
    bpy.ops.wm.open_mainfile(filepath=str(options.set))
    for number, name in enumerate(("Anna", "Ben"), 1):
        make_mannequin(bpy.context.scene, name, number)
    scenery, library, (x, y) = survey(bpy.context.scene), Library(), options.middle
    start = f"Place Anna here ({x - 0.8}, {y}). Place Ben here ({x + 0.8}, {y})."
    for line in options.lines.read_text(encoding="utf-8").splitlines():
        for earlier in _EARLIER:
            production = Production(scenery, library, Take())
            try:
                directions = parse_script(f"{start} {earlier}\n{line}", production.grammar).directions
                notes = [note for number, note in production.play(directions) if number != 1]
            except DirectorError as error:
                result = f"NOT STAGED: {error.cause}"
                continue
            meant = (write_direction(each, production.grammar) for each in standing(directions) if each.line == 2)
            result = " / ".join((*meant, *notes))
            break
        print(f"{line} -> {result}")


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # The bpy wheel can hang at interpreter exit.
