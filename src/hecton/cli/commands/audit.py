"""`hecton audit`."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from hecton.cli.options import Jobs, Json
from hecton.cli.output import FAILED, print_json, progress


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="C# files, or folders that hold them.")],
    all_structs: Annotated[bool, typer.Option("--all", help="Judge every struct, not only the hot ones.")] = False,
    define: Annotated[
        list[str] | None, typer.Option("--define", "-D", metavar="SYMBOL", help="Set a symbol for #if. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Skip files and folders that match. Repeatable.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Turn a rule off. Repeatable.")] = None,
    maps: Annotated[bool, typer.Option("--maps", help="Draw the padding map of clean structs too.")] = False,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Fail only on findings not in FILE.")] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Accept today's findings into the --baseline file.")
    ] = False,
    layouts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fail if a struct recorded in FILE has changed its layout.")
    ] = None,
    update_layouts: Annotated[
        bool, typer.Option("--update-layouts", help="Record today's layouts in the --layouts file.")
    ] = False,
    saved: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A struct for --update-layouts to record; * is a wildcard.")
    ] = None,
    sarif: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the findings as SARIF.")] = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Check the struct layouts, locks and collections in C# source.

    Example: hecton audit Assets --define UNITY_EDITOR --sarif audit.sarif
    """
    from hecton.api.audit import audit
    from hecton.audit.text import format_report

    gc.disable()  # what an audit builds lives until it exits, so collections would only rescan it
    with progress() as step:
        report = audit(
            *paths,
            all_structs=all_structs,
            defines=define or (),
            exclude=exclude or (),
            ignore=ignore or (),
            baseline=baseline,
            update_baseline=update_baseline,
            layouts=layouts,
            update_layouts=update_layouts,
            saved=saved or (),
            sarif=sarif,
            jobs=jobs,
            progress=step,
        )
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if as_json:
        print_json(report.to_json())
    else:
        print(format_report(report, maps))
    if not report.passed:
        raise typer.Exit(FAILED)
