"""Watches the scene as it now is, for the board: its cuts, its cameras, and where everyone and everything is."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import bpy
import numpy as np
import shapely
from mathutils import Euler

from ...base.errors import DirectorError
from ...board.footage import Cut, Footage, Landmark, Viewpoint
from ...plan.plan import Plan, Shot
from ...world.clearance import CLEARANCE
from ...world.footprint import footprint
from ...world.scenery import Point
from ...world.surfaces import level_faces
from .. import MARK
from ..cameras.markers import camera_at, cuts_in
from ..data.making import is_the_takes, objects_in
from ..data.playhead import playhead_kept
from ..data.timeline import played_at
from ..rigs.rig import Rig
from ..set.scene_names import name_of
from ..set.survey import evaluated, set_pieces, triangles_of
from .stills import aspect_of

_MOST_GLANCES = 60
_LAND = 10  # metres across


@contextmanager
def footage_of(scene: bpy.types.Scene, plan: Plan, first_frame: int) -> Iterator[Footage]:
    """Asking for a view changes the scene's frame, so do that only inside the block, which puts it back."""
    with playhead_kept(scene):
        yield _watch(scene, plan, first_frame)


def _watch(scene: bpy.types.Scene, plan: Plan, first_frame: int) -> Footage:
    cuts = _cuts(scene, plan, first_frame)
    cast = {name_of(thing): thing for thing in scene.objects if thing.type == "ARMATURE"}
    rigs = {name: rig for name in plan.actors if name in cast and (rig := Rig.of(cast[name]))}
    places: dict[int, dict[str, tuple[float, ...]]] = {}

    @cache
    def view(frame: int) -> Viewpoint:
        scene.frame_set(played_at(scene, first_frame + frame))
        places[frame] = {name: rig.place()[:2] for name, rig in rigs.items()}
        camera = camera_at(scene, first_frame + frame)
        return _viewpoint(scene, camera, _shot_of(plan, camera), frame)

    view(0)
    landmarks, props = tuple(_landmarks(scene, plan)), _props(scene, plan)
    step = max(round(plan.fps), plan.last_frame // _MOST_GLANCES, 1)
    glances = sorted({*range(0, plan.last_frame, step), *(frame for cut in cuts for frame in (cut.start, cut.end))})
    for frame in glances:
        view(frame)
    # Playing every frame would be slow, so the planned routes are bent to wherever the animator has put the actors.
    frames, routes, heads = np.arange(plan.last_frame + 1), {}, {}
    for name, actor in plan.actors.items():
        planned = actor.root.at(glances)[:, :2]
        off = np.array([places[frame][name] for frame in glances]) - planned if name in rigs else planned * 0
        nudge = np.column_stack([*(np.interp(frames, glances, axis) for axis in off.T), frames * 0])
        routes[name], heads[name] = actor.root.at(frames)[:, :2] + nudge[:, :2], actor.head.at(frames) + nudge
    return Footage(plan, cuts, view, routes, heads, landmarks, props, tuple(glances))


def _cuts(scene: bpy.types.Scene, plan: Plan, first_frame: int) -> tuple[Cut, ...]:
    marked = [marker.frame - first_frame for marker in cuts_in(scene)[1:]]
    cameras: dict[int, bpy.types.Object] = {}
    for start in sorted({0, *(frame for frame in marked if 0 < frame <= plan.last_frame)}):
        camera = camera_at(scene, first_frame + start)
        if camera is None or camera.type != "CAMERA":
            raise DirectorError(f"frame {first_frame + start} cannot be rendered: it has no camera")
        cameras[start] = camera
    ends = [*list(cameras)[1:], plan.last_frame + 1]
    return tuple(
        Cut(number, start, end - 1, camera.name, shot.setup if (shot := _shot_of(plan, camera)) else None)
        for number, ((start, camera), end) in enumerate(zip(cameras.items(), ends, strict=True), 1)
    )


def _shot_of(plan: Plan, camera: bpy.types.Object) -> Shot | None:
    ours = camera.get(MARK)
    return next((shot for shot in plan.shots if hasattr(ours, "get") and ours.get("shot") == shot.name), None)


def _viewpoint(scene: bpy.types.Scene, camera: bpy.types.Object, shot: Shot | None, frame: int) -> Viewpoint:
    graph = evaluated(scene)
    shown = camera.evaluated_get(graph)
    pose = np.array(shown.matrix_world.normalized(), dtype=float)
    projection = np.array(shown.calc_matrix_camera(graph, x=round(4000 * aspect_of(scene)), y=4000), dtype=float)
    lens = None if shown.data.type == "ORTHO" else shown.data.lens
    as_planned = bool(
        shot
        and lens
        and abs(lens / shot.lens.at(frame)[0] - 1) < 0.04
        and np.linalg.norm(pose[:3, 3] - shot.location.at(frame)) < 0.25
        and abs(pose[:3, :3] - np.array(Euler(shot.rotation.at(frame)).to_matrix())).max() < 0.05
    )
    return Viewpoint(pose, projection, lens, as_planned)


def _landmarks(scene: bpy.types.Scene, plan: Plan) -> Iterator[Landmark]:
    """What stands on the storeys where the actors are. Land that only slopes up is no landmark."""
    graph, storeys = evaluated(scene), {round(float(each.elevation.final[0]), 1) for each in plan.actors.values()}
    for thing in dict.fromkeys([*objects_in(scene, "Obstacles"), *set_pieces(scene)]):
        if thing.type != "MESH" or not len(corners := triangles_of(thing, graph)):
            continue
        if np.ptp(corners[..., :2], axis=(0, 1)).min() > _LAND and len(level_faces(corners)) == len(corners):
            continue
        top = float(corners[..., 2].max())
        whole = thing.parent if thing.parent and thing.parent.type == "EMPTY" else thing
        cuts = [(z + CLEARANCE.step, z + CLEARANCE.overhead) for z in storeys or [0]]
        outline = shapely.union_all([footprint(corners, *cut, CLEARANCE.room) for cut in cuts if top > cut[0]])
        if not outline.is_empty:
            yield Landmark(name_of(whole), outline, top)


def _props(scene: bpy.types.Scene, plan: Plan) -> dict[str, Point]:
    made = {name_of(thing): thing for thing in objects_in(scene, "Props") if is_the_takes(thing)}
    moved = {name: thing.matrix_world.translation[:] for name, thing in made.items()}
    return {motion.prop.name: moved.get(motion.prop.name, motion.prop.centre) for motion in plan.props}
