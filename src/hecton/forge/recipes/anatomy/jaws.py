"""What a hunter shows when it gapes: teeth, the gums that hold them, a tongue, and the web at each corner."""

from dataclasses import dataclass

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import LENGTHWISE
from hecton.forge.recipes.anatomy.body import FLANK, MIRROR, Body
from hecton.forge.recipes.anatomy.organs import Organ
from hecton.forge.toolkit import Array, Y, Z

# The teeth.
_ROW = 1.15  # how far round the lip they reach from the front, in radians
_FANG = ((-0.2, 1.1), (0.12, 0.92), (0.36, 0.78), (0.6, 0.58), (0.82, 0.32), (1.0, 0.0))  # places along one, and girths
_HOOK_IN, _HOOK_BACK, _ASKEW = 0.36, 0.34, 0.25  # how far a tip curves and strays, in its tooth's lengths
_SNAPPED, _STUMP = 0.1, 0.5  # the share of them that are broken, and about how much is left of those

# The flesh.
_GUM, _COLLAR = 0.8, 0.6  # the gum's radius between teeth, and what it gains round one, in that tooth's radii
_GUM_END = 0.1  # how far short of each corner it stops, in radians
_TONGUE = (  # depths into the mouth, and its width at each
    (0.12, 0.0),  # the tip
    (0.15, 0.55),
    (0.24, 0.85),
    (0.4, 1.0),
    (0.6, 0.95),
    (0.8, 0.6),
    (0.9, 0.0),  # the root
)
_ARCHES, _ARCH_RINGS = (0.22, 0.38, 0.55), 25  # their depths into the mouth
_WEB = 0.75  # how far round the lip the web reaches from the corner, in radians


def _fang(base: Array, reach: Array, radius: float, hook: Array, worn: float) -> tk.Mesh:
    """A keeled tooth that curves back. One that is `worn` down to under 1 has snapped there."""
    stations, girths = np.array(_FANG).T
    t = np.minimum(stations, worn + 0.2 * stations * stations)
    path = base + np.outer(t, reach) + np.outer(t * t * np.abs(t), hook)
    girth = np.append(np.interp(t[:-1], stations, girths), 0.0)
    keeled = tk.circle(sides=6)[:, ::-1] * (0.9, 1.3)
    return tk.sweep(path, radius * girth, profile=keeled, up=LENGTHWISE, span=t).painted("bone")


