from pathlib import Path
from typing import Annotated, Any

import typer

from hecton.cli import builds, options, output

_WIDEST = 36


def _print_table(gates: list[dict[str, Any]]) -> None:
    rows = [("", "gate", "measured", "limit", "fix")]
    for gate in gates:
        verdict = "ok" if gate["passed"] else "warn" if gate["warning"] else "FAIL"
        rows.append(
            (
                verdict,
                f"{gate['gate']} {gate['where']}".strip(),
                str(gate["measured"]),
                gate["limit"],
                gate.get("fix", ""),
            )
        )
    widths = [min(_WIDEST, max(len(row[column]) for row in rows)) for column in range(5)]
    for row in rows:
        print("  " + "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)).rstrip())


def command(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="An output folder, a manifest, a mesh or a folder of meshes.")
    ],
    asset_class: builds.AssetClass = None,
    scale: options.Scale = None,
    up: options.Up = "y",
    as_json: options.Json = False,
) -> None:
    """Run the gates on packages or meshes that are already on disk.

    Example: hecton validate out/pack
    """
    with output.progress() as progress:
        from hecton.api.validate import validate

        results = validate(path, asset_class=asset_class, scale=scale, up=up, progress=progress)
    passed = sum(result.passed for result in results)
    if as_json:
        assets = [{"path": result.path, "passed": result.passed, "gates": result.gates} for result in results]
        output.print_json({"passed": passed == len(results), "assets": assets})
    else:
        for result in results:
            print(f"{'passed' if result.passed else 'FAILED'}  {result.path}")
            if shown := [gate for gate in result.gates if len(results) == 1 or not gate["passed"]]:
                _print_table(shown)
        print(f"{passed} of {len(results)} passed")
    if passed < len(results):
        raise typer.Exit(output.FAILED)
