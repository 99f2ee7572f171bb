"""Looking round at other creatures, twice a second: for hunters, prey, carcasses, and its own kind."""

from hecton.ai.body.state import BODIES
from hecton.ai.cognition.creatures import CREATURES, Creature, id_of, index_of, is_alive, position_of, species_of
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.memory import Memory, remember
from hecton.ai.cognition.neighbours import BEADS, Runs, Sign, find_runs, in_grid
from hecton.ai.cognition.species import Diet, Input, Species, hunts, range_of
from hecton.ai.cognition.stimuli import felt_strength
from hecton.ai.director.state import is_awake
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.sense_table import Sense
from hecton.ai.state import WORLD, daylight
from hecton.ai.vocabulary import NOBODY, Cause
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.data.records import F32, I32, Record
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.simd import LANES, Ints, Mask, dot_lanes, lane_bits, lane_numbers, load_columns, maximum, select
from hecton.kernel.vector import dot

MOST_CANDIDATES = 96
LURE_M = 20.0
"""A lure is looked for within this."""
ALARM_PASSED = 0.85
"""The share of another's alarm that it takes on, so that a wave dies out."""
ALARM_BEHIND_M = 20.0
"""It flees the way that the other does, as if from something this far behind."""
PACK_HUNGER = 0.4
"""The sight of its pack on the hunt makes it at least this hungry."""
CARCASS_SHARE = 0.4
"""Of the range at which it smells blood: that at which it finds the carcass itself."""


_INDEX_BITS, _STEPS = 20, 2046.0
"""A bid is a score of up to `_STEPS`, above a creature's index, so that the greatest word is the best."""


class _Seen(Record):
    """The index of the best of each sort, or -1."""

    hunter: I32
    prey: I32
    carcass: I32
    ally: I32
    alarmed: I32
    hunting: I32
    leader: I32
    alarm: F32


@inline_kernel
def _best(bids: Ints) -> int:
    best = 0
    for lane in range(LANES):
        best = max(best, bids[lane])
    return best


@inline_kernel
def _winner(bids: Ints) -> int:
    return _best(bids) & ((1 << _INDEX_BITS) - 1) if lane_bits(bids > 0) else -1


@inline_kernel
def _bid(best: Ints, wanted: Mask, bid: Ints) -> Ints:
    return maximum(best, select(wanted, bid, 0))


@kernel
def judge(arena: Arena, species: Species, memory: Memory) -> None:
    """Another creature is prey, a predator or neither, whatever sense it came by. Blood keeps its own meaning."""
    other = index_of(arena, memory.party)
    if other >= 0:
        theirs = species_of(arena, other)
        memory.appeal = 0.6 if hunts(species, theirs) else 0.0
        memory.dread = 1.0 if hunts(theirs, species) and memory.cause != Sense.LIGHT else 0.0


@kernel
def _sense_of(arena: Arena, species: Species, other: int, here: Vec3) -> tuple[int, float]:
    """It sees another creature, or failing that feels its wake. Of one that is luring, only the light shows."""
    there, kind = position_of(arena, other), Sense.LIGHT if BODIES.read(arena)[other].is_disguised else Sense.VISUAL
    felt = felt_strength(arena, kind, there, range_of(species, kind), here)
    if felt > 0.0:
        return kind, felt
    return Sense.PRESSURE, felt_strength(arena, Sense.PRESSURE, there, 0.5 * range_of(species, Sense.PRESSURE), here)


@kernel
def notice(arena: Arena, index: int, species: Species, other: int, here: Vec3) -> None:
    if other >= 0 and is_awake(arena, other):
        kind, felt = _sense_of(arena, species, other, here)
        if felt > 0.0:
            judge(arena, species, remember(arena, index, kind, id_of(arena, other), position_of(arena, other), felt))


