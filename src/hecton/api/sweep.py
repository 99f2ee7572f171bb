"""`hecton sweep`: many dives, or many generated games, and one report on their fairness and pacing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hecton.api.dive import COMPILING, last_tick
from hecton.dive.session import Dive
from hecton.dive.styles import BOTS, require_bot
from hecton.dive.sweep import Batch, bot_figures, run_batch
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder
from hecton.files.workers import Lost, run_jobs
from hecton.report.dive_report import write_hosts_report, write_sweep_report
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble
from hecton.trials.games import described
from hecton.trials.generating import generate
from hecton.trials.playing import Trial, play_game, try_seeds
from hecton.trials.shrinking import shrink

__all__ = ["SweepResult", "sweep", "sweep_hosts"]

DEFAULT_OUT = Path("out/sweep")
DEFAULT_DIVES = 100
MOST_DIVES = 1_000_000
BATCH = 25
MOST_SHRUNK = 5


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
    dives: int = DEFAULT_DIVES,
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


def _smallest_failures(failed: Sequence[Trial], progress: Progress) -> Iterator[tuple[dict[str, Any], bytes]]:
    """For each rule that was broken, the first game that broke it, shrunk; and its capture."""
    seeds = {found.rule: trial.seed for trial in reversed(failed) for found in trial.violations}
    for rule, seed in sorted(seeds.items())[:MOST_SHRUNK]:
        progress(f"shrinking game {seed}, which broke {rule}")
        game, found = shrink(generate(seed), rule)
        told = {"seed": seed, **asdict(found), "capture": f"{rule}.hcap", "game": described(game)}
        yield told, play_game(game)[1].capture()


def sweep_hosts(
    hosts: int,
    out: Path | str = DEFAULT_OUT,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> SweepResult:
    """Generate that many whole games, from seeds that count up from `seed`, and check each. A failure is shrunk."""
    out, first = Path(out), 1 if seed is None else seed
    if not 1 <= hosts <= MOST_DIVES or not 0 <= first <= 2**63 - hosts:
        raise InputError(
            f"--hosts is {hosts}, and must be from 1 to {MOST_DIVES:,}, with every seed from 0 to 2^63 - 1"
        )
    prepare_folder(out, ("sweep.html", "sweep.json"))
    progress(COMPILING)
    trials = try_seeds(range(first, first + 1))  # compiled here, rather than once in each worker
    batches = [range(start, min(start + BATCH, first + hosts)) for start in range(first + 1, first + hosts, BATCH)]
    for batch, found in run_jobs(try_seeds, batches, jobs, scheduler, progress):
        if isinstance(found, Lost):
            raise InputError(f"the games from seed {batch[0]} were lost: {found.reason}")
        trials += found
        progress(f"played {len(trials)} of {hosts}")
    failed = sorted((trial for trial in trials if trial.violations), key=lambda trial: trial.seed)
    shrunk = list(_smallest_failures(failed, progress))
    summary = {
        "hosts": hosts,
        "seed": first,
        "hours": round(math.fsum(trial.seconds for trial in trials) / 3600, 2),
        "targets": sum(trial.targets for trial in trials),
        "counts": {name: sum(trial.counts[name] for trial in trials) for name in trials[0].counts},
        "violations": sum(len(trial.violations) for trial in failed),
        "failures": [{"seed": trial.seed, **asdict(trial.violations[0])} for trial in failed],
        "shrunk": [told for told, _ in shrunk],
        "replay": "hecton sweep --hosts 1 --seed SEED",
    }
    return SweepResult(summary, write_hosts_report(out, summary, {told["capture"]: file for told, file in shrunk}))
