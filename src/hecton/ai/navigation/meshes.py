"""Reading a user's mesh as triangles and markers, and drawing it into voxels."""

import io
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.features import Features, Point, as_amount
from hecton.ai.navigation.markers import Markers, is_marker
from hecton.ai.navigation.voxels import Voxels, check_voxel_size
from hecton.assets.polygons import triangulate
from hecton.files import MIB, InputError, read_bytes, read_text

SUFFIXES = (".glb", ".gltf", ".obj", ".stl", ".ply")
MESH_LIMIT = 1024 * MIB
DEFAULT_VOXELS = 256
"""Along the mesh's longest side, when no voxel size is given."""
_LEAST_MARGIN_VOXELS = 3
_VISIT_REACH = 2.0
"""In lengths of the mesh. A point further off is more likely a mistake."""
Triangles = NDArray[np.float64]  # (n, 3, 3)


def voxelise_mesh(
    path: Path, voxel_m: float | None, margin_m: float | None, visits: Iterable[Point] = (), radius_m: float = 0.0
) -> tuple[Voxels, Features]:
    """Where neither a margin nor bounds are given, leave room for a body to swim round, and to `visits` near by."""
    markers = Markers(path)
    triangles = _read_obj(path) if path.suffix.lower() == ".obj" else _read_scene(path, markers)
    if not len(triangles):
        raise InputError(f"{path}: has no triangles; is it empty, truncated, or only points?")
    if not np.isfinite(triangles).all():
        raise InputError(
            f"{path}: triangle {np.argwhere(~np.isfinite(triangles))[0, 0]} has a corner that is not finite"
        )
    low, high = markers.bounds or (triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)))
    longest = float(np.max(np.subtract(high, low)))
    if longest == 0.0:
        raise InputError(f"{path}: has no size; all its vertices are at one point")
    if voxel_m is None:
        voxel_m = math.ldexp(1.0, math.frexp(longest / DEFAULT_VOXELS)[1])  # the next power of two
    check_voxel_size(voxel_m)
    if margin_m is None and not markers.bounds:
        margin_m = max(0.1 * longest, 2.0 * as_amount(radius_m, "the radius") + _LEAST_MARGIN_VOXELS * voxel_m)
        near = [at for at in visits if max(*np.subtract(low, at), *np.subtract(at, high)) <= _VISIT_REACH * longest]
        low, high = np.min([low, *near], axis=0), np.max([high, *near], axis=0)
    margin_m = as_amount(margin_m or 0.0, "the margin")
    # On whole multiples of the voxel size, so that walls modelled on a grid fall between voxels.
    low = np.floor(np.subtract(low, margin_m) / voxel_m + 1e-4) * voxel_m
    high = np.maximum(np.ceil(np.add(high, margin_m) / voxel_m - 1e-4) * voxel_m, low + voxel_m)
    try:
        voxels = Voxels.spanning(low, high, voxel_m)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    voxels.add_triangles(triangles)
    return voxels, markers.features()


def _read_scene(path: Path, markers: Markers) -> Triangles:
    import trimesh

    raw, kind = read_bytes(path, MESH_LIMIT), path.suffix.lower()[1:]
    if kind == "gltf" or (kind in ("stl", "ply") and _is_text(raw)):
        raw = read_text(path, MESH_LIMIT).lstrip().encode()
    if kind == "ply" and _is_text(raw):
        _check_ply_is_whole(path, raw)
    if kind.startswith("gl") and any(name in raw for name in (b'"KHR_draco_mesh_comp', b'"EXT_meshopt_comp')):
        raise InputError(f"{path}: its meshes are compressed; export it again without Draco or meshopt")
    try:
        folder = trimesh.resolvers.FilePathResolver(str(path.resolve()))
        scene = trimesh.load_scene(io.BytesIO(raw), file_type=kind, resolver=folder, process=False, skip_materials=True)
        return _flatten(scene, markers)
    except InputError:
        raise
    except Exception as error:  # trimesh lets any error of its parsers through
        raise InputError(f"{path}: cannot be read as {kind.upper()}; is it damaged or truncated? ({error!r})") from None


def _is_text(raw: bytes) -> bool:
    head = raw[:4096].replace(b"\0", b"").decode("ascii", "ignore").lower()
    return "format ascii" in head or (head.lstrip().startswith("solid") and "facet" in head)


def _check_ply_is_whole(path: Path, raw: bytes) -> None:
    """trimesh reads as much of a text PLY as there is, which would leave a hole in the level."""
    header, _, body = raw.partition(b"end_header")
    promised = sum(int(count) for count in re.findall(rb"(?m)^element\s+\S+\s+(\d+)", header))
    found = sum(1 for line in body.split(b"\n") if line.strip())
    if found < promised:
        raise InputError(f"{path}: is truncated: its header promises {promised:,} lines of data, and it has {found:,}")


def _flatten(scene: Any, markers: Markers) -> Triangles:
    """The scene's triangles in world space, but for those at or under a marker, which give that marker its box."""
    graph = scene.graph.transforms
    pieces: dict[Any, list[Triangles]] = {None: []} | {node: [] for node in graph.nodes if is_marker(str(node))}
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        mesh, owner = scene.geometry[name], node
        while owner not in pieces:
            owner = graph.parents.get(owner)
        if hasattr(mesh, "faces"):
            pieces[owner].append((np.asarray(mesh.vertices) @ matrix[:3, :3].T + matrix[:3, 3])[mesh.faces])
    joined = {node: np.concatenate([np.empty((0, 3, 3)), *parts]) for node, parts in pieces.items()}
    for node, triangles in joined.items():
        if node is not None:
            extras = graph.edge_data.get((graph.parents.get(node), node), {}).get("metadata")
            markers.add(str(node), scene.graph[node][0], triangles.reshape(-1, 3), extras)
    return joined[None]


def _read_obj(path: Path) -> Triangles:
    """Read here because trimesh splits a concave face into a fan, which would wall up a doorway cut in it."""
    vertices: list[list[float]] = []
    corners: list[int] = []
    counts: list[int] = []
    for number, line in enumerate(read_text(path, MESH_LIMIT).replace("\\\n", " ").split("\n"), 1):
        keyword, *words = line.partition("#")[0].split() or [""]
        try:
            if keyword.lower() == "v":
                vertices.append([float(words[axis]) for axis in range(3)])
                if not math.isfinite(sum(vertices[-1])):
                    raise ValueError
            elif keyword.lower() == "f":
                face = [int(word.partition("/")[0]) for word in words]
                face = [index - 1 if index > 0 else index + len(vertices) for index in face]
                if len(face) < 3 or not 0 <= min(face) <= max(face) < len(vertices):
                    raise ValueError
                corners += face
                counts.append(len(face))
        except (ValueError, IndexError):
            needed = (
                "three finite numbers" if keyword.lower() == "v" else "three or more vertices that are defined above"
            )
            raise InputError(f"{path}: line {number}: {line.strip()[:60]!r} needs {needed}") from None
    points, indices = np.array(vertices).reshape(-1, 3), np.array(corners, np.int64)
    return np.asarray(points[indices[triangulate(points, np.array(counts), indices)[0]]])
