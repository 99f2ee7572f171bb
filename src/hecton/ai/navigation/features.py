"""What a level holds besides rock. Boxes are aligned with the axes, and all lengths are in metres."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from hecton.ai.navigation.costs import MAX_AMOUNT
from hecton.ai.navigation.state import Zone
from hecton.data.records import rows
from hecton.files import InputError

Point = tuple[float, float, float]
MAX_ZONES = 4096


def as_point(value: Iterable[float], what: str) -> Point:
    """Three finite numbers, or an error that says what they were for."""
    try:
        x, y, z = (float(part) for part in value)
    except (TypeError, ValueError):
        raise InputError(f"{what} is {value!r}, and three numbers are needed") from None
    if not math.isfinite(x + y + z):
        raise InputError(f"{what} is ({x:g}, {y:g}, {z:g}), and every coordinate must be finite")
    return x, y, z


def as_amount(value: float, what: str, most: float = MAX_AMOUNT) -> float:
    if not 0.0 <= value <= most:
        raise InputError(f"{what} is {value}, and must be from 0 to {most:,.10g}")
    return float(value)


def as_box(low: Iterable[float], high: Iterable[float], what: str) -> tuple[Point, Point]:
    first, last = as_point(low, f"the low corner of {what}"), as_point(high, f"the high corner of {what}")
    if any(a > b for a, b in zip(first, last, strict=True)):
        raise InputError(f"the low corner of {what}, {first}, is beyond its high corner, {last}")
    return first, last


@dataclass(frozen=True)
class Door:
    """While shut, it blocks every voxel that its box overlaps."""

    name: str
    low: Point
    high: Point
    open: bool = False


@dataclass(frozen=True)
class Flood:
    """A room that is `fill` full, from 0 to 1. What lies above the waterline is blocked."""

    name: str
    low: Point
    high: Point
    fill: float = 1.0


@dataclass(frozen=True)
class PressureZone:
    """`pressure` is 0 or more, in whatever unit the game and its cost weights use."""

    name: str
    low: Point
    high: Point
    pressure: float = 0.0


@dataclass(frozen=True)
class Current:
    name: str
    low: Point
    high: Point
    velocity: Point
    """Metres a second."""


@dataclass(frozen=True)
class Den:
    name: str
    position: Point


@dataclass(frozen=True, kw_only=True)
class Features:
    """Kernels know each feature by its index in its own sequence."""

    doors: Sequence[Door] = ()
    floods: Sequence[Flood] = ()
    pressures: Sequence[PressureZone] = ()
    currents: Sequence[Current] = ()
    dens: Sequence[Den] = ()


KINDS = ("doors", "floods", "pressures", "currents", "dens")
"""In the order in which `ZONES` holds them."""


def names_of(features: Features) -> dict[str, list[str]]:
    names = {kind: [feature.name for feature in getattr(features, kind)] for kind in KINDS}
    for kind, listed in names.items():
        if len(set(listed)) < len(listed):
            raise InputError(f"two {kind} are named '{max(listed, key=listed.count)}'")
    return names


def zone_rows(features: Features) -> NDArray[Any]:
    """The features as checked `Zone` records."""
    listed = [feature for kind in KINDS for feature in getattr(features, kind)]
    if len(listed) > MAX_ZONES:
        raise InputError(
            f"the level has {len(listed):,} doors, zones, currents and dens, over the limit of {MAX_ZONES}"
        )
    zones = rows(Zone, len(listed))
    for zone, feature in zip(zones, listed, strict=True):
        what = f"'{feature.name}'"
        if isinstance(feature, Den):
            zone["low"] = zone["high"] = as_point(feature.position, f"the position of {what}")
            continue
        zone["low"], zone["high"] = as_box(feature.low, feature.high, what)
        if isinstance(feature, Door):
            zone["value"] = bool(feature.open)
        elif isinstance(feature, Flood):
            zone["value"] = as_amount(feature.fill, f"the fill of {what}", 1.0)
        elif isinstance(feature, PressureZone):
            zone["value"] = as_amount(feature.pressure, f"the pressure of {what}")
        else:
            zone["velocity"] = as_point(feature.velocity, f"the velocity of {what}")
    return zones


def features_from(zones: NDArray[Any], names: Mapping[str, Sequence[str]]) -> Features:
    fields = ((tuple(z["low"].tolist()), tuple(z["high"].tolist()), z) for z in zones)
    groups: dict[str, list[Any]] = {kind: [(name, *next(fields)) for name in names[kind]] for kind in KINDS}
    return Features(
        doors=tuple(Door(name, low, high, bool(z["value"])) for name, low, high, z in groups["doors"]),
        floods=tuple(Flood(name, low, high, float(z["value"])) for name, low, high, z in groups["floods"]),
        pressures=tuple(PressureZone(name, low, high, float(z["value"])) for name, low, high, z in groups["pressures"]),
        currents=tuple(Current(n, low, high, tuple(z["velocity"].tolist())) for n, low, high, z in groups["currents"]),
        dens=tuple(Den(name, low) for name, low, _, _ in groups["dens"]),
    )
