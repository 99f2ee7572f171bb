"""The lamp, sonar, cutter and decoy. All but the decoy share one battery, and each tells the creatures something."""

from hecton.ai.commands import CommandKind
from hecton.ai.navigation.motion import move
from hecton.ai.sense_table import Sense
from hecton.ai.state import now
from hecton.ai.views import CREATURE_VIEWS, CreatureFlags
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S
from hecton.data.arena import Arena
from hecton.dive.state import (
    BREACH,
    DIVER_PARTY,
    KIT,
    OBJECTIVES,
    Button,
    Diver,
    Happening,
    Progress,
    Task,
    give_off,
    log,
    send,
)
from hecton.kernel import kernel
from hecton.kernel.vector import distance, dot

REACH_M = 2.5
NOISE_TICKS = TICK_HZ // 2
PING_TICKS = 2 * TICK_HZ
DECOY_TICKS = 25 * TICK_HZ
THROW_M_S = 9.0
BURN = 0.03
"""What half a second of the cutter does to a creature."""


@kernel
def _burn_creatures(arena: Arena, diver: Diver) -> None:
    views = CREATURE_VIEWS.read(arena)
    for index in range(CREATURE_VIEWS.entry(arena).count):
        view = views[index]
        apart = distance(view.position, diver.position)
        ahead = dot(view.position - diver.position, diver.facing) > 0.6 * apart
        if ahead and apart < REACH_M + view.radius_m and not view.flags & CreatureFlags.DEAD:
            send(arena, CommandKind.WOUND, view.id, DIVER_PARTY, diver.position, BURN)


@kernel
def _cut(arena: Arena, diver: Diver) -> None:
    noisy = now(arena) % NOISE_TICKS == 0
    if noisy:
        give_off(arena, Sense.ACOUSTIC, 0.65)
        give_off(arena, Sense.TOOL_HEAT, 1.0)
        _burn_creatures(arena, diver)
    for number in range(OBJECTIVES.entry(arena).count):
        objective = OBJECTIVES.write(arena)[number]
        if objective.progress != Progress.WAITING or distance(objective.position, diver.position) > REACH_M:
            continue
        objective.cut_s = max(0.0, objective.cut_s - TICK_S)
        if objective.task == Task.DOOR and now(arena) % TICK_HZ == 0:
            give_off(arena, Sense.HULL_VIBRATION, 0.7)
        if objective.cut_s == 0.0 and objective.task == Task.DOOR:
            objective.progress, BREACH.write(arena)[0].cut_tick = Progress.DONE, now(arena)
            send(arena, CommandKind.DOOR, 0, 0, diver.position, 0.0)
            log(arena, Happening.DOOR, number, 0.0)
        elif objective.cut_s == 0.0:
            objective.progress = Progress.FREE
            log(arena, Happening.CUT, number, 0.0)
        return


@kernel
def _pick_up(arena: Arena, diver: Diver) -> None:
    for number in range(OBJECTIVES.entry(arena).count):
        objective = OBJECTIVES.write(arena)[number]
        in_reach = objective.progress == Progress.FREE and distance(objective.position, diver.position) <= REACH_M
        if in_reach and diver.cargo < KIT.read(arena)[0].cargo:
            objective.progress = Progress.CARRIED
            diver.cargo += 1
            log(arena, Happening.PICK_UP, number, 0.0)


@kernel
def _run_decoy(arena: Arena, diver: Diver, thrown: bool) -> None:
    if thrown and diver.decoys and now(arena) >= diver.decoy_end:
        diver.decoys -= 1
        diver.decoy, diver.decoy_velocity = diver.position, diver.facing * THROW_M_S
        diver.decoy_end = now(arena) + DECOY_TICKS
        log(arena, Happening.DECOY, diver.decoys, 0.0)
    if now(arena) < diver.decoy_end:
        diver.decoy = move(arena, diver.decoy, diver.decoy_velocity * TICK_S, 0.1)
        diver.decoy_velocity *= 0.98
        if (diver.decoy_end - now(arena)) % NOISE_TICKS == 1:
            send(arena, CommandKind.STIMULUS, NOBODY, Sense.ACOUSTIC, diver.decoy, 1.2)
            send(arena, CommandKind.STIMULUS, NOBODY, Sense.LIGHT, diver.decoy, 1.5)


@kernel
def use_tools(arena: Arena, diver: Diver, buttons: Button) -> None:
    kit = KIT.read(arena)[0]
    if diver.power <= 0.0 or diver.sheltered:
        buttons &= ~(Button.LAMP | Button.CUT | Button.PING)
    if buttons & Button.LAMP:
        diver.power -= TICK_S / kit.lamp_s
    if buttons & Button.CUT:
        diver.power -= TICK_S / kit.cutter_s
        _cut(arena, diver)
    if buttons & Button.PING and (diver.ping_tick == 0 or now(arena) >= diver.ping_tick + PING_TICKS):
        diver.power -= 1.0 / kit.pings
        diver.ping_tick = now(arena)
        give_off(arena, Sense.SONAR_PING, 1.0)
        log(arena, Happening.PING, 0, 0.0)
    if buttons & Button.USE:
        _pick_up(arena, diver)
    _run_decoy(arena, diver, buttons & Button.DECOY != 0)
    diver.power, diver.held = max(0.0, diver.power), buttons
