"""A scene for each action, in each posture."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import bpy

from voice_director.app.production import Production
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.plan.plan import Plan
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.set.survey import survey
from voice_director.verbs.records import all_verbs
from voice_director.verbs.verb import Verb

# What gets an actor into each.
POSTURES = {
    "standing": "",
    "seated": "Place a chair here (0, 0.9). Sit on the chair.",
    "kneeling": "Kneel.",
    "lying": "Lie on the floor.",
    "walking": "",
}
_PARTNER = "Place character two here (1.3, -0.3). Character one."
_BALL = "Place a ball here (0.2, -0.8)."
# What comes first and what is said, where a verb's own words are not enough.
_SCENES = {
    "backwards": ("", "take 3 steps back"),
    "point": ("", "point here (3, -3)"),
    "return": ("Walk to here (0, -2).", "return"),
    "carry": (_BALL, "carry the ball to here (2, -2)"),
    "stand up": ("Place a chair here (0, 0.9). Sit on the chair.", "stand up"),
    "jump up": ("Place a chair here (0, 0.9). Sit on the chair.", "spring up"),
    "sit down": ("", "sit on the floor"),
    "sink": ("Place a chair here (0, 0.9).", "sink down"),
    "lean": ("Place a table here (0, -1.2).", "lean on the table"),
    "pick up": (_BALL, "pick up"),
    "take": ("Place a book here (0.2, -0.8).", "take the book"),
    "grab": ("Place a bag here (0.2, -0.8).", "snatch the bag"),
    "put down": (_BALL + " Pick up.", "put down"),
    "throw": (_BALL + " Pick up.", "throw"),
    "drop": (_BALL + " Pick up.", "drop it"),
    "pass": (f"{_PARTNER} {_BALL} Pick up.", "pass"),
    "talk": (_PARTNER, "talk to him"),
    "lead": (_PARTNER, "lead him here (-2, -2)"),
    "help": (
        "Place character two here (1.3, -0.3). Character two, sit on the floor. Action. Character one.",
        "help up",
    ),
    "take off": ("Place a hat here (0.2, -0.8). Put on the hat.", "take off the hat"),
}
_ON_A_SET = ("door", "passage")
_WITH_ANY_PROP = {"hold": "", "play music": "", "hold out": "", "hold up": "cup", "shake": "", "take out": ""}


@dataclass(frozen=True)
class Trial:
    name: str
    before: str
    said: str


@dataclass(frozen=True)
class Staged:
    plan: Plan
    frames: range  # of the scene, in which it is done
    notes: list[str]


def trials(posture: str = "standing") -> Iterator[Trial]:
    """Doors and stairs need a set, and are tried with those. Out of standing, only what a person could do there."""
    for verb in all_verbs().values():
        if verb.kind in _ON_A_SET or verb.effect == "climbs":
            continue
        before, said = _SCENES.get(verb.name) or _scene(verb)
        if posture == "standing":
            yield Trial(verb.name, before, said)
        elif verb.kind == "gesture" and not verb.hops and verb.name not in ("stamp", "kick") and not verb.aimed_clip:
            said = f"walk to here (0, -5) and {said}" if posture == "walking" else said
            yield Trial(verb.name, f"{before} {POSTURES[posture]}", said)
        elif verb.kind == "pair" and verb.anywhere and verb.effect != "raises" and posture != "walking":
            resting = POSTURES[posture].replace("(0, 0.9)", "(1.5, 0.6)")
            yield Trial(verb.name, f"{before} Character two. {resting} Action. Character one.", said)


def _scene(verb: Verb) -> tuple[str, str]:
    words = verb.words
    if verb.kind == "travel":
        return "", f"{words.gait[0]} to here (0, -3)"
    if words.aimed and (verb.partner_clip or not words.say or verb.effect in ("approaches", "retreats", "blocks")):
        return _PARTNER.replace("1.3", "2.5" if verb.kind == "going" else "1.3"), f"{words.aimed[0]} him"
    if verb.kind == "pair":
        return _PARTNER, words.say[0]
    if prop := verb.props and _WITH_ANY_PROP.get(verb.name, "book" if verb.props == ("any",) else verb.props[0]):
        return f"Place a {prop} here (0.2, -0.8). Pick up the {prop}.", words.say[0]
    return "", words.say[0]


def staged(trial: Trial, library: Library, figure: Path | None = None) -> Staged:
    """In a new scene. The figure plays the first actor, and a mannequin the second."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    script = f"{trial.before}\nAction.\n{trial.said}"
    if figure:
        (bpy.ops.import_scene.fbx if figure.suffix == ".fbx" else bpy.ops.import_scene.gltf)(filepath=str(figure))
        bpy.context.scene.render.fps = 24
        next(filter(None, map(Rig.of, bpy.context.scene.objects))).object.name = "Character One"
    scene = bpy.context.scene
    production = Production(survey(scene), library, Take())
    notes = production.play(parse_script(script, production.grammar).directions)
    plan = production.stage(scene)
    beats = [each for each in plan.beats if each.direction.line == 3] or plan.beats
    first, last = min(each.start for each in beats), max(each.end for each in beats)
    return Staged(plan, range(scene.frame_start + first, scene.frame_start + last + 1), [text for _, text in notes])
