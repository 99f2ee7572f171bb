"""What navigation keeps in the arena.

A level is cut into chunks of 8 x 8 x 8 voxels. One horizontal layer of a chunk is one 64-bit word, with the voxel
(x, z) at bit `8 z + x`. Kernels work in voxel space, where a voxel is one unit wide and the level starts at zero.

A dense level has all its chunks in the arena. A tiled one has a pool of slots, each of which can hold one tile: a
square of whole columns. What is always there of it is its blocks of 32 x 32 x 32 voxels, and the gates between them.
"""

from typing import Any

import numpy as np

from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.records import F32, F64, I16, I32, I64, U8, U16, U32, Double3, Record
from hecton.kernel import inline_kernel

CHUNK = 8
MAX_ROOM = 15
"""A voxel's room is its chessboard distance to the nearest blocked voxel: 0 if it is blocked, and at most this."""
SEARCH_NODES = 8192
"""A creature's search that outgrows this is handed to a flow field."""
TRAIL_POINTS = 4096
MAX_WAYPOINTS = 16
QUEUE_LENGTH = 64
FLOW_FIELDS = 3
SEARCH_POOL = FLOW_FIELDS
"""The flow fields own the node pools before this one."""

BLOCK = 32
APRON_CHUNKS = 2
"""A tile brings this much of its neighbours' rock, so that an edit can find its room without them."""
HAZARD_CELLS = 8192
"""The chunks of a tiled level that can hold hazards at once."""
JOURNEY_NODES, TILED_FIELD_NODES = 32_768, 8192
WINDOW_ROWS = 80
"""Room is found in a window 64 voxels wide, and at most this high and long."""

IDLE, PENDING, FOUND, PARTIAL, SHED, UNREACHABLE, ARRIVED, COARSE = range(8)
NEAR, MID, FAR = range(3)
AT_REST, NEW, WAITING, SEARCHING, FLOWING = range(5)


class LevelInfo(Record):
    origin: Double3
    """The level's low corner, in metres."""
    voxel_m: F64
    """The side of a voxel."""
    voxels_per_m: F64
    fastest_current: F64
    """No point's current is faster than this, in metres a second."""
    size_x: I32
    """This and the next two are in voxels."""
    size_y: I32
    size_z: I32
    chunks_x: I32
    """This and the next two are in chunks, rounded up."""
    chunks_y: I32
    chunks_z: I32
    doors: I32
    """This and the next four count the level's zones of each kind."""
    floods: I32
    pressures: I32
    currents: I32
    dens: I32
    obstacles: I32
    """One more than the highest obstacle in use."""


class Tiling(Record):
    """All zeros in a dense level."""

    level_id: I64
    """A digest of its tiles, by which a save finds its level."""
    chunks: I32
    """To a tile's side: a power of two."""
    shift: I32
    """Its logarithm."""
    tiles_x: I32
    tiles_z: I32
    blocks_x: I32
    """This and the next two are rounded up."""
    blocks_y: I32
    blocks_z: I32
    mending: I32
    """1 while a block may be stale that could be surveyed again."""
    journey: I32
    """1 while the running search is over gates from the goal, and 2 while it is from the start."""
    sought_block: I32
    """With the next, the gates that it is looking for."""
    sought_run: I32
    _pad0: U32


class Edit(Record):
    """Rock that was added or dug out, in voxel space."""

    first: Double3
    """With `last`, a box's first and last voxel, or the ends of a capsule."""
    last: Double3
    radius: F64
    """Of the capsule, or -1 for a box."""
    solid: U32
    _pad0: U32


class Zone(Record):
    """A door (`value` is 1 if open), flood (fill), pressure zone (pressure), current (`velocity`) or den (`low`)."""

    low: Double3
    """With `high`, its box in metres."""
    high: Double3
    velocity: Double3
    """Metres a second."""
    value: F64


class Obstacle(Record):
    """A sphere in voxel space. Radius 0 is none."""

    centre: Double3
    radius: F64


class Chunk(Record):
    """A patch is a set of water voxels that are joined within one chunk."""

    first_patch: I32
    """Where its patches begin in `REGIONS`."""
    patches: I16
    """How many it has."""
    links: I16
    """Bit `axis` is set if water passes to the next chunk along that axis."""


class Node(Record):
    cost: F64
    """From the search's goal to here, in weighted voxels."""
    rank: F64
    """That cost plus the estimate of what is left. The least is expanded first."""
    key: I64
    """What it is looked up by: its voxel in a search, and its patch in a flow field."""
    cell: I64
    """Its voxel, packed."""
    parent: I32
    """The next node towards the goal, or -1."""
    place: I32
    """Where it is in the heap, or -1 once closed."""


