"""`hecton dive`: build what is stale, run the dive, and write its report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hecton.ai.navigation import Level
from hecton.ai.state import WORLD
from hecton.ai.vocabulary import TICK_HZ
from hecton.data.saves import check_save_path
from hecton.dive.happenings import dive_lines
from hecton.dive.players import find_player
from hecton.dive.session import Dive
from hecton.dive.shoals import fish_backend
from hecton.dive.state import OBJECTIVES, STATIONS, VENTS, Outcome, Task
from hecton.dive.styles import OWN_SUFFIX
from hecton.dive.summary import dive_summary
from hecton.dive.warming import tick_compiling
from hecton.files import InputError, Progress, parse_quality, silent
from hecton.files.ledger import prepare_folder
from hecton.files.transaction import require_writable
from hecton.report.dive_report import CAPTURE, write_dive_report
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble

__all__ = ["DiveResult", "dive"]

DEFAULT_OUT = Path("out/dive")
LONGEST_MINUTES = 24 * 60
DEFAULT_MINUTES = 60
PROGRESS_TICKS = 5 * 60 * TICK_HZ
COMPILING = "loading the compiled tick (the first run compiles it, in about a minute)"


@dataclass(frozen=True)
class DiveResult:
    summary: dict[str, Any]
    """What `summary.json` holds."""
    report: Path

    @property
    def fair(self) -> bool:
        return not self.summary["fairness"]["violations"]


def last_tick(minutes: float | None) -> int:
    if minutes is not None and not 0 < minutes <= LONGEST_MINUTES:
        raise InputError(f"--minutes is {minutes:g}, and must be above 0 and at most {LONGEST_MINUTES}")
    return max(1, round((minutes or DEFAULT_MINUTES) * 60 * TICK_HZ))


def _resume(path: Path, scenario: Path | str | None, bot: str | None, seed: int | None, quality: float | None) -> Dive:
    """A save holds its level, unless that is in tiles. A scenario given with it supplies retuned species and pacing."""
    if scenario is not None and load_scenario(scenario).settings.level.tile_m:
        assemble(load_scenario(scenario))  # where the save finds its tiles
    run = Dive.load(path)
    world = run.arena.view(WORLD)[0]
    if seed is not None and seed != world["seed"]:
        raise InputError(f"{path}: was saved with seed {world['seed']}; leave out --seed")
    if bot:
        run.hand_to(bot)
    elif run.title.bot.casefold().endswith(OWN_SUFFIX):
        raise InputError(f"{path}: was played by {run.title.bot}; say who goes on with --bot")
    if quality is not None and abs(quality - world["quality"]) > 1e-6:
        run.world.set_quality(quality)
    if scenario is not None:
        run.retune(load_scenario(scenario))
    return run


def marks_of(run: Dive) -> list[dict[str, Any]]:
    stations, objectives, vents = (
        run.arena.view(b)[: run.arena.entry(b)["count"]] for b in (STATIONS, OBJECTIVES, VENTS)
    )
    named = [
        ("air" if number else "pod", station["position"])
        for number, station in enumerate(stations)
        if not station["sealed"]
    ]
    named += [
        (name, task["position"])
        for name, task in zip(run.title.objectives, objectives, strict=False)
        if task["task"] != Task.DOOR
    ]
    return [{"name": name, "position": place.tolist()} for name, place in [*named, *(("vent", vent) for vent in vents)]]


def report_dive(run: Dive, out: Path) -> DiveResult:
    """Check a dive's fairness, and write its capture, events, summary and report."""
    summary = dive_summary(run) | {
        "swarm": run.fish.summary(),
        "dumps": list(map(str, run.dumps)),
    }
    lines = dive_lines(run)
    report = write_dive_report(
        out, summary, lines, run.recording(), Level(run.arena, {}), marks_of(run), run.capture(), run.rerun()
    )
    return DiveResult(summary, report)


def _check_destinations(out: Path, save: Path | None, dumps: Path) -> None:
    reports = ("report.html", "summary.json", "events.jsonl", CAPTURE)
    prepare_folder(out, reports)
    require_writable(dumps / "any.hdump")
    if save is not None:
        check_save_path(save)
        if save.resolve() in {path.resolve() for path in (out, dumps, *(out / name for name in reports))}:
            raise InputError(f"--save {save}: is where the dive's report goes; choose another name")


def dive(
    scenario: Path | str | None = None,
    out: Path | str = DEFAULT_OUT,
    *,
    bot: str | None = None,
    seed: int | None = None,
    quality: float | str | None = None,
    minutes: float | None = None,
    level: Path | str | None = None,
    voxel_m: float | None = None,
    scale: float | None = None,
    up: str = "y",
    swarm: str = "cpu",
    save: Path | str | None = None,
    load: Path | str | None = None,
    jobs: int | None = None,
    dump_dir: Path | str | None = None,
    progress: Progress = silent,
) -> DiveResult:
    """Run a scenario, or the built-in First-20, until the diver returns or dies or the dive clock reads `minutes`."""
    out, end = Path(out), last_tick(minutes)
    chosen_quality = None if quality is None else parse_quality(quality)
    player = find_player(bot or "cautious")
    fish = fish_backend(swarm)
    loaded = load_scenario(scenario)
    dumps = Path(dump_dir or out / "blackbox")
    _check_destinations(out, None if save is None else Path(save), dumps)
    with tick_compiling(jobs) as wait_for_tick:
        if load is not None:
            progress(f"loading {Path(load).name}")
            run = _resume(Path(load), scenario, bot, seed, chosen_quality)
            if run.tick > end:
                saved = run.tick / TICK_HZ / 60
                raise InputError(
                    f"{load}: was saved at minute {saved:g} of the dive; give --minutes a later one to stop at"
                )
        else:
            stage = assemble(
                loaded,
                None if level is None else Path(level),
                voxel_m,
                scale=scale,
                up=up,
                jobs=jobs,
                progress=progress,
            )
            progress("charting the route")
            start_quality = parse_quality("middle") if chosen_quality is None else chosen_quality
            run = Dive.start(stage, bot or "cautious", loaded.settings.seed if seed is None else seed, start_quality)
        run.show_fish(fish)
        run.dump_dir = dumps
        progress(COMPILING)
        run.fish.warm_up()
        wait_for_tick()
    drive = player.driver(run)
    while run.tick < end and run.outcome == Outcome.STOPPED:
        drive(min(end, run.tick + PROGRESS_TICKS))
        progress(f"dived for {run.tick / TICK_HZ / 60:.1f} minutes")
    if save is not None:
        run.save(Path(save))
    progress("checking fairness and writing the report")
    return report_dive(run, out)
