"""A scene with its latest changes applied, whether or not it is the one on screen."""

import bpy


def layer_of(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    return bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]


def evaluated(scene: bpy.types.Scene) -> bpy.types.Depsgraph:
    (layer := layer_of(scene)).update()
    return layer.depsgraph
