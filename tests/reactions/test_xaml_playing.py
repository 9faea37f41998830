"""XAML's time model, its joints and its commands, through the real planner."""

import numpy as np
import pytest

from tests.planning.reading import path
from tests.reactions.xaml_stage import bend, bent, cues, load, planned, play
from tests.takes import built_in
from voice_director.base.files import EXAMPLES
from voice_director.direction.take import Take
from voice_director.maths import rotation
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN
from voice_director.reactions.world import Presence, World
from voice_director.world.pieces.things import solid
from voice_director.world.scenery import Scenery

ONE = "Character One"
ERRAND = "<AnimHigh>walk to here (0, -2)</AnimHigh>"
NOD = '<AnimImport src="Nod"/>'


def item(attributes, *children):
    return f"<AnimItem {attributes}>{''.join(children)}</AnimItem>"


def seq(*children, attributes=""):
    return item(f'playMode="seq" {attributes}', *children)


@pytest.mark.parametrize(
    ("text", "angles"),
    [
        (bend(), {0.5: 0.5, 1.1: None}),
        (item('start="1000"', item('start="1s"', bend('start="500" end="2500"'))), {2.4: None, 3: 0.25, 4.6: None}),
        (item('start="1000"', bend('start="1500" end="2500" absolute="true"')), {1.4: None, 2: 0.5, 2.6: None}),
        (item('start="1000"', bend('start="1500" end="2500" timeMode="absolute"')), {2: 0.5}),
        (item('end="1000"', item('end="9000"', bend('end="4000"'))), {0.8: 0.2, 1.1: None}),
        (item('end="1000"', bend('start="2000" end="3000"')), {0.5: None, 2.5: None}),
        (item('cycle="1000" end="2500"', bend()), {0.25: 0.25, 1.25: 0.25, 2.4: 0.4, 2.6: None}),
        (item('cycle="2s" loops="2"', bend('start="500" end="1500"')), {1: 0.5, 2.2: None, 3: 0.5, 5: None}),
        (item('cycle="1500" loops="2"', bend('cycle="1000"')), {1.25: 0.25, 1.75: 0.25, 2.75: 0.25, 3.1: None}),
        (item('cycle="2000"', bend()), {1: 0.5, 3: 0.5, 4.1: None}),
        (item('speed="2"', item('speed="2"', bend('start="2s" end="6s"'))), {0.4: None, 1: 0.5, 1.6: None}),
        (bend('end="3000" loops="3"'), {2.5: 0.5, 3.1: None}),
        (seq(bend('end="2000"'), bend('end="1000"', 1, 0)), {1: 0.5, 2.25: 0.75, 3.1: None}),
        (seq(bend('end="1000"'), bend('start="3000" end="4000"')), {2: None, 3.5: 0.5}),
        (seq(bend('cycle="500"'), bend('cycle="1000"', 1, 0)), {0.25: 0.5, 0.75: 0.75, 1.6: None}),
        (seq(bend(), bend("", 1, 0), attributes='loops="2" end="4000"'), {1.25: 0.75, 2.25: 0.25, 3.25: 0.75}),
        (item("", bend('end="4000"'), bend('start="1000" end="2000"', -1, -1)), {0.8: 0.2, 1.5: -1, 3: 0.75}),
        (seq(bend("", 1, 1), bend("", -1, -1)), {0.99: 1, 1.01: -1}),
        (seq(bend("", 1, 1), '<AnimTransition end="2s"/>', bend("", -1, -1)), {1: 1, 1.5: 0.69, 2: 0, 3: -1}),
        (seq("<AnimTransition/>", bend("", 1, 1)), {0: 0, 0.25: 0.5, 0.5: 1}),
        (f"<AnimTransition>{bend('', 1, 1)}{bend('', 0, 0)}</AnimTransition>", {1.25: 0.5, 2: 0}),
        (item("", bend("", 0.2, 0.2, "vc1"), bend("", 0.3, 0.3)), {0.5: 0.5}),
        (seq(bend('DEF="Dip"'), '<AnimNode USE="dip" speed="2"/>'), {1.25: 0.5, 1.6: None}),
        ("<ANIMITEM MODE='SEQ'>" + (bend() * 2).upper().replace("POLATOR", "POLATION") + "</ANIMITEM>", {1.5: 0.5}),
    ],
)
def test_nested_timing(tmp_path, text, angles):
    take = play(tmp_path, text)
    assert {seconds: bent(take, seconds) for seconds in angles} == angles


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ('<AnimImport src="Walk" start="250" end="1234"/>', [(0.25, "walk"), (1.234, "stop")]),
        (item('cycle="2000"', '<AnimImport src="Walk"/>' * 2), [(0, "walk"), (4, "stop")]),
        (item('end="1000"', ERRAND), [(0, "walk to here"), (1, "stop")]),
        ('<AnimImport src="Walk" start="300" end="300"/>', []),
        (item('cycle="2000" loops="2"', item('start="330"', NOD)), [(0.33, "nod"), (2.33, "nod")]),
        (item('cycle="1s" loops="2"', '<AnimImport src="Wave"/>'), [(0, "wave"), (2, "stop waving")]),
        ('<AnimImport src="Walk" speed="2" end="1s"/>', [(0, "walk fast"), (1, "stop")]),
        (
            seq('<AnimImport src="Walk" end="1s"/><AnimTransition/><AnimImport src="Run" end="1s"/>'),
            [(0, "walk"), (1.5, "run"), (2.5, "stop")],
        ),
        (
            item("", '<AnimHigh end="1s">walk</AnimHigh><AnimHigh end="2s">wave</AnimHigh>'),
            [(0, "walk"), (0, "wave"), (1, "wait 0.1 seconds"), (2, "stop waving")],
        ),
        (
            item('end="2s"', '<AnimHigh>walk</AnimHigh><AnimHigh start="500">turn left</AnimHigh>'),
            [(0, "walk"), (0.5, "turn left"), (2, "stop")],
        ),
        (
            seq('<AnimHigh end="1s">walk</AnimHigh><AnimHigh>turn left</AnimHigh>'),
            [(0, "walk"), (1, "stop"), (1, "turn left")],
        ),
    ],
)
def test_directions_carry_exact_times(tmp_path, text, given):
    assert cues(play(tmp_path, text)) == given


