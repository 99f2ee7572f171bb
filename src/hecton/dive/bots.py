"""The bots. They read the diver's gauges, the chart and their impressions, and never a creature."""

from hecton.ai.state import SAVED, daylight, now
from hecton.ai.vocabulary import TICK_HZ, ticks
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.records import U32, Double3, Record
from hecton.dive.chart import next_node
from hecton.dive.diver import RESERVE_S, STATION_M, air_per_m, nearest_air
from hecton.dive.perception import IMPRESSIONS, WATCH_M
from hecton.dive.state import (
    BREACH,
    CONTROLS,
    DIVER,
    KIT,
    MAX_STATIONS,
    OBJECTIVES,
    OWNED,
    POD,
    STATIONS,
    Button,
    Controls,
    Diver,
    Progress,
    Task,
)
from hecton.dive.styles import STYLE, Habit, Style, lapses
from hecton.dive.tools import REACH_M
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import UP, ZERO, cross, distance, dot, limited, unit

ALERT_TICKS = 9 * TICK_HZ
DODGE_TICKS = TICK_HZ * 3 // 2
PATIENCE_TICKS = 60 * TICK_HZ
"""After this it gets on with the job, though the thing is still there."""
PANIC_S, LOST_S = 20, 7
"""How long a lapse of nerve or of memory lasts."""
CLOSE_M = 14.0
TURN_SHARE = 0.2
LONGEST_DIVE_TICKS = 40 * 60 * TICK_HZ
"""After this a bot gives up what it could not finish."""


class Plan(Record, boundaries=SAVED):
    waypoint: Double3
    """The node of the chart that it swims to, in metres."""
    destination: U32
    """A station, or `MAX_STATIONS` plus an objective."""
    plan_tick: U32
    """When it chose the waypoint."""
    hushed: U32
    """Ticks for which warnings have kept it from this destination."""
    wants_air: U32
    """1 from when it turns back for air until it has some."""


PLAN: Buffer[Plan] = Buffer(140, "dive.plan", Plan, capacity=1, **OWNED)


@kernel
def _place_of(arena: Arena, destination: int) -> Vec3:
    if destination < MAX_STATIONS:
        return STATIONS.read(arena)[destination].position
    return OBJECTIVES.read(arena)[destination - MAX_STATIONS].position


@kernel
def _is_quitting(arena: Arena, diver: Diver, style: Style) -> bool:
    return style.habits & Habit.ABORTS != 0 or diver.health < style.quit_health or now(arena) > LONGEST_DIVE_TICKS


@kernel
def _habits(arena: Arena, style: Style) -> int:
    """In a panic it forgets its tools, and runs."""
    if lapses(arena, style.nerve, PANIC_S):
        return style.habits & ~(Habit.HUSHES | Habit.DECOYS | Habit.WARDS) | Habit.BOLTS
    return style.habits


@kernel
def _next_job(arena: Arena, diver: Diver) -> int:
    """The first objective that is left, if there is the power and the room for it. Otherwise the pod."""
    kit = KIT.read(arena)[0]
    for number in range(OBJECTIVES.entry(arena).count):
        objective = OBJECTIVES.read(arena)[number]
        if objective.progress <= Progress.FREE:
            charged = diver.power * kit.cutter_s > min(objective.cut_s, 0.5 * kit.cutter_s) or objective.cut_s == 0.0
            begun = distance(objective.position, diver.position) < REACH_M and diver.power > 0.0
            return MAX_STATIONS + number if (charged or begun) and diver.cargo < kit.cargo else POD
    return POD


@kernel
def _choose_destination(arena: Arena, diver: Diver, style: Style, plan: Plan) -> int:
    kit, air = KIT.read(arena)[0], nearest_air(arena, diver.position)
    air_m = distance(diver.position, _place_of(arena, air))
    topping_up = diver.air_s < 0.98 * kit.air_s or (air == POD and diver.power < 0.98)
    if air_m < STATION_M and topping_up:
        plan.wants_air = 0
        return air
    wanted = POD if _is_quitting(arena, diver, style) else _next_job(arena, diver)
    if _habits(arena, style) & Habit.BOLTS and _is_alert(arena):
        wanted = POD
    per_m = air_per_m(arena, diver) * (1.15 if style.habits & Habit.SPRINTS else 1.0) / style.throttle
    short = diver.air_s < 0.5 * RESERVE_S + style.air_margin * air_m * per_m
    plan.wants_air = int(short or (plan.wants_air != 0 and air_m >= STATION_M))
    return air if plan.wants_air or (diver.air_warning and style.air_margin > 1.5) else wanted


