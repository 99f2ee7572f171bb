"""The records that only the native library has."""

import numpy as np

from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Phase, Ring
from hecton.data.directory import Role
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, I64, U32, U64, Double3, Record
from hecton.review.capture import Checkpoint

API_VERSION = 2
"""Rises when functions or fields are added. Nothing is ever removed or changed."""
SPECIES_FORMAT = 2


class Config(Record, boundaries=Boundary.COLD):
    seed: U64
    """From 0 to 2^63 - 1."""
    version: U32
    """The `API_VERSION` that the caller was built with."""
    quality: F32
    """From 0 to 1."""
    creatures: U32
    """How many can exist at once."""
    logged_commands: U32
    """How many of the latest commands are kept for a capture."""
    fish: U32
    """Room for single fish; 0 turns them off."""
    targets: U32
    """This and the next six are how many of each can exist at once. 0 gives the default."""
    max_species: U32
    schools: U32
    sites: U32
    obstacles: U32
    host_paths: U32
    plumes: U32
    logged_events: U32
    """How many more events are kept for a capture. 0 gives as many as `logged_commands`."""
    logged_tracks: U32
    """The same for tracks, of which each creature and school makes two a second. 0 gives 8 for each command."""
    tiles: U32
    """In a tiled level, how many tiles can be loaded at once. 0 gives the default, here and in the next."""
    edits: U32
    """How many edits it can hold."""


CONFIG_1_BYTES = 28
"""What a caller of API version 1 has filled in."""


class Telemetry(Record, boundaries=Boundary.COLD):
    path_requests: I64
    """This and the next three are totals since the world began."""
    path_failures: I64
    paths_shed: I64
    """Handed to a flow field for want of time."""
    path_cost: F64
    """Of all routes, in weighted metres."""
    active_creatures: U32
    """Those that think at present."""
    refused_commands: U32
    """Those that had gone stale by the time they were applied."""
    faults: Fault
    """Raised since the last dump."""
    plumes_shed: U32
    """Scents that gave way to newer ones before they had faded. Raise `plumes`."""


class LevelPlan(Record, boundaries=Boundary.COLD):
    low: Double3
    """The level's low corner, in metres."""
    voxel_m: F64
    """The side of a voxel."""
    size_x: U32
    """This and the next two are in voxels."""
    size_y: U32
    size_z: U32
    doors: U32
    """This and the next four count the zones of each kind, which are given in this order."""
    floods: U32
    pressures: U32
    currents: U32
    dens: U32


CHECKPOINTS: Ring[Checkpoint] = Ring(
    112, "native.checkpoints", Checkpoint, capacity=2048, owner="host", writer=Phase.HOST, role=Role.PRESENTATION
)
SIZES: Buffer[int] = Buffer(
    113, "native.sizes", np.int64, capacity=48, owner="host", writer=Phase.SETUP, role=Role.PRESENTATION
)
"""The value of each of the arena's dimensions."""
