"""A scenario as one scene that knows no engine: its ground, props, dressing, places, residents and water."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hecton.assets import Package
from hecton.assets.arrays import Array, orientation
from hecton.assets.scenery import Scenery
from hecton.scenario.stage import Stage
from hecton.scenery.detail import Detail
from hecton.scenery.fixtures import Fixture, Fixtures, Piece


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
    species: Sequence[str]

    @property
    def surface_y(self) -> float:
        return 0.0 if self.stage.seabed else self.stage.level.high[1]

    @property
    def far_m(self) -> float:
        return self.stage.settings.water.visibility_m * self.detail.reach

    @property
    def props(self) -> list[Piece]:
        """The scenario's props and scatter. They are solid, and part of the level."""
        return [Piece(p.asset, np.array(p.position), orientation(p.yaw_rad), p.scale) for p in self.stage.placements]

    @property
    def dressing(self) -> Array:
        """The `STAND`s that this quality shows, apart from the props. Nothing collides with them."""
        loose = self.scenery.stands[len(self.stage.placements) :]
        return np.asarray(loose[loose["rank"] <= self.detail.density])

    def places(self) -> Iterator[Spot]:
        settings, fixtures = self.stage.settings, Fixtures(self.stage, self.packages)
        at = np.array(self.stage.locate(settings.pod))
        yield Spot("Pod", at, {}, fixtures.pod(at))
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
