from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import dives, options, output, projects
from hecton.cli.points import Voxel

_TARGETS = "linux-x64, linux-arm64, windows-x64 or macos-arm64; may be repeated. By default, this machine."


def command(
    scenario: dives.Scenario = None,
    targets: Annotated[list[str] | None, typer.Option("--target", metavar="T", help=_TARGETS)] = None,
    level: Annotated[
        Path | None, typer.Option("--level", metavar="FILE", help="Export this level, voxel map or mesh.")
    ] = None,
    voxel: Voxel = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    avx2: Annotated[bool, typer.Option("--avx2", help="Faster fish on x64, for processors since 2013 only.")] = False,
    out: options.Out = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    into: projects.Into = None,
    dry_run: projects.DryRun = False,
    verify: projects.Verify = False,
) -> None:
    """Write the AI as a native library, with C, C# and GDScript bindings.

    Example: hecton export --target windows-x64 --target linux-x64
    """
    with output.progress() as progress:
        from hecton.api.export import export

        verified = projects.verifier(verify, into, progress)
        result = export(
            scenario,
            out,
            into=into,
            dry_run=dry_run,
            targets=targets or (),
            level=level,
            voxel_m=voxel,
            scale=scale,
            up=up,
            avx2=avx2,
            jobs=jobs,
            progress=progress,
        )
        result = replace(result, project=verified(result.project))
    if as_json:
        paths = {key: value for key, value in vars(result).items() if key != "project"}
        output.print_json(paths | projects.describe_update(result.project))
    else:
        for name, library in result.libraries.items():
            print(f"{name}: {library} ({library.stat().st_size // 1024} KiB)")
        print(f"Header: {result.header}\nData: {result.level}, {result.species}")
        if result.project is None:
            print(f"Unity package: {result.unity_package} (import in the Editor is PENDING VERIFICATION)")
        projects.print_update(result.project)
    if projects.failed(result.project):
        raise typer.Exit(output.FAILED)
