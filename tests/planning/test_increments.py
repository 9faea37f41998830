"""What is kept from one direction to the next must be what working it out afresh would give."""

import numpy as np
import pytest

from tests.takes import SET, built_in, directions_of, planner_for, random_script
from voice_director.camera.coverage import coverage
from voice_director.planning import heads_and_cameras
from voice_director.planning.body.footing import Footing
from voice_director.planning.planner import Planner
from voice_director.planning.records.actor import Actor
from voice_director.planning.records.layers import Layers
from voice_director.world.scenery import Scenery

CONVERSATION = """
@1 wave. @3 say "Over here.". @6 walk to here (0, -4). Character two. @12 applaud. @15 say "Coming.". @18 stop.
@20 walk to here (1.5, -4). @27 say "Well?".
Character one. @30 bow. @35 wave. @38 run to here (6, 1). @28 nod. @44 stop.
"""


@pytest.mark.parametrize("script", [SET + CONVERSATION, random_script(3)], ids=["conversation", "random"])
def test_gestures_and_coverage_do_not_depend_on_what_was_kept(script, monkeypatch):
    def plans():
        planner = Planner(Scenery(), built_in())
        for direction in directions_of("Cover this. " + script):
            planner.direct(direction)
            plan = planner.plan()
            layers = [(s.clip.name, s.start, s.end) for actor in plan.actors.values() for s in actor.layers]
            yield layers, [shot.setup for shot in plan.shots]

    kept = list(plans())
    monkeypatch.setattr(Actor, "layers", lambda actor, horizon: Layers().updated(actor.body, actor.played, horizon))
    monkeypatch.setattr(heads_and_cameras, "coverage", lambda *given: coverage(*given[:5]))
    assert any(layers for layers, _ in kept) and kept == list(plans())


def test_what_a_direction_does_not_change_is_the_same_objects():
    planner = planner_for(
        SET + '@0 wave. @1 say "Hello.". @2 stop. @3 walk to here (0, 2). @9 side cam. Character two.'
    )
    before = planner.plan()
    planner.direct(directions_of("@12 turn left")[0])
    after = planner.plan()
    was, now = (plan.actors["Character One"] for plan in (before, after))
    assert now.root is was.root and now.feet is was.feet and after.shots[0] is before.shots[0]
    pairs = (was.strips[:-1], now.strips), (was.layers, now.layers), (before.beats, after.beats)
    for old, new in (*pairs, (before.lines, after.lines)):
        assert old and all(a is b for a, b in zip(old, new, strict=False))


def test_a_direction_that_fails_in_any_way_changes_nothing(monkeypatch):
    planner = planner_for("@0 walk")
    before = planner.plan()

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("voice_director.planning.heads_and_cameras.looks_of", interrupt)
        planner.direct(directions_of("@1 run")[0])
    assert planner.plan() == before


def test_feet_are_planted_once_for_each_actor_that_a_direction_changes(monkeypatch):
    planner, planted = planner_for(SET + "@0 Both. @0 Walk. Character one."), []
    plant = Footing.planted
    monkeypatch.setattr(Footing, "planted", lambda *given: planted.append(1) or plant(*given))
    planner.direct(directions_of("@1 turn left")[0])
    assert len(planted) == 2


@pytest.mark.parametrize("told_at", [2.0, 2.5, 2.9, 3.1])
def test_steps_that_were_seen_stay_and_replay_the_same_round_a_renewal(told_at):
    script, live, seen = f"@0 walk. @{told_at} turn left. @9 cut.", Planner(Scenery(), built_in()), []
    waiting = list(directions_of(script))
    for frame in range(9 * 24 + 1):
        while waiting and waiting[0].at * 24 <= frame:
            live.direct(waiting.pop(0))
        live.run_until(frame / 24)
        seen.append(live.plan().actors["Character One"].feet[0].at(frame))
    for planner in (live, planner_for(script)):
        assert planner.plan().actors["Character One"].feet[0].at(np.arange(len(seen))) == pytest.approx(np.array(seen))


def test_no_step_is_shortened_where_a_walk_is_renewed():
    foot = planner_for("@0 walk. @14 stop.").plan().actors["Character One"].feet[0].at(np.arange(36, 13 * 24))
    prints = np.unique(foot[1:, 1][abs(np.diff(foot[:, 1])) < 1e-6].round(2))
    strides = np.diff(prints)
    assert len(strides) > 8 and np.ptp(strides[strides > 0.3]) < 0.08
