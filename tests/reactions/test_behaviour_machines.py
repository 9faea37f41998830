"""Behaviour files, stepped through worlds that are made by hand."""

import random
import re
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest

from voice_director.base.errors import DirectorError
from voice_director.base.files import BEHAVIOURS
from voice_director.direction.acts import Called, Direction, PlaceProp, Say
from voice_director.language.grammar.grammar import Grammar, load_grammar
from voice_director.language.script import write_direction
from voice_director.reactions.behaviours.chart import Chart, State, Transition, read_chart
from voice_director.reactions.behaviours.library import load_behaviours
from voice_director.reactions.behaviours.machine import Machine
from voice_director.reactions.world import Cue, Presence, Remark, World, square_of

ROOT = Path(__file__).parents[2]
ME, OTHER = "Character One", "Character Two"
HEAD = "format: 1\nstart: try it out\nstop: stop trying\n"
shipped = cache(load_behaviours)


class Stage:
    """Whatever the actor is told is done at once."""

    def __init__(self, machine):
        self.machine, self.seconds = machine, 0.0

    def tick(self, visitor=None, seconds=0.1, said=(), others=None, me=(0, 0)):
        self.seconds += seconds
        actors = {name: Presence(place, square_of(place)) for name, place in {ME: me, **(others or {})}.items()}
        presence, given = visitor and Presence(visitor, square_of(visitor)), []
        while cues := self.machine.step(World(self.seconds, actors, presence, said=said, things={"Door": (4, 1)})):
            given, said = given + [cue.direction for cue in cues], ()
        return given

    def words(self, *args, **options):
        return [write_direction(each, load_grammar()) for each in self.tick(*args, **options)]

    def hear(self, actor=None, **options):
        return self.words(said=[Remark("", self.machine.calls[0].name, actor)], **options)


def started(behaviour, *marks):
    return Stage(behaviour.start(ME, Direction(Called(behaviour.call.name), marks), load_grammar()))


def written(folder, text):
    (folder / "trial.behaviour.yaml").write_text(text, encoding="utf-8", newline="")
    return folder / "trial.behaviour.yaml"


def running(folder, text):
    return Stage(Machine(read_chart(written(folder, HEAD + text)), ME, Direction(Called("")), load_grammar()))


SQUARES = [(x, y) for x in (-1, 0, 1) for y in (-4, -3, -2)]
LINES = [
    SQUARES[a : a + 2 * step + 1 : step] for a, step in ((0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2))
]


def drawn(directions, kind):
    return [each.marks[0] for each in directions if each.act == PlaceProp(f"chalk {kind}")]


def has_line(squares):
    return any(set(line) <= set(squares) for line in LINES)


def endings(stage, given):
    crosses, noughts = drawn(given, "cross"), drawn(given, "nought")
    free = set(SQUARES) - {*crosses, *noughts}
    assert len(free) == 9 - len(crosses) - len(noughts)
    assert not has_line(crosses)
    if has_line(noughts) or not free:
        lines = " ".join(each.act.text for each in given if isinstance(each.act, Say))
        assert ("I win" in lines, "A draw" in lines) == (has_line(noughts), not has_line(noughts))
        assert "another game" in lines
        yield has_line(noughts)
        return
    for square in sorted(free):
        game = deepcopy(stage)
        more = [each for _ in range(3) for each in game.tick(square, 1)]
        assert drawn(more, "cross") == [square]
        assert len(drawn(more, "nought")) == (len(free) > 1)
        if any(has_line([*noughts, each]) for each in free - {square}):
            assert has_line(noughts + drawn(more, "nought"))
        yield from endings(game, given + more)


@pytest.mark.parametrize("actor_begins", [False, True])
def test_no_game_of_tic_tac_toe_is_lost(actor_begins, monkeypatch):
    for unchanging in (Chart, State, Transition, Grammar, World, Cue):  # Each game is a copy, and they share these.
        monkeypatch.setattr(unchanging, "__deepcopy__", lambda self, _: self, raising=False)
    stage = started(shipped()["tic tac toe"])
    given = stage.tick((3, -3))
    assert drawn(given, "grid") == [(0, -3)]
    if actor_begins:
        given += stage.tick((3, -3), said=[Remark("you go first", stage.machine.calls[0].name)])
    assert len(drawn(given, "nought")) == actor_begins
    results = list(endings(stage, given))
    assert len(results) > 50 and set(results) == {True, False}


