"""Dressing a level: what grows where, by depth, slope and current. None of it has a collider."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse, spatial

from hecton.assets import Package
from hecton.assets.arrays import Array, compose, rotate
from hecton.assets.looks import bounding_ball, made_by
from hecton.assets.model import RenderMesh
from hecton.assets.scenery import STAND, height_on
from hecton.scenario.stage import Stage
from hecton.scenery.cards import surface_points, triangle_areas
from hecton.scenery.ground import BEYOND_M
from hecton.scenery.tiles import as_pixels, noise, ramp

COVER_PIXELS = 1536
MOST_SPOTS = 400_000
SPOTS_PER_M2 = 2.0
OUTCROP = 2.0
"""The scale from which corals grow on a loose boulder."""
LANDMARK_M = 18.0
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
    """The kind of ground that it wants: a key of `_beds`."""
    lean: float = 0.5
    """0 grows straight up, and 1 square to the ground."""
    sink: float = 0.04
    colony: float | None = None
    """Where it comes, from 0 to 1, in the cycle of corals that take turns to crowd the reef."""


HABITATS = (
    Habitat("strata_boulder", 0.022, (0, 500), (OUTCROP, 3.6), "reef", 0.8, 0.09),
    Habitat("branching_coral", 0.5, (0, 30), (0.7, 2.4), "reef", 0.5, 0.06, 0.0),
    Habitat("plate_coral", 0.32, (0, 38), (0.6, 2.1), "reef", 0.4, 0.1, 0.4),
    Habitat("brain_coral", 0.34, (0, 28), (0.7, 2.7), "reef", 0.9, 0.08, 0.7),
    Habitat("glow_anemone", 0.07, (0, 30), (0.6, 1.5), "reef", 0.8),
    Habitat("glow_anemone", 0.16, (30, 500), (0.7, 2.4), "reef", 0.8),
    Habitat("glow_anemone", 0.04, (38, 500), (0.5, 1.6), "fringe", 0.8),
    Habitat("kelp", 0.2, (8, 42), (0.65, 1.6), "grove", 0.0),
    Habitat("kelp", 0.05, (0, 34), (0.14, 0.3), "fringe", 0.0),
    Habitat("kelp", 0.9, (0, 30), (0.12, 0.24), "meadow", 0.3),
    Habitat("branching_coral", 0.55, (0, 30), (0.25, 0.6), "reef", 0.9),
    Habitat("brain_coral", 0.25, (0, 34), (0.2, 0.5), "reef", 1.0, 0.1),
    Habitat("strata_boulder", 0.35, (0, 500), (0.12, 0.45), "reef", 1.0, 0.2),
    Habitat("strata_boulder", 0.06, (0, 500), (0.3, 1.3), "fringe", 1.0, 0.12),
    Habitat("basalt_columns", 0.004, (28, 500), (0.2, 0.45), "reef", 0.6, 0.3),
    Habitat("seabed_shelf", 0.0012, (0, 30), (0.5, 0.7), "flat", 1.0, 0.3),
)
ON_ROCKS = ("branching_coral", "plate_coral", "brain_coral", "glow_anemone")
DEBRIS = ("corridor", "airlock", "pipe_junction")


def _body(mesh: RenderMesh) -> Array:
    """The faces of a rock itself, without the small separate growths that it was forged with."""
    corners = np.unique(mesh.positions, axis=0, return_inverse=True)[1].ravel()[mesh.faces]
    links = (np.ones(2 * len(corners)), (corners[:, :2].ravel(), corners[:, 1:].ravel()))
    pieces = sparse.csgraph.connected_components(sparse.coo_array(links, (corners.max() + 1,) * 2))[1][corners[:, 0]]
    areas = np.bincount(pieces, triangle_areas(mesh.positions[mesh.faces]))
    return np.asarray(mesh.faces[areas[pieces] > 0.05 * areas.max()])


def uncrowded(points: Array, radii_m: Array) -> Array:
    """Which of these balls to keep so that none overlap. The larger of two wins."""
    small, large = spatial.cKDTree(points).query_pairs(2 * radii_m.max(initial=0), output_type="ndarray").T
    touch = np.linalg.norm(points[small] - points[large], axis=1) < radii_m[small] + radii_m[large]
    small, large = np.where(radii_m[small] > radii_m[large], (large, small), (small, large))[:, touch]
    kept, order = np.ones(len(points), bool), np.argsort(-radii_m[large], kind="stable")
    for loser, winner in zip(small[order].tolist(), large[order].tolist(), strict=True):
        kept[loser] &= not kept[winner]
    return kept


class Dresser:
    def __init__(
        self, stage: Stage, packages: Mapping[str, Package], ground: Array, faces: Array, floor: Array
    ) -> None:
        self._stage, self._packages, self._ids = stage, packages, list(packages)
        self._random = np.random.default_rng(stage.settings.terrain.seed)
        self._ground, self._faces, self._floor = ground, faces, floor
        low, high = ground[:, :3].min(axis=0), ground[:, :3].max(axis=0)
        self.box = np.array([low[0], low[2], max(high[0] - low[0], high[2] - low[2])], np.float32)
        self._surface_y = 0.0 if stage.seabed else stage.level.high[1]
        seed, side_m = stage.settings.terrain.seed % 2**31, float(self.box[2])
        self._patches, self._groves, self._kinds, self._hues = (
            ndimage.zoom(noise(seed + n, COVER_PIXELS // 3, max(2.0, side_m / size_m), 0.9), 3, order=1)
            for n, size_m in enumerate((24, 46, 9, 6))
        )
        # Reef takes hold round every rock.
        self._patches += 1.7 * self._blots(
            np.array([rock.position for rock in stage.placements]).reshape(-1, 3),
            np.array([2.5 + rock.scale * bounding_ball(packages[rock.asset])[1] for rock in stage.placements]),
        )
        # A prop is a landmark, so it stands in reef however bare the noise has left that place.
        props = np.array([prop.position for prop in stage.placements[: len(stage.settings.props)]]).reshape(-1, 3)
        near = np.minimum(1, 1.5 * self._blots(props, np.full(len(props), LANDMARK_M)))
        self._patches += np.maximum(0, 0.7 + 0.25 * self._kinds - self._patches) * near
        if stage.seabed:
            banked = floor - np.pad(stage.seabed.heights, BEYOND_M, mode="reflect")
            self._patches += 3 * ndimage.zoom(ramp(0, 0.4, banked).T, COVER_PIXELS / len(floor), order=1)
        if stage.wreck:  # and on what has lain there long
            self._patches += 1.2 * self._blots(np.add([stage.wreck.low], stage.wreck.high) / 2, np.array([18.0]))
        # The diver stays longest at the ore, so it lies in a garden, with kelp farther out.
        work = np.array([stage.locate(place) for place in stage.settings.resources]).reshape(-1, 3)
        garden, around = (self._blots(work, np.full(len(work), radius_m)) for radius_m in (12.0, 26.0))
        self._patches += (0.35 + 0.45 * self._kinds - self._patches) * np.minimum(1, 1.4 * garden)
        self._groves += 1.3 * np.maximum(0, around - 1.5 * garden) * (1 + 0.6 * self._kinds)

    def _texel(self, points: Array) -> tuple[Array, Array]:
        across, down = np.clip((points[:, ::2] - self.box[:2]) / self.box[2] * COVER_PIXELS, 0, COVER_PIXELS - 1).T
        return down.astype(int), across.astype(int)

    def _blots(self, points: Array, radii_m: Array) -> Array:
        """A soft blot under each point, 1 at its centre."""
        blots = np.zeros((COVER_PIXELS, COVER_PIXELS), np.float32)
        octaves = np.round(2 * np.log2(np.maximum(1.0, 0.6 * radii_m * COVER_PIXELS / self.box[2])))
        for octave in np.unique(octaves):
            marks, spread = np.zeros_like(blots), 2 ** (octave / 2)
            marks[self._texel(points[octaves == octave])] = 2 * np.pi * spread**2
            for _ in range(2):
                marks = ndimage.uniform_filter(marks, 2 * round(1.2 * spread) + 1)
            blots += marks
        return np.minimum(blots, 1.5)

    def _beds(self, points: Array, normals: Array) -> dict[str, Array]:
        patch, grove = self._patches[self._texel(points)], self._groves[self._texel(points)]
        for current in self._stage.settings.currents:
            outside = np.maximum(np.subtract(current.low, points), points - current.high).max(axis=1)
            grove = grove + 1.3 * ramp(9, -2, outside)
        reef, kelp = ramp(-0.1, 0.5, patch), ramp(0.95, 1.5, grove)
        footing = ramp(0.35, 0.7, normals[:, 1])
        return {
            "reef": reef * footing * (1 - 0.7 * kelp) + 0.012 * footing,
            "grove": kelp * ramp(0.75, 0.9, normals[:, 1]),
            "fringe": ramp(-0.8, -0.1, patch) * (1 - 0.6 * reef) * footing,
            "meadow": ramp(-0.1, -0.6, patch) * ramp(1.1, 1.4, self._kinds[self._texel(points)]) * footing,
            "flat": ramp(-0.3, -0.7, patch) * ramp(0.985, 0.995, normals[:, 1]),
        }

    def _clear(self, points: Array, room_m: float) -> Array:
        """Which points are out of the way of the diver's work."""
        stage, settings = self._stage, self._stage.settings
        clear = np.ones(len(points), bool)
        for place in (*settings.resources, *settings.air, *settings.vents):
            clear &= np.linalg.norm((points - stage.locate(place))[:, ::2], axis=1) > room_m
        for prop in (*settings.props, settings.pod):
            clear &= (room_m < 4) | (np.linalg.norm((points - stage.locate(prop))[:, ::2], axis=1) > 3.6 * room_m)
        if stage.wreck:
            low, high = np.subtract(stage.wreck.low, (0, 9, 3)), np.add(stage.wreck.high, (0, 9, 0))
            clear &= np.maximum(low - points, points - high).max(axis=1) > room_m - 2
        return clear

    def _plant(self, names: list[str], points: Array, normals: Array, scales: Array, lean: float) -> Array:
        stands, count = np.zeros(len(points), STAND), len(points)
        up = normals * lean + (0, 1 - lean, 0)
        tilt = np.c_[up[:, 2], np.zeros(count), -up[:, 0], np.linalg.norm(up, axis=1) + up[:, 1]]
        tilt /= np.linalg.norm(tilt, axis=1, keepdims=True)
        # What grows straight up streams with the current, so it is turned only a little.
        half = self._random.uniform(-1, 1, count) * (np.pi / 2 if lean else 0.4)
        stands["rotation"] = compose(tilt, np.c_[np.zeros(count), np.sin(half), np.zeros(count), np.cos(half)])
        # Neighbours tend to be of one kind, as colonies are.
        kinds = (self._hues[self._texel(points)] + self._random.normal(0, 0.5, count)) % len(names)
        stands["asset"] = np.array([self._ids.index(name) for name in names])[kinds.astype(int) % len(names)]
        stands["position"], stands["scale"] = points, scales
        stands["rank"], stands["shade"] = self._random.uniform(0.01, 1, count), self._random.uniform(0.75, 1.2, count)
        return stands

    def _on_ground(self) -> list[Array]:
        corners = self._ground[self._faces]
        area_m2 = triangle_areas(corners[..., :3]).sum()
        count = int(min(MOST_SPOTS, SPOTS_PER_M2 * area_m2))
        which, weights = surface_points(corners[..., :3], count, self._random)
        points, normals = np.split((corners[which] * weights).sum(axis=1), 2, axis=1)
        beds, depths, free = self._beds(points, normals), self._surface_y - points[:, 1], np.ones(count, bool)
        planted = []
        for habitat in HABITATS:
            if not (names := made_by(self._packages, [habitat.recipe])):
                continue
            (top, bottom), (least, most) = habitat.depth_m, habitat.scale
            thrives = beds[habitat.bed] * ramp(top - 3, top + 1, depths) * ramp(bottom + 4, bottom - 8, depths)
            if habitat.colony is not None:
                thrives *= 1 + 0.9 * np.cos(2 * np.pi * (0.3 * self._kinds[self._texel(points)] - habitat.colony))
            taken = free & (self._random.random(count) * SPOTS_PER_M2 < habitat.per_m2 * thrives)
            taken[taken] = self._clear(
                points[taken], 5.0 if habitat.bed in ("grove", "flat") else min(2.9, 1.5 + most) + (most > 3)
            )
            free &= ~taken
            tallest = max(self._packages[name].bounds[1][1] for name in names)
            scales = np.minimum(
                least + (most - least) * self._random.random(taken.sum()) ** 2.2, 0.9 * depths[taken] / tallest
            )
            feet = points[taken] - scales[:, None] * (0, habitat.sink, 0)
            planted.append(self._plant(names, feet, normals[taken], scales, habitat.lean))
        return planted

    def _rocks(self) -> Array:
        stands = np.zeros(len(self._stage.placements), STAND)
        for stand, rock in zip(stands, self._stage.placements, strict=True):
            stand["position"], stand["scale"], stand["asset"] = rock.position, rock.scale, self._ids.index(rock.asset)
            stand["rotation"], stand["shade"] = (0, np.sin(rock.yaw_rad / 2), 0, np.cos(rock.yaw_rad / 2)), 1.0
        return stands

    def _above_ground(self, points: Array) -> Array:
        return np.array([y - height_on(self._floor, self.box, x, z) for x, y, z in points.tolist()])

    def _on_rocks(self, rocks: Array) -> list[Array]:
        names, planted = made_by(self._packages, ON_ROCKS), []
        meshes = {asset: self._packages[self._ids[asset]].meshes(1)[0] for asset in np.unique(rocks["asset"])}
        bodies = {asset: _body(mesh) for asset, mesh in meshes.items()}
        for rock in rocks[self._surface_y - rocks["position"][:, 1] < 30] if names else ():
            mesh, radius = meshes[rock["asset"]], bounding_ball(self._packages[self._ids[rock["asset"]]])[1]
            faces, count = bodies[rock["asset"]], int(min(220, 6 * (radius * rock["scale"]) ** 2))
            which, weights = surface_points(mesh.positions[faces], count, self._random)
            points, normals = (
                rotate((column[faces[which]] * weights).sum(axis=1), rock["rotation"])
                for column in (mesh.positions, mesh.normals)
            )
            points = points * rock["scale"] + rock["position"] - (0, 0.09, 0)
            # Of one that took root on the buried part, only loose tips would show.
            up = (normals[:, 1] > 0.55) & (self._above_ground(points) > 0)
            planted.append(self._plant(names, points[up], normals[up], self._random.uniform(0.45, 1.25, up.sum()), 0.4))
        return planted

    def _debris(self) -> list[Array]:
        """Lengths of hull that lie half buried beside and behind the wreck."""
        room, seabed, planted = self._stage.wreck, self._stage.seabed, []
        if not (room and seabed):
            return []
        middle, away_m = np.add(room.low, room.high) / 2, 0.5 * (room.high[2] - room.low[2]) + 7
        for number, name in enumerate(made_by(self._packages, DEBRIS)):
            x, z = middle[::2] + away_m * np.array([np.cos(0.7 + number), np.sin(0.7 + number)])
            lying = np.array([[x, seabed.height_at(x, z) + 0.6, z]]), np.array([[0.3, 0.93, 0.2]])
            planted.append(self._plant([name], *lying, np.ones(1), 1.0))
            planted[-1]["rank"] = 0
        return planted

    def stands(self) -> Array:
        loose = np.concatenate([np.zeros(0, STAND), *self._on_ground()])
        outcrops = self._of(loose, ["strata_boulder"]) & (loose["scale"] >= OUTCROP)
        loose["rank"][outcrops] = 0  # or a lower quality would leave their corals hanging
        rocks = self._rocks()
        grown = self._on_rocks(np.concatenate([rocks, loose[outcrops]]))
        stands = np.concatenate([rocks, loose, *grown, *self._debris()])
        corals = np.flatnonzero(self._of(stands, ON_ROCKS))
        halves = np.array([(p.bounds[1][0] - p.bounds[0][0]) / 2 for p in self._packages.values()])
        kept = uncrowded(stands["position"][corals], ELBOW * (halves[stands["asset"]] * stands["scale"])[corals])
        return np.delete(stands, corals[~kept])

    def _of(self, stands: Array, recipes: Iterable[str]) -> Array:
        return np.isin(stands["asset"], [self._ids.index(name) for name in made_by(self._packages, recipes)])

    def cover(self, stands: Array) -> Array:
        """`Scenery.cover`, with shade under the stands that every quality shows."""
        shown = stands[stands["rank"] < 0.6]
        widths = np.array([min(p.bounds[1][0] - p.bounds[0][0], 3.0) for p in self._packages.values()])
        shade = self._blots(shown["position"], 0.55 * widths[shown["asset"]] * shown["scale"])
        return as_pixels(
            np.exp(-0.55 * shade),
            ramp(-0.7, 0.9, self._patches + 0.12 * self._kinds),
            ramp(-1.6, 1.6, self._kinds),
            ramp(0.2, 1.8, self._groves),
        )
