import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_director.base.errors import DirectorError
from voice_director.direction import acts as a
from voice_director.direction.take import Take
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, write_direction, write_script

NAMES = ["Knight", "knight", "Guard.001", "Guard.1", "Walk", "Both", "then", 'Mr. "X" #2', "José", "기사", "...", "7"]
VERBS = ["Moon_Walk", "kick-2"]
GRAMMAR = load_grammar(NAMES, VERBS, things=["Crate 2", "Salt and Pepper", "Floor"])


def read(text):
    return parse_script(text, GRAMMAR, "scene.txt").directions


def written(text):
    return [write_direction(direction, GRAMMAR) for direction in read(text)]


def test_directions_carry_their_marks_times_links_and_lines():
    directions = read('# Opening\n@2.5 Walk to here (1.5, -2.5) and say "No. 1; #2" [a.b;#.flac]; Stop # done\n\nRun')
    assert directions == (
        a.Direction(a.Move("walk"), ((1.5, -2.5),), 2.5),
        a.Direction(a.Say("No. 1; #2", "a.b;#.flac"), (), 2.5, "and"),
        a.Direction(a.Stop()),
        a.Direction(a.Move("run")),
    )
    assert [direction.line for direction in directions] == [2, 2, 2, 4]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("@1 Walk.\nThen run. When you get there, wave", ["@1 walk", "@1 then run", "@1 then wave"]),
        ("@1 walk. @3 then run and @4 wave. Stop", ["@1 walk", "@3 then run", "@4 and wave", "stop"]),
        ("@1 walk. @- then run and wave", ["@1 walk", "then run", "and wave"]),
        ("Character 2, walk, fast! Stop?", ["character two", "walk fast", "stop"]),
        ("Push! Character two: run", ["push", "character two", "run"]),
        ("Right forty-five.Left 22.5°", ["turn right by 45 degrees", "turn left by 22.5 degrees"]),
        ("left a hundred and twenty and wave", ["turn left by 120 degrees", "and wave"]),
        ("Wander around here. Wander here (1, 2)", ["wander around here", "wander around here (1, 2)"]),
        ("Place a Red Cap here (0,1) and wander here", ["place a red cap here (0, 1)", "and wander around here"]),
        ("place an apple here (0, 1)", ["place an apple here (0, 1)"]),
        ("Guard.001. Follow JOSÉ. Character 12", ["guard 1", "follow josé", "character twelve"]),
        ('select "Walk". Talk "Hi"', ['"Walk"', 'say "Hi"']),
        ("\ufeffDon’t\u00a0follow.\r\nWalk to here (−1,\u00a0–2)\r", ["stop following", "walk to here (-1, -2)"]),
        ('Say “It’s "on".” Then say “mixed"', ['say "It’s \\"on\\"."', 'then say "mixed"']),
        (r'say "a\b" [C:\new\users.wav]', [r'say "a\\b" [C:\new\users.wav]']),
        (
            "Walk to the Old Gate sadly in four seconds and sit down",
            ["walk sadly to the old gate in 4 seconds", "and sit down"],
        ),
        ("Walk to here (1, 2) and arrive by frame 120", ["walk to here by frame 120 (1, 2)"]),
        ("Walk to here (1, 2), arrive in 4.5 seconds, wave", ["walk to here in 4.5 seconds (1, 2)", "wave"]),
        ("Face the gate, wave. Pick the red cap up", ["face the gate", "wave", "pick up the red cap"]),
        ("Character 57, wait for character 100", ["character fifty seven", "wait for character one hundred"]),
        ('Moon walk for 2 seconds. Say "for 1 seconds"', ["moon walk for 2 seconds", 'say "for 1 seconds"']),
        ("#!/usr/bin/env voice-director\n . ;", []),
    ],
)
def test_scripts_as_people_type_them(text, lines):
    assert written(text) == lines


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Wlak slowly to hree (1, 2)", '"wlak" is not understood'),
        (
            "walk and turn lfet by 120 degrees then stop",
            '"lfet".*did you mean "walk and turn left by 120 degrees then stop"',
        ),
        ("turn", 'did you mean "turn (left|around)"'),
        ("Dragon.", '"dragon" is not understood.*Character One.*Knight'),
        ("follow Dragon", "dragon.*not understood.*Knight"),
        ("place dragon here (1, 2)", "dragon.*not understood"),
        ("Character 500", "unknown actor.*Character One to Character One Hundred"),
        ("walk to here and wave", "missing mark"),
        ("draw box (1, 2)", "missing mark.*2 marks"),
        ("wave (1, 2)", "surplus mark"),
        ("walk to here (1, 2) (3, 4)", r"surplus mark \(3, 4\)"),
        ("(1, 2) walk to here", "no direction before"),
        ("walk to here (1,5, 2,5)", "not a mark"),
        ("walk to here (1, 2", "bracket"),
        *((f"walk to here ({x}, 0)", "within 10 km") for x in ("nan", "-inf", "1e999", "10001")),
        *((f"@{time} walk", "from 0 to 3600 seconds") for time in ("nan", "inf", "-1", "3601", "1e9")),
        *((f"@{time} walk", "not a time") for time in ("soon", "2,5", "1:30")),
        ("walk @2", "before its direction"),
        ("turn @2 left", "before its words"),
        *((f"left by {n} degrees", "out of range.*10 to 180") for n in (181, 9, -20, "five", "two hundred")),
        ("left a hundred and ninety", "out of range"),
        ("wait 3601 seconds", "seconds out of range.*0.1 to 3600"),
        *(
            (f"walk for {n} seconds", "seconds out of range.*0.1 to 3600")
            for n in ("a billion", "two million", "1000000000", "1e9", "1,000,000", "9" * 30, "9" * 400)
        ),
        ("take a million steps", "steps out of range.*1 to 1000"),
        *((f"turn left by {n} degrees", "out of range.*10 to 180") for n in ("a trillion", "1e30")),
        ("wait until frame 1e30", "frame out of range"),
        ("run 0 metres", "metres out of range.*0.1 to 1000"),
        *((f"walk {n} steps", "steps out of range.*whole number from 1 to 1000") for n in (2.5, 2000)),
        ("walk to here (1, 2) by frame 9999999", "frame out of range.*1048574"),
        ("run to hree", '"hree" is not understood.*; did you mean "run to here"'),
        ("wait for dragon", "dragon.*not understood"),
        ('say "Hello. Walk.', "unclosed quote"),
        ("walk [a.flac]", "after a line"),
        ("walk and", "needs a direction after it"),
        ("#! voice-director take: 3\n#! lens: 50", "format 3, newer than format 2"),
        ("#! sed: 1", "unknown setting"),
        ("#! seed: many", "whole number"),
        ("#! clips: best", "built-in or capture"),
        ("#! cast: Knight", "in quotes"),
    ],
)
def test_a_mistake_names_its_file_line_and_cause(text, cause):
    with pytest.raises(DirectorError, match=rf"^scene\.txt, line 2: .*{cause}"):
        read("Walk.\r\n" + text)


