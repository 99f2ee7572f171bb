"""Paths on a voxel map, a level file or a mesh."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hecton.ai.navigation import Level, PathResult, PathStatus, meshes
from hecton.ai.navigation.features import as_point
from hecton.ai.navigation.level import bake_level
from hecton.ai.navigation.voxel_maps import read_scenarios
from hecton.files import InputError, Progress, silent
from hecton.models.placing import Placement
from hecton.models.reading import READERS

__all__ = ["PathQuery", "PathReport", "path"]

TOLERANCE = 1e-4


@dataclass(frozen=True)
class PathQuery:
    result: PathResult
    published_length: float | None
    """The optimum that the scenario file gives, in metres."""


@dataclass(frozen=True)
class PathReport:
    level: Level
    queries: tuple[PathQuery, ...]
    search_seconds: float
    """All queries together, without loading or compiling."""

    def to_json(self) -> dict[str, Any]:
        return {
            "search_seconds": self.search_seconds,
            "voxel_m": self.level.voxel_m,
            "queries": [
                {
                    "status": query.result.status.value,
                    "length": None if query.result.status == PathStatus.UNREACHABLE else query.result.length,
                    "published_length": query.published_length,
                    "reason": query.result.reason,
                    "waypoints": query.result.waypoints.tolist(),
                }
                for query in self.queries
            ],
        }


def path(
    level_file: Path | str,
    *,
    start: Iterable[float] | None = None,
    goal: Iterable[float] | None = None,
    scenarios: Path | str | None = None,
    limit: int | None = None,
    weight: float = 1.0,
    smooth: bool = False,
    radius_m: float = 0.0,
    voxel_m: float | None = None,
    margin_m: float | None = None,
    scale: float | None = None,
    up: str = "y",
    progress: Progress = silent,
) -> PathReport:
    """Find the path from `start` to `goal`, or one for each of the first `limit` lines of a `.3dscen` file."""
    if (start is None) != (goal is None) or (start is None) == (scenarios is None):
        raise InputError("give either a scenario file (--scen), or both a start (--from) and a goal (--to)")
    if limit is not None and (scenarios is None or limit < 1):
        raise InputError(f"a limit (--limit {limit}) must be 1 or more, and needs a scenario file (--scen)")
    listed = read_scenarios(Path(scenarios))[:limit] if scenarios is not None else []
    progress(f"loading {Path(level_file).name} (the first run also compiles)")
    given = [] if start is None or goal is None else [as_point(start, "the start"), as_point(goal, "the goal")]
    if Path(level_file).suffix.lower() in READERS:
        baked = meshes.voxelise_mesh(Path(level_file), voxel_m, margin_m, Placement(scale, up), given, radius_m)
        level = bake_level(*baked)
    else:
        level = Level.load(level_file, voxel_m, margin_m=margin_m, scale=scale, up=up)
    # A voxel map's scenarios name voxels, whatever size those are given.
    unit_m = level.voxel_m if Path(level_file).suffix.lower() == ".3dmap" else 1.0
    level.prepare_queries()
    progress("searching")
    queries, started = [], time.perf_counter()
    if given:
        queries.append(PathQuery(level.find_path(given[0], given[1], radius_m, weight=weight, smooth=smooth), None))
    for scenario in listed:
        ends = [part * unit_m for part in scenario.start], [part * unit_m for part in scenario.goal]
        try:
            found = level.find_path(*ends, radius_m, weight=weight, smooth=smooth)
        except InputError as error:
            if all(map(level.contains, ends)):
                raise
            raise InputError(f"{scenarios}: line {scenario.line}: {error}") from None
        queries.append(PathQuery(found, None if scenario.optimal is None else scenario.optimal * unit_m))
        if len(queries) % 1000 == 0:
            progress(f"searched {len(queries):,} of {len(listed):,}")
    return PathReport(level, tuple(queries), time.perf_counter() - started)