@dataclass(frozen=True, kw_only=True)
class Jaws:
    """Lengths are shares of the body's. In its methods, `lower` is 0 for the upper jaw and 1 for the lower."""

    body: Body
    lengths: Array
    """Of each tooth, (side, jaw, tooth), from the front to the corner. Upper and lower interlock."""
    stoutness: float
    """A tooth's radius over the square root of its length, so that long ones are slender."""
    splay: float
    """How far the teeth lean out, in their own lengths."""
    inset: float
    """How far inside the lips they stand."""

    def _angles(self, lower: int) -> Array:
        """Where the left teeth stand, in radians from the corner. They crowd toward it."""
        count, stagger = self.lengths.shape[2], 0.5 * lower
        share = (np.arange(count) + 0.35 + stagger) / count
        crowding = 1.25 - 0.25 * share
        return np.asarray(np.pi / 2 - _ROW * share * crowding)

    def _hinged(self, mesh: tk.Mesh, jaw: Array) -> tk.Mesh:
        return tk.weighted(mesh.warped(lambda p: self.body.opened(p, jaw)), "jaw", jaw)

    def tooth(self, lower: int, index: int, long: float) -> tk.Mesh:
        """One on the left."""
        lip, outward, jaw = self.body.lip(np.array(self._angles(lower)[index] * (1 - 2 * lower)))
        bite = np.array([0.0, 2.0 * lower - 1, 0.0])
        stray_out, stray_ahead = tk.lot(long, step=7919) - 0.5, tk.lot(long, step=104729) - 0.5  # no two stand alike
        lean = (self.splay + _ASKEW * stray_out) * outward + (0, 0, _ASKEW * stray_ahead)
        reach, hook = long * (bite + lean), -long * (_HOOK_IN * outward + (0, 0, _HOOK_BACK))
        worn = _STUMP if stray_ahead > 0.5 - _SNAPPED else 1.0
        return self._hinged(_fang(lip - self.inset * outward, reach, self.stoutness * np.sqrt(long), hook, worn), jaw)

    def teeth(self) -> tk.Mesh:
        made = []
        for (is_right, lower, index), long in np.ndenumerate(self.lengths):
            tooth = self.tooth(lower, index, long)
            made.append(tooth.scaled(MIRROR) if is_right else tooth)
        return tk.join(made)

    def gum(self, lower: int) -> tk.Mesh:
        """One jaw's, from corner to corner. It swells into a collar round each tooth."""
        at, radii = self._angles(lower), self.stoutness * np.sqrt(self.lengths[:, lower])
        at, radii, rings_per_tooth = np.r_[at[::-1], np.pi - at], np.r_[radii[0, ::-1], radii[1]], 3
        number = np.arange(1 - rings_per_tooth, rings_per_tooth * len(at)) / rings_per_tooth
        angles = np.interp(number, np.arange(-1, len(at) + 1), np.r_[_GUM_END, at, np.pi - _GUM_END])
        collar = 0.5 + 0.5 * tk.cos(2 * np.pi * number)
        girth = np.interp(number, np.arange(len(at)), radii) * (_GUM + _COLLAR * collar)
        girth[[0, -1]] = 0
        lip, outward, jaw = self.body.lip(angles * (1 - 2 * lower))
        up_the_tooth = girth * (0.5 * collar - 0.25)
        path = lip - self.inset * outward + np.outer(up_the_tooth, (0, 2 * lower - 1, 0))
        ridge = tk.sweep(path, girth, sides=7, jaw=jaw, gullet=0.26 - 0.17 * collar)
        return self._hinged(ridge, ridge.attributes["jaw"])

    def tongue(self) -> tk.Mesh:
        """It lies on the floor of the mouth, with a groove down its middle."""
        depth, width = tk.spline(_TONGUE, count=13).T
        mouth_half_width = self.body.at(self.body.mouth / 2, FLANK)[0]
        girth, (x, y) = 0.42 * mouth_half_width * np.maximum(width, 0), tk.circle(sides=14).T
        groove = 0.16 * np.maximum(1 - 3 * np.abs(x), 0) * (y > 0)
        section, lift = np.column_stack([x, y / 2 - groove]), 0.22 * girth
        path = self.body.floor(depth) + np.outer(lift, Y)
        mesh = tk.sweep(path, girth.round(9), profile=section, jaw=1 - depth * depth, gullet=0.13 + 0.6 * depth * depth)
        return self._hinged(mesh, mesh.attributes["jaw"])

    def arch(self, depth: float) -> tk.Mesh:
        """A knobbly rib round the inside of the mouth, which carries a gill."""
        seam = 0.5  # radians from the middle of the roof
        angles = np.linspace(seam, seam + 2 * np.pi, _ARCH_RINGS) + np.pi / 2
        lips, _, jaw = self.body.lip(angles)
        path, weight = self.body.lining(lips, tk.sin(angles), np.array([depth])), jaw * (1 - depth * depth)
        knobs, pointed_ends = 1 + 0.25 * (np.arange(_ARCH_RINGS) % 2), np.r_[0, np.ones(_ARCH_RINGS - 2), 0]
        girth = self.inset * (1.5 - depth) * knobs * pointed_ends
        rib = tk.sweep(self.body.opened(path, weight), girth, sides=5, up=Z, jaw=weight, gullet=0.3 * depth)
        return tk.weighted(rib, "jaw", rib.attributes["jaw"])

    def web(self) -> tk.Mesh:
        """The left one. It is modelled gaping, since it has no height when the mouth is shut."""
        across, ahead = np.meshgrid(np.linspace(-1, 1, num=7), np.linspace(0.15, 1, num=4))
        hollow_edge, inward = 0.72 + 0.28 * across * across, 0.4 - 0.3 * across * across
        lip, outward, jaw = self.body.lip(_WEB * ahead * hollow_edge)
        jaw = tk.mix(jaw, 1 - jaw, (across + 1) / 2)
        grid = self.body.opened(lip - self.inset * outward * inward[..., None], jaw)
        mesh = tk.sheet(grid, self.inset, jaw=jaw, gullet=0.2 - 0.17 * ahead)
        return tk.weighted(mesh, "jaw", mesh.attributes["jaw"])

    def organs(self, last_lod: int) -> list[Organ]:
        """The teeth reach `last_lod`, and the flesh is only seen from near."""
        flesh = tk.join([self.gum(lower=0), self.gum(lower=1), self.tongue(), *map(self.arch, _ARCHES)])
        return [
            Organ(self.teeth(), last_lod),
            Organ(flesh.painted("flesh"), last_lod=0),
            Organ(tk.mirrored(self.web()).painted("web"), last_lod=0),
        ]
