from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import dives, options, output
from hecton.cli.points import Voxel


def command(
    scenario: dives.Scenario = None,
    bot: Annotated[
        str | None,
        typer.Option("--bot", metavar="B", help="cautious (the default), reckless, novice, skill=0.4 or FILE.py."),
    ] = None,
    minutes: dives.Minutes = None,
    level: dives.OtherLevel = None,
    voxel: Voxel = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    swarm: Annotated[
        str,
        typer.Option("--swarm", metavar="cpu|gpu|off", help="Where single fish are simulated. The dive is the same."),
    ] = "cpu",
    save: Annotated[Path | None, typer.Option("--save", metavar="F", help="Save the dive where it stops.")] = None,
    load: Annotated[Path | None, typer.Option("--load", metavar="F", help="Go on from a save.")] = None,
    seed: options.Seed = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    dump_dir: options.DumpDir = None,
    as_json: options.Json = False,
) -> None:
    """Run a dive, prove it fair, and write its report.

    Example: hecton dive --bot reckless --seed 7 --quality high
    """
    with output.progress() as progress:
        from hecton.api.dive import DEFAULT_OUT, dive

        result = dive(
            scenario,
            out or DEFAULT_OUT,
            bot=bot,
            seed=seed,
            quality=quality,
            minutes=minutes,
            level=level,
            voxel_m=voxel,
            scale=scale,
            up=up,
            swarm=swarm,
            save=save,
            load=load,
            jobs=jobs,
            dump_dir=dump_dir,
            progress=progress,
        )
    summary = result.summary
    ended = dives.clock(summary["sim_seconds"])
    if as_json:
        output.print_json(summary | {"report": result.report})
    else:
        done = sum(task["state"] == "done" for task in summary["objectives"])
        print(f"{summary['scenario']}: the {summary['bot']} diver {summary['outcome']} at {ended}")
        print(f"  objectives {done} of {len(summary['objectives'])}, health {summary['health']:.0%}")
        dives.print_fairness(summary)
        print(f"  seed {summary['seed']}, quality {summary['quality']}, state hash {summary['state_hash']}")
        print(f"  stepped in {summary['step_seconds']:.2f} s with {summary['allocations']} allocations")
        print(f"Report: {result.report}")
    if not result.fair:
        raise typer.Exit(output.FAILED)
