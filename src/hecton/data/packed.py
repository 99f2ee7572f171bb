"""Packed file records, copied into aligned ones before anything uses them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.descriptions import copy_fields, finite_rows
from hecton.data.law import LayoutError
from hecton.data.records import Record, rows
from hecton.files import InputError


def unpack_records(data: bytes, packed: type[Record], aligned: type[Record]) -> NDArray[Any]:
    """Little-endian `packed` records as `aligned` ones, field by field. Nothing may be lost, or be NaN or infinite."""
    if aligned.layout.packed:
        raise LayoutError(f"{aligned.layout.name} is packed too; copy into an aligned record")
    if len(data) % packed.layout.size:
        raise InputError(f"{len(data):,} bytes are not a whole number of {packed.layout.name} records")
    source = np.frombuffer(data, packed.layout.dtype)
    if not finite_rows(source).all():
        raise InputError(f"{packed.layout.name} number {np.argmin(finite_rows(source))} is not finite")
    records = rows(aligned, len(source))
    try:
        copy_fields(source, records)
    except ValueError as error:
        raise InputError(f"{packed.layout.name} cannot be copied into {aligned.layout.name}: {error}") from None
    return records