def test_every_reference_scene_parses(shared):
    scenes = sorted((shared / "scenes").glob("*.txt"))
    assert scenes
    for scene in scenes:
        take = parse_script(scene.read_text(encoding="utf-8"), load_grammar(), scene)
        assert take.directions
        assert parse_script(write_script(take, GRAMMAR), GRAMMAR) == take


def test_the_scripts_in_the_manual_parse():
    manual = (Path(__file__).parents[2] / "docs/reference/formats.md").read_text(encoding="utf-8")
    script, saved, *others = re.findall(r"```text\n(.*?)```", manual, re.DOTALL)
    assert all(parse_script(other, load_grammar()).directions for other in others)
    assert len(read(script)) == 8
    assert write_script(parse_script(saved, GRAMMAR), GRAMMAR) == saved


def literal(act, field):
    return st.sampled_from(get_args(get_type_hints(act)[field]))


awkward = st.lists(st.sampled_from([*'"“”\\[]#.;()@ \n\r\u2028\ufeff\u00a0', "\\u0041", "and", "here"])).map("".join)
texts = st.text() | awkward
actors = st.sampled_from(GRAMMAR.actors)
partners = st.none() | actors
sides, paces = literal(a.Turn, "side"), literal(a.Move, "pace")
someone = st.just(a.HIM) | actors
manners = st.sampled_from([None, "sadly", "happily", "angrily", "tiredly", "sneakily", "with a limp"])
things = st.sampled_from(["door", "crate 2", "crate two", "salt and pepper", "floor", "left", "up"]) | texts.filter(
    bool
)
seconds = st.integers(1, 3600) | st.floats(0.1, 3600)


def with_one_of(acts, **slots):
    """The acts as they are, or with one of the slots filled."""
    filled = (st.builds(replace, acts, **{slot: values}) for slot, values in slots.items())
    return st.one_of(acts, *filled)


