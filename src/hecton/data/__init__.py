"""Records, the vault, signals, saves and black boxes. `docs/data.md` describes these names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hecton.data.bindings import emit
    from hecton.data.black_box import Fault
    from hecton.data.buffers import Buffer, DoubleBuffer, Lane, Per, Phase, Ring
    from hecton.data.contract import ENTITY_BUFFERS
    from hecton.data.directory import Role
    from hecton.data.entities import COLD_ENTITIES, HOT_ENTITIES, SectorPosition32
    from hecton.data.fences import LockError, StaleHandleError, VaultError
    from hecton.data.jobs import Job
    from hecton.data.keeper import Handle
    from hecton.data.law import LayoutError
    from hecton.data.layouts import Boundary
    from hecton.data.owners import Owner
    from hecton.data.packed import unpack_records
    from hecton.data.positions import SectorPosition64, to_metres, to_sectors
    from hecton.data.records import (
        F32,
        F64,
        I8,
        I16,
        I32,
        I64,
        U8,
        U16,
        U32,
        U64,
        Double2,
        Double3,
        Double4,
        Float2,
        Float3,
        Float4,
        Int2,
        Int3,
        Int4,
        Long3,
        Record,
        Uint2,
        Uint3,
        Uint4,
        rows,
    )
    from hecton.data.relocation import SHIFTS
    from hecton.data.schema import Schema, load_schema
    from hecton.data.snapshots import Snapshot
    from hecton.data.stored import SavedBuffer, SavedState
    from hecton.data.uploads import Fallback, Uploader
    from hecton.data.vault import Vault
    from hecton.data.views import View
    from hecton.data.writers import Writer
    from hecton.kernel.enums import Choice, Flags
    from hecton.kernel.references import Span

__all__ = [
    "COLD_ENTITIES",
    "ENTITY_BUFFERS",
    "F32",
    "F64",
    "HOT_ENTITIES",
    "I8",
    "I16",
    "I32",
    "I64",
    "SHIFTS",
    "U8",
    "U16",
    "U32",
    "U64",
    "Boundary",
    "Buffer",
    "Choice",
    "Double2",
    "Double3",
    "Double4",
    "DoubleBuffer",
    "Fallback",
    "Fault",
    "Flags",
    "Float2",
    "Float3",
    "Float4",
    "Handle",
    "Int2",
    "Int3",
    "Int4",
    "Job",
    "Lane",
    "LayoutError",
    "LockError",
    "Long3",
    "Owner",
    "Per",
    "Phase",
    "Record",
    "Ring",
    "Role",
    "SavedBuffer",
    "SavedState",
    "Schema",
    "SectorPosition32",
    "SectorPosition64",
    "Snapshot",
    "Span",
    "StaleHandleError",
    "Uint2",
    "Uint3",
    "Uint4",
    "Uploader",
    "Vault",
    "VaultError",
    "View",
    "Writer",
    "emit",
    "load_schema",
    "rows",
    "to_metres",
    "to_sectors",
    "unpack_records",
]

_HOMES = {
    "data.black_box": "Fault",
    "data.bindings": "emit",
    "data.buffers": "Buffer DoubleBuffer Lane Per Phase Ring",
    "data.contract": "ENTITY_BUFFERS",
    "data.directory": "Role",
    "data.entities": "COLD_ENTITIES HOT_ENTITIES SectorPosition32",
    "data.fences": "LockError StaleHandleError VaultError",
    "data.jobs": "Job",
    "data.keeper": "Handle",
    "data.law": "LayoutError",
    "data.layouts": "Boundary",
    "data.owners": "Owner",
    "data.packed": "unpack_records",
    "data.positions": "SectorPosition64 to_metres to_sectors",
    "data.records": "F32 F64 I8 I16 I32 I64 U8 U16 U32 U64 "
    "Double2 Double3 Double4 Int2 Int4 Uint2 Uint3 Uint4 Float2 Float3 Float4 Int3 Long3 Record rows",
    "data.relocation": "SHIFTS",
    "data.schema": "Schema load_schema",
    "data.snapshots": "Snapshot",
    "data.stored": "SavedBuffer SavedState",
    "data.uploads": "Fallback Uploader",
    "data.vault": "Vault",
    "data.views": "View",
    "data.writers": "Writer",
    "kernel.enums": "Choice Flags",
    "kernel.references": "Span",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Imported on demand, so that using one module does not load them all.
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(importlib.import_module(f"hecton.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
