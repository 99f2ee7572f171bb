"""The gate on lights. In the dark they are how a player finds a base, so they must survive every LOD."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets.arrays import Array, area_vectors, length, unit
from hecton.forge.gates.candidate import Candidate, Finding, at_least
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.rays import cast_rays
from hecton.models.images import to_linear

_LANDMARKS = ("module", "wreck")
_REACH = 0.08
"""Of the asset's diagonal: what glows within this distance is one light."""
_LEAST_LIGHT = 0.02
"""Of all that the asset sends out. Anything dimmer is an indicator."""
_KEPT = 0.3
_SPOTS = np.array([(u + 1, v + 1, 13 - u - v) for u in range(0, 13, 3) for v in range(0, 13 - u, 3)]) / 15
"""Places on a face, as the weights of its corners."""
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_CLEAR_M, _WALLS = 0.15, 4
"""A light is indoors if, from this far in front of it, this many of the six axes meet a surface."""


def _shining(candidate: Candidate, level: int) -> tuple[Array, Array]:
    """The middles of the glowing faces that look out to open water, and the light that each gives."""
    mesh, glow = candidate.levels[level], candidate.asset.maps["Emission"]
    x, y = np.moveaxis((candidate.uv(level)[:, None] * _SPOTS[..., None]).sum(axis=2) * len(glow), -1, 0).astype(int)
    light = to_linear(glow[np.clip(y, 0, len(glow) - 1), np.clip(x, 0, len(glow) - 1)].max(axis=-1) / 255).mean(axis=1)
    faces = np.flatnonzero(light)
    outward, places = unit(area_vectors(mesh.positions, mesh.faces[faces])), mesh.centres[faces]
    tree, light = build_bvh(mesh.positions, mesh.faces), light * mesh.areas

    def blocked(starts: Array, ways: Array) -> Array:
        hits = cast_rays(tree, np.repeat(starts, len(_AXES), axis=0), ways.reshape(-1, 3))[0]
        return np.asarray((hits.reshape(-1, len(_AXES)) >= 0).sum(axis=1))

    is_open = blocked(places + 1e-3 * outward, unit(outward[:, None] + 0.7 * _AXES)) <= (3 if level else 1)
    if level == 0:
        is_open &= blocked(places + _CLEAR_M * outward, np.tile(_AXES, (len(faces), 1))) < _WALLS
    return places[is_open], light[faces][is_open]


def lights(candidate: Candidate) -> Iterator[Finding]:
    if candidate.asset.asset_class not in _LANDMARKS or "Emission" not in candidate.asset.maps:
        return
    (places, light), *farther = (_shining(candidate, level) for level in range(len(candidate.levels)))
    reach, lamps, waiting = _REACH * candidate.diagonal_m, [], light.copy()
    while waiting.any():
        near = length(places - (middle := places[waiting.argmax()])) < reach
        lamps += [(middle, waiting[near].sum())] * bool(waiting[near].sum() >= _LEAST_LIGHT * light.sum())
        waiting[near] = 0
    for level, (far_places, far_light) in enumerate(farther if lamps else (), 1):
        kept = [far_light[length(far_places - middle) < 1.5 * reach].sum() / whole for middle, whole in lamps]
        fix = f"keep the light near {np.round(lamps[int(np.argmin(kept))][0], 2).tolist()}: raise its part's last_lod"
        yield replace(at_least("lights", min(kept), _KEPT, fix, f"LOD{level}"), warning=not candidate.from_recipe)
