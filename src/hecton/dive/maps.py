"""Where in the level, seen from above, many dives go, meet creatures, die, and find nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from hecton.ai.commands import CommandKind
from hecton.ai.navigation import Level
from hecton.ai.vocabulary import TICK_HZ
from hecton.dive.session import Dive
from hecton.dive.state import Happening, Outcome

MOST_CELLS = 64
"""Along the level's longer side."""
DULL_M, DULL_SHARE = 12.0, 0.05
"""A place is dull when fewer than this many things happen in a dive, on average, within that distance of it."""
_ROUTINE = (Happening.PING, Happening.AIR_WARNING)


class Trace(NamedTuple):
    """One dive's places, as x and z."""

    route: NDArray[np.float32]
    """Each second."""
    meetings: NDArray[np.float32]
    work: NDArray[np.float32]
    deaths: NDArray[np.float32]


def trace_of(dive: Dive, summary: dict[str, Any]) -> Trace:
    recording, happenings = dive.recording(), dive.happenings()
    poses = np.flatnonzero(recording.commands["kind"] == CommandKind.TARGET_POSE)[::TICK_HZ]
    route = recording.command_positions(poses)[:, ::2].astype(np.float32)
    starts = np.array([encounter["start_s"] for encounter in summary["encounters"]]) - recording.first_tick / TICK_HZ
    work = happenings["position"][~np.isin(happenings["kind"], _ROUTINE)][:, ::2].astype(np.float32)
    meetings = route[np.minimum(starts.astype(int), len(route) - 1)]
    return Trace(route, meetings, work, route[-1:] if dive.outcome == Outcome.DIED else route[:0])


def _floor(level: Level, step: int) -> list[list[float | None]]:
    """The height of the lowest water in each cell; None where there is none."""
    water = level.water()[step // 2 :: step, :, step // 2 :: step]
    heights = np.round(level.low[1] + water.argmax(axis=1) * level.voxel_m, 1)
    rows = zip(heights.T.tolist(), np.asarray(water.any(axis=1)).T.tolist(), strict=True)
    return [[height if is_wet else None for height, is_wet in zip(*row, strict=True)] for row in rows]


def level_maps(level: Level, traces: Sequence[Trace]) -> dict[str, Any]:
    """Grids with a row for each z. `seconds` is for one dive on average, and the others count all dives."""
    step = -(-round(max(np.subtract(level.high, level.low)[::2]) / level.voxel_m) // MOST_CELLS)
    floor, cell_m = _floor(level, step), step * level.voxel_m
    edges = [level.low[axis] + cell_m * np.arange(count + 1) for axis, count in ((2, len(floor)), (0, len(floor[0])))]
    route, meetings, work, deaths = (
        np.histogramdd(np.concatenate(places)[:, ::-1], edges)[0] for places in zip(*traces, strict=True)
    )
    across = 2 * round(DULL_M / cell_m) + 1
    is_dull = ndimage.convolve(meetings + work + deaths, np.ones((across, across))) < DULL_SHARE * len(traces)
    return {
        "cell_m": cell_m,
        "x": (edges[1][:-1] + cell_m / 2).tolist(),
        "z": (edges[0][:-1] + cell_m / 2).tolist(),
        "floor": floor,
        "seconds": np.round(route / len(traces), 3).tolist(),
        "encounters": meetings.astype(int).tolist(),
        "deaths": deaths.astype(int).tolist(),
        "dull_seconds": np.round(route * is_dull / len(traces), 3).tolist(),
        "dull_share": round(float((route * is_dull).sum() / max(route.sum(), 1)), 4),
    }
