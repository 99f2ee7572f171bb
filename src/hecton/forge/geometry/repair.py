"""Mending what other operations leave behind."""

from dataclasses import replace

import numpy as np

from hecton.assets.arrays import area_vectors, length
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import Mesh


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
