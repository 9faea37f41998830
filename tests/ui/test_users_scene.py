"""The animator's frame range, cameras and other add-ons, and what leaves the scene."""

import bpy
import numpy as np
import pytest

from tests.playback import watch
from voice_director.app import viewports
from voice_director.app.output.rendering import renderer
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.cli import main
from voice_director.stage.cameras.markers import camera_at
from voice_director.stage.data import compat, take_texts
from voice_director.stage.rendering.scene_cut import cuts_of
from voice_director.ui import handlers
from voice_director.ui.output.bake import GLTF

pytestmark = pytest.mark.usefixtures("add_on")

HIPS = "Character One", "Hips"


def direct(text):
    assert bpy.ops.voice_director.direct(text=text) == {"FINISHED"}


def frames(scene):
    return scene.frame_start, scene.frame_end


def end_of_take():
    return status().first_frame + status().plan.last_frame


@pytest.mark.parametrize("end", [600, 30, 250])
def test_the_range_grows_to_hold_the_take_and_is_never_cut_below_what_was_set(scene, end):
    scene.frame_end = end
    direct("Walk to here (0, -2). Action.")
    assert frames(scene) == (1, 600 if end == 600 else end_of_take())
    direct("reset")
    assert scene.frame_end == (end_of_take() if end == 250 else end)


def test_the_factory_range_still_holds_the_animators_own_keys(scene):
    scene.collection.objects.link(bird := bpy.data.objects.new("Bird", None))
    for frame in (1, 240):
        bird.keyframe_insert("location", frame=frame)
    direct("nod")
    assert frames(scene) == (1, 240)


@pytest.mark.parametrize("own", [(0, 500), (10, 30)])
def test_a_range_set_by_hand_outlasts_directions_and_playback(scene, screen, own):
    direct("Walk to here (0, -2). Action.")
    direct("cut")
    scene.frame_start, scene.frame_end = own
    direct("nod")
    assert screen.playing and scene.frame_start <= 1 and scene.frame_end > end_of_take()
    screen.play(1)
    direct("cut")
    assert not screen.playing and frames(scene) == own


def test_a_trim_does_not_cut_another_take_short(scene):
    direct("Walk to here (0, -2). Action.")
    scene.frame_end = 20
    direct("take two")
    direct("Walk to here (0, -3). Action.")
    assert scene.frame_end == end_of_take() > 20


def test_a_remapped_scene_plays_cuts_speaks_and_bakes_all_of_the_take(scene):
    scene.render.frame_map_new = 200
    direct('@0 walk to here (0, -2)\n@1 close-up\n@1 and say "Hello."')
    assert frames(scene) == (2, 2 * end_of_take())
    seen = watch(scene, moments := range(2, scene.frame_end + 1, 2))[HIPS]
    assert seen[-1, :2] == pytest.approx([0, -2], abs=0.1)
    cut = scene.frame_start + cuts_of(scene)[1].start
    assert cut == 50 == compat.strip_span(compat.strips_of(scene.sequence_editor)[0])[0]
    for frame, shot in ((cut - 1, "Shot 1"), (cut, "Shot 2")):
        scene.frame_set(frame)
        assert scene.camera.name == shot
    direct("bake")
    assert watch(scene, moments)[HIPS] == pytest.approx(seen, abs=0.011) and frames(scene) == (2, 2 * end_of_take())


