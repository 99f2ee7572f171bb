"""A creature's pose: clips blended by its effort, in time with its tail, and bent along its spine."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hecton.ai.cognition.species import Swim
from hecton.assets.arrays import Array
from hecton.play.models import Motion

GAITS = {"idle": 0.03, "swim": 0.25, "swim_fast": 0.55, "flee": 0.9}
"""The effort at which each clip plays alone."""
SUPPLENESS = {Swim.CRUISER: 0.85, Swim.HOVERER: 0.5, Swim.EEL: 1.0, Swim.RAY: 0.25}
"""The share of its spine's bend that a body shows."""
_BACK = np.array([0.0, 0.0, -1.0])


def stroke(motions: Mapping[str, Motion], effort: float, phase: float) -> Array:
    clips = [clip for clip in GAITS if clip in motions]
    place = float(np.interp(effort, [GAITS[clip] for clip in clips], range(len(clips))))
    first, second = (motions[clips[min(int(place) + step, len(clips) - 1)]].at(phase) for step in (0, 1))
    return np.asarray(first + (second - first) * np.float32(place % 1))


def _turning_to(ways: Array) -> Array:
    """The least rotations (n, 3, 3) that take -Z to each way."""
    x, y, z = ways.T
    k = 1 / np.maximum(1 - z, 1e-6)
    rows = [[1 - k * x * x, -k * x * y, -x], [-k * x * y, 1 - k * y * y, -y], [x, y, -z]]
    return np.transpose(np.array(rows), (2, 0, 1))


def bent(pose: Array, rests_z: Array, head_z: float, spine: Array, creature: Mapping[str, Any], scale: float) -> Array:
    """`spine` is in the model's axes. Each bone goes to the part of it that is as far behind the head as it rests."""
    links = np.diff(spine, axis=0)
    ways = (
        _BACK + (links / np.linalg.norm(links, axis=1, keepdims=True).clip(1e-4) - _BACK) * SUPPLENESS[creature["swim"]]
    )
    link_m = (creature["length_m"] - creature["radius_m"]) / len(links) / scale
    ways = np.vstack([_BACK, ways, ways[-1]])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True).clip(1e-4)
    behind_m, knots_m = np.maximum(0, head_z - rests_z), link_m * np.array([*range(len(spine)), 10 * len(spine)])
    joints = np.vstack([np.zeros(3), np.cumsum(ways[1:] * np.diff(knots_m)[:, None], axis=0)])
    middles_m = np.concatenate([[0], knots_m[:-1] + link_m / 2])
    places = np.stack([np.interp(behind_m, knots_m, part) for part in joints.T], 1)
    along = np.stack([np.interp(behind_m, middles_m, part) for part in ways.T], 1)
    turns = _turning_to(along / np.linalg.norm(along, axis=1, keepdims=True).clip(1e-4))
    carried = pose.copy()
    carried[1:] = turns @ pose[1:]
    carried[1:, :, 3] += places - _BACK * head_z - turns[:, :, 2] * (head_z - behind_m)[:, None]
    return carried