class Pool(Record):
    """One search that runs from its goal towards `target`, and can be put down and resumed."""

    low: Double3
    """With `high`, the box in voxels round all the nodes that it has closed. An edit near it drops the search."""
    high: Double3
    target: Double3
    """The voxel centre that it is heading for: the asker's place."""
    goal: I64
    """The key of the node that it began from."""
    used_at: I64
    """The planner's step on which a flow field was begun. An old one is built afresh."""
    greed: F64
    """Multiplies the estimate. Above 1, a route is found sooner, and costs at most this many times the best."""
    threat: F64
    """This and the next four are the `Weights` that it was begun with."""
    light: F64
    noise: F64
    current: F64
    pressure: F64
    first: I32
    """Where its share of `NODES` and `HEAP` begins."""
    capacity: I32
    """The nodes in that share."""
    count: I32
    """The nodes in use."""
    open: I32
    """Those of them that are in the heap."""
    need: I32
    """The least room, in voxels, that the body fits in."""
    overflowed: I32
    """1 once a node did not fit."""
    obstacles: I32
    """How many of its snapshot's obstacles it goes round."""
    _pad0: U32


class Route(Record):
    position: Double3
    """Where the agent last was. This and the next two are in metres."""
    goal: Double3
    """Where it asked to go."""
    end: Double3
    """The last waypoint, which need not be a voxel's centre."""
    radius: F64
    """Of its body, in metres."""
    cost: F64
    """Of the route, in weighted metres."""
    check_at: I64
    """The planner's step on which it next looks ahead for a blocked way."""
    threat: F32
    """This and the next four are the `Weights` that it asked with."""
    light: F32
    noise: F32
    current: F32
    pressure: F32
    priority: I32
    """A higher one is planned first."""
    tier: U8
    """`NEAR` gets the best route, `MID` a quicker search, and `FAR` a shared flow field."""
    status: U8
    """From `IDLE` to `COARSE`: what the agent is told."""
    stage: U8
    """From `AT_REST` to `FLOWING`: where its request is in the planner."""
    in_ring: U8
    """Not 0 while it has a place in `RING`."""
    count: U8
    """Its waypoints."""
    next: U8
    """The one that it is swimming to."""
    _pad0: U16


class Planner(Record):
    steps: I64
    """One for each tick."""
    debt: I64
    """Work done beyond the last budget, which the next one pays for."""
    searcher: I32
    """One more than the agent whose search is running, or 0."""
    queued: I32
    """The agents in `QUEUE`."""
    ring_head: I32
    """Where the first agent in `RING` is."""
    ring_count: I32
    """How many wait there."""
    warm: I32
    """Whether the live cost grid holds anything."""
    stale_snapshots: I32
    """One bit for each copy of the hazards that is behind the live one."""


class Counters(Record):
    requests: I64
    """Each of these is a total since the world began."""
    failures: I64
    shed: I64
    """Requests that were handed to a flow field for want of time or nodes."""
    invalidated: I64
    """Routes that an edit or an obstacle spoilt."""
    work: I64
    """In voxels expanded, or their worth."""
    path_cost: F64
    """Of all routes, in weighted metres."""


class TrailPoint(Record):
    point: Double3
    """In voxel space."""
    cost: F64
    """In weighted voxels."""


_ASKING = (Phase.INPUTS, Phase.DIRECTOR, Phase.COGNITION, Phase.MOTION)
"""The phases that ask for routes, follow them and cancel them."""
_OWNED: dict[str, Any] = {
    "owner": "navigation",
    "writer": Phase.NAVIGATION,
    "readers": (*_ASKING, Phase.SCHOOLS, Phase.TELEMETRY, Phase.HOST),
}
_REQUESTED: dict[str, Any] = _OWNED | {"lent_to": _ASKING}
_LEVEL: dict[str, Any] = _OWNED | {
    "writer": Phase.INPUTS,
    "readers": tuple(Phase(n) for n in range(Phase.DIRECTOR, Phase.SWAP)),
}
_SCRATCH: dict[str, Any] = _OWNED | {"readers": (), "role": Role.SCRATCH}

