"""What stands at a scenario's places: the pod, air caches, vents, ore and the wreck. Every viewer draws the same."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hecton.assets import Light, Package
from hecton.assets.arrays import NO_ROTATION, Array, orientation
from hecton.assets.looks import made_by
from hecton.files import InputError
from hecton.scenario.stage import Stage, WreckRoom

BUBBLES, SMOKE, SPARKS, HALO = 0.0, 1.0, 2.0, 3.0
PARTS = ("drop_pod", "hull_wreck", "cutter", "salvage_crate", "oxygen_tank", "scanner", "ore_node", "vent_chimney")
POD_ABOVE_M = 3.0
_REACH_M = 4.0
"""A place that is higher over the seabed than this has its things hanging just below it."""


class Piece(NamedTuple):
    asset: str
    position: Array
    rotation: Sequence[float]
    scale: float


class Fixture(NamedTuple):
    pieces: Sequence[Piece]
    lights: Sequence[Light] = ()
    """Those that mark the place, beside any that its pieces carry."""
    plumes: Sequence[tuple[float, ...]] = ()
    """Each is a place, and then `BUBBLES` or `SMOKE`."""


class Fixtures:
    """A part that the kit has no recipe for is left out."""

    def __init__(self, stage: Stage, packages: Mapping[str, Package]) -> None:
        self._seabed, self._packages = stage.seabed, packages
        self.parts = {recipe: made_by(packages, [recipe]) for recipe in PARTS}

    def piece(self, recipe: str, which: int, at: Array, turn: Sequence[float], scale: float) -> list[Piece]:
        ids = self.parts[recipe]
        return [Piece(ids[which % len(ids)], at, turn, scale)] if ids else []

    def _floor(self, point: Array) -> Array:
        ground = self._seabed.floor_under(*point) if self._seabed else -math.inf
        return np.array([point[0], ground if point[1] - ground < _REACH_M else point[1] - 1.5, point[2]])

    def pod(self, at: Array, time_s: float = 0.0) -> Fixture:
        place = at + np.array([0, POD_ABOVE_M + 0.08 * math.sin(0.7 * time_s), 0])
        turn = orientation(0.5, 0.0, 0.02 * math.sin(0.5 * time_s))
        return Fixture(
            self.piece("drop_pod", 0, place, turn, 1.0),
            [Light.glow("Light", place - (0, 4.0, 0), (5.0, 4.2, 3.0), 9.0)],
        )

    def air(self, number: int, at: Array, is_open: bool) -> Fixture:
        floor = self._floor(at)
        crate = self.piece("salvage_crate", 1 + number, floor, orientation(number), 1.5)
        if not is_open:
            return Fixture(crate)
        tank = self.piece("oxygen_tank", number, floor + np.array([1.2, 0, 0.5]), orientation(3, 0.2), 1.5)
        bubbles = (*(floor + np.array([0, 0.5, 0])), BUBBLES)
        return Fixture(crate + tank, [Light.glow("Light", at, (0.6, 2.0, 1.8), 7.0)], [bubbles])

    def vent(self, number: int, at: Array) -> Fixture:
        floor, scale = self._floor(at) - (0, 0.4, 0), 1.2
        chimney = self.piece("vent_chimney", number, floor, NO_ROTATION, scale)
        mouths = [mouth.position for piece in chimney for mouth in self._packages[piece.asset].sockets[:3]]
        return Fixture(chimney, plumes=[(*(floor + np.multiply(mouth, scale)), SMOKE) for mouth in mouths])

    def ore(self, number: int, at: Array) -> Fixture:
        return Fixture(self.piece("ore_node", number, self._floor(at) - (0, 0.15, 0), orientation(number), 2.0))

    def wreck(self, room: WreckRoom, time_s: float = 0.0) -> Fixture:
        keel = np.array([(room.low[0] + room.high[0]) / 2, room.low[1], (room.low[2] + room.high[2]) / 2])
        lengths = [self._packages[name].manifest["parameters"]["size"] for name in self.parts["hull_wreck"]]
        scale, pulse = (room.high[2] - room.low[2]) / next(iter(lengths), 1.0), 0.6 + 0.4 * math.sin(2.2 * time_s)
        beacon = Light.glow("Light", np.add(room.threshold, (0, 2.6, -0.5)), (3.0 * pulse, 1.1 * pulse, 0.3), 11.0)
        return Fixture(self.piece("hull_wreck", 0, keel, NO_ROTATION, scale), [beacon])

    def salvage(self, at: Array) -> Fixture:
        crate = self.piece("salvage_crate", 0, at - (0, 1.2, 0), orientation(2.8), 1.2)
        scanner = self.piece("scanner", 0, at - (0.2, 0.55, 0), orientation(1.0, 0.0, 1.5), 1.5)
        return Fixture(crate + scanner, [Light.glow("Light", at + np.array([0, 0.6, -1]), (0.8, 2.6, 2.8), 6.0)])


def body_of(species: str, packages: Mapping[str, Package]) -> str:
    """The asset with the species' name, or else one whose recipe begins with it, or else any hunter."""
    clips = {name: {clip["name"] for clip in package.manifest["clips"]} for name, package in packages.items()}
    if not (swimmers := [name for name in packages if "swim" in clips[name]]):
        raise InputError(f"the kit has no creature to show a {species} with; add one, such as a stalker")

    def fit(name: str) -> tuple[bool, ...]:
        return (
            name == species,
            packages[name].manifest["generator"]["recipe"].startswith(species),
            "bite" in clips[name],
        )

    return max(swimmers, key=fit)
