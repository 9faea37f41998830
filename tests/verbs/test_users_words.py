"""A verb that is built in later takes nothing from a user who had its name or its words first."""

import shutil

import pytest

from tests.planning.reading import ONE, verbs
from voice_director.base.files import MOTION_LIBRARY
from voice_director.direction.acts import Control, Direction, Perform, Select, Stop
from voice_director.direction.take import standing
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, write_script
from voice_director.motion.library.library import Library
from voice_director.planning.planner import Planner
from voice_director.verbs.verb import Verb
from voice_director.world.scenery import Scenery


def acts(grammar, text):
    return [phrase.act for phrase in grammar.parse_typed(text)]


@pytest.mark.parametrize("word", ["kneel", "kneel down", "get up"])
@pytest.mark.parametrize("timing", ["", " for 3 seconds", "\nmake that 3 seconds"])
def test_a_taught_clip_plays_as_a_plain_gesture(tmp_path, word, timing):
    shutil.copy(MOTION_LIBRARY / "built_in" / "bow.bvh", tmp_path / f"{word}.bvh")
    library = Library(tmp_path, capture=False)
    grammar = load_grammar(verbs=library.taught)
    planner = Planner(Scenery(), library, 0)
    for direction in standing(parse_script(f"{word}{timing}\nwalk 2 steps", grammar).directions):
        planner.direct(direction)
    planner.direct(Direction(Control("action")))
    plan = planner.plan()
    assert set(verbs(plan)) - {"idle"} == {word, "walk"}
    assert plan.beats[0].direction.act == Perform(word, seconds=3 if timing else None)
    assert library.verb(word) == plan.actors[ONE].verb(word) == Verb(word)
    assert acts(grammar, f"stop {word}") == [Stop(word)]


def test_a_take_may_write_a_clip_of_that_name():
    script = '#! clip: "kneel" 1\n#! shift: Hips @0 (0, 0, 0) @0.5 (0, 0, -0.3)\nkneel for 2 seconds\n'
    assert [each.act for each in parse_script(script, load_grammar()).directions] == [Perform("kneel", seconds=2)]


@pytest.mark.parametrize("phrases", ["{}: sit down", "synonyms:\n  {}: sit down"])
@pytest.mark.parametrize("word", ["kneel", "get up"])
def test_a_phrase_keeps_its_meaning_and_the_verb_can_still_be_stored(tmp_path, phrases, word):
    (own := tmp_path / "phrases.yaml").write_text(phrases.format(word))
    grammar = load_grammar(own=own)
    assert acts(grammar, word) == [Perform("sit down")]
    take = parse_script("get down on your knees", grammar)
    assert [each.act for each in parse_script(write_script(take, grammar), grammar).directions] == [Perform("kneel")]


def test_an_actor_keeps_their_name():
    assert acts(load_grammar(["Kneel"]), "kneel") == [Select("Kneel")]


def test_a_language_file_can_name_a_new_verb(tmp_path):
    (file := tmp_path / "de.yaml").write_text(
        "language: de\nrules:\n  - {act: Perform, slots: {verb: kneel}, say: knie}"
    )
    assert acts(load_grammar(file=file), "knie") == [Perform("kneel")]
