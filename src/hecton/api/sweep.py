"""`hecton sweep`: many dives, and one report on their fairness and pacing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hecton.api.dive import COMPILING, last_tick
from hecton.dive.session import Dive
from hecton.dive.styles import BOTS, require_bot
from hecton.dive.sweep import Batch, bot_figures, run_batch
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder
from hecton.files.workers import Lost, run_jobs
from hecton.report.dive_report import write_sweep_report
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble

__all__ = ["SweepResult", "sweep"]

DEFAULT_OUT = Path("out/sweep")
MOST_DIVES = 1_000_000
BATCH = 25


@dataclass(frozen=True)
class SweepResult:
    summary: dict[str, Any]
    """What `sweep.json` holds."""
    report: Path

    @property
    def fair(self) -> bool:
        return not self.summary["violations"]


def sweep(
    scenario: Path | str | None = None,
    out: Path | str = DEFAULT_OUT,
    *,
    dives: int = 100,
    bots: Sequence[str] = (),
    seed: int | None = None,
    quality: float | str | None = None,
    minutes: float | None = None,
    level: Path | str | None = None,
    voxel_m: float | None = None,
    scale: float | None = None,
    up: str = "y",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> SweepResult:
    """Run `dives` seeds, counting up from `seed`, with each of `bots`, or with every bot."""
    out, end, chosen_quality = Path(out), last_tick(minutes), parse_quality("middle" if quality is None else quality)
    players = list(dict.fromkeys(map(require_bot, bots or BOTS)))
    loaded = load_scenario(scenario)
    first = loaded.settings.seed if seed is None else seed
    if not 1 <= dives <= MOST_DIVES or first + dives > 2**63:
        raise InputError(f"--dives is {dives}, and must be from 1 to {MOST_DIVES:,}, with every seed under 2^63")
    prepare_folder(out, ("sweep.html", "sweep.json"))
    stage = assemble(
        loaded, None if level is None else Path(level), voxel_m, scale=scale, up=up, jobs=jobs, progress=progress
    )
    saved = Dive.start(stage, players[0], first, chosen_quality).to_bytes()
    progress(COMPILING)
    run_batch(Batch(saved, players[0], range(first, first + 1), 1))  # once here, rather than once in each worker

    seeds = range(first, first + dives)
    batches = [
        Batch(saved, bot, seeds[start : start + BATCH], end) for bot in players for start in range(0, dives, BATCH)
    ]
    summaries: dict[str, list[dict[str, Any]]] = {bot: [] for bot in players}
    for batch, found in run_jobs(run_batch, batches, jobs, scheduler, progress):
        if isinstance(found, Lost):
            raise InputError(f"the {batch.bot} dives from seed {batch.seeds[0]} were lost: {found.reason}")
        summaries[batch.bot] += found
        progress(f"dived {sum(map(len, summaries.values()))} of {dives * len(players)}")
    figures = {bot: bot_figures(sorted(found, key=lambda dive: dive["seed"])) for bot, found in summaries.items()}
    given = [f'"{scenario}"'] * (scenario is not None) + [f'--level "{level}"'] * (level is not None)
    given += [f"--{name} {value:g}" for name, value in (("voxel", voxel_m), ("scale", scale)) if value]
    given += [f"--up {up}"] * (up != "y")
    summary = {
        "scenario": loaded.settings.name,
        "dives": dives,
        "seed": first,
        "quality": chosen_quality,
        "violations": sum(len(bot["violations"]) for bot in figures.values()),
        "replay": " ".join(["hecton dive", *given, f"--quality {chosen_quality:g} --bot BOT --seed SEED"]),
        "bots": figures,
    }
    return SweepResult(summary, write_sweep_report(out, summary))
