"""What the Director owns. Its `Staging` entry is the only thing of the Director's that a creature reads."""

from typing import Annotated

from hecton.ai.state import SAVED, THINKING, target_room
from hecton.ai.vocabulary import Pace, Reason, is_target
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer, Per, Phase
from hecton.data.records import F32, F64, U32, Double3, Record
from hecton.kernel import kernel
from hecton.kernel.enums import Flags
from hecton.kernel.references import Span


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
    _pad0: U32


class DirectorFlags(Flags):
    HELD = 1
    """The host has paused the Director, and its focus with it."""
    WAY_OUT_OPEN = 2
    CATASTROPHIC = 4


class Director(Record, boundaries=SAVED):
    phase_seconds: Annotated[Span[F32], 4]
    """The time spent in each phase."""
    stress: F32
    """From 0 to 1."""
    tokens: F32
    """What it has to pay for hunters with."""
    hold_s: F32
    """How long this peak or relax lasts, at least."""
    phase: Pace
    phase_tick: U32
    """When the phase began."""
    reason: Reason
    """For its latest decision about staging."""
    flags: DirectorFlags
    engaged_since: U32
    """When the present engagement began, or 0."""
    engaged_tick: U32
    """When a creature last had a target in mind."""
    spawn_tick: U32
    """When it last staged a hunter."""
    admitted: U32
    """The creatures that think at present."""
    most_admitted: U32
    """The limit at the highest quality so far."""
    refuge: U32
    """The site whose route is being checked, plus one."""
    staged: U32
    """The hunters that it has on stage."""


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
    """These three build up as it makes noise, shows light and stays deep."""
    enemy: F32
    """From 0 to 1: how near the creatures are that have it in mind."""


class StagingFlags(Flags):
    AWAKE = 1
    """Alive, and not dormant at this quality."""
    ADMITTED = 2
    """It thinks and moves."""
    NEAR = 4
    STAGED = 8
    """The Director paid for it, and will take it away."""
    RESTRAINED = 16


class Staging(Record, boundaries=SAVED):
    hint: Double3
    """An area that the Director has pointed it to, in metres."""
    hint_tick: U32
    """When it did."""
    flags: StagingFlags
    permit: U32
    """The party of the target that it may attack, or `NOBODY`."""
    _pad0: U32


class Forewarning(Record, boundaries=SAVED):
    """What one target has perceived of one creature, as ticks."""

    heard: U32
    """A call that is still too recent to count."""
    warned: U32
    """The latest call that was heard long enough ago."""
    read: U32
    """The latest silhouette or sonar contact."""
    shown: U32
    """The latest silhouette that was announced."""


RULES: Buffer[PacingRules] = Buffer(
    30,
    "director.rules",
    PacingRules,
    capacity=1,
    owner="director",
    writer=Phase.SETUP,
    readers=(Phase.INPUTS, Phase.DIRECTOR, Phase.SWAP),
)
DIRECTOR: Buffer[Director] = Buffer(
    31,
    "director.state",
    Director,
    capacity=1,
    owner="director",
    writer=Phase.DIRECTOR,
    lent_to=(Phase.INPUTS,),
    readers=(Phase.SWAP, Phase.TELEMETRY),
    black_box=("phase", "stress", "tokens"),
)
WATCHES: Buffer[Watch] = Buffer(
    32,
    "director.watches",
    Watch,
    capacity=Per("targets"),
    owner="director",
    writer=Phase.DIRECTOR,
    lent_to=(Phase.INPUTS,),
)
STAGING: Buffer[Staging] = Buffer(
    33,
    "director.staging",
    Staging,
    capacity=Per("creatures"),
    owner="director",
    writer=Phase.DIRECTOR,
    lent_to=(Phase.INPUTS, Phase.MOTION),
    readers=(*THINKING, Phase.SWAP),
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
def is_awake(arena: Arena, index: int) -> bool:
    return STAGING.read(arena)[index].flags & StagingFlags.AWAKE != 0


@kernel
def is_permitted(arena: Arena, index: int, party: int) -> bool:
    """Whether a creature may attack `party`. Only targets are protected."""
    return not is_target(party) or STAGING.read(arena)[index].permit == party


@kernel
def warning_of(arena: Arena, index: int, target: int) -> Forewarning:
    return WARNINGS.write(arena)[index * target_room(arena) + target]
