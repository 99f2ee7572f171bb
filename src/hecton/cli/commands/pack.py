import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from hecton.cli import builds, options, output, projects


def _add_provenance(asset: dict[str, Any], manifest: dict[str, Any]) -> None:
    source = manifest["parameters"]
    asset |= {"class": manifest["class"], **{key: source[key] for key in ("source", "repairs", "open_edges")}}
    asset["warnings"] = [*source["warnings"], *asset["warnings"]]
    asset["notes"] = [f"class {manifest['class']}, because {source['class_reason']}"]
    because = source["baked_because"]
    asset["notes"] += [
        f"baked, because {because}; material: {source['material']}" if because else "kept its own materials"
    ]
    asset["notes"] += [f"repaired: {count:,} {what}" for what, count in source["repairs"].items()]
    asset["notes"] += [f"open, with {source['open_edges']:,} border edges"] * bool(source["open_edges"])


def command(
    meshes: Annotated[
        list[Path], typer.Argument(metavar="MESH...", help="GLB, glTF, FBX, OBJ, STL or PLY files, or folders.")
    ],
    asset_class: builds.AssetClass = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    material: Annotated[
        str | None, typer.Option(metavar="M", help="For faces with none: rock, metal, plant or skin.")
    ] = None,
    outside_textures: Annotated[
        bool, typer.Option("--outside-textures", help="Read files beyond the model's folder.")
    ] = False,
    bake: Annotated[bool, typer.Option("--bake", help="Bake its look onto a shared atlas page.")] = False,
    compress: Annotated[bool, typer.Option("--compress", help="Also write each LOD as a compressed GLB.")] = False,
    leave_out: Annotated[
        list[str] | None,
        typer.Option("--leave-out", metavar="WHAT", help="Pack a model without what it was refused for."),
    ] = None,
    quality: options.Quality = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    dump_dir: options.DumpDir = None,
    as_json: options.Json = False,
    into: projects.Into = None,
    dry_run: projects.DryRun = False,
    renames: projects.Renames = None,
) -> None:
    """Make a complete asset package from each of your own meshes.

    Example: hecton pack scans/boulder.ply --class rock_medium --up z
    """
    with output.progress() as progress:
        from hecton.api.forge import GALLERY
        from hecton.api.pack import pack

        result = pack(
            meshes,
            out,
            into=into,
            dry_run=dry_run,
            renames=projects.parse_renames(renames),
            asset_class=asset_class,
            scale=scale,
            up=up,
            material=material,
            outside_textures=outside_textures,
            bake=bake,
            compress=compress,
            leave_out=leave_out or (),
            quality=quality,
            jobs=jobs,
            dump_dir=dump_dir,
            progress=progress,
        )
    build = builds.describe_build(result.built, result.built.out / GALLERY) | projects.describe_update(result.project)
    for asset, made in zip(build["assets"], result.built.assets, strict=True):
        if made.package:
            _add_provenance(asset, made.package.manifest)
    if build["assets"] and as_json:
        output.print_json(
            build | {"refused": [{"file": file, "error": error} for file, error in result.refused.items()]}
        )
    elif build["assets"]:
        builds.print_build(build)
        projects.print_update(result.project)
    for error in result.refused.values():
        print(f"error: {error}", file=sys.stderr)
    if result.refused or result.built.failed or result.built.blocked or (result.project and result.project.blocked):
        raise typer.Exit(output.BAD_INPUT if result.refused else output.FAILED)
