"""The swap phase: what the host and presentation may read, published to front buffers relative to the host's origin."""

from typing import Annotated, Any

from hecton.ai.body.spine import SpineView, trace_spine
from hecton.ai.body.state import BODIES, FETCH_AHEAD, fetch_motion
from hecton.ai.cognition.creatures import CREATURES, MindFlags, index_of, species_of
from hecton.ai.cognition.species import DRIVES, Swim
from hecton.ai.director.admission import admission_limit
from hecton.ai.director.state import (
    DIRECTOR,
    GROUPS,
    RULES,
    STAGING,
    DirectorFlags,
    Group,
    StagingFlags,
    first_group,
    leader_of,
)
from hecton.ai.intent_table import Intent
from hecton.ai.shares import SHARES, share_count, share_span
from hecton.ai.state import SKY, WORLD, target_end
from hecton.ai.swarm.schools import SCHOOLS, Formation, is_present
from hecton.ai.vocabulary import TICK_HZ, Action, Pace, Reason
from hecton.data.arena import Arena
from hecton.data.buffers import DoubleBuffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES, EntityFlags, world_position
from hecton.data.records import F32, U32, Float3, Record
from hecton.data.signals import swap
from hecton.kernel import inline_kernel, kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.enums import Flags
from hecton.kernel.prefetch import prefetch
from hecton.kernel.references import Span
from hecton.kernel.vector import all_finite, cross, length


class CreatureFlags(Flags):
    DEAD = 1
    ADMITTED = 2
    HOST_MOVES = 4
    CAN_BITE = 8
    """It is striking and has not yet landed. The host checks for contact and confirms the hit."""


class CreatureView(Record):
    position: Float3
    """The centre of its head, in metres from the host's origin."""
    previous_position: Float3
    """Before the last tick, for drawing between ticks."""
    heading: Float3
    """Of length 1."""
    previous_heading: Float3
    desired_velocity: Float3
    """Metres a second. A host that owns its motion steers by this."""
    drives: Annotated[Span[F32], DRIVES]
    """Hunger, fear, fatigue, threat, territory, curiosity and injury."""
    speed_m_s: F32
    """Over the ground."""
    turn_rad_s: F32
    """Positive to its left."""
    action_phase: F32
    """From 0 to 1 through its action."""
    radius_m: F32
    length_m: F32
    """From its nose, which is `radius_m` ahead of `position`, to its tail."""
    bank: F32
    """Radians of roll into a turn, positive to its left."""
    effort: F32
    """From 0, adrift, to 1, flat out."""
    tail_phase: F32
    """From 0 to 1 through one beat of its tail or wings."""
    tail_hz: F32
    """Beats a second, for drawing between ticks."""
    damage: F32
    """One bite, as a share of a target's full health."""
    id: U32
    """Never used again for another."""
    species: U32
    """Its species' stable id."""
    intent: Intent
    cause: U32
    """Why it has its intent: a `Sense` or a `Cause`."""
    subject: U32
    """The party that its intent is about."""
    action: Action
    flags: CreatureFlags
    swim: Swim


class SchoolView(Record):
    centre: Float3
    """Metres from the host's origin."""
    velocity: Float3
    """Metres a second."""
    spread_m: F32
    """Its radius."""
    fish: F32
    """How many it has now."""
    density: F32
    """Fish per cubic metre."""
    alarm: F32
    """From 0 to 1."""
    formation: Formation
    index: U32
    """The one that the host placed it with."""


class DirectorView(Record):
    """Its pacing is that of the lowest-numbered target's group."""

    tick: U32
    """How many ticks have run."""
    quality: F32
    """From 0 to 1."""
    phase: Pace
    reason: Reason
    """For its latest decision about staging a hunter."""
    stress: F32
    """From 0 to 1."""
    tokens: F32
    """What it has to pay for hunters with."""
    token_budget: F32
    """The most that it can hold."""
    flags: DirectorFlags
    admitted: U32
    """The creatures that think at present."""
    admission_limit: U32
    """The most that may, at this quality."""
    hour: F32
    """The time of day, from 0 to 24."""
    night: F32
    """0 by day and 1 at night."""


