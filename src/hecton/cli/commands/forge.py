"""`hecton forge`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hecton.cli import builds, options, output, projects
from hecton.files import InputError

if TYPE_CHECKING:
    from hecton.forge import Kit

_PREVIEW = "Previewing a recipe"


def command(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KIT | RECIPE...]", help="A kit's TOML file, or recipes by name or Python file."),
    ] = None,
    show_list: Annotated[bool, typer.Option("--list", help="List the recipes and their parameters.")] = False,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a recipe's parameter.")
    ] = None,
    textures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of images for recipes to paint with.")
    ] = None,
    seed: options.Seed = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    dump_dir: options.DumpDir = None,
    as_json: options.Json = False,
    into: projects.Into = None,
    dry_run: projects.DryRun = False,
    renames: projects.Renames = None,
    preview: Annotated[
        Path | None,
        typer.Option(metavar="PNG", help="Write one large picture and no package.", rich_help_panel=_PREVIEW),
    ] = None,
    view: Annotated[
        str | None, typer.Option(metavar="AZIMUTH,ELEVATION,ZOOM", help="The camera.", rich_help_panel=_PREVIEW)
    ] = None,
    pose: Annotated[
        str | None, typer.Option(metavar="CLIP:TIME", help="A clip or hinge, at 0 to 1.", rich_help_panel=_PREVIEW)
    ] = None,
    lod: Annotated[int, typer.Option(min=0, max=2, metavar="N", help="The LOD to show.", rich_help_panel=_PREVIEW)] = 0,
) -> None:
    """Forge validated asset packages for Unity, Godot and glTF. With no argument, the First-20 kit.

    Example: hecton forge strata_boulder --seed 7 --set size=2.5 --out rocks
    """
    from hecton.api import forge as api

    if show_list:
        _print_recipes(api.list_recipes(), as_json)
        return
    parameters = api.parse_settings(settings or ())
    if preview is not None:
        if into or dry_run or renames:
            raise InputError("--preview writes no package, so leave out --into, --dry-run and --rename")
        _preview(api.choose_kit(targets or (), seed, quality, parameters, textures), preview, view, pose, lod, as_json)
        return
    if view or pose or lod:
        raise InputError("--view, --pose and --lod go with --preview")
    with output.progress() as progress:
        result = api.forge(
            targets or (),
            out,
            into=into,
            dry_run=dry_run,
            renames=projects.parse_renames(renames),
            seed=seed,
            quality=quality,
            parameters=parameters,
            textures=textures,
            jobs=jobs,
            scheduler=scheduler,
            dump_dir=dump_dir,
            progress=progress,
        )
    build = builds.describe_build(result, result.out / api.GALLERY) | projects.describe_update(result.project)
    if as_json:
        output.print_json(build)
    else:
        builds.print_build(build)
        projects.print_update(result.project)
    if result.failed or result.blocked or (result.project and result.project.blocked):
        raise typer.Exit(output.FAILED)


def _print_recipes(recipes: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        output.print_json({"recipes": recipes})
        return
    for recipe in recipes:
        print(f"{recipe['name']} ({recipe['family']}): {recipe['summary']}")
        for name, schema in recipe["parameters"].items():
            span = f"{schema['minimum']:g} to {schema['maximum']:g}" if {"minimum", "maximum"} <= schema.keys() else ""
            allowed = span or ", ".join(map(str, schema.get("enum", ())))
            meaning = " ".join(schema.get("description", "").split())
            print(f"    {name} = {schema.get('default')}{f' [{allowed}]' * bool(allowed)}  {meaning}")


def _preview(kit: "Kit", path: Path, view: str | None, pose: str | None, lod: int, as_json: bool) -> None:
    from hecton.files.ownership import require_own, write_own
    from hecton.forge import preview

    if len(kit.assets) != 1 or path.suffix.casefold() != ".png":
        raise InputError("--preview takes one recipe, and the name of a .png file to write")
    try:
        camera = [float(number) for number in view.split(",")] if view else []
    except ValueError:
        raise InputError(f"--view {view}: give up to three numbers, such as 35,20,1.5") from None
    require_own(path, "picture")
    shown = preview(kit.assets[0], kit.quality, textures=kit.textures, view=camera, pose=pose, lod=lod)
    write_own({path: shown.png}, "picture")
    if as_json:
        output.print_json({"picture": path} | {key: value for key, value in vars(shown).items() if key != "png"})
    else:
        print(f"{path}: triangles {shown.triangles}, {shown.texels_per_m:g} texels per metre")
        print(
            "  seconds: "
            + ", ".join(f"{stage} {time:.1f}" for stage, time in shown.stage_seconds.items() if time >= 0.05)
        )
        print("\n".join(f"  FAILED {failure}" for failure in shown.failures) or "  every gate passes")
    if shown.failures:
        raise typer.Exit(output.FAILED)
