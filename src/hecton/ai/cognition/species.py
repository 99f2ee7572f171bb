"""A species as the runtime holds it. `species_file` reads these from TOML."""

import math
from typing import Annotated

from hecton.ai.intent_table import INTENTS, Intent
from hecton.ai.sense_table import SENSES, sense_row
from hecton.ai.state import SAVED, THINKING
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.layouts import Boundary
from hecton.data.records import F32, U8, U32, Record
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.enums import Choice, Flags
from hecton.kernel.maths import PI, clamp, sin
from hecton.kernel.references import Span, is_finite_record

MAX_SPECIES_ID = 65535
CURVES_PER_INTENT = 5
CURVE_POINTS = 4
NAME_BYTES = 32
SENSE_ROOM = SENSES + SENSES % 2
"""Even, so that a new sense leaves a species a multiple of 8 bytes."""
POISE, POISE_S, PITCH_DEG, SEARCH_S, REGROW_S = 0.025, 10.0, 50.0, 30.0, 300.0
"""The defaults."""
MOST_LINKS = 16
LONGEST_RADII = 2 * MOST_LINKS
"""A body is at most this many radii long, so that the balls at the joints of its spine leave no gap."""
LONGEST_ATTACK_S = 3.0
"""Wind-up and strike together. At any difficulty, a bite still lands within 30 s of its warning."""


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
    NIGHT = 19
    LOST = 20
    BARRED = 21
    ALLIES = 22
    CARRION = 23


INPUTS = len(Input)
DRIVES = 7
HOST_INPUTS = 4


class Diet(Flags):
    FORAGE = 1
    SCHOOLS = 2
    CREATURES = 4
    CARRION = 8


class Swim(Choice):
    """A way of swimming."""

    UNSTATED = 0
    """`complete_species` chooses one."""
    CRUISER = 1
    """It never stops, and turns in wide banked arcs, as a shark does."""
    HOVERER = 2
    """It can hang in one place, turn on the spot, and rise straight up."""
    EEL = 3
    """It can stop, and bends through tight corners."""
    RAY = 4
    """It glides and banks steeply, and stops only to rest."""


class BodyFlags(Flags):
    BREACHES = 1
    """It may leave the water. Others stay wholly under the surface."""


class Curve(Record, boundaries=SAVED):
    """Straight lines between points, level beyond the ends."""

    x: Annotated[Span[F32], CURVE_POINTS]
    """The input at each point, rising, from 0 to 1."""
    y: Annotated[Span[F32], CURVE_POINTS]
    """The factor at each point, from 0 to 1."""
    input: Input
    """What it reads."""
    points: U32
    """How many are in use."""


class Scoring(Record, boundaries=SAVED):
    """An intent scores its weight times all its curves."""

    curves: Annotated[Span[Curve], CURVES_PER_INTENT]
    weight: F32
    """The score when every curve gives 1."""
    count: U32
    """How many curves are in use."""


