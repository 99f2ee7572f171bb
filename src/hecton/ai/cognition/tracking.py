"""Keeping a quarry's trail: which way it is going, whether it can be got at, and where it keeps getting away.

All of it is worked out from memories and the level. The velocity comes from an alpha-beta filter.
"""

from hecton.ai.bodies import bodies_m
from hecton.ai.body.feelers import feel
from hecton.ai.cognition.creatures import CREATURES, Creature, MindFlags, species_of
from hecton.ai.cognition.learning import note_lesson
from hecton.ai.cognition.lives import LIVES, Trail
from hecton.ai.cognition.outlook import Outlook
from hecton.ai.cognition.species import Species, is_stiff, lunge_m
from hecton.ai.intent_table import About, Intent, IntentTrait, about_of, intent_is
from hecton.ai.navigation import routes
from hecton.ai.navigation.motion import move, snap
from hecton.ai.navigation.state import UNREACHABLE
from hecton.ai.navigation.sweep import fits
from hecton.ai.sense_table import blur_of
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S, Cause, is_target, ticks
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import ZERO, distance, is_within, length, limited, unit

LOST_TICKS = 4 * TICK_HZ
HIDEOUT_M = 12.0
HIDE_AGAIN_TICKS = 20 * TICK_HZ
VAGUE_M = 4.0
"""A memory that may be further off than this cannot say that its quarry is in a cave."""
GUESS_S = 8.0
"""Lost quarry is taken to have kept going for this long."""
FASTEST_M_S = 20.0


@kernel
def _take_sighting(trail: Trail, outlook: Outlook, here: Vec3) -> None:
    quarry, since_s = outlook.quarry, (outlook.quarry.tick - trail.tick) * TICK_S
    if quarry.party != trail.party:
        trail.party, trail.barred, trail.is_obscured, trail.opening, since_s = quarry.party, 0.0, 0, here, 1e9
    if since_s > LOST_TICKS * TICK_S:
        trail.position, trail.velocity = quarry.position, ZERO
    else:
        error_m, expected = (
            blur_of(quarry.cause) * distance(here, quarry.position),
            trail.position + trail.velocity * since_s,
        )
        surprise, trust = quarry.position - expected, 1.0 / (1.0 + 1.5 * error_m * error_m)
        trail.position = expected + surprise * 0.6
        trail.velocity = limited(trail.velocity + surprise * (0.3 * trust / max(since_s, 0.3)), FASTEST_M_S)
    trail.cause, trail.tick = quarry.cause, quarry.tick


@kernel
def guess_of(arena: Arena, trail: Trail) -> Vec3:
    """Where its quarry could have got to."""
    return move(arena, trail.position, trail.velocity * min((now(arena) - trail.tick) * TICK_S, GUESS_S), 0.0)


@kernel
def _keep_on(creature: Creature, species: Species, trail: Trail) -> None:
    patience = 1.0 + 3.0 * trail.knows_hideout if is_within(trail.position, trail.hideout, HIDEOUT_M) else 1.0
    creature.trail_until = trail.tick + ticks(species.search_s * patience)


@kernel
def _got_away(arena: Arena, index: int, trail: Trail, species: Species, here: Vec3, there: Vec3) -> None:
    """Choose a post off the mouth that it went in by. If it has got away here before, the place is known better."""
    if trail.hid_tick == 0 or not is_within(trail.position, trail.hideout, HIDEOUT_M):
        trail.knows_hideout = 0.0
    elif trail.tick >= trail.hid_tick + HIDE_AGAIN_TICKS and species.learning > 0.0 and is_target(trail.party):
        trail.knows_hideout += species.learning * (1.0 - trail.knows_hideout)
        note_lesson(arena, index, Cause.HIDEOUT, trail.knows_hideout)
    trail.hideout, trail.hid_tick = trail.position, now(arena)
    _keep_on(CREATURES.write(arena)[index], species, trail)
    mouth, back_m = (
        trail.opening,
        2.0 * species.radius_m + 1.0 + (1.7 * species.turn_radius_m if is_stiff(species) else 0.0),
    )
    out = mouth - there
    if not 2.0 < length(out) < 3.0 * HIDEOUT_M:
        mouth, out = here + (there - here) * feel(arena, here, there - here, species.radius_m)[0], here - there
    trail.post = snap(arena, mouth + unit(Vec3(out.x, 0.3 * out.y, out.z)) * back_m, species.berth_m)


@kernel
def _try_the_way(arena: Arena, index: int, trail: Trail, here: Vec3, there: Vec3) -> None:
    creature, species = CREATURES.read(arena)[index], species_of(arena, index)
    reach_m, apart_m = 0.5 * lunge_m(species) + bodies_m(arena, index, trail.party), distance(here, there)
    if blur_of(trail.cause) * apart_m > VAGUE_M + reach_m:
        return
    trail.is_obscured = int((1.0 - feel(arena, here, there - here, species.radius_m)[0]) * apart_m > reach_m)
    if not trail.is_obscured or (trail.barred >= 1.0 and not is_within(there, trail.hideout, 2.0 * HIDEOUT_M)):
        trail.opening, trail.barred = there, max(0.0, trail.barred - 0.34)
    elif trail.barred < 1.0:
        nearest = snap(arena, there, species.berth_m)
        no_route = creature.flags & MindFlags.ROUTED != 0 and routes.status(arena, index) == UNREACHABLE
        has_room = is_within(nearest, there, reach_m + species.berth_m) and fits(arena, nearest, species.berth_m)
        trail.barred = min(1.0, trail.barred + 0.5) if no_route or not has_room else 0.0
        if trail.barred >= 1.0:
            _got_away(arena, index, trail, species, here, there)


@kernel
def keep_trail(arena: Arena, index: int, creature: Creature, species: Species, outlook: Outlook, here: Vec3) -> None:
    """A trail begins when it turns on something, and runs out `search_s` after that was last sensed."""
    trail, quarry, tick = LIVES.write(arena)[index].trail, outlook.quarry, now(arena)
    on_the_trail = about_of(creature.intent) == About.TRAIL
    hunting = on_the_trail or intent_is(creature.intent, IntentTrait.HOSTILE)
    is_news = quarry.tick > trail.tick or (quarry.party != trail.party and not on_the_trail)
    if hunting and quarry.weight > 0.0 and quarry.party != NOBODY and is_news:
        _take_sighting(trail, outlook, here)
        _keep_on(creature, species, trail)
    if tick >= creature.trail_until or not species.known >> Intent.LURK & 1:
        return
    is_lost = tick >= trail.tick + LOST_TICKS
    if is_lost and creature.thought_tick < trail.tick + LOST_TICKS:
        if trail.barred < 1.0 and is_within(here, trail.position, 4.0 * HIDEOUT_M):
            _got_away(arena, index, trail, species, here, guess_of(arena, trail))
            trail.barred = 1.0 if trail.knows_hideout > 0.0 else trail.barred
    elif hunting and creature.scan_tick == tick and not (is_lost and trail.barred >= 1.0):
        _try_the_way(arena, index, trail, here, guess_of(arena, trail) if is_lost else trail.position)
