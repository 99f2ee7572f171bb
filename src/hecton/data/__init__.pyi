from .bindings import emit
from .black_box import Fault
from .buffers import Buffer, DoubleBuffer, Lane, Per, Phase, Ring
from .contract import ENTITY_BUFFERS
from .directory import Role
from .entities import COLD_ENTITIES, HOT_ENTITIES, SectorPosition32
from .fences import LockError, StaleHandleError, VaultError
from .jobs import Job
from .keeper import Handle
from .law import LayoutError
from .layouts import Boundary
from .owners import Owner
from .packed import unpack_records
from .positions import SectorPosition64, to_metres, to_sectors
from .records import (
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
    Choice,
    Double2,
    Double3,
    Double4,
    Flags,
    Float2,
    Float3,
    Float4,
    Int2,
    Int3,
    Int4,
    Long3,
    Record,
    Span,
    Uint2,
    Uint3,
    Uint4,
    rows,
)
from .relocation import SHIFTS
from .schema import Schema, load_schema
from .snapshots import Snapshot
from .stored import SavedBuffer, SavedState
from .uploads import Fallback, Uploader
from .vault import Vault
from .views import View
from .writers import Writer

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
