"""The records that only the native library has."""

from hecton.data.black_box import Fault
from hecton.data.buffers import Phase, Ring
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, I64, U32, U64, Record
from hecton.review.capture import Checkpoint

API_VERSION = 1
"""Rises when functions or fields are added. Nothing is ever removed or changed."""
SPECIES_FORMAT = 1


class Config(Record, boundaries=Boundary.COLD):
    seed: U64
    version: U32
    """The `API_VERSION` that the caller was built with."""
    quality: F32
    creatures: U32
    logged_commands: U32
    """How many of the latest commands are kept for a capture."""
    fish: U32
    """Room for single fish; 0 turns them off."""
    _pad0: U32


class Telemetry(Record, boundaries=Boundary.COLD):
    path_requests: I64
    path_failures: I64
    paths_shed: I64
    path_cost: F64
    active_creatures: U32
    refused_commands: U32
    faults: Fault
    """Raised since the last dump."""
    _pad0: U32


CHECKPOINTS: Ring[Checkpoint] = Ring(
    112, "native.checkpoints", Checkpoint, capacity=2048, owner="host", writer=Phase.HOST, role=Role.PRESENTATION
)