@kernel
def _survey(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, seen: _Seen) -> None:
    sight_m = min(
        range_of(species, Sense.VISUAL) * min(1.0, 2.0 * daylight(arena, here)), WORLD.read(arena)[0].visibility_m
    )
    range_m = max(sight_m, 0.5 * range_of(species, Sense.PRESSURE), min(LURE_M, range_of(species, Sense.LIGHT)))
    range_m = max(range_m, CARCASS_SHARE * range_of(species, Sense.BLOOD) if species.diet & Diet.CARRION else 0.0) + 2.0
    beads, runs, at, looked, steps = BEADS.read(arena), Runs(), in_grid(arena, here), 0, _STEPS / (range_m * range_m)
    hunter = prey = carcass = ally = alarmed = hunting = leader = allies = Ints(0)
    for run in range(find_runs(arena, at, range_m, runs)):
        first, end = runs.firsts[run], runs.ends[run]
        end = min(end, first + max(MOST_CANDIDATES - looked, LANES))
        looked += max(0, end - first)
        while first < end:
            position, indices, sizes, words = load_columns(beads, first)
            nearness = (range_m * range_m - dot_lanes(position - at, position - at)) * steps
            near, bid = (nearness > 1.0) & (lane_numbers() < end - first), Ints(nearness) << _INDEX_BITS | indices
            rank, signs = words >> 16 & 255, words >> 24
            dead = near & (signs & Sign.DEAD > 0)
            living = near ^ dead
            kin = living & ((words & 0xFFFF ^ creature.species) < 1) & (indices ^ index > 0) & (signs & Sign.TAIL < 1)
            hunter = _bid(hunter, living & (rank > species.rank) & (signs & Sign.EATS_CREATURES > 0), bid)
            prey, carcass, ally = (
                _bid(prey, living & (rank < species.rank), bid),
                _bid(carcass, dead, bid),
                _bid(ally, kin, bid),
            )
            alarmed = _bid(alarmed, kin & (sizes.y > 0.01), Ints(sizes.y * _STEPS) << _INDEX_BITS | indices)
            hunting = _bid(hunting, kin & (signs & Sign.HUNTING > 0), bid)
            leader = _bid(leader, kin & (signs & Sign.TOURING > 0), index - indices)
            allies += select(kin, select(indices < index, Ints(0x10001), 1), 0)
            first += LANES
    counted = 0
    for lane in range(LANES):
        counted += allies[lane]
    creature.allies, creature.place = min(counted & 0xFFFF, 255), min(counted >> 16, 255)
    seen.hunter, seen.prey, seen.carcass = (
        _winner(hunter),
        _winner(prey) if species.diet & Diet.CREATURES else -1,
        _winner(carcass),
    )
    if species.company_m > 0.0:
        seen.ally, seen.alarmed, seen.hunting = _winner(ally), _winner(alarmed), _winner(hunting)
        seen.leader, seen.alarm = (
            index - _best(leader) if _best(leader) else -1,
            (_best(alarmed) >> _INDEX_BITS) / _STEPS,
        )


@kernel
def _takes_alarm(arena: Arena, species: Species, here: Vec3, seen: _Seen) -> bool:
    """Its own sight of the hunter comes first. And one that still faces the danger does not yet show the way."""
    if seen.hunter >= 0 and _sense_of(arena, species, seen.hunter, here)[1] > 0.0:
        return False
    has_turned = dot(HOT_ENTITIES.read(arena)[seen.alarmed].heading, CREATURES.read(arena)[seen.alarmed].way) > 0.0
    return has_turned and _sense_of(arena, species, seen.alarmed, here)[1] > 0.0


@kernel
def _keep_company(arena: Arena, index: int, creature: Creature, species: Species, here: Vec3, seen: _Seen) -> None:
    """Alarm runs through a herd, and one of a pack that is on the hunt draws the rest."""
    life, alarmed, hunting = LIVES.write(arena)[index], seen.alarmed, seen.hunting
    life.ally = id_of(arena, seen.ally) if seen.ally >= 0 else 0
    life.leader = id_of(arena, seen.leader) if seen.leader >= 0 else 0
    alarm = ALARM_PASSED * seen.alarm
    if alarm > creature.alarm + 0.05 and _takes_alarm(arena, species, here, seen):
        behind = here - CREATURES.read(arena)[alarmed].way * ALARM_BEHIND_M
        memory = remember(arena, index, Cause.ALARM, id_of(arena, index), behind, alarm)
        memory.dread = 1.0
    if hunting >= 0 and not intent_is(creature.intent, IntentTrait.HOSTILE):
        if _sense_of(arena, species, hunting, here)[1] > 0.0:
            ahead = HOT_ENTITIES.read(arena)[hunting].heading * species.standoff_m
            remember(arena, index, Cause.ALLY, NOBODY, position_of(arena, hunting) + ahead, 0.5)
            creature.drives[Input.HUNGER] = max(creature.drives[Input.HUNGER], PACK_HUNGER)


@kernel
def look_around(arena: Arena, index: int, here: Vec3) -> None:
    creature, species, seen = CREATURES.write(arena)[index], species_of(arena, index), _Seen()
    _survey(arena, index, creature, species, here, seen)
    notice(arena, index, species, seen.hunter, here)
    notice(arena, index, species, seen.prey, here)
    carcass = seen.carcass
    if species.diet & Diet.CARRION and carcass >= 0 and id_of(arena, carcass) and not is_alive(arena, carcass):
        range_m = max(CARCASS_SHARE * range_of(species, Sense.BLOOD), 0.5 * range_of(species, Sense.VISUAL))
        if felt_strength(arena, Sense.BLOOD, position_of(arena, carcass), range_m, here) > 0.0:
            memory = remember(arena, index, Sense.BLOOD, id_of(arena, carcass), position_of(arena, carcass), 1.0)
            memory.position, memory.dread = position_of(arena, carcass), 0.0
    if species.company_m > 0.0:
        _keep_company(arena, index, creature, species, here, seen)