class Species(Record, boundaries=SAVED | Boundary.FILE):
    intents: Annotated[Span[Scoring], INTENTS]
    """How each `Intent` is scored."""
    senses_m: Annotated[Span[F32], SENSE_ROOM]
    """For each row of the sense table, the range at which strength 1 is just felt. 0 is no such sense."""
    appeal: Annotated[Span[F32], SENSE_ROOM]
    """For each sense, from 0 to 1: how much what it brings means quarry."""
    dread: Annotated[Span[F32], SENSE_ROOM]
    """For each sense, from 0 to 1: how much it means menace."""
    radius_m: F32
    """Of its head, the ball that bites. The rest of its body tapers behind that."""
    length_m: F32
    """From nose to tail."""
    turn_radius_m: F32
    """Of its tightest turn while it is under way."""
    accel_m_s2: F32
    """The most that it ever accelerates by, which it does in a strike or to stop short of something."""
    pitch_deg: F32
    """The steepest that it points up or down."""
    cruise_m_s: F32
    """The speed that it can keep up."""
    burst_m_s: F32
    """Its speed in a charge or in flight, which tires it."""
    turn_deg_s: F32
    """The fastest that it turns."""
    memory_s: F32
    """A memory fades to nothing over this time."""
    commitment_s: F32
    """It keeps an intent at least this long, unless an urgent one interrupts."""
    hunger_s: F32
    """From fed to starving."""
    stamina_s: F32
    """From rested to spent, at burst speed."""
    patience_s: F32
    """From first having quarry to being fully roused."""
    territory_m: F32
    """Its range round its home."""
    standoff_m: F32
    """The distance at which it circles its quarry."""
    call_m: F32
    """How far its warning carries in open water."""
    strike_m: F32
    """The distance from which it strikes."""
    damage: F32
    """One bite, as a share of a target's full health. 0 never attacks."""
    wind_up_s: F32
    """From the first sign of an attack to the lunge."""
    strike_s: F32
    """The lunge, in which it can bite."""
    recovery_s: F32
    """After the lunge, before it can act again."""
    poise: F32
    """The injury, of which 1 kills, that it must take within a few seconds to break off a wind-up."""
    poise_s: F32
    """After a flinch it strikes at least once, and this long passes, before it flinches again."""
    avoids_threat: F32
    """This and the next two weigh what it remembers in the cost of a route, from 0 to 10."""
    avoids_light: F32
    avoids_noise: F32
    tokens: F32
    """What the Director pays to stage one. 0 is never staged."""
    company_m: F32
    """How far from others of its kind it likes to swim. 0 lives alone."""
    search_s: F32
    """How long it keeps the trail of quarry that it has lost."""
    lead: F32
    """From 0 to 1: how much of its quarry's motion it allows for in its aim."""
    learning: F32
    """From 0 to 1: the share of a trick's effect that is lost each time that it is fooled."""
    regrow_s: F32
    """After another creature has killed one, a newcomer takes its home this much later. 0 is never."""
    pitch_sine: F32
    """This and the next five follow from the rest: `complete_species` works them out."""
    link_m: F32
    """Between the joints of its spine."""
    berth_m: F32
    """The radius that its routes leave clear, so that it can take their corners."""
    nimbleness: F32
    """Per second. It changes its speed by this times the speed that it wants, in ordinary swimming."""
    links: U32
    """How many its spine has."""
    known: U32
    """A bit for each intent that has a weight."""
    id: U32
    """Stable: saves and games refer to it."""
    rank: U32
    """It hunts creatures of lower rank, if it eats creatures."""
    diet: Diet
    """What it eats."""
    body: BodyFlags
    swim: Swim
    _pad0: U32
    name: Annotated[Span[U8], NAME_BYTES]
    """ASCII, padded with zeros."""


SPECIES: Buffer[Species] = Buffer(
    20,
    "cognition.species",
    Species,
    capacity=Per("max_species"),
    owner="cognition",
    writer=Phase.INPUTS,
    readers=(*THINKING, Phase.SWAP),
)
INCOMING_SPECIES: Buffer[Species] = Buffer(
    21, "cognition.incoming_species", Species, capacity=1, owner="cognition", writer=Phase.INPUTS
)


@inline_kernel
def range_of(species: Species, sense: int) -> float:
    """The metres at which it just feels a stimulus of strength 1."""
    return species.senses_m[sense_row(sense)]


@kernel
def species_index(arena: Arena, species_id: int) -> int:
    """Where the species with this stable id is in the table, or -1."""
    table = SPECIES.read(arena)
    for index in range(SPECIES.entry(arena).count):
        if table[index].id == species_id:
            return index
    return -1


@inline_kernel
def is_stiff(species: Species) -> bool:
    """Whether it has to keep swimming."""
    return species.swim in (Swim.CRUISER, Swim.RAY)


@inline_kernel
def hunts(hunter: Species, other: Species) -> bool:
    return hunter.diet & Diet.CREATURES != 0 and hunter.rank > other.rank