class GroupView(Record):
    """The pacing of one target, which it shares with those near it."""

    target: U32
    group: U32
    """The lowest number among the targets that it is paced with."""
    members: U32
    phase: Pace
    reason: Reason
    """For the latest decision about staging a hunter."""
    stress: F32
    """The group's, from 0 to 1."""
    tokens: F32
    flags: DirectorFlags


_spines_at = raw_view(SpineView.shape)
_PUBLISHED: dict[str, Any] = {
    "owner": "dispatcher",
    "writer": Phase.SWAP,
    "readers": (Phase.TELEMETRY, Phase.HOST),
    "role": Role.PRESENTATION,
}
CREATURE_VIEWS: DoubleBuffer[CreatureView] = DoubleBuffer(
    37, "views.creatures", CreatureView, capacity=Per("creatures"), **_PUBLISHED
)
SCHOOL_VIEWS: DoubleBuffer[SchoolView] = DoubleBuffer(
    38, "views.schools", SchoolView, capacity=Per("schools"), **_PUBLISHED
)
DIRECTOR_VIEW: DoubleBuffer[DirectorView] = DoubleBuffer(39, "views.director", DirectorView, capacity=1, **_PUBLISHED)
GROUP_VIEWS: DoubleBuffer[GroupView] = DoubleBuffer(
    47, "views.groups", GroupView, capacity=Per("targets"), **_PUBLISHED
)


@inline_kernel
def _describe(arena: Arena, index: int, view: CreatureView) -> None:
    body, creature, world = HOT_ENTITIES.read(arena)[index], CREATURES.read(arena)[index], WORLD.read(arena)[0]
    species, position = species_of(arena, index), world_position(body.position) - world.origin
    view.position, view.previous_position = position, position - creature.last_step
    view.heading, view.previous_heading = body.heading, creature.previous_heading
    view.desired_velocity, view.speed_m_s = creature.way * creature.way_m_s, length(body.velocity)
    view.turn_rad_s = cross(creature.previous_heading, body.heading).y * TICK_HZ
    for drive in range(DRIVES):
        view.drives[drive] = creature.drives[drive]
    view.action, view.action_phase = creature.action, 0.0
    if creature.action != Action.NONE:
        view.action_phase = (world.tick - creature.action_tick) / max(1, creature.action_end - creature.action_tick)
    view.radius_m, view.damage, view.id, view.species = body.radius_m, species.damage, body.id, species.id
    moves = BODIES.read(arena)[index]
    view.bank, view.effort, view.tail_phase, view.tail_hz = moves.bank, moves.effort, moves.tail_phase, moves.tail_hz
    view.length_m, view.swim = species.length_m, species.swim
    view.intent, view.cause, view.subject = creature.intent, creature.cause, creature.subject
    view.flags = (
        (0 if body.flags & EntityFlags.ALIVE else CreatureFlags.DEAD)  # type: ignore[assignment]
        | (CreatureFlags.ADMITTED if STAGING.read(arena)[index].flags & StagingFlags.ADMITTED else 0)
        | (CreatureFlags.HOST_MOVES if creature.flags & MindFlags.HOST_MOVES else 0)
        | (CreatureFlags.CAN_BITE if creature.action == Action.STRIKE and not creature.flags & MindFlags.BITTEN else 0)
    )


@inline_kernel
def is_shown(arena: Arena, index: int) -> bool:
    return (
        STAGING.read(arena)[index].flags & StagingFlags.AWAKE != 0
        or HOT_ENTITIES.read(arena)[index].flags == EntityFlags.USED
    )


@kernel
def begin_views(arena: Arena) -> None:
    count = 0
    for number in range(share_count(arena)):
        first, end = share_span(arena, number)
        SHARES.write(arena)[number].first_view = count
        for index in range(first, end):
            count += is_shown(arena, index)
    CREATURE_VIEWS.entry(arena).pending = count


@kernel
def describe_share(arena: Arena, number: int) -> None:
    (first, end), share, views = share_span(arena, number), SHARES.write(arena)[number], CREATURE_VIEWS.write(arena)
    row, finite = share.first_view, True
    for index in range(first, end):
        if is_shown(arena, index):
            fetch_motion(arena, index)
            prefetch(views[min(row + FETCH_AHEAD, len(views) - 1)])
            _describe(arena, index, views[row])
            row, finite = row + 1, finite and all_finite(views[row].position + views[row].heading)
    share.not_finite = int(not finite)


