"""A digest of plain data, by which work that is done already is known."""

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel


def _absorb(digest: Any, value: Any) -> None:
    if isinstance(value, np.ndarray):
        digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
    elif isinstance(value, BaseModel):
        digest.update(value.model_dump_json(exclude={"heightmap", "biome_map", "residents"}).encode())
    elif is_dataclass(value):
        _absorb(digest, [getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, Mapping | list | tuple):
        digest.update(b"[%d" % len(value))
        for part in value.items() if isinstance(value, Mapping) else value:
            _absorb(digest, part)
    else:
        digest.update(f"{value},".encode())


def fingerprint(value: Any) -> str:
    """Of arrays, settings and dataclasses, and of lists and tables of them. A map counts by its pixels alone."""
    digest = hashlib.sha256()
    _absorb(digest, value)
    return digest.hexdigest()
