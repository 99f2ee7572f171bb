"""Options and printing that the commands about asset packages share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from hecton.forge import BuildResult

_CLASSES = "prop, module, wreck, flora, flora_cluster, fauna, rock_small, rock_medium or rock_large"
AssetClass = Annotated[str | None, typer.Option("--class", metavar="C", help=f"{_CLASSES}. By default, from its size.")]


def describe_build(result: "BuildResult", gallery: Path) -> dict[str, Any]:
    assets = [
        {key: value for key, value in vars(asset).items() if key != "package"}
        | {
            "manifest": asset.package and asset.package.manifest_path,
            "triangles": [lod["triangles"] for lod in asset.package.manifest["lods"]] if asset.package else [],
        }
        for asset in result.assets
    ]
    paths = {"out": result.out, "gallery": gallery, "unitypackage": result.unitypackage}
    return {
        **paths,
        "seconds": round(result.seconds, 3),
        "assets": assets,
        "conflicts": list(map(vars, result.conflicts)),
    }


def print_build(build: dict[str, Any]) -> None:
    assets = build["assets"]
    width = max(len(asset["id"]) for asset in assets)
    for asset in assets:
        counts = " / ".join(f"{count:,}" for count in asset["triangles"])
        outcome = f"{counts} triangles" if counts else asset["report"] or "waits for the edits below"
        print(f"{asset['status']:9} {asset['id']:{width}}  {outcome}")
        for line in (*asset.get("notes", ()), *asset["failures"], *(f"warning: {text}" for text in asset["warnings"])):
            print(f"    {line}")
    for conflict in build["conflicts"]:
        print(f"{'conflict':9} {conflict['path']} {conflict['reason']}")
    print(
        f"{sum(bool(asset['manifest']) for asset in assets)} of {len(assets)} assets ready in {build['seconds']:.1f} s"
    )
    if build["unitypackage"] and "project" not in build:
        print(f"Unity:   {build['unitypackage']} (import in the Editor is PENDING VERIFICATION)")
        print(f"glTF:    {build['out'] / 'gltf'}")
    print(f"Gallery: {build['gallery']}")
