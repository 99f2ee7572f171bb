"""`hecton sweep`: many dives, or many generated games, and one report on their fairness and pacing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hecton.ai.navigation import Level
from hecton.ai.state import WORLD
from hecton.ai.vocabulary import TICK_HZ
from hecton.api.dive import COMPILING, last_tick, marks_of
from hecton.dive.maps import level_maps
from hecton.dive.players import Player, find_player
from hecton.dive.replays import Playback, Replay
from hecton.dive.session import Dive
from hecton.dive.state import Outcome
from hecton.dive.styles import BOTS, PERSON
from hecton.dive.sweep import Batch, Result, bot_differences, bot_figures, run_batch, run_batches
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder
from hecton.files.workers import Lost, Workers, run_jobs
from hecton.report.dive_report import write_hosts_report, write_sweep_report
from hecton.scenario.description import Scenario, load_scenario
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
MOST_MAPPED = 500


@dataclass(frozen=True)
class SweepResult:
    summary: dict[str, Any]
    """What `sweep.json` holds."""
    report: Path

    @property
    def fair(self) -> bool:
        return not (self.summary["violations"] or self.summary.get("against", {}).get("violations"))


def _moment(start: Path, at_s: float | None) -> Dive:
    """A saved dive, or a moment of one that `hecton play` recorded."""
    if not start.is_dir():
        if at_s is not None:
            raise InputError(f"--at goes with a recording's folder; {start} is one moment already")
        dive = Dive.load(start)
    else:
        playback = Playback(Replay.read(start))
        dive, wanted = playback.dive, round(min(max(at_s or 0.0, 0.0), 1e9) * TICK_HZ)
        playback.run_to(wanted)
        if at_s is None or not (at_s >= 0 and dive.tick == wanted):
            raise InputError(
                f"{start}: give --at a second of this dive, which lasts {playback.finish().tick / TICK_HZ:g}"
            )
    if dive.outcome != Outcome.STOPPED:
        raise InputError(f"{start}: the dive is over at {dive.tick / TICK_HZ:g} s; start from an earlier moment")
    return dive


def _dived(
    workers: Workers, start: Dive, players: Sequence[Player], seeds: range, end: int, progress: Progress
) -> tuple[dict[str, list[Result]], dict[str, Any]]:
    """Each bot's dives in the order of their seeds, and the maps of the first `MOST_MAPPED` seeds."""
    saved, found = start.to_bytes(), dict[str, list[Result]]({player.name: [] for player in players})
    progress(COMPILING)
    run_batch(Batch(saved, players[0], seeds[:1], start.tick + 1))  # once here, rather than once in each worker
    batches = [
        Batch(saved, player, seeds[first : first + BATCH], end, first < MOST_MAPPED)
        for player in players
        for first in range(0, len(seeds), BATCH)
    ]
    for batch, results in run_batches(workers, batches):
        found[batch.player.name] += results
        progress(f"{start.title.scenario}: dived {sum(map(len, found.values()))} of {len(seeds) * len(players)}")
    found = {bot: sorted(results, key=lambda result: result.seed) for bot, results in found.items()}
    traces = [result.trace for results in found.values() for result in results if result.trace]
    return found, level_maps(Level(start.arena, {}), traces)


def sweep(
    scenario: Path | str | None = None,
    out: Path | str = DEFAULT_OUT,
    *,
    against: Path | str | None = None,
    start: Path | str | None = None,
    at_s: float | None = None,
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
    """Run `dives` seeds, counting up from `seed`, with each of `bots`, or with every built-in bot.

    `against` is a scenario to compare with, on the same seeds. `start` is a save, or with `at_s` a recording, from
    which every dive goes on; a scenario then gives only its species and pacing.
    """
    out, end, chosen_quality = Path(out), last_tick(minutes), parse_quality("middle" if quality is None else quality)
    players = list(dict.fromkeys(map(find_player, bots or BOTS)))
    sides = [(name, load_scenario(name)) for name in (scenario, *[against] * (against is not None))]
    first = sides[0][1].settings.seed if seed is None else seed
    if not 1 <= dives <= MOST_DIVES or first + dives > 2**63:
        raise InputError(f"--dives is {dives}, and must be from 1 to {MOST_DIVES:,}, with every seed under 2^63")
    if (start is None and at_s is not None) or (start is not None and (level or voxel_m or scale or quality)):
        raise InputError("--at goes with --from, which brings its own level and quality")
    prepare_folder(out, ("sweep.html", "sweep.json"))
    flags = [f'--level "{level}"'] * (level is not None) + [f"--up {up}"] * (up != "y")
    flags += [f"--{name} {value:g}" for name, value in (("voxel", voxel_m), ("scale", scale)) if value]
    flags = ["hecton dive", *flags, f"--quality {chosen_quality:g}"]
    if start is not None:
        flags = ["hecton sweep", f'--from "{start}"', *([] if at_s is None else [f"--at {at_s:g}"]), "--dives 1"]

    def begun(name: Path | str | None, loaded: Scenario) -> Dive:
        if start is None:
            place = None if level is None else Path(level)
            stage = assemble(loaded, place, voxel_m, scale=scale, up=up, jobs=jobs, progress=progress)
            return Dive.start(stage, PERSON, first, chosen_quality)
        if (dive := _moment(Path(start), at_s)).tick >= end:
            raise InputError(
                f"{start}: is at minute {dive.tick / TICK_HZ / 60:g}; give --minutes a later one to stop at"
            )
        if name is not None:
            dive.retune(loaded)
        return dive

    results, summaries = [], list[dict[str, Any]]()
    with Workers(jobs, scheduler, progress) as workers:
        for name, loaded in sides:
            found, maps = _dived(
                workers, dive := begun(name, loaded), players, range(first, first + dives), end, progress
            )
            figures = {bot: bot_figures(own) for bot, own in found.items()}
            results.append(found)
            summaries.append(
                {
                    "scenario": dive.title.scenario,
                    "source": None if name is None else str(name),
                    "dives": dives,
                    "seed": first,
                    "quality": round(float(dive.arena.view(WORLD)[0]["quality"]), 4),
                    "violations": sum(len(bot["violations"]) for bot in figures.values()),
                    "replay": " ".join(
                        [flags[0], *[f'"{name}"'] * (name is not None), *flags[1:], "--bot BOT --seed SEED"]
                    ),
                    "bots": figures,
                    "maps": maps | {"marks": marks_of(dive)},
                }
            )
    summary = summaries[0]
    if against is not None:
        differences = {bot: bot_differences(own, results[1][bot]) for bot, own in results[0].items()}
        summary |= {"against": summaries[1], "differences": differences}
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