def test_a_square_is_taken_by_standing_on_it_and_not_by_crossing_it_or_being_there_already():
    stage = started(shipped()["tic tac toe"])
    stage.tick((-1, -2))
    assert not stage.tick((-1, -2), 5)
    assert not any(stage.tick((-1 + step * 0.04, -2)) for step in range(45))
    assert drawn(stage.tick((-1, -2)) + stage.tick((-1, -2), 1), "cross") == [(-1, -2)]


def test_a_patrol_with_one_mark_comes_back_to_where_it_began():
    stage = started(shipped()["patrol"], (3, 0))
    assert [each.marks for each in stage.tick(me=(1, 1)) if each.marks] == [((3, 0),), ((1, 1),)]


def test_each_is_greeted_once_until_they_have_left():
    stage = started(shipped()["greet"])
    assert not stage.tick((4, 0), others={OTHER: (0, 4)})
    assert stage.words((2, 0), others={OTHER: (0, 4)})[0] == "face here (2, 0)"
    assert stage.words((2, 0), others={OTHER: (0, 2)})[0] == "face character two"
    assert not any(stage.tick((x, 0), others={OTHER: (0, 2)}) for x in (2, 3, 2, 4))
    assert stage.words((2, 0)) == ["face here (2, 0)", "wave for 2 seconds", 'and say "Hello there!"']


@pytest.mark.parametrize(
    ("first", "then", "reflection"),
    [((0, -4), (2, -5), (2, 1)), ((4, 0), (3, 2), (1, 2)), ((0, -4), (9, -20), (3, 2)), ((0, -4), (0, 3), (0, -1.5))],
)
def test_the_mirror_reflects_the_visitors_square_within_its_domain(first, then, reflection):
    stage = started(shipped()["mirror"])
    assert not stage.tick()
    stage.tick(first)
    assert stage.tick(then)[0].marks == (reflection,)


def manuals_example():
    return re.search(r"```yaml\n(.*?)```", (ROOT / "docs/reference/reactions.md").read_text(encoding="utf-8"), re.S)[1]


@pytest.mark.parametrize(
    "text",
    [
        manuals_example(),
        (ROOT / "tests/formats/guard-1.behaviour.yaml").read_text(encoding="utf-8"),
        "\ufeff" + re.sub('"(.*)"', r"“\1”", manuals_example()).replace("when: dis", "When: Dis").replace("\n", "\r\n"),
    ],
    ids=["manual", "format 1", "word processor"],
)
def test_the_guard(tmp_path, text):
    written(tmp_path, text)
    stage = started(load_behaviours([tmp_path])["trial"], (1, 0))
    assert stage.words() == ["walk to here (1, 0)"]
    for number in (1, 2):
        assert not stage.tick((4, 0))
        assert stage.words((1, 1)) == ["face here (1, 1)", f'then say "Halt! That is warning number {number}."']
    assert stage.hear() == ["walk to here (2.5, 0)", "then bow"]
    assert stage.machine.done


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("1 + 2 * 3 - -4 % 3", "5"),
        ("not 1 > 2 and 3 not in [1, 2]", "yes"),
        ("((1, 2) + me) * 2", "2, 4"),
        ("[1, 2, 3] - [2] + [(4, 5)]", "1, 3, 4, 5"),
        ("distance(me, visitor) < 2 or visitor.square.x + 1", "no"),
        ("thing('door').square", "4, 1"),
        ("actor('character two').x", "3"),
        ("near(5)", OTHER),
        ("item([7], 2)", "nothing"),
        ("best_move([1], [4, 5], [[1, 2, 3], [4, 5, 6]])", "6"),
        ("""'" then walk # '""", '" then walk # '),
    ],
)
def test_formulas(tmp_path, formula, words):
    stage = running(tmp_path, f'values:\n  v: >-\n    {formula}\nstates:\n  a:\n    do: say "<{{v}}>"')
    assert [each.act for each in stage.tick(others={OTHER: (3, 0)})] == [Say(f"<{words}>")]


def test_time_moving_and_who_spoke(tmp_path):
    states = """states:
      a: {next: [{when: time >= 2, go: b}]}
      b: {do: nod, next: [{when: visitor.moved, go: c}]}
      c: {do: "look at {visitor}", next: [{heard: hello, when: speaker, go: d}]}
      d: {do: "walk to {thing('door')}"}"""
    stage = running(tmp_path, states)
    assert [stage.words((1, 0), 1) for _ in range(4)] == [[], [], ["nod"], []]
    assert stage.words((2, 0)) == ["look here (2, 0)"]
    assert not stage.hear()
    assert stage.hear(OTHER) == ["walk to the door"]


