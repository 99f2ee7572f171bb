"""Matrices for drawing the entities, and the aliases that say whose each one is."""

from typing import Annotated

from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES, world_position
from hecton.data.layouts import Boundary
from hecton.data.records import U32, Float4, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.references import Span, is_finite_record
from hecton.kernel.vector import UP, cross, dot, unit

_MATRIX_SLOT = 6


class Transform(Record, boundaries=Boundary.HOT | Boundary.GPU):
    columns: Annotated[Span[Float4], 4]
    """Where x, y and z (forward) go, then the position."""


class TransformAlias(Record):
    """Names a matrix by numbers alone. It is stale once the buffer's generation has changed."""

    entity: U32
    slot: U32
    generation: U32
    index: U32


TRANSFORMS: Buffer[Transform] = Buffer(
    _MATRIX_SLOT,
    "entities.transforms",
    Transform,
    capacity=Per("creatures"),
    owner="entities",
    writer=Phase.HOST,
    role=Role.PRESENTATION,
)
ALIASES: Buffer[TransformAlias] = Buffer(
    7,
    "entities.aliases",
    TransformAlias,
    capacity=Per("creatures"),
    owner="entities",
    writer=Phase.HOST,
    role=Role.PRESENTATION,
)


@kernel
def _set_column(column: Span[float], value: Vec3, last: float) -> None:
    column[0], column[1], column[2], column[3] = value.x, value.y, value.z, last


@kernel
def write_transforms(arena: Arena, origin: Vec3) -> None:
    """An upright matrix, relative to `origin`, and an alias for each entity in use."""
    bodies, count = HOT_ENTITIES.read(arena), 0
    for index in range(HOT_ENTITIES.entry(arena).count):
        body = bodies[index]
        if body.flags == 0 or not is_finite_record(body):
            continue
        forward = unit(body.heading) if dot(body.heading, body.heading) > 1e-12 else Vec3(0.0, 0.0, 1.0)
        level = cross(UP, forward)
        side = unit(level) if dot(level, level) > 1e-12 else Vec3(1.0, 0.0, 0.0)
        columns, alias = TRANSFORMS.write(arena)[count].columns, ALIASES.write(arena)[count]
        _set_column(columns[0], side, 0.0)
        _set_column(columns[1], cross(forward, side), 0.0)
        _set_column(columns[2], forward, 0.0)
        _set_column(columns[3], world_position(body.position) - origin, 1.0)
        alias.entity, alias.slot, alias.index = body.id, _MATRIX_SLOT, count
        alias.generation = TRANSFORMS.entry(arena).generation
        count += 1
    TRANSFORMS.entry(arena).count = ALIASES.entry(arena).count = count
