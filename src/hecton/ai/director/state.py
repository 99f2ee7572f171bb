"""What the Director owns. Its `Staging` entry is the only thing of the Director's that a creature reads."""

from typing import Annotated, Any

from hecton.ai.state import SAVED, THINKING, target_end, target_room
from hecton.ai.vocabulary import Pace, Reason, is_target
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.records import F32, F64, I32, U32, Double3, Record
from hecton.kernel import kernel
from hecton.kernel.enums import Flags
from hecton.kernel.maths import lerp
from hecton.kernel.references import Span, is_finite_record


class PacingRules(Record, boundaries=SAVED):
    """`settings.Pacing` explains each."""

    oxygen_weight: F64
    power_weight: F64
    clarity_weight: F64
    route_weight: F64
    lamp_weight: F64
    low_oxygen: F64
    recovered_oxygen: F64
    usual_radius_m: F64
    warning_lead_s: F64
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
    difficulty: F32
    decay_max_s: F32
    least_wind_up_s: F32
    least_bite_gap_s: F32
    hit_lag_s: F32
    group_m: F32
    way_out_s: F32


class DirectorFlags(Flags):
    NONE = 0
    HELD = 1
    """The host has paused the Director, and its focus with it."""
    WAY_OUT_OPEN = 2
    CATASTROPHIC = 4


class Director(Record, boundaries=SAVED):
    """What all groups share."""

    admitted: U32
    """The creatures that think at present."""
    most_admitted: U32
    """The most that have been allowed to."""
    held: U32
    """1 while the host has paused it."""
    _pad0: U32


class Group(Record, boundaries=SAVED):
    """The pacing of targets that are near one another. It is kept in the row of the lowest-numbered, its leader."""

    phase_seconds: Annotated[Span[F32], 4]
    """The time spent in each phase."""
    stress: F32
    """Its most stressed member's, from 0 to 1."""
    tokens: F32
    """What it has to pay for hunters with."""
    hold_s: F32
    """How long this peak or relax lasts, at least."""
    phase: Pace
    phase_tick: U32
    """When the phase began; 0 in a group that is new."""
    phase_reason: Reason
    reason: Reason
    """For the latest decision about staging."""
    flags: DirectorFlags
    answer_end: U32
    """When its latest way out or catastrophe runs out; 0 once it has had air."""
    engaged_since: U32
    """When the present engagement began, or 0."""
    engaged_tick: U32
    """When a creature last had a member in mind."""
    spawn_tick: U32
    """When a hunter was last staged for it."""
    refuge: U32
    """The site whose route is being checked, plus one."""
    staged: U32
    """The hunters that are on stage for it."""
    members: U32
    _pad0: U32


class Watch(Record, boundaries=SAVED):
    """The Director's reading of one target."""

    focus: Double3
    """The centre of the coarse cell that it is in."""
    stress: F32
    """From 0 to 1."""
    health: F32
    """The target's, a second ago."""
    noise: F32
    light: F32
    depth: F32
    """These three build up as it makes noise, shows light and stays deep, in seconds of full noise."""
    enemy: F32
    """From 0 to 1: how near the creatures are that have it in mind."""
    worst_bite: F32
    """The most health that the host has taken from it for one bite."""
    leader: U32
    """The row of its group, plus one; 0 until it is in one."""
    told_phase: U32
    """The phase that was last announced for it, plus one."""
    bite_tick: U32
    """When it was last bitten."""
    spared_until: U32
    """No permit to attack it is given before this tick."""
    _pad0: U32


class Tally(Record):
    """Working space for one target, within one of the Director's steps."""

    best: F64
    """The lowest bid so far."""
    chosen: I32
    """Whose it is, or -1."""
    count: I32


class Whereabouts(Record):
    """Working space for one creature, within one of the Director's steps."""

    focus_m: F32
    """From the nearest target's focus, less both their radii. 0 if there is no target."""
    nearest: I32
    """That target's number, or -1."""


class StagingFlags(Flags):
    AWAKE = 1
    """Alive, and not dormant at this quality."""
    ADMITTED = 2
    """It thinks and moves."""
    NEAR = 4
    """It is within `focus_m` of a target, and thinks more often for it."""
    STAGED = 8
    """The Director paid for it, and will take it away."""
    RESTRAINED = 16
    """It is to ease off."""
    CLOSE = 32
    """It could harm a target soon, so it thinks and remembers in full, at any quality."""
    MUST_DISPLAY = 64
    """Its bite could kill, and its target has not yet had a look at it."""


class Staging(Record, boundaries=SAVED):
    hint: Double3
    """An area that the Director has pointed it to, in metres."""
    hint_tick: U32
    """When it did."""
    flags: StagingFlags
    permit: U32
    """The party of the target that it may attack, or `NOBODY`."""
    permit_tick: U32
    """When its latest turn with a permit began."""


