"""The swap phase: what the host and presentation may read, published to front buffers relative to the host's origin."""

from typing import Annotated, Any

from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, species_of
from hecton.ai.cognition.species import DRIVES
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
from hecton.ai.state import WORLD, target_end
from hecton.ai.swarm.schools import SCHOOLS, Formation, is_present
from hecton.ai.vocabulary import TICK_HZ, Action, Pace, Reason
from hecton.data.arena import Arena
from hecton.data.buffers import DoubleBuffer, Per, Phase
from hecton.data.directory import Role
from hecton.data.entities import HOT_ENTITIES, EntityFlags, world_position
from hecton.data.records import F32, U32, Float3, Record
from hecton.data.signals import swap
from hecton.kernel import kernel
from hecton.kernel.enums import Flags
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
    """Metres from the host's origin."""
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


@kernel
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
    view.intent, view.cause, view.subject = creature.intent, creature.cause, creature.subject
    view.flags = (
        (0 if body.flags & EntityFlags.ALIVE else CreatureFlags.DEAD)  # type: ignore[assignment]
        | (CreatureFlags.ADMITTED if STAGING.read(arena)[index].flags & StagingFlags.ADMITTED else 0)
        | (CreatureFlags.HOST_MOVES if creature.flags & MindFlags.HOST_MOVES else 0)
        | (CreatureFlags.CAN_BITE if creature.action == Action.STRIKE and not creature.flags & MindFlags.BITTEN else 0)
    )


@kernel
def _publish_creatures(arena: Arena) -> bool:
    views, bodies, staging = CREATURE_VIEWS.write(arena), HOT_ENTITIES.read(arena), STAGING.read(arena)
    count, finite = 0, True
    for index in range(creature_end(arena)):
        if staging[index].flags & StagingFlags.AWAKE or bodies[index].flags == EntityFlags.USED:
            _describe(arena, index, views[count])
            sound = all_finite(views[count].position + views[count].heading)
            count, finite = count + int(sound), finite and sound
    CREATURE_VIEWS.entry(arena).pending = count
    swap(arena, CREATURE_VIEWS)
    return finite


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
def publish_views(arena: Arena) -> bool:
    """False if something had a non-finite pose, and was left out."""
    view, director, world = DIRECTOR_VIEW.write(arena)[0], DIRECTOR.read(arena)[0], WORLD.read(arena)[0]
    view.tick, view.quality = world.tick, world.quality
    group = first_group(arena)
    view.phase, view.reason, view.stress, view.flags = group.phase, group.reason, group.stress, _flags_of(arena, group)
    view.tokens, view.token_budget = group.tokens, RULES.read(arena)[0].token_budget
    view.admitted, view.admission_limit = director.admitted, max(director.admitted, admission_limit(arena))
    DIRECTOR_VIEW.entry(arena).pending = 1
    swap(arena, DIRECTOR_VIEW)
    _publish_groups(arena)
    return _publish_creatures(arena) & publish_schools(arena)
