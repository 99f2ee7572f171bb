from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from hecton.cli import dives, options, output
from hecton.files import InputError

_ROWS_SHOWN = 5


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_inline(item)}" for key, item in value.items() if not key.startswith("_"))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _outline(details: dict[str, Any], indent: str = "") -> Iterator[str]:
    for key, value in details.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            rows = value[-_ROWS_SHOWN:] if key == "records" else value
            yield f"{indent}{key}:" + (f" the last {len(rows)} of {len(value)}" if len(rows) < len(value) else "")
            for row in rows:
                if "records" in row and isinstance(row["records"], list):
                    yield from _outline(row, indent + "  ")
                else:
                    yield f"{indent}  {_inline(row)}"
        else:
            yield f"{indent}{key}: {_inline(value)}"


def _explain(file: Path, creature: str | None, seconds: float | None, as_json: bool) -> None:
    if creature is None or seconds is None:
        raise InputError("--why and --at go together, as in: --why stalker --at 95")
    with output.progress() as progress:
        from hecton.api.inspect import explain

        found = explain(file, creature, seconds, progress=progress)
    if as_json:
        output.print_json({"file": str(file), "t": seconds, **asdict(found)})
    else:
        print(found)


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A save, level, capture or black-box dump.")],
    out: options.Out = None,
    replay: Annotated[
        bool, typer.Option(help="Also run a capture again, to see whether this AI does the same.")
    ] = True,
    why: Annotated[
        str | None,
        typer.Option(metavar="CREATURE", help="Explain a creature of a capture: its id, its species, or 'director'."),
    ] = None,
    at: Annotated[float | None, typer.Option(metavar="SECONDS", help="The moment that --why is about.")] = None,
    as_json: options.Json = False,
) -> None:
    """Explain a Hecton file. A capture is checked for fairness, and then replayed.

    Example: hecton inspect out/dive/capture.hcap
    """
    if why is not None or at is not None:
        return _explain(file, why, at, as_json)
    with output.progress() as progress:
        from hecton.api.inspect import DEFAULT_OUT, inspect

        details = inspect(file, out or DEFAULT_OUT, replay=replay, progress=progress)
    if as_json:
        output.print_json(details)
    elif details["kind"] == "capture":
        print(f"{file}: a capture of {details['commands']:,} commands, to {dives.clock(details['sim_seconds'])}")
        if details["fairness"]["judged_from_s"] is not None:
            dives.print_fairness(details)
        for line in [*details["limits"], *dives.replay_lines(details["replay"], details["diverged_s"])]:
            print(f"  {line}")
        print(f"Report: {details['report']}")
    else:
        print(*_outline(details), sep="\n")
    if details.get("passed") is False:
        raise typer.Exit(output.FAILED)