class Forewarning(Record, boundaries=SAVED):
    """What one target has perceived of one creature, as ticks."""

    heard: U32
    """A call that is still too recent to count."""
    warned: U32
    """The latest call that was heard long enough ago."""
    read: U32
    """From when the latest silhouette, sonar contact or surge counts."""
    shown: U32
    """The latest silhouette that was announced."""


RULES: Buffer[PacingRules] = Buffer(
    30,
    "director.rules",
    PacingRules,
    capacity=1,
    owner="director",
    writer=Phase.INPUTS,
    readers=(Phase.DIRECTOR, Phase.MOTION, Phase.SWAP),
)
_OWNED: dict[str, Any] = {"owner": "director", "writer": Phase.DIRECTOR}
DIRECTOR: Buffer[Director] = Buffer(
    70, "director.shared", Director, capacity=1, lent_to=(Phase.INPUTS, Phase.MOTION), readers=(Phase.SWAP,), **_OWNED
)
GROUPS: Buffer[Group] = Buffer(
    31,
    "director.state",
    Group,
    capacity=Per("targets"),
    readers=(Phase.SWAP, Phase.TELEMETRY),
    black_box=("phase", "stress", "tokens"),
    **_OWNED,
)
TALLIES: Buffer[Tally] = Buffer(71, "director.tallies", Tally, capacity=Per("targets"), role=Role.SCRATCH, **_OWNED)
WHEREABOUTS: Buffer[Whereabouts] = Buffer(
    72, "director.whereabouts", Whereabouts, capacity=Per("creatures"), role=Role.SCRATCH, **_OWNED
)
WATCHES: Buffer[Watch] = Buffer(
    32,
    "director.watches",
    Watch,
    capacity=Per("targets"),
    owner="director",
    writer=Phase.DIRECTOR,
    lent_to=(Phase.INPUTS, Phase.MOTION),
)
STAGING: Buffer[Staging] = Buffer(
    33,
    "director.staging",
    Staging,
    capacity=Per("creatures"),
    owner="director",
    writer=Phase.DIRECTOR,
    lent_to=(Phase.INPUTS, Phase.MOTION),
    readers=(*THINKING, Phase.SWAP, Phase.TELEMETRY),
)
WARNINGS: Buffer[Forewarning] = Buffer(
    34,
    "director.warnings",
    Forewarning,
    capacity=Per("creatures", by="targets"),
    owner="director",
    writer=Phase.DIRECTOR,
    lent_to=(Phase.INPUTS, Phase.MOTION),
)


@kernel
def rules_are_sound(rules: PacingRules) -> bool:
    longest_s = max(rules.peak_max_s, rules.relax_max_s, rules.cooldown_s, abs(rules.warning_lead_s))
    longest_s = max(longest_s, abs(rules.way_out_s), abs(rules.least_bite_gap_s), abs(rules.least_wind_up_s))
    longest_s = max(longest_s, abs(rules.hit_lag_s))
    positive = min(rules.stress_decay_s, rules.usual_radius_m) > 0.0 and 0.0 <= rules.difficulty <= 1.0
    positive = positive and min(rules.token_budget, rules.tokens_per_minute, rules.cooldown_s) >= 0.0
    return (
        is_finite_record(rules) and positive and longest_s <= 1e6 and max(rules.spawn_far_m, rules.token_budget) <= 1e6
    )


@kernel
def by_difficulty(arena: Arena, easiest: float, hardest: float) -> float:
    return lerp(easiest, hardest, RULES.read(arena)[0].difficulty)


@kernel
def leader_of(arena: Arena, number: int) -> int:
    """The row of a target's group, or -1 if it is in none."""
    return WATCHES.read(arena)[number].leader - 1 if number >= 0 else -1


@kernel
def first_group(arena: Arena) -> Group:
    """That of the lowest-numbered target."""
    for number in range(target_end(arena)):
        if leader_of(arena, number) >= 0:
            return GROUPS.read(arena)[leader_of(arena, number)]
    return GROUPS.read(arena)[0]


@kernel
def is_awake(arena: Arena, index: int) -> bool:
    return STAGING.read(arena)[index].flags & StagingFlags.AWAKE != 0


@kernel
def is_permitted(arena: Arena, index: int, party: int) -> bool:
    """Whether a creature may attack `party`. Only targets are protected."""
    return not is_target(party) or STAGING.read(arena)[index].permit == party


@kernel
def warning_of(arena: Arena, index: int, target: int) -> Forewarning:
    return WARNINGS.write(arena)[index * target_room(arena) + target]
