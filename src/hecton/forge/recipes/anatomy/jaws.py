"""What a hunter shows when it gapes: teeth, the gums that hold them, a tongue, and the web at each corner."""

from dataclasses import dataclass

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Body
from hecton.forge.recipes.anatomy.organs import MIRROR, fang
from hecton.forge.toolkit import Array

_ROW = 1.15
"""How far round the lip the teeth reach from the front, in radians."""
_SNAPPED = 0.1
"""The share of the teeth that are broken."""
_GUM, _COLLAR = 0.8, 0.6
"""The gum's radius between teeth, and what it gains round one, in that tooth's radii."""
_TONGUE = ((0.12, 0.0), (0.15, 0.55), (0.24, 0.85), (0.4, 1.0), (0.6, 0.95), (0.8, 0.6), (0.9, 0.0))
"""Its width at depths into the mouth."""
_ARCHES = (0.22, 0.38, 0.55)
_WEB = 0.75
"""How far round the lip the web reaches from the corner, in radians."""


@dataclass(frozen=True)
class Jaws:
    body: Body
    lengths: Array
    """Of each tooth, (side, jaw, tooth), from the front to the corner. Upper and lower interlock."""
    stoutness: float
    splay: float
    """How far the teeth lean out."""
    inset: float
    """How far inside the lips they stand."""

    def _angles(self, lower: int) -> Array:
        share = (np.arange(self.lengths.shape[2]) + 0.35 + 0.5 * lower) / self.lengths.shape[2]
        return np.asarray(np.pi / 2 - _ROW * share * (1.25 - 0.25 * share))

    def _hinged(self, mesh: tk.Mesh, jaw: Array) -> tk.Mesh:
        return tk.weighted(mesh.warped(lambda p: self.body.opened(p, jaw)), "jaw", jaw)

    def teeth(self) -> tk.Mesh:
        made = []
        for (side, lower, index), size in np.ndenumerate(self.lengths):
            root, outward, jaw = self.body.lip(np.array(self._angles(lower)[index] * (1 - 2 * lower)))
            bite = np.array([0.0, 2.0 * lower - 1, 0.0])
            askew = np.array([7919, 104729]) * size % 1 - 0.5  # no two stand alike
            lean = (self.splay + 0.25 * askew[0]) * outward + (0, 0, 0.25 * askew[1])
            reach, hook = size * (bite + lean), -size * (0.36 * outward + (0, 0, 0.34))
            worn = 0.5 if askew[1] > 0.5 - _SNAPPED else 1.0
            tooth = fang(root - self.inset * outward, reach, self.stoutness * np.sqrt(size), hook, worn)
            tooth = self._hinged(tooth, jaw)
            made.append(tooth.scaled(MIRROR) if side else tooth)
        return tk.join(made)

    def gum(self, lower: int) -> tk.Mesh:
        """One jaw's, from corner to corner. It swells into a collar round each tooth."""
        at, radii = self._angles(lower), self.stoutness * np.sqrt(self.lengths[:, lower])
        at, radii = np.r_[at[::-1], np.pi - at], np.r_[radii[0, ::-1], radii[1]]
        number = np.arange(-2, 3 * len(at)) / 3
        angles = np.interp(number, np.arange(-1, len(at) + 1), np.r_[0.1, at, np.pi - 0.1])
        collar = 0.5 + 0.5 * tk.cos(2 * np.pi * number)
        girth = np.interp(number, np.arange(len(at)), radii) * (_GUM + _COLLAR * collar)
        girth[[0, -1]] = 0
        lip, outward, jaw = self.body.lip(angles * (1 - 2 * lower))
        path = lip - self.inset * outward + np.outer(girth * (0.5 * collar - 0.25), (0, 2 * lower - 1, 0))
        ridge = tk.sweep(path, girth, 7, jaw=jaw, gullet=0.26 - 0.17 * collar)
        return self._hinged(ridge, ridge.attributes["jaw"])

    def tongue(self) -> tk.Mesh:
        """It lies on the floor of the mouth, with a groove down its middle."""
        depth, width = tk.spline(_TONGUE, 13).T
        girth, (x, y) = 0.42 * self.body.at(0.5 * self.body.mouth, 0.0)[0] * np.maximum(width, 0), tk.circle(14).T
        section = np.column_stack([x, 0.5 * y - 0.16 * np.maximum(1 - 3 * np.abs(x), 0) * (y > 0)])
        path = self.body.floor(depth) + np.outer(0.22 * girth, (0, 1, 0))
        mesh = tk.sweep(path, girth.round(9), profile=section, jaw=1 - depth * depth, gullet=0.13 + 0.6 * depth * depth)
        return self._hinged(mesh, mesh.attributes["jaw"])

    def arches(self) -> tk.Mesh:
        """Ribs round the inside of the mouth, which carry the gills."""
        angles, made = np.linspace(0.5, 0.5 + 2 * np.pi, 25) + np.pi / 2, []
        lips, _, jaw = self.body.lip(angles)
        for depth in _ARCHES:
            path = self.body.lining(lips, tk.sin(angles), np.array([depth]))
            weight = jaw * (1 - depth * depth)
            girth = self.inset * (1.5 - depth) * (1 + 0.25 * (np.arange(len(angles)) % 2)) * np.r_[0, np.ones(23), 0]
            rib = tk.sweep(self.body.opened(path, weight), girth, 5, up=(0, 0, 1), jaw=weight, gullet=0.3 * depth)
            made.append(tk.weighted(rib, "jaw", rib.attributes["jaw"]))
        return tk.join(made)

    def web(self) -> tk.Mesh:
        """The left one. It is modelled gaping, since it has no height when the mouth is shut."""
        across, ahead = np.meshgrid(np.linspace(-1, 1, 7), np.linspace(0.15, 1, 4))
        lip, outward, jaw = self.body.lip(_WEB * ahead * (0.72 + 0.28 * across * across))
        jaw = tk.mix(jaw, 1 - jaw, (across + 1) / 2)
        grid = self.body.opened(lip - self.inset * outward * (0.4 - 0.3 * across * across)[..., None], jaw)
        mesh = tk.sheet(grid, self.inset, jaw=jaw, gullet=0.2 - 0.17 * ahead)
        return tk.weighted(mesh, "jaw", mesh.attributes["jaw"])

    def organs(self, last_lod: int) -> list[tuple[tk.Mesh, int]]:
        """The teeth reach `last_lod`, and the flesh is only seen from near."""
        flesh = tk.join([self.gum(0), self.gum(1), self.tongue(), self.arches()])
        return [(self.teeth(), last_lod), (flesh.painted("flesh"), 0), (tk.mirrored(self.web()).painted("web"), 0)]
