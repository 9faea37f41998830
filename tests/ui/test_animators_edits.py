import bpy
import numpy as np
import pytest

from tests.playback import watch
from voice_director.app.state.status import status
from voice_director.stage.data.compat import curves_of
from voice_director.stage.keying.key_edits import is_edited

ops, ONE = bpy.ops.voice_director, "Character One"

pytestmark = pytest.mark.usefixtures("add_on")


def direct(text):
    status().messages.clear()
    assert ops.direct(text=text) == {"FINISHED"}
    return str(list(status().messages))


def track(name):
    return bpy.data.objects[ONE].animation_data.nla_tracks[name]


def root_x():
    return curves_of(track("Director: Root path").strips[0].action).find("location", index=0)


def kept():
    tracks = bpy.data.objects[ONE].animation_data.nla_tracks
    return [each.name for each in (*tracks, *bpy.data.actions) if each.name.startswith("Kept")]


def reload(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path / "edited.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(path / "edited.blend"))
    return bpy.context.scene


def test_edits_outlive_a_reload_and_later_directions_until_discarded(scene, tmp_path):
    direct("Walk to here (0, -3). Pick up. Nod. Action.")
    actor, foot = scene.objects[ONE], scene.objects[f"{ONE} Left Foot"]
    assert not any(map(is_edited, bpy.data.actions))
    actor.pose.bones["Head"].keyframe_insert("scale", frame=5)
    track("Director: Body B").strips[0].mute = True
    track("Director: Body A").strips[1].frame_start_ui += 2
    moved = track("Director: Body A").strips[1].frame_start
    curves_of(foot.animation_data.action)[0].keyframe_points[3].co_ui.y += 0.2
    printed = tuple(curves_of(foot.animation_data.action)[0].keyframe_points[3].co)
    curves_of(bpy.data.actions["Walk"])[0].keyframe_points[0].co_ui.y += 0.5
    bpy.data.collections["Props"].objects[0].constraints[0].mute = True
    scene = reload(tmp_path)
    direct("Put down. Walk to here (2, -3). Action.")

    def edits():
        return [
            track("Director: Body B").strips[0].mute,
            track("Director: Body A").strips[1].frame_start == moved,
            tuple(curves_of(scene.objects[f"{ONE} Left Foot"].animation_data.action)[0].keyframe_points[3].co)
            == printed,
            is_edited(track("Director: Body B").strips[0].action),
            bpy.data.collections["Props"].objects[0].constraints[0].mute,
        ]

    assert edits() == [True] * 5 and not kept()
    ops.discard_edits()
    assert edits() == [False] * 5 and "Kept: Walk" in kept()
    assert len(curves_of(scene.objects[ONE].animation_data.action)) == 3


def test_what_a_direction_replaces_is_put_by_with_a_note(scene):
    direct("Walk to here (0, -4). Bow. Action.")
    bow = next(s for t in ("A", "B") for s in track(f"Director: Body {t}").strips if s.name.startswith("Bow"))
    bow.use_reverse = True
    root_x().keyframe_points[-1].co_ui.y = 0.7
    before = [root_x().evaluate(frame) for frame in range(1, 24)]
    told = direct("@1 run")
    assert "muted track" in told and "Kept: Character One root path" in told
    backup = track(kept()[0])
    assert backup.mute and backup.strips[0].use_reverse
    assert curves_of(bpy.data.actions["Kept: Character One root path"])[0].keyframe_points[-1].co.y == pytest.approx(
        0.7
    )
    assert [root_x().evaluate(frame) for frame in range(1, 24)] == pytest.approx(before, abs=1e-3)


def test_deleted_and_added_strips_stay_so_where_nothing_new_needs_the_room(scene):
    direct("Walk to here (0, -2). Bow. Walk to here (0, -4). Action.")
    strips = track("Director: Body B").strips
    strips.remove(strips[0])
    start = strips[0].frame_start
    mine = strips.new("Mine", scene.frame_end + 20, bpy.data.actions["Bow"])
    mine.name = "Mine"
    direct("Walk to here (0, -9). Bow. Nod. Action.")
    assert strips[0].frame_start == start
    assert [strip.name for strip in track("Kept: Body B").strips] == ["Mine"]


def sliding(scene, frames):
    """How far the toes go while on the floor, and how far they get from the hips."""
    seen = watch(scene, frames)
    toes = np.stack([seen[ONE, side + "ToeBase"] for side in ("Left", "Right")], axis=1)
    steps = np.linalg.norm(np.diff(toes, axis=0), axis=-1).min(axis=1)
    return steps.sum(), abs(toes[..., 0] - seen[ONE, "Hips"][:, :1]).min(axis=1).max()


@pytest.mark.parametrize("keyed", [False, True])
def test_feet_are_replanted_on_a_path_that_was_dragged_aside(scene, tmp_path, keyed):
    direct("@0 walk. @5 stop.")  # A walk that is steered live has no marks to put the bend into.
    frames = range(25, 95)
    straight, _ = sliding(scene, frames)
    scene.frame_set(60)
    scene.objects[ONE].location.x = 1
    if keyed:
        scene.objects[ONE].keyframe_insert("location")
    direct("replant the feet")
    scene = reload(tmp_path)
    direct("Walk to here (3, -6). Action.")
    slid, astray = sliding(scene, frames)
    assert root_x().evaluate(60) == pytest.approx(1, abs=0.01)
    assert slid < straight + 0.05 and astray < 0.3
    assert sliding(scene, [scene.frame_end - 1, scene.frame_end])[1] < 0.3
    scene.frame_set(38)
    assert scene.objects[ONE].rotation_euler.z > 0.15
