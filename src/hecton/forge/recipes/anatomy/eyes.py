"""An eye and its lids. They are modelled facing +Z in radii of the eyeball, and then seated on the body."""

from dataclasses import dataclass, replace

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.body import Body, Spot
from hecton.forge.recipes.anatomy.organs import grafted, nearest_vertices
from hecton.forge.toolkit import Array

PUPIL, UNLIT = "#040508", "#000000"
_IRIS_RIM = "#101014"

# The eyeball.
_BULGE, _SUNK = 0.7, 0.05  # its height, and how far under the skin its middle is
_LATITUDES = (0.0, 0.25, 0.5, 0.75, 1.0, 1.3, 1.7, np.pi)  # of its rings, in radians from the pupil
_LENS = (  # each ring's size, in pupils, and its height over the eyeball
    (0.0, 0.045),
    (0.6, 0.045),
    (1.0, 0.028),  # the rim
    (1.02, -0.08),
    (0.0, -0.3),
)
_FIBRES, _FIBRE_LIFTS = 70, (0.012, 0.016, 0.004, -0.5)  # heights at their middle, half way, their tips and behind

# The lids.
_FOLDS = (  # each ring's radius, and its height over the skin
    (1.42, 0.06),  # a fold round the eye
    (1.75, -0.55),  # the way down into the skin
)
_HEM_SMOOTHINGS = 6


def _over_ball(rings: Array, lifts: Array) -> tk.Mesh:
    """A skin over flat rings, each of which is lifted off the eyeball's face."""
    x, y = np.moveaxis(rings, -1, 0)
    z = _BULGE * np.sqrt(1 - x * x - y * y) + lifts[:, None]
    return replace(tk.loft(np.dstack([x, y, z])), uv=None).painted("eye")


@dataclass(frozen=True, kw_only=True)
class Eye:
    """Where the left eye sits, and how it looks."""

    at: Spot
    radius: float
    """As a share of the body's length."""
    iris: tuple[str, str]
    """Its inner and its outer colour."""
    pupil: tuple[float, float]
    """Half its width and height, in radii."""
    hood: float
    """How far the upper lid comes down, in radii. It comes lowest in front, like a frown."""
    glow: float = 0.0
    """How brightly the iris shines, from 0 to 1."""

    def _seated(self, mesh: tk.Mesh, body: Body) -> tk.Mesh:
        levelled, out_and_ahead = (1, 0.6, 1), (0.1, 0, 0.12)
        outward = tk.unit(body.normal(*self.at) * levelled + out_and_ahead)
        return mesh.scaled(self.radius).placed(body.at(*self.at, lift=-_SUNK * self.radius), outward)

    def _lid_rings(self) -> Array:
        """The upper lid runs up into the brow, and both are drawn out to a corner at each end."""
        (x, y), hood = tk.circle(sides=32).T, self.hood
        brow, corners = tk.smoothstep(-0.2, 0.9, y - 0.45 * x), hood * x * x * x * x
        squint, frown = (0.06 + 0.25 * hood) * y * y, 0.8 * hood * brow
        opening = 0.95 - squint - frown
        lap = _BULGE * np.sqrt(1 - opening * opening)

        # Each is a radius and a height.
        tucked_in = 0.9 * opening, lap - 0.1
        margin = opening, lap + 0.06
        roll = opening + 0.14, lap + 0.03 + 0.35 * hood * brow
        orbit = 1.24 + 0.3 * corners, 0.16 + 0.9 * hood * brow
        folds = [(out + 0.5 * corners + 0.3 * hood * brow, high + 0 * x) for out, high in _FOLDS]
        buried = 1.2 + 0 * x, 0 * x - 1.1
        profile = [tucked_in, margin, roll, orbit, *folds, buried]
        return np.array([np.column_stack([x * out, y * out, height]) for out, height in profile])

    def lids(self, body: Body, trunk: tk.Mesh) -> tk.Mesh:
        """A fold of the trunk's skin that rises round the left eyeball and laps over it."""
        rings = self._lid_rings()
        skirt = np.r_[0, 0, 0, 0.5, np.ones(len(_FOLDS)), 0]  # how closely each ring follows the skin
        lids = self._seated(tk.loft(rings, closed=True, lid=1, skirt=skirt, fold=rings[..., 2]), body)
        under = nearest_vertices(trunk, lids.positions)
        normals = trunk.vertex_normals()[under]
        gap = tk.dot(trunk.positions[under] - lids.positions, normals) + self.radius * lids.attributes["fold"]
        drawn = (normals * (gap * lids.attributes["skirt"])[:, None]).reshape(rings.shape)
        for _ in range(_HEM_SMOOTHINGS):  # the nearest vertex jumps, which would leave a jagged hem
            drawn = (np.roll(drawn, 1, axis=1) + drawn + np.roll(drawn, -1, axis=1)) / 3
        lids = lids.moved(drawn.reshape(-1, 3))
        return grafted(replace(lids, uv=None), trunk, fillet=0.2 * self.radius).painted("skin")

    def ball(self, body: Body) -> tk.Mesh:
        """The eyeball. Its attribute `gaze` is the place on its face, in radii."""
        ball = tk.revolve(np.column_stack([tk.sin(_LATITUDES).round(9), _BULGE * tk.cos(_LATITUDES)]), sides=20)
        return self._seated(ball.tagged(gaze=ball.positions[:, :2]).painted("eye"), body)

    def lens(self, body: Body) -> tk.Mesh:
        """The pupil, which has too few texels to be painted sharp."""
        sizes, lifts = np.array(_LENS).T
        lens = _over_ball(np.multiply.outer(sizes, tk.circle(sides=20) * self.pupil), lifts)
        return self._seated(lens.tagged(gaze=0 * lens.positions[:, :2]), body)

    def fibres(self, body: Body, random: np.random.Generator) -> tk.Mesh:
        """For an eye so large that its texels would show: a dark star round the pupil."""
        ring, is_tip = tk.circle(2 * _FIBRES), np.arange(2 * _FIBRES) % 2
        inner, outer = ring * min(self.pupil), 0.93 * ring
        reach = 0.1 + is_tip * random.uniform(low=0.45, high=0.9, size=len(ring))
        star = tk.mix(inner, outer, reach[:, None])
        mesh = _over_ball(np.array([0 * star, tk.mix(inner, star, share=0.5), star, 0 * star]), np.array(_FIBRE_LIFTS))
        on_outer_iris = 0.7 * tk.unit(mesh.positions * (1, 1, 0) + 1e-6)[:, :2]
        return self._seated(mesh.tagged(gaze=on_outer_iris), body)

    def paint(self, t: tk.Texels) -> tk.Paint:
        """A wet eye with a fibrous iris."""
        x, y = t["gaze"].T
        out = np.sqrt(x * x + y * y)
        spokes = np.column_stack([x, y, 0.06 * out * out]) / (out[:, None] + 0.01)
        fibres = tk.noise(spokes, size_m=0.22)
        iris = tk.ramp(out + 0.07 * fibres, [*self.iris, _IRIS_RIM], stops=(0.45, 0.8, 0.95))
        pupil = tk.smoothstep(0.9, 0.5, np.square(x / self.pupil[0]) + np.square(y / self.pupil[1]))
        streaked = iris * (1 + 0.45 * fibres)[:, None]
        paint = tk.Paint(streaked, roughness=0.08, emission=iris * self.glow, substance="wet")
        return paint.layer(pupil, colour=PUPIL, emission=UNLIT)
