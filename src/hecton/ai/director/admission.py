"""Who gets to think. Admission follows each target's focus, the coarse cell that it is in, and never a camera."""

from typing import Annotated

from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, is_alive, position_of, species_of
from hecton.ai.director.roaming import is_away
from hecton.ai.director.state import DIRECTOR, RULES, STAGING, WATCHES, WHEREABOUTS, StagingFlags
from hecton.ai.state import TARGETS, WORLD, by_quality, target_end
from hecton.ai.vocabulary import Action, is_target
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.data.records import U32, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.references import Span
from hecton.kernel.vector import distance

FOCUS_CELL_M = 32.0
BANDS = 32
BAND_M = 16.0
FEWEST_ADMITTED = 8
CLOSE_M = 80.0
"""From a focus, which may be 28 m from its target."""
_DANGEROUS, _BUSY = 0, 1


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
def locate_creatures(arena: Arena) -> None:
    """Find each creature's nearest target. With no target anywhere, everything is near."""
    targets, watches, places = TARGETS.read(arena), WATCHES.read(arena), WHEREABOUTS.write(arena)
    for index in range(creature_end(arena)):
        here, nearest, nearest_m = position_of(arena, index), -1, 1e30
        for number in range(target_end(arena)):
            apart = distance(here, watches[number].focus) - targets[number].radius_m
            if targets[number].flags and apart < nearest_m:
                nearest, nearest_m = number, apart
        gap_m = nearest_m - HOT_ENTITIES.read(arena)[index].radius_m
        places[index].nearest, places[index].focus_m = nearest, max(0.0, gap_m) if nearest >= 0 else 0.0


@kernel
def _band(arena: Arena, index: int) -> int:
    creature, place = CREATURES.read(arena)[index], WHEREABOUTS.read(arena)[index]
    involved = is_target(creature.subject) or STAGING.read(arena)[index].flags & StagingFlags.STAGED != 0
    if species_of(arena, index).damage > 0.0 and place.nearest >= 0 and (involved or place.focus_m <= CLOSE_M):
        return _DANGEROUS
    if involved or creature.action != Action.NONE or creature.flags & MindFlags.FORCED:
        return _BUSY
    return _BUSY + 1 + int(min(BANDS - _BUSY - 2.0, place.focus_m / BAND_M))


@kernel
def admit(arena: Arena) -> None:
    """Admit the nearest creatures, by a counting sort over distance bands. Quality never keeps a danger out."""
    staging, bands, director = STAGING.write(arena), _Bands(), DIRECTOR.write(arena)[0]
    for index in range(creature_end(arena)):
        staging[index].flags &= ~(StagingFlags.AWAKE | StagingFlags.ADMITTED | StagingFlags.NEAR | StagingFlags.CLOSE)
        creature = CREATURES.read(arena)[index]
        is_here = is_alive(arena, index) and not creature.flags & MindFlags.UNBORN and not is_away(arena, index)
        if is_here and creature.from_quality <= WORLD.read(arena)[0].quality:
            staging[index].flags |= StagingFlags.AWAKE
            bands.room[_band(arena, index)] += 1
    left = limit = max(admission_limit(arena), bands.room[_DANGEROUS])
    for band in range(BANDS):
        bands.room[band] = min(bands.room[band], left)
        left -= bands.room[band]
    director.admitted, director.most_admitted = limit - left, max(director.most_admitted, limit)
    for index in range(creature_end(arena)):
        band = _band(arena, index)
        if staging[index].flags & StagingFlags.AWAKE and bands.room[band]:
            bands.room[band] -= 1
            staging[index].flags |= StagingFlags.ADMITTED | (StagingFlags.CLOSE if band == _DANGEROUS else 0)
            if band <= _BUSY or WHEREABOUTS.read(arena)[index].focus_m <= RULES.read(arena)[0].focus_m:
                staging[index].flags |= StagingFlags.NEAR
