from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hecton.cli import options, output
from hecton.cli.points import Margin, Voxel, parse_point

if TYPE_CHECKING:
    from hecton.api.path import PathQuery, PathReport

_WAYPOINTS_SHOWN = 24


def command(
    level: Annotated[Path, typer.Argument(metavar="MAP", help="A .3dmap, a .hlevel, or a mesh.")],
    scenarios: Annotated[Path | None, typer.Option("--scen", metavar="FILE", help="A .3dscen file of queries.")] = None,
    limit: Annotated[int | None, typer.Option("--limit", metavar="N", help="Run only the first N queries.")] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="X,Y,Z", help="The start, in metres.")] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="X,Y,Z", help="The goal, in metres.")] = None,
    weight: Annotated[float, typer.Option("--weight", metavar="W", help="Allow W times the shortest length.")] = 1.0,
    smooth: Annotated[bool, typer.Option("--smooth", help="Pull the path tight, off the grid.")] = False,
    radius: Annotated[float, typer.Option("--radius", metavar="METRES", help="The swimmer's radius.")] = 0.0,
    voxel: Voxel = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    margin: Margin = None,
    as_json: options.Json = False,
) -> None:
    """Find paths on a voxel map or a mesh.

    On a voxel map, whole numbers name voxel centres.

    Example: hecton path wreck.glb --voxel 0.5 --from 2,3,-8 --to 14,1,6 --radius 0.6 --smooth
    """
    ends = parse_point(start, "--from"), parse_point(goal, "--to")
    from hecton.api.path import path

    with output.progress() as progress:
        report = path(
            level,
            start=ends[0],
            goal=ends[1],
            scenarios=scenarios,
            limit=limit,
            weight=weight,
            smooth=smooth,
            radius_m=radius,
            voxel_m=voxel,
            scale=scale,
            up=up,
            margin_m=margin,
            progress=progress,
        )
    if as_json:
        output.print_json(report.to_json())
    elif scenarios is None:
        _print_path(report.queries[0], report.search_seconds)
    else:
        _print_totals(report)


def _print_path(query: "PathQuery", seconds: float) -> None:
    found = query.result
    if not len(found.waypoints):
        print(f"{found.status}: {found.reason}")
        return
    print(f"{found.status}: {found.length:.4f} m through {len(found.waypoints)} waypoints, in {seconds * 1e3:.2f} ms")
    for point in found.waypoints[:_WAYPOINTS_SHOWN]:
        print("  " + ", ".join(f"{part:g}" for part in point))
    if len(found.waypoints) > _WAYPOINTS_SHOWN:
        print(f"  and {len(found.waypoints) - _WAYPOINTS_SHOWN} more; --json lists them all")


def _print_totals(report: "PathReport") -> None:
    from hecton.api.path import TOLERANCE

    counts = Counter(query.result.status for query in report.queries)
    each_ms = report.search_seconds / len(report.queries) * 1e3
    print(", ".join(f"{count:,} {status}" for status, count in counts.items()) + f", in {each_ms:.3f} ms each")
    pairs = [
        (q.result.length, q.published_length) for q in report.queries if q.published_length and not q.result.reason
    ]
    if pairs:
        matching = sum(abs(length - published) <= TOLERANCE for length, published in pairs)
        ratio = sum(length / published for length, published in pairs) / len(pairs)
        print(f"{matching:,} of {len(pairs):,} match the published length; on average they are {ratio:.4f} times it")
