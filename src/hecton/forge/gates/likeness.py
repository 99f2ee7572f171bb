"""The gate on a packed model's likeness to its source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.gates.candidate import Candidate, Finding, at_most

VISIBLE = 20
"""In 255ths of any channel."""
MOST_UNLIKE = 0.02
"""The share of a model's pixels that may differ visibly."""


def _beyond(picture: Array, other: Array) -> Array:
    """How far each pixel is from any of the other's within one of it, so that a shifted edge does not count."""
    padded, (height, width) = np.pad(other, [(1, 1), (1, 1), (0, 0)], "edge"), other.shape[:2]
    near = np.array([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)])
    values = picture.astype(np.int16)
    return np.asarray(np.maximum(values - near.max(axis=0), near.min(axis=0) - values).max(axis=2))


def unlike_pixels(first: Array, second: Array) -> Array:
    """A mask of where two uint8 pictures differ visibly."""
    return np.asarray(np.maximum(_beyond(first, second), _beyond(second, first)) > VISIBLE)


@dataclass(frozen=True)
class Comparison:
    """Two pictures from one camera."""

    moment: str
    """`at rest`, or a clip's name."""
    source: Array
    packed: Array
    covered: int
    """The pixels that show either."""

    @property
    def unlike(self) -> int:
        return int(unlike_pixels(self.source, self.packed).sum())


def likeness(candidate: Candidate) -> Iterator[Finding]:
    """The worst view of each moment, against the view that shows the most."""
    comparisons: Sequence[Comparison] = candidate.comparisons
    fix = "the proof sheet shows where; a class with a higher ceiling keeps more, and so do LODs of your own"
    for moment in dict.fromkeys(one.moment for one in comparisons):
        views = [one for one in comparisons if one.moment == moment]
        share = max(one.unlike for one in views) / max(1, *(one.covered for one in views))
        yield at_most("likeness", share, MOST_UNLIKE, fix, moment)
