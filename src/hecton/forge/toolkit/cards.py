"""Cut-out cards from the trim sheet: weeds, crusts and rust, which break up an outline for a few triangles each."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets import trims
from hecton.assets.arrays import Array, area_vectors, length, unit
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.rays import nearest_points
from hecton.forge.toolkit.sweeps import circle
from hecton.forge.toolkit.trims import Beam, rows_of, square_of

_SPOKES, _MOUND = 6, 0.25
"""A cushion's triangles, and its height as a share of its width."""


def _both_sides(mesh: Mesh, uv: Array, normals: Array, last_lod: int) -> Beam:
    """Each side's normals lean a little its own way, so that they never lie in its plane."""
    front = replace(mesh, uv=uv[mesh.faces], normals=normals[mesh.faces])
    both = front + front.flipped() if len(front) else front
    leaning = unit(np.asarray(both.normals) + 0.3 * unit(area_vectors(both.positions, both.faces))[:, None])
    return Beam(replace(both, normals=leaning), None, last_lod)


def _in_square(name: str, shares: Array) -> Array:
    """Places on the sheet, from shares across a picture and up it."""
    left, top, side = square_of(name)
    return np.asarray(((left + 1, top + side - 1) + (side - 2) * shares * (1, -1)) / trims.SHEET_PX)


def _copies(faces: ArrayLike, corners: Array) -> Mesh:
    """The same faces on each row of corners (n, k, 3)."""
    return Mesh(corners, corners.shape[1] * np.arange(len(corners))[:, None] + np.ravel(faces))


def sprigs(name: str, roots: Array, ups: Array, faces: Array, lit_as: Array, last_lod: int = 0) -> Beam:
    """Square cards that show one of the sheet's weeds or corals, from both sides. Each argument is (n, 3).

    A card reaches from its root along its `up`, which is as long as the card, and is turned toward its `face`.
    It is shaded as a surface with the normal `lit_as` is, which makes it one with what it grows on.
    """
    across, square = unit(np.cross(ups, faces)) * length(ups)[:, None], np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = roots[:, None] + (square[:, :1] - 0.5) * across[:, None] + square[:, 1:] * ups[:, None]
    uv = np.tile(_in_square(name, square), (len(roots), 1))
    return _both_sides(_copies((0, 1, 2, 0, 2, 3), corners), uv, unit(lit_as).repeat(4, axis=0), last_lod)


def cushions(name: str, seats: Array, outward: Array, widths_m: Array, surface: Mesh) -> Beam:
    """Low mounds that show one of the sheet's crusts. Their rims are drawn down onto the `surface`."""
    ring, right = circle(_SPOKES, 0.5), unit(np.cross(outward, seats * 61.3 % 1 - 0.5))
    spokes = ring[:, :1] * right[:, None] + ring[:, 1:] * np.cross(outward, right)[:, None]
    rims, tree = seats[:, None] + widths_m[:, None, None] * spokes, build_bvh(surface.positions, surface.faces)
    faces, _, weights = nearest_points(tree, rims.reshape(-1, 3))
    rims = (surface.positions[surface.faces[faces]] * weights[..., None]).sum(axis=1).reshape(rims.shape)
    tops = seats + _MOUND * widths_m[:, None] * outward
    fan = [(n, (n + 1) % _SPOKES, _SPOKES) for n in range(_SPOKES)]
    mesh = _copies(fan, np.concatenate([rims, tops[:, None]], axis=1))
    uv = np.tile(_in_square(name, np.vstack([ring, (0, 0)]) + 0.5), (len(seats), 1))
    normals = unit(outward[:, None] + np.pad(spokes, ((0, 0), (0, 1), (0, 0)))).reshape(-1, 3)
    mesh = replace(mesh, uv=uv[mesh.faces], normals=normals[mesh.faces])
    return Beam(mesh.subset(mesh.areas > 0.01 * np.square(widths_m).repeat(_SPOKES)), None, 0)


def fringe(strip: str, edges: Array, reach: ArrayLike, lit_as: ArrayLike, last_lod: int = 0) -> Beam:
    """Ribbons with two sides. A strip's top runs along each of the paths (n, k, 3), and its foot is `reach` away."""
    tips, (count, points, _) = edges + np.asarray(reach), edges.shape
    repeat_m = length(tips - edges).mean(axis=1, keepdims=True) * trims.SHEET_PX[0] / rows_of(strip)[1]
    along = np.pad(np.cumsum(length(np.diff(edges, axis=1)), axis=1), ((0, 0), (1, 0))) / repeat_m
    along += edges[:, :1].sum(axis=2) * 6.13 % 1  # no two alike
    uv = trims.on_strip(strip, np.stack(np.broadcast_arrays(along[..., None], [0, 1]), axis=-1).reshape(-1, 2))
    quads = 2 * np.arange(points - 1)[:, None] + (0, 1, 3, 0, 3, 2)
    mesh = _copies(quads, np.stack([edges, tips], axis=2).reshape(count, 2 * points, 3))
    return _both_sides(mesh, uv, np.broadcast_to(unit(lit_as), edges.shape).reshape(-1, 3).repeat(2, 0), last_lod)
