"""A whole plan as Blender data. Called again with a later plan, it changes only what differs."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import fields, replace
from functools import partial
from math import dist

import bpy

from ..base.errors import DirectorError
from ..base.sequences import shared_start
from ..plan.hand_shapes import hand_shapes
from ..plan.plan import Plan, PropMotion
from ..world.scenery import Obstacle
from . import HOME, MARK
from .actors.finger_strips import finger_tracks
from .actors.head_turn import stage_gaze
from .actors.held_props import release_props, stage_prop
from .actors.life import life_tracks
from .actors.performer import dismiss, readied, stage_performance
from .actors.sound_strips import check_recordings, stage_lines
from .baking.baked import unbake
from .beats.ledger import change_ledgers
from .cameras.own_camera import notice_own_camera
from .cameras.shot_cameras import follow_shots, settle_cuts, stage_shots
from .data import memory, take_texts
from .data.making import STANDS_FOR, is_the_takes, objects_in
from .data.recordings import part_namesakes, tidy_sounds
from .data.timeline import drop_trims, fit_range, notice_range
from .data.units import follow_units
from .edits.identity import KNOWN_AS, stamp
from .edits.replanting import REPLANTED, replanted
from .faces.face_tracks import clear_face, stage_face
from .keying import displaced_edits
from .keying.fix_layer import end_fixes
from .keying.removing import remove_object
from .rigs.mannequin import make_mannequin
from .rigs.rig import Rig
from .rigs.rig_cache import drop_unplayed, rig_of
from .set.furnishing import ensure_floor_and_light, make_obstacle, make_prop, uses_the_plane
from .set.moved_pieces import stage_pieces
from .set.unpacking import movable_objects

_RECIPE, _PUT_AT = "voice_director_recipe", "voice_director_put_at"
# By name: a text that changes whenever the thing does, and how to make it.
_Wanted = dict[str, tuple[str, Callable[[], bpy.types.Object]]]


def stage_plan(scene: bpy.types.Scene, plan: Plan, first_frame: int, staged: Plan | None = None) -> list[str]:
    """`staged` is the plan that the scene is known to hold already, if any. Returns notes for the animator."""
    plan, staged = _seen(plan), staged and _seen(staged)
    notice_range(scene)
    follow_units(scene)
    has_new_camera = notice_own_camera(scene)
    unbaked = unbake(scene)
    if staged is None or unbaked:
        memory.forget()
    if staged is None or uses_the_plane(staged) != uses_the_plane(plan):
        ensure_floor_and_light(scene, uses_the_plane(plan), plan.things)
    boxes = _keep_made(scene, "obstacle", _boxes(scene, plan))
    props = _keep_made(scene, "prop", _props(scene, plan))
    before = {motion.prop.name: motion for motion in staged.props} if staged else {}
    changed = [name for name in plan.actors if not (staged and _same(plan, staged, name))]
    handled = [each for each in plan.props if before.get(each.prop.name) is not each or _is_with(each, changed)]
    if changed and any(REPLANTED in thing for thing in scene.objects):
        changed = list(plan.actors)  # Any of them may be looking at the one who is on another path.
    holders = [name for motion in handled for name in motion.holds]
    rigs = {name: _rig(scene, name, plan.number_of(name)) for name in dict.fromkeys(changed + holders)}
    stamp(rig.object for rig in rigs.values())
    shown = replanted(plan, {name: rigs[name] for name in changed}, first_frame)
    for name in changed:
        performance, spoken = shown.actors[name], [line for line in plan.lines if line.actor == name]
        hands = hand_shapes(name, performance, plan.props, plan.last_frame)
        details = finger_tracks(rigs[name], hands, plan.fps, first_frame)
        details |= stage_face(rigs[name], performance, spoken, plan.fps, first_frame)
        details |= life_tracks(rigs[name], name, performance, plan.lines, plan.fps, first_frame)
        stage_performance(scene, rigs[name], performance, details, plan.fps, first_frame)
        stage_gaze(scene, rigs[name], performance.gaze, first_frame)
    if handled or staged is None or staged.pieces != plan.pieces:
        _stage_things(scene, plan, handled, props | boxes, rigs, first_frame, staged)
    holdable = (thing for thing in scene.objects if thing.constraints)
    in_use = {getattr(c, "target", None) for thing in holdable for c in thing.constraints}
    for grip in [thing for thing in objects_in(scene, "Contacts") if thing.get(MARK) == "grip" and thing not in in_use]:
        remove_object(grip)
    if staged is None or staged.actors.keys() != plan.actors.keys():
        _dismiss_all_but(scene, plan.actors)
    drop_unplayed(plan)
    notes = displaced_edits.notes()
    if has_new_camera or not (staged and follow_shots(scene, staged.shots, plan.shots, first_frame)):
        notes += stage_shots(scene, plan.shots, first_frame)
    notes += settle_cuts(scene, plan.shots)
    notes += stage_lines(scene, plan.lines, first_frame)
    notes += fit_range(scene, first_frame + plan.opens, first_frame + plan.last_frame)
    return unbaked + notes


def _seen(plan: Plan) -> Plan:
    return replace(plan, actors={name: actor for name, actor in plan.actors.items() if actor.is_seen})


def _is_with(motion: PropMotion, actors: Sequence[str]) -> bool:
    return any(name in actors and hold.final[0] for name, hold in motion.holds.items())


def _stage_things(
    scene: bpy.types.Scene,
    plan: Plan,
    handled: Sequence[PropMotion],
    made: dict[str, bpy.types.Object],
    rigs: dict[str, Rig],
    first_frame: int,
    staged: Plan | None,
) -> None:
    """Props, doors and chairs."""
    moved = {name for each in plan.pieces for name in each.names} | {
        each.prop.name for each in plan.props if each.holds
    }
    things = made | movable_objects(scene, moved - made.keys())
    release_props(scene, but=[things[each.prop.name] for each in plan.props if each.holds])
    for motion in handled:
        if (motion.holds or motion.prop.made) and (thing := things.get(motion.prop.name)):
            stage_prop(scene, thing, motion, plan, rigs, first_frame)
    if staged is None or staged.pieces != plan.pieces:
        stage_pieces(scene, plan.pieces, things, first_frame)


def check_plan(scene: bpy.types.Scene, plan: Plan, staged: Plan | None) -> None:
    for name in plan.actors:
        if not (staged and name in staged.actors) and (thing := scene.objects.get(name)):
            _humanoid(Rig.of(thing), name)
            if thing.library:
                raise DirectorError(f'"{name}" is linked; make a library override of it')
    check_recordings(scene, plan.lines[shared_start(staged.lines, plan.lines) if staged else 0 :])


def adopt_set(scene: bpy.types.Scene) -> None:
    """Makes the boxes, props and actors that the scene's take made into a plain set, for another take to play in."""
    part_namesakes(scene)
    tidy_sounds()  # or its lines would go with their strips
    drop_trims(scene)
    change_ledgers(scene, take_texts.current(scene), None)
    for thing in scene.objects:
        thing.pop(STANDS_FOR, None)
        thing.pop(KNOWN_AS, None)