def test_what_follows_a_command_starts_when_the_planner_ends_it(tmp_path):
    take = play(tmp_path, seq(ERRAND, bend(), bend('start="6000" end="7000" absolute="true"')))
    plan = planned(take)
    arrives = plan.beats[0].end / plan.fps
    assert [at for at, _ in cues(take)] == pytest.approx([0, arrives, 6], abs=0.001)


def test_a_cycle_goes_on_for_as_long_as_the_command_beside_it(tmp_path):
    take = play(tmp_path, item("", ERRAND, bend('cycle="500"')))
    arrives = planned(take).beats[0].end / 24
    assert bent(take, 1.25) == 0.5 and bent(take, arrives - 0.05) is not None and bent(take, arrives + 0.15) is None


def test_keys_that_repeat_are_stopped_with_the_sequence_beside_them(tmp_path):
    take = play(tmp_path, item("", seq(ERRAND, NOD, "<AnimHigh>turn left</AnimHigh>"), bend('cycle="3s"')))
    *_, keys, turn, stop = planned(take).beats
    assert cues(take)[-1][1].startswith("stop keyed") and keys.start == 72 and keys.end == turn.end == stop.start


@pytest.mark.parametrize(("src", "stop"), [("Walk", "stop"), ("listen", "stop keyed listen")])
def test_a_conversation_that_is_cut_off_takes_its_animation_with_it(tmp_path, src, stop):
    block = f'<block><animation><AnimImport src="{src}"/></animation></block>'
    at, words = cues(play(tmp_path, f'<AnimPlugin end="1250"><xaml-v>{block}</xaml-v></AnimPlugin>'))[-1]
    assert (at, words.rstrip(" 0123456789")) == (1.25, stop)


@pytest.mark.parametrize("beside", [bend('end="9s"'), '<AnimImport src="Wave" end="9s"/>'], ids=["keys", "wave"])
def test_a_long_gesture_does_not_hold_up_the_sequence_beside_it(tmp_path, beside):
    steps = seq(ERRAND, "<AnimHigh>walk forward 3 metres</AnimHigh>", NOD, "<AnimHigh>turn left</AnimHigh>")
    alone, under = cues(play(tmp_path, steps)), cues(play(tmp_path, item("", beside, steps)))
    began = {words: at for at, words in under}
    assert [began[words] for _, words in alone] == pytest.approx([at for at, _ in alone], abs=0.1)


def test_a_nod_ends_with_its_parent_though_the_walk_goes_on(tmp_path):
    plan = planned(play(tmp_path, item("", '<AnimImport src="Walk" end="3s"/>', item('end="750"', NOD))))
    assert [(beat.start, beat.end) for beat in plan.beats[:2]] == [(0, 72), (0, 18)]


def test_a_wave_ends_with_its_parent_though_the_bow_under_it_is_finished(tmp_path):
    plan = planned(play(tmp_path, item('end="750"', '<AnimImport src="Bow"/><AnimImport src="Wave"/>')))
    assert max(strip.end for strip in plan.actors[ONE].layers) < 1.25 * 24


def test_part_of_another_file_is_imported_for_another_actor(tmp_path):
    moves = seq(NOD, bend('DEF="Dip" end="2000"'))
    take = play(tmp_path, '<AnimImport src="moves.xaml#Dip" start="1s" actor="character two"/>', moves=moves)
    assert bent(take, 2) == 0.5 and [beat.actor for beat in planned(take).beats] == ["Character Two"]


