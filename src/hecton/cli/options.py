"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout, and nothing else.")]
Seed = Annotated[
    int | None, typer.Option("--seed", min=0, max=2**63 - 1, metavar="N", help="Seed for all that is random.")
]
Quality = Annotated[
    str | None, typer.Option("--quality", metavar="Q", help="0 to 1, or compact, middle (the default), high or ultra.")
]
Out = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Folder to write into.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, metavar="N", help="Cores to use. All, by default.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, not on local cores.")
]
DumpDir = Annotated[
    Path | None, typer.Option("--dump-dir", metavar="DIR", help="Folder for black-box dumps, in place of OUT/blackbox.")
]
Scale = Annotated[
    float | None, typer.Option("--scale", metavar="S", help="Multiply a mesh's size: 0.01 for centimetres.")
]
Up = Annotated[str, typer.Option("--up", metavar="y|z", help="A mesh's up axis.")]
