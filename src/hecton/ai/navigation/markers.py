"""Nodes of a scene that mark doors, floods, pressure zones, currents, dens and the level's bounds."""

import math
import re
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.navigation.features import Current, Den, Door, Features, Flood, Point, PressureZone, as_point, zone_rows
from hecton.files import InputError, nearest

SETTINGS: dict[str, dict[str, float]] = {
    "door": {"open": 0.0},
    "flood": {"fill": 1.0},
    "pressure": {"pressure": 0.0},
    "current": {"speed": 1.0},
    "den": {},
    "bounds": {},
    "ignore": {},
}
"""Each kind of marker, with its settings and their defaults."""
_NAME = re.compile(r"nav_([a-z]*)[ _.]*([^@]*)(.*)", re.IGNORECASE | re.DOTALL)
_COPY_SUFFIX = re.compile(r"( \(\d+\)|_\d+)$")
"""What editors add to a name that is used twice."""
_UNIT_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))


def is_marker(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


class Markers:
    """Collects one file's markers."""

    def __init__(self, path: Path) -> None:
        self.bounds: tuple[Point, Point] | None = None
        self._path = path
        self._found: dict[str, dict[str, Any]] = {kind: {} for kind in SETTINGS}

    def add(self, node: str, matrix: NDArray[np.float64], points: NDArray[np.float64], extras: Any) -> None:
        """`points` are the corners of the node's mesh in world space. With none, the node is a cube of side 1."""
        try:
            self._add(node, matrix, points, extras if isinstance(extras, dict) else {})
        except InputError as error:
            raise InputError(f"{self._path}: node '{node}': {error}") from None

    def features(self) -> Features:
        """Each kind is in order of name, so that moving nodes about in the scene renumbers nothing."""
        listed = {kind: tuple(found[name] for name in sorted(found)) for kind, found in self._found.items()}
        return Features(
            doors=listed["door"],
            floods=listed["flood"],
            pressures=listed["pressure"],
            currents=listed["current"],
            dens=listed["den"],
        )

    def _add(self, node: str, matrix: NDArray[np.float64], points: NDArray[np.float64], extras: dict[str, Any]) -> None:
        kind, name, written = _NAME.findall(node)[0]
        kind = kind.lower()
        if kind not in SETTINGS:
            raise InputError(f"'nav_{kind}' is not a marker; {nearest(f'nav_{kind}', (f'nav_{k}' for k in SETTINGS))}")
        settings = _settings(kind, written, extras)
        corners = points if len(points) else _UNIT_CUBE @ matrix[:3, :3].T + matrix[:3, 3]
        low, high = as_point(corners.min(axis=0), "its box"), as_point(corners.max(axis=0), "its box")
        found, name = self._found[kind], name.strip() or kind
        name = next(n for n in (name, *(f"{name}_{copy}" for copy in range(2, len(found) + 2))) if n not in found)
        if kind == "door":
            found[name] = Door(name, low, high, settings["open"] != 0.0)
        elif kind == "flood":
            found[name] = Flood(name, low, high, settings["fill"])
        elif kind == "pressure":
            found[name] = PressureZone(name, low, high, settings["pressure"])
        elif kind == "current":
            velocity = matrix[:3, 2] * (settings["speed"] / (math.hypot(*matrix[:3, 2]) or 1.0))
            found[name] = Current(name, low, high, as_point(velocity, "its velocity"))
        elif kind == "den":
            found[name] = Den(name, as_point(matrix[:3, 3], "its position"))
        elif kind == "bounds":
            if self.bounds:
                raise InputError("a scene can have only one nav_bounds")
            self.bounds = low, high
        if kind in ("flood", "pressure"):
            zone_rows(Features(**{f"{kind}s": [found[name]]}))  # so that a bad value is reported with its node


def _settings(kind: str, written: str, extras: dict[str, Any]) -> dict[str, float]:
    """The defaults, overridden by the node's extras, overridden by each `@key=value` in its name."""
    given = {key: extras[key] for key in SETTINGS[kind] if key in extras}
    for part in _COPY_SUFFIX.sub("", written).split("@")[1:]:
        key, equals, value = (word.strip().lower() for word in part.partition("="))
        if key not in SETTINGS[kind]:
            raise InputError(f"'{key}' is not a setting of nav_{kind}; {nearest(key, SETTINGS[kind])}")
        given[key] = {"true": 1.0, "false": 0.0}.get(value, value) if equals else 1.0
    settings = dict(SETTINGS[kind])
    for key, value in given.items():
        try:
            settings[key] = float(value)
        except (TypeError, ValueError):
            raise InputError(f"{key} is {value!r}, and a number is needed") from None
    return settings
