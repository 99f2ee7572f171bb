"""Dressing a level: what grows where, by depth, slope and current. None of it has a collider."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from hecton.assemble.cards import surface_points, triangle_areas
from hecton.assemble.tiles import as_pixels, noise, ramp
from hecton.assets import Package
from hecton.assets.arrays import Array, compose, rotate
from hecton.assets.looks import bounding_ball, made_by
from hecton.assets.scenery import STAND
from hecton.dive.stage import Stage

COVER_PIXELS = 1536
MOST_SPOTS = 400_000
SPOTS_PER_M2 = 2.0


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


HABITATS = (
    Habitat("branching_coral", 0.45, (0, 30), (0.6, 2.5), "reef"),
    Habitat("plate_coral", 0.2, (0, 38), (0.6, 2.2), "reef"),
    Habitat("brain_coral", 0.22, (0, 28), (0.5, 2.2), "reef", 0.9, 0.08),
    Habitat("glow_anemone", 0.07, (0, 30), (0.6, 1.5), "reef", 0.8),
    Habitat("glow_anemone", 0.16, (30, 500), (0.7, 2.4), "reef", 0.8),
    Habitat("kelp", 0.2, (8, 42), (0.65, 1.6), "grove", 0.0),
    Habitat("kelp", 0.05, (0, 34), (0.14, 0.3), "fringe", 0.0),
    Habitat("strata_boulder", 0.06, (0, 500), (0.3, 1.3), "fringe", 1.0, 0.12),
    Habitat("basalt_columns", 0.004, (28, 500), (0.2, 0.45), "reef", 0.6, 0.3),
    Habitat("seabed_shelf", 0.0012, (0, 30), (0.5, 0.7), "flat", 1.0, 0.3),
)
ON_ROCKS = ("branching_coral", "plate_coral", "brain_coral", "glow_anemone")
DEBRIS = ("corridor", "airlock", "pipe_junction")


class Dresser:
    def __init__(self, stage: Stage, packages: Mapping[str, Package], ground: Array, faces: Array) -> None:
        self._stage, self._packages, self._ids = stage, packages, list(packages)
        self._random = np.random.default_rng(stage.settings.terrain.seed)
        self._ground, self._faces = ground, faces
        low, high = ground[:, :3].min(axis=0), ground[:, :3].max(axis=0)
        self.box = np.array([low[0], low[2], max(high[0] - low[0], high[2] - low[2])], np.float32)
        self._surface_y = 0.0 if stage.seabed else stage.level.high[1]
        seed, side_m = stage.settings.terrain.seed % 2**31, float(self.box[2])
        self._patches, self._groves, self._kinds = (
            ndimage.zoom(noise(seed + n, COVER_PIXELS // 3, max(2.0, side_m / size_m), 0.9), 3, order=1)
            for n, size_m in enumerate((24, 46, 9))
        )
        # Reef takes hold round every rock.
        self._patches += 1.7 * self._blots(
            np.array([rock.position for rock in stage.placements]).reshape(-1, 3),
            np.array([2.5 + rock.scale * bounding_ball(packages[rock.asset])[1] for rock in stage.placements]),
        )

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
            "flat": ramp(-0.3, -0.7, patch) * ramp(0.985, 0.995, normals[:, 1]),
        }

    def _clear(self, points: Array, room_m: float) -> Array:
        """Which points are out of the way of the diver's work."""
        stage, settings = self._stage, self._stage.settings
        clear = np.ones(len(points), bool)
        for place in (*settings.resources, *settings.air, *settings.vents, *([settings.pod] * (room_m > 3))):
            clear &= np.linalg.norm((points - stage.locate(place))[:, ::2], axis=1) > room_m
        for prop in settings.props:
            clear &= (room_m < 3) | (np.linalg.norm((points - stage.locate(prop))[:, ::2], axis=1) > 3.6 * room_m)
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
        kinds = (0.8 * self._kinds[self._texel(points)] + self._random.normal(0, 0.45, count)) % len(names)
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
            taken = free & (self._random.random(count) * SPOTS_PER_M2 < habitat.per_m2 * thrives)
            taken[taken] = self._clear(points[taken], 5.0 if habitat.bed in ("grove", "flat") else 2.2)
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

    def _on_rocks(self, rocks: Array) -> list[Array]:
        names, planted = made_by(self._packages, ON_ROCKS), []
        meshes = {asset: self._packages[self._ids[asset]].meshes(1)[0] for asset in np.unique(rocks["asset"])}
        for rock in rocks[self._surface_y - rocks["position"][:, 1] < 30] if names else ():
            mesh, radius = meshes[rock["asset"]], bounding_ball(self._packages[self._ids[rock["asset"]]])[1]
            count = int(min(220, 3 * (radius * rock["scale"]) ** 2))
            which, weights = surface_points(mesh.positions[mesh.faces], count, self._random)
            points, normals = (
                rotate((column[mesh.faces[which]] * weights).sum(axis=1), rock["rotation"])
                for column in (mesh.positions, mesh.normals)
            )
            up = normals[:, 1] > 0.55
            points = points[up] * rock["scale"] + rock["position"] - (0, 0.06, 0)
            planted.append(self._plant(names, points, normals[up], self._random.uniform(0.5, 1.3, len(points)), 0.4))
        return planted

    def _footings(self) -> list[Array]:
        """Boulders under each part of a prop's base that the ground falls away from."""
        seabed, names, planted = self._stage.seabed, made_by(self._packages, ["strata_boulder"]), []
        for prop in self._stage.placements[: len(self._stage.settings.props)] if seabed and names else ():
            assert seabed
            points = self._packages[prop.asset].meshes(1)[0].positions
            base = prop.transform(points[points[:, 1] < points[:, 1].min() + 0.3])
            base = base[np.unique(base[:, ::2] // 1.5, axis=0, return_index=True)[1]]
            gaps = base[:, 1] - [seabed.height_at(x, z) for x, _, z in base]
            loose = (gaps > -0.1) & (gaps < 4.0)
            feet, gaps = base[loose], gaps[loose]
            feet[:, 1] -= gaps + 0.3
            height_m = np.mean([self._packages[name].bounds[1][1] for name in names])
            planted.append(self._plant(names, feet, np.tile((0, 1, 0), (len(feet), 1)), (gaps + 0.9) / height_m, 1.0))
            planted[-1]["rank"] = 0
        return planted

    def _debris(self) -> list[Array]:
        """Lengths of hull that lie half buried beside and behind the wreck."""
        room, seabed, planted = self._stage.wreck, self._stage.seabed, []
        if not (room and seabed):
            return []
        middle, away_m = np.add(room.low, room.high) / 2, 0.5 * (room.high[2] - room.low[2]) + 7
        for number, name in enumerate(made_by(self._packages, DEBRIS)):
            x, z = middle[::2] + away_m * np.array([np.cos(0.1 + 1.4 * number), np.sin(0.1 + 1.4 * number)])
            lying = np.array([[x, seabed.height_at(x, z) + 0.6, z]]), np.array([[0.3, 0.93, 0.2]])
            planted.append(self._plant([name], *lying, np.ones(1), 1.0))
            planted[-1]["rank"] = 0
        return planted

    def stands(self) -> Array:
        rocks = self._rocks()
        return np.concatenate([rocks, *self._on_ground(), *self._on_rocks(rocks), *self._footings(), *self._debris()])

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
