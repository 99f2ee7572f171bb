"""The beds, joints and breaks of a block of sedimentary rock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

_HALF_LENGTH, _HALF_WIDTH, _HEIGHT = 0.5, (0.31, 0.42), (0.44, 0.58)
_SUNK, FLOOR = 0.04, -0.03  # how deep its lowest bed starts, and where it is cut off

# The beds.
_SOFTNESS, _HARDNESS = (0.0, 0.4), (0.6, 1.0)
_SOFT, _HARD, _MASSIVE = (0.3, 0.75), (0.45, 1.1), 2.4  # their thicknesses, beside each other
_INTERLOCK = 0.008  # how far a hard one reaches into its neighbours
_SIDES = 9
_STEPPED, _NARROWEST = 0.24, 0.07  # how far the top one has broken back, and the least that any keeps

# Three joints, two of them nearly parallel, and three broken corners.
_STRIKES, _JOINT_OFFSETS = (0.0, 0.25, 1.45), (-0.16, 0.2, 0.0)  # radians, and from the middle
_BREAK_BEARINGS, _BREAK_DEPTH = (0.0, 2.2, 4.0), (0.8, 0.92)  # radians, and the share of the corner that is left


def _beds(count: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """Which are soft, their hardness and their thickness. A hard one caps it, or it would have worn away."""
    soft = (count - 1 - np.arange(count)) % 2 == 1
    hardness = np.where(soft, random.uniform(*_SOFTNESS, count), random.uniform(*_HARDNESS, count))
    thickness = np.where(soft, random.uniform(*_SOFT, count), random.uniform(*_HARD, count))
    thickness[random.choice(np.flatnonzero(~soft)[:-1])] *= _MASSIVE  # one massive bed sets the rhythm
    return soft, hardness, thickness


def _stepped(reach: Array, angles: Array, soft: Array, rise: Array, random: np.random.Generator) -> Array:
    """Beds break back in steps on one side, and stand as a scarp on the other. The top and the foot are tucked in."""
    lee = tk.smoothstep(-0.4, 0.9, tk.cos(angles - random.uniform(0, 2 * np.pi)))
    steps = np.cumsum(soft[:, None] * random.uniform(0.0, 1.0, angles.shape) * (0.04 + lee) * np.sqrt(rise), axis=0)
    belly, foot = 0.03, 0.04 * (1 - tk.smoothstep(0, 0.2, rise))
    return np.asarray(reach - _STEPPED * steps / steps.max() + belly - belly * rise * rise - foot)


def _joints(random: np.random.Generator) -> Array:
    strikes, count = random.uniform(0, np.pi) + np.array(_STRIKES), len(_STRIKES)
    cracks = tk.unit(np.column_stack([tk.cos(strikes), random.normal(0, scale=0.22, size=count), tk.sin(strikes)]))
    return np.column_stack([cracks, np.array(_JOINT_OFFSETS) + random.uniform(-0.07, 0.07, count)])


def _breaks(height: float, half_width: float, random: np.random.Generator) -> Array:
    count = len(_BREAK_BEARINGS)
    bearings = random.uniform(0, 2 * np.pi) + np.array(_BREAK_BEARINGS) + random.uniform(-0.4, 0.4, count)
    outward = tk.unit(np.column_stack([tk.cos(bearings), random.uniform(0.1, 0.6, count), tk.sin(bearings)]))
    corner = (
        np.sqrt(np.square(outward * (_HALF_LENGTH, height / 2, half_width)).sum(axis=1)) + outward[:, 1] * height / 2
    )
    return np.column_stack([outward, corner * random.uniform(*_BREAK_DEPTH, count)])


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
        tilt = tk.turn((random.uniform(-0.45, 0.15), 0, random.choice([-1, 1])), tilt_deg * random.uniform(0.7, 1.3))
        (soft, hardness, thickness), height = _beds(beds, random), random.uniform(*_HEIGHT)
        planes = np.concatenate([[0], np.cumsum(thickness)]) / thickness.sum() * (height + _SUNK) - _SUNK

        angles = (np.arange(_SIDES) + random.uniform(-0.35, 0.35, _SIDES)) * (2 * np.pi / _SIDES)
        angles = angles + random.normal(0, scale=0.09, size=(beds, _SIDES))
        across, ahead, half_width = tk.cos(angles), tk.sin(angles), random.uniform(*_HALF_WIDTH)
        oval = np.sqrt(np.square(_HALF_LENGTH * across) + np.square(half_width * ahead))
        rise = np.clip(planes[:-1, None] / height, 0, 1)
        reach = _stepped(oval * random.uniform(0.86, 1.0, _SIDES), angles, soft, rise, random)
        reach -= (1 - hardness[:, None]) * (0.012 + 0.03 * age) + random.uniform(0, 0.022, angles.shape)
        faces = tk.unit(np.dstack([across, random.normal(loc=0.06, scale=0.16, size=angles.shape), ahead]))
        reach = np.maximum(reach, _NARROWEST) + faces[..., 1] * ((planes[:-1, None] + planes[1:, None]) / 2)

        joints, breaks = _joints(random), _breaks(height, half_width, random)
        planes[0] = -0.5  # well under the floor, at any tilt
        return cls(tk.rotate(tk.Y, tilt), planes, hardness, tk.rotate(faces, tilt), reach, joints, breaks, key)

    def bedding(self, p: Array) -> tuple[Array, Array]:
        """Height across the gently folded beds, and the bed that lies there."""
        level = tk.dot(p, self.up) + 0.016 * tk.noise(p, size_m=0.5, seed=self.key("folds"), octaves=3, gain=0.35)
        return level, np.searchsorted(self.planes[1:-1], level)

    def cracks(self, p: Array, bed: Array) -> Array:
        """Distance to the nearest joint. Each steps sideways from bed to bed, and dies out along its length."""
        wander = 0.02 * tk.noise(p, size_m=0.16, seed=self.key("joints"), octaves=3) + 0.05 * (self.hardness[bed] - 0.5)
        gaps = np.min([np.abs(tk.dot(p, joint[:3]) - joint[3] + wander) for joint in self.joints], axis=0)
        healed = tk.smoothstep(0.05, 0.7, tk.noise(p, size_m=0.45, seed=self.key("healed")))
        return np.asarray(gaps + 0.03 * healed)

    def laminae(self, p: Array, level: Array, thickness: float) -> Array:
        """The fine layers within the beds, from -1 to 1."""
        bedded = np.column_stack([p[:, 0], level, p[:, 2]])
        layers = tk.noise(bedded, size_m=(0.7, thickness, 0.7), seed=self.key("laminae"), octaves=2, gain=0.7)
        return np.clip(2.5 * layers, -1, 1)

    def _ragged(self, p: Array, level: Array, bed: Array, damage: float) -> tuple[Array, Array]:
        """How far the beds' outlines have been eaten back, and the part of that which is chips."""
        flattened = p + self.up * (0.7 * level)[:, None]
        wandering = tk.warp(flattened, size_m=0.2, amount_m=0.02, seed=self.key("spall"))
        chips = tk.cells(wandering, size_m=0.15, seed=self.key("chips"))
        spall = (0.5 + damage) * 0.035 * (np.minimum(chips.border, 0.5) * (chips.value - 0.3))
        blocks = tk.cells(flattened + 0.02 * chips.value[:, None], size_m=0.3, seed=self.key("blocks"))
        ragged = 0.008 * tk.noise(flattened, size_m=0.16, seed=self.key("ragged"), octaves=3) + spall
        ragged += 0.008 - 0.022 * blocks.value * tk.smoothstep(0.0, 0.14, blocks.border)
        ragged += 0.0035 * self.laminae(p, level, thickness=0.05)
        # Joints only notch each bed's outline. Carved from the whole solid, they would leave tunnels inside it.
        ragged += (0.008 + 0.02 * damage) * tk.smoothstep(0.026, 0.0, self.cracks(p, bed))
        return ragged, spall

    def _flaked(self, p: Array) -> Array:
        """How far the beds' tops have flaked away, in two thin steps."""
        flakes = tk.noise(p, size_m=(0.3, 0.9, 0.3), seed=self.key("flakes"), octaves=3, gain=0.45)
        first, second = tk.smoothstep(-0.3, -0.2, flakes), tk.smoothstep(0.15, 0.25, flakes)
        return np.asarray(0.006 * (first + second - 1.4))

    def mass(self, p: Array, damage: float) -> Array:
        """The field of the weathered mass, which colliders are fitted to."""
        level, bed = self.bedding(p)
        (ragged, spall), flaked = self._ragged(p, level, bed, damage), self._flaked(p)
        broken = np.max([tk.dot(p, plane[:3]) - plane[3] for plane in self.breaks], axis=0)
        distance = np.full(len(p), np.inf)
        for index, hardness in enumerate(self.hardness):
            low, high = self.planes[index : index + 2]
            near = np.flatnonzero((np.abs(bed - index) <= 1) | (np.abs(level - (low + high) / 2) < 0.12))
            outline = np.max(tk.dot(p[near], self.faces[index, :, None]) - self.reach[index, :, None], axis=0)
            outline = np.maximum(outline, broken[near] + 0.03 * (1 - hardness))
            slab = np.maximum(low - level[near], level[near] - high + flaked[near]) - _INTERLOCK * (0.2 + hardness)
            rounding = 0.01 + 0.02 * (1 - hardness) + 2.5 * np.maximum(spall[near], 0)
            worn = tk.smooth_max(outline + ragged[near], slab, rounding)
            distance[near] = tk.smooth_min(distance[near], worn, blend_m=0.014)
        return tk.smooth_max(distance, FLOOR - p[:, 1], blend_m=0.02)
