import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import dives, options, output


def command(
    scenario: dives.Scenario = None,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="B", help="Watch a bot play: cautious, reckless or novice.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option("--replay", metavar="DIR", help="Watch a recorded dive, or the latest under DIR.")
    ] = None,
    shots: Annotated[
        Path | None, typer.Option("--shots", metavar="DIR", help="Open no window; draw stills and an animation.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="With --replay: draw nothing, and compare the hash.")] = False,
    size: Annotated[str, typer.Option("--size", metavar="WxH", help="Of the window, or the stills.")] = "1280x720",
    minutes: dives.Minutes = None,
    seed: options.Seed = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Swim the dive in a window, or draw it off screen.

    Example: hecton play --bot reckless --shots stills --quality high
    """
    with output.progress() as progress:
        from hecton.api.play import DEFAULT_OUT, parse_size, play

        result = play(
            scenario,
            out or DEFAULT_OUT,
            bot=bot,
            replay=replay,
            shots=shots,
            check=check,
            seed=seed,
            quality=quality,
            minutes=minutes,
            size=parse_size(size),
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        output.print_json(asdict(result))
    else:
        for warning in result.warnings:
            print(f"warning: {warning}", file=sys.stderr)
        ended = "The recording ends" if result.outcome == "unknown" else f"The diver {result.outcome}"
        print(f"{ended} at {dives.clock(result.sim_seconds)}, state hash {result.state_hash}")
        for line in result.ending[1:]:
            print(f"  {line}")
        for line in dives.replay_lines(result.replay, result.diverged_s):
            print(f"  {line}")
        for folder in result.recordings:
            print(f"Recorded: {folder}")
        if result.shots:
            print(f"Drew {len(result.shots)} pictures: {shots}")
    if result.replay == "not_deterministic":
        raise typer.Exit(output.FAILED)
