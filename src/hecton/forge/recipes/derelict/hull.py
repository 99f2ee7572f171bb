"""A submarine's shell, and where a blast has torn it open."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.assembly import Colour, Share, Text
from hecton.forge.recipes.workshop.tooling import Tooling, slab

# It is modelled 16 m long, and scaled. Angles run from the top of the hull toward +X.
FULL_M, AXIS_Y, WAY_M, BULKHEAD_Z = 16.0, 3.0, 2.0, -7.4
BAY_M, STRAKE_DEG = 2.1, 30.0
BEAM = 0.8
"""The hull's width as a share of its height."""
_DEGREE_M, _RAKE, _OVAL = 0.07, 0.3, (1.07, 0.78)
"""For a breach: metres to a degree, its slant, and how much it is squeezed round the hull and along it."""
PLATE_M, _TONGUES, _TONGUE_M = 0.13, 9, (0.5, 1.25)
"""The plating's thickness, how many tongues of it jut into each breach, and their least and most length."""


def beam_at(z: ArrayLike) -> tk.Array:
    return np.asarray(np.interp(np.asarray(z, float), (0.0, 7.7), (BEAM, 1.0)))


class HullWreckParameters(tk.Parameters):
    size: float = Field(16.0, ge=10.0, le=16.0)
    """Length in metres. It is half as wide and as high, and the way in is a quarter as wide."""
    paint: Colour = "#b99a48"
    """The colour that the plating had."""
    age: Share = 0.85
    """How rusty and overgrown it is."""
    damage: Share = 0.6
    """How much plating is torn away."""
    label: Text = "TETHYS"
    """The name on the sail."""


