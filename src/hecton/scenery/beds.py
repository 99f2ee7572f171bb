"""What kind of ground lies at a place: where old reef, kelp and bare rock are, and so how it is painted."""

import numpy as np

from hecton.assets.arrays import Array
from hecton.scenery.ground import Ground
from hecton.terrain.biomes import blended
from hecton.terrain.noise import patches, ramp

LANDMARK_M = 18.0


def blots(points: Array, centres: Array, radii_m: Array | float) -> Array:
    """A soft blot under each centre, 1 in its middle and gone at one and a half radii."""
    total = np.zeros(len(points))
    for centre, radius_m in zip(centres, np.broadcast_to(radii_m, len(centres)), strict=True):
        total += ramp(1.5 * radius_m, 0.0, np.sqrt(np.square(points[:, ::2] - centre[::2]).sum(axis=1)))
    return np.minimum(total, 1.5)


class Beds:
    """The ground at some points of a plot. `patch`, `grove`, `kind` and `hue` have a deviation of about 1."""

    def __init__(self, ground: Ground, points: Array, normals: Array) -> None:
        plot, (x, z) = ground.plot, points.T[::2]
        self._ground = ground
        self.points, self.normals, self.sky = points, normals, ground.sky(points, normals)
        self.biomes = plot.biomes.shares(x, z, ramp(0.3, 0.08, self.sky))
        patch, grove, self.kind, self.hue = (
            patches(plot.seed + 300 * n, x, z, size_m) for n, size_m in enumerate((24, 46, 9, 6))
        )
        # Reef takes hold round every rock, and a prop is a landmark, so it stands in reef however bare the noise is.
        rocks = np.reshape([rock.position for rock in plot.placements], (-1, 3))
        radii = [
            min(10.0, 2.5 + rock.scale * plot.kinds[plot.number_of(rock.asset)].radius_m) for rock in plot.placements
        ]
        patch += 1.7 * blots(points, rocks, np.array(radii))
        near = np.minimum(1, 1.5 * blots(points, plot.places["props"], LANDMARK_M))
        patch += np.maximum(0, 0.7 + 0.25 * self.kind - patch) * near + 3 * ramp(0, 0.4, ground.banked(points))
        if plot.wreck:  # and on what has lain there long
            patch += 1.2 * blots(points, np.add([plot.wreck.low], plot.wreck.high) / 2, LANDMARK_M)
        # The diver stays longest at the ore, so it lies in a garden, with kelp farther out.
        garden, around = (blots(points, plot.places["ore"], radius_m) for radius_m in (12.0, 26.0))
        patch += (0.35 + 0.45 * self.kind - patch) * np.minimum(1, 1.4 * garden)
        grove += 1.3 * np.maximum(0, around - 1.5 * garden) * (1 + 0.6 * self.kind)
        for current in plot.currents:
            grove += 1.3 * ramp(9, -2, np.maximum(np.subtract(current.low, points), points - current.high).max(axis=1))
        self.patch = patch + blended(self.biomes, lambda biome: biome.ground.reef)
        self.grove = grove + blended(self.biomes, lambda biome: biome.ground.groves)

    def named(self) -> dict[str, Array]:
        """How well each point serves as each kind of bed, from 0 to 1."""
        patch, rise = self.patch, self.normals[:, 1]
        reef, kelp, footing = ramp(-0.1, 0.5, patch), ramp(0.95, 1.5, self.grove), ramp(0.35, 0.7, rise)
        meadow = self.kind + blended(self.biomes, lambda biome: biome.ground.meadows)
        return {
            "reef": reef * footing * (1 - 0.7 * kelp) + 0.012 * footing,
            "grove": kelp * ramp(0.75, 0.9, rise) * ramp(0.7, 0.95, self.sky),
            "fringe": ramp(-0.8, -0.1, patch) * (1 - 0.6 * reef) * footing,
            "meadow": ramp(-0.1, -0.6, patch) * ramp(1.1, 1.4, meadow) * footing,
            "flat": ramp(-0.3, -0.7, patch) * ramp(0.985, 0.995, rise) * (self.sky > 0.99),
            "floor": footing * ramp(-1.0, 1.0, self.kind),
            "scree": ramp(0.6, 0.75, rise) * ramp(0.97, 0.8, self.sky) * ramp(0.1, 0.3, self.sky),
            "wall": ramp(0.75, 0.5, rise) * ramp(-0.3, 0.0, rise) * ramp(-0.5, 1.0, self.kind),
            "roof": ramp(-0.7, -0.9, rise),
        }

    def paint(self, shade: Array | float = 0.0) -> Array:
        """The ground's vertex colours: limestone, growth and basalt, with sand for the rest, and then light."""
        rise = self.normals[:, 1]
        bare = blended(self.biomes, lambda biome: biome.ground.limestone) * 2 * ramp(-0.6, 1.2, self.kind)
        # Sand settles on the flat, rubble lies at its angle of rest, and what is steeper is bare.
        # Rubble breaks up level rock, whose strata would otherwise read as floorboards.
        bare = np.minimum(bare, 1.0) * ramp(0.0, 0.3, self.sky)
        rock = np.maximum(ramp(0.78, 0.58, rise), bare * (0.42 + 0.58 * ramp(0.9, 0.75, rise)))
        rock *= ramp(-0.85, -0.45, rise)  # seen from below there are no strata, and a roof is encrusted
        # Channels of sand wind between the heads of the reef.
        reef = (
            0.85 * ramp(-0.7, 0.9, self.patch + 0.12 * self.kind) * (0.25 + 0.75 * ramp(0.08, 0.25, np.abs(self.hue)))
        )
        growth = np.maximum.reduce([reef, ramp(0.93, 0.78, rise), 0.8 * bare]) * (1 - rock)
        dark = blended(self.biomes, lambda biome: biome.ground.basalt) * (0.85 + 0.15 * np.clip(self.hue, -1, 1))
        light = (
            ramp(-0.05, 0.85, self.sky)
            * self._ground.openness(self.points, self.normals)
            * np.exp(-0.55 * np.asarray(shade))
        )
        channels = np.column_stack([rock * (1 - dark), growth * (1 - dark), dark, light])
        return np.asarray(np.clip(channels * 255 + 1e-3, 0, 255).astype(np.uint8))
