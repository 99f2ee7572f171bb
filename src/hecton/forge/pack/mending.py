"""Making a user's triangles into a surface that can be simplified and unwrapped."""

from dataclasses import dataclass

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.forge.geometry import topology
from hecton.forge.geometry.mesh import BONE, Mesh

WELD = 1e-6
"""Of the bounding diagonal."""
_PARTING = 1e-4


@dataclass
class Mended:
    mesh: Mesh
    corners: Array  # (m, 3), each corner's place among the corners that were given
    repairs: dict[str, int]
    open_edges: int


def _edge_pairs(positions: Array, faces: Array) -> tuple[Array, Array, int]:
    """The two sides of each edge, and how many edges have more. Of three, a fin's is the odd one out."""
    starts, ends = faces.ravel().astype(np.int64), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sizes = np.diff(firsts, append=len(keys))
    threes = order[firsts[sizes == 3, None] + np.arange(3)]
    normals = unit(area_vectors(positions, faces[threes.ravel() // 3])).reshape(-1, 3, 3)
    smoothest = np.abs(dot(normals, np.roll(normals, -1, axis=1))).argmax(axis=1)
    first, second = (
        np.concatenate([order[firsts[sizes == 2] + side], threes[np.arange(len(threes)), (smoothest + side) % 3]])
        for side in (0, 1)
    )
    return first, second, int((sizes > 2).sum())


def _flips(positions: Array, faces: Array) -> Array:
    """The faces to turn so that neighbours agree, closed pieces face outward and open ones mostly stay as they were."""
    count, (first, second, _) = len(faces), _edge_pairs(positions, faces)
    clash = faces.ravel()[first] == faces.ravel()[second]
    # Each face is two items, as it is and turned over. Those that must go together are joined.
    a, b = first // 3, second // 3 + count * clash
    sides = topology.components(
        2 * count, np.concatenate([a, a + count]), np.concatenate([b, (b + count) % (2 * count)])
    )
    pieces, flips = np.minimum(sides[:count], sides[count:]), sides[:count] > sides[count:]
    normals, signs = area_vectors(positions, faces), np.where(flips, -1.0, 1.0)
    volumes = np.bincount(pieces, signs * dot(normals, positions[faces[:, 0]] - positions.mean(axis=0)))
    paired = np.bincount(pieces[first // 3], minlength=len(volumes))
    closed = 2 * paired == 3 * np.bincount(pieces)
    return np.asarray(flips ^ (np.where(closed, volumes, np.bincount(pieces, signs * length(normals))) < 0)[pieces])


def _part(mesh: Mesh, diagonal: float) -> tuple[Mesh, int]:
    """Give each fan round a vertex a vertex of its own, a hair apart so that no reader welds them again."""
    (first, second, _), corners = _edge_pairs(mesh.positions, mesh.faces), mesh.faces.ravel()
    twins, opposed = np.full(len(corners), topology.BORDER), corners[first] != corners[second]
    twins[first[opposed]], twins[second[opposed]] = second[opposed], first[opposed]
    wedges = topology.corner_wedges(twins, twins >= 0)
    for _ in range(8):
        tangled = (topology.edge_twins(wedges.reshape(-1, 3)) == topology.TANGLED).reshape(-1, 3).any(axis=1)
        if not tangled.any():
            break
        alone = np.repeat(tangled, 3)
        wedges = topology.corner_wedges(twins, ~alone & ~alone[twins])
    _, first, wedges = np.unique(wedges, return_index=True, return_inverse=True)
    vertices = mesh.faces.ravel()[first]
    shared = np.bincount(vertices)[vertices] > 1
    if not shared.any():
        return mesh, 0
    centres = np.repeat(mesh.centres, 3, axis=0)
    inward = (
        np.column_stack([np.bincount(wedges, axis) for axis in centres.T]) / np.bincount(wedges)[:, None]
        - mesh.positions[vertices]
    )
    # Fans that lie alike, such as the layers of a doubled sheet, must still not land on one point.
    reach = _PARTING * diagonal * (1 + np.arange(len(vertices)) * 0.618034 % 1)
    step = unit(inward) * np.minimum(reach, 0.2 * length(inward))[:, None]
    positions = (mesh.positions[vertices] + step * shared[:, None]).astype(np.float32)
    return Mesh(positions, wedges, {name: values[vertices] for name, values in mesh.attributes.items()}), int(
        shared.sum()
    )


def mend(positions: Array, faces: Array, attributes: dict[str, Array]) -> Mended:
    """Faces with no area stay unless two corners meet, so that a closed surface stays closed."""
    mesh = Mesh(positions, faces, attributes).subset(np.arange(len(faces)))
    diagonal, count = float(length(np.ptp(mesh.positions, axis=0))), len(mesh.positions)
    # Parts that touch at rest, and follow different bones, must stay apart.
    skins = [
        values * (1 + number * 0.618034 % 1)
        for number, (name, values) in enumerate(mesh.attributes.items())
        if name.startswith(BONE)
    ]
    skin = np.rint(1000 * sum(skins, np.zeros(count)))[:, None] if skins else np.zeros((count, 0))
    steps = np.rint((mesh.positions - mesh.positions.min(axis=0)) / (WELD * diagonal))
    first, index = topology.unique_rows(np.hstack([steps, skin]).astype(np.int32))
    rounded = mesh.positions[first].astype(np.float32)
    exact, same = topology.unique_rows(np.hstack([rounded, skin[first]], dtype=np.float32))
    faces, corners = exact[same][index][mesh.faces], np.arange(faces.size).reshape(-1, 3)
    whole = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    faces, corners = faces[whole], corners[whole]
    single = topology.unique_rows(np.sort(faces, axis=1))[0] if len(faces) else np.zeros(0, int)
    repairs = {
        "vertices welded": count - len(exact),
        "degenerate faces removed": int((~whole).sum()),
        "duplicate faces removed": len(faces) - len(single),
    }
    faces, corners = faces[single], corners[single]
    if not len(faces):
        return Mended(Mesh(rounded, faces), corners, repairs, 0)
    flips, repairs["non-manifold edges cut"] = _flips(rounded.astype(float), faces), _edge_pairs(rounded, faces)[2]
    faces[flips], corners[flips] = faces[flips, ::-1], corners[flips, ::-1]
    mesh = Mesh(rounded, faces, {name: values[first] for name, values in mesh.attributes.items()}).subset(
        np.arange(len(faces))
    )
    mesh, repairs["pinched vertices parted"] = _part(mesh, diagonal)
    repairs |= {
        "faces rewound": int(flips.sum()),
        "faces with no area mended": int((mesh.areas < rules.LEAST_AREA * diagonal**2).sum()),
    }
    open_edges = int((topology.edge_twins(mesh.faces) == topology.BORDER).sum())
    return Mended(mesh, corners, {name: number for name, number in repairs.items() if number}, open_edges)
