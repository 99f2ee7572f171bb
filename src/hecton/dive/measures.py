"""What can be measured of one dive, and what many such measures show."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from scipy import stats

from hecton.ai.vocabulary import Pace

CONFIDENCE = 0.95
Summary = Mapping[str, Any]


class Measure(NamedTuple):
    is_share: bool
    """It is true or false of one dive."""
    of: Callable[[Summary], float]


def _calms(dive: Summary) -> list[float]:
    """The seconds of each stretch with no encounter, from the first to the last."""
    calms, since = [], dive["fairness"]["judged_from_s"]
    for encounter in dive["encounters"]:
        calms.append(max(0.0, encounter["start_s"] - since))
        since = max(since, encounter["end_s"])
    return [*calms, max(0.0, dive["sim_seconds"] - since)]


def _seconds(dive: Summary) -> float:
    return float(dive["sim_seconds"] - dive["fairness"]["judged_from_s"])


def _phase(name: str) -> Measure:
    return Measure(False, lambda dive: dive["director"]["phase_seconds"][name])


MEASURES = {
    "returned": Measure(True, lambda dive: dive["outcome"] == "returned"),
    "completed": Measure(True, lambda dive: all(task["state"] == "done" for task in dive["objectives"])),
    "died": Measure(True, lambda dive: dive["outcome"] == "died"),
    "met_predator": Measure(True, lambda dive: any(e["heard_s"] is not None for e in dive["encounters"])),
    "attacked": Measure(True, lambda dive: dive["fairness"]["attacks"] > 0),
    "catastrophic": Measure(True, lambda dive: dive["director"]["catastrophes"] > 0),
    "unfair": Measure(True, lambda dive: bool(dive["fairness"]["violations"])),
    "minutes": Measure(False, lambda dive: dive["sim_seconds"] / 60),
    "encounters": Measure(False, lambda dive: len(dive["encounters"])),
    "attacks": Measure(False, lambda dive: dive["fairness"]["attacks"]),
    "bites": Measure(False, lambda dive: sum(encounter["bites"] for encounter in dive["encounters"])),
    "spawns": Measure(False, lambda dive: dive["director"]["spawns"]),
    "quiet": Measure(False, lambda dive: sum(_calms(dive)) / max(_seconds(dive), 1e-9)),
    "longest_quiet_s": Measure(False, lambda dive: max(_calms(dive))),
    "first_threat_s": Measure(False, lambda dive: _calms(dive)[0]),
    **{f"{name}_s": _phase(name) for name in map(str.lower, Pace.__members__)},
}


def _figure(digits: int, **values: float) -> dict[str, float]:
    return {key: round(float(value), digits) for key, value in values.items()}


def _reach(values: Sequence[float]) -> float:
    """Half of the Student interval of their mean."""
    if (count := len(values)) < 2:
        return 0.0
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1)) * statistics.stdev(values) / math.sqrt(count)


def estimate(measure: str, values: Sequence[float]) -> dict[str, float]:
    """A share with its Wilson interval, or a mean with its Student interval and the median."""
    mean = statistics.fmean(values)
    if MEASURES[measure].is_share:
        interval = stats.binomtest(round(sum(values)), len(values)).proportion_ci(CONFIDENCE, "wilson")
        return _figure(4, value=mean, low=interval.low, high=interval.high)
    return _figure(
        3, value=mean, low=mean - _reach(values), high=mean + _reach(values), median=statistics.median(values)
    )


def difference(measure: str, ours: Sequence[float], theirs: Sequence[float]) -> dict[str, float]:
    """Ours less theirs, seed by seed. A share has Bonett and Price's (2012) interval, which holds for rare changes."""
    changes = [float(one) - float(other) for one, other in zip(ours, theirs, strict=True)]
    mean = statistics.fmean(changes)
    if not MEASURES[measure].is_share:
        return _figure(3, value=mean, low=mean - _reach(changes), high=mean + _reach(changes))
    up, down = ((changes.count(way) + 1) / (len(changes) + 2) for way in (1, -1))
    reach = stats.norm.ppf((1 + CONFIDENCE) / 2) * math.sqrt((up + down - (up - down) ** 2) / (len(changes) + 2))
    return _figure(4, value=mean, low=max(up - down - reach, -1), high=min(up - down + reach, 1))
