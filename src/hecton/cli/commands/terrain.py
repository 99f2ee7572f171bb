from dataclasses import asdict
from typing import Annotated

import typer

from hecton.cli import dives, options, output
from hecton.files import InputError


def _corners(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [*map(float, text.strip("()[] ").replace(",", " ").split())]
    except ValueError:
        raise InputError(f"--area is '{text}', and four numbers are needed, as in -200,-100,200,100") from None


def command(
    scenario: dives.Scenario = None,
    area: Annotated[
        str | None, typer.Option("--area", metavar="X0,Z0,X1,Z1", help="Forge only the tiles in this rectangle.")
    ] = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Forge a scenario's ground as tiles, with LODs, collision, dressing, a manifest and a map.

    Example: hecton terrain long_shelf --area -256,-256,256,256
    """
    corners = _corners(area)
    with output.progress() as progress:
        from hecton.api.terrain import terrain

        result = terrain(
            scenario, out, area=corners, quality=quality, jobs=jobs, scheduler=scheduler, progress=progress
        )
    if as_json:
        output.print_json(asdict(result))
    else:
        forged = sum(name.startswith("tile") for name in result.built)
        print(f"{result.tiles:,} tiles, of which {forged:,} were forged now")
        print(f"Manifest: {result.manifest}\nMap: {result.map}")
        for name, failures in result.failed.items():
            print(f"FAILED {name}: {failures[0]}")
        for conflict in result.conflicts:
            print(f"{conflict.path}: {conflict.reason}")
    if result.failed or any(conflict.blocks for conflict in result.conflicts):
        raise typer.Exit(output.FAILED)