@pytest.mark.parametrize(
    ("words", "name"), [("Walk to café", "Café"), ("WalkTo café", "Cafe"), ("walk to CAFE", "Café")]
)
def test_the_papers_walk_to_a_thing(tmp_path, words, name):
    scenery = Scenery(things=(solid(name, [((2, -2, 0.5), (0.5, 0.5, 0.5))]),))
    plan = planned(play(tmp_path, f"<AnimHigh>{words}</AnimHigh>", scenery), scenery)
    assert 0.7 < abs(path(plan)[-1] - (2 - 2j)) < 1.4


def test_walking_to_the_user_stops_short_and_faces_them(tmp_path):
    player = load(tmp_path, "<AnimHigh>WalkTo user.location</AnimHigh>")
    given = player.step(World(0, {ONE: Presence((0, 0), (0, 0))}, Presence((3, 0), (3, 0))))
    plan = planned(Take(tuple(cue.direction for cue in given)))
    assert plan.actors[ONE].root.final == pytest.approx([1.9, 0, np.pi / 2], abs=0.05)
    alone = planned(play(tmp_path, "<AnimHigh>Walk to user.location</AnimHigh>"))
    assert path(alone)[-1] == pytest.approx(-1.9j, abs=0.05)


def test_the_user_is_found_where_the_step_before_placed_them(tmp_path):
    steps = ("place character two here (4, 0)", "Walk to user.location")
    plan = planned(play(tmp_path, seq(*(f"<AnimHigh>{step}</AnimHigh>" for step in steps))))
    assert path(plan)[-1] == pytest.approx(2.9, abs=0.2)


def test_listening_needs_no_clip_and_a_file_of_that_name_replaces_it(tmp_path):
    assert bent(play(tmp_path, '<AnimImport src="listen"/>'), 1, "Neck") > 0
    assert cues(play(tmp_path, '<AnimImport src="listen"/>', listen=NOD)) == [(0, "nod")]


@pytest.mark.parametrize(
    ("joint", "value", "hand", "toward"),
    [
        ("r_shoulder", "0 0 1 0", "Right", (0, 0, -1)),
        ("r_shoulder", "0 0 1 -1.5708", "Right", (-1, 0, 0)),
        ("l_shoulder", "0 0 1 1.5708", "Left", (1, 0, 0)),
        ("l_shoulder", "1 0 0 -1.5708", "Left", (0, -1, 0)),
        ("r_elbow", "1 0 0 -1.5708", "Right", (0, -1, 0)),
    ],
)
def test_the_space_and_rest_pose_are_h_anims(tmp_path, joint, value, hand, toward):
    nodes = {"l_shoulder": "0 0 1 0", "r_shoulder": "0 0 1 0", joint: value}
    node = '<AnimNode target="{}"><OrientationInterpolator key="0" keyValue="{}"/></AnimNode>'
    (clip,) = load(tmp_path, item("", *(node.format(*each) for each in nodes.items()))).clips
    turns = np.tile(rotation.IDENTITY, (len(JOINTS), 1))
    for name, keys in clip.turns:
        turns[INDEX[name]] = keys[0][1:]
    places, _ = MANNEQUIN.pose(np.zeros(3), turns)
    assert rotation.unit(places[INDEX[f"{hand}Hand"]] - places[INDEX[f"{hand}ForeArm"]]) == pytest.approx(
        toward, abs=0.01
    )


def test_the_root_moves_and_what_actors_lack_is_passed_over_with_a_note(tmp_path):
    node = '\n<AnimNode target="{}"><PositionInterpolator key="0 1" keyValue="0 0 0, 0.1 -0.2 0.3"/></AnimNode>'
    player = load(tmp_path, item("", *map(node.format, ("HumanoidRoot", "l_index1", "r_knee"))))
    assert [clip.shifts for clip in player.clips] == [(("Hips", ((0, 0, 0, 0), (1, 0.1, -0.3, -0.2))),)]
    assert ["line 3" in player.notes[0], "l_index1" in player.notes[0], "r_knee" in player.notes[1]] == [True] * 3


def test_the_example_waves_while_it_walks(tmp_path, scene):
    from tests.playback import watch
    from voice_director.app.production import Production
    from voice_director.stage.set.survey import survey

    take = play(tmp_path, (EXAMPLES / "wave_walk.xaml").read_text(encoding="utf-8"))
    production = Production(survey(scene), built_in(), take)
    production.play(take.directions)
    production.stage(scene)
    seen = watch(scene, range(36, 120, 3))
    hips, right, left = (seen[ONE, joint] for joint in ("Hips", "RightHand", "LeftHand"))
    assert hips[0, 1] - hips[-1, 1] > 3 and right[:, 2].min() > 1.45 and left[:, 2].max() < 1.1
    assert np.ptp((right - hips)[:, 0]) > 0.15
