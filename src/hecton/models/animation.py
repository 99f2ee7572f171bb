"""A file's animations, with their keys as they were saved."""

import re
from dataclasses import dataclass

import numpy as np

from hecton.models.transforms import Array, matrices

KEYS_PER_S = 30
MOST_KEYS = 18_001
_PLAYED_ONCE = {"attack", "bite", "death", "die", "hit", "hurt"}
AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


@dataclass
class Track:
    times: Array  # (k,), seconds
    values: Array  # (k, width); a cubic spline has the slope in, the value and the slope out for each key
    interpolation: str = "LINEAR"
    """As glTF names it."""

    def at(self, times: Array, rotation: bool = False) -> Array:
        keys, values = self.times, self.values
        before = np.clip(np.searchsorted(keys, times + 1e-6, "right") - 1, 0, len(keys) - 1)
        after = np.minimum(before + 1, len(keys) - 1)
        span = np.maximum(keys[after] - keys[before], 1e-9)[:, None]
        t = np.clip((times - keys[before])[:, None] / span, 0.0, 1.0) * (after > before)[:, None]
        if self.interpolation == "CUBICSPLINE":
            start, leaving = values[3 * before + 1], values[3 * before + 2]
            arriving, end = values[3 * after], values[3 * after + 1]
            slopes = span * t * (1 - t) * ((1 - t) * leaving - t * arriving)
            return np.asarray(start + t * t * (3 - 2 * t) * (end - start) + slopes)
        start, end = values[before], values[after]
        if rotation:  # the short way round, eased so that the turn is nearly even
            cosine = (start * end).sum(axis=1, keepdims=True)
            end, t = np.where(cosine < 0, -end, end), t + (1 - np.abs(cosine)) * 0.75 * t * (t - 0.5) * (t - 1)
        return np.asarray(start if self.interpolation == "STEP" else start + t * (end - start))


@dataclass
class Animation:
    name: str
    loop: bool
    moves: dict[int, dict[str, Track]]
    """For each node that it moves, the tracks of its translation, rotation or scale."""
    rests: dict[int, dict[str, Array]]
    """All three for each of those nodes, where no track says otherwise."""
    weights: dict[tuple[int, int], Track]
    """By the key of a morph target."""

    @property
    def keys(self) -> Array:
        """The times of all its keys."""
        tracks = [*self.weights.values(), *(track for parts in self.moves.values() for track in parts.values())]
        return np.unique(np.concatenate([track.times for track in tracks]))

    def local_at(self, node: int, times: Array) -> Array:
        """The matrices (times, 4, 4) of a node that it moves, in that node's parent."""
        keyed = {part: track.at(times, part == "rotation") for part, track in self.moves[node].items()}
        return matrices(**self.rests[node] | keyed)


def key_times(keys: Array) -> Array:
    """Evenly spaced times over a clip. They fall on its own keys if those are even too, which loses nothing."""
    own, steps = np.unique(keys), round(float(np.ptp(keys)) * KEYS_PER_S)
    if 1 < len(own) <= MOST_KEYS and np.ptp(gaps := np.diff(own)) < 0.01 * gaps.mean():
        steps = len(gaps) * max(1, round(steps / len(gaps)))
    return np.linspace(own[0], own[-1], int(np.clip(steps + 1, 2, MOST_KEYS)))


def repeats(name: str) -> bool:
    """Whether a clip loops, by its name. Blender's default export and FBX have nothing else to say so."""
    return _PLAYED_ONCE.isdisjoint(word.casefold() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))
