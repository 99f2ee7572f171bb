from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import options, output


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")], as_json: options.Json = False
) -> None:
    """Write a scenario, a kit and species to edit.

    Example: hecton new reef && hecton dive reef
    """
    from hecton.api.new import new

    paths = new(folder)
    if as_json:
        output.print_json({"files": paths})
    else:
        print(*(f"Wrote {path}" for path in paths), f'Edit them, then run: hecton dive "{folder}"', sep="\n")
