"""A scenario as one scene that knows no engine: its ground, props, dressing, places, residents and water."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hecton.ai.vocabulary import SiteKind
from hecton.ai.world import World
from hecton.assets import Package
from hecton.assets.arrays import Array, orientation
from hecton.assets.ground import Surface
from hecton.assets.looks import made_by
from hecton.assets.model import pascal_case
from hecton.assets.scenery import Scenery
from hecton.scenario.stage import Stage
from hecton.scenery.detail import Detail
from hecton.scenery.dressing import HARD
from hecton.scenery.fixtures import Fixture, Fixtures, Piece
from hecton.scenery.tile_folder import TileFolder
from hecton.terrain.biomes import CAVES, NAMES, water_of

_WATER_CELLS = 64
_PLAIN_VISIBILITY_M, _PLAIN_TWILIGHT_M = 45.0, 35.0
"""The water that the shaders' constants describe."""


class Spot(NamedTuple):
    """A named place, with the scenario's keys for it and what stands there."""

    name: str
    position: Array
    keys: Mapping[str, Any]
    fixture: Fixture = Fixture(())
    parent: str = ""


@dataclass(frozen=True)
class Setting:
    name: str
    """Fit for a file."""
    stage: Stage
    packages: Mapping[str, Package]
    scenery: Scenery
    detail: Detail
    species: Mapping[int, str]
    """Names by id."""
    tiles: TileFolder | None = None
    """The ground and its dressing, if the level is in tiles. `scenery` then has neither."""

    @property
    def has_ground_material(self) -> bool:
        """It comes with any of the kit's rocks."""
        return any(package.family == "geology" for package in self.packages.values())

    def colours_of(self, surface: Surface) -> Array:
        """For its vertices: the shares that the ground's material blends or, with none, what they come to."""
        plain = np.pad(surface.colours * 255, ((0, 0), (0, 1)), constant_values=255)
        return surface.paint if self.has_ground_material else plain.astype(np.uint8)

    @property
    def surface_y(self) -> float:
        return 0.0 if self.stage.seabed else self.stage.level.high[1]

    @property
    def far_m(self) -> float:
        return self.stage.settings.water.visibility_m * self.detail.reach

    @property
    def murk(self) -> float:
        return _PLAIN_VISIBILITY_M / self.stage.settings.water.visibility_m

    @property
    def dusk(self) -> float:
        return _PLAIN_TWILIGHT_M / self.stage.settings.water.twilight_m

    @property
    def water_map(self) -> tuple[float, Array]:
        """Its side in metres, and the clarity and tint at each [z, x] and then in caves, as bytes in 128ths."""
        side_m = self.stage.settings.terrain.size_m
        x, z = np.meshgrid(*[np.linspace(-side_m / 2, side_m / 2, _WATER_CELLS)] * 2)
        shares = np.vstack([self.stage.biomes.shares(x.ravel(), z.ravel()), np.eye(len(NAMES))[CAVES]])
        return side_m, np.round(128 * water_of(shares)).astype(np.uint8)

    @property
    def start(self) -> Array:
        return np.array(self.stage.locate(self.stage.settings.pod))

    @property
    def fish(self) -> list[str]:
        """The assets that schools take in turn."""
        return made_by(self.packages, ["reef_fish"])

    @property
    def capacities(self) -> dict[str, int]:
        """Of its world, with room for the Director's hunters and for a designer's additions."""
        settings = self.stage.settings
        return {
            "creatures": 2 * len(list(self.residents())) + 24,
            "fish": self.detail.fish,
            "schools": max(len(settings.schools), 32),
            "sites": len(settings.forage) + 128,
        }

    @property
    def most_species(self) -> int:
        return max(len(self.species), 32)

    @property
    def props(self) -> list[Piece]:
        """The scenario's props and scatter. They are solid, and part of the level."""
        return [Piece(p.asset, np.array(p.position), orientation(p.yaw_rad), p.scale) for p in self.stage.placements]

    def named_props(self) -> Iterator[tuple[str, Piece]]:
        """They are numbered for each asset, so that adding a prop renames few others."""
        counts = Counter[str]()
        for piece in self.props:
            counts[piece.asset] += 1
            yield f"{pascal_case(piece.asset)}_{counts[piece.asset]}", piece

    @property
    def dressing(self) -> Array:
        """The `STAND`s that this quality shows, apart from the props."""
        loose = self.scenery.stands[len(self.stage.placements) :]
        return np.asarray(loose[loose["rank"] <= self.detail.density])

    @property
    def hard_dressing(self) -> list[str]:
        """The assets whose large stands are solid."""
        return made_by(self.packages, HARD)

    def places(self) -> Iterator[Spot]:
        settings, fixtures = self.stage.settings, Fixtures(self.stage, self.packages)
        yield Spot("Pod", self.start, {}, fixtures.pod(self.start))
        for number, ore in enumerate(settings.resources):
            at = np.array(self.stage.locate(ore))
            yield Spot(f"Resource{number}", at, {"name": ore.name, "cut_s": ore.cut_s}, fixtures.ore(number, at))
        for number, air in enumerate(settings.air):
            at = np.array(self.stage.locate(air))
            yield Spot(f"Air{number}", at, {"sealed": air.sealed}, fixtures.air(number, at, not air.sealed))
        for number, vent in enumerate(settings.vents):
            at = np.array(self.stage.locate(vent))
            yield Spot(f"Vent{number}", at, {}, fixtures.vent(number, at))
        if (room := self.stage.wreck) and settings.wreck:
            (low, high), salvage = map(np.array, room.inside), np.array(room.salvage)
            keys = {"low": low, "high": high, "salvage": salvage, "flood_s": settings.wreck.flood_s}
            yield Spot("Wreck", (low + high) / 2, keys, fixtures.wreck(room))
            yield Spot("Salvage", salvage, {}, fixtures.salvage(salvage), "Wreck")
            yield Spot("WreckDoor", np.array(room.threshold), {"cut_s": settings.wreck.cut_s})

    def residents(self) -> Iterator[Spot]:
        """One for each creature."""
        for number, group in enumerate(self.stage.settings.creatures):
            keys = {"species": group.species, "from_quality": group.from_quality}
            for member, home in enumerate(self.stage.homes(number)):
                yield Spot(f"Resident{number}_{member}", np.array(home), keys)

    def forage(self) -> Iterator[Spot]:
        for number, place in enumerate(self.stage.settings.forage):
            yield Spot(f"Forage{number}", np.array(self.stage.locate(place)), {})

    def schools(self) -> Iterator[Spot]:
        """None, if the kit has no fish to show."""
        for number, school in enumerate(self.stage.settings.schools if self.fish else ()):
            keys = school.model_dump(include={"fish", "spread_m", "from_quality"})
            yield Spot(f"School{number}", np.array(self.stage.locate(school)), keys)

    def hash_after(self, ticks: int) -> str:
        """Of its world, while a diver rests at the start with the lamp on. An engine's proof must reach the same.

        Adding 0 drops the sign of a zero, which an engine's files do not keep.
        """
        settings, room = self.stage.settings, self.capacities | {"fish": 0, "max_species": self.most_species}
        options: dict[str, Any] = {"seed": settings.seed, "quality": self.detail.quality, **room}
        world = World(self.stage.level, self.stage.scenario.species, pacing=settings.director, **options)
        world.set_water(self.surface_y, settings.water.visibility_m, settings.water.twilight_m)
        for spot in self.residents():
            world.spawn(spot.keys["species"], spot.position + 0.0, from_quality=spot.keys["from_quality"])
        for number, spot in enumerate(self.forage()):
            world.set_site(number, SiteKind.FORAGE, spot.position + 0.0)
        for number, spot in enumerate(self.schools()):
            world.set_school(number, spot.position + 0.0, **spot.keys)
        for _ in range(ticks):
            world.set_target(0, self.start + 0.0, lamp=1.0, radius_m=settings.diver.radius_m)
            world.stream()
            world.step()
        return world.state_hash()
