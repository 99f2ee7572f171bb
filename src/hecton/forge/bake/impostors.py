"""An impostor: four pictures of an asset on crossed cards, which stand in for it once it is a few pixels high."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, dot, unit
from hecton.assets.model import Cell, Lod, RenderMesh
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.cores import meanwhile
from hecton.forge.geometry.raster import nearest_filled
from hecton.forge.geometry.rays import cast_rays
from hecton.models.images import as_bytes, to_linear, to_srgb

_ROOT_3 = 3**0.5 / 2
_CARDS = np.array(
    [
        ((1, 0, 0), (0, 1, 0)),
        ((0.5, 0, -_ROOT_3), (0, 1, 0)),
        ((-0.5, 0, -_ROOT_3), (0, 1, 0)),
        ((1, 0, 0), (0, 0, -1)),
    ]
)
"""Each card's right and up: three that stand, and one for the view from above."""
_SQUARE = np.array([(0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0)])
"""A card's corners in its picture, anticlockwise from the lower left."""
_RAYS = 2
"""Along each side of a pixel."""
_FULLER = 1.4
"""Thin things would dissolve in the smaller mipmaps, so they are drawn this much fuller."""


class _Sitter:
    def __init__(self, meshes: Sequence[RenderMesh], baked: Array, maps: Mapping[str, Array]) -> None:
        faces = [mesh.faces[baked[mesh.materials]] for mesh in meshes]
        self.corners, self.uv, self.masks = (
            np.concatenate([getattr(mesh, name)[own] for mesh, own in zip(meshes, faces, strict=True)]).astype(float)
            for name in ("positions", "uv", "colours")
        )
        self.points, self.maps = self.corners.reshape(-1, 3), maps
        self.tree = build_bvh(self.points, np.arange(len(self.points), dtype=np.int32).reshape(-1, 3))

    def picture(self, corners: Array, toward: Array, side_px: int) -> Array:
        """Colour with its occlusion, coverage and emission, (side, side, 7), as seen square to a card."""
        down, across = (np.indices((side_px * _RAYS,) * 2).reshape(2, -1, 1) + 0.5) / (side_px * _RAYS)
        starts = corners[3] + across * (corners[2] - corners[3]) + down * (corners[0] - corners[3])
        faces, _, weights = cast_rays(self.tree, starts + toward * 2 * np.ptp(self.points), -toward)
        size = len(self.maps["Mask"])
        x, y = np.clip((self.uv[faces] * weights[..., None]).sum(axis=1) * size, 0, size - 1).astype(int).T
        base = self.maps["BaseColor"][y, x] / 255
        seen = ((faces >= 0) & (base[:, 3:] > 0.5).all(axis=1))[:, None]
        colour = to_linear(base[:, :3]) * (0.45 + 0.55 / 255 * self.maps["Mask"][y, x, 1:2])
        glow = to_linear(self.maps["Emission"][y, x] / 255) if "Emission" in self.maps else 0 * colour
        sums = (np.hstack([colour, glow, seen]) * seen).reshape(side_px, _RAYS, side_px, _RAYS, 7).sum(axis=(1, 3))
        means = to_srgb(sums[..., :6] / np.maximum(sums[..., 6:], 1))
        if sums.any():  # empty texels take the nearest colour, so that filtering draws no dark fringe
            means = means[nearest_filled(sums[..., 6] > 0)]
        return np.dstack([means[..., :3], _FULLER * sums[..., 6] / _RAYS**2, means[..., 3:]])


def impostor(
    nearest: Lod, baked: Array, maps: Mapping[str, Array], cell: Cell, card: Cell, page_size: int
) -> tuple[Lod, dict[str, Array]]:
    """The LOD and its pixels. `baked` says which materials are on the page; the impostor's comes after them all."""
    sitter, side_px = _Sitter(nearest.meshes, baked, maps), card.pixels(rules.card_sheet_size(page_size))[2] // 2
    low, high = sitter.points.min(axis=0), sitter.points.max(axis=0)
    taking, rows = [], []
    for number, axes in enumerate(_CARDS):
        toward, flat = np.cross(*axes), dot(sitter.points[:, None], axes)
        margin = 1.5 * np.ptp(flat, axis=0) / side_px
        spans = flat.min(axis=0) - margin + (_SQUARE * (1, -1) + (0, 1)) * (np.ptp(flat, axis=0) + 2 * margin)
        corners = spans[:, :1] * axes[0] + spans[:, 1:] * axes[1] + toward * dot((low + high) / 2, toward)
        taking.append(meanwhile(partial(sitter.picture, corners, toward, side_px)))
        uv = cell.from_page(card.to_page((_SQUARE + divmod(number, 2)[::-1]) / 2))
        rise = np.clip((corners[:, 1:2] - low[1]) / max(high[1] - low[1], 1e-9), 0, 1)
        masks = rise * (sitter.masks[..., 0].max(), 0, 0, 0) + (0, 0, 255, 255)
        for side in (1, -1):  # those that stand are lit as if they mostly faced up, so that they match
            normal = unit(0.5 * side * toward + (0, 1 - toward[1], 0))
            tangents = np.tile([*normal, *axes[0], side], (4, 1))
            rows.append(np.hstack([corners, tangents, uv, masks])[::side])
    table, quads = np.concatenate(rows).astype(np.float32), 4 * np.arange(len(rows), dtype=np.int32)[:, None]
    positions, normals, tangents, uv, masks = (part.copy() for part in np.hsplit(table, [3, 6, 10, 12]))
    mesh = RenderMesh(
        positions,
        normals,
        tangents,
        uv,
        colours=masks.astype(np.uint8),
        faces=(quads + np.array([0, 1, 2, 0, 2, 3], np.int32)).reshape(-1, 3),
        materials=np.full(2 * len(rows), len(baked)),
    )
    pictures = [picture() for picture in taking]
    sheet = as_bytes(np.vstack([np.hstack(pictures[:2]), np.hstack(pictures[2:])]))
    pixels = {"BaseColor": sheet[..., :4].copy(), "Emission": sheet[..., 4:].copy()}
    return Lod([mesh], round(float((high - low).max()) / 8, 6)), pixels
