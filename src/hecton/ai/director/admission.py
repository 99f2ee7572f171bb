"""Who gets to think. Admission follows the Director's coarse focus, never a camera."""

from typing import Annotated

from hecton.ai.cognition.creatures import CREATURES, creature_end, is_alive, position_of
from hecton.ai.director.state import DIRECTOR, RULES, STAGING, WATCHES, StagingFlags
from hecton.ai.state import TARGETS, WORLD, by_quality, target_room
from hecton.ai.vocabulary import Action, is_target
from hecton.data.arena import Arena
from hecton.data.records import U32, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.references import Span
from hecton.kernel.vector import distance

FOCUS_CELL_M = 32.0
BANDS = 32
BAND_M = 16.0
FEWEST_ADMITTED = 8


class _Bands(Record):
    room: Annotated[Span[U32], BANDS]


@kernel
def coarse(point: Vec3) -> Vec3:
    """The centre of the focus cell that holds `point`."""
    cell = point / FOCUS_CELL_M
    return Vec3(floor_int(cell.x) + 0.5, floor_int(cell.y) + 0.5, floor_int(cell.z) + 0.5) * FOCUS_CELL_M


@kernel
def admission_limit(arena: Arena) -> int:
    capacity = len(STAGING.read(arena))
    return min(capacity, max(FEWEST_ADMITTED, int(capacity * by_quality(arena, 0.25, 1.0))))


@kernel
def _focus_distance_m(arena: Arena, index: int) -> float:
    """With no target anywhere, everything is near."""
    nearest = 1e30
    for number in range(target_room(arena)):
        if TARGETS.read(arena)[number].flags:
            nearest = min(nearest, distance(position_of(arena, index), WATCHES.read(arena)[number].focus))
    return 0.0 if nearest == 1e30 else nearest


@kernel
def _band(arena: Arena, index: int) -> int:
    creature = CREATURES.read(arena)[index]
    if is_target(creature.subject) or creature.action != Action.NONE:
        return 0
    return 1 + int(min(BANDS - 2.0, _focus_distance_m(arena, index) / BAND_M))


@kernel
def admit(arena: Arena) -> None:
    """Admit the nearest creatures, by a counting sort over distance bands."""
    staging, bands, director = STAGING.write(arena), _Bands(), DIRECTOR.write(arena)[0]
    for index in range(creature_end(arena)):
        staging[index].flags &= ~(StagingFlags.AWAKE | StagingFlags.ADMITTED | StagingFlags.NEAR)
        if is_alive(arena, index) and CREATURES.read(arena)[index].from_quality <= WORLD.read(arena)[0].quality:
            staging[index].flags |= StagingFlags.AWAKE
            bands.room[_band(arena, index)] += 1
    left = limit = admission_limit(arena)
    for band in range(BANDS):
        bands.room[band] = min(bands.room[band], left)
        left -= bands.room[band]
    director.admitted, director.most_admitted = limit - left, max(director.most_admitted, limit)
    for index in range(creature_end(arena)):
        band = _band(arena, index)
        if staging[index].flags & StagingFlags.AWAKE and bands.room[band]:
            bands.room[band] -= 1
            staging[index].flags |= StagingFlags.ADMITTED
            if band == 0 or _focus_distance_m(arena, index) <= RULES.read(arena)[0].focus_m:
                staging[index].flags |= StagingFlags.NEAR
