"""Mending what other operations leave behind."""

from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array, area_vectors, dot, length
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.simplify import pinned_vertices

_MOST_LOOPS = 2000


def without_slivers(mesh: Mesh, least_area: float) -> Mesh:
    """Flips the long edge of each triangle with almost no area, which collapses alone cannot always remove."""
    faces = mesh.faces.copy()
    for _ in range(8):
        slivers = np.flatnonzero(length(area_vectors(mesh.positions, faces)) < 2 * least_area)
        if not len(slivers):
            break
        twins, corners, touched = topology.edge_twins(faces), faces.ravel(), set[int]()
        for face in slivers:
            points = mesh.positions[faces[face]]
            k = int(np.argmax(length(np.roll(points, -1, axis=0) - points)))
            twin = twins[3 * face + k]
            (a, b, c), d = np.roll(faces[face], -k), corners[twin - twin % 3 + (twin + 2) % 3]
            if twin >= 0 and touched.isdisjoint((a, b, c, d)) and not (faces[(faces == c).any(axis=1)] == d).any():
                faces[face], faces[twin // 3] = (a, d, c), (d, b, c)
                touched.update((a, b, c, d))
    return replace(mesh, faces=faces)


def without_needles(mesh: Mesh, least_area: float) -> Mesh:
    """Closes the shortest edge that can close, of each triangle that is too small for a flip to mend."""
    pinned, faces = pinned_vertices(mesh), mesh.faces.copy()
    alive = np.ones(len(faces), bool)
    for face in np.flatnonzero(mesh.areas < least_area):
        sides = length(mesh.positions[np.roll(faces[face], -1)] - mesh.positions[faces[face]])
        for side in np.argsort(sides, kind="stable"):
            gone, kept = sorted(np.roll(faces[face], -side)[:2], key=lambda vertex: bool(pinned[vertex]))
            if not alive[face] or pinned[gone] or sides[side] ** 2 > 4 * least_area:
                continue
            has_gone, has_kept = (alive & (faces == end).any(axis=1) for end in (gone, kept))
            # It stays manifold if the ends share no neighbours but the tips of the edge's own triangles.
            closed, shared = has_gone & has_kept, np.intersect1d(faces[has_gone], faces[has_kept])
            if len(shared) == 2 + closed.sum() and (has_gone ^ has_kept).sum() > 2:
                faces[faces == gone], alive[closed] = kept, False
    # Closing an edge can shrink the triangles beside it.
    return mesh if alive.all() else without_needles(replace(mesh, faces=faces).subset(alive), least_area)


def right_side_out(mesh: Mesh) -> Mesh:
    """Turns each closed piece right side out. A thin blade's sides cross as it simplifies."""
    twins = topology.edge_twins(mesh.faces)
    pieces = topology.face_regions(twins)
    volumes = np.bincount(pieces, dot(area_vectors(mesh.positions, mesh.faces), mesh.centres))
    inverted = ((volumes < 0) & (np.bincount(np.repeat(pieces, 3), twins < 0) == 0))[pieces]
    if not inverted.any():
        return mesh
    return replace(mesh, faces=np.where(inverted[:, None], mesh.faces[:, ::-1], mesh.faces), uv=None, normals=None)


def _cut_loop(mesh: Mesh, twins: Array, loop: tuple[int, int, int]) -> Mesh | None:
    """The mesh cut along a loop of three edges and capped on both sides; None if the loop touches a border."""
    corners, count = mesh.faces.ravel(), len(mesh.positions)
    cut, added = corners.copy(), []
    for index, vertex in enumerate(loop):
        leaving = np.flatnonzero(corners == vertex)
        corner = int(next(iter(leaving[corners[topology.after(leaving)] == loop[(index + 1) % 3]]), -1))
        neighbours: list[int] = []
        while not neighbours or neighbours[-1] != loop[index - 1]:
            if corner < 0 or len(neighbours) > len(leaving):
                return None
            arriving = corner - corner % 3 + (corner + 2) % 3
            cut[corner] = count + index
            neighbours.append(corners[arriving])
            corner = int(twins[arriving])
        # The two caps must not lie in the same place, or any reader would weld them together again.
        inward = mesh.positions[neighbours].mean(axis=0) - mesh.positions[vertex]
        added.append(mesh.positions[vertex] + 0.02 * inward)
    return replace(
        mesh,
        positions=np.concatenate([mesh.positions, added]),
        faces=np.concatenate([cut, loop, (count, count + 2, count + 1)]),
        attributes={name: np.concatenate([values, values[list(loop)]]) for name, values in mesh.attributes.items()},
        uv=None,
        normals=None,
        surface=np.append(mesh.surface, [mesh.surface[leaving[0] // 3]] * 2),
    )


def handle_count(mesh: Mesh) -> int:
    """The tunnels and handles in all its pieces, by Euler's formula. An open border counts as half of one."""
    twins = topology.edge_twins(mesh.faces)
    edges = (len(twins) + int((twins < 0).sum())) // 2
    return (2 * (int(topology.face_regions(twins).max()) + 1) - len(mesh.positions) + edges - len(mesh)) // 2


def with_fewer_handles(mesh: Mesh, most: int) -> Mesh:
    """Closes up to `most` of the narrowest tunnels and handles, which no edge collapse can remove.

    Only those already simplified to three edges around are found. No piece is cut off, and a solid stays closed.
    """
    around: list[set[int]] = [set() for _ in mesh.positions]
    for a, b, c in mesh.faces.tolist():
        around[a] |= {b, c}
        around[b] |= {a, c}
        around[c] |= {a, b}
    faces = {tuple(face) for face in np.sort(mesh.faces, axis=1).tolist()}
    triples = {(a, b, c) for a, near in enumerate(around) for b in near for c in near & around[b] if a < b < c}
    loops = np.array(sorted(triples - faces), int).reshape(-1, 3)
    girths = length(mesh.positions[loops] - mesh.positions[np.roll(loops, 1, axis=1)]).sum(axis=1)
    pieces, twins = mesh.pieces().max(), topology.edge_twins(mesh.faces)
    used = set(np.flatnonzero(pinned_vertices(mesh)).tolist())
    for a, b, c in loops[np.argsort(girths, kind="stable")][:_MOST_LOOPS].tolist():
        cut = _cut_loop(mesh, twins, (a, b, c)) if most > 0 and used.isdisjoint((a, b, c)) else None
        if cut is not None and cut.pieces().max() == pieces:
            mesh, twins, most = cut, topology.edge_twins(cut.faces), most - 1
            used |= {a, b, c}
    return mesh
