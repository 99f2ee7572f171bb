"""Options that the commands on levels share."""

from typing import Annotated

import typer

from hecton.files import InputError

Voxel = Annotated[
    float | None,
    typer.Option("--voxel", metavar="METRES", help="Voxel size. By default 1, or 128 to 256 voxels along a mesh."),
]
Margin = Annotated[
    float | None,
    typer.Option("--margin", metavar="METRES", help="Water around a mesh (default: a tenth of it) or over a seabed."),
]


def parse_point(text: str | None, option: str) -> tuple[float, float, float] | None:
    if text is None:
        return None
    try:
        x, y, z = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        raise InputError(f"{option} is '{text}', and three numbers are needed, as in 12,4.5,30") from None
    return x, y, z
