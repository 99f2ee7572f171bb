"""Dressing: what grows where on one tile, by biome, depth, slope and current."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import spatial

from hecton.assets import Package
from hecton.assets.arrays import Array, compose, rotate
from hecton.assets.looks import made_by
from hecton.assets.scenery import STAND
from hecton.scenario.stage import Placement
from hecton.scenery.beds import Beds
from hecton.scenery.cards import surface_points, triangle_areas
from hecton.scenery.detail import LEAST_DENSITY
from hecton.scenery.ground import Ground
from hecton.terrain.biomes import NAMES, blended
from hecton.terrain.noise import patches, ramp

MOST_SPOTS = 60_000
SPOTS_PER_M2 = 2.0
OUTCROP = 2.0
"""The scale from which corals grow on a loose boulder."""
ELBOW = 0.6
"""Neighbours keep this share of their two half-widths apart."""


@dataclass(frozen=True)
class Habitat:
    recipe: str
    per_m2: float
    """Where it thrives."""
    depth_m: tuple[float, float]
    scale: tuple[float, float]
    bed: str
    """The kind of ground that it wants: a key of `Beds.named`."""
    lean: float = 0.5
    """0 grows straight up, and 1 square to the ground."""
    sink: float = 0.04
    colony: float | None = None
    """Where it comes, from 0 to 1, in the cycle of corals that take turns to crowd the reef."""
    only_in: str | None = None
    """The one biome that has it."""
    variety: str | None = None
    """The recipe's `kind`, if only one will do."""


HABITATS = (
    Habitat("strata_boulder", 0.022, (0, 5000), (OUTCROP, 3.6), "reef", 0.8, 0.09),
    Habitat("sponges", 0.22, (4, 5000), (0.7, 2.4), "reef", 0.3, colony=0.2),
    Habitat("branching_coral", 0.5, (0, 30), (0.7, 2.4), "reef", 0.5, 0.06, 0.0),
    Habitat("plate_coral", 0.32, (0, 38), (0.6, 2.1), "reef", 0.4, 0.1, 0.4),
    Habitat("brain_coral", 0.34, (0, 28), (0.7, 2.7), "reef", 0.9, 0.08, 0.7),
    Habitat("glow_anemone", 0.07, (0, 30), (0.6, 1.5), "reef", 0.8),
    Habitat("glow_anemone", 0.16, (30, 5000), (0.7, 2.4), "reef", 0.8),
    Habitat("glow_anemone", 0.04, (38, 5000), (0.5, 1.6), "fringe", 0.8),
    Habitat("kelp", 0.2, (8, 42), (0.65, 1.6), "grove", 0.0),
    Habitat("kelp", 0.05, (0, 34), (0.14, 0.3), "fringe", 0.0),
    Habitat("kelp", 0.9, (0, 30), (0.12, 0.24), "meadow", 0.3),
    Habitat("branching_coral", 0.55, (0, 30), (0.25, 0.6), "reef", 0.9),
    Habitat("brain_coral", 0.25, (0, 34), (0.2, 0.5), "reef", 1.0, 0.1),
    Habitat("strata_boulder", 0.35, (0, 5000), (0.12, 0.45), "reef", 1.0, 0.2),
    Habitat("strata_boulder", 0.06, (0, 5000), (0.3, 1.3), "fringe", 1.0, 0.12),
    Habitat("basalt_columns", 0.004, (28, 5000), (0.2, 0.45), "reef", 0.6, 0.3),
    Habitat("strata_boulder", 0.16, (0, 5000), (0.25, 1.9), "scree", 1.0, 0.15),
    Habitat("plate_coral", 0.09, (0, 60), (0.7, 2.2), "wall", 0.25, 0.1),
    Habitat("glow_anemone", 0.03, (14, 5000), (0.6, 1.7), "wall", 0.9),
    Habitat("glow_anemone", 0.03, (0, 5000), (0.6, 1.8), "floor", 0.8, only_in="caves"),
    Habitat("basalt_columns", 0.0008, (0, 5000), (0.4, 1.2), "floor", 0.4, 0.4, only_in="vents"),
    Habitat("vent_chimney", 0.0025, (0, 5000), (0.35, 1.1), "floor", 0.1, 0.4),
    Habitat("sea_fan", 0.06, (0, 90), (0.7, 1.9), "wall", 0.35),
    Habitat("sea_fan", 0.04, (8, 90), (0.6, 1.5), "reef", 0.3),
    Habitat("sponges", 0.04, (0, 5000), (0.6, 1.8), "wall", 0.3),
    Habitat("sea_grass", 0.8, (0, 40), (0.8, 1.7), "meadow", 0.5),
    Habitat("tube_worms", 0.09, (0, 5000), (0.6, 1.7), "floor", 0.4),
    Habitat("cave_formation", 0.03, (0, 5000), (0.25, 0.8), "floor", 0.0, 0.1, variety="stalagmites"),
    Habitat("cave_formation", 0.05, (0, 5000), (0.2, 0.65), "roof", 0.0, -0.2, variety="stalactites"),
    Habitat("seabed_shelf", 0.0012, (0, 30), (0.5, 0.7), "flat", 1.0, 0.3),
)
ON_ROCKS = ("branching_coral", "plate_coral", "brain_coral", "glow_anemone")
DEBRIS = ("corridor", "airlock", "pipe_junction")
HARD = ("branching_coral", "plate_coral", "brain_coral", "strata_boulder", "basalt_columns", "vent_chimney", *DEBRIS)
SOLID_M = 1.0
"""In an engine, a stand of a `HARD` recipe stops a diver from this radius up. A power of two, as a deck's sizes are."""


