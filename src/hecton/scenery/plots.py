"""Plots: a stage cut into square tiles, each with all that decides how it looks and nothing else."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from hecton.ai.navigation import Level
from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.looks import bounding_ball, made_by
from hecton.assets.model import RenderMesh
from hecton.scenario.description import Current, Place
from hecton.scenario.stage import Layout, Placement, Stage, WreckRoom
from hecton.scenery.cards import triangle_areas
from hecton.terrain.biomes import BiomeMap
from hecton.terrain.plans import Area
from hecton.terrain.seabed import Seabed

TILE_CELLS = 64
"""A tile's side, in cells of its mesh: metres on terrain, and voxels in a level of the user's."""
APRON = 11
"""Cells round a tile that are sampled too, for the light that reaches its edge."""
INFLUENCE_M = 40.0
"""No place changes what grows further off than this."""
HIGHEST_BANK_M = 4.0
"""A prop that stands higher than this is meant to hang in the water."""
Tile = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Kind:
    """What dressing needs to know of one of the kit's assets."""

    id: str
    recipe: str
    variety: str | None
    """Its parameter `kind`."""
    bounds: Array
    radius_m: float
    body: Array | None = None
    """For a rock that corals may grow on: (m, 3, 6), the position and normal of each corner."""


@dataclass(frozen=True, eq=False)
class Plot:
    tile: Tile
    area: Area
    cell_m: float
    seed: int
    surface_y: float
    seabed: Seabed | None
    voxels: tuple[float, Array] | None
    """In place of a seabed: the level's floor, and its rock from the apron's corner, indexed [x, y, z]."""
    biomes: BiomeMap
    kinds: Sequence[Kind]
    placements: Sequence[Placement]
    """The solid assets near by."""
    feet: Array
    """(n, 3): points of props' bases, which the drawn ground is banked up to."""
    places: Mapping[str, Array]
    """Each (n, 3): `props`, `ore`, `work` (where the diver must stop) and `landmarks` (props and the pod)."""
    currents: Sequence[Current]
    wreck: WreckRoom | None

    def kinds_of(self, *recipes: str) -> list[int]:
        return [number for number, kind in enumerate(self.kinds) if kind.recipe in recipes]

    def number_of(self, asset: str) -> int:
        return [kind.id for kind in self.kinds].index(asset)


def _drifts(room: WreckRoom) -> Array:
    """Feet along both bilges of a wreck, where the silt has piled up. They stop short of its door."""
    middle, long_m = (room.low[0] + room.high[0]) / 2, room.high[2] - room.low[2]
    places = product((-0.115 * long_m, 0.115 * long_m), np.arange(1.5, 0.7 * long_m))
    return np.array([(middle + x, room.low[1] + 0.025 * long_m, room.low[2] + z) for x, z in places])


def _body(mesh: RenderMesh) -> Array:
    """The faces of a rock itself, without the small separate growths that it was forged with."""
    corners = np.unique(mesh.positions, axis=0, return_inverse=True)[1].ravel()[mesh.faces]
    links = (np.ones(2 * len(corners)), (corners[:, :2].ravel(), corners[:, 1:].ravel()))
    pieces = sparse.csgraph.connected_components(sparse.coo_array(links, (corners.max() + 1,) * 2))[1][corners[:, 0]]
    areas = np.bincount(pieces, triangle_areas(mesh.positions[mesh.faces]))
    return np.asarray(np.hstack([mesh.positions, mesh.normals])[mesh.faces[areas[pieces] > 0.05 * areas.max()]])


