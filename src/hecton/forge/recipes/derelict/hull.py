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
FULL_M, AXIS_Y, BULKHEAD_Z, _NECK_Z, _END_Z = 16.0, 3.0, -7.4, 7.7, 7.85
WAY_M = 2.0  # the radius of the way in, through the bulkhead
BEAM = 0.8  # the hull's width as a share of its height, until it rounds out toward the neck
_NECK_M = 1.3  # the radius that meets the socket, at any scale
_TAPER = (  # (z, radius, and how much of the neck's radius is added to that)
    (-1.1, 3.2, 0.0),  # it is parallel up to here
    (1.0, 3.0, 0.0),
    (3.1, 2.0, 0.4),
    (5.4, 0.85, 0.8),
    (_NECK_Z, 0.0, 1.0),
)

# The plating. Strakes run along the hull and are counted from the top; bays are counted from the bulkhead.
PLATE_M, BAY_M, STRAKE_DEG = 0.13, 2.1, 30.0
_BAYS, _STRAKES_A_SIDE, _SEAM_DEG = 7, 5, 179.9
OPEN_DEG, _OPEN_TO_Z = 150, 1  # there is no bottom beyond this angle, forward of this z
_GRIDS, _TEAR_STEPS = ((28, 41), (22, 33), (9, 13)), (8, 4)  # at each level: rows and columns, and points to a tongue

# The breaches: a large one on either side, and a lesser one opposite. A seed draws between the ends of a range.
_LARGE_DEG, _LARGE_Z = (64, 76), (-3.4, -2.2)
_LESSER_DEG, _LESSER_Z, _LESSER = (66, 82), (-2.2, -0.8), 0.66  # the last is a share of the large one's radius
_DEGREE_M, _RAKE, _OVAL = 0.07, 0.3, (1.07, 0.78)
"""For a breach: metres to a degree, its slant, and how much it is squeezed round the hull and along it."""
_TONGUES, _TONGUE_M, _TONGUE_WIDTH = 9, (0.5, 1.25), (0.5, 1.5)
"""How many tongues of plate jut into a breach, their length in one 3 m in radius, and their relative width."""


