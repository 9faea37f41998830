"""Edit Mode, in which alone bones can be made or removed."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy


@contextmanager
def editing(armature: bpy.types.Object) -> Iterator[bpy.types.ArmatureEditBones]:
    """A scene of its own leaves the user's mode and selection alone."""
    workshop, hidden, mode = bpy.data.scenes.new("Workshop"), armature.hide_viewport, armature.mode
    try:
        workshop.collection.objects.link(armature)
        layer, armature.hide_viewport = workshop.view_layers[0], False
        layer.objects.active = armature
        with bpy.context.temp_override(scene=workshop, view_layer=layer, active_object=armature, object=armature):
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                yield armature.data.edit_bones
            finally:
                bpy.ops.object.mode_set(mode=mode)
    finally:
        armature.hide_viewport = hidden
        bpy.data.scenes.remove(workshop)