@kernel
def lunge_m(species: Species) -> float:
    """The gap from which it strikes: `strike_m`, or as far as it can lunge and still stop."""
    return min(species.strike_m, 0.22 * species.accel_m_s2 * species.strike_s * species.strike_s + 0.35)


@kernel
def complete_species(species: Species) -> None:
    """Choose whatever of its body is 0, as in a file from before bodies, and work out what follows from it."""
    if species.swim == Swim.UNSTATED:
        holds_still = max(species.intents[Intent.LURE].weight, species.intents[Intent.DEFEND].weight) > 0.0
        roves = species.cruise_m_s >= 2.0 or species.radius_m >= 2.0
        species.swim = Swim.CRUISER if roves and not holds_still else Swim.HOVERER
    if species.length_m == 0.0:
        species.length_m = species.radius_m * (8.0 if species.swim == Swim.EEL else 4.0)
    if species.turn_radius_m == 0.0:
        species.turn_radius_m = species.length_m * (0.5 if is_stiff(species) else 0.2)
    if species.accel_m_s2 == 0.0:
        lunge = 4.5 * species.strike_m / (species.strike_s * species.strike_s) if species.damage > 0.0 else 0.0
        species.accel_m_s2 = max(2.5 * species.burst_m_s, lunge)
    species.pitch_sine = sin(clamp(species.pitch_deg, 0.0, 89.0) * (PI / 180.0))
    spine_m = species.length_m - species.radius_m
    species.links = int(clamp(spine_m / species.radius_m + 0.5, 2.0, MOST_LINKS))
    species.link_m = spine_m / species.links
    species.berth_m = max(species.radius_m, 0.3 * species.turn_radius_m if is_stiff(species) else 0.0)
    species.nimbleness = 1.5 / math.sqrt(max(1.0, 0.25 * species.length_m))
    species.known = 0
    for intent in range(INTENTS):
        species.known |= int(species.intents[intent].weight > 0.0) << intent


@kernel
def _body_is_sound(species: Species) -> bool:
    smallest = min(species.length_m, species.turn_radius_m, species.accel_m_s2, species.link_m, species.berth_m)
    largest = max(species.length_m, species.turn_radius_m, species.company_m, species.search_s, species.berth_m)
    return (
        min(smallest, species.nimbleness) >= 0.001
        and max(largest, 0.01 * species.regrow_s, 0.01 * species.accel_m_s2) <= 1000.0
        and min(species.company_m, species.search_s, species.regrow_s, species.lead, species.learning) >= 0.0
        and max(species.lead, species.learning, abs(species.pitch_sine) + 1e-4) <= 1.0
        and 2 <= species.links <= MOST_LINKS
        and Swim.UNSTATED < species.swim <= Swim.RAY
    )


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
    smallest = min(smallest, species.wind_up_s, species.strike_s, species.recovery_s, 10.0 * species.poise)
    largest = max(species.radius_m, species.cruise_m_s, species.burst_m_s, species.memory_s, species.recovery_s)
    return (
        is_finite_record(species)
        and _body_is_sound(species)
        and 1 <= species.id <= MAX_SPECIES_ID
        and smallest >= 0.01
        and max(largest, species.commitment_s, species.territory_m, species.standoff_m, abs(species.poise_s)) <= 1000.0
        and species.wind_up_s + species.strike_s <= LONGEST_ATTACK_S + 1e-6
        and min(species.avoids_threat, species.avoids_light, species.avoids_noise, species.tokens) >= 0.0
    )


@kernel
def adopt_species(arena: Arena, species: Species) -> bool:
    """Add a species, or retune the one with its id."""
    entry = SPECIES.entry(arena)
    index = species_index(arena, species.id)
    if not species_is_sound(species) or (index < 0 and entry.count == entry.capacity):
        return False
    if index < 0:
        index = entry.count
        entry.count += 1
    SPECIES.write(arena)[index] = species
    return True