def beam_at(z: ArrayLike) -> tk.Array:
    return np.asarray(np.interp(np.asarray(z, float), (0.0, _NECK_Z), (BEAM, 1.0)))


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
        large = (side * random.uniform(*_LARGE_DEG), random.uniform(*_LARGE_Z), radius)
        return np.array([large, (-side * random.uniform(*_LESSER_DEG), random.uniform(*_LESSER_Z), _LESSER * radius)])

    def radius_at(self, z: ArrayLike) -> tk.Array:
        stations, radii, of_neck = np.transpose(_TAPER)
        return np.asarray(np.interp(np.asarray(z, float), stations, radii + of_neck * (_NECK_M / self.scale)))

    def skin(self, degrees: ArrayLike, z: ArrayLike, lift_m: ArrayLike = 0.0) -> tk.Array:
        """Points on the hull as it was built, or this far outside it."""
        angle, radius = np.radians(degrees), self.radius_at(z) + np.asarray(lift_m)
        x, y = beam_at(z) * radius * tk.sin(angle), AXIS_Y + radius * tk.cos(angle)
        return np.stack(np.broadcast_arrays(x, y, z), axis=-1)

    def outward(self, degrees: ArrayLike, z: ArrayLike) -> tk.Array:
        """Away from the axis, and about a metre long."""
        return np.asarray(self.skin(degrees, z, lift_m=1) - self.skin(degrees, z))

    def from_wound(self, degrees: ArrayLike, z: ArrayLike) -> tk.Array:
        """Metres outside the nearest breach."""
        wound_deg, wound_z, radius = self.wounds.T
        round_deg, along = np.asarray(degrees)[..., None] - wound_deg, np.asarray(z)[..., None] - wound_z
        across, ahead = _OVAL[0] * (round_deg * _DEGREE_M + _RAKE * along * np.sign(wound_deg)), _OVAL[1] * along
        return np.asarray((np.sqrt(across * across + ahead * ahead) - radius).min(axis=-1))

    def stripped(self, degrees: ArrayLike, z: ArrayLike) -> tk.Array:
        """Whether a whole plate has come away there, along its rivets."""
        strake, bay = np.floor(np.divide(degrees, STRAKE_DEG)), np.floor(np.subtract(z, BULKHEAD_Z) / BAY_M)
        random = self.random("stripped")
        flank_strakes, flank_bay = ([1, 2, 3], [-2, -3, -4]), 5
        bilge_strakes, bilge_bay = (-_STRAKES_A_SIDE, _STRAKES_A_SIDE - 1), 4
        is_flank = np.isin(strake, [random.choice(each) for each in flank_strakes]) & (bay == flank_bay)
        return np.asarray(is_flank | (np.isin(strake, bilge_strakes) & (bay == bilge_bay)))

    def dented(self, degrees: tk.Array, z: tk.Array) -> tk.Array:
        """The skin as it is now: dented all over, and in folds that curl outward round each breach."""
        plain, apart = self.skin(degrees, z), self.from_wound(degrees, z)
        depth = np.clip(0.4 - apart, 0, 1.4)
        curl = depth * depth * (0.28 + 0.22 * tk.noise(plain, size_m=1.4, seed=self.key("curl")))
        dents = 0.075 * tk.noise(plain, size_m=1.5, seed=self.key("dents"), octaves=2)
        folds = 0.9 - 2 * np.abs(tk.noise(plain, size_m=1.7, seed=self.key("folds")))
        off_neck, near_breach = tk.smoothstep(_NECK_Z, 6, z), tk.smoothstep(1.5, 0.2, apart)
        return self.skin(degrees, z, lift_m=curl + dents * off_neck + 0.16 * folds * near_breach)

    def tear(self, number: int, steps: int) -> tuple[tk.Array, tk.Array]:
        """The angle and z of points round a breach. Splits run out into the plating, with ragged tongues between."""
        (degrees, z, radius), random = self.wounds[number], self.random(f"tear {number}")
        splits = np.append(0, np.cumsum(random.uniform(*_TONGUE_WIDTH, _TONGUES)))
        along = np.arange(_TONGUES * steps) / steps
        turn, tongue = np.interp(along, np.arange(_TONGUES + 1), splits * 2 * np.pi / splits[-1]), along.astype(int)
        ring = np.column_stack([tk.cos(turn), tk.sin(turn), 0 * turn])
        jut = random.uniform(*_TONGUE_M, _TONGUES)[tongue] * np.sqrt(1 - np.abs(2 * (along % 1) - 1)) * radius / 3
        rags = 0.08 * tk.noise(ring, size_m=0.14, seed=self.key(f"rags {number}"))
        reach, foremost_z = radius + 0.25 - jut + rags, BULKHEAD_Z + 0.3
        across, ahead = (reach[:, None] * ring[:, :2] / _OVAL).T
        return degrees + (across - _RAKE * ahead * np.sign(degrees)) / _DEGREE_M, np.maximum(z + ahead, foremost_z)

    @cached_property
    def _lips(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(np.concatenate([self.dented(*self.tear(number, steps=24)) for number in range(len(self.wounds))]))

    def from_lip(self, points: tk.Array) -> tk.Array:
        """Metres to the nearest torn edge, up to one."""
        return np.asarray(np.minimum(self._lips.query(points, distance_upper_bound=1.0)[0], 1.0))

    def plating(self, tool: Tooling) -> tk.Mesh:
        """One shell, open where it lies in the silt, with a jagged broken end. From afar, a breach is whole quads."""
        (rows, columns), break_z, tooth_m = _GRIDS[tool.level], BULKHEAD_Z - 0.1, 0.7
        stations, angles = np.linspace(break_z, _END_Z, rows), np.linspace(_SEAM_DEG, -_SEAM_DEG, columns)
        z, degrees = np.meshgrid(stations, angles, indexing="ij")
        middle_z, middle_deg = (z[1:, 1:] + z[:-1, :-1]) / 2, (degrees[1:, 1:] + degrees[:-1, :-1]) / 2
        keep = ((np.abs(middle_deg) < OPEN_DEG) | (middle_z > _OPEN_TO_Z)) & ~self.stripped(middle_deg, middle_z)
        teeth = np.abs(tk.noise(self.skin(degrees[0], z[0]), size_m=0.5, seed=self.key("break"), octaves=2))
        z[0] -= tooth_m * np.minimum(teeth, 0.7)
        if tool.level == 2:
            keep &= self.from_wound(middle_deg, middle_z) > -0.45
            return slab(self.dented(degrees, z), keep, PLATE_M).painted("paint")
        return self.blasted(slab(self.dented(degrees, z), keep, PLATE_M), _TEAR_STEPS[tool.level])

    def blasted(self, whole: tk.Mesh, steps: int) -> tk.Mesh:
        """With the breaches torn out of it, and without the pieces that they cut loose."""
        tears = (self.tear(number, steps) for number in range(len(self.wounds)))
        blasts = (tk.loft([self.skin(*tear, lift_m=-0.8), self.skin(*tear, lift_m=6.0)]) for tear in tears)
        shell = tk.difference(whole, *(blast.tagged(inner=0) for blast in blasts))
        shell = shell.subset(shell.pieces() == np.bincount(shell.pieces()).argmax())
        shell = replace(shell, attributes={"inner": shell.attributes["inner"]}).painted("paint")
        return tk.simplify(shell, int(0.8 * len(shell)))[0]  # which takes the slivers that the tears left

    def plates(self) -> list[tk.Collider]:
        """A box on each length of strake that is still whole, so that the breaches are as open as they look."""
        made, k = list[tk.Collider](), self.scale
        edge_middle_edge = np.array([0.0, 1 / 2, 1.0])
        overlap, thickness_m = 1.04, 0.18
        for strake, bay in product(range(-_STRAKES_A_SIDE, _STRAKES_A_SIDE), range(_BAYS)):
            degrees, run_on = STRAKE_DEG * (strake + edge_middle_edge), 0.2 * (bay == _BAYS - 1)
            ends = np.minimum(BULKHEAD_Z + BAY_M * np.array([[bay], [bay + 1 + run_on]]), _NECK_Z)
            if self.from_wound(degrees, ends).min() > -0.2 and not self.stripped(degrees[1], ends.mean()):
                corners = self.skin(degrees, ends, lift_m=-0.04)
                along, across = corners[1, 1] - corners[0, 1], (corners[:, 2] - corners[:, 0]).mean(axis=0)
                size = np.array([overlap * tk.length(across), thickness_m, tk.length(along)])
                turn = tk.facing(along, np.cross(along, across))
                made.append(tk.Collider.box(f"Plate{len(made)}", corners.mean(axis=(0, 1)) * k, size * k, turn))
        return made
