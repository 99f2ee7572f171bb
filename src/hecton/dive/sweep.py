"""Many dives, and what they show together about survival, pacing and fairness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from hecton.ai.intent_table import Intent
from hecton.dive.maps import Trace, trace_of
from hecton.dive.measures import MEASURES, difference, estimate
from hecton.dive.players import Player
from hecton.dive.session import Dive
from hecton.dive.summary import dive_summary
from hecton.files import InputError
from hecton.files.workers import Lost, Workers

SEEDS_LISTED = 20


@dataclass(frozen=True)
class Batch:
    saved: bytes
    """The save that each dive starts from."""
    player: Player
    seeds: range
    last_tick: int
    is_traced: bool = False


class Result(NamedTuple):
    """One dive, in brief."""

    seed: int
    measures: dict[str, float]
    violations: list[dict[str, Any]]
    intent_seconds: dict[str, float]
    trace: Trace | None


@lru_cache(maxsize=1)
def _template(saved: bytes) -> Dive:
    return Dive.from_bytes(saved, "the sweep's first state")


def result_of(dive: Dive, is_traced: bool = False) -> Result:
    summary = dive_summary(dive, hashed=False)
    measures = {name: float(measure.of(summary)) for name, measure in MEASURES.items()}
    told = summary["fairness"]["violations"], summary["cognition"]["intent_seconds"]
    return Result(dive.seed, measures, *told, trace_of(dive, summary) if is_traced else None)


def run_batch(batch: Batch, _threads: int = 1) -> list[Result]:
    """This is what a worker runs."""
    results = []
    for seed in batch.seeds:
        dive = _template(batch.saved).variant(batch.player.name, seed)
        batch.player.driver(dive)(batch.last_tick)
        results.append(result_of(dive, batch.is_traced))
    return results


def run_batches(workers: Workers, batches: Sequence[Batch]) -> Iterator[tuple[Batch, list[Result]]]:
    """In the order in which they finish."""
    for batch, found in workers.run(run_batch, batches):
        if isinstance(found, Lost):
            raise InputError(f"the {batch.player.name} dives from seed {batch.seeds[0]} were lost: {found.reason}")
        yield batch, found


def _by_kind(figures: Mapping[str, Any]) -> dict[str, Any]:
    kinds = {"shares": True, "means": False}
    return {
        k: {n: one for n, one in figures.items() if MEASURES[n].is_share == is_share} for k, is_share in kinds.items()
    }


def _values(dives: Sequence[Result], measure: str) -> list[float]:
    return [dive.measures[measure] for dive in dives]


def bot_figures(dives: Sequence[Result]) -> dict[str, Any]:
    return {
        "dives": len(dives),
        **_by_kind({name: estimate(name, _values(dives, name)) for name in MEASURES}),
        "intent_seconds": {
            name: round(sum(dive.intent_seconds[name] for dive in dives), 1)
            for name in map(str.lower, Intent.__members__)
        },
        "minutes": [round(minutes, 2) for minutes in _values(dives, "minutes")],
        "died_seeds": [dive.seed for dive in dives if dive.measures["died"]][:SEEDS_LISTED],
        "catastrophic_seeds": [dive.seed for dive in dives if dive.measures["catastrophic"]][:SEEDS_LISTED],
        "violations": [{"seed": dive.seed, **found} for dive in dives for found in dive.violations],
    }


def bot_differences(ours: Sequence[Result], theirs: Sequence[Result]) -> dict[str, Any]:
    """For dives on the same seeds, in the same order."""
    return _by_kind({name: difference(name, _values(ours, name), _values(theirs, name)) for name in MEASURES})
