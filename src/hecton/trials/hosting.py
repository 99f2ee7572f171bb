"""The host of a generated game, as kernels, so that a game takes a few hundredths of a second."""

from hecton.ai.bodies import bite_reach_m
from hecton.ai.command_values import AMOUNT, PoseValue, TimeValue, VitalsValue
from hecton.ai.commands import Command, CommandKind, submit
from hecton.ai.director.state import DIRECTOR
from hecton.ai.events import EVENTS, EventKind
from hecton.ai.navigation.grid import inside
from hecton.ai.navigation.motion import move, snap
from hecton.ai.sense_table import Sense
from hecton.ai.state import TARGETS, WORLD, now
from hecton.ai.tick import step
from hecton.ai.views import CREATURE_VIEWS, CreatureFlags, CreatureView
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ, TICK_S, Action
from hecton.data.arena import Arena
from hecton.data.records import F32, I64, U32, Double3, Record
from hecton.kernel import Vec3, kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.random import below, between, direction, mix, uniform
from hecton.kernel.vector import UP, is_within, limited
from hecton.trials.games import Manner, Whim

REPORT_TICKS = TICK_HZ // 2
RESPAWN_TICKS = 3 * TICK_HZ
ROAM_M = 40.0


class Seat(Record):
    """A `Player` as the game runs. Positions are in the level's space, and the rest are the player's own."""

    position: Double3
    start: Double3
    goal: Double3
    key: I64
    radius_m: F32
    speed_m_s: F32
    view_m: F32
    view_deg: F32
    hearing_m: F32
    lamp: F32
    noise: F32
    full_health: F32
    health: F32
    hit_amount: F32
    hit_by: U32
    hit_tick: U32
    """When the hit by `hit_by` will be confirmed."""
    back_tick: U32
    """When it joins, or joins again."""
    failed_tick: U32
    """When its vitals last failed."""
    manners: Manner
    _pad0: U32


_seats_at = raw_view(Seat.shape)


@kernel
def _draw(seat: Seat, stream: int, tick: int) -> int:
    return mix(mix(seat.key, stream), tick)


@kernel
def _now_and_then(seat: Seat, manner: Manner, tick: int, every_s: float) -> bool:
    return seat.manners & manner != 0 and uniform(_draw(seat, manner, tick)) * every_s * TICK_HZ < 1.0


@kernel
def _send(arena: Arena, kind: CommandKind, subject: int, other: int, position: Vec3, amount: float) -> None:
    command = Command()
    command.kind, command.subject, command.other = kind, subject, other
    command.position, command.values[AMOUNT] = position - WORLD.read(arena)[0].origin, amount
    submit(arena, command)


@kernel
def _swim(arena: Arena, seat: Seat, first: Seat, tick: int) -> None:
    if _now_and_then(seat, Manner.TELEPORTS, tick, 20.0):
        there = snap(
            arena, seat.start + direction(_draw(seat, 3, tick)) * between(_draw(seat, 5, tick), 0.0, 150.0), 0.0
        )
        seat.position = there if inside(arena, there) else seat.start
    if tick % (8 * TICK_HZ) == 0 and seat.manners & Manner.WANDERS:
        seat.goal = seat.start + direction(_draw(seat, 6, tick)) * between(_draw(seat, 7, tick), 0.0, ROAM_M)
    if seat.manners & Manner.FOLLOWS:
        seat.goal = first.position + direction(seat.key) * (3.0 + seat.radius_m + first.radius_m)
    if not is_within(seat.goal, seat.position, 0.1):
        stride = limited(seat.goal - seat.position, 0.6 * seat.speed_m_s * TICK_S)
        seat.position = move(arena, seat.position, stride, 0.0 if seat.manners & Manner.IS_OBSTACLE else seat.radius_m)


