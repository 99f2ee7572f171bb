"""The search: CMA-ES (Hansen, 2016) proposes settings, and ranks them by a model of all dives so far.

Each proposal gets only a few dives. Where the model expects the goals to hold, the settings are screened on more,
and then confirmed on seeds that chose nothing. All of it follows from the seed, so a resumed run takes the same steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from cmaes import CMA

from hecton.tuning.diving import Diver, Sample, Values
from hecton.tuning.goals import Goal, Knob
from hecton.tuning.model import Model, Points

TRY_DIVES, SCREEN_SHARE = 6, 4
"""For each bot: a proposal's dives, and what a screening's are a share of the confirmation's."""
_FIRST_STEP = 0.3
_CHANGE_COST = 0.02
"""Of two settings that meet the goals alike, the one nearer to the designer's own is taken."""
_RULED_OUT, _SHUNNED = 1e3, 0.05
"""What an unfair proposal scores, and so does any as near to it as this."""
_PATIENCE = 5
"""It gives up after this many rounds in which it came no nearer."""


@dataclass
class Search:
    goals: Sequence[Goal]
    knobs: Sequence[Knob]
    diver: Diver
    next_seed: int
    confirming: int
    """Dives for each bot."""
    tried: list[tuple[Points, Sample]] = field(default_factory=list)
    rounds: list[dict[str, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._start = np.array([knob.share(knob.present) for knob in self.knobs])
        self._random = np.random.default_rng(self.next_seed)

    def values(self, point: Points) -> Values:
        return {knob.setting: knob.value(share) for knob, share in zip(self.knobs, point.tolist(), strict=True)}

    def _measure(self, points: Sequence[Points], count: int, doing: str) -> list[Sample]:
        """No seed is used twice."""
        seeds = [range(self.next_seed + n * count, self.next_seed + (n + 1) * count) for n in range(len(points))]
        self.next_seed = seeds[-1].stop
        samples = self.diver.measure(list(zip(map(self.values, points), seeds, strict=True)), doing)
        self.tried += zip(points, samples, strict=True)
        return samples

    def model(self) -> Model | None:
        """None while the files have refused every proposal."""
        dived = [(point, sample) for point, sample in self.tried if sample.measured]
        points = np.array([point for point, _ in dived])
        return Model(self.goals, points, [sample for _, sample in dived], self.confirming) if dived else None

    def meets(self, sample: Sample) -> bool:
        return not sample.fault and all(map(Goal.holds, self.goals, map(fmean, sample.measured)))

    def _cost(self, model: Model, points: Points) -> Points:
        """How far the model puts each from the goals, and how near it is to what was unfair or refused."""
        apart = np.linalg.norm(points[:, None] - np.array([point for point, _ in self.tried]), axis=2)
        faults, weights = np.array([bool(sample.fault) for _, sample in self.tried]), 1 / (apart + _SHUNNED) ** 4
        risk = weights @ faults / weights.sum(axis=1) + _RULED_OUT * (apart[:, faults] < _SHUNNED).any(axis=1)
        return np.asarray(model.miss(points) + risk + _CHANGE_COST * np.linalg.norm(points - self._start, axis=1))

    def _best(self, model: Model) -> Points:
        """Near what has been tried, where the model knows most."""
        points = np.array([point for point, sample in self.tried if sample.measured])
        for step in (0.12, 0.05, 0.02):
            leaders = points[np.argsort(self._cost(model, points), kind="stable")[:8]].repeat(50, axis=0)
            points = np.concatenate([points, np.clip(leaders + self._random.normal(0, step, leaders.shape), 0, 1)])
        ranked = points[np.argsort(self._cost(model, points), kind="stable")]
        return np.asarray(next((one for one in ranked[:200] if not self.diver.refusal(self.values(one))), ranked[0]))

    def _round(self, optimiser: CMA, doing: str) -> Model | None:
        asked = [optimiser.ask() for _ in range(optimiser.population_size)]
        points = [point[: len(self.knobs)] for point in asked]
        self._measure(points, TRY_DIVES, doing)
        costs = self._cost(model, np.array(points)) if (model := self.model()) else np.zeros(len(points))
        optimiser.tell(list(zip(asked, costs.tolist(), strict=True)))
        return model

    def run(self, most_dives: int) -> tuple[Points, Sample]:
        """The settings that met the goals, or else the nearest, with their confirmation."""
        size = max(len(self.knobs), 2)  # the optimiser needs two dimensions, so a lone knob gets an idle partner
        optimiser = CMA(
            np.resize(np.clip(self._start, 0.25, 0.75), size),
            _FIRST_STEP,
            np.array([(0.0, 1.0)] * size),
            seed=self.next_seed % 2**32,
            population_size=2 * size + 6,
        )
        best, misses = self._start, list[float]()
        while self.diver.dives < most_dives and (not misses or len(misses) - int(np.argmin(misses)) <= _PATIENCE):
            doing = f"round {len(misses) + 1}" + (f", {misses[-1]:.2f} from the goals" if misses else "")
            if (model := self._round(optimiser, doing)) is None:
                misses.append(_RULED_OUT)
                continue
            best = self._best(model)
            miss = float(model.distance(model.predict(best[None]))[0])
            self.rounds.append({"dives": self.diver.dives, "distance": round(miss, 4)})
            misses.append(round(miss, 2) or -len(misses) * 1e-9)  # while the model sees a way, it goes on
            if miss == 0 and self.meets(self._measure([best], self.confirming // SCREEN_SHARE, "screening")[0]):
                if self.meets(confirmed := self._measure([best], self.confirming, "confirming")[0]):
                    return best, confirmed
        return best, self._measure([best], self.confirming, "measuring the nearest")[0]
