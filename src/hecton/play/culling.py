"""Which of the still things to draw in a frame, and at which level of detail."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hecton.assets.arrays import Array
from hecton.play.models import LEVELS, Model
from hecton.play.view import Camera, Detail

HYSTERESIS = 0.1
"""A thing must pass a LOD's distance by this share before it switches."""
SLACK_M = 5.0
"""How far the eye may move before the things within reach are listed again."""
SMALLEST_RADII = 75.0
GLOW = 3.0
CARD = LEVELS
ROW = 12
"""Floats in the shader's `Instance`."""


@dataclass(frozen=True)
class Batch:
    model: int
    level: int
    first: int
    count: int
    posed: bool = False


def settle(levels: Array, radii_away: Array, steps: Sequence[float]) -> Array:
    """Each thing's next level of detail, given its last."""
    least, most = np.zeros((2, len(levels)), np.int8)
    for step in steps:
        least += radii_away > step * (1 + HYSTERESIS)
        most += radii_away > step * (1 - HYSTERESIS)
    return np.asarray(np.minimum(np.maximum(levels, least), most))


def _batches(keys: Array, first: int) -> list[Batch]:
    counts = np.bincount(keys)
    used = np.flatnonzero(counts)
    starts = first + np.cumsum(counts[used]) - counts[used]
    runs = zip(used.tolist(), starts.tolist(), counts[used].tolist(), strict=True)
    return [Batch(key // LEVELS, key % LEVELS, start, count) for key, start, count in runs]


class Stands:
    def __init__(self, stands: Array, models: Sequence[Model], detail: Detail) -> None:
        stands = stands[stands["rank"] <= detail.density]
        self._assets, self._steps = stands["asset"].astype(np.int16), detail.lod_radii
        heights, radii, sways, glows = np.array(
            [(m.centre[1], m.radius_m, m.sway_m, GLOW * m.glows) for m in models], np.float32
        )[self._assets].T
        self._centres, self._radii = stands["position"].copy(), radii * stands["scale"]
        self._centres[:, 1] += heights * stands["scale"]
        # A tall plant is mostly water, so it is judged by less than its whole size.
        self._sizes = np.where(sways > 0, np.minimum(self._radii, 1.2 + 0.1 * self._radii), self._radii)
        self._farthest = np.where(stands["rank"] == 0, LEVELS - 1, CARD).astype(np.int8)
        looks = [stands["rotation"], sways, stands["shade"], glows, self._assets]
        self._rows = np.column_stack([stands["position"], stands["scale"], *looks]).astype(np.float32)
        self._cards = np.column_stack([self._centres, self._radii, *looks]).astype(np.float32)
        self.levels = np.zeros(len(stands), np.int8)
        self._listed_at = np.full(3, np.inf)

    def __len__(self) -> int:
        return len(self.levels)

    def _list(self, camera: Camera) -> None:
        offsets = self._centres - camera.eye.astype(np.float32)
        reach = np.minimum(camera.far_m + self._radii, SMALLEST_RADII * self._radii) + SLACK_M
        apart = np.einsum("ij,ij->i", offsets, offsets)
        near = np.flatnonzero(apart < reach * reach)
        self._near, self._listed_at = near[np.argsort(apart[near])], camera.eye
        self._near_centres, self._near_radii = self._centres[self._near], self._radii[self._near]

    def choose(self, camera: Camera, shadow_m: float) -> tuple[Array, list[Batch], list[Batch], range]:
        """Rows of instances; the batches among them to draw and to cast shadows; and those that are cards."""
        if np.linalg.norm(camera.eye - self._listed_at) > SLACK_M:
            self._list(camera)
        offsets = self._near_centres - camera.eye.astype(np.float32)
        # What stands just outside the picture still casts its shadow into it.
        seen = np.flatnonzero(camera.sees(offsets, self._near_radii * (2.0 if shadow_m else 1.0)))
        which, offsets = self._near[seen], offsets[seen]
        apart = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        levels = settle(self.levels[which], apart / self._sizes[which], self._steps)
        self.levels[which] = levels = np.minimum(levels, self._farthest[which])
        solid, cards = which[levels < CARD], which[levels == CARD]
        keys = self._assets[solid] * LEVELS + self.levels[solid]
        casters = which[(apart < 1.5 * shadow_m) & (apart < 1.3 * self._steps[-1] * self._sizes[which])]
        casting = self._assets[casters] * LEVELS + LEVELS - 1
        meshes = np.concatenate([solid[np.argsort(keys, kind="stable")], casters[np.argsort(casting, kind="stable")]])
        rows = np.concatenate([self._rows.take(meshes, axis=0), self._cards.take(cards, axis=0)])
        return rows, _batches(keys, 0), _batches(casting, len(solid)), range(len(meshes), len(rows))