def own_camera(scene):
    scene.collection.objects.link(camera := bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine")))
    scene.camera = camera
    return camera


def shown(scene):
    scene.frame_set(2)
    assert scene.camera == camera_at(scene, 2)
    return scene.camera.name


@pytest.mark.parametrize("shot", ["close-up", "long shot"])
def test_their_marker_opens_the_take_until_a_shot_is_directed_there(scene, shot):
    scene.timeline_markers.new("My opening", frame=1).camera = own_camera(scene)
    direct("@0 wave")
    assert shown(scene) == "Mine"
    direct(f"@0 {shot}")
    assert shown(scene) == "Shot 1" and scene.timeline_markers["My opening"].camera.name == "Mine"
    direct("undo")
    assert shown(scene) == "Mine"


@pytest.mark.parametrize("back", ["undo", "reset", "take two"])
@pytest.mark.parametrize("at", [0, 1])
def test_their_active_camera_films_until_a_shot_is_directed_and_when_the_shots_go(scene, at, back):
    mine = own_camera(scene)
    direct("@0 wave")
    assert shown(scene) == "Mine" and not scene.timeline_markers
    direct(f"@{at} close-up")
    assert shown(scene) == ("Mine" if at else "Shot 1")
    scene.frame_set(30)
    assert scene.camera.name == f"Shot {at + 1}"
    mine.name = "Renamed"
    direct(back)
    assert scene.camera == mine and not scene.timeline_markers and len(bpy.data.cameras) == 1


@pytest.mark.parametrize("shot", ["long shot", "zoom in", "push in"])
def test_a_direction_that_makes_no_new_shot_still_shows(scene, shot):
    own_camera(scene)
    direct("@0 wave")
    direct(f"@1 {shot}")
    scene.frame_set(30)
    assert scene.camera.name.startswith("Shot")
    direct("undo")
    assert shown(scene) == "Mine"


@pytest.mark.parametrize(("lens", "films"), [(50, "Shot 1"), (35, "Mine")])
def test_only_the_untouched_default_camera_gives_way_to_the_opening(scene, lens, films):
    camera = own_camera(scene)
    camera.location, camera.rotation_euler, camera.data.lens = (7.3589, -6.9258, 4.9583), (1.1093, 0, 0.8149), lens
    direct("wave")
    assert shown(scene) == films


def test_a_render_through_their_camera_keeps_what_is_not_keyed_yet(scene, tmp_path):
    camera = own_camera(scene)
    camera.location, camera.rotation_euler, camera["mood"] = (0, -6, 1), (1.57, 0, 0), 1.0
    for owner, path in (camera, '["mood"]'), (camera.data, "lens"), (camera.data, "dof.focus_distance"):
        owner.keyframe_insert(path, frame=1)
    direct("@0 nod")
    arm = scene.objects["Character One"].pose.bones["LeftArm"]
    arm.rotation_quaternion, camera["mood"], camera.data.lens, camera.data.dof.focus_distance = (0, 1, 0, 0), 2.0, 20, 3
    scene.voice_director_boards.folder = str(tmp_path)
    renderer().render(scene, "board")
    bpy.context.view_layer.update()
    assert list(tmp_path.glob("*.pdf")) and scene.camera == camera
    assert arm.rotation_quaternion[:] == (0, 1, 0, 0)
    assert (camera["mood"], camera.data.lens, camera.data.dof.focus_distance) == (2, 20, 3)


OLD_LINES = "Character two, zoom in\nWave, character one\nRight, nod\n"


def wordings():
    return "; ".join(status().wordings)


@pytest.mark.parametrize("header", ["", "#! voice-director take: 1\n#! clips: built-in\n#! first frame: 1\n"])
def test_stored_lines_keep_their_meaning_and_new_ones_are_read_as_meant(scene, tmp_path, header):
    (text := take_texts.new()).from_string(header + OLD_LINES)
    take_texts.make_current(scene, text)
    catch_up(scene)
    old = "character two; zoom in; wave; character one; turn right; nod"
    assert wordings() == old
    text.from_string(text.as_string() + "Bow, character two  # low\n")
    catch_up(scene)
    assert wordings() == f"{old}; character two; bow" and OLD_LINES in text.as_string() and "# low" in text.as_string()
    direct("nod")
    bpy.ops.voice_director.export_take(filepath=str(tmp_path / "a.txt"))
    bpy.ops.voice_director.import_take(filepath=str(tmp_path / "a.txt"))
    assert wordings() == f"{old}; character two; bow; @0 nod"


def test_an_imported_script_is_read_as_meant(scene, tmp_path):
    (tmp_path / "a.txt").write_text("Right, wave, character two\n")
    bpy.ops.voice_director.import_take(filepath=str(tmp_path / "a.txt"))
    assert wordings() == "character two; wave"


def test_a_script_run_on_its_own_output_makes_nothing_twice(tmp_path):
    the_set = "Draw box (-1, -3) (2, -2). Place a ball here (0, -5). Place a chair here (4, 4). "
    (tmp_path / "a.txt").write_text(the_set + "Walk to here (0, -5) and pick it up.")
    (tmp_path / "b.txt").write_text("Draw box (7, 7) (8, 8). Place a ball here (3, 3). Nod.")
    counts = []
    for number, name in enumerate("aaba"):
        earlier = ["--scene", str(tmp_path / f"{number - 1}.blend")] if number else []
        assert main(["run", str(tmp_path / f"{name}.txt"), *earlier, "--blend", str(tmp_path / f"{number}.blend")]) == 0
        counts.append([len(bpy.data.collections[each].objects) for each in ("Obstacles", "Props")])
        if number == 0:
            first = watch(bpy.context.scene, [bpy.context.scene.frame_end])
        if number == 1:
            assert watch(bpy.context.scene, [bpy.context.scene.frame_end])["Ball"] == pytest.approx(first["Ball"])
    assert counts == [[2, 1], [2, 1], [3, 2], [3, 2]]


@pytest.mark.parametrize("baked", [False, True])
def test_gltf_has_what_plays_as_one_animation_with_its_cameras(scene, tmp_path, baked):
    direct("Place a ball here (0, -1). Walk to here (0, -1) and pick it up. Tracking shot. Action.")
    if baked:
        direct("bake")
    moments = range(1, scene.frame_end, 12)
    seen, camera = watch(scene, moments), scene.camera.name
    eye = scene.camera.matrix_world.translation.copy()
    bpy.ops.export_scene.gltf(filepath=str(path := tmp_path / "take.glb"), **GLTF)
    assert path.read_bytes().count(b'"channels"') == 1
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    scene = bpy.context.scene
    scene.camera = scene.objects[camera]
    again = watch(scene, moments)
    for joint in ("Hips", "RightHand", "LeftToeBase"):
        assert again["Character One", joint] == pytest.approx(seen["Character One", joint], abs=0.005)
    assert np.array(scene.objects["Ball"].matrix_world.translation) == pytest.approx(seen["Ball"][-1], abs=0.005)
    assert (scene.camera.matrix_world.translation - eye).length < 0.005


@pytest.mark.parametrize("options", [set(), {"BLOCKING"}])
def test_edits_are_followed_while_another_add_on_runs_unless_it_holds_the_pointer(scene, options):
    class Other(bpy.types.Operator):
        bl_idname, bl_label, bl_options = "other.all_day", "Other", options

        def execute(self, context):
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}

        def modal(self, context, event):
            return {"PASS_THROUGH"}

    direct("Walk to here (0, -2). Action.")
    bpy.utils.register_class(Other)
    try:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.other.all_day()
        text = take_texts.current(scene)
        text.from_string(text.as_string().replace("(0, -2)", "(0, -4)"))
        for _ in range(2):
            handlers._poll()
        assert watch(scene, [scene.frame_end])[HIPS][0, 1] == pytest.approx(-2 if options else -4, abs=0.1)
    finally:
        bpy.utils.unregister_class(Other)
    assert not viewports.is_tool_in_use()
