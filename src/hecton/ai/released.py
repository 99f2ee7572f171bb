"""The world's records as each release stored them, and how they become today's. Python and the library share this.

Before a stored record changes, copy it here as it was released and add a row to `UPGRADES`. Never edit a copy.
Records that grow with the senses or the intents are here already.
"""

from typing import Annotated

from hecton.ai.cognition.species import Scoring, Species
from hecton.ai.cognition.thinking import CognitionTotals
from hecton.ai.director.settings import Pacing
from hecton.ai.director.state import STAGING, PacingRules, Staging
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY
from hecton.data.arena import Arena
from hecton.data.records import F32, F64, U8, U32, Double3, Record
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


UPGRADES = upgrade_table(
    [
        Upgrade(Species1, Species),
        Upgrade(CognitionTotals1, CognitionTotals),
        Upgrade(PacingRules1, PacingRules, Pacing().model_dump()),
        Upgrade(Staging1, Staging, renamed={"permits": "permit"}),
    ]
)
SPECIES_TAG, RULES_TAG = tag_of(Species), tag_of(PacingRules)
SPECIES_BYTES, RULES_BYTES = Species.layout.size, PacingRules.layout.size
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
    return species_stride(tag) > 0


@kernel
def read_rules(tag: int, source: int, size: int, rules: PacingRules) -> bool:
    if not 0 < size == stored_stride(UPGRADES, tag or _RULES_1, RULES_TAG, RULES_BYTES):
        return False
    upgrade_record(UPGRADES, tag or _RULES_1, RULES_TAG, source, size, address_of(rules))
    return True


@kernel
def _from_version_1(arena: Arena) -> None:
    staging = STAGING.write(arena)
    for index in range(len(staging)):
        bits, staging[index].permit = staging[index].permit, NOBODY
        for number in range(4):
            if bits >> number & 1:
                staging[index].permit = TARGET_PARTY + number


@kernel
def finish_upgrade(arena: Arena, version: int) -> None:
    """What copying by name cannot do. The arena has not been checked yet, so this trusts no stored index."""
    if version < 2:
        _from_version_1(arena)