def made_earlier(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The boxes and props that some take made, and that are still where it put them."""
    made = (thing for thing in scene.objects if _RECIPE in thing)
    return [each for each in made if HOME in each or dist(each.get(_PUT_AT, each.location), each.location) < 0.01]


def reclaim(scene: bpy.types.Scene, plan: Plan) -> bool:
    """Gives the take those of the set's things that it would make again. Returns whether there were any."""
    earlier = {_unnumbered(f"{thing.name} {thing[_RECIPE]}"): thing for thing in reversed(made_earlier(scene))}
    count = len(earlier)
    for name, (recipe, _) in (_boxes(scene, plan) | _props(scene, plan)).items():
        if thing := earlier.pop(_unnumbered(f"{name} {recipe}"), None):
            thing.name, thing[STANDS_FOR], thing[_RECIPE] = name, name, recipe
    return len(earlier) < count


def _unnumbered(named_recipe: str) -> str:
    """Its number depends on what else the set holds."""
    return re.sub(r"( \d+)?(\.\d{3})?(?= [A-Z]|')", "", named_recipe)


def _boxes(scene: bpy.types.Scene, plan: Plan) -> _Wanted:
    return {o.name: (_recipe_of(o), partial(make_obstacle, scene, o)) for o in plan.obstacles if o.drawn}


def _props(scene: bpy.types.Scene, plan: Plan) -> _Wanted:
    return {m.prop.name: (str(m.prop), partial(make_prop, scene, m.prop)) for m in plan.props if m.prop.made}


def _recipe_of(obstacle: Obstacle) -> str:
    return obstacle.outline.wkt + (f" at {obstacle.base:.4f}" if obstacle.base else "")


def _dismiss_all_but(scene: bpy.types.Scene, cast: Container[str]) -> None:
    for actor in [thing for thing in scene.objects if thing.type == "ARMATURE" and HOME in thing]:
        made = is_the_takes(actor)
        if (actor[STANDS_FOR] if made else actor.name) not in cast and (rig := Rig.of(actor)):
            stage_gaze(scene, rig, None, 0)
            clear_face(rig)
            dismiss(rig)
            end_fixes(actor)
            if made and not actor.animation_data.nla_tracks and not actor.animation_data.action:
                for part in (*(child for child in actor.children if MARK in child), actor):
                    remove_object(part)


def _same(plan: Plan, staged: Plan, actor: str) -> bool:
    now, before = plan.actors[actor], staged.actors.get(actor)
    shared = shared_start(staged.lines, plan.lines)
    speaks = any(line.actor == actor or now.gaze for line in set(plan.lines[shared:]) ^ set(staged.lines[shared:]))
    return (
        before is not None and not speaks and all(getattr(now, f.name) == getattr(before, f.name) for f in fields(now))
    )


def _rig(scene: bpy.types.Scene, name: str, number: int) -> Rig:
    actor = scene.objects.get(name)
    if actor is None:
        actor = next((o for o in scene.objects if is_the_takes(o) and o[STANDS_FOR] == name), None)
    if actor is None:
        actor = make_mannequin(scene, name, number)
        actor[STANDS_FOR] = name
    readied(scene, _humanoid(rig_of(actor), name))
    return _humanoid(rig_of(actor), name)


def _humanoid(rig: Rig | None, name: str) -> Rig:
    if rig is None:
        raise DirectorError(f'the scene has an object called "{name}" that is not a humanoid armature; rename it')
    return rig


def _keep_made(scene: bpy.types.Scene, kind: str, wanted: _Wanted) -> dict[str, bpy.types.Object]:
    things: dict[str, bpy.types.Object] = {}
    for thing in [thing for thing in scene.objects if thing.get(MARK) == kind and is_the_takes(thing)]:
        name = thing.get(STANDS_FOR)
        if name in things:
            del thing[STANDS_FOR]  # The animator's copy.
        elif name in wanted and wanted[name][0] == thing.get(_RECIPE):
            things[name] = thing
        else:
            remove_object(thing)
    for name, (recipe, make) in wanted.items():
        if name not in things:
            things[name] = make()
            things[name][_RECIPE], things[name][_PUT_AT] = recipe, things[name].location[:]
    return things