INFO: Buffer[LevelInfo] = Buffer(48, "level.info", LevelInfo, capacity=1, **_LEVEL)
_ROCK_WORDS = Per("level_chunks", 8) + Per("tiles", 8, by="tile_rock_chunks")
ROCK: Buffer[int] = Buffer(49, "level.rock", np.int64, capacity=_ROCK_WORDS, **_LEVEL)
_ROOM_WORDS = Per("level_chunks", 32) + Per("tiles", 32, by="tile_chunks")
ROOM: Buffer[int] = Buffer(50, "level.room", np.int64, capacity=_ROOM_WORDS, **_LEVEL)
"""Four words to a layer, each holding one binary digit of its 64 voxels' room."""
_HELD_CHUNKS = Per("level_chunks") + Per("tiles", by="tile_chunks")
LEAST_ROOM: Buffer[int] = Buffer(51, "level.least_room", np.uint8, capacity=_HELD_CHUNKS, **_LEVEL)
CHUNKS: Buffer[Chunk] = Buffer(52, "level.chunks", Chunk, capacity=Per("level_chunks"), **_LEVEL)
REGIONS: Buffer[int] = Buffer(53, "level.regions", np.int32, capacity=Per("level_patches"), **_LEVEL)
ZONES: Buffer[Zone] = Buffer(54, "level.zones", Zone, capacity=Per("level_zones"), **_LEVEL)
"""Doors, floods, pressure zones, currents and dens, in that order."""
LEVEL_BUFFERS = (INFO, ROCK, ROOM, LEAST_ROOM, CHUNKS, REGIONS, ZONES)

_MENDED: dict[str, Any] = _LEVEL | {"lent_to": (Phase.NAVIGATION,)}
_JOURNEYED: dict[str, Any] = _LEVEL | {"lent_to": (Phase.DIRECTOR, Phase.COGNITION, Phase.NAVIGATION, Phase.MOTION)}
TILING: Buffer[Tiling] = Buffer(100, "level.tiling", Tiling, capacity=1, **_JOURNEYED)
CHECKS: Buffer[int] = Buffer(101, "level.tile_checks", np.int64, capacity=Per("level_tiles"), **_LEVEL)
"""The digest of each tile. Tile (x, z) is number `z * tiles_x + x`."""
BLOCKS: Buffer[int] = Buffer(102, "level.blocks", np.int32, capacity=Per("level_blocks") + Per("level_tiled"), **_LEVEL)
"""Where each block's gates begin, and then where the last one's end."""
GATES: Buffer[int] = Buffer(103, "level.gates", np.int32, capacity=Per("level_gates"), **_LEVEL)
INDEX_BUFFERS = (INFO, ZONES, TILING, CHECKS, BLOCKS, GATES)
"""What the file of a tiled level holds."""
PAGES: Buffer[int] = Buffer(104, "level.pages", np.int32, capacity=Per("level_tiles"), **_LEVEL)
"""For each tile, one more than its slot while it is loaded, or 0."""
_POOL_SLOTS = Per("tiles", by="level_tiled")
TILE_SLOTS: Buffer[int] = Buffer(105, "level.tile_slots", np.int32, capacity=_POOL_SLOTS, **_LEVEL)
"""One more than the tile whose voxels each slot holds. It is negative once that tile is dropped, and 0 for none."""
SUPPLIED = (ROCK, ROOM, LEAST_ROOM, CHECKS, BLOCKS, GATES, PAGES, TILE_SLOTS)
"""In a tiled level these follow from its files and the buffers below, so a save leaves them out."""
TILE_STATES: Buffer[int] = Buffer(106, "level.tile_states", np.uint8, capacity=Per("level_tiles"), **_MENDED)
LOADED, TO_MEND = 1, 2
BLOCK_STATES: Buffer[int] = Buffer(107, "level.block_states", np.uint8, capacity=Per("level_blocks"), **_MENDED)
TOUCHED, STALE, CLOSED_OFF, MENDED = 1, 2, 4, 8
"""Its room is not as it was baked; nor are its gates; they may have shut; and they are in `MENDED_GATES`."""
EDITS: Buffer[Edit] = Buffer(108, "level.edits", Edit, capacity=Per("edits", by="level_tiled"), **_LEVEL)
"""Oldest first. Each is drawn again into every tile that is loaded."""
_MENDED_ROOM = Per("edits", 16, by="level_tiled") + Per("level_tiled", 16_384)
MENDED_GATES: Buffer[int] = Buffer(109, "level.mended_gates", np.int64, capacity=_MENDED_ROOM, **_MENDED)
"""Each is a gate, under its block's number. They are in order of block."""
LEGS: Buffer[int] = Buffer(110, "navigation.legs", np.int64, capacity=Per("agents", by="level_tiled"), **_REQUESTED)
"""One more than the voxel that each agent's route is cut short at; `WHOLE_WAY`; or 0 until the gates are searched."""
WHOLE_WAY = -1
HAZARD_KEYS: Buffer[int] = Buffer(
    111,
    "navigation.hazard_keys",
    np.int32,
    capacity=Per("level_tiled", 3 * HAZARD_CELLS),
    lent_to=(Phase.COGNITION,),
    **_OWNED,
)
"""The chunk that each cell of `HAZARDS` stands for, in a tiled level."""
TILED_BUFFERS = (
    *INDEX_BUFFERS[2:],
    PAGES,
    TILE_SLOTS,
    TILE_STATES,
    BLOCK_STATES,
    EDITS,
    MENDED_GATES,
    LEGS,
    HAZARD_KEYS,
)
DENSE = dict.fromkeys(
    ("level_tiled", "level_tiles", "level_blocks", "level_gates", "tile_chunks", "tile_rock_chunks"), 0
)
"""The dimensions that only a tiled level has."""

