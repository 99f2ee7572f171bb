"""Which of the still things to draw in a frame, and at which level of detail."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hecton.assets.arrays import Array
from hecton.kernel import kernel
from hecton.play.models import LEVELS, Model
from hecton.play.view import HALF_HEIGHT, Camera
from hecton.scenery.detail import Detail

HYSTERESIS = 0.1
"""A thing must pass a LOD's distance by this share before it switches."""
SLACK_M = 5.0
"""How far the eye may move before the things within reach are listed again."""
SMALLEST_RADII = 75.0
CARD = LEVELS
ROW = 12
"""Floats in the shader's `Instance`."""


class Batch(NamedTuple):
    model: int
    level: int
    first: int
    instances: int
    posed: bool = False


@kernel
def settle(level: int, radii_away: float, steps: tuple[float, float, float]) -> int:
    """A thing's next level of detail, given its last."""
    least, most = 0, 0
    for step in steps:
        least += radii_away > step * (1 + HYSTERESIS)
        most += radii_away > step * (1 - HYSTERESIS)
    return min(max(level, least), most)


@kernel
def _judge(
    near: Array,
    balls: Array,
    levels: Array,
    view: Array,
    steps: tuple[float, float, float],
    shadow_m: float,
    keys: Array,
) -> None:
    """Settle the level of each near thing that touches the view, whose rows are its four sides and then the eye.

    Its two keys become its level, and its level as a caster of shadow, or -1 where it is not drawn.
    """
    for n in range(len(near)):
        x, y, z = balls[n, 0] - view[4, 0], balls[n, 1] - view[4, 1], balls[n, 2] - view[4, 2]
        outside, keys[n, 0], keys[n, 1] = -math.inf, -1, -1
        for side in range(4):
            outside = max(outside, x * view[side, 0] + y * view[side, 1] + z * view[side, 2])
        if outside > 2 * balls[n, 3]:
            continue
        apart = math.sqrt(x * x + y * y + z * z)
        levels[near[n]] = min(settle(levels[near[n]], apart / balls[n, 4], steps), int(balls[n, 5]))
        if outside < balls[n, 3]:
            keys[n, 0] = levels[near[n]]
        # What stands just outside the picture still casts its shadow into it.
        if apart < 1.5 * shadow_m and apart < 1.3 * steps[2] * balls[n, 4]:
            keys[n, 1] = LEVELS - 1


@kernel
def _deal(near: Array, keys: Array, looks: Array, balls: Array, counts: Array, starts: Array, rows: Array) -> None:
    """A counting sort of the instances into runs: those to draw, by model and level; the casters; and the cards."""
    cards = len(counts) - 1
    for n in range(len(near)):
        for use in range(2):
            if keys[n, use] >= 0:
                run = use * (cards // 2) + int(looks[near[n], ROW - 1]) * LEVELS + keys[n, use]
                keys[n, use] = cards if keys[n, use] == CARD else run
                counts[keys[n, use]] += 1
    for run in range(cards):
        starts[run + 1], counts[run] = starts[run] + counts[run], 0
    counts[cards] = 0
    for n in range(len(near)):
        for use in range(2):
            run = keys[n, use]
            if run >= 0:
                for column in range(ROW):
                    on_ball = run == cards and column < 4
                    rows[starts[run] + counts[run], column] = balls[n, column] if on_ball else looks[near[n], column]
                counts[run] += 1


def _sides(camera: Camera) -> Array:
    wide = HALF_HEIGHT * camera.aspect
    outward = np.array([(1, 0, -wide), (-1, 0, -wide), (0, 1, -HALF_HEIGHT), (0, -1, -HALF_HEIGHT)])
    return np.asarray(outward / np.hypot(1, outward[:, 2:]) @ camera.axes)


class Stands:
    def __init__(self, stands: Array, models: Sequence[Model], detail: Detail) -> None:
        stands = stands[stands["rank"] <= detail.density]
        self._steps, self._runs = detail.lod_radii, len(models) * LEVELS
        heights, radii, sways, glows = np.array(
            [(m.centre[1], m.radius_m, m.sway_m, m.glows) for m in models], np.float32
        )[stands["asset"]].T
        self._centres, self._radii = stands["position"].copy(), radii * stands["scale"]
        self._centres[:, 1] += heights * stands["scale"]
        # A tall plant is mostly water, so it is judged by less than its whole size.
        sizes = np.where(sways > 0, np.minimum(self._radii, 1.2 + 0.1 * self._radii), self._radii)
        farthest = np.where(stands["rank"] == 0, LEVELS - 1, CARD)
        self._balls = np.column_stack([self._centres, self._radii, sizes, farthest]).astype(np.float32)
        looks = [
            stands["position"],
            stands["scale"],
            stands["rotation"],
            sways,
            stands["shade"],
            glows,
            stands["asset"],
        ]
        self._looks = np.column_stack(looks).astype(np.float32)
        self.levels = np.zeros(len(stands), np.int8)
        self._listed_at: Sequence[float] = (math.inf,) * 3

    def __len__(self) -> int:
        return len(self.levels)

    def _list(self, camera: Camera) -> None:
        offsets = self._centres - camera.eye.astype(np.float32)
        reach = np.minimum(camera.far_m + self._radii, SMALLEST_RADII * self._radii) + SLACK_M
        apart = np.einsum("ij,ij->i", offsets, offsets)
        near = np.flatnonzero(apart < reach * reach)
        self._near, self._listed_at = near[np.argsort(apart[near])], camera.eye.tolist()
        self._near_balls, self._keys = self._balls.take(self._near, axis=0), np.zeros((len(near), 2), np.int32)

    def choose(self, camera: Camera, shadow_m: float) -> tuple[Array, list[Batch], list[Batch], range]:
        """Rows of instances; the batches among them to draw and to cast shadows; and those that are cards."""
        if math.dist(camera.eye, self._listed_at) > SLACK_M:
            self._list(camera)
        view = np.vstack([_sides(camera), camera.eye])
        _judge(self._near, self._near_balls, self.levels, view, self._steps, shadow_m, self._keys)
        counts, starts = np.zeros((2, 2 * self._runs + 1), np.int64)
        rows = np.empty((2 * len(self._near), ROW), np.float32)
        _deal(self._near, self._keys, self._looks, self._near_balls, counts, starts, rows)
        uses: tuple[list[Batch], list[Batch]] = [], []
        runs = counts[:-1].nonzero()[0]
        for run, start, count in zip(runs.tolist(), starts[runs].tolist(), counts[runs].tolist(), strict=True):
            uses[run // self._runs].append(Batch(run % self._runs // LEVELS, run % LEVELS, start, count, False))
        return rows[: starts[-1] + counts[-1]], *uses, range(starts[-1], starts[-1] + counts[-1])