gaits = st.builds(a.Move, st.sampled_from(["walk", "run", "jump", "backwards"]), paces, st.booleans(), manners)
moves = with_one_of(gaits, seconds=seconds, frame=st.integers(-1048574, 1048574))
wanders = with_one_of(st.builds(a.Wander, manners), seconds=seconds, until=someone)
lasting = st.one_of(
    st.builds(a.Curve, sides, literal(a.Curve, "bend")),
    st.builds(a.Follow, partners),
    st.builds(a.Wait, manners),
    st.builds(a.Perform, st.sampled_from(["wave", "applaud", "nod", "shake head", "bow", "laugh", "cry", *VERBS])),
)
unmarked = st.one_of(
    with_one_of(gaits, seconds=seconds, until=someone, steps=st.integers(1, 1000), metres=st.floats(0.1, 1000)),
    st.builds(replace, moves, thing=things),
    st.builds(replace, moves, whom=someone),
    with_one_of(lasting, seconds=seconds, until=someone),
    wanders,
    st.builds(a.Turn, sides, st.integers(10, 180) | st.floats(10, 180)),
    st.builds(a.Stop, st.sampled_from([None, "follow", "wave", "cry", "laugh"])),
    st.builds(a.Mood, manners),
    st.builds(a.Retime, seconds),
    st.just(a.Attend("look")),
    st.builds(a.Attend, literal(a.Attend, "how"), thing=things),
    st.builds(a.Attend, literal(a.Attend, "how"), whom=someone),
    st.builds(a.Perform, st.just("jump")),
    st.builds(a.Perform, st.sampled_from(["pick up", "throw", "sit down"]), thing=st.none() | things),
    st.builds(a.Perform, st.just("throw"), someone),
    st.builds(a.Perform, st.just("put down"), prop=st.booleans()),
    st.builds(a.Perform, st.just("put down"), prop=st.just(True), thing=things),
    st.builds(a.Perform, st.sampled_from(["pass", "push", "shake hands", "talk"]), partners),
    st.just(a.Select(None, everyone=True)),
    st.builds(a.Say, texts, st.none() | texts.filter(bool)),
    st.builds(a.Select, partners),
    st.builds(a.View, literal(a.View, "angle")),
    st.builds(a.ShotSize, literal(a.ShotSize, "size")),
    st.builds(a.Zoom, literal(a.Zoom, "way"), st.none() | literal(a.ShotSize, "size")),
    st.builds(a.MovingShot, literal(a.MovingShot, "kind"), partners),
    st.builds(a.Control, literal(a.Control, "command")),
)
marked = st.one_of(
    moves,
    wanders,
    st.builds(a.Attend, literal(a.Attend, "how")),
    st.sampled_from([a.Perform("throw"), a.Perform("put down", prop=True)]),
    st.builds(a.PlaceActor, actors),
    st.builds(a.PlaceProp, texts.filter(bool)),
)
marks = st.tuples(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4))
timing = (st.none() | st.floats(0, 3600), literal(a.Direction, "link"))
directions = st.one_of(
    st.builds(a.Direction, unmarked.filter(lambda act: act not in a.TO_THE_LISTENER), st.just(()), *timing),
    st.builds(a.Direction, marked, st.tuples(marks), *timing),
    st.builds(a.Direction, st.builds(a.DrawBox), st.tuples(marks, marks), *timing),
)
takes = st.builds(
    Take,
    st.lists(directions, max_size=12).map(tuple),
    st.integers(0, 2**64),
    st.sampled_from([None, "built-in", "capture"]),
    st.lists(st.tuples(actors, texts), max_size=2).map(tuple),
    st.none() | st.integers(-1000, 100_000),
)


@settings(max_examples=150)
@given(takes)
def test_any_take_reads_back_the_same(take):
    assert parse_script(write_script(take, GRAMMAR), GRAMMAR) == take


@settings(max_examples=300)
@given(texts, texts.filter(bool))
def test_a_line_and_its_recording_survive_exactly(text, recording):
    direction = a.Direction(a.Say(text, recording))
    assert read(write_direction(direction, GRAMMAR)) == (direction,)


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*sorted(GRAMMAR.vocabulary), "(1, 2)", "@1", '"hi"', "20", ","]) | texts, max_size=6))
def test_any_text_is_a_take_or_a_message(pieces):
    with suppress(DirectorError):
        take = parse_script(" ".join(pieces), GRAMMAR)
        assert parse_script(write_script(take, GRAMMAR), GRAMMAR) == take
