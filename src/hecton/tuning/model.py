"""A smooth model of each goal's measure over the knobs, from every dive so far. A few dives say little alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator

from hecton.tuning.diving import Sample
from hecton.tuning.goals import Goal

Points = NDArray[np.float64]
"""(n, knobs), each from 0 to 1 across its knob's range."""
_CURVED_SHARE = 0.3
"""How much a measure is expected to vary beyond a plane, as a share of one dive's variance."""
_MARGIN = 2.0
"""The search aims this many of the confirmation's standard errors inside a goal, where there is room."""


class Model:
    """A Gaussian process with a linear trend, in which a mean of few dives is trusted little."""

    def __init__(self, goals: Sequence[Goal], points: Points, samples: Sequence[Sample], confirmed_by: int) -> None:
        means = np.array([np.mean(sample.measured, axis=1) for sample in samples])
        counts = np.array([len(sample.measured[0]) for sample in samples])
        spreads = np.concatenate([np.array(sample.measured) for sample in samples], axis=1).std(axis=1)
        self._spreads = np.maximum(spreads, 0.05 * np.maximum(np.abs(means).mean(axis=0), 1))
        reach = np.sqrt(points.shape[1]) / 2
        degree = int(np.linalg.matrix_rank(points - points[0]) == points.shape[1])
        self.predict = RBFInterpolator(
            points, means, smoothing=1 / (counts * _CURVED_SHARE), kernel="gaussian", epsilon=1 / reach, degree=degree
        )
        lows, highs = np.array([(goal.low, goal.high) for goal in goals]).T
        margins = np.minimum(_MARGIN * self._spreads / np.sqrt(confirmed_by), 0.45 * (highs - lows))
        self._ends, self._aims = (lows, highs), (lows + margins, highs - margins)

    def distance(self, values: Points, is_aimed: bool = False) -> Points:
        """How far each row of measures lies outside the goals, in one dive's standard deviations."""
        beyond = values - np.clip(values, *(self._aims if is_aimed else self._ends))
        return np.asarray(np.linalg.norm(beyond / self._spreads, axis=-1))

    def miss(self, points: Points) -> Points:
        return self.distance(self.predict(points), is_aimed=True)

    def effects(self, point: Points) -> tuple[Points, Points]:
        """Each knob's change to each measure, from its lowest to its highest; and its share of all those changes."""
        ends = [np.where(np.eye(len(point)), end, point) for end in (0.0, 1.0)]
        changes = self.predict(ends[1]) - self.predict(ends[0])
        weights = np.square(changes / self._spreads).sum(axis=1)
        return changes, weights / max(weights.sum(), 1e-12)