class BreachedHull(tk.Recipe[HullWreckParameters]):
    """A place on it is an angle and a z."""

    @property
    def scale(self) -> float:
        return self.parameters.size / FULL_M

    @cached_property
    def wounds(self) -> tk.Array:
        """Each breach's angle, z and radius."""
        random, radius = self.random("wounds"), 2.72 + 0.4 * self.parameters.damage
        side = random.choice([-1, 1])
        first = (side * random.uniform(64, 76), random.uniform(-3.4, -2.2), radius)
        return np.array([first, (-side * random.uniform(66, 82), random.uniform(-2.2, -0.8), 0.66 * radius)])

    def radius_at(self, z: ArrayLike) -> tk.Array:
        neck = 1.3 / self.scale
        return np.asarray(
            np.interp(
                np.asarray(z, float), (-1.1, 1.0, 3.1, 5.4, 7.7), (3.2, 3.0, 2.0 + 0.4 * neck, 0.85 + 0.8 * neck, neck)
            )
        )

    def skin(self, degrees: ArrayLike, z: ArrayLike, lift_m: ArrayLike = 0.0) -> tk.Array:
        angle, radius = np.radians(degrees), self.radius_at(z) + np.asarray(lift_m)
        return np.stack(
            np.broadcast_arrays(beam_at(z) * radius * tk.sin(angle), AXIS_Y + radius * tk.cos(angle), z), axis=-1
        )

    def from_wound(self, degrees: ArrayLike, z: ArrayLike) -> tk.Array:
        """Metres outside the nearest breach."""
        a, b = np.asarray(degrees)[..., None] - self.wounds[:, 0], np.asarray(z)[..., None] - self.wounds[:, 1]
        a, b = _OVAL[0] * (a * _DEGREE_M + _RAKE * b * np.sign(self.wounds[:, 0])), _OVAL[1] * b
        return np.asarray((np.sqrt(a * a + b * b) - self.wounds[:, 2]).min(axis=-1))

    def stripped(self, degrees: ArrayLike, z: ArrayLike) -> tk.Array:
        """Whether a whole plate has come away there, along its rivets."""
        strake, bay = np.floor(np.divide(degrees, STRAKE_DEG)), np.floor(np.subtract(z, BULKHEAD_Z) / BAY_M)
        random = self.random("stripped")
        lost = [(random.choice([1, 2, 3]), 5), (random.choice([-2, -3, -4]), 5), (-5, 4), (4, 4)]
        return np.asarray(np.any([(strake == a) & (bay == b) for a, b in lost], axis=0))

    def dented(self, degrees: tk.Array, z: tk.Array) -> tk.Array:
        """The skin as it is now: dented all over, and in folds that curl outward round each breach."""
        plain, apart = self.skin(degrees, z), self.from_wound(degrees, z)
        depth, folds = np.clip(0.4 - apart, 0, 1.4), 0.9 - 2 * np.abs(tk.noise(plain, 1.7, self.key("folds")))
        lift = depth * depth * (0.28 + 0.22 * tk.noise(plain, 1.4, self.key("curl")))
        lift += 0.075 * tk.noise(plain, 1.5, self.key("dents"), 2) * tk.smoothstep(7.7, 6, z)
        return self.skin(degrees, z, lift + 0.16 * folds * tk.smoothstep(1.5, 0.2, apart))

    def tear(self, number: int, steps: int) -> tuple[tk.Array, tk.Array]:
        """The angle and z of points round a breach. Splits run out into the plating, with ragged tongues between."""
        (degrees, z, radius), random = self.wounds[number], self.random(f"tear {number}")
        splits = np.append(0, np.cumsum(random.uniform(0.5, 1.5, _TONGUES)))
        along = np.arange(_TONGUES * steps) / steps
        turn, tongue = np.interp(along, np.arange(_TONGUES + 1), splits * 2 * np.pi / splits[-1]), along.astype(int)
        ring = np.column_stack([tk.cos(turn), tk.sin(turn), 0 * turn])
        jut = random.uniform(*_TONGUE_M, _TONGUES)[tongue] * np.sqrt(1 - np.abs(2 * (along % 1) - 1)) * radius / 3
        reach = radius + 0.25 - jut + 0.08 * tk.noise(ring, 0.14, self.key(f"rags {number}"))
        across, ahead = (reach[:, None] * ring[:, :2] / _OVAL).T
        return degrees + (across - _RAKE * ahead * np.sign(degrees)) / _DEGREE_M, np.maximum(
            z + ahead, BULKHEAD_Z + 0.3
        )

    @cached_property
    def _lips(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(np.concatenate([self.dented(*self.tear(number, 24)) for number in range(len(self.wounds))]))

    def from_lip(self, points: tk.Array) -> tk.Array:
        """Metres to the nearest torn edge, up to one."""
        return np.asarray(np.minimum(self._lips.query(points, distance_upper_bound=1.0)[0], 1.0))

    def plating(self, tool: Tooling) -> tk.Mesh:
        """One shell, open where it lies in the silt, with the breaches torn out of it."""
        rows, columns = ((28, 41), (22, 33), (9, 13))[tool.level]
        z, degrees = np.meshgrid(
            np.linspace(BULKHEAD_Z - 0.1, 7.85, rows), np.linspace(179.9, -179.9, columns), indexing="ij"
        )
        middle_z, middle_deg = (z[1:, 1:] + z[:-1, :-1]) / 2, (degrees[1:, 1:] + degrees[:-1, :-1]) / 2
        keep = ((np.abs(middle_deg) < 150) | (middle_z > 1)) & ~self.stripped(middle_deg, middle_z)
        teeth = np.abs(tk.noise(self.skin(degrees[0], z[0]), 0.5, self.key("break"), 2))
        z[0] -= 0.7 * np.minimum(teeth, 0.7)
        if tool.level == 2:
            keep &= self.from_wound(middle_deg, middle_z) > -0.45
            return slab(self.dented(degrees, z), keep, PLATE_M).painted("paint")
        tears = (self.tear(number, (8, 4)[tool.level]) for number in range(len(self.wounds)))
        blasts = (tk.loft([self.skin(*tear, -0.8), self.skin(*tear, 6.0)]).tagged(inner=0) for tear in tears)
        shell = tk.difference(slab(self.dented(degrees, z), keep, PLATE_M), *blasts)
        shell = shell.subset(shell.pieces() == np.bincount(shell.pieces()).argmax())
        shell = replace(shell, attributes={"inner": shell.attributes["inner"]}).painted("paint")
        return tk.simplify(shell, int(0.8 * len(shell)))[0]  # which takes the slivers that the tears left

    def plates(self) -> list[tk.Collider]:
        """A box on each length of strake that is still whole, so that the breaches are as open as they look."""
        made, k = list[tk.Collider](), self.scale
        for strake, bay in product(range(-5, 5), range(7)):
            degrees = STRAKE_DEG * (strake + np.array([0.0, 0.5, 1.0]))
            ends = np.minimum(BULKHEAD_Z + BAY_M * np.array([[bay], [bay + 1 + 0.2 * (bay == 6)]]), 7.7)
            if self.from_wound(degrees, ends).min() > -0.2 and not self.stripped(degrees[1], ends.mean()):
                corners = self.skin(degrees, ends, -0.04)
                along, across = corners[1, 1] - corners[0, 1], (corners[:, 2] - corners[:, 0]).mean(axis=0)
                size, turn = (
                    np.array([1.04 * tk.length(across), 0.18, tk.length(along)]),
                    tk.facing(along, np.cross(along, across)),
                )
                made.append(tk.Collider.box(f"Plate{len(made)}", corners.mean(axis=(0, 1)) * k, size * k, turn))
        return made
