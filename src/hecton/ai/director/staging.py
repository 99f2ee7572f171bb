"""Staging hunters: only when provoked, only with tokens, only out of sight, and told an area rather than a place."""

from hecton.ai.bodies import ceiling_y, gap_to
from hecton.ai.body.spine import SPINE_POINTS, SpineView, face_the_room, trace_spine
from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, id_of, position_of, species_of
from hecton.ai.cognition.species import SPECIES, Input, Species
from hecton.ai.cognition.stimuli import PULSES
from hecton.ai.director.state import (
    GROUPS,
    RULES,
    STAGING,
    TALLIES,
    WATCHES,
    WHEREABOUTS,
    DirectorFlags,
    StagingFlags,
    Watch,
    by_difficulty,
    is_awake,
    leader_of,
)
from hecton.ai.director.stress import hardship
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.motion import snap
from hecton.ai.navigation.regions import same_region
from hecton.ai.navigation.sweep import fits, rock_between
from hecton.ai.population import add_creature, remove_creature
from hecton.ai.state import SITES, TARGETS, WORLD, Target, chance, is_exposed, now, target_end
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, Pace, Reason, SiteKind, ticks
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.random import below, between, direction, mix
from hecton.kernel.vector import ZERO, distance, is_within, unit

HIDING_ROCK_M = 3.0
HINT_MISS_M = 10.0
"""A hint is never closer than this to any target."""
HINT_OFF_M = 14.0
WINGS_M = 20.0
"""However far a target sees, this much water beyond it can be staged in."""
_ANY_RANGE_M = 1e9
HINT_TICKS = 15 * TICK_HZ
HARD_PRESSED = 0.5
TRIES = 24
_STREAM = -3


@kernel
def _sight_m(target: Target, radius_m: float, furthest_m: float) -> float:
    """Beyond this, a body of that radius is out of its sight."""
    return min(target.view_m, furthest_m) + target.radius_m + radius_m + 2.0


@kernel
def is_hidden(arena: Arena, place: Vec3, radius_m: float, furthest_m: float) -> bool:
    """Out of every target's sight, whichever way it turns, if none sees beyond `furthest_m`."""
    for number in range(target_end(arena)):
        target = TARGETS.read(arena)[number]
        if target.flags != 0 and is_within(place, target.position, _sight_m(target, radius_m, furthest_m)):
            if rock_between(arena, place, target.position) < HIDING_ROCK_M + 2.0 * radius_m:
                return False
    return True


@kernel
def _is_all_hidden(arena: Arena, index: int) -> bool:
    """From its head to its tail."""
    points, radius_m = SpineView().points, species_of(arena, index).radius_m
    trace_spine(arena, index, position_of(arena, index), points)
    for number in range(SPINE_POINTS):
        if not is_hidden(
            arena, position_of(arena, index) + points[number], radius_m, WORLD.read(arena)[0].visibility_m
        ):
            return False
    return True


@kernel
def _bring_forth(arena: Arena, index: int) -> None:
    """An heir appears at its home once its time has come, unseen."""
    creature = CREATURES.write(arena)[index]
    if now(arena) >= creature.action_end and _is_all_hidden(arena, index):
        creature.flags, creature.thought_tick = creature.flags & ~MindFlags.UNBORN, now(arena) - 1
        creature.stimulus_cursor = PULSES.entry(arena).total
        event = announce(arena, EventKind.PLACE, id_of(arena, index), NOBODY, position_of(arena, index))
        event.detail = species_of(arena, index).id


@kernel
def _stage_far_m(arena: Arena, target: Target, radius_m: float, furthest_m: float) -> float:
    return max(RULES.read(arena)[0].spawn_far_m, _sight_m(target, radius_m, furthest_m) + WINGS_M)


