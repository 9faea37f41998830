import numpy as np
import pytest

from tests.takes import plan_of
from voice_director.base.errors import DirectorError
from voice_director.stage.rendering.scene_footage import footage_of
from voice_director.stage.set.survey import survey
from voice_director.stage.staging import stage_plan

GAME = """@0 place a chalk grid here (0, -3)
@1 place a chalk cross here (1, -2)
@1 place a chalk spot here (4, 0)
@2 place a chalk grid here (0, -3)
@3 place a chalk nought here (1, -2)
"""


def test_drawings_appear_on_cue_and_a_new_grid_rubs_out_those_in_it(scene):
    def shown(seconds):
        scene.frame_set(1 + round(seconds * 24))
        return {thing.name for thing in scene.objects if thing.name.startswith("Chalk") and thing.scale.x > 0.01}

    before = plan_of("\n".join(GAME.splitlines()[:3]))
    stage_plan(scene, before, 1)
    stage_plan(scene, plan_of(GAME), 1, before)
    assert [shown(seconds) - {"Chalk grid"} for seconds in (0.9, 1.5, 2.5, 3.5)] == [
        set(),
        {"Chalk cross", "Chalk spot"},
        {"Chalk spot"},
        {"Chalk spot", "Chalk nought"},
    ]
    assert "Chalk grid" in shown(0) & shown(2.1)
    assert not survey(scene).props
    stage_plan(scene, before, 1)
    assert shown(3.5) == {"Chalk grid", "Chalk cross", "Chalk spot"}


def test_nobody_walks_round_a_drawing_or_picks_it_up():
    walk = "Walk to here (0, -3). Pick up."
    plain, chalked = plan_of(walk), plan_of("Place a chalk cross here (0, -3). " + walk)
    assert (plain.actors["Character One"].root.samples == chalked.actors["Character One"].root.samples).all()
    assert [each.prop.name for each in chalked.props if each.holds] == ["Ball"]
    with pytest.raises(DirectorError, match="drawn on the floor"):
        plan_of("Place a chalk cross here (0, -3). Pick up the chalk cross.")


def test_the_master_keeps_a_grid_in_the_picture(scene):
    plan = plan_of(f"Place character two here (0, 0). Character one.\n{GAME}@3 walk to here (0, -2)")
    stage_plan(scene, plan, 1)
    corners = np.array([(x, y, 0) for x in (-1.5, 1.5) for y in (-4.5, -1.5)])
    with footage_of(scene, plan, 1) as footage:
        assert all((abs(footage.view(frame).project(corners)[:, :2] - 0.5) < 0.5).all() for frame in footage.glances)


def test_pointing_at_a_near_square_does_not_flip_the_elbow(scene):
    stage_plan(scene, plan := plan_of("Point here (-1, -3). Point here (0, -1)"), 1)
    elbow, places = scene.objects["Character One"].pose.bones["RightForeArm"], []
    for frame in range(1, plan.last_frame):
        scene.frame_set(frame)
        places.append(elbow.head[:])
    assert np.linalg.norm(np.diff(places, 4, axis=0), axis=1).max() / 6 < 0.04