class Survey:
    """Cuts a stage into plots. Tile (0, 0) has the level's low corner."""

    def __init__(self, stage: Stage | Layout, packages: Mapping[str, Package]) -> None:
        self.stage, settings, half = stage, stage.settings, stage.settings.terrain.size_m / 2
        self._level = level = stage.level if isinstance(stage, Stage) and not stage.seabed else None
        self._whole = Area(*level.low[::2], *level.high[::2]) if level else Area(-half, -half, half, half)
        self.cell_m = level.voxel_m if level else 1.0
        self.tile_m = TILE_CELLS * self.cell_m
        self.counts = tuple(
            math.ceil((self._whole[2 + axis] - self._whole[axis]) / self.tile_m - 1e-6) for axis in (0, 1)
        )
        rocks = {*made_by(packages, ["strata_boulder"]), *(placement.asset for placement in stage.placements)}
        self.kinds = [
            Kind(
                name,
                package.manifest["generator"]["recipe"],
                package.manifest["parameters"].get("kind"),
                np.array(package.bounds),
                bounding_ball(package)[1],
                _body(package.meshes(1)[0]) if name in rocks else None,
            )
            for name, package in packages.items()
        ]
        props = stage.placements[: len(settings.props)]
        feet = [self._feet_of(prop, packages[prop.asset]) for prop in props]
        feet += [_drifts(stage.wreck)] if stage.wreck and stage.seabed and made_by(packages, ["hull_wreck"]) else []
        self._feet = np.concatenate([np.zeros((0, 3)), *feet])
        self._solids = np.reshape([placement.position for placement in stage.placements], (-1, 3))
        listed: dict[str, Sequence[Place]] = {
            "props": settings.props,
            "ore": settings.resources,
            "work": [*settings.resources, *settings.air, *settings.vents],
            "landmarks": [*settings.props, settings.pod],
        }
        self._places = {name: np.reshape([*map(stage.locate, places)], (-1, 3)) for name, places in listed.items()}

    def _feet_of(self, prop: Placement, package: Package) -> Array:
        points, seabed = package.meshes(1)[0].positions, self.stage.seabed
        assert seabed
        base = prop.transform(points[points[:, 1] < points[:, 1].min() + 0.3])
        feet = base[np.unique(base[:, ::2] // 1.0, axis=0, return_index=True)[1]]
        return np.asarray(feet[[y - seabed.floor_under(x, y + 2.0, z) < HIGHEST_BANK_M for x, y, z in feet.tolist()]])

    def tiles(self, beyond: int = 0) -> list[Tile]:
        """All of them. Terrain is carried on for `beyond` more past the level's edge."""
        beyond *= bool(self.stage.seabed)
        across, along = (range(-beyond, count + beyond) for count in self.counts)
        return list(product(across, along))

    def tiles_near(self, point: Array, reach_m: float) -> list[Tile]:
        """Those of `tiles(1)` that are within reach, the nearest first."""
        at, reach, beyond = (point[::2] - self._whole[:2]) / self.tile_m, reach_m / self.tile_m, self._level is None
        spans = (
            range(max(math.floor(n - reach), -beyond), min(math.floor(n + reach) + 1, count + beyond))
            for n, count in zip(at.tolist(), self.counts, strict=True)
        )
        gaps = {
            tile: math.hypot(*(max(abs(n - own - 0.5) - 0.5, 0.0) for n, own in zip(at.tolist(), tile, strict=True)))
            for tile in product(*spans)
        }
        return [(x, z) for x, z in sorted(gaps, key=gaps.__getitem__) if gaps[x, z] < reach]

    def area(self, tile: Tile) -> Area:
        x, z = (low + self.tile_m * number for low, number in zip(self._whole[:2], tile, strict=True))
        return Area(x, z, x + self.tile_m, z + self.tile_m)

    def _voxels(self, level: Level, tile: Tile) -> tuple[float, Array]:
        side = TILE_CELLS + 2 * APRON + 2
        x, z = (TILE_CELLS * number - APRON - 1 for number in tile)
        return level.low[1], ~level.water_in((x, 0, z), (side, level.shape[1], side))

    def plot(self, tile: Tile) -> Plot:
        stage, area = self.stage, self.area(tile)
        sampled, wide, wreck = area.grown((APRON + 1) * self.cell_m), area.grown(INFLUENCE_M), stage.wreck

        def near(points: Array, within: Area) -> Array:
            return within.holds(points[:, 0], points[:, 2])

        return Plot(
            tile,
            area,
            self.cell_m,
            stage.settings.terrain.seed % 2**31,
            self._level.high[1] if self._level else 0.0,
            stage.seabed and stage.seabed.near(sampled),
            self._voxels(self._level, tile) if self._level else None,
            stage.biomes.near(area),
            self.kinds,
            [stage.placements[number] for number in np.flatnonzero(near(self._solids, area.grown(16.0))).tolist()],
            self._feet[near(self._feet, sampled.grown(8.0))],
            {name: points[near(points, wide)] for name, points in self._places.items()},
            [one for one in stage.settings.currents if area.grown(10.0).meets(Area(*one.low[::2], *one.high[::2]))],
            wreck if wreck and wide.meets(Area(*wreck.low[::2], *wreck.high[::2])) else None,
        )
