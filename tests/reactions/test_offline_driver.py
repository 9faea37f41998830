"""Behaviours in scripts, played with no clock, and the troupe that steps them."""

import math
from functools import cache

import pytest

from tests.takes import built_in
from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Called, Direction, Move, Perform, Say, Select, Stop
from voice_director.direction.calls import Call
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script
from voice_director.planning.planner import Planner
from voice_director.reactions.behaviours.library import load_behaviours
from voice_director.reactions.offline import perform, resolve
from voice_director.reactions.playhead import Playhead
from voice_director.reactions.troupe import Troupe
from voice_director.reactions.world import Cue, square_of
from voice_director.world.scenery import Scenery

SET = "Place character two here (0, 0). Place character one here (0, -6). Character two.\n"
PATROL = "patrol between here (1, 0) and here (3, 0)"
behaviours = cache(load_behaviours)


def planner():
    return Planner(Scenery(fps=12), built_in())


def resolved(script):
    grammar, notes = load_grammar(), []
    take = parse_script(SET + script, grammar.extended(Troupe(behaviours(), grammar).calls))
    return resolve(take, planner(), grammar, behaviours(), note=notes.append).directions, notes


def given(directions, kind):
    return [each for each in directions if each.source and isinstance(each.act, kind)]


class Listener:
    name, actor, clips, lines, asks, done = "listener", "Character Two", (), (), False, False
    calls = (Call("hail", ("hello [there]",)),)

    def __init__(self, *cues):
        self.said, self.cues = [], cues

    def step(self, world):
        self.said += world.said
        return self.cues


def test_alone_a_patrol_starts_after_its_queue_and_plays_for_a_stated_time():
    directions, notes = resolved(f"Wait 3 seconds. {PATROL}")
    legs = given(directions, Move)
    assert legs[0].at == 3 and 18 < legs[-1].at < 23 and "20 s" in notes[0]
    assert [leg.marks[0][0] for leg in legs[:4]] == [1, 3, 1, 3]
    assert not any(isinstance(each.act, Called) for each in directions)


def test_a_stop_phrase_ends_it_whoever_is_selected():
    directions, notes = resolved(f"@0 {PATROL}. Character one. @4 stop patrolling")
    assert (given(directions, Move | Stop)[-1].act, directions[-2].at, notes) == (Stop(), 4, [])
    assert directions[-1].act == Select("Character One")


def test_a_later_direction_takes_the_actor_over():
    directions, _ = resolved(f"@0 {PATROL}. @4 sit down. Character one. @8 nod")
    assert max(each.at for each in given(directions, Move)) < 4
    assert "never plays" in resolved(f"{PATROL}. Sit down")[1][0]


def test_an_action_does_not_wait_for_a_behaviour():
    directions, _ = resolved(f"{PATROL}. Character one, wait 2 seconds. Action. Nod. Action")
    assert [each.at for each in directions if getattr(each.act, "command", "") == "action"] == [None, 2]


def test_a_behaviour_sees_a_part_that_is_written_after_its_own():
    directions, _ = resolved("@0 greet visitors. @9 stop greeting. Character one. @1 walk to here (0, -1.5)")
    (greeting,) = given(directions, Say)
    assert 3 < greeting.at < 7


def test_a_thing_can_be_the_visitor_if_the_set_has_it():
    directions, _ = resolved("Place a ball here (1, -1). The visitor is the ball. @0 greet visitors. @3 stop greeting")
    assert not given(directions, Say)  # What is blocked waits for the Action.
    directions, _ = resolved("Place a ball here (1, -1). @0 the visitor is the ball. @0 greet visitors. @3 cut")
    assert given(directions, Say)
    with pytest.raises(DirectorError, match=r"line 2: .*cube.*nothing in the set"):
        resolved("The visitor is the cube. Greet visitors")


def test_lines_are_heard_as_they_end_by_all_but_the_speaker():
    troupe, listener = Troupe({}, load_grammar()), Listener()
    playhead = Playhead(planner(), troupe, None)
    troupe.start(listener)
    playhead.give(
        parse_script('@0 say "Well, hello there!". Character two. @0 say "Hello."', load_grammar()).directions
    )
    while playhead.seconds < 4:
        playhead.tick()
        assert playhead.seconds > 1.5 or not listener.said
    assert [(each.call, each.actor) for each in listener.said] == [("hail", "Character One")]


@pytest.mark.parametrize(("act", "cause"), [(Move("walk", thing="moon"), "moon"), (Stop("wave"), "without end")])
def test_a_reactor_that_fails_is_named(act, cause):
    with pytest.raises(DirectorError, match=f"listener: .*{cause}"):
        perform(Listener(Cue("Character Two", Direction(act))), planner(), load_grammar())


def test_the_directors_selection_is_put_back():
    directions, _ = resolved("@0 greet visitors. Both. @0 the visitor is character one. Character one. @0 walk to him")
    assert given(directions, Perform) and directions[-1].act == Select("Character One")


def test_a_square_changes_only_once_its_line_is_well_crossed():
    square, seen = None, []
    for x in (0.4, 0.55, 0.45, 0.6, 0.7, 0.45, 0.55, 0.3, -0.7):
        seen.append((square := square_of((x, -2), square))[0])
    assert seen == [0, 0, 0, 0, 1, 1, 1, 0, -1]


def test_a_short_part_for_another_actor_does_not_cut_a_patrol_short():
    assert 17 < given(resolved(f"{PATROL}. Character one, nod")[0], Move)[-1].at <= 20
    assert given(resolved(f"@0 {PATROL}. Character one. @0 nod. @4 cut")[0], Move)[-1].at < 4


def test_nobody_waits_for_a_mark_that_somebody_will_pass_much_later():
    passing = "Character one, wait 15 seconds, walk to here (3, 0), walk to here (3, 3). Action. Character two."
    walker = planner()
    for direction in parse_script(f"{SET} {passing} @0 walk to here (3, 0)", load_grammar()).directions:
        walker.direct(direction)
    one, two = (walker.plan().actors[f"Character {name}"].root.at(range(400))[:, :2] for name in ("One", "Two"))
    assert math.dist(two[5 * 12], (3, 0)) < 1.2 and min(map(math.dist, one, two)) > 0.6


def test_a_broken_file_is_left_out_and_the_others_load(tmp_path):
    for name, start, do in (("a", "limber up", "bow"), ("b", "loosen up", "bwo"), ("c", "start greeting", "bow")):
        text = f"format: 1\nstart: {start}\nstop: stop {name} thing\nstates:\n  only:\n    do: {do}\n"
        (tmp_path / f"{name}.behaviour.yaml").write_text(text)
    faults = []
    assert set(load_behaviours([tmp_path], faults.append)) == {*behaviours(), "a"}
    assert [each.file.name for each in faults] == ["b.behaviour.yaml", "c.behaviour.yaml"]
