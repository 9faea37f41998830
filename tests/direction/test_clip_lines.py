"""Written clips and sources in a take's text."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_director.base import limits
from voice_director.base.errors import DirectorError
from voice_director.board.panels import ERRANDS_IN_A_ROW, worth_a_panel
from voice_director.direction.acts import Direction, Move, Perform, Say
from voice_director.direction.take import Take, standing, with_casting, with_clips
from voice_director.direction.written_clip import JOINTS, WrittenClip
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.renaming import renamed_script
from voice_director.language.script import edited_script, parse_script, read_script, write_script
from voice_director.plan.plan import Beat

SAMPLE = read_script(Path(__file__).parents[1] / "formats" / "take-1-clips.txt")
TIP = WrittenClip("tip", 1, turns=(("Head", ((0, 1, 0, 0, 0),)),))
KEYED = '#! clip: "tip" 1\n#! turn: Head @0 (1, 0, 0, 0)\n'


def read(text):
    return parse_script(text, load_grammar(), "take.txt")


def test_the_stored_sample_is_read():
    take = read(SAMPLE)
    assert take.verbs == ["hail", "kick", "crouch"]
    assert take.written[2] == WrittenClip(
        "crouch", 1, shifts=(("Hips", ((0, 0, 0, 0), (0.5, 0, 0.1, -0.35), (1, 0, 0, 0))),)
    )
    assert [each.source for each in take.directions] == ["", "", "patrol", "patrol"]
    assert take.directions[0] == Direction(Perform("kick"), at=0.5)


@settings(max_examples=15)
@given(
    st.sampled_from(["turn left", 'a "b" # café']),
    st.sampled_from(JOINTS),
    st.lists(st.tuples(st.floats(0, 9), st.floats(0.1, 1), *[st.floats(-1, 1)] * 3), min_size=1, max_size=9),
    st.text(max_size=12),
)
def test_clips_and_sources_read_back_exactly(verb, joint, keys, source):
    directions = Direction(Perform(verb), at=1, source=source), Direction(Say('#! from: "me"'))
    take = Take(directions, written=(WrittenClip(verb, 1 / 3, ((joint, tuple(sorted(keys))),)),))
    again = read(write_script(take, load_grammar()))
    assert again == take and [each.source for each in again.directions] == [source, ""]


def test_however_it_is_typed():
    typed = "#!CLIP: “Tip”  1.0 # a nod\r\n\r\n#! Turn:\u00a0head @ 0(1,−0,0,0), # once\r\nTip #!From: me"
    assert read(typed).written == (TIP,) and read(typed).directions[0].source == "me"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("#! turn: Head @0 (1, 0, 0, 0)", 1, "after its clip"),
        ("#! clip: tip 1", 1, "in quotes"),
        ('#! clip: "tip" nan', 1, "must last"),
        ('#! clip: "tip" 1', 1, "no keys"),
        (KEYED + KEYED, 3, "already a clip"),
        ("\n" + KEYED.replace("tip", "wave"), 2, "built-in"),
        (KEYED + "#! turn: Tail @0 (1, 0, 0, 0)", 3, 'no joint "Tail"'),
        (KEYED + "#! shift: LeftHand @0 (0, 0, 1)", 3, "LeftHand cannot be shifted"),
        (KEYED + "#! turn: Head @1 (1, 0, 0, 0)\n#! turn: Head @0.5 (1, 0, 0, 0)", 4, "in order"),
        (KEYED + "#! turn: Head @1 (1, 0, 0)", 3, "w, x, y, z"),
        (KEYED + "#! turn: Head @1 (0, 0, 0, 0)", 3, "all zeros"),
        (KEYED + "#! turn: Head @1 (1, 0, 0, inf)", 3, "within"),
        (KEYED + "#! turn: Head @1 (1, 0, 0, 0", 3, "time and value"),
        pytest.param(KEYED + "#! turn: Head" + " @1 (1, 0, 0, 0)" * 2000, 3, "longer than", id="long line"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, cause):
    with pytest.raises(DirectorError, match=cause) as raised:
        read(text)
    assert (raised.value.file, raised.value.line) == ("take.txt", line)


def test_the_most_keys_fit_in_a_script_and_more_are_refused():
    keys = tuple((1000 + index / 7, *[-0.012345678901234567] * 4) for index in range(limits.WRITTEN_KEYS))
    script = write_script(Take(written=(replace(TIP, turns=(("RightShoulder", keys),)),)), load_grammar())
    assert len(script) < limits.SCRIPT_BYTES
    with pytest.raises(DirectorError, match=f"limit of {limits.WRITTEN_KEYS} keys"):
        read(script + "#! turn: Head @0 (1, 0, 0, 0)")


def test_undo_and_make_that_mean_the_directors_own():
    script = "@0 run\n@1 walk\n@2 run #! from: patrol\n@3 cut\n"
    assert [each.at for each in standing(read(script + "undo").directions)] == [0]
    retimed = standing(read(script + "make that four seconds").directions)
    assert [each.act.seconds for each in retimed[:3]] == [None, 4, None]


def test_changes_to_the_text_keep_clips_and_sources():
    grammar = load_grammar(["Knight", "Squire"])
    script = with_casting(
        with_clips(SAMPLE + '@6 knight, kick  #! from: "duel"\n', [TIP]), [("Character One", "Squire")]
    )
    script = renamed_script(script, grammar, {"Knight": "Squire"})
    take = parse_script(edited_script(script, {0: [Direction(Perform("tip"))]}, grammar), grammar)
    assert take.written == (*read(SAMPLE).written, TIP)
    assert take.directions[-2].act.actor == "Squire"
    assert [each.source for each in take.directions] == ["", "", "patrol", "patrol", "duel", "duel"]


def test_a_source_gets_few_panels():
    def walks(marks, source):
        return [Beat("A", Direction(Move("walk"), ((x, 0),), source=source), 0, 1, 0) for x in marks]

    assert len([*worth_a_panel(walks([0, 1] * 20, ""))]) == 40
    assert len([*worth_a_panel(walks([0, 1] * 20, "patrol"))]) == 2
    assert len([*worth_a_panel(walks(range(40), "mirror"))]) == ERRANDS_IN_A_ROW
