"""Watches the scene as it now is, for the board: its cuts, its cameras, and where everyone and everything is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product

import bpy
import numpy as np
import shapely
from mathutils import Euler

from ...base.errors import DirectorError
from ...board.footage import Cut, Footage, Landmark, Viewpoint
from ...plan.heights import storeys_of
from ...plan.plan import Performance, Plan, Shot
from ...world.clearance import CLEARANCE
from ...world.pieces.prisms import Land, Lid, prisms_of
from ...world.scenery import Obstacle, Point
from .. import MARK
from ..beats.shot_numbers import filled_in
from ..cameras.markers import camera_at, cuts_in
from ..data.evaluating import evaluated
from ..data.making import is_the_takes, objects_in
from ..data.playhead import playhead_kept
from ..data.timeline import played_at
from ..data.units import units_in
from ..rigs.rig import Rig
from ..set.scene_names import name_of
from .stills import aspect_of

_MOST_GLANCES = 60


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
    storeys = _storeys(plan)
    landmarks, props = tuple(_landmarks(plan, storeys)), _props(scene, plan)
    step = max(round(plan.fps), plan.last_frame // _MOST_GLANCES, 1)
    glances = sorted({*range(0, plan.last_frame, step), *(frame for cut in cuts for frame in (cut.start, cut.end))})
    for frame in glances:
        view(frame)
    # Playing every frame would be slow, so the planned routes are bent to wherever the animator has put the actors.
    frames, routes, heads = np.arange(plan.last_frame + 1), {}, {}
    for name, actor in (each for each in plan.actors.items() if each[1].is_seen):
        planned = actor.root.at(glances)[:, :2]
        off = np.array([places[frame][name] for frame in glances]) - planned if name in rigs else planned * 0
        nudge = np.column_stack([*(np.interp(frames, glances, axis) for axis in off.T), frames * 0])
        routes[name], heads[name] = actor.root.at(frames)[:, :2] + nudge[:, :2], actor.head.at(frames) + nudge
    return Footage(plan, cuts, view, routes, heads, landmarks, props, tuple(glances), storeys)


def _cuts(scene: bpy.types.Scene, plan: Plan, first_frame: int) -> tuple[Cut, ...]:
    marked = [marker.frame - first_frame for marker in cuts_in(scene)[1:]]
    cameras: dict[int, bpy.types.Object] = {}
    for start in sorted({plan.opens, *(frame for frame in marked if plan.opens < frame <= plan.last_frame)}):
        camera = camera_at(scene, first_frame + start)
        if camera is None or camera.type != "CAMERA":
            raise DirectorError(f"frame {first_frame + start} cannot be rendered: it has no camera")
        cameras[start] = camera
    ends = [*list(cameras)[1:], plan.last_frame + 1]
    shots = [_shot_of(plan, camera) for camera in cameras.values()]
    firsts = [shot.number if shot and shot not in shots[:at] else None for at, shot in enumerate(shots)]
    return tuple(
        Cut(number, start, end - 1, camera.name, shot.setup if shot else None)
        for number, shot, (start, camera), end in zip(filled_in(firsts), shots, cameras.items(), ends, strict=True)
    )


def _shot_of(plan: Plan, camera: bpy.types.Object) -> Shot | None:
    ours = camera.get(MARK)
    return next((shot for shot in plan.shots if hasattr(ours, "get") and ours.get("shot") == shot.name), None)


def _viewpoint(scene: bpy.types.Scene, camera: bpy.types.Object, shot: Shot | None, frame: int) -> Viewpoint:
    graph = evaluated(scene)
    shown = camera.evaluated_get(graph)
    pose = np.array(shown.matrix_world.normalized(), dtype=float)
    pose[:3, 3] /= units_in(scene)
    projection = np.array(shown.calc_matrix_camera(graph, x=round(4000 * aspect_of(scene)), y=4000), dtype=float)
    lens = None if shown.data.type == "ORTHO" else shown.data.lens
    projection[:2, :3] *= 1 if lens else units_in(scene)
    as_planned = bool(
        shot
        and lens
        and abs(lens / shot.lens.at(frame)[0] - 1) < 0.04
        and np.linalg.norm(pose[:3, 3] - shot.location.at(frame)) < 0.25
        and abs(pose[:3, :3] - np.array(Euler(shot.rotation.at(frame)).to_matrix())).max() < 0.05
    )
    return Viewpoint(pose, projection, lens, as_planned)


def _storeys(plan: Plan) -> tuple[float, ...]:
    """Higher ground is another storey only if there is a room under it."""
    lowest, *others = storeys_of(plan.actors.values())

    def is_over_a_room(actor: Performance, z: float) -> bool:
        frames = actor.elevation.key_frames[abs(actor.elevation.key_values[:, 0] - z) < 0.1]
        return any(actor.ground.has_room_under(complex(x, y), z) for x, y, _ in actor.root.at(frames))

    return lowest, *(z for z in others if any(is_over_a_room(actor, z) for actor in plan.actors.values()))


def _landmarks(plan: Plan, storeys: Sequence[float]) -> Iterator[Landmark]:
    """What stands between the ankle and the head on each storey."""
    pieces: list[tuple[str, Sequence[Obstacle]]] = [(each.name, [each]) for each in plan.obstacles]
    pieces += [(each.title, prisms_of(each)) for each in plan.things if each.solid and each.kind != "prop"]
    for z, (name, prisms) in product(storeys, pieces):
        cut = [
            each for each in prisms if each.height > z + CLEARANCE.climb + 0.05 and each.base < z + CLEARANCE.headroom
        ]
        if cut := [each for each in cut if not isinstance(each, Lid | Land)]:
            yield Landmark(name, shapely.union_all([each.outline for each in cut]), max(e.height for e in cut), z)


def _props(scene: bpy.types.Scene, plan: Plan) -> dict[str, Point]:
    """Those that the take or the user has called props, and not all that is small."""
    made = {name_of(thing): thing for thing in objects_in(scene, "Props") if is_the_takes(thing)}
    moved = {name: (thing.matrix_world.translation / units_in(scene))[:] for name, thing in made.items()}
    props = (motion.prop for motion in plan.props if motion.holds or motion.prop.is_declared)
    return {prop.name: moved.get(prop.name, prop.centre) for prop in props}
