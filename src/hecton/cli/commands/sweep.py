from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from hecton.cli import dives, options, output
from hecton.cli.points import Voxel
from hecton.files import InputError

_SHOWN = ("returned", "completed", "died", "met_predator", "attacked", "catastrophic")


def _print_dives(summary: Mapping[str, Any]) -> None:
    width = max(10, *(len(name) + 1 for name in summary["bots"]))
    print(f"{'':{width}}{''.join(f'{name:>14}' for name in (*_SHOWN, 'median min', 'violations')).replace('_', ' ')}")
    for name, bot in summary["bots"].items():
        shares = "".join(f"{bot['shares'][key]['value']:14.1%}" for key in _SHOWN)
        print(f"{name:{width}}{shares}{bot['means']['minutes']['median']:14.1f}{len(bot['violations']):14}")
    if "against" in summary:
        print(f"Against {summary['against']['source']}, on the same seeds:")
        _print_dives(summary["against"])
        print("Differences whose 95% intervals leave out 0:")
        print("\n".join(_clear_differences(summary["differences"])) or "  none")


def _clear_differences(differences: Mapping[str, Any]) -> Iterator[str]:
    for name, bot in differences.items():
        for kind, form in (("shares", "+.1%"), ("means", "+.2f")):
            for key, one in bot[kind].items():
                if one["low"] > 0 or one["high"] < 0:
                    yield f"  {name}.{key} {one['value']:{form}} ({one['low']:{form}} to {one['high']:{form}})"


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
        list[str] | None, typer.Option("--bot", metavar="B", help="Only this bot, skill or FILE.py; may be repeated.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option("--against", metavar="SCENARIO", help="Compare with this, on the same seeds.")
    ] = None,
    start: Annotated[
        Path | None, typer.Option("--from", metavar="F", help="Go on from a dive's save, or a recording of play's.")
    ] = None,
    at_s: Annotated[float | None, typer.Option("--at", metavar="SECONDS", help="The recording's moment.")] = None,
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
    of_dives |= {"--against": against, "--from": start, "--at": at_s}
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
                against=against,
                start=start,
                at_s=at_s,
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
