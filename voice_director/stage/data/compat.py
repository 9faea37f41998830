"""Everything that differs between Blender 4.2 and the newest release."""

from typing import Any

import bpy

_SLOTS = bpy.app.version >= (4, 4)
# Whether even a muted picture strip makes Blender render the sequencer instead of the scene.
MUTED_STRIPS_HIDE_THE_SCENE = bpy.app.version < (4, 5)
# For a path property that may start with "//".
RELATIVE_PATH_OPTIONS: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def new_action(name: str, id_type: str = "OBJECT") -> bpy.types.Action:
    """An empty action for one data-block of that type."""
    action = bpy.data.actions.new(name)
    if _SLOTS:
        slot = action.slots.new(id_type, "Slot")
        action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(slot)
    else:
        action.id_root = id_type
    return action


def curves_of(action: bpy.types.Action) -> Any:
    """The F-curves of an action's first slot."""
    return _channels(action).fcurves


def curves_played(player: Any) -> list[bpy.types.FCurve]:
    """The F-curves that an NLA strip or a data-block's animation data plays, whichever slot they are in."""
    if player.action is None or not _SLOTS:
        return list(player.action.fcurves) if player.action else []
    strips = [strip for layer in player.action.layers for strip in layer.strips] if player.action_slot else []
    return [curve for strip in strips if (bag := strip.channelbag(player.action_slot)) for curve in bag.fcurves]


def slot_played(player: Any) -> int:
    """For `play_slot`."""
    return player.action_slot_handle if _SLOTS else 0


def play_slot(player: Any, slot: int) -> None:
    if _SLOTS:
        player.action_slot = next((each for each in player.action.slots if each.handle == slot), None)


def new_curve(action: bpy.types.Action, data_path: str, index: int = 0, group: str = "") -> bpy.types.FCurve:
    channels = _channels(action)
    curve = channels.fcurves.new(data_path, index=index)
    if group:
        curve.group = channels.groups.get(group) or channels.groups.new(group)
    return curve


def assign_action(user: Any, action: bpy.types.Action) -> None:
    """Makes a data-block or an NLA strip play `action`. Without its slot, it would be assigned but not play."""
    player = user if isinstance(user, bpy.types.NlaStrip) else user.animation_data or user.animation_data_create()
    player.action = action
    if _SLOTS:
        player.action_slot = action.slots[0]


def all_curves(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    """Of anybody's action, which may be empty or have several slots."""
    if not _SLOTS:
        return list(action.fcurves)
    return [c for layer in action.layers for strip in layer.strips for bag in strip.channelbags for c in bag.fcurves]


def slot_of(player: bpy.types.AnimData) -> str:
    return player.action_slot.identifier if _SLOTS and player.action_slot else ""


def resume_action(player: bpy.types.AnimData, action: bpy.types.Action, slot: str) -> None:
    """Assigns an action again, with the slot that `slot_of` gave."""
    player.action = action
    if _SLOTS and slot in action.slots:
        player.action_slot = action.slots[slot]


def use_nodes(shaded: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    """The default node tree of a new material or world."""
    if bpy.app.version < (5, 0):
        shaded.use_nodes = True
    return shaded.node_tree


def _channels(action: bpy.types.Action) -> Any:
    return action.layers[0].strips[0].channelbag(action.slots[0], ensure=True) if _SLOTS else action


def strips_of(editor: bpy.types.SequenceEditor) -> Any:
    """The top-level strips of the sequencer, or of a meta strip."""
    return editor.strips if bpy.app.version >= (4, 4) else editor.sequences


def new_effect_strip(editor: bpy.types.SequenceEditor, name: str, kind: str, channel: int, start: int, end: int) -> Any:
    """It does not show on frame `end`."""
    extent = {"length": end - start} if bpy.app.version >= (5, 0) else {"frame_end": end}
    return strips_of(editor).new_effect(name, kind, channel, start, **extent)


def new_text_strip(editor: bpy.types.SequenceEditor, name: str, channel: int, start: int, end: int) -> Any:
    """Centred text whose `location` is the middle of its bottom edge."""
    strip = new_effect_strip(editor, name, "TEXT", channel, start, end)
    if hasattr(strip, "anchor_y"):
        strip.alignment_x, strip.anchor_x, strip.anchor_y = "CENTER", "CENTER", "BOTTOM"
    else:
        strip.align_x, strip.align_y = "CENTER", "BOTTOM"
    return strip


def strip_span(strip: Any) -> tuple[int, int]:
    """A sequencer strip's first frame, and the one after its last."""
    if hasattr(strip, "left_handle"):
        return strip.left_handle, strip.right_handle
    return strip.frame_final_start, strip.frame_final_end


def content_start(strip: Any) -> int:
    """The frame on which a strip would start if it were not trimmed."""
    return round(strip.content_start if hasattr(strip, "content_start") else strip.frame_start)


def move_strip(strip: Any, start: int) -> None:
    setattr(strip, "content_start" if hasattr(strip, "content_start") else "frame_start", start)


def end_strip(strip: Any, end: int) -> None:
    setattr(strip, "right_handle" if hasattr(strip, "right_handle") else "frame_final_end", end)


def fit_to_sound(strip: Any) -> None:
    """Blender measures a strip's sound again when its trim changes."""
    for frames in (1, 0):
        setattr(strip, "content_trim_end" if hasattr(strip, "content_trim_end") else "animation_offset_end", frames)


def copy_marker_properties(marker: bpy.types.TimelineMarker, to: Any) -> None:
    """From 5.0 a marker has none."""
    for key, value in marker.items() if bpy.app.version < (5, 0) else ():
        to[key] = value


def show_in_sequencer(scene: bpy.types.Scene) -> None:
    """From 5.0 a workspace shows no strips until it is told whose."""
    if bpy.app.version >= (5, 0):
        for workspace in bpy.data.workspaces:
            workspace.sequencer_scene = workspace.sequencer_scene or scene


def still_image_settings() -> dict[str, str]:
    """What to set, in this order, on a scene's `image_settings` for a render to be saved as a PNG."""
    medium = {"media_type": "IMAGE"} if bpy.app.version >= (5, 0) else {}
    return {**medium, "file_format": "PNG", "color_mode": "RGB", "color_depth": "8"}


def save_renders(scene: bpy.types.Scene) -> None:
    """Newer releases can be told to render an animation without saving it."""
    if hasattr(scene.render, "save_output"):
        scene.render.save_output = True


def movie_settings() -> dict[str, str]:
    """The same, for a movie."""
    medium = {"media_type": "VIDEO"} if bpy.app.version >= (5, 0) else {}
    return {**medium, "file_format": "FFMPEG", "color_mode": "RGB"}


def slots_of(action: bpy.types.Action) -> list[tuple[Any, Any]]:
    """Each slot of anyone's action, with its F-curves. Before 4.4 there is one, and it is None."""
    if not _SLOTS:
        return [(None, action.fcurves)]
    return [(bag.slot, bag.fcurves) for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def assign_slot(player: bpy.types.AnimData, action: bpy.types.Action, slot: Any) -> None:
    player.action = action
    if _SLOTS:
        player.action_slot = slot