def uncrowded(points: Array, radii_m: Array) -> Array:
    """Which of these balls to keep so that none overlap. The larger of two wins."""
    small, large = spatial.cKDTree(points).query_pairs(2 * radii_m.max(initial=0), output_type="ndarray").T
    touch = np.linalg.norm(points[small] - points[large], axis=1) < radii_m[small] + radii_m[large]
    small, large = np.where(radii_m[small] > radii_m[large], (large, small), (small, large))[:, touch]
    kept, order = np.ones(len(points), bool), np.argsort(-radii_m[large], kind="stable")
    for loser, winner in zip(small[order].tolist(), large[order].tolist(), strict=True):
        kept[loser] &= not kept[winner]
    return kept


def dressing_kinds(packages: Mapping[str, Package]) -> list[int]:
    """Which of the kit's assets it may use."""
    names = made_by(packages, [*(habitat.recipe for habitat in HABITATS), *DEBRIS])
    return [number for number, name in enumerate(packages) if name in names]


def solid_stands(placements: Sequence[Placement], ids: Sequence[str]) -> Array:
    stands = np.zeros(len(placements), STAND)
    for stand, rock in zip(stands, placements, strict=True):
        stand["position"], stand["scale"], stand["asset"] = rock.position, rock.scale, ids.index(rock.asset)
        stand["rotation"], stand["shade"] = (0, np.sin(rock.yaw_rad / 2), 0, np.cos(rock.yaw_rad / 2)), 1.0
    return stands