@kernel
def _report_pose(arena: Arena, seat: Seat, number: int, tick: int) -> None:
    pose = Command()
    pose.kind, pose.subject = CommandKind.TARGET_POSE, number
    pose.position = seat.position - WORLD.read(arena)[0].origin
    pose.direction = -UP if seat.manners & Manner.LOOKS_DOWN else direction(_draw(seat, 9, tick // (2 * TICK_HZ)))
    pose.values[PoseValue.LAMP], pose.values[PoseValue.RADIUS_M] = seat.lamp, seat.radius_m
    pose.values[PoseValue.VIEW_M], pose.values[PoseValue.VIEW_DEG] = seat.view_m, seat.view_deg
    pose.values[PoseValue.HEARING_M] = seat.hearing_m
    pose.flag = int(seat.manners & Manner.SHELTERS != 0 and uniform(_draw(seat, 10, tick // (3 * TICK_HZ))) < 0.3)
    submit(arena, pose)
    if seat.manners & Manner.IS_OBSTACLE:
        _send(arena, CommandKind.OBSTACLE, number, 0, seat.position, seat.radius_m)


@kernel
def _report_vitals(arena: Arena, seat: Seat, number: int, tick: int) -> None:
    vitals, failing = Command(), seat.failed_tick != 0 and tick < seat.failed_tick + 15 * TICK_HZ
    vitals.kind, vitals.subject = CommandKind.TARGET_VITALS, number
    vitals.values[VitalsValue.HEALTH], vitals.values[VitalsValue.REACH_M] = seat.health, 100.0
    vitals.values[VitalsValue.OXYGEN] = 0.1 if failing else 0.35 if seat.failed_tick else 1.0
    vitals.values[VitalsValue.POWER] = vitals.values[VitalsValue.ROUTE] = 0.05 if failing else 1.0
    vitals.values[VitalsValue.CLARITY] = 0.4 if failing else 1.0
    submit(arena, vitals)


@kernel
def _leave(arena: Arena, seat: Seat, number: int, back_tick: int) -> None:
    _send(arena, CommandKind.REMOVE_TARGET, number, 0, seat.position, 0.0)
    _send(arena, CommandKind.OBSTACLE, number, 0, seat.position, 0.0)
    seat.back_tick, seat.health, seat.failed_tick, seat.hit_by = back_tick, seat.full_health, 0, 0


@kernel
def _play(arena: Arena, seat: Seat, first: Seat, number: int, tick: int) -> None:
    party = TARGET_PARTY + number
    if seat.health <= 0.0:
        _leave(arena, seat, number, tick + RESPAWN_TICKS)
    elif tick > seat.back_tick and _now_and_then(seat, Manner.LEAVES, tick, 30.0):
        _leave(
            arena, seat, number, tick + int(uniform(_draw(seat, 11, tick)) * 2.0) * below(_draw(seat, 12, tick), 300)
        )
    if tick < seat.back_tick:
        return
    _swim(arena, seat, first, tick)
    _report_pose(arena, seat, number, tick)
    if seat.hit_by and tick >= seat.hit_tick:
        _send(arena, CommandKind.CONFIRM_HIT, seat.hit_by, party, seat.position, seat.hit_amount)
        seat.hit_by = 0
    seat.failed_tick = tick if _now_and_then(seat, Manner.COLLAPSES, tick, 60.0) else seat.failed_tick
    seat.health *= 0.6 if _now_and_then(seat, Manner.BLEEDS, tick, 15.0) else 1.0
    if tick == seat.back_tick and not seat.manners & Manner.SAYS_NO_SPEED:
        _send(arena, CommandKind.TARGET_SPEED, number, 0, seat.position, seat.speed_m_s)
    if (
        tick == seat.back_tick
        or abs(TARGETS.read(arena)[number].health - seat.health) > 1e-7
        or tick % REPORT_TICKS == 0
    ):
        _report_vitals(arena, seat, number, tick)
    if seat.noise > 0.0 and (tick + seat.key) % REPORT_TICKS == 0:
        _send(arena, CommandKind.STIMULUS, party, Sense.ACOUSTIC, seat.position, seat.noise)
    if _now_and_then(seat, Manner.PINGS, tick, 10.0):
        _send(arena, CommandKind.STIMULUS, party, Sense.SONAR_PING, seat.position, 1.0)


@kernel
def _meet(arena: Arena, seat: Seat, number: int, view: CreatureView, tick: int) -> None:
    """A creature is attacking this player."""
    if view.action == Action.WIND_UP and seat.manners & Manner.PRICKS and tick % 4 == 0:
        amount = 0.001 if seat.key & 1 else 0.03
        _send(arena, CommandKind.WOUND, view.id, TARGET_PARTY + number, seat.position, amount)
    both_m = view.radius_m + seat.radius_m
    touches = is_within(view.position + WORLD.read(arena)[0].origin, seat.position, both_m + bite_reach_m(both_m))
    if (
        view.flags & CreatureFlags.CAN_BITE
        and seat.hit_by == 0
        and (touches or seat.manners & Manner.HITS_FALSELY != 0)
    ):
        seat.hit_by, seat.hit_amount = (
            view.id,
            min(1.0, view.damage * (2.0 if seat.manners & Manner.HITS_HARD else 1.0)),
        )
        seat.hit_tick = tick + (below(_draw(seat, 13, tick), TICK_HZ) if seat.manners & Manner.HITS_LATE else 0)


@kernel
def _act_on_a_whim(arena: Arena, whims: int, near: Vec3, tick: int) -> None:
    """It comes last in a tick, since moving the origin changes what the commands after it mean."""
    key, command = mix(WORLD.read(arena)[0].seed, tick), Command()
    whim, share = whims & 1 << below(mix(key, 1), 6), uniform(mix(key, 2))
    if whim in (Whim.QUALITY, Whim.DIFFICULTY):
        command.kind = CommandKind.QUALITY if whim == Whim.QUALITY else CommandKind.DIFFICULTY
        command.values[AMOUNT] = share
    elif whim == Whim.TIME:
        command.kind = CommandKind.TIME_OF_DAY
        command.values[TimeValue.HOUR], command.values[TimeValue.DAY_S] = 24.0 * share, 60.0 * below(mix(key, 3), 3)
    elif whim == Whim.DIGS:
        command.kind, command.direction, command.flag = CommandKind.VOXELS, Vec3(6.0, 6.0, 6.0), int(share < 0.5)
        command.position = near + direction(key) * 15.0 - WORLD.read(arena)[0].origin
    elif whim == Whim.ORIGIN:
        command.kind, command.position = CommandKind.ORIGIN, direction(key) * 300.0
    elif whim == Whim.HOLDS or DIRECTOR.read(arena)[0].held:
        command.kind, command.flag = CommandKind.HOLD_DIRECTOR, int(whim == Whim.HOLDS and share < 0.5)
    else:
        return
    submit(arena, command)


@kernel
def run_game(arena: Arena, address: int, count: int, whims: int, last_tick: int) -> None:
    seats, events = _seats_at(address, 0, count), EVENTS.read(arena)
    while now(arena) < last_tick:
        tick, views, first_event = now(arena) + 1, CREATURE_VIEWS.read(arena), EVENTS.entry(arena).total
        for index in range(CREATURE_VIEWS.entry(arena).count):
            number = views[index].subject - TARGET_PARTY
            if views[index].action != Action.NONE and 0 <= number < count and tick > seats[number].back_tick:
                _meet(arena, seats[number], number, views[index], tick)
        for number in range(count):
            _play(arena, seats[number], seats[0], number, tick)
        if whims and tick % (3 * TICK_HZ + 1) == 0:
            _act_on_a_whim(arena, whims, seats[0].position, tick)
        step(arena)
        for place in range(first_event, EVENTS.entry(arena).total):
            event = events[place % len(events)]
            if event.kind == EventKind.DAMAGE:
                seats[event.party - TARGET_PARTY].health -= event.value