OBSTACLES: Buffer[Obstacle] = Buffer(
    55, "navigation.obstacles", Obstacle, capacity=Per("obstacles", 3), lent_to=(Phase.INPUTS,), **_OWNED
)
"""The live obstacles, then the search's snapshot, then the flow fields'."""
HAZARDS: Buffer[float] = Buffer(
    56,
    "navigation.hazards",
    np.float32,
    capacity=Per("level_chunks", 9) + Per("level_tiled", 9 * HAZARD_CELLS),
    lent_to=(Phase.COGNITION,),
    **_OWNED,
)
"""Threat, light and noise for each chunk: live, then the search's snapshot, then the flow fields'."""
POOLS: Buffer[Pool] = Buffer(57, "navigation.pools", Pool, capacity=FLOW_FIELDS + 1, lent_to=(Phase.INPUTS,), **_OWNED)
NODES: Buffer[Node] = Buffer(58, "navigation.nodes", Node, capacity=Per("route_nodes"), **_OWNED)
HEAP: Buffer[int] = Buffer(59, "navigation.heap", np.int32, capacity=Per("route_nodes"), **_OWNED)
SLOTS: Buffer[int] = Buffer(
    60, "navigation.slots", np.int32, capacity=Per("route_nodes", 2), lent_to=(Phase.INPUTS,), **_OWNED
)
ROUTES: Buffer[Route] = Buffer(61, "navigation.routes", Route, capacity=Per("agents"), **_REQUESTED)
WAYPOINTS: Buffer[int] = Buffer(62, "navigation.waypoints", np.int64, capacity=Per("agents", MAX_WAYPOINTS), **_OWNED)
QUEUE: Buffer[int] = Buffer(63, "navigation.queue", np.int32, capacity=QUEUE_LENGTH, **_REQUESTED)
RING: Buffer[int] = Buffer(64, "navigation.ring", np.int32, capacity=Per("agents"), **_REQUESTED)
"""Agents that wait for a flow field, first come first served."""
PLANNER: Buffer[Planner] = Buffer(65, "navigation.planner", Planner, capacity=1, **_REQUESTED)
COUNTERS: Buffer[Counters] = Buffer(66, "navigation.counters", Counters, capacity=1, **_REQUESTED)

# Scratch: written before it is read within one call, so it never needs saving.
MASKS: Buffer[int] = Buffer(
    67,
    "navigation.masks",
    np.int64,
    capacity=8 * 8,
    lent_to=(Phase.INPUTS, Phase.DIRECTOR, Phase.COGNITION),
    **_SCRATCH,
)
WALK: Buffer[int] = Buffer(68, "navigation.walk", np.int16, capacity=2 * 512, **_SCRATCH)
TRAIL: Buffer[TrailPoint] = Buffer(69, "navigation.trail", TrailPoint, capacity=Per("route_trail"), **_SCRATCH)
WINDOW: Buffer[int] = Buffer(
    114,
    "navigation.window",
    np.int64,
    capacity=6 * WINDOW_ROWS**2,
    lent_to=(Phase.INPUTS, Phase.DIRECTOR),
    **_SCRATCH,
)

BUFFERS = (
    *LEVEL_BUFFERS,
    *TILED_BUFFERS,
    *(OBSTACLES, HAZARDS, POOLS, NODES, HEAP, SLOTS, ROUTES, WAYPOINTS, QUEUE, RING, PLANNER, COUNTERS),
    *(MASKS, WALK, TRAIL, WINDOW),
)


@inline_kernel
def is_tiled(arena: Arena) -> bool:
    return PAGES.entry(arena).capacity > 0


@inline_kernel
def obstacle_room(arena: Arena) -> int:
    """The rows in each of the three copies in `OBSTACLES`."""
    return OBSTACLES.entry(arena).capacity // 3
