"""Takes for tests: from a script, or drawn at random."""

import random
from functools import cache

from voice_director.direction.acts import Control, Direction
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.planning.planner import Planner
from voice_director.planning.rehearsal import Rehearsal
from voice_director.world.scenery import Scenery

SET = "Place character two here (3, 0). Place a ball here (1, -2). Draw box (-3, -4) (-1.5, -3).\n"
PHRASES = (
    *("walk", "walk fast", "run", "run slowly", "jump", "jump once", "backwards", "walk straight", "stop", "stop"),
    *("turn left", "turn right by 45 degrees", "turn around", "left curve sharp", "wander", "wave", "stop waving"),
    *("walk to here {}", "walk to here {}", "run to here {}", "walk slowly to here {}", "jump to here {}"),
    *("pick up", "put down", "throw", "pass", "push", "shake hands", "talk to him", "applaud", "sit down", "stand up"),
    *("follow him", "stop following", 'say "Over here, quickly."', "walk to here {} and pick it up"),
    *("walk and wave", 'walk to here {} and say "Come along." then wave', "run to here {} then sit down"),
)
CAMERA = ("side cam", "shoulder cam", "panning shot", "zoom in", "close shot", "top cam")


@cache
def built_in():
    return Library(capture=False)


def directions_of(script):
    return parse_script(script, load_grammar()).directions


def planner_for(script, library=None, scenery=None, seed=0):
    planner = Planner(scenery or Scenery(), library or built_in(), seed)
    for direction in directions_of(script):
        planner.direct(direction)
    if planner.awaits_action:
        planner.direct(Direction(Control("action")))
    return planner


def plan_of(script, **options):
    return planner_for(script, **options).plan()


def random_script(seed, length=8):
    """Live and blocked directions for two actors and the camera, with some overdubs."""
    dice, lines, clock = random.Random(seed), [], 0.0
    live = dice.random() < 0.6
    for _ in range(length):
        if dice.random() < 0.15:
            lines += [] if live else ["action"]
            live = not live
        if dice.random() < 0.3:
            lines.append(dice.choice(["character one", "character two", "character two", "both"]))
        mark = f"({dice.uniform(-1, 6):.1f}, {dice.uniform(-6, 2):.1f})"
        phrase = dice.choice(CAMERA if dice.random() < 0.12 else PHRASES).format(mark)
        clock = dice.uniform(0, clock) if dice.random() < 0.12 else clock + dice.choice([0, 0.2, 0.7, 1.5, 2.5, 4])
        lines.append(f"@{clock:.2f} {phrase}" if live else phrase)
    return SET + "\n".join([*lines, "action"])


def rehearsal():
    return Rehearsal(Scenery(), built_in())
