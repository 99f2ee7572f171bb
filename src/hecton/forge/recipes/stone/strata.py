"""The beds, joints and breaks of a block of sedimentary rock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_SIDES = 9
_INTERLOCK = 0.008
"""How far a hard bed reaches into its neighbours."""


@dataclass(frozen=True)
class Strata:
    """The rock's history, for a boulder one unit long."""

    up: Array  # across the beds
    planes: Array  # (beds + 1,) where one bed meets the next
    hardness: Array  # (beds,)
    faces: Array  # (beds, sides, 3) the fracture planes around each bed
    reach: Array  # (beds, sides)
    joints: Array  # (joints, 4) cracks, as planes
    breaks: Array  # (breaks, 4) planes along which whole corners have come away
    key: Callable[[str], int]  # noise seeds by name

    @classmethod
    def laid(
        cls, beds: int, tilt_deg: float, age: float, random: np.random.Generator, key: Callable[[str], int]
    ) -> Self:
        """Hard and soft beds in turn, tilted, and broken back in steps."""
        tilt = tk.turn(
            (random.uniform(-0.45, 0.15), 0, random.choice([-1, 1])),
            tilt_deg * random.uniform(0.7, 1.3),
        )
        soft = (beds - 1 - np.arange(beds)) % 2 == 1  # a hard bed caps it, or it would have worn away
        hardness = np.where(soft, random.uniform(0.0, 0.4, beds), random.uniform(0.6, 1.0, beds))
        thickness = np.where(soft, random.uniform(0.3, 0.75, beds), random.uniform(0.45, 1.1, beds))
        thickness[random.choice(np.flatnonzero(~soft)[:-1])] *= 2.4  # one massive bed sets the rhythm
        height = random.uniform(0.44, 0.58)
        planes = np.concatenate([[0], np.cumsum(thickness)]) / thickness.sum() * (height + 0.04) - 0.04
        rise = np.clip(planes[:-1, None] / height, 0, 1)

        angles = (np.arange(_SIDES) + random.uniform(-0.35, 0.35, _SIDES)) * (2 * np.pi / _SIDES)
        angles = angles + random.normal(0, 0.09, (beds, _SIDES))
        across, ahead = tk.cos(angles), tk.sin(angles)
        width = random.uniform(0.31, 0.42)
        reach = np.sqrt(np.square(0.5 * across) + np.square(width * ahead)) * random.uniform(0.86, 1.0, _SIDES)
        # Beds break back in steps on one side, and stand as a scarp on the other.
        lee = tk.smoothstep(-0.4, 0.9, tk.cos(angles - random.uniform(0, 2 * np.pi)))
        steps = np.cumsum(
            soft[:, None] * random.uniform(0.0, 1.0, (beds, _SIDES)) * (0.04 + lee) * np.sqrt(rise), axis=0
        )
        reach = (
            reach - 0.24 * steps / steps.max() + 0.03 - 0.03 * rise * rise - 0.04 * (1 - tk.smoothstep(0, 0.2, rise))
        )
        reach -= (1 - hardness[:, None]) * (0.012 + 0.03 * age) + random.uniform(0, 0.022, (beds, _SIDES))
        faces = tk.unit(np.dstack([across, random.normal(0.06, 0.16, (beds, _SIDES)), ahead]))
        middles = (planes[:-1, None] + planes[1:, None]) / 2
        reach = np.maximum(reach, 0.07) + faces[..., 1] * middles

        strikes = random.uniform(0, np.pi) + np.array([0.0, 0.25, 1.45])
        cracks = tk.unit(np.column_stack([tk.cos(strikes), random.normal(0, 0.22, 3), tk.sin(strikes)]))
        joints = np.column_stack([cracks, np.array([-0.16, 0.2, 0.0]) + random.uniform(-0.07, 0.07, 3)])
        bearings = random.uniform(0, 2 * np.pi) + np.array([0.0, 2.2, 4.0]) + random.uniform(-0.4, 0.4, 3)
        outward = tk.unit(np.column_stack([tk.cos(bearings), random.uniform(0.1, 0.6, 3), tk.sin(bearings)]))
        corner = np.sqrt(np.square(outward * (0.5, 0.5 * height, width)).sum(axis=1)) + outward[:, 1] * height / 2
        breaks = np.column_stack([outward, corner * random.uniform(0.8, 0.92, 3)])
        planes[0] = -0.5
        return cls(tk.rotate((0, 1, 0), tilt), planes, hardness, tk.rotate(faces, tilt), reach, joints, breaks, key)

    def bedding(self, p: Array) -> tuple[Array, Array]:
        """Height across the gently folded beds, and the bed that lies there."""
        level = tk.dot(p, self.up) + 0.016 * tk.noise(p, 0.5, self.key("folds"), 3, 0.35)
        return level, np.searchsorted(self.planes[1:-1], level)

    def cracks(self, p: Array, bed: Array) -> Array:
        """Distance to the nearest joint. Each steps sideways from bed to bed, and dies out along its length."""
        wander = 0.02 * tk.noise(p, 0.16, self.key("joints"), 3) + 0.05 * (self.hardness[bed] - 0.5)
        gaps = np.min([np.abs(tk.dot(p, joint[:3]) - joint[3] + wander) for joint in self.joints], axis=0)
        return np.asarray(gaps + 0.03 * tk.smoothstep(0.05, 0.7, tk.noise(p, 0.45, self.key("healed"))))

    def laminae(self, p: Array, level: Array, thickness: float) -> Array:
        """The fine layers within the beds, from -1 to 1."""
        layers = tk.noise(
            np.column_stack([p[:, 0], level, p[:, 2]]), (0.7, thickness, 0.7), self.key("laminae"), 2, 0.7
        )
        return np.clip(2.5 * layers, -1, 1)

    def mass(self, p: Array, damage: float) -> Array:
        """The field of the weathered mass, which colliders are fitted to."""
        level, bed = self.bedding(p)
        flattened = p + self.up * (0.7 * level)[:, None]
        chips = tk.cells(tk.warp(flattened, 0.2, 0.02, self.key("spall")), 0.15, self.key("chips"))
        spall = (0.5 + damage) * 0.035 * (np.minimum(chips.border, 0.5) * (chips.value - 0.3))
        blocks = tk.cells(flattened + 0.02 * chips.value[:, None], 0.3, self.key("blocks"))
        ragged = 0.008 * tk.noise(flattened, 0.16, self.key("ragged"), 3, 0.5) + spall
        ragged += 0.008 - 0.022 * blocks.value * tk.smoothstep(0.0, 0.14, blocks.border)
        ragged += 0.0035 * self.laminae(p, level, 0.05)
        # Joints only notch each bed's outline. Carved from the whole solid, they would leave tunnels inside it.
        ragged += (0.008 + 0.02 * damage) * tk.smoothstep(0.026, 0.0, self.cracks(p, bed))
        broken = np.max([tk.dot(p, plane[:3]) - plane[3] for plane in self.breaks], axis=0)
        flakes = tk.noise(p, (0.3, 0.9, 0.3), self.key("flakes"), 3, 0.45)
        flaked = 0.006 * (tk.smoothstep(-0.3, -0.2, flakes) + tk.smoothstep(0.15, 0.25, flakes) - 1.4)
        distance = np.full(len(p), np.inf)
        for index, hardness in enumerate(self.hardness):
            low, high = self.planes[index : index + 2]
            near = np.flatnonzero((np.abs(bed - index) <= 1) | (np.abs(level - (low + high) / 2) < 0.12))
            outline = np.max(tk.dot(p[near], self.faces[index, :, None]) - self.reach[index, :, None], axis=0)
            outline = np.maximum(outline, broken[near] + 0.03 * (1 - hardness))
            slab = np.maximum(low - level[near], level[near] - high + flaked[near]) - _INTERLOCK * (0.2 + hardness)
            rounding = 0.01 + 0.02 * (1 - hardness) + 2.5 * np.maximum(spall[near], 0)
            worn = tk.smooth_max(outline + ragged[near], slab, rounding)
            distance[near] = tk.smooth_min(distance[near], worn, 0.014)
        return tk.smooth_max(distance, -0.03 - p[:, 1], 0.02)
