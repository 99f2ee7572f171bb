"""What targets could perceive: calls heard, silhouettes seen, sonar contacts and surges. Permits rest on these."""

from hecton.ai.bodies import bodies_m
from hecton.ai.cognition.creatures import creature_end, id_of, index_of, position_of, species_of
from hecton.ai.cognition.stimuli import OPAQUE_ROCK_M, line_of_sight, muffling, transmission
from hecton.ai.cognition.thinking import CALLS
from hecton.ai.director.state import is_awake, warning_of
from hecton.ai.events import EventKind, announce
from hecton.ai.navigation.sweep import rock_between
from hecton.ai.sense_table import Sense
from hecton.ai.state import TARGETS, Target, chance, daylight, is_exposed, now, target_end
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ, Cue
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.random import direction, mix
from hecton.kernel.vector import distance, dot, is_within

SONAR_M = 70.0
FELT_M = 10.0
"""A call that a target cannot hear is felt, through open water, this far beyond where the caller circles."""
LOOK_TICKS = 5
SHOW_AGAIN_TICKS = 4 * TICK_HZ
SURGE_TICKS = 3 * TICK_HZ // 2
"""A surge counts as a look at the creature this long after it."""
DAYLIGHT_TO_SEE = 0.25
"""With this much daylight or more, a target sees as far as it can."""
TOO_DARK = 0.05
_STREAM = -2


@kernel
def _cue(arena: Arena, cue: Cue, index: int, number: int, place: Vec3, blur: float) -> None:
    """Announce a cue where the target would take it to be."""
    apart = distance(place, TARGETS.read(arena)[number].position)
    seems = place + direction(mix(chance(arena, _STREAM), index)) * (blur * apart)
    event = announce(arena, EventKind.CUE, id_of(arena, index), TARGET_PARTY + number, seems)
    event.detail, event.value = cue, apart


@kernel
def can_see(arena: Arena, target: Target, place: Vec3) -> bool:
    """By daylight, or by its own lamp."""
    light = max(target.lamp, saturate(daylight(arena, place) / DAYLIGHT_TO_SEE))
    apart, view_m = distance(place, target.position), target.view_m * target.clarity * light
    if light < TOO_DARK or apart >= view_m or dot(place - target.position, target.facing) < target.view_cosine * apart:
        return False
    return apart < view_m * line_of_sight(arena, place, target.position)


@kernel
def _listen(arena: Arena, target: Target, number: int) -> None:
    calls = CALLS.read(arena)
    for entry in range(CALLS.entry(arena).count):
        call = calls[entry]
        index = index_of(arena, call.creature)
        if index < 0 or call.range_m == 0.0:
            continue
        species, range_m = species_of(arena, index), min(call.range_m, target.hearing_m)
        felt_m = min(call.range_m, species.standoff_m + species.strike_m + FELT_M)
        gap_m = distance(call.position, target.position) - bodies_m(arena, index, TARGET_PARTY + number)
        if gap_m >= max(range_m, felt_m):
            continue
        heard = range_m > 0.0 and gap_m < range_m * muffling(arena, call.position, target.position)
        if not (heard or (gap_m < felt_m and rock_between(arena, call.position, target.position) <= OPAQUE_ROCK_M)):
            continue
        warning = warning_of(arena, index, number)
        if not call.is_display:
            _cue(arena, Cue.ACOUSTIC if heard else Cue.SURGE, index, number, call.position, 0.12)
            if call.party == TARGET_PARTY + number and warning.heard == 0:
                warning.heard = now(arena)
        elif rock_between(arena, call.position, target.position) <= OPAQUE_ROCK_M:
            _cue(arena, Cue.SURGE, index, number, call.position, 0.0)
            warning.read = now(arena) + SURGE_TICKS if call.party == TARGET_PARTY + number else warning.read


@kernel
def _look(arena: Arena, target: Target, number: int) -> None:
    for index in range(creature_end(arena)):
        place = position_of(arena, index)
        if is_within(place, target.position, target.view_m) and is_awake(arena, index):
            warning = warning_of(arena, index, number)
            if (warning.shown == 0 or now(arena) >= warning.shown + SHOW_AGAIN_TICKS) and can_see(arena, target, place):
                warning.shown = warning.read = now(arena)
                _cue(arena, Cue.SILHOUETTE, index, number, place, 0.0)


@kernel
def witness(arena: Arena) -> None:
    targets = TARGETS.read(arena)
    for number in range(target_end(arena)):
        if is_exposed(targets[number]):
            _listen(arena, targets[number], number)
            if (now(arena) + number) % LOOK_TICKS == 0:
                _look(arena, targets[number], number)


@kernel
def echo(arena: Arena, number: int, source: Vec3, strength: float) -> None:
    """A ping comes back from each creature that it reaches, with an uncertain position."""
    for index in range(creature_end(arena)):
        place = position_of(arena, index)
        apart, range_m = distance(source, place), SONAR_M * strength
        if is_awake(arena, index) and apart < range_m:
            if apart < range_m * transmission(arena, Sense.SONAR_PING, source, place):
                warning_of(arena, index, number).read = now(arena)
                _cue(arena, Cue.SONAR, index, number, place, 0.1)
