"""`hecton tune`: search species and Director settings for those that meet a designer's goals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hecton.api.dive import COMPILING, last_tick
from hecton.dive import tick as game
from hecton.dive.measures import estimate
from hecton.dive.sweep import Batch, run_batch
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.hashing import digest
from hecton.files.ledger import REPORTS_HOME, exclusively, prepare_folder, write_reports
from hecton.files.ownership import own_json
from hecton.files.workers import Workers
from hecton.kernel.sources import revision_of
from hecton.report.pages import page
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble
from hecton.tuning.diving import Diver, Sample
from hecton.tuning.goals import Goal, parse_knobs
from hecton.tuning.model import Points
from hecton.tuning.search import SCREEN_SHARE, Search
from hecton.tuning.writing import SCENARIO, SPECIES, tuned_files

__all__ = ["TuneResult", "tune"]

DEFAULT_OUT = Path("out/tune")
DEFAULT_DIVES, DEFAULT_CONFIRM = 6000, 300
MOST_DIVES = 1_000_000
_OUTPUTS = (SCENARIO, SPECIES, "tune.json", "tune.html")


@dataclass(frozen=True)
class TuneResult:
    summary: dict[str, Any]
    """What `tune.json` holds."""
    scenario: Path
    """The scenario with the settings that were found."""
    report: Path

    @property
    def met(self) -> bool:
        return bool(self.summary["met"])


def _confirmed(goal: Goal, values: list[float]) -> dict[str, Any]:
    figure, ends = estimate(goal.measure, values), (goal.low, goal.high)
    wanted = [None if math.isinf(end) else end for end in ends]
    return {**figure, "goal": wanted, "met": goal.holds(sum(values) / len(values)), "dives": len(values)}


def _findings(search: Search, best: Points, sample: Sample) -> dict[str, Any]:
    values, model, names = search.values(best), search.model(), [goal.name for goal in search.goals]
    if model is None or not sample.measured:
        raise InputError(f"no settings in these ranges can be loaded: {sample.fault}")
    changes, shares = model.effects(best)
    mattered: dict[str, dict[str, Any]] = {
        knob.name: {
            "share": round(float(share), 3),
            "was": knob.present,
            "range": [knob.low, knob.high],
            "changes": dict(zip(names, change.round(3).tolist(), strict=True)),
        }
        for knob, change, share in zip(search.knobs, changes, shares, strict=True)
    }
    return {
        "met": search.meets(sample),
        "settings": {knob.name: values[knob.setting] for knob in search.knobs},
        "confirmed": dict(zip(names, map(_confirmed, search.goals, sample.measured), strict=True)),
        "violation": sample.fault or None,
        "confirmed_from_seed": search.next_seed - search.confirming,
        "mattered": dict(sorted(mattered.items(), key=lambda item: -item[1]["share"])),
        "dives": search.diver.dives,
        "tried": len(search.tried),
        "ruled_out": [
            {"settings": {".".join(k): v for k, v in search.values(point).items()}, "why": one.fault}
            for point, one in search.tried
            if one.fault
        ],
        "rounds": search.rounds,
    }


def tune(
    scenario: Path | str | None = None,
    out: Path | str = DEFAULT_OUT,
    *,
    goals: Sequence[str],
    vary: Sequence[str],
    dives: int = DEFAULT_DIVES,
    confirm: int = DEFAULT_CONFIRM,
    seed: int | None = None,
    quality: float | str | None = None,
    minutes: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> TuneResult:
    """Search for about `dives` at most, and measure the result on `confirm` fresh seeds for each bot."""
    out, end, level = Path(out), last_tick(minutes), parse_quality("middle" if quality is None else quality)
    if not goals or not vary:
        raise InputError("give at least one --goal BOT.MEASURE=LOW..HIGH and one --vary SETTING=LOW..HIGH")
    loaded, wanted = load_scenario(scenario), list(map(Goal.parse, goals))
    knobs, first = parse_knobs(vary, loaded), loaded.settings.seed if seed is None else seed
    if twice := [goal.name for number, goal in enumerate(wanted) if goal.name in [g.name for g in wanted[:number]]]:
        raise InputError(f"--goal {twice[0]} is given twice; give it one range")
    if not (1 <= dives <= MOST_DIVES and SCREEN_SHARE <= confirm <= MOST_DIVES and first < 2**62):
        raise InputError(
            f"--dives must be from 1 and --confirm from {SCREEN_SHARE}, to {MOST_DIVES:,}, and the seed under 2^62"
        )
    if read := {(out / name).resolve() for name in _OUTPUTS} & {loaded.path.resolve(), loaded.species_file.resolve()}:
        raise InputError(f"--out {out}: would replace {min(read).name}, which is being tuned; choose another folder")
    prepare_folder(out, _OUTPUTS)
    stage = assemble(loaded, jobs=jobs, progress=progress)
    with exclusively(out / REPORTS_HOME / "tuning", out, progress), Workers(jobs, scheduler, progress) as workers:
        diver = Diver(stage, wanted, level, end, workers, progress)
        progress(COMPILING)
        run_batch(Batch(saved := diver.saved({}), wanted[0].player, range(1), 1))  # rather than once in each worker
        made_of = [saved, repr((revision_of(game), end, [goal.player for goal in wanted])).encode()]
        diver.keep_journal(journal := out / REPORTS_HOME / f"dives-{digest(b''.join(made_of))[:16]}.jsonl")
        search = Search(wanted, knobs, diver, first, confirm)
        best, sample = search.run(dives)
        summary = {"scenario": loaded.settings.name, "seed": first, "quality": level} | _findings(search, best, sample)
        reports = {"tune.json": own_json(summary), "tune.html": page("tune.html", tune=summary)}
        write_reports(out, tuned_files(loaded, search.values(best), out) | reports)
        for stale in set(journal.parent.glob("dives-*.jsonl")) - {journal}:
            stale.unlink()
    return TuneResult(summary, out / SCENARIO, out / "tune.html")
