"""Two rooms on a raised floor, as an artist would leave them: ordinary names, joined walls and no special collection.

The living room is x 0 to 6 and the study x 6 to 10, both y 0 to 5. The doorway between them is y 2 to 2.9.
"""

import numpy as np

from voice_director.world.pieces.things import solid

FLOOR, RUG, HEIGHT = 0.4, 0.015, 2.6  # the floor's z, the rug's thickness, and from the floor to the ceiling
SCRIPT = """Place character one here (1.2, 1.2).
Walk to here (3, 2). Then sit on the sofa. Then stand up. Then walk to here (8.5, 3.8).
Action.
"""


def pieces(floor=FLOOR, ceiling=True):
    """By name, boxes of x from and to, y from and to, and z from and to."""
    around = [(-0.1, 0, 0, 5), (10, 10.1, 0, 5), (-0.1, 10.1, -0.1, 0), (-0.1, 10.1, 5, 5.1)]
    walls = [(*wall, 0, HEIGHT) for wall in (*around, (5.95, 6.05, 0, 2), (5.95, 6.05, 2.9, 5))]
    arms = [(x, x + 0.15, 3.9, 4.8, 0, 0.62) for x in (1.95, 3.9)]
    found = {
        "Floor": [(-0.1, 10.1, -0.1, 5.1, -0.2, 0)],
        "Walls": [*walls, (5.95, 6.05, 2, 2.9, 2.05, HEIGHT)],
        "Rug": [(2, 4, 1.2, 2.8, 0, RUG)],
        "Sofa": [(2.1, 3.9, 3.9, 4.8, 0, 0.43), (2.1, 3.9, 4.55, 4.8, 0.43, 0.85), *arms],
        "Desk": [(8.4, 9.8, 0.2, 0.9, 0, 0.75)],
    }
    if ceiling:
        found["Ceiling"] = [(-0.1, 10.1, -0.1, 5.1, HEIGHT, HEIGHT + 0.2)]
    return {name: np.add(boxes, [0, 0, 0, 0, floor, floor]) for name, boxes in found.items()}


def things(**options):
    """As the planner is given them."""
    spans = {name: boxes.reshape(-1, 3, 2) for name, boxes in pieces(**options).items()}
    return tuple(solid(name, [(box.mean(1), np.ptp(box, 1) / 2) for box in boxes]) for name, boxes in spans.items())


def build(scene, **options):
    import bpy

    for thing in things(**options):
        points, corners = np.unique(thing.triangles.reshape(-1, 3), axis=0, return_inverse=True)
        mesh = bpy.data.meshes.new(thing.name)
        mesh.from_pydata(points.tolist(), [], corners.reshape(-1, 3).tolist())
        scene.collection.objects.link(bpy.data.objects.new(thing.name, mesh))
    bpy.context.view_layer.update()
    return scene