@kernel
def _hiding_place(arena: Arena, target: Target, species: Species, furthest_m: float) -> tuple[bool, Vec3]:
    """A lair in range if there is one, and otherwise any hidden water."""
    sites, count, key, near = SITES.read(arena), SITES.entry(arena).count, chance(arena, _STREAM), target.position
    near_m, radius_m = RULES.read(arena)[0].spawn_near_m + target.radius_m, species.radius_m
    far_m, first = _stage_far_m(arena, target, radius_m, furthest_m), below(key, count)
    water, highest_y = snap(arena, near, 0.0), ceiling_y(arena, species)
    for attempt in range(count + TRIES):
        if attempt < count:
            site = sites[(first + attempt) % count]
            if site.kind != SiteKind.LAIR:
                continue
            place = site.position
        else:
            way, least_m = direction(mix(key, 2 * attempt)), near_m if attempt & 1 else max(near_m, far_m - WINGS_M)
            apart = between(mix(key, 2 * attempt + 1), least_m, far_m)
            place = near + unit(Vec3(way.x, way.y * min(0.2, 10.0 / apart), way.z)) * apart
        place = Vec3(place.x, min(place.y, highest_y), place.z)
        if near_m <= distance(place, near) <= far_m and fits(arena, place, radius_m):
            if same_region(arena, place, water) and is_hidden(arena, place, radius_m, furthest_m):
                return True, place
    return False, ZERO


@kernel
def _affordable_species(arena: Arena, tokens: float, health: float) -> tuple[int, Reason]:
    """None that kills with one bite: if the target is cornered, it has no way past such a hunter."""
    table, count, reason = SPECIES.read(arena), SPECIES.entry(arena).count, Reason.NO_TOKENS
    first = below(mix(chance(arena, _STREAM), -1), count)
    for step in range(count):
        species = table[(first + step) % count]
        if 0.0 < species.tokens <= tokens:
            if species.damage < health:
                return (first + step) % count, reason
            reason = Reason.UNDER_PRESSURE
    return -1, reason


@kernel
def _hint(arena: Arena, index: int, number: int) -> None:
    """Point at somewhere about the target's focus cell, but never at a target."""
    key, off_m = mix(chance(arena, _STREAM), -2 - index), HINT_OFF_M + TARGETS.read(arena)[number].radius_m
    for attempt in range(TRIES):
        area = snap(arena, WATCHES.read(arena)[number].focus + direction(mix(key, attempt)) * off_m, 1.0)
        clear = fits(arena, area, 1.0)
        for other in range(target_end(arena)):
            target = TARGETS.read(arena)[other]
            clear = clear and (target.flags == 0 or distance(area, target.position) >= HINT_MISS_M + target.radius_m)
        if clear:
            staging = STAGING.write(arena)[index]
            staging.hint, staging.hint_tick = area, now(arena)
            announce(arena, EventKind.HINT, id_of(arena, index), TARGET_PARTY + number, area)
            return


@kernel
def attention_of(watch: Watch) -> float:
    """Depth makes noise and light count for more, and is nothing without them."""
    return (watch.noise + watch.light) * (1.0 + 0.3 * watch.depth)


@kernel
def _objection(arena: Arena, number: int) -> Reason:
    """Why not to stage a hunter for this target now, or `NOISE` if there is no reason."""
    group, rules = GROUPS.read(arena)[leader_of(arena, number)], RULES.read(arena)[0]
    latest = max(group.engaged_tick, group.spawn_tick)
    if group.phase != Pace.BUILDUP:
        return Reason.PACING
    if not is_exposed(TARGETS.read(arena)[number]):
        return Reason.SHELTERED
    if attention_of(WATCHES.read(arena)[number]) < rules.provocation:
        return Reason.QUIET
    if hardship(TARGETS.read(arena)[number], rules) > HARD_PRESSED or group.flags & DirectorFlags.WAY_OUT_OPEN:
        return Reason.UNDER_PRESSURE
    if group.staged >= int(by_difficulty(arena, 1.0, 3.0)) + (group.members - 1) // 2:
        return Reason.STAGE_FULL
    if latest and now(arena) - latest < ticks(rules.cooldown_s):
        return Reason.RECENT_ENCOUNTER
    return Reason.NOISE


@kernel
def _stage(arena: Arena, number: int) -> Reason:
    group, watch = GROUPS.write(arena)[leader_of(arena, number)], WATCHES.write(arena)[number]
    target = TARGETS.read(arena)[number]
    kind, reason = _affordable_species(arena, group.tokens, target.health)
    if kind < 0:
        return reason
    species = SPECIES.read(arena)[kind]
    found, place = _hiding_place(arena, target, species, _ANY_RANGE_M)
    if not found:  # the level may be too small for that, and then the murk must hide it
        found, place = _hiding_place(arena, target, species, WORLD.read(arena)[0].visibility_m)
    if not found:
        return Reason.NO_HIDDEN_PLACE
    index = add_creature(arena, kind, place, 0.0, target.position - place)
    if index < 0:
        return Reason.STAGE_FULL
    face_the_room(arena, index)
    CREATURES.write(arena)[index].drives[Input.HUNGER] = 0.9
    STAGING.write(arena)[index].flags |= StagingFlags.STAGED
    WHEREABOUTS.write(arena)[index].nearest, WHEREABOUTS.write(arena)[index].focus_m = number, 0.0
    group.tokens, group.spawn_tick = group.tokens - species.tokens, now(arena)
    reason = Reason.NOISE if watch.noise >= watch.light else Reason.LIGHT
    if watch.noise + watch.light < RULES.read(arena)[0].provocation:
        reason = Reason.DEPTH
    watch.noise = watch.light = 0.0
    event = announce(arena, EventKind.SPAWN, id_of(arena, index), TARGET_PARTY + number, place)
    event.value, event.detail, event.cause = group.tokens, species.id, reason
    _hint(arena, index, number)
    return reason


