from collections.abc import Mapping
from typing import Annotated, Any

import typer

from hecton.cli import dives, options, output


def _print(summary: Mapping[str, Any]) -> None:
    verdict = "meets the goals" if summary["met"] else "does not meet the goals; this came nearest"
    print(f"{summary['scenario']} {verdict}, after {summary['dives']:,} dives")
    width = max(map(len, [*summary["settings"], *summary["confirmed"]]))
    for name, knob in summary["mattered"].items():
        now = summary["settings"][name]
        print(f"  {name:{width}}  {now:<8g} was {knob['was']:<8g} {knob['share']:4.0%} of the effect")
    print("On fresh seeds:")
    for name, goal in summary["confirmed"].items():
        wanted = "..".join("" if end is None else f"{end:g}" for end in goal["goal"])
        figure = f"{goal['value']:<8g} ({goal['low']:g} to {goal['high']:g})"
        print(f"  {name:{width}}  {figure}, wanted {wanted}{'' if goal['met'] else ': MISSED'}")
    if summary["violation"]:
        print(f"  UNFAIR: {summary['violation']}")
    if ruled_out := summary["ruled_out"]:
        print(f"Ruled out: {len(ruled_out)} of {summary['tried']} tries, the first for {ruled_out[0]['why']}")


def command(
    scenario: dives.Scenario = None,
    goals: Annotated[
        list[str] | None, typer.Option("--goal", metavar="BOT.MEASURE=LOW..HIGH", help="Either end may be left out.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option("--vary", metavar="SETTING=LOW..HIGH", help="Such as stalker.damage or director.difficulty."),
    ] = None,
    count: Annotated[int, typer.Option("--dives", metavar="N", help="Stop searching after about this many.")] = 6000,
    confirm: Annotated[int, typer.Option("--confirm", metavar="N", help="Fresh seeds for each bot, at the end.")] = 300,
    minutes: dives.Minutes = None,
    seed: options.Seed = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Search species and Director settings for those that meet your goals. Run it again to resume.

    Example: hecton tune --goal novice.died=0.05..0.15 --vary stalker.damage=0.1..0.5
    """
    with output.progress() as progress:
        from hecton.api.tune import DEFAULT_OUT, tune

        result = tune(
            scenario,
            out or DEFAULT_OUT,
            goals=goals or (),
            vary=vary or (),
            dives=count,
            confirm=confirm,
            seed=seed,
            quality=quality,
            minutes=minutes,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        output.print_json(result.summary | {"tuned": result.scenario, "report": result.report})
    else:
        _print(result.summary)
        print(f"Settings: {result.scenario}\nReport: {result.report}")
    if not result.met:
        raise typer.Exit(output.FAILED)
