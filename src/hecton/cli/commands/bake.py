from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import options, output
from hecton.cli.points import Margin, Voxel, parse_point


def command(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="A mesh, a .3dmap, or a PNG or RAW heightmap.")],
    voxel: Voxel = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    margin: Margin = None,
    size: Annotated[str | None, typer.Option("--size", metavar="W,H,L", help="A heightmap's size in metres.")] = None,
    origin: Annotated[str | None, typer.Option("--origin", metavar="X,Y,Z", help="A heightmap's low corner.")] = None,
    byte_order: Annotated[
        str | None, typer.Option("--byte-order", metavar="little|big", help="Of a RAW heightmap; little by default.")
    ] = None,
    tile: Annotated[
        float | None, typer.Option("--tile", metavar="METRES", help="Bake in tiles of this side, which a game streams.")
    ] = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Bake a mesh, a heightmap or a voxel map into a level file.

    Example: hecton bake wreck.glb --voxel 0.5 --out levels
    """
    size_m, corner = parse_point(size, "--size"), parse_point(origin, "--origin")
    from hecton.api.bake import bake

    with output.progress() as progress:
        level, file = bake(
            source,
            out or Path(),
            voxel_m=voxel,
            scale=scale,
            up=up,
            margin_m=margin,
            size_m=size_m,
            origin=corner,
            byte_order=byte_order,
            tile_m=tile,
            progress=progress,
        )
    features = asdict(level.features)
    if as_json:
        box = {"shape": level.shape, "voxel_m": level.voxel_m, "low": level.low, "high": level.high}
        output.print_json({"file": file, **box, "tile_m": level.tile_m, "tiles": level.tiles, **features})
        return
    low, high = (", ".join(f"{part:g}" for part in point) for point in (level.low, level.high))
    print(f"{file}: {' x '.join(map(str, level.shape))} voxels of {level.voxel_m:g} m, from ({low}) to ({high})")
    if level.tile_m:
        print(f"  {level.tiles[0]} x {level.tiles[1]} tiles of {level.tile_m:g} m in {file.with_suffix('.tiles')}")
    for kind, listed in features.items():
        if listed:
            print(f"  {kind}: " + ", ".join(f"{index} {feature['name']}" for index, feature in enumerate(listed)))
