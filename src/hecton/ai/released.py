"""The world's records as each release stored them, and how they become today's. Python and the library share this.

Before a stored record changes, copy it here as it was released and add a row to `UPGRADES`. Never edit a copy.
Records that grow with the senses or the intents are here already.
"""

from typing import Annotated, Any

from hecton.ai.body.state import BODIES, Care
from hecton.ai.cognition.creatures import CREATURES, Creature, position_of
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.neighbours import BEADS, GRID, STARTS
from hecton.ai.cognition.species import (
    PITCH_DEG,
    POISE,
    POISE_S,
    REGROW_S,
    SEARCH_S,
    SPECIES,
    Scoring,
    Species,
    complete_species,
)
from hecton.ai.cognition.thinking import Call, CognitionTotals
from hecton.ai.director.admission import admission_limit
from hecton.ai.director.settings import Pacing
from hecton.ai.director.state import (
    DIRECTOR,
    GROUPS,
    STAGING,
    WATCHES,
    DirectorFlags,
    Group,
    PacingRules,
    Staging,
    StagingFlags,
    Watch,
)
from hecton.ai.navigation.integrity import mark_supplied
from hecton.ai.navigation.state import TILED_BUFFERS
from hecton.ai.state import SKY, TARGETS, Target, now, target_room
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.records import F32, F64, I64, U8, U32, Double3, Float3, Record
from hecton.data.upgrades import Upgrade, stored_stride, tag_of, upgrade_record, upgrade_table
from hecton.kernel import kernel
from hecton.kernel.addresses import address_of
from hecton.kernel.references import Span, clear

STATE_VERSION = 2
"""Rises when a release changes what a stored field means, or adds a truth buffer. `finish_upgrade` bridges each."""


class Species1(Record):
    intents: Annotated[Span[Scoring], 9]
    senses_m: Annotated[Span[F32], 10]
    appeal: Annotated[Span[F32], 10]
    dread: Annotated[Span[F32], 10]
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
    diet: U32
    name: Annotated[Span[U8], 32]


class CognitionTotals1(Record):
    intent_seconds: Annotated[Span[F64], 9]
    active: U32
    max_active: U32


class PacingRules1(Record):
    token_budget: F32
    tokens_per_minute: F32
    peak_stress: F32
    calm_stress: F32
    peak_min_s: F32
    peak_max_s: F32
    relax_min_s: F32
    relax_max_s: F32
    stress_decay_s: F32
    longest_encounter_s: F32
    cooldown_s: F32
    provocation: F32
    spawn_near_m: F32
    spawn_far_m: F32
    focus_m: F32
    _pad0: U32


class Staging1(Record):
    hint: Double3
    hint_tick: U32
    flags: U32
    permits: U32
    _pad0: U32


class Creature1(Record):
    goal: Double3
    planned_goal: Double3
    regard: Double3
    home: Double3
    meal: Double3
    stimulus_cursor: I64
    host_inputs: Annotated[Span[F32], 4]
    wanted_m_s: F32
    cornered: F32
    meal_weight: F32
    meal_party: U32
    from_quality: F32
    intent_tick: U32
    cause_tick: U32
    action_tick: U32
    action_end: U32
    scan_tick: U32
    survey_tick: U32
    plan_tick: U32
    call_tick: U32
    memory_head: U32
    memory_tick: U32
    drives: Annotated[Span[F32], 7]
    current: Float3
    way: Float3
    last_step: Float3
    previous_heading: Float3
    way_m_s: F32
    free_m: F32
    species: U32
    flags: U32
    intent: U32
    subject: U32
    cause: U32
    action: U32
    thought_tick: U32
    _pad0: U32


class Call1(Record):
    position: Double3
    range_m: F32
    creature: U32
    party: U32
    _pad0: U32


class Target1(Record):
    position: Double3
    facing: Float3
    radius_m: F32
    view_m: F32
    view_cosine: F32
    hearing_m: F32
    lamp: F32
    health: F32
    oxygen: F32
    power: F32
    clarity: F32
    route: F32
    reach_m: F32
    flags: U32
    _pad0: U32


class Director1(Record):
    phase_seconds: Annotated[Span[F32], 4]
    stress: F32
    tokens: F32
    hold_s: F32
    phase: U32
    phase_tick: U32
    reason: U32
    flags: U32
    engaged_since: U32
    engaged_tick: U32
    spawn_tick: U32
    admitted: U32
    most_admitted: U32
    refuge: U32
    staged: U32


