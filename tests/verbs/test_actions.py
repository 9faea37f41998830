"""Every action plays, in any posture and manner, and touches what it should."""

import bpy
import numpy as np
import pytest

from tests.planning.reading import ONE, TWO, path, strip, verbs
from tests.playback import produce, watch
from tests.takes import built_in, directions_of, plan_of
from tools.actions.measure import MOST, measured
from tools.actions.trials import staged, trials
from voice_director.base.files import MOTION_LIBRARY
from voice_director.direction.acts import Perform, Say
from voice_director.language.grammar.grammar import load_grammar
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.verbs.qualities import adverbs
from voice_director.verbs.records import all_verbs, posture_graph

PAIR = "Place character two here (1.5, 0). Character one. "
CHAIR = "Place a chair here (0, 1). Sit on the chair. "


def each(posture, step=1):
    return [pytest.param(trial, id=f"{trial.name}, {posture}") for trial in [*trials(posture)][::step]]


@pytest.mark.parametrize("trial", each("standing", 3) + each("seated", 7) + each("kneeling", 11) + each("walking", 13))
def test_an_action_neither_slips_nor_pops_nor_goes_through_anybody(trial):
    figures = measured(staged(trial, built_in()))
    assert figures.slip <= MOST.slip and figures.pop <= MOST.pop and figures.through <= MOST.through + 0.5


@pytest.mark.parametrize("posture", ["standing", "seated", "kneeling", "lying", "walking"])
def test_every_action_is_planned_and_nobody_gets_up_for_a_gesture(posture):
    for trial in trials(posture):
        plan = plan_of(f"{trial.before}\nAction.\n{trial.said}")
        assert any(beat.direction.line == 3 and beat.end > beat.start for beat in plan.beats), trial.name
        if posture in ("seated", "kneeling", "lying") and all_verbs()[trial.name].kind == "gesture":
            assert plan.actors[ONE].strips[-1].posture != "standing" and plan.actors[ONE].layers, trial.name


def test_gestures_that_look_different_have_different_clips():
    clips = [verb.clip for verb in all_verbs().values() if verb.kind == "gesture"]
    assert len(clips) == len(set(clips)) and not set(clips) & set(posture_graph().clips)


@pytest.mark.parametrize("adverb", sorted(adverbs())[::9])
def test_any_adverb_goes_anywhere_and_is_stored(adverb):
    grammar = load_grammar()
    for text, act in (
        (f"bow {adverb}", Perform("bow", manner=adverb)),
        (f'{adverb} say "No."', Say("No.", manner=adverb)),
    ):
        assert [each.act for each in directions_of(text)] == [act]
        assert [each.act for each in directions_of(grammar.wording(act))] == [act]


def test_a_manner_changes_pace_and_size_by_its_strength():
    def bow(manner):
        clip = built_in().clip("bow", MANNEQUIN, manner)
        return clip.duration, np.ptp(MANNEQUIN.pose(clip.hips, clip.rotations)[0][:, 5, 1])

    assert bow("very slowly")[0] > bow("slowly")[0] > bow("a little slowly")[0] > bow(None)[0] > bow("quickly")[0]
    assert bow("deeply")[1] > bow(None)[1] > bow("a little")[1]


def test_a_repeat_is_not_a_copy_and_two_never_idle_in_step():
    first, second = (each.clip for each in plan_of("Shrug. Shrug.").actors[ONE].layers)
    assert abs(first.rotations - second.rotations).max() > 0.02
    one, other = (actor.strips[0] for actor in plan_of(PAIR + "Wait.").actors.values())
    assert one.offset != other.offset and one.rate != other.rate


def test_life_follows_the_seed_and_lies_on_tracks_that_can_be_muted(scene):
    produce(scene, PAIR + 'Say "I never touched the wretched letter, and you know it."')
    tracks = {name: scene.objects[name].animation_data.nla_tracks for name in (ONE, TWO)}
    assert "Director: Listening" in tracks[TWO] and "Director: Life" in tracks[TWO]
    before = watch(scene)[ONE, "RightHand"]
    tracks[ONE]["Director: Stresses"].mute = True
    assert abs(watch(scene)[ONE, "RightHand"] - before).max() > 0.01
    assert plan_of("Wait.", seed=1).actors[ONE].strips[0].offset != plan_of("Wait.").actors[ONE].strips[0].offset


