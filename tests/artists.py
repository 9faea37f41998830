"""Pieces of a set, and the ways in which artists bring them into a scene."""

import bpy
import numpy as np

from tests.levels import turned
from voice_director.world.pieces.things import FURNITURE, solid


def spans(*boxes):
    """From x, y and z from and to."""
    return [(box.mean(1), np.ptp(box, 1) / 2) for box in np.reshape(boxes, (-1, 3, 2))]


CHAIR, TABLE = FURNITURE["chair"], FURNITURE["table"]
WALL, MUG = spans((-1.5, 1.5, -0.2, 0.2, 0, 2.5)), spans((-0.04, 0.04, -0.04, 0.04, 0, 0.1))
BED = spans((-0.7, 0.7, -1, 1, 0, 0.5), (-0.7, 0.7, 1, 1.06, 0, 1))
SOFA = spans((-1, 1, -0.45, 0.45, 0, 0.42), (-1, 1, 0.25, 0.45, 0.42, 0.85))
CORNER_SOFA = [*SOFA, *spans((0.1, 1, -2, -0.45, 0, 0.42), (0.8, 1, -2, 0.25, 0.42, 0.85))]


def thing(name, blocks, at=(0, 0, 0), degrees=0):
    found = turned(solid(name, blocks), degrees)
    return type(found)(name, found.triangles + at)


def add(name, blocks=None, at=(0, 0, 0), parent=None, into=None):
    """With no blocks, an empty."""
    mesh = None
    if blocks is not None:
        points, corners = np.unique(solid(name, blocks).triangles.reshape(-1, 3), axis=0, return_inverse=True)
        (mesh := bpy.data.meshes.new(name)).from_pydata(points.tolist(), [], corners.reshape(-1, 3).tolist())
    made = bpy.data.objects.new(name, mesh)
    made.location, made.parent = at, parent
    (into or bpy.context.scene.collection).objects.link(made)
    return made


def collected(name, pieces, linked=False):
    collection = bpy.data.collections.new(name)
    for piece in pieces:
        for holder in piece.users_collection:
            holder.objects.unlink(piece)
        collection.objects.link(piece)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    return collection


def instance(name, collection, at=(0, 0, 0)):
    made = add(name, at=at)
    made.instance_type, made.instance_collection = "COLLECTION", collection
    return made


def from_a_library(collection, folder):
    name, path = collection.name, str(folder / "library.blend")
    bpy.data.libraries.write(path, {collection})
    bpy.data.batch_remove([*collection.all_objects, collection])
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.collections = [name]
    return wanted.collections[0]


def in_the_background(pieces):
    bpy.context.scene.background_set = behind = bpy.data.scenes.new("Behind")
    behind.collection.children.link(collected("Behind", pieces))


def scattered(piece, points):
    """By geometry nodes, on the points of a mesh with no faces."""
    collected("Source", [piece])
    carrier = add("Scatter", [((0, 0, 0), (1, 1, 1))])
    carrier.data.clear_geometry()
    carrier.data.from_pydata(points, [], [])
    tree = carrier.modifiers.new("Scatter", "NODES").node_group = bpy.data.node_groups.new("S", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = "NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput"
    start, source, copies, end = map(tree.nodes.new, kinds)
    source.inputs["Object"].default_value = piece
    tree.links.new(start.outputs[0], copies.inputs["Points"])
    tree.links.new(source.outputs["Geometry"], copies.inputs["Instance"])
    tree.links.new(copies.outputs[0], end.inputs[0])
    return carrier


def drawn_bounds(word):
    """Of each mesh that Blender now draws whose name has that word."""
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "MESH" and word in each.object.name:
            points = np.array([each.matrix_world @ vertex.co for vertex in each.object.data.vertices])
            found.append(np.array([points.min(axis=0), points.max(axis=0)]))
    return found
