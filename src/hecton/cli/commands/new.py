from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import options, output, projects
from hecton.files import InputError, parse_quality


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")],
    godot: Annotated[bool, typer.Option("--godot", help="Also write the dive as a game, in DIR/godot.")] = False,
    quality: options.Quality = None,
    jobs: options.Jobs = None,
    verify: projects.Verify = False,
    as_json: options.Json = False,
) -> None:
    """Write a scenario, a kit and species to edit.

    Example: hecton new reef && hecton dive reef
    """
    from hecton.api.new import new

    if not godot and (quality or verify):
        raise InputError("--quality and --verify go with --godot")
    level, update = parse_quality(quality or "middle"), None
    with output.progress() as progress:
        verified = projects.verifier(verify, folder, progress)
        paths = new(folder)
        if godot:
            from hecton.api.starter import starter_game

            update = verified(
                starter_game(folder, folder / "godot", quality=level, jobs=jobs, progress=progress).project
            )
    if as_json:
        output.print_json({"files": paths} | projects.describe_update(update))
    else:
        print(*(f"Wrote {path}" for path in paths), sep="\n")
        projects.print_update(update)
        print(
            f'Play it: godot --path "{folder / "godot"}"' if godot else f'Edit them, then run: hecton dive "{folder}"'
        )
    if projects.failed(update):
        raise typer.Exit(output.FAILED)