@kernel
def _tend(arena: Arena, index: int) -> None:
    """Keep a staged hunter near the action during buildup, and take it away unseen afterwards."""
    nearest, rules = WHEREABOUTS.read(arena)[index].nearest, RULES.read(arena)[0]
    idle = intent_is(CREATURES.read(arena)[index].intent, IntentTrait.IDLE)
    if nearest < 0:
        if idle:
            remove_creature(arena, index, Reason.WITHDRAWN)
        return
    leader, species = leader_of(arena, nearest), species_of(arena, index)
    group, target, loudest = (
        GROUPS.write(arena)[leader],
        TARGETS.read(arena)[nearest],
        TALLIES.read(arena)[leader].chosen,
    )
    apart, far_m = gap_to(arena, index, target), _stage_far_m(arena, target, species.radius_m, _ANY_RANGE_M)
    leaving = (group.phase == Pace.RELAX and apart > rules.spawn_near_m) or apart > 1.5 * far_m
    if idle and leaving and _is_all_hidden(arena, index):
        group.tokens = min(rules.token_budget, group.tokens + 0.5 * species.tokens)
        remove_creature(arena, index, Reason.WITHDRAWN)
        return
    group.staged += 1
    drawn = attention_of(WATCHES.read(arena)[loudest]) > 0.3 * rules.provocation
    due = now(arena) >= STAGING.read(arena)[index].hint_tick + HINT_TICKS
    creature = CREATURES.write(arena)[index]
    on_its_way = intent_is(creature.intent, IntentTrait.CURIOUS) and apart > rules.spawn_near_m + WINGS_M
    if (idle or on_its_way) and drawn and due and group.phase == Pace.BUILDUP:
        if on_its_way:  # one that had to be staged far off would lose interest before it arrived
            creature.drives[Input.CURIOSITY] = 1.0
        _hint(arena, index, loudest)


@kernel
def _find_loudest(arena: Arena) -> None:
    """Leave in each leader's tally the member that has drawn most attention. A hard-pressed one shields no other."""
    tallies, rules = TALLIES.write(arena), RULES.read(arena)[0]
    for number in range(target_end(arena)):
        leader, target = leader_of(arena, number), TARGETS.read(arena)[number]
        tallies[number].best, tallies[number].chosen, GROUPS.write(arena)[number].staged = -1.0, number, 0
        attention = attention_of(WATCHES.read(arena)[number])
        attention = min(attention, 0.99 * rules.provocation) if hardship(target, rules) > HARD_PRESSED else attention
        if leader >= 0 and is_exposed(target) and attention > tallies[leader].best:
            tallies[leader].best, tallies[leader].chosen = attention, number


@kernel
def stage_encounters(arena: Arena) -> None:
    _find_loudest(arena)
    for index in range(creature_end(arena)):
        if STAGING.read(arena)[index].flags & StagingFlags.STAGED and is_awake(arena, index):
            _tend(arena, index)
        elif CREATURES.read(arena)[index].flags & MindFlags.UNBORN:
            _bring_forth(arena, index)
    for leader in range(target_end(arena)):
        if leader_of(arena, leader) != leader:
            continue
        group, loudest = GROUPS.write(arena)[leader], TALLIES.read(arena)[leader].chosen
        reason = _objection(arena, loudest)
        if reason == Reason.NOISE:
            reason = _stage(arena, loudest)
        if reason != group.reason and group.spawn_tick != now(arena):
            focus = WATCHES.read(arena)[loudest].focus
            announce(arena, EventKind.HOLD, NOBODY, TARGET_PARTY + loudest, focus).cause = reason
        group.reason = reason
