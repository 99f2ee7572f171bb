"""Running a scenario inside someone else's level: its layout is fitted to the level's largest body of water."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from hecton.ai.navigation import Level
from hecton.ai.navigation.features import Point, as_point
from hecton.files import InputError
from hecton.scenario.description import Place, Scenario
from hecton.scenario.stage import Stage, named_places

MOST_SAMPLES = 4_000_000
SPARE_M = 0.5
WINDOW_VOXELS = 320
"""In a tiled level, the scenario is fitted into a square of this side in its middle."""


def _roomy_points(level: Level, source: str, radius_m: float) -> tuple[np.ndarray, np.ndarray]:
    """Points spread through the largest open water, and those of them that are close to rock."""
    water = level.water()
    reach = int(np.ceil((radius_m + SPARE_M) / level.voxel_m - 0.5))
    roomy = ndimage.minimum_filter(water, 2 * reach + 1, mode="constant", cval=False)
    if not roomy.any():
        raise InputError(f"{source}: has no water wide enough for a dive; if it is in other units, give --voxel")
    labels, _ = ndimage.label(roomy)
    largest = labels == 1 + np.argmax(np.bincount(labels.ravel())[1:])
    by_rock = largest & ~ndimage.minimum_filter(water, 2 * reach + 3, mode="constant", cval=True)
    found = []
    for mask in (largest, by_rock if by_rock.any() else largest):
        cells = np.flatnonzero(mask)
        cells = cells[:: len(cells) // (MOST_SAMPLES // 20) + 1]
        found.append((np.stack(np.unravel_index(cells, mask.shape), axis=1) + 0.5) * level.voxel_m + level.low)
    return found[0], found[1]


def stage_in_other_level(scenario: Scenario, level: Level, source: str) -> Stage:
    """The wreck, props and currents belong to the scenario's terrain, and are left behind."""
    settings = scenario.settings.model_copy(update={"wreck": None, "props": [], "scatter": [], "currents": []})
    centre, reach_m = np.add(level.low, level.high) / 2, WINDOW_VOXELS * level.voxel_m / 2
    column = [(centre[0], level.low[1], centre[2]), (centre[0], level.high[1], centre[2])]
    open_water, by_rock = _roomy_points(level.around(column, reach_m), source, settings.diver.radius_m)
    low, high = np.percentile(by_rock, [2, 98], axis=0)
    flat = np.array([(place.at[0], place.at[-1]) for _, place in named_places(settings)])
    middle, extent = (flat.min(axis=0) + flat.max(axis=0)) / 2, np.maximum(np.ptp(flat, axis=0), 1.0)
    centre, water_extent = (low + high) / 2, np.ptp(open_water, axis=0)[::2]
    scale = np.minimum(1.0, np.maximum((high - low)[::2], 0.6 * water_extent) / extent)
    on_rock = [*settings.resources, *settings.vents, *settings.forage]

    def locate(place: Place) -> Point:
        x, z = centre[::2] + (np.array([place.at[0], place.at[-1]]) - middle) * scale
        points = by_rock if any(place is other for other in on_rock) else open_water
        return as_point(points[np.argmin(((points - (x, centre[1], z)) ** 2).sum(axis=1))], "a place")

    places = {id(place): locate(place) for _, place in named_places(settings)}
    assert all(level.fits(point, settings.diver.radius_m) for point in places.values())
    # A vent on top of somewhere that the diver must go would make the dive unfair.
    visited = np.array([places[id(place)] for place in (settings.pod, *settings.resources, *settings.air)])
    vents = [vent for vent in settings.vents if np.linalg.norm(visited - places[id(vent)], axis=1).min() > 10.0]
    settings = settings.model_copy(update={"vents": vents})
    return Stage(replace(scenario, settings=settings), level, lambda place: places[id(place)])
