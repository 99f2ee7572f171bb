from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from hecton.cli import dives, options, output
from hecton.cli.points import Voxel
from hecton.files import InputError

_SHOWN = ("returned", "died", "met_predator", "attacked", "catastrophic")


def _print_dives(summary: Mapping[str, Any]) -> None:
    print(f"{'':10}{''.join(f'{name:>14}' for name in (*_SHOWN, 'median min', 'violations')).replace('_', ' ')}")
    for name, bot in summary["bots"].items():
        shares = "".join(f"{bot['shares'][key]['value']:14.1%}" for key in _SHOWN)
        print(f"{name:10}{shares}{bot['means']['minutes']['median']:14.1f}{len(bot['violations']):14}")


def _print_hosts(summary: Mapping[str, Any], folder: Path) -> None:
    print(f"{summary['hosts']:,} games, {summary['hours']:,} hours, {summary['targets']:,} targets")
    print("  " + ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in summary["counts"].items()))
    print(f"  violations {summary['violations']:,}, in {len(summary['failures']):,} games")
    for small in summary["shrunk"]:
        print(f"    seed {small['seed']}, shrunk to {folder / small['capture']}: {dives.violation_line(small)}")


def command(
    scenario: dives.Scenario = None,
    count: Annotated[
        int | None, typer.Option("--dives", metavar="N", help="Dives for each bot; 100 by default.")
    ] = None,
    hosts: Annotated[
        int | None,
        typer.Option("--hosts", metavar="N", help="Check N generated games, in place of a scenario's dives."),
    ] = None,
    bots: Annotated[
        list[str] | None, typer.Option("--bot", metavar="B", help="Only this bot; may be repeated.")
    ] = None,
    minutes: dives.Minutes = None,
    level: dives.OtherLevel = None,
    voxel: Voxel = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    seed: options.Seed = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Run many dives, or many generated games, and report survival, pacing and fairness.

    Example: hecton sweep --dives 1000 --quality compact
    """
    of_dives: dict[str, object] = {
        "a scenario": scenario,
        "--dives": count,
        "--bot": bots or None,
        "--minutes": minutes,
    }
    of_dives |= {"--level": level, "--voxel": voxel, "--scale": scale, "--quality": quality}
    if hosts is not None and (given := [name for name, value in of_dives.items() if value is not None]):
        raise InputError(f"--hosts makes whole games of its own; leave out {given[0]}")
    with output.progress() as progress:
        from hecton.api.sweep import DEFAULT_DIVES, DEFAULT_OUT, sweep, sweep_hosts

        shared: dict[str, Any] = {"seed": seed, "jobs": jobs, "scheduler": scheduler, "progress": progress}
        if hosts is not None:
            result = sweep_hosts(hosts, out or DEFAULT_OUT, **shared)
        else:
            result = sweep(
                scenario,
                out or DEFAULT_OUT,
                dives=DEFAULT_DIVES if count is None else count,
                bots=bots or (),
                quality=quality,
                minutes=minutes,
                level=level,
                voxel_m=voxel,
                scale=scale,
                up=up,
                **shared,
            )
    if as_json:
        output.print_json(result.summary | {"report": result.report})
    else:
        _print_dives(result.summary) if hosts is None else _print_hosts(result.summary, result.report.parent)
        print(f"Report: {result.report}")
    if not result.fair:
        raise typer.Exit(output.FAILED)