class Watch1(Record):
    focus: Double3
    stress: F32
    health: F32
    noise: F32
    light: F32
    depth: F32
    enemy: F32


UPGRADES = upgrade_table(
    [
        Upgrade(
            Species1,
            Species,
            {"poise": POISE, "poise_s": POISE_S, "pitch_deg": PITCH_DEG, "search_s": SEARCH_S, "regrow_s": REGROW_S},
        ),
        Upgrade(Creature1, Creature, {"live_memories": (1 << 16) - 1}),
        Upgrade(Call1, Call),
        Upgrade(Target1, Target),
        Upgrade(Director1, Group),
        Upgrade(Watch1, Watch),
        Upgrade(CognitionTotals1, CognitionTotals),
        Upgrade(PacingRules1, PacingRules, Pacing().model_dump()),
        Upgrade(Staging1, Staging, renamed={"permits": "permit"}),
    ]
)
ADDED_IN: dict[Buffer[Any], int] = dict.fromkeys((DIRECTOR, SKY, BODIES, LIVES, GRID, STARTS, BEADS, *TILED_BUFFERS), 2)
"""The version from which a save holds each of these. From an earlier one, it starts as zeros."""
SPECIES_TAG, RULES_TAG = tag_of(Species), tag_of(PacingRules)
SPECIES_BYTES, RULES_BYTES = Species.layout.size, PacingRules.layout.size
_WAY_OUT_TICKS = 60 * TICK_HZ
_SPECIES_1, _RULES_1 = tag_of(Species1), tag_of(PacingRules1)
"""Version 1 tagged neither species files nor species commands, so 0 stands for these."""


@kernel
def species_stride(tag: int) -> int:
    """The bytes of a species that was stored with this tag, or 0 if no release had it."""
    return stored_stride(UPGRADES, tag or _SPECIES_1, SPECIES_TAG, SPECIES_BYTES)


@kernel
def read_species(tag: int, source: int, species: Species) -> bool:
    clear(species)
    upgrade_record(UPGRADES, tag or _SPECIES_1, SPECIES_TAG, source, species_stride(tag), address_of(species))
    complete_species(species)
    return species_stride(tag) > 0


@kernel
def read_rules(tag: int, source: int, size: int, rules: PacingRules) -> bool:
    if not 0 < size == stored_stride(UPGRADES, tag or _RULES_1, RULES_TAG, RULES_BYTES):
        return False
    upgrade_record(UPGRADES, tag or _RULES_1, RULES_TAG, source, size, address_of(rules))
    return True


@kernel
def _from_version_1(arena: Arena) -> None:
    """All targets were one group, a permit was a bit for each of four, and a body was a ball."""
    for index in range(min(SPECIES.entry(arena).count, len(SPECIES.read(arena)))):
        complete_species(SPECIES.write(arena)[index])
    staging, group, director = STAGING.write(arena), GROUPS.write(arena)[0], DIRECTOR.write(arena)[0]
    director.held, director.most_admitted = group.flags & DirectorFlags.HELD, admission_limit(arena)
    group.flags &= ~DirectorFlags.HELD
    group.answer_end = now(arena) + _WAY_OUT_TICKS if group.flags else 0
    for number in range(target_room(arena)):
        target, watch = TARGETS.read(arena)[number], WATCHES.write(arena)[number]
        if target.flags:
            TARGETS.entry(arena).count, group.members = number + 1, group.members + 1
            watch.leader, watch.told_phase = 1, group.phase + 1 if group.phase_tick else 0
    for index in range(len(staging)):
        director.admitted += staging[index].flags & StagingFlags.ADMITTED != 0
        BODIES.write(arena)[index].care = Care.STEP
        CREATURES.write(arena)[index].lunge_from = position_of(arena, index)
        bits, staging[index].permit = staging[index].permit, NOBODY
        for number in range(4):
            if bits >> number & 1:
                staging[index].permit = TARGET_PARTY + number


@kernel
def finish_upgrade(arena: Arena, version: int) -> None:
    """What copying by name cannot do. The arena has not been checked yet, so this trusts no stored index."""
    mark_supplied(arena)
    if version < 2 and target_room(arena):
        _from_version_1(arena)