@pytest.mark.parametrize("below", ["", "Character two, kneel. Action. Character one. "])
@pytest.mark.parametrize(
    ("said", "own", "theirs", "within"),
    [
        ("kiss him", "Head", "Head", 0.3),
        ("take his hand", "RightHand", "RightHand", 0.2),
        ("hit him", "RightHand", "Head", 0.22),
    ],
)
def test_two_touch_at_any_height(scene, below, said, own, theirs, within):
    produce(scene, PAIR + below + said)
    seen = watch(scene)
    assert np.linalg.norm(seen[ONE, own] - seen[TWO, theirs], axis=1).min() < within


def test_a_prop_is_fetched_and_used_and_without_one_it_is_mimed(scene):
    produce(scene, "Place a cup here (1, -1). Drink from the cup.")
    seen = watch(scene)
    assert np.linalg.norm(seen["Cup"] - seen[ONE, "Head"], axis=1).min() < 0.2
    assert strip(plan_of("Drink from the cup."), "drink") and "pick up" not in verbs(plan_of("Drink."))


def test_a_hat_stays_on_until_it_is_taken_off(scene):
    plan = produce(scene, "Place a hat here (0, -1). Put on the hat. Walk to here (3, -1). Take off the hat.")._staged
    walked = next(beat.end for beat in plan.beats if beat.direction.marks == ((3, -1),))
    seen = watch(scene, [walked, bpy.context.scene.frame_end])
    above = seen["Hat"] - seen[ONE, "Head"]
    assert above[0, 2] > 0.1 and abs(above[0, :2]).max() < 0.08 and above[1, 2] < -0.2


def test_somebody_who_sits_points_talks_and_bows_there():
    plan = plan_of(PAIR + CHAIR + "Point at him. Talk to him. Bow.")
    assert "stand from chair" not in verbs(plan) and strip(plan, "point") and strip(plan, "bow")


SET = "Place a cup here (1, -1.5). Place a hat here (-1, -1). Place a letter here (1.5, -2). "


def holder(plan, name, way=0):
    hold = next(each for each in plan.props if each.prop.name == name).holds.get(ONE)
    return bool(hold and hold.samples[-1, way])


def test_only_the_prop_that_is_meant_is_used():
    assert holder(plan_of(SET + "Pick up the cup. Drop the book."), "Cup")
    assert not holder(plan_of(SET + "Pick up the cup. Put on the coat."), "Cup", way=4)
    assert holder(plan_of(SET + "Put on the hat. Take off the coat."), "Hat", way=3)
    assert holder(plan_of(SET + "Pick up the cup. Read."), "Letter")
    assert not holder(plan_of(SET + "Take off the hat."), "Hat")


def test_live_directions_let_what_is_under_way_finish_or_stop_it():
    def ends(script):
        return plan_of(script).last_frame

    assert ends("@0 pace for 20 seconds\n@2 then bow") > ends("@0 pace for 20 seconds")
    assert strip(plan_of("@0 dance for 10 seconds\n@4 then bow"), "bow").start == pytest.approx(240, abs=8)
    assert ends("@0 dance for 30 seconds\n@2 stop dancing") < 120
    assert strip(plan_of(SET + "\n@0 pick up the cup\n@0.5 drink"), "drink").start > 60
    for gesture in ("read the book", "dance"):
        assert path(plan_of(f"@0 walk to here (0, -9)\n@1 {gesture}"))[-1] == pytest.approx(-9j, abs=0.01)


def test_a_hug_lasts_as_long_as_it_is_told():
    hug = strip(plan_of(PAIR + "Hug him for 10 seconds."), "embrace").clip
    assert hug.events["release"] - hug.events["contact"] == pytest.approx(10, abs=0.01)


def test_somebody_who_has_fallen_is_knelt_to(scene):
    produce(scene, PAIR + "Character two, fall. Action. Character one, kiss him.")
    seen = watch(scene)
    assert np.linalg.norm(seen[ONE, "Head"] - seen[TWO, "Head"], axis=1).min() < 0.36


def test_a_pace_said_first_is_stored():
    (said,) = directions_of("slowly walk to here (1, 1)")
    assert load_grammar().wording(said.act, 1) == "walk slowly to here"


def test_a_users_clip_that_shares_a_helper_clips_name_stays_their_own(tmp_path):
    (tmp_path / "struck.bvh").write_text((MOTION_LIBRARY / "built_in" / "bow.bvh").read_text())
    library = Library(tmp_path)
    assert library.clip("struck", MANNEQUIN).source == "built-in"
    assert library.clip(library.verb("struck").clip, MANNEQUIN).source == "struck.bvh"
