"""Keeps track of who is who when the animator renames, duplicates or deletes what a take uses."""

from collections.abc import Iterable

import bpy

from .. import ALIAS, MARK
from ..baking.baked import is_baked, keep_replaced
from ..baking.sampling import is_helper, our_constraints
from ..data.evaluating import evaluated
from ..data.making import STANDS_FOR, is_the_takes
from ..faces import controls as face
from ..faces.own_shapes import give_back_shapes
from ..keying import displaced_edits
from ..keying.key_edits import is_edited
from ..keying.nla import PREFIX
from ..keying.removing import remove_object
from ..rigs.bone_mapping import correct, corrections
from ..rigs.prepare_user_rig import give_back

KNOWN_AS = "voice_director_known_as"  # The name that an object had when a take last used it. Copies inherit it.


def stamp(things: Iterable[bpy.types.Object | None]) -> None:
    for thing in things:
        if thing and not thing.library and thing.get(KNOWN_AS) != thing.name:
            thing[KNOWN_AS] = thing.name


def free_copies(scene: bpy.types.Scene) -> list[str]:
    """Makes each duplicate of an actor a new actor. Returns notes."""
    notes = []
    for original, *copies in _bearers(scene).values():
        for copy in copies:
            del copy[KNOWN_AS]
            if copy.type == "ARMATURE":
                evaluated(scene)
                set_free(copy, original)
                notes.append(f"{copy.name} is a new actor, with none of {original.name}'s directions.")
    return notes


def accept_renames(scene: bpy.types.Scene) -> dict[str, bpy.types.Object]:
    """Returns what has been renamed, by the name that takes know it by. A renamed mannequin becomes the user's."""
    renamed = {}
    for name, (thing, *_) in _bearers(scene).items():
        if thing.name != name and not is_the_takes(thing):
            renamed[thing.pop(STANDS_FOR, name)] = thing
        stamp([thing])
    return renamed


def _bearers(scene: bpy.types.Scene) -> dict[str, list[bpy.types.Object]]:
    """Those known by each name, the original first."""
    bearers: dict[str, list[bpy.types.Object]] = {}
    for thing in sorted(scene.objects, key=lambda thing: (thing.name != thing.get(KNOWN_AS), thing.session_uid)):
        if KNOWN_AS in thing:
            bearers.setdefault(thing[KNOWN_AS], []).append(thing)
    return bearers


def sweep_leftovers(scene: bpy.types.Scene) -> None:
    """The targets of an actor who has been deleted. A mannequin's body may have been sculpted, so it is only hidden."""
    used: set[bpy.types.Object] = set()
    ours = {thing for thing in scene.objects if is_helper(thing)}
    bodies = [thing for thing in scene.objects if thing.get(MARK) == "body" and thing.name.endswith(" Body")]
    unseen = [thing for thing in bpy.data.objects if thing not in ours]
    while unseen:
        thing = unseen.pop()
        constraints = [each for part in (thing, *(thing.pose.bones if thing.pose else ())) for each in part.constraints]
        aims = {getattr(each, role, None) for each in constraints for role in ("target", "space_object")}
        found = ({thing.parent, *aims} & ours) - used
        used |= found
        unseen += found
    for thing in ours - used:
        if not (thing.parent and thing.parent.type == "ARMATURE"):
            remove_object(thing)
    for body in bodies:
        if body.parent is None and any(each.type == "ARMATURE" and not each.object for each in body.modifiers):
            del body[MARK]
            body.hide_render = True
            if body.visible_get():
                body.hide_set(True)


def set_free(copy: bpy.types.Object, original: bpy.types.Object) -> None:
    """Its tracks and targets are the original's, which would pull it back onto the original's path."""
    world, bones = copy.matrix_world.copy(), corrections(copy)
    for holder, constraint in list(our_constraints(copy)):
        holder.constraints.remove(constraint)
    for helper in filter(is_helper, copy.children):
        remove_object(helper)
    faces, controls = {*face.shape_keys_of(copy)} - {*face.shape_keys_of(original)}, face.corrections(copy)
    for owner in (copy, *faces):
        _remove_our_animation(owner)
    for shapes in faces:
        give_back_shapes(shapes)
    give_back(copy)
    copy.matrix_world, copy.delta_location.z = world, 0
    for bone in copy.pose.bones:
        bone.matrix_basis.identity()
    for name in [name for name in copy.keys() if name.startswith(f"{MARK}_") or name == ALIAS]:  # noqa: SIM118
        del copy[name]
    for joint, bone in bones.items():
        correct(copy, joint, bone)
    for control, name in controls.items():
        face.correct(copy, control, name)


def _remove_our_animation(owner: bpy.types.ID) -> None:
    if (played := owner.animation_data) is None:
        return
    tracks = [track for track in played.nla_tracks if track.name.startswith(PREFIX)]
    actions = {strip.action for track in tracks for strip in track.strips}
    for track in tracks:
        played.nla_tracks.remove(track)
    if is_baked(owner):
        actions.add(played.action)
        played.action = None
        keep_replaced(owner)
    for action in [action for action in actions if action and not action.users]:
        if MARK in action and not is_edited(action):
            bpy.data.actions.remove(action)
        else:
            displaced_edits.hand_over(action)
