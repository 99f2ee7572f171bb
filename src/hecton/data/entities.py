"""The hot and cold entity streams, and positions as a sector plus an offset within it."""

from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U32, Float3, Int3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.enums import Flags
from hecton.kernel.maths import floor_int

SECTOR_M = 256.0
"""A float32 offset within a sector is good to 0.03 mm, however far out the sector is."""


class SectorPosition32(Record, boundaries=Boundary.HOT | Boundary.SAVE):
    sector: Int3
    """Counted in `SECTOR_M` from the level's origin."""
    local: Float3
    """Metres from that sector's low corner."""


class EntityFlags(Flags):
    USED = 1
    ALIVE = 2


class HotEntity(Record, boundaries=Boundary.HOT | Boundary.SAVE):
    """What is touched on every tick."""

    position: SectorPosition32
    velocity: Float3
    """Metres a second."""
    heading: Float3
    """Of length 1."""
    radius_m: F32
    id: U32
    """0 in a free entry."""
    flags: EntityFlags
    _pad0: U32


class ColdEntity(Record, boundaries=Boundary.COLD | Boundary.SAVE):
    """What is read now and then. Entry `i` belongs to hot entry `i`."""

    id: U32
    """`1 + index + capacity * generation`, so that an id is never used twice."""
    generation: U32
    archetype: U32
    """The stable id of its species."""
    born_tick: U32


HOT_ENTITIES: Buffer[HotEntity] = Buffer(
    1,
    "entities.hot",
    HotEntity,
    capacity=Per("creatures"),
    owner="entities",
    writer=Phase.MOTION,
    lent_to=(Phase.MAINTENANCE, Phase.INPUTS, Phase.DIRECTOR),
    readers=(Phase.DIRECTOR, Phase.COGNITION, Phase.SCHOOLS, Phase.SWAP, Phase.TELEMETRY),
)
COLD_ENTITIES: Buffer[ColdEntity] = Buffer(
    2,
    "entities.cold",
    ColdEntity,
    capacity=Per("creatures"),
    owner="entities",
    writer=Phase.INPUTS,
    lent_to=(Phase.MAINTENANCE, Phase.DIRECTOR, Phase.MOTION),
    readers=(Phase.SWAP,),
)


@kernel
def sector_corner(position: SectorPosition32) -> Vec3:
    return Vec3(position.sector[0], position.sector[1], position.sector[2]) * SECTOR_M


@kernel
def world_position(position: SectorPosition32) -> Vec3:
    return sector_corner(position) + position.local


@kernel
def move_within_sector(position: SectorPosition32, point: Vec3) -> None:
    """Store `point` against the present sector. Maintenance wraps offsets that have left it."""
    position.local = point - sector_corner(position)


@kernel
def place(position: SectorPosition32, point: Vec3) -> None:
    """Store `point` against the sector that holds it."""
    position.sector[0] = floor_int(point.x / SECTOR_M)
    position.sector[1] = floor_int(point.y / SECTOR_M)
    position.sector[2] = floor_int(point.z / SECTOR_M)
    move_within_sector(position, point)
