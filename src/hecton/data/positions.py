"""World positions as a sector plus an offset: the wide form, and conversions for whole arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.data.entities import SECTOR_M, SectorPosition32
from hecton.data.layouts import Boundary
from hecton.data.records import Double3, Long3, Record, rows
from hecton.files import InputError


class SectorPosition64(Record, boundaries=Boundary.HOT | Boundary.SAVE):
    sector: Long3
    local: Double3


def to_sectors(
    points: ArrayLike, form: type[SectorPosition32] | type[SectorPosition64] = SectorPosition32
) -> NDArray[Any]:
    """Points in metres, (n, 3), as records of `form`."""
    metres = np.asarray(points, np.float64).reshape(-1, 3)
    sectors = np.floor(metres / SECTOR_M)
    if not np.all(np.abs(sectors) < np.iinfo(form.layout.dtype["sector"].base).max):
        raise InputError(f"a point is not finite, or is too far out for {form.__name__}")
    return rows(form, len(metres), sector=sectors, local=metres - sectors * SECTOR_M)


def to_metres(positions: Any, origin: Any = None) -> NDArray[np.float64]:
    """Positions of either form in metres from `origin`, itself a position. Sectors are subtracted first, exactly."""
    sectors, local = np.asarray(positions["sector"], np.int64), np.asarray(positions["local"], np.float64)
    if origin is not None:
        sectors, local = sectors - origin["sector"], local - origin["local"]
    return sectors * SECTOR_M + local
