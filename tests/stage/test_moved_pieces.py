import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from tests import rooms
from tests.planning.test_doors import DOOR, HINGE, WEST
from tests.playback import produce


def test_a_door_swings_on_its_hinge_and_is_left_as_it_was_built(scene):
    rooms.build(scene)
    mesh = bpy.data.meshes.new("Door")
    mesh.from_pydata(
        DOOR.triangles.reshape(-1, 3).tolist(), [], np.arange(DOOR.triangles.size // 3).reshape(-1, 3).tolist()
    )
    mesh.transform(Matrix.Scale(10, 4))
    door = bpy.data.objects.new("Door", mesh)
    door.rotation_mode, door.scale = "QUATERNION", (0.1, 0.1, 0.1)
    scene.collection.objects.link(door)

    def edges(frame):
        scene.frame_set(frame)
        return [complex(*(door.matrix_world @ Vector((60, y, 10))).xy) for y in (20.1, 28.9)]

    produce(scene, WEST + "Walk to here (8.5, 3.8).")
    hinge, edge = edges(scene.frame_end)
    assert hinge == pytest.approx(HINGE, abs=0.01) and edge.real > 6.8
    assert edges(1) == pytest.approx([HINGE, 6 + 2.89j], abs=1e-3)
    produce(scene, WEST + "Wave.")
    assert not door.constraints and "Door Pivot" not in scene.objects
