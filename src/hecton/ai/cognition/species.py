"""A species as the runtime holds it. `species_file` reads these from TOML."""

from typing import Annotated

from hecton.ai.state import SAVED, THINKING
from hecton.ai.vocabulary import INTENTS, SENSES
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Phase
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U8, U32, Record
from hecton.kernel import kernel
from hecton.kernel.enums import Choice, Flags
from hecton.kernel.references import Span, is_finite_record

MAX_SPECIES = 32
MAX_SPECIES_ID = 65535
CURVES_PER_INTENT = 5
CURVE_POINTS = 4
NAME_BYTES = 32
LONGEST_ATTACK_S = 3.0
"""Wind-up and strike together. With compact's longer wind-up, a bite still lands within 30 s of its warning."""


class Input(Choice):
    """What a scoring curve can read, each from 0 to 1. The first seven are the drives."""

    HUNGER = 0
    FEAR = 1
    FATIGUE = 2
    THREAT = 3
    TERRITORY = 4
    CURIOSITY = 5
    INJURY = 6
    QUARRY = 7
    CLOSENESS = 8
    MENACE = 9
    ODDITY = 10
    FOOD = 11
    AWAY = 12
    CORNERED = 13
    RESTRAINT = 14
    HOST_0 = 15
    HOST_1 = 16
    HOST_2 = 17
    HOST_3 = 18


INPUTS = len(Input)
DRIVES = 7
HOST_INPUTS = 4


class Diet(Flags):
    FORAGE = 1
    SCHOOLS = 2
    CREATURES = 4


class Curve(Record, boundaries=SAVED):
    """Straight lines between points, level beyond the ends."""

    x: Annotated[Span[F32], CURVE_POINTS]
    y: Annotated[Span[F32], CURVE_POINTS]
    input: Input
    points: U32


class Scoring(Record, boundaries=SAVED):
    """An intent scores its weight times all its curves."""

    curves: Annotated[Span[Curve], CURVES_PER_INTENT]
    weight: F32
    count: U32


class Species(Record, boundaries=SAVED | Boundary.FILE):
    intents: Annotated[Span[Scoring], INTENTS]
    senses_m: Annotated[Span[F32], SENSES]
    appeal: Annotated[Span[F32], SENSES]
    dread: Annotated[Span[F32], SENSES]
    radius_m: F32
    cruise_m_s: F32
    burst_m_s: F32
    turn_deg_s: F32
    memory_s: F32
    commitment_s: F32
    hunger_s: F32
    stamina_s: F32
    patience_s: F32
    territory_m: F32
    standoff_m: F32
    call_m: F32
    strike_m: F32
    damage: F32
    wind_up_s: F32
    strike_s: F32
    recovery_s: F32
    avoids_threat: F32
    avoids_light: F32
    avoids_noise: F32
    tokens: F32
    id: U32
    rank: U32
    diet: Diet
    name: Annotated[Span[U8], NAME_BYTES]


SPECIES: Buffer[Species] = Buffer(
    20,
    "cognition.species",
    Species,
    capacity=MAX_SPECIES,
    owner="cognition",
    writer=Phase.INPUTS,
    readers=(*THINKING, Phase.SWAP),
)
INCOMING_SPECIES: Buffer[Species] = Buffer(
    21, "cognition.incoming_species", Species, capacity=1, owner="cognition", writer=Phase.INPUTS
)


@kernel
def species_index(arena: Arena, species_id: int) -> int:
    """Where the species with this stable id is in the table, or -1."""
    table = SPECIES.read(arena)
    for index in range(SPECIES.entry(arena).count):
        if table[index].id == species_id:
            return index
    return -1


@kernel
def species_is_sound(species: Species) -> bool:
    """Whether kernels can run on it: every index in range and every divisor above zero."""
    for intent in range(INTENTS):
        scoring = species.intents[intent]
        if scoring.count > CURVES_PER_INTENT:
            return False
        for index in range(scoring.count):
            curve = scoring.curves[index]
            if curve.input >= INPUTS or not 1 <= curve.points <= CURVE_POINTS:
                return False
    smallest = min(species.radius_m, species.cruise_m_s, species.burst_m_s, species.memory_s, species.hunger_s)
    smallest = min(smallest, species.stamina_s, species.patience_s, species.territory_m, species.standoff_m)
    smallest = min(smallest, species.wind_up_s, species.strike_s, species.recovery_s)
    largest = max(species.radius_m, species.cruise_m_s, species.burst_m_s, species.memory_s, species.recovery_s)
    return (
        is_finite_record(species)
        and 1 <= species.id <= MAX_SPECIES_ID
        and smallest >= 0.01
        and max(largest, species.commitment_s, species.territory_m, species.standoff_m) <= 1000.0
        and species.wind_up_s + species.strike_s <= LONGEST_ATTACK_S + 1e-6
        and min(species.avoids_threat, species.avoids_light, species.avoids_noise, species.tokens) >= 0.0
    )


@kernel
def adopt_species(arena: Arena, species: Species) -> bool:
    """Add a species, or retune the one with its id."""
    entry = SPECIES.entry(arena)
    index = species_index(arena, species.id)
    if not species_is_sound(species) or (index < 0 and entry.count == MAX_SPECIES):
        return False
    if index < 0:
        index = entry.count
        entry.count += 1
    SPECIES.write(arena)[index] = species
    return True