@kernel
def _publish_creatures(arena: Arena) -> bool:
    views, entry, finite, kept = CREATURE_VIEWS.write(arena), CREATURE_VIEWS.entry(arena), True, 0
    for number in range(share_count(arena)):
        finite = finite and not SHARES.read(arena)[number].not_finite
    for row in range(0 if finite else entry.pending):
        views[kept] = views[row]
        kept += all_finite(views[row].position + views[row].heading)
    entry.pending = entry.pending if finite else kept
    swap(arena, CREATURE_VIEWS)
    return finite


@kernel
def write_spines(arena: Arena, least_length_m: float, address: int, room: int) -> int:
    """Write up to `room` spines, of the creatures that are at least that long, and return how many there are."""
    views, spines, count = CREATURE_VIEWS.read(arena), _spines_at(address, 0, room), 0
    for row in range(CREATURE_VIEWS.entry(arena).count):
        if views[row].length_m >= least_length_m - 1e-4:
            if count < room:
                spines[count].id = views[row].id
                trace_spine(arena, index_of(arena, views[row].id), WORLD.read(arena)[0].origin, spines[count].points)
            count += 1
    return count


@kernel
def publish_schools(arena: Arena) -> bool:
    views, schools, count, finite = SCHOOL_VIEWS.write(arena), SCHOOLS.read(arena), 0, True
    for number in range(SCHOOLS.entry(arena).count):
        school, view = schools[number], views[count]
        if not all_finite(school.centre):
            finite = False
        elif is_present(arena, school):
            view.centre, view.velocity = school.centre - WORLD.read(arena)[0].origin, school.velocity
            view.spread_m, view.fish, view.density, view.alarm = (
                school.spread_m,
                school.fish,
                school.density,
                school.alarm,
            )
            view.formation, view.index = school.formation, number
            count += 1
    SCHOOL_VIEWS.entry(arena).pending = count
    swap(arena, SCHOOL_VIEWS)
    return finite


@kernel
def _flags_of(arena: Arena, group: Group) -> DirectorFlags:
    return group.flags | DirectorFlags.HELD if DIRECTOR.read(arena)[0].held else group.flags


@kernel
def _publish_groups(arena: Arena) -> None:
    views, count = GROUP_VIEWS.write(arena), 0
    for number in range(target_end(arena)):
        leader = leader_of(arena, number)
        if leader >= 0:
            view, group, count = views[count], GROUPS.read(arena)[leader], count + 1
            view.target, view.group, view.members, view.flags = number, leader, group.members, _flags_of(arena, group)
            view.phase, view.reason, view.stress, view.tokens = group.phase, group.reason, group.stress, group.tokens
    GROUP_VIEWS.entry(arena).pending = count
    swap(arena, GROUP_VIEWS)


@kernel
def end_views(arena: Arena) -> bool:
    """Once every share has been described. False if something had a non-finite pose, and was left out."""
    view, director, world = DIRECTOR_VIEW.write(arena)[0], DIRECTOR.read(arena)[0], WORLD.read(arena)[0]
    view.tick, view.quality = world.tick, world.quality
    group = first_group(arena)
    view.phase, view.reason, view.stress, view.flags = group.phase, group.reason, group.stress, _flags_of(arena, group)
    view.tokens, view.token_budget = group.tokens, RULES.read(arena)[0].token_budget
    view.admitted, view.admission_limit = director.admitted, max(director.admitted, admission_limit(arena))
    sky = SKY.read(arena)[0]
    view.hour, view.night = sky.past_noon_h + (12.0 if sky.past_noon_h < 12.0 else -12.0), sky.night
    DIRECTOR_VIEW.entry(arena).pending = 1
    swap(arena, DIRECTOR_VIEW)
    _publish_groups(arena)
    return _publish_creatures(arena) & publish_schools(arena)


@kernel
def publish_views(arena: Arena) -> bool:
    """The whole phase, on one thread."""
    begin_views(arena)
    for number in range(share_count(arena)):
        describe_share(arena, number)
    return end_views(arena)
