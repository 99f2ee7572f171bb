"""Staging hunters: only when provoked, only with tokens, only out of sight, and told an area rather than a place."""

from hecton.ai.cognition.creatures import CREATURES, creature_end, id_of, position_of, species_of
from hecton.ai.cognition.species import SPECIES, Input
from hecton.ai.director.state import DIRECTOR, RULES, STAGING, WATCHES, DirectorFlags, StagingFlags, Watch
from hecton.ai.director.stress import hardship
from hecton.ai.events import EventKind, announce
from hecton.ai.intent_table import IntentTrait, intent_is
from hecton.ai.navigation.motion import snap
from hecton.ai.navigation.regions import same_region
from hecton.ai.navigation.sweep import fits, rock_between
from hecton.ai.population import add_creature, remove_creature
from hecton.ai.state import SITES, TARGETS, by_quality, chance, is_exposed, now, target_room
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, TICK_HZ, Pace, Reason, SiteKind, ticks
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.random import below, between, direction, mix
from hecton.kernel.vector import ZERO, distance, unit

HIDING_ROCK_M = 3.0
HINT_MISS_M = 10.0
"""A hint is never closer than this to any target."""
HINT_TICKS = 15 * TICK_HZ
TRIES = 24
_STREAM = -3


@kernel
def is_hidden(arena: Arena, place: Vec3, radius_m: float) -> bool:
    """Out of every target's sight, whichever way it turns."""
    for number in range(target_room(arena)):
        target = TARGETS.read(arena)[number]
        in_range = target.flags != 0 and distance(place, target.position) < target.view_m + radius_m + 2.0
        if in_range and rock_between(arena, place, target.position) < HIDING_ROCK_M + 2.0 * radius_m:
            return False
    return True


@kernel
def _hiding_place(arena: Arena, near: Vec3, radius_m: float) -> tuple[bool, Vec3]:
    """A lair in range if there is one, and otherwise any hidden water."""
    rules, sites, count, key = RULES.read(arena)[0], SITES.read(arena), SITES.entry(arena).count, chance(arena, _STREAM)
    first = below(key, count)
    for attempt in range(count + TRIES):
        if attempt < count:
            site = sites[(first + attempt) % count]
            if site.kind != SiteKind.LAIR:
                continue
            place = site.position
        else:
            way = direction(mix(key, 2 * attempt))
            far_m = between(mix(key, 2 * attempt + 1), rules.spawn_near_m, rules.spawn_far_m)
            place = near + unit(Vec3(way.x, 0.2 * way.y, way.z)) * far_m
        in_range = rules.spawn_near_m <= distance(place, near) <= rules.spawn_far_m
        if in_range and fits(arena, place, radius_m) and same_region(arena, place, near):
            if is_hidden(arena, place, radius_m):
                return True, place
    return False, ZERO


@kernel
def _affordable_species(arena: Arena) -> int:
    table, count, tokens = SPECIES.read(arena), SPECIES.entry(arena).count, DIRECTOR.read(arena)[0].tokens
    first = below(mix(chance(arena, _STREAM), -1), count)
    for step in range(count):
        if 0.0 < table[(first + step) % count].tokens <= tokens:
            return (first + step) % count
    return -1


@kernel
def _hint(arena: Arena, index: int, number: int) -> None:
    """Point at somewhere in the target's focus cell, but never at a target."""
    key = mix(chance(arena, _STREAM), -2 - index)
    for attempt in range(TRIES):
        area = snap(arena, WATCHES.read(arena)[number].focus + direction(mix(key, attempt)) * 14.0, 1.0)
        clear = fits(arena, area, 1.0)
        for other in range(target_room(arena)):
            target = TARGETS.read(arena)[other]
            clear = clear and (target.flags == 0 or distance(area, target.position) >= HINT_MISS_M)
        if clear:
            staging = STAGING.write(arena)[index]
            staging.hint, staging.hint_tick = area, now(arena)
            announce(arena, EventKind.HINT, id_of(arena, index), TARGET_PARTY + number, area)
            return


@kernel
def _attention(watch: Watch) -> float:
    """Depth makes noise and light count for more, and is nothing without them."""
    return (watch.noise + watch.light) * (1.0 + 0.3 * watch.depth)


