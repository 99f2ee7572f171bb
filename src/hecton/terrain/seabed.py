"""`Seabed`: the whole volume of rock, which can be sampled anywhere."""

import math
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from hecton.terrain.forms import BAND_M, Cliff, Form, Grid, Tube
from hecton.terrain.layout import Terrain
from hecton.terrain.noise import Field, ramp
from hecton.terrain.plans import Area, Raster
from hecton.terrain.relief import LEAST_DEPTH_M, slope_heights

_PROBE_M = 0.5
_PIECE = 128


@dataclass(frozen=True)
class Pad:
    """Level ground, which blends out over as far again."""

    x: float
    z: float
    radius_m: float
    y: float


@dataclass(frozen=True, eq=False)
class Seabed:
    """It is centred on the origin, and mirrored beyond its edge."""

    terrain: Terrain
    heightmap: Raster | None = None
    """From 0 to 1."""
    pads: tuple[Pad, ...] = ()
    forms: tuple[Form, ...] = ()

    @property
    def size_m(self) -> float:
        return float(self.terrain.size_m)

    @property
    def seed(self) -> int:
        return self.terrain.seed % 2**31

    def near(self, area: Area) -> "Seabed":
        """The same in that area, with nothing that does not reach it."""
        pads = (pad for pad in self.pads if area.grown(2 * pad.radius_m + 2).holds(pad.x, pad.z))
        forms = (form for form in self.forms if area.is_near(form.line, form.reach_m))
        return Seabed(self.terrain, self.heightmap and self.heightmap.near(area.grown(4.0)), (*pads,), (*forms,))

    def with_pad(self, x: float, z: float, radius_m: float) -> "Seabed":
        return replace(self, pads=(*self.pads, Pad(x, z, radius_m, round(self.bare().height_at(x, z)))))

    def with_form(self, form: Form) -> "Seabed":
        return replace(self, forms=(*self.forms, form))

    def bare(self) -> "Seabed":
        """Without its landmarks."""
        return replace(self, forms=())

    def _lattice(self, columns: Field, rows: Field) -> Field:
        terrain, last = self.terrain, int(self.size_m)
        if self.heightmap:
            x, z = np.ix_((columns / last - 0.5) * self.size_m, (rows / last - 0.5) * self.size_m)
            share = sum(value * weight for value, weight in self.heightmap.corners(x, z))
            heights = np.asarray((terrain.deep_m - terrain.shallow_m) * share - terrain.deep_m)
        else:
            columns, rows = (last - np.abs(last - index % (2 * last)) for index in (columns, rows))
            depths = float(terrain.shallow_m), float(terrain.deep_m), float(terrain.relief_m)
            heights = slope_heights(columns, rows, self.size_m, *depths, terrain.seed >> 1 ^ terrain.seed)
        for pad in self.pads:
            x, z = np.ix_(*((index * (1.0 / last) - 0.5) * self.size_m for index in (columns, rows)))
            share = np.clip(2.0 - np.sqrt((x - pad.x) ** 2 + (z - pad.z) ** 2) / pad.radius_m, 0.0, 1.0)
            heights += (pad.y - heights) * (share * share * (3.0 - 2.0 * share))
        return heights

    def slope(self, xs: Field, zs: Field) -> Field:
        """The heights before any landmark, at the places along two axes, indexed [x, z]."""
        per_m = int(self.size_m) / self.size_m
        (i, u), (j, v) = (np.divmod((axis + self.size_m / 2) * per_m, 1.0) for axis in (xs, zs))
        (columns, i), (rows, j) = (np.unique([cell, cell + 1], return_inverse=True) for cell in (i, j))
        samples = self._lattice(columns.astype(np.int64), rows.astype(np.int64))
        across = samples[i[0]] + (samples[i[1]] - samples[i[0]]) * u[:, None]
        return np.asarray(across[:, j[0]] + (across[:, j[1]] - across[:, j[0]]) * v)

    def peaks(self, xs: Field, zs: Field) -> Field:
        """The highest of the slope in each cell between these places, which end at the terrain's edge."""
        last = int(self.size_m)
        ends = [np.minimum((axis + self.size_m / 2) * (last / self.size_m), last) for axis in (xs, zs)]
        samples = [np.arange(math.floor(end[0]), math.floor(end[-1]) + 2) for end in ends]
        peaks = self._lattice(*samples)
        for end, sample in zip(ends, samples, strict=True):
            both = np.union1d(end, sample[(sample > end[0]) & (sample < end[-1])])
            (row, share), edge = np.divmod(both - sample[0], 1.0), np.searchsorted(both, end)
            before, after = peaks[row.astype(int)], peaks[row.astype(int) + 1]
            line = before + (after - before) * share[:, None]
            peaks = np.maximum(np.maximum.reduceat(line, edge[:-1]), line[edge[1:]]).T
        return peaks

    @property
    def is_heightfield(self) -> bool:
        return not (self.forms or self.heightmap)

    def span_y(self, slope: Field) -> tuple[float, float]:
        """Heights between which lies all the surface over that part of the slope."""
        cliffs = [form for form in self.forms if isinstance(form, Cliff)]
        low = slope.min() + sum(min(cliff.rise_m, 0.0) for cliff in cliffs)
        high = slope.max() + sum(max(cliff.rise_m, 0.0) for cliff in cliffs if cliff.top_y is None)
        tubes = [form for form in self.forms if isinstance(form, Tube)]
        low = min([low, *(tube.span_y[0] for tube in tubes if not tube.is_rock)])
        high = max([high, *(c.top_y or high for c in cliffs), *(tube.span_y[1] for tube in tubes if tube.is_rock)])
        spare_m = 0.0 if self.is_heightfield else 2.0 + len(self.forms) / 2
        return float(low) - spare_m, min(float(high), -LEAST_DEPTH_M) + spare_m

    def lowest_y(self) -> float:
        """No water lies below this."""
        lowest, half = math.inf, self.size_m / 2
        axis = np.linspace(-half, half, int(self.size_m) + 1)
        for xs, zs in product([axis[first : first + _PIECE] for first in range(0, len(axis), _PIECE)], repeat=2):
            here = self.near(Area(xs[0], zs[0], xs[-1], zs[-1]))
            lowest = min(lowest, here.span_y(here.slope(xs, zs))[0])
        return lowest

    def distances(self, xs: Field, ys: Field, zs: Field, slope: Field | None = None) -> Field:
        """Metres to the rock, roughly, and negative inside it, indexed [x, y, z]. Only those near 0 are true."""
        ground = (self.slope(xs, zs) if slope is None else slope)[:, None, :].copy()
        grid = Grid(xs, ys, zs, self.seed, ys[None, :, None] - ground, ground)
        if self.heightmap:  # a picture has no room for ledges, so its cliffs are given the same as any other
            rise_x, rise_z = self.slope(xs + 1, zs) - self.slope(xs - 1, zs), self.slope(xs, zs + 1)
            steep = np.sqrt(np.square(rise_x) + np.square(rise_z - self.slope(xs, zs - 1)))[:, None, :] / 2
            grid.distances /= np.sqrt(1.0 + steep * steep)
            grid.distances -= 0.5 * ramp(0.9, 2.2, steep) * grid.wall()
        np.clip(grid.distances, -BAND_M, BAND_M, out=grid.distances)
        for form in self.forms:
            form.shape(grid)
        return grid.distances

    def tops(self, xs: Field, zs: Field, probe_m: float = _PROBE_M) -> Field:
        """The height of the topmost rock at the places along two axes, indexed [x, z]."""
        here, slope = self.near(Area(xs[0], zs[0], xs[-1], zs[-1])), self.slope(xs, zs)
        if here.is_heightfield:
            return slope
        low, high = here.span_y(slope)
        ys = probe_m * np.arange((low - BAND_M) // probe_m, (high + BAND_M) / probe_m)
        distances = here.distances(xs, ys, zs, slope)
        top = np.minimum(len(ys) - 1 - (distances[:, ::-1] < 0).argmax(axis=1), len(ys) - 2)[:, None]
        under, over = (np.take_along_axis(distances, top + step, 1)[:, 0] for step in (0, 1))
        return np.asarray(ys[top[:, 0]] + probe_m * under / np.minimum(under - over, -1e-9))

    def floors(self, x: float, z: float) -> list[float]:
        """Every height at which rock has water over it, from the top down."""
        last = int(self.size_m)
        xs, zs = (
            np.array([(min(last, max(0, round((at / self.size_m + 0.5) * last))) / last - 0.5) * self.size_m])
            for at in (x, z)
        )
        here, slope = self.near(Area(xs[0], zs[0], xs[0], zs[0])), self.slope(xs, zs)
        if here.is_heightfield:
            return [float(slope[0, 0])]
        low, high = here.span_y(slope)
        ys = np.arange(math.floor(low) - BAND_M, high + BAND_M, _PROBE_M)
        column = here.distances(xs, ys, zs, slope)[0, :, 0]
        under = np.flatnonzero((column[:-1] < 0) & (column[1:] >= 0))[::-1]
        return list((ys[under] + _PROBE_M * column[under] / (column[under] - column[under + 1])).tolist())

    def height_at(self, x: float, z: float) -> float:
        """Of the topmost rock."""
        return self.floors(x, z)[0]

    def floor_under(self, x: float, y: float, z: float) -> float:
        """Of the ground under a point, which may be in a cave."""
        floors = self.floors(x, z)
        return next((floor for floor in floors if floor <= y), floors[-1])

    def highest_near(self, x: float, z: float) -> float:
        """The highest ground within a metre or so, which is what a swimmer must clear on a slope."""
        return max(self.height_at(x + across, z + along) for across in (-1, 0, 1) for along in (-1, 0, 1))
