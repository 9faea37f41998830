"""The set's objects, and the parts of its instances, as a tree of plain data in metres."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, takewhile

import bpy
import numpy as np

from ...base import limits
from ...base.errors import DirectorError
from ...direction.nouns import Kind
from ...world.pieces.wholes import Filing, Piece
from ...world.scenery import Thing
from ...world.shapes.kinds import SIZES
from .. import HOME
from ..data.evaluating import evaluated
from ..data.making import objects_in
from ..data.units import units_in
from .geometry import Mesh, Meshes, as_rendered
from .members import CARRIED, TOLD, instanced, is_scenery, scenes_of, short_name
from .own_keys import frames_aside, is_keyed, may_move

_END = 2**31 - 1  # of an instance's persistent_id
_SCATTERED = 50  # copies of one mesh on one object, from which they may be grass
_SINGLY, _PATCH = 600, 15  # copies that are each a piece, and the metres across a patch of more
_AMPLE = 500_000  # triangles in all those copies, above which each is made coarser


@dataclass(eq=False)
class _Node:
    name: str
    source: bpy.types.Object
    owner: bpy.types.Object  # in the scene: itself, or the instance that it is part of
    matrix: np.ndarray
    copies: dict[Mesh, list[np.ndarray]] = field(default_factory=dict)
    children: list["_Node"] = field(default_factory=list)
    scattered: dict[Mesh, str] = field(default_factory=dict)  # what its geometry nodes or particles copy, by name
    one_of: int = 0  # so many that were scattered, if it is part of that


class _LastReading:
    meshes: Meshes | None = None
    things: dict[Hashable, Thing] = {}  # noqa: RUF012 (it is replaced, never changed)


def read_pieces(scene: bpy.types.Scene, named: Mapping[str, bpy.types.Object], frame: int) -> list[Piece]:
    """As they stand on a frame. A thing that has not changed since the last reading is the same object."""
    meshes, things, objects = Meshes(_LastReading.meshes), dict[Hashable, Thing](), list(named.values())
    with as_rendered(scene, objects, frame if any(map(may_move, objects)) else None):
        nodes = _nodes(evaluated(scene), named, meshes)
    metres = np.diag([*[1 / units_in(scene)] * 3, 1])
    copies = {node: _copies(node, metres) for node in nodes.values()}
    if (faces := sum(len(m.corners) * len(at) for each in copies.values() for m, at in each)) > limits.SET_TRIANGLES:
        raise DirectorError(
            f"the set has {faces:,} triangles, and the limit is {limits.SET_TRIANGLES:,}; "
            "put what nobody goes near in the collection Passable"
        )
    filings: dict[bpy.types.Object, Filing] = {}
    for name in ("Passable", "Props", "Obstacles"):
        filings |= {thing: name for each in scenes_of(scene) for thing in objects_in(each, name)}
    told = dict(scene.get(TOLD, {}))

    def piece(node: _Node, is_fixed: bool) -> Piece:
        is_own, filing = node.source == node.owner and not node.one_of, filings.get(node.owner)
        kind: Kind | None = told.get(short_name(node.name)) or node.source.get(TOLD)
        is_fixed = is_fixed or bool(node.one_of) or is_keyed(node.source)
        aside = frames_aside(node.source, frame, metres[0, 0]) if is_fixed else ()
        x, y, z = (metres @ node.matrix)[:3, 3].round(5).tolist()
        facts = filing == "Obstacles", kind, (x, y, z), not is_fixed, aside
        key = node.name, facts, *((mesh, at.tobytes()) for mesh, at in copies[node])
        if (thing := _LastReading.things.get(key)) is None:
            parts = [mesh.placed(at) for mesh, at in copies[node]] or [np.tile((x, y, z), (1, 3, 1))]
            thing = Thing(node.name, np.concatenate(parts), bool(copies[node]), *facts)
        things[key], home = thing, is_own and CARRIED not in node.source.constraints and node.source.get(HOME)
        children = tuple(piece(child, is_fixed) for child in node.children)
        return Piece(thing, children, filing, (home[0], home[1], home[2]) if home else None)

    found = [piece(node, False) for node in _roots(nodes)]
    _LastReading.meshes, _LastReading.things = meshes, things
    return found


_Path = tuple[Hashable, ...]  # an object of the scene, and then the number of a member of each instance on the way in


def _nodes(graph: bpy.types.Depsgraph, named: Mapping[str, bpy.types.Object], meshes: Meshes) -> dict[_Path, _Node]:
    nodes: dict[_Path, _Node] = {
        (each,): _Node(name, each, each, np.array(each.evaluated_get(graph).matrix_world))
        for name, each in named.items()
    }
    passable = {thing for scene in scenes_of(graph.scene) for thing in objects_in(scene, "Passable")}
    rows, seen, units = [], set(), units_in(graph.scene.original)
    for number, each in enumerate(graph.object_instances):
        if number > limits.SET_INSTANCES:
            raise DirectorError(f"the set has over {limits.SET_INSTANCES:,} instances, which is the limit")
        owner = (each.parent if each.is_instance else each.object).original
        if (owner,) not in nodes:
            continue
        shown = each.object
        numbers = [*takewhile(_END.__ne__, each.persistent_id)][::-1] if each.is_instance and instanced(owner) else []
        mesh = meshes.of(shown) if shown.type == "MESH" and (each.is_instance or _renders_itself(owner)) else None
        if mesh and owner in passable and len(mesh.corners) > 500:
            mesh = mesh.thinned(2 / max(mesh.size.max(), 1e-6), 20)
        source = each.instance_object.original if numbers else owner
        called = shown.name if each.is_instance and mesh else ""
        called = shown.data.name if called == owner.name else called
        rows.append(((owner, *numbers), source, mesh, np.array(each.matrix_world), called))
        seen.add(owner)
    for each in named.values():  # A proxy in an excluded collection is not evaluated at all.
        if each not in seen and each.type == "MESH" and _renders_itself(each):
            rows.append(((each,), each, meshes.of(each), _unevaluated_matrix(each), ""))
    for path, source, mesh, matrix, called in sorted(rows, key=lambda row: len(row[0])):
        node = _node_at(nodes, path, source, matrix)
        if node and mesh:
            node.copies.setdefault(mesh, []).append(matrix)
            node.scattered |= {mesh: called} if called else {}
    for path, node in list(nodes.items()):
        nodes |= {(*path, each.name): each for each in _split(node, units)}
    return nodes


def _split(node: _Node, units: float) -> Iterator[_Node]:
    """Trees or the like that are scattered far and wide become pieces: one each, or else a patch at a time."""
    serial = count()
    for mesh, called in node.scattered.items():
        matrices = np.array(node.copies[mesh])
        places, size = (
            matrices[:, :2, 3] / units,
            (mesh.size * np.linalg.norm(matrices[0, :3, :3], axis=0)).max() / units,
        )
        if size > SIZES.small[0] and np.ptp(places, axis=0).max() > SIZES.furniture[0]:
            patches = np.unique(places // _PATCH, axis=0, return_inverse=True)[1].ravel()
            patches = np.arange(len(places)) if len(places) <= _SINGLY else patches
            del node.copies[mesh]
            for number in range(patches.max() + 1):
                own = matrices[patches == number]
                name = f"{node.name}/{called}.{next(serial):03}"
                yield _Node(name, node.source, node.owner, own[0], {mesh: list(own)}, one_of=len(places))


def _node_at(nodes: dict[_Path, _Node], path: _Path, source: bpy.types.Object, matrix: np.ndarray) -> _Node | None:
    """A member of an instanced collection is a piece. What geometry nodes or particles scatter is part of one."""
    node = nodes[path[:1]]
    for depth in range(2, len(path) + 1):
        if not instanced(node.source):
            break
        if path[:depth] not in nodes:
            # A curve's mesh comes without the curve, one step further in.
            if source.hide_render or not is_scenery(source):
                return None
            nodes[path[:depth]] = _Node(f"{node.name}/{source.name}", source, node.owner, matrix)
        node = nodes[path[:depth]]
    return node


def _roots(nodes: dict[_Path, _Node]) -> list[_Node]:
    """Hangs each under its parent, or else under the instance that it is in."""
    siblings = {(path[:-1], node.source): node for path, node in nodes.items() if not node.one_of}
    roots: list[_Node] = []
    for path, node in nodes.items():
        above = siblings.get((path[:-1], node.source.parent)) or nodes.get(path[:-1])
        (above.children if above else roots).append(node)
    return roots


def _copies(node: _Node, metres: np.ndarray) -> list[tuple[Mesh, np.ndarray]]:
    found = []
    for mesh, each in node.copies.items():
        matrices = np.nan_to_num(metres @ np.array(each), posinf=0, neginf=0).round(7) + 0.0
        scales = np.linalg.norm(matrices[:, :3, :3], axis=1).max(axis=0)
        size, scale = mesh.size * scales, float(scales.max())
        if len(each) >= _SCATTERED and size.max() < SIZES.small[0] and mesh.is_wispy:
            continue
        thinned, coarser = mesh.thinned(scale), 1
        while (
            max(len(each), node.one_of) > 1
            and max(len(each), node.one_of) * len(thinned.corners) > _AMPLE
            and coarser < 32
        ):
            thinned = min(thinned, mesh.thinned(scale, coarser := 2 * coarser), key=lambda one: len(one.corners))
        found.append((thinned, matrices))
    return found


def _renders_itself(thing: bpy.types.Object) -> bool:
    """A mesh that is only there to be copied, or to carry copies, does not."""
    if thing.parent and thing.parent.instance_type in ("VERTS", "FACES"):
        return False
    return thing.show_instancer_for_render or not (thing.instance_type != "NONE" or thing.particle_systems)


def _unevaluated_matrix(thing: bpy.types.Object) -> np.ndarray:
    above = _unevaluated_matrix(thing.parent) @ np.array(thing.matrix_parent_inverse) if thing.parent else np.eye(4)
    return above @ np.array(thing.matrix_basis)
