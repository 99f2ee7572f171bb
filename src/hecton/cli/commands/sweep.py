from typing import Annotated

import typer

from hecton.cli import dives, options, output
from hecton.cli.points import Voxel

_SHOWN = ("returned", "died", "met_predator", "attacked", "catastrophic")


def command(
    scenario: dives.Scenario = None,
    count: Annotated[int, typer.Option("--dives", metavar="N", help="Dives for each bot.")] = 100,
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
    """Run many dives, and report survival, pacing and fairness.

    Example: hecton sweep --dives 1000 --quality compact
    """
    with output.progress() as progress:
        from hecton.api.sweep import DEFAULT_OUT, sweep

        result = sweep(
            scenario,
            out or DEFAULT_OUT,
            dives=count,
            bots=bots or (),
            seed=seed,
            quality=quality,
            minutes=minutes,
            level=level,
            voxel_m=voxel,
            scale=scale,
            up=up,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        output.print_json(result.summary | {"report": result.report})
    else:
        print(f"{'':10}{''.join(f'{name:>14}' for name in (*_SHOWN, 'median min', 'violations')).replace('_', ' ')}")
        for name, bot in result.summary["bots"].items():
            shares = "".join(f"{bot['shares'][key]['value']:14.1%}" for key in _SHOWN)
            print(f"{name:10}{shares}{bot['means']['minutes']['median']:14.1f}{len(bot['violations']):14}")
        print(f"Report: {result.report}")
    if not result.fair:
        raise typer.Exit(output.FAILED)
