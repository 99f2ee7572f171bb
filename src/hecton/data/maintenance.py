"""The maintenance phase: a bounded sweep of the entity streams that wraps sectors and clears orphans."""

from hecton.data.arena import ARENA_LIMIT, Arena
from hecton.data.black_box import BLACK_BOX_ENTRIES, Fault
from hecton.data.buffers import Buffer, Phase, Ring
from hecton.data.directory import Role
from hecton.data.entities import COLD_ENTITIES, HOT_ENTITIES, SECTOR_M, ColdEntity, HotEntity, SectorPosition32
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U32, U64, Record
from hecton.data.signals import push
from hecton.kernel import Vec3, kernel
from hecton.kernel.arena import SLOTS
from hecton.kernel.bits import float_bits
from hecton.kernel.maths import floor_int, lerp
from hecton.kernel.references import clear, is_finite_record

CONTRACT_VERSION = 1
ENTITY_LAYOUTS = HotEntity.layout.hash ^ ColdEntity.layout.hash
PASS_TICKS = 30
"""How long a sweep of full streams takes at quality 1."""
LEAST_BUCKET = 8
STRIDE_AGGRESSIVENESS = 0.75
FURTHEST_SECTOR = float(2**31 - 2)


class LayoutConfig(Record, boundaries=Boundary.COLD | Boundary.SAVE):
    """The sizing profile, written once in set-up."""

    arena_limit: U64
    source_hash: U64
    """Of the entity layouts that it was sized for."""
    buffer_capacity: U32
    hot_capacity: U32
    cold_capacity: U32
    bucket_capacity: U32
    """Entities swept in one tick at quality 1."""
    version: U32
    scalability_profile: F32
    """The quality at set-up."""
    stride_aggressiveness: F32
    """The share of a bucket that is given up at quality 0."""
    _pad0: U32
    _pad1: U64
    _pad2: U64


class Sweep(Record, boundaries=Boundary.HOT | Boundary.SAVE):
    wrapped: U64
    orphans: U64
    cursor: U32
    _pad0: U32


class VaultTelemetry(Record, boundaries=Boundary.HOT | Boundary.FILE):
    tick: U32
    owner: Phase
    subject: U32
    """The last entity swept, or the one that was not finite. For a fault in the vault, the buffer's slot."""
    digest: U32
    faults: Fault
    quality: F32
    shed: U32
    """Entities left for a later tick."""
    swept: U32
    wrapped: U32
    orphans: U32


CONFIG: Buffer[LayoutConfig] = Buffer(
    0, "vault.config", LayoutConfig, capacity=1, owner="vault", writer=Phase.SETUP, readers=(Phase.MAINTENANCE,)
)
SWEEP: Buffer[Sweep] = Buffer(
    3,
    "vault.sweep",
    Sweep,
    capacity=1,
    owner="vault",
    writer=Phase.MAINTENANCE,
    readers=(Phase.HOST,),
    black_box=("wrapped", "orphans"),
)
VAULT_BOX: Ring[VaultTelemetry] = Ring(
    4,
    "vault.black_box",
    VaultTelemetry,
    capacity=BLACK_BOX_ENTRIES,
    owner="vault",
    writer=Phase.MAINTENANCE,
    readers=(Phase.HOST,),
    role=Role.PRESENTATION,
)


@kernel
def prewarm(arena: Arena, quality: float) -> None:
    config, capacity = CONFIG.write(arena)[0], len(HOT_ENTITIES.read(arena))
    config.arena_limit, config.source_hash, config.version = ARENA_LIMIT, ENTITY_LAYOUTS, CONTRACT_VERSION
    config.buffer_capacity, config.hot_capacity, config.cold_capacity = SLOTS, capacity, len(COLD_ENTITIES.read(arena))
    config.bucket_capacity = max(LEAST_BUCKET, (capacity + PASS_TICKS - 1) // PASS_TICKS)
    config.scalability_profile, config.stride_aggressiveness = quality, STRIDE_AGGRESSIVENESS


@kernel
def sweep_budget(arena: Arena, quality: float) -> int:
    config = CONFIG.read(arena)[0]
    return max(1, int(config.bucket_capacity * lerp(1.0 - config.stride_aggressiveness, 1.0, quality)))


@kernel
def wrap_sector(position: SectorPosition32) -> bool:
    """Move a finite position to the sector that holds it. False if it was there already, or there is no such sector."""
    local = position.local
    if min(local.x, local.y, local.z) >= 0.0 and max(local.x, local.y, local.z) <= SECTOR_M:
        return False
    furthest = max(abs(position.sector[0]), abs(position.sector[1]), abs(position.sector[2]))
    if furthest + max(abs(local.x), abs(local.y), abs(local.z)) / SECTOR_M > FURTHEST_SECTOR:
        return False
    x, y, z = floor_int(local.x / SECTOR_M), floor_int(local.y / SECTOR_M), floor_int(local.z / SECTOR_M)
    position.sector[0] += x
    position.sector[1] += y
    position.sector[2] += z
    position.local = local - Vec3(x, y, z) * SECTOR_M
    return True


@kernel
def _clear_orphan(hot: HotEntity, cold: ColdEntity) -> bool:
    """Free an entry whose two halves disagree, and retire its id. Nothing moves, so indices stay valid."""
    if hot.id == cold.id and (hot.id == 0) == (hot.flags == 0):
        return False
    clear(hot)
    cold.id, cold.generation = 0, cold.generation + 1
    return True


@kernel
def maintain(arena: Arena, tick: int, quality: float) -> bool:
    """Sweep the next bucket. False if it held a value that was not finite."""
    bodies, colds, sweep = HOT_ENTITIES.write(arena), COLD_ENTITIES.write(arena), SWEEP.write(arena)[0]
    count, index, note = HOT_ENTITIES.entry(arena).count, sweep.cursor, VaultTelemetry()
    note.swept = min(count, sweep_budget(arena, quality))
    for _ in range(note.swept):
        index = index if index < count else 0
        body = bodies[index]
        if _clear_orphan(body, colds[index]):
            note.orphans += 1
        elif not is_finite_record(body):
            note.faults, note.subject = Fault.NOT_FINITE, body.id
        else:
            note.wrapped += wrap_sector(body.position)
            note.subject = note.subject if note.faults else body.id
            note.digest ^= float_bits(body.position.local.x) >> 29
        index += 1
    sweep.cursor = index
    sweep.wrapped += note.wrapped
    sweep.orphans += note.orphans
    note.tick, note.owner, note.quality, note.shed = tick, Phase.MAINTENANCE, quality, count - note.swept
    push(arena, VAULT_BOX, note)
    return note.faults == 0


@kernel
def maintenance_is_sound(arena: Arena) -> bool:
    config = CONFIG.read(arena)[0]
    return is_finite_record(config) and 0.0 <= config.stride_aggressiveness <= 1.0
