"""Many dives, and what they show together about survival, pacing and fairness."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from scipy import stats

from hecton.ai.intent_table import Intent
from hecton.ai.vocabulary import Pace
from hecton.dive.session import Dive
from hecton.dive.summary import dive_summary

CONFIDENCE = 0.95
SEEDS_LISTED = 20


@dataclass(frozen=True)
class Batch:
    saved: bytes
    """The save of a dive that has not begun."""
    bot: str
    seeds: range
    last_tick: int


@lru_cache(maxsize=1)
def _template(saved: bytes) -> Dive:
    return Dive.from_bytes(saved, "the sweep's first state")


def run_batch(batch: Batch, _threads: int = 1) -> list[dict[str, Any]]:
    """The summary of each dive. This is what a worker runs."""
    summaries = []
    for seed in batch.seeds:
        dive = _template(batch.saved).variant(batch.bot, seed)
        dive.run(batch.last_tick)
        summaries.append(dive_summary(dive, hashed=False))
    return summaries


def _share(hits: Sequence[bool]) -> dict[str, float]:
    """A proportion with its Wilson interval."""
    interval = stats.binomtest(sum(hits), len(hits)).proportion_ci(CONFIDENCE, "wilson")
    return {
        "value": round(sum(hits) / len(hits), 4),
        "low": round(float(interval.low), 4),
        "high": round(float(interval.high), 4),
    }


def _mean(values: Sequence[float]) -> dict[str, float]:
    """A mean with its Student interval, and the median."""
    mean, count = statistics.fmean(values), len(values)
    reach = (
        float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1)) * statistics.stdev(values) / count**0.5
        if count > 1
        else 0.0
    )
    figures = {"value": mean, "low": mean - reach, "high": mean + reach, "median": statistics.median(values)}
    return {key: round(figure, 3) for key, figure in figures.items()}


def bot_figures(dives: Sequence[dict[str, Any]]) -> dict[str, Any]:
    died = [dive["seed"] for dive in dives if dive["outcome"] == "died"]
    return {
        "dives": len(dives),
        "shares": {
            "returned": _share([dive["outcome"] == "returned" for dive in dives]),
            "completed": _share([all(task["state"] == "done" for task in dive["objectives"]) for dive in dives]),
            "died": _share([dive["outcome"] == "died" for dive in dives]),
            "met_predator": _share([any(e["heard_s"] is not None for e in dive["encounters"]) for dive in dives]),
            "attacked": _share([dive["fairness"]["attacks"] > 0 for dive in dives]),
            "catastrophic": _share([dive["director"]["catastrophes"] > 0 for dive in dives]),
            "unfair": _share([bool(dive["fairness"]["violations"]) for dive in dives]),
        },
        "means": {
            "minutes": _mean([dive["sim_seconds"] / 60 for dive in dives]),
            "encounters": _mean([len(dive["encounters"]) for dive in dives]),
            "attacks": _mean([dive["fairness"]["attacks"] for dive in dives]),
            "spawns": _mean([dive["director"]["spawns"] for dive in dives]),
            **{
                f"{name}_s": _mean([dive["director"]["phase_seconds"][name] for dive in dives])
                for name in map(str.lower, Pace.__members__)
            },
        },
        "intent_seconds": {
            name: round(sum(dive["cognition"]["intent_seconds"][name] for dive in dives), 1)
            for name in map(str.lower, Intent.__members__)
        },
        "minutes": [round(dive["sim_seconds"] / 60, 2) for dive in dives],
        "died_seeds": died[:SEEDS_LISTED],
        "catastrophic_seeds": [dive["seed"] for dive in dives if dive["director"]["catastrophes"]][:SEEDS_LISTED],
        "violations": [{"seed": dive["seed"], **found} for dive in dives for found in dive["fairness"]["violations"]],
    }