class Dresser:
    def __init__(self, ground: Ground, positions: Array, faces: Array) -> None:
        self._ground, self._plot, self._corners = ground, ground.plot, positions[faces]
        self._random = np.random.default_rng([ground.plot.seed, *(number % 2**32 for number in ground.plot.tile)])
        plot = self._plot
        own = [rock for rock in plot.placements if plot.area.holds(*rock.position[::2])]
        self._rocks = solid_stands(own, [kind.id for kind in plot.kinds])

    def _clear(self, points: Array, room_m: float) -> Array:
        """Which points are out of the way of the diver's work."""
        plot, clear = self._plot, np.ones(len(points), bool)
        for place in plot.places["work"]:
            clear &= np.linalg.norm((points - place)[:, ::2], axis=1) > room_m
        for place in plot.places["landmarks"]:
            clear &= (room_m < 4) | (np.linalg.norm((points - place)[:, ::2], axis=1) > 3.6 * room_m)
        if plot.wreck:
            low, high = np.subtract(plot.wreck.low, (0, 9, 3)), np.add(plot.wreck.high, (0, 9, 0))
            clear &= np.maximum(low - points, points - high).max(axis=1) > room_m - 2
        return clear

    def _plant(self, kinds: list[int], points: Array, normals: Array, scales: Array, lean: float) -> Array:
        stands, count = np.zeros(len(points), STAND), len(points)
        up = normals * lean + (0, 1 - lean, 0)
        tilt = np.c_[up[:, 2], np.zeros(count), -up[:, 0], np.linalg.norm(up, axis=1) + up[:, 1] + 1e-9]
        tilt /= np.linalg.norm(tilt, axis=1, keepdims=True)
        # What grows straight up streams with the current, so it is turned only a little.
        half = self._random.uniform(-1, 1, count) * (np.pi / 2 if lean else 0.4)
        stands["rotation"] = compose(tilt, np.c_[np.zeros(count), np.sin(half), np.zeros(count), np.cos(half)])
        # Neighbours tend to be of one kind, as colonies are.
        hues = patches(self._plot.seed + 900, points[:, 0], points[:, 2], 6.0) + self._random.normal(0, 0.5, count)
        stands["asset"] = np.array(kinds)[np.floor(hues).astype(int) % len(kinds)]
        stands["position"], stands["scale"] = points, scales
        stands["rank"], stands["shade"] = self._random.uniform(0.01, 1, count), self._random.uniform(0.75, 1.2, count)
        return stands

    def _thrives(self, habitat: Habitat, beds: Beds) -> Array:
        (top, bottom), depths = habitat.depth_m, self._plot.surface_y - beds.points[:, 1]
        thrives = ramp(top - 3, top + 1, depths) * ramp(bottom + 4, bottom - 8, depths)
        if habitat.colony is not None:
            thrives *= 1 + 0.9 * np.cos(2 * np.pi * (0.3 * beds.kind - habitat.colony))
        if habitat.only_in:
            thrives *= beds.biomes[:, NAMES.index(habitat.only_in)]
        return np.asarray(thrives * blended(beds.biomes, lambda biome: biome.grows.get(habitat.recipe, 0.0)))

    def _on_ground(self) -> list[Array]:
        plot = self._plot
        if not (count := int(min(MOST_SPOTS, SPOTS_PER_M2 * triangle_areas(self._corners).sum()))):
            return []
        which, weights = surface_points(self._corners, count, self._random)
        points = (self._corners[which] * weights).sum(axis=1)
        beds, free, planted = Beds(self._ground, points, self._ground.normals(points)), np.ones(count, bool), []
        named = beds.named()
        for habitat in HABITATS:
            kinds = [n for n in plot.kinds_of(habitat.recipe) if habitat.variety in (None, plot.kinds[n].variety)]
            if not kinds:
                continue
            (least, most), thrives = habitat.scale, named[habitat.bed] * self._thrives(habitat, beds)
            taken = free & (self._random.random(count) * SPOTS_PER_M2 < habitat.per_m2 * thrives)
            taken[taken] = self._clear(
                points[taken], 5.0 if habitat.bed in ("grove", "flat") else min(2.9, 1.5 + most) + (most > 3)
            )
            free &= ~taken
            tallest, depths = (
                max(0.1, *(plot.kinds[kind].bounds[1, 1] for kind in kinds)),
                plot.surface_y - points[taken, 1],
            )
            scales = np.minimum(
                least + (most - least) * self._random.random(taken.sum()) ** 2.2, 0.9 * depths / tallest
            )
            if habitat.recipe in HARD:  # nothing solid may block a cave or a tunnel
                largest = 0.95 * SOLID_M / max(plot.kinds[kind].radius_m for kind in kinds)
                scales = np.where(beds.sky[taken] < 0.3, np.minimum(scales, largest), scales)
            feet = points[taken] - scales[:, None] * (0, habitat.sink, 0)
            planted.append(self._plant(kinds, feet, beds.normals[taken], scales, habitat.lean))
            planted[-1]["shade"] *= 0.3 + 0.7 * ramp(0.0, 0.6, beds.sky[taken])
        return planted

    def _on_rocks(self, rocks: Array) -> list[Array]:
        kinds, planted = self._plot.kinds_of(*ON_ROCKS), []
        for rock in rocks[self._plot.surface_y - rocks["position"][:, 1] < 30] if kinds else ():
            kind, at = self._plot.kinds[rock["asset"]], rock["position"][None]
            assert kind.body is not None
            suits = blended(self._plot.biomes.shares(*at.T[::2]), lambda biome: biome.grows.get(ON_ROCKS[0], 0.0))[0]
            count = int(suits * min(220, 6 * (kind.radius_m * rock["scale"]) ** 2))
            which, weights = surface_points(kind.body[..., :3], count, self._random)
            points, normals = (
                rotate(part, rock["rotation"]) for part in np.hsplit((kind.body[which] * weights).sum(axis=1), 2)
            )
            points = points * rock["scale"] + rock["position"] - (0, 0.09, 0)
            # Of one that took root on the buried part, only loose tips would show.
            up = (normals[:, 1] > 0.55) & (self._ground.distance(points) > 0)
            planted.append(self._plant(kinds, points[up], normals[up], self._random.uniform(0.45, 1.25, up.sum()), 0.4))
        return planted

    def _debris(self) -> list[Array]:
        """Lengths of hull that lie half buried beside and behind the wreck."""
        room, seabed, planted = self._plot.wreck, self._plot.seabed, []
        if not (room and seabed):
            return []
        middle, away_m = np.add(room.low, room.high) / 2, 0.5 * (room.high[2] - room.low[2]) + 7
        for number, kind in enumerate(self._plot.kinds_of(*DEBRIS)):
            x, z = middle[::2] + away_m * np.array([np.cos(0.7 + number), np.sin(0.7 + number)])
            if self._plot.area.holds(x, z):
                lying = np.array([[x, seabed.height_at(x, z) + 0.6, z]]), np.array([[0.3, 0.93, 0.2]])
                planted.append(self._plant([kind], *lying, np.ones(1), 1.0))
                planted[-1]["rank"] = 0
        return planted

    def _widths(self, stands: Array) -> Array:
        widths = np.array([kind.bounds[1, 0] - kind.bounds[0, 0] for kind in self._plot.kinds])
        return np.asarray(widths[stands["asset"]] * stands["scale"])

    def stands(self) -> Array:
        """The tile's `STAND`s, without the scenario's solid props and scatter."""
        loose = np.concatenate([np.zeros(0, STAND), *self._on_ground()])
        outcrops = np.isin(loose["asset"], self._plot.kinds_of("strata_boulder")) & (loose["scale"] >= OUTCROP)
        loose["rank"][outcrops] = 0  # or a lower quality would leave their corals hanging
        stands = np.concatenate(
            [loose, *self._on_rocks(np.concatenate([self._rocks, loose[outcrops]])), *self._debris()]
        )
        radii_m = np.array([kind.radius_m * (kind.recipe in HARD) for kind in self._plot.kinds])[stands["asset"]]
        stands["rank"][radii_m * stands["scale"] >= SOLID_M] *= LEAST_DENSITY  # every quality shows what is solid
        corals = np.flatnonzero(np.isin(stands["asset"], self._plot.kinds_of(*ON_ROCKS)))
        kept = uncrowded(stands["position"][corals], ELBOW * self._widths(stands[corals]) / 2)
        return np.delete(stands, corals[~kept])

    def shade(self, stands: Array, points: Array) -> Array:
        """Under the stands that every quality shows. It fades at the tile's edge, which the next tile shares."""
        shown, area = np.concatenate([self._rocks, stands[stands["rank"] < 0.6]]), self._plot.area
        radii, shade = 0.55 * np.minimum(self._widths(shown), 3.0 * shown["scale"]), np.zeros(len(points))
        if len(shown) and len(points):
            apart, which = spatial.cKDTree(shown["position"]).query(points, [1, 2, 3, 4][: len(shown)])
            shade = (ramp(1.5 * radii[which] + 0.3, 0.0, apart) * ramp(0.1, 0.7, radii[which])).sum(axis=1)
        inside = np.minimum(points[:, ::2] - area[:2], area[2:] - points[:, ::2]).min(axis=1, initial=np.inf)
        return np.asarray(np.minimum(shade, 1.5) * ramp(0.6 * self._plot.cell_m, 1.6 * self._plot.cell_m, inside))
