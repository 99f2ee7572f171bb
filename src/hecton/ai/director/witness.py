"""What targets could perceive: calls heard, silhouettes seen and sonar contacts. Attack permits rest on these."""

from hecton.ai.cognition.creatures import creature_end, id_of, index_of, position_of
from hecton.ai.cognition.stimuli import line_of_sight, muffling, transmission
from hecton.ai.cognition.thinking import CALLS
from hecton.ai.director.state import is_awake, warning_of
from hecton.ai.events import EventKind, announce
from hecton.ai.sense_table import Sense
from hecton.ai.state import TARGETS, Target, chance, is_exposed, now, target_room
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ, Cue
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.random import direction, mix
from hecton.kernel.vector import distance, dot

SONAR_M = 70.0
LOOK_TICKS = 5
SHOW_AGAIN_TICKS = 4 * TICK_HZ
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
    apart, view_m = distance(place, target.position), target.view_m * target.clarity
    if apart >= view_m or dot(place - target.position, target.facing) < target.view_cosine * apart:
        return False
    return apart < view_m * line_of_sight(arena, place, target.position)


@kernel
def _listen(arena: Arena, target: Target, number: int) -> None:
    calls = CALLS.read(arena)
    for entry in range(CALLS.entry(arena).count):
        call = calls[entry]
        index = index_of(arena, call.creature)
        carries_m = min(call.range_m, target.hearing_m) * muffling(arena, call.position, target.position)
        if index >= 0 and distance(call.position, target.position) < carries_m:
            _cue(arena, Cue.ACOUSTIC, index, number, call.position, 0.12)
            warning = warning_of(arena, index, number)
            if call.party == TARGET_PARTY + number and warning.heard == 0:
                warning.heard = now(arena)


@kernel
def _look(arena: Arena, target: Target, number: int) -> None:
    for index in range(creature_end(arena)):
        if is_awake(arena, index) and can_see(arena, target, position_of(arena, index)):
            warning = warning_of(arena, index, number)
            if warning.shown == 0 or now(arena) >= warning.shown + SHOW_AGAIN_TICKS:
                warning.shown = warning.read = now(arena)
                _cue(arena, Cue.SILHOUETTE, index, number, position_of(arena, index), 0.0)


@kernel
def witness(arena: Arena) -> None:
    targets = TARGETS.read(arena)
    for number in range(target_room(arena)):
        if is_exposed(targets[number]):
            _listen(arena, targets[number], number)
            if now(arena) % LOOK_TICKS == 0:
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