def test_a_ring_of_states_goes_round_once_a_tick(tmp_path):
    stage = running(tmp_path, "states:\n  a: {do: nod, next: [{go: b}]}\n  b: {next: [{go: a}]}")
    assert [stage.words() for _ in range(3)] == [["nod"]] * 3


@pytest.mark.parametrize(
    ("start", "change", "cause"),
    [
        ("[1]", "v + v", "500 items"),
        ("[]", "[v]", "deeper"),
        ("2", "v * v", "more than the limit"),
        ("1", "v / 0", "zero"),
        ("1", "v + (1, 1)", "a number \\+ a place"),
        ("[]", " + ".join(["best_move(v, v, [])"] * 6), "steps in one tick"),
        ("[]", "best_move(v, v, [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]])", "9 free squares"),
    ],
)
def test_what_goes_wrong_in_play_names_its_line(tmp_path, start, change, cause):
    stage = running(tmp_path, f"values:\n  v: {start}\nstates:\n  a:\n    next:\n    - set:\n        v: {change}")
    with pytest.raises(DirectorError, match=f"trial.behaviour.yaml, line 10: .*{cause}"):
        for _ in range(50):
            stage.tick()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2\n{", "newer than format 1"),
        ("stand guard here", "walk to here", "already means"),
        ("stand guard here", "guard here and here", "needs a name"),
        ("stop guarding", "stop greeting", "already means"),
        ("(open sesame|let me in)", "(open sesame", "phrase"),
        ("next: watching", "next: wotching", 'unknown state "wotching"; did you mean "watching"'),
        ("walk to {post}\n", "walk to {posts}\n", 'unknown value "posts"'),
        ("walk to {post}\n", "waddle to {post}\n", "waddle"),
        ("walk to {post}\n", "walk to {post\n", "brace"),
        ("- bow", "- reset", "only its own actor"),
        ("warnings: warnings", "warning: warnings", "cannot be set"),
        ("distance(me, visitor) < 2", "__import__('os')", "unknown function"),
        ("distance(me, visitor) < 2", "me.__class__", "unknown part"),
        ("distance(me, visitor) < 2", "(" * 500, "deeper"),
        ("distance(me, visitor) < 2", "distance(me) < 2", "takes 2"),
        ("< 2\n        go: warning", "< 2\n      - go: warning", 'needs a "go"'),
    ],
)
def test_mistakes_are_found_at_load(tmp_path, old, new, cause):
    file = written(tmp_path, manuals_example().replace(old, new))
    line = manuals_example().partition(old)[0].count("\n") + 1
    with pytest.raises(DirectorError, match=re.escape(cause)) as caught:
        load_behaviours([tmp_path])
    assert (caught.value.file, caught.value.line) == (file, line)


def mangled(text, dice):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(dice.randint(1, 3)):
        odd = [
            "",
            "[",
            "{",
            '"',
            "&a ",
            "*a",
            "!!set ",
            "~",
            "yes",
            "1e999",
            "²",
            "[]",
            "{}",
            "\n",
            ": ",
            "- ",
            "nothing",
        ]
        pieces[dice.randrange(len(pieces))] = dice.choice(dice.choice([odd, pieces]))
    return "".join(pieces)


def test_a_mangled_file_plays_or_gives_a_message(tmp_path, rounds=25):
    dice, refused = random.Random(1), 0
    texts = [manuals_example(), *(file.read_text(encoding="utf-8") for file in sorted(BEHAVIOURS.iterdir()))]
    for _ in range(rounds):
        file = written(tmp_path, mangled(dice.choice(texts), dice))
        try:
            for order in (chart := read_chart(file)).orders:
                order.check(load_grammar())
            stage = Stage(Machine(chart, ME, Direction(Called(""), ((1, -3), (2, 2))), load_grammar()))
            for visitor in (None, (1, 0), (1, -3), (1, -3), (1, -3), (5, 5)):
                stage.tick(visitor, 1)
        except DirectorError as error:
            assert error.file == file and error.line
            refused += 1
    assert 0 < refused < rounds


@pytest.mark.parametrize("line", ["pick up {thing}. Okay. Nod.", "face {me}; wait {time} seconds; sit on {thing}"])
def test_a_formula_may_stand_for_any_kind_of_value(tmp_path, line):
    written(tmp_path, f"{HEAD}states:\n  a:\n    do: {line}")
    assert "trial" in load_behaviours([tmp_path])
