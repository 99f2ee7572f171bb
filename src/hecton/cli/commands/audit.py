"""`hecton audit`."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from hecton.cli.options import Jobs, Json
from hecton.cli.output import FAILED, print_json, progress


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="A Unity project, or C# files and folders.")
    ] = None,
    fail_on: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="Fail from this level up: error, waste or law (the default).")
    ] = None,
    show: Annotated[str, typer.Option(metavar="LEVEL", help="List findings from this level up.")] = "waste",
    fix: Annotated[bool, typer.Option("--fix", help="Apply the corrections that are safe.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print what --fix would change, and change no source.")] = False,
    all_structs: Annotated[bool, typer.Option("--all", help="Judge every struct, not only the hot ones.")] = False,
    define: Annotated[
        list[str] | None, typer.Option("--define", "-D", metavar="SYMBOL", help="Set a symbol for #if. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Do not judge files and folders that match. Repeatable.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Turn a rule off. Repeatable.")] = None,
    packages: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="A package, or a folder of them, to read for types.")
    ] = None,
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
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read these settings, not the nearest hecton-audit.toml.")
    ] = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Check the struct layouts, locks and collections in C# source.

    Example: hecton audit Assets --fail-on waste --sarif audit.sarif
    """
    from hecton.api.audit import audit
    from hecton.audit.report import level_named
    from hecton.audit.text import format_changes, format_report

    show = level_named(show)
    gc.disable()  # what an audit builds lives until it exits, so collections would only rescan it
    with progress() as step:
        report = audit(
            *paths or (),
            all_structs=all_structs,
            defines=define or (),
            exclude=exclude or (),
            ignore=ignore or (),
            packages=packages or (),
            fail_on=fail_on,
            baseline=baseline,
            update_baseline=update_baseline,
            layouts=layouts,
            update_layouts=update_layouts,
            saved=saved or (),
            sarif=sarif,
            fix=fix,
            diff=diff,
            settings=settings,
            jobs=jobs,
            progress=step,
        )
    gc.freeze()  # and so would the one at exit
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if as_json:
        print_json(report.to_json())
    elif diff:  # stdout is a patch, with each file's own line ends
        print(format_changes(report, applied=False), file=sys.stderr)
        sys.stdout.buffer.write("".join(each.diff for each in report.changes).encode(errors="surrogateescape"))
    elif fix:
        print(format_changes(report, applied=True), format_report(report, maps, show), sep="\n\n")
    else:
        print(format_report(report, maps, show))
    if not report.passed:
        raise typer.Exit(FAILED)