@kernel
def _objection(arena: Arena, number: int) -> Reason:
    """Why not to stage a hunter for this target now, or `NOISE` if there is no reason."""
    director, rules = DIRECTOR.read(arena)[0], RULES.read(arena)[0]
    latest = max(director.engaged_tick, director.spawn_tick)
    if director.phase != Pace.BUILDUP:
        return Reason.PACING
    if not is_exposed(TARGETS.read(arena)[number]):
        return Reason.SHELTERED
    if _attention(WATCHES.read(arena)[number]) < rules.provocation:
        return Reason.QUIET
    if hardship(TARGETS.read(arena)[number], rules) > 0.5 or director.flags & DirectorFlags.WAY_OUT_OPEN:
        return Reason.UNDER_PRESSURE
    if director.staged >= int(by_quality(arena, 1.0, 3.0)):
        return Reason.STAGE_FULL
    if latest and now(arena) - latest < ticks(rules.cooldown_s):
        return Reason.RECENT_ENCOUNTER
    return Reason.NOISE


@kernel
def _stage(arena: Arena, number: int) -> Reason:
    director, watch = DIRECTOR.write(arena)[0], WATCHES.write(arena)[number]
    kind = _affordable_species(arena)
    if kind < 0:
        return Reason.NO_TOKENS
    species = SPECIES.read(arena)[kind]
    if species.damage >= TARGETS.read(arena)[number].health:
        return Reason.UNDER_PRESSURE  # if it is cornered, it has no way past a hunter that kills with one bite
    found, place = _hiding_place(arena, TARGETS.read(arena)[number].position, species.radius_m)
    if not found:
        return Reason.NO_HIDDEN_PLACE
    index = add_creature(arena, kind, place, 0.0)
    if index < 0:
        return Reason.STAGE_FULL
    CREATURES.write(arena)[index].drives[Input.HUNGER] = 0.9
    STAGING.write(arena)[index].flags |= StagingFlags.STAGED
    director.tokens -= species.tokens
    director.spawn_tick = now(arena)
    reason = Reason.NOISE if watch.noise >= watch.light else Reason.LIGHT
    if watch.noise + watch.light < RULES.read(arena)[0].provocation:
        reason = Reason.DEPTH
    watch.noise = watch.light = 0.0
    event = announce(arena, EventKind.SPAWN, id_of(arena, index), TARGET_PARTY + number, place)
    event.value, event.detail, event.cause = director.tokens, species.id, reason
    _hint(arena, index, number)
    return reason


@kernel
def _tend(arena: Arena, number: int) -> None:
    """Keep staged hunters near the action during buildup, and take them away unseen afterwards."""
    director, rules = DIRECTOR.write(arena)[0], RULES.read(arena)[0]
    director.staged = 0
    for index in range(creature_end(arena)):
        staging, creature = STAGING.read(arena)[index], CREATURES.read(arena)[index]
        if not staging.flags & StagingFlags.STAGED or not staging.flags & StagingFlags.AWAKE:
            continue
        place, species = position_of(arena, index), species_of(arena, index)
        apart = distance(place, TARGETS.read(arena)[number].position)
        idle = intent_is(creature.intent, IntentTrait.IDLE)
        leaving = (director.phase == Pace.RELAX and apart > rules.spawn_near_m) or apart > 1.5 * rules.spawn_far_m
        if idle and leaving and is_hidden(arena, place, species.radius_m):
            director.tokens = min(rules.token_budget, director.tokens + 0.5 * species.tokens)
            remove_creature(arena, index, Reason.WITHDRAWN)
            continue
        director.staged += 1
        drawn = _attention(WATCHES.read(arena)[number]) > 0.3 * rules.provocation
        if idle and drawn and director.phase == Pace.BUILDUP and now(arena) >= staging.hint_tick + HINT_TICKS:
            _hint(arena, index, number)


@kernel
def stage_encounters(arena: Arena) -> None:
    director, loudest, most = DIRECTOR.write(arena)[0], 0, -1.0
    for number in range(target_room(arena)):
        if is_exposed(TARGETS.read(arena)[number]) and _attention(WATCHES.read(arena)[number]) > most:
            loudest, most = number, _attention(WATCHES.read(arena)[number])
    _tend(arena, loudest)
    reason = _objection(arena, loudest)
    if reason == Reason.NOISE:
        reason = _stage(arena, loudest)
    if reason != director.reason and director.spawn_tick != now(arena):
        announce(arena, EventKind.HOLD, NOBODY, NOBODY, WATCHES.read(arena)[loudest].focus).cause = reason
    director.reason = reason
