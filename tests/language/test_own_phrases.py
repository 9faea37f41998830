import re
from pathlib import Path

import pytest

from voice_director.base.errors import DirectorError
from voice_director.base.files import EXAMPLES
from voice_director.direction import acts as a
from voice_director.language.grammar.grammar import languages, load_grammar
from voice_director.language.phrasebook import phrasebook
from voice_director.language.script import parse_script, write_lines

MANUAL = (Path(__file__).parents[2] / "docs/reference/formats.md").read_text(encoding="utf-8")
OWN, GERMAN = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def stored(script, grammar):
    return write_lines(parse_script(script, grammar).directions, grammar).splitlines()


def heard(text, grammar):
    state = grammar.start
    for word in text.split():
        state = grammar.after(state, word)
    assert grammar.is_complete(state)
    return [grammar.wording(p.act, bool(p.marks)) for p in grammar.parse_spoken(text.split())]


def test_the_example_is_spoken_typed_and_stored_in_standard_wording():
    grammar = load_grammar(["Knight"], own=EXAMPLES / "own-phrases.yaml")
    assert heard("okay greet knight and skedaddle", grammar) == ["face knight", "wave", "run fast"]
    assert heard("stroll sadly to the door", grammar) == ["walk sadly to the door"]
    assert heard("sulk for twenty one seconds", grammar) == ["be sad", "wait 21 seconds", "act normally"]
    assert stored("@1 greet him and fetch the red hat here (1, 2)", grammar) == [
        "@1 face him",
        "@1 then wave",
        "@1 and pick up the red hat",
        "@1 then walk to here (1, 2)",
    ]


def test_phrases_build_on_each_other_and_share_out_marks(written):
    more = "phrases:\n  Plan 9!: [patrol, skedaddle]\n  patrol: walk to here then run to here\n"
    grammar = load_grammar(own=written(OWN + "  after that: then\n" + more))
    assert heard("plan nine after that nod", grammar) == ["walk to here", "run to here", "run fast", "nod"]
    assert stored("plan 9 (1, 2) (3, 4)", grammar) == [
        "walk to here (1, 2)",
        "then run to here (3, 4)",
        "then run fast",
    ]
    with pytest.raises(DirectorError, match="needs 2 marks"):
        stored("patrol (1, 2)", grammar)


def test_an_edited_file_is_read_again(written):
    assert heard("scram", load_grammar(own=written("scram: run"))) == ["run"]
    assert heard("scram", load_grammar(own=written("scram: bow"))) == ["bow"]


def test_a_language_is_a_file_and_its_takes_are_english(written):
    grammar = load_grammar(file=written(GERMAN, "de.yaml"), own=written(OWN))
    assert (grammar.language, "en" in languages()) == ("de", True)
    assert heard("bitte figur zwei nach äh links um zwanzig grad dann setz dich", grammar) == [
        "character two",
        "turn left by 20 degrees",
        "sit down",
    ]
    assert grammar.parse_spoken(["sag"])[0].act == a.Say("")
    assert "skedaddle" in phrasebook(grammar)["Your Phrases"]
    assert "walk" not in grammar.vocabulary
    script = "Geh hierher (1, 2) und schau zur Tür. Then wave."
    assert stored(script, grammar) == ["walk to here (1, 2)", "and look at the door", "then wave"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scram: run fsat", '"run fsat" is not in the standard wording'),
        ("scram: [run", "not YAML"),
        ("scram run", "not YAML"),
        ("scram:", "found none"),
        ("scram: off", "in quotes"),
        ("yes: nod", "in quotes"),
        ("scram: !!python/name:os.getcwd x", "no tag"),
        ("howdy: bow", "already on line 1"),
        ("go (away: run", "no partner"),
        ('"[scram]": run', "must not be optional"),
        ("hail {person}: face {person}", 'no part or list called "person"'),
        ("hail: face {actor}", "not in the phrase"),
        ("hail {actor}: wave", "no use of"),
        ("again: nod then again", "back to itself"),
        ("tick: tock\ntock: tick", "back to itself"),
        ("wave: bow", 'already means "wave"'),
        ("all right: nod", "already a filler"),
        ("uh oh: cry", "hesitation"),
        ("go home: walk to here (0, 0)", "takes a click"),
        ("synonims:\n  stroll: walk", "unknown section"),
        ("synonyms: {walk: perambulate}", "no direction has"),
        ("synonyms: {run: walk}", "already a direction"),
    ],
)
def test_a_mistake_in_ones_own_file_names_its_line(written, text, cause):
    with pytest.raises(DirectorError, match=rf"mine\.yaml, line 2: .*{cause}"):
        load_grammar(own=written(f"howdy: wave\n{text}\n\nso long: bow\n"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rule: []", 'unknown key "rule"'),
        ("rules: [{act: Turn, say: dreh}]", "needs its slot side"),
        ("rules: [{act: Stop, say: 'halt {actor}'}]", "no slot actor"),
        ("rules: [{act: Stop, say: halt, marks: many}]", "expected a number"),
        ("rules: [{act: Stop, say: halt, marks: 1}]", "needs marks: 0"),
        ("rules: [{act: Move, slots: {gait: gehen}, say: geh}]", "English has no Move"),
        ("parts: {a: 'x <b>', b: '[<a>]'}", "refers to itself"),
        ("lists: {n: {from: 1, to: 9, sum: '{n}'}}", "a sum is made of"),
        ("lists: {way: [on, off]}", "in quotes"),
        ("number_forms: {'(': x}", "regular expression"),
    ],
)
def test_a_mistake_in_a_language_names_its_line(written, text, cause):
    with pytest.raises(DirectorError, match=rf"mine\.yaml, line 2: .*{cause}"):
        load_grammar(file=written(f"language: de\n{text}\nphrases: {{nicke: nod}}\n"))