@kernel
def _is_alert(arena: Arena) -> bool:
    warned = IMPRESSIONS.read(arena)[0].warned
    return warned != 0 and now(arena) < warned + ALERT_TICKS


@kernel
def _travel(arena: Arena, diver: Diver, style: Style, controls: Controls) -> None:
    plan = PLAN.write(arena)[0]
    if now(arena) % 10 == 0:
        destination = _choose_destination(arena, diver, style, plan)
        reached = distance(diver.position, plan.waypoint) < 1.0
        if destination != plan.destination or reached or now(arena) >= plan.plan_tick + 3 * TICK_HZ:
            plan.hushed = plan.hushed if destination == plan.destination else 0
            plan.destination, plan.plan_tick = destination, now(arena)
            plan.waypoint = next_node(arena, diver.position, destination)
    ahead, left_m = plan.waypoint - diver.position, distance(diver.position, _place_of(arena, plan.destination))
    if left_m > 25.0 and not diver.air_warning and lapses(arena, style.memory, LOST_S):
        ahead = cross(UP, ahead)  # it has lost its bearings, and casts about
    controls.swim = limited(ahead * 1.5, style.throttle)
    controls.look = ahead if dot(ahead, ahead) > 0.25 else diver.facing
    if style.habits & Habit.SPRINTS and left_m > 6.0:
        controls.buttons |= Button.SPRINT
    if plan.destination >= MAX_STATIONS:
        objective = OBJECTIVES.read(arena)[plan.destination - MAX_STATIONS]
        if objective.task == Task.SALVAGE and BREACH.read(arena)[0].fill < 1.0 and left_m < 25.0:
            controls.swim = ZERO  # the room is still flooding
        if left_m < REACH_M - 0.5:
            controls.buttons |= Button.CUT if objective.progress == Progress.WAITING else Button.USE


@kernel
def _react(arena: Arena, diver: Diver, style: Style, controls: Controls) -> None:
    impressions, habits, plan = IMPRESSIONS.read(arena)[0], _habits(arena, style), PLAN.write(arena)[0]
    towards = impressions.threat - diver.position
    close = dot(towards, towards) < CLOSE_M * CLOSE_M
    if habits & (Habit.HUSHES | Habit.DODGES) and dot(towards, towards) < WATCH_M * WATCH_M * 4.0:
        controls.look = towards
    if habits & Habit.BOLTS:
        controls.buttons |= Button.SPRINT
    if habits & Habit.HUSHES and close and plan.hushed < PATIENCE_TICKS:
        plan.hushed += 1
        controls.buttons &= ~(Button.LAMP | Button.CUT | Button.PING)
        if dot(controls.swim, controls.swim) < 0.04 or dot(controls.swim, towards) > 0.0:
            controls.swim = (controls.swim - unit(towards) * 0.7) * 0.5
    if habits & Habit.DECOYS and close and now(arena) < impressions.sighted + TICK_HZ:
        controls.buttons |= Button.DECOY
    since = now(arena) - impressions.wind_up - ticks(style.reaction_s)
    if impressions.wind_up and 0 <= since < DODGE_TICKS:
        if habits & Habit.DODGES:
            controls.swim = unit(cross(UP, towards) + UP * 0.3)
            controls.buttons |= Button.SPRINT
        if habits & Habit.WARDS:
            controls.buttons |= Button.CUT


@kernel
def play(arena: Arena) -> None:
    """Write this tick's controls, unless a person does."""
    diver, style, controls = DIVER.read(arena)[0], STYLE.read(arena)[0], CONTROLS.write(arena)[0]
    if not style.habits & Habit.PLAYS:
        return
    controls.buttons = Button.END if _is_quitting(arena, diver, style) else 0  # type: ignore[assignment]
    if daylight(arena, diver.position) < style.lamp_below:
        controls.buttons |= Button.LAMP
    if style.ping_s > 0.0 and now(arena) >= diver.ping_tick + ticks(style.ping_s):
        controls.buttons |= Button.PING
    _travel(arena, diver, style, controls)
    if _is_alert(arena) and not diver.sheltered:
        _react(arena, diver, style, controls)
    controls.look = diver.facing + (unit(controls.look) - diver.facing) * TURN_SHARE + cross(UP, diver.facing) * 1e-3
