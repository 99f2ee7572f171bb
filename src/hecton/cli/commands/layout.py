import sys
from pathlib import Path
from typing import Annotated

import typer

from hecton.cli import options, output


def command(
    schema: Annotated[
        Path | None, typer.Argument(metavar="[SCHEMA]", help="A TOML schema. Without one, Hecton's own records.")
    ] = None,
    emit: Annotated[
        str | None, typer.Option("--emit", metavar="LANGUAGE", help="Print source instead: csharp, c, hlsl or wgsl.")
    ] = None,
    counts: Annotated[
        Path | None, typer.Option("--counts", metavar="SAVE", help="Take capacities and counts from this save.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show records' layouts and buffers' owners, or print bindings.

    Example: hecton layout records.toml --emit csharp > Records.cs
    """
    from hecton.api.layout import emit_layout, layout
    from hecton.data.report import format_findings, format_report

    report = layout(schema, counts=counts)
    if emit is not None and report["passed"]:
        report["source"] = emit_layout(emit, schema)
    if as_json:
        output.print_json(report)
    elif emit is None:
        print(format_report(report))
    elif report["passed"]:
        print(report["source"], end="")
    else:
        print("\n".join(line for struct in report["structs"] for line in format_findings(struct)), file=sys.stderr)
    if not report["passed"]:
        raise typer.Exit(output.FAILED)
