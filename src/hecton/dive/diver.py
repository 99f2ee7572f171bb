"""The diver: swimming, breathing, the pod, and telling the world about all of it."""

from hecton.ai.command_values import PoseValue, VitalsValue
from hecton.ai.commands import Command, CommandKind, submit
from hecton.ai.navigation.motion import move
from hecton.ai.navigation.zones import current_at, pressure_at
from hecton.ai.sense_table import Sense
from hecton.ai.state import TARGETS, depth_m, now
from hecton.ai.vocabulary import TICK_HZ, TICK_S
from hecton.data.arena import Arena
from hecton.dive.hazards import in_wreck, step_hazards
from hecton.dive.state import (
    CONTROLS,
    DIVER,
    DIVER_PARTY,
    KIT,
    OBJECTIVES,
    POD,
    STATIONS,
    Button,
    Controls,
    Diver,
    Happening,
    Harm,
    Outcome,
    Progress,
    give_off,
    hurt,
    log,
    send,
)
from hecton.dive.tools import NOISE_TICKS, use_tools
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import all_finite, distance, dot, length, limited, unit

STATION_M = 3.0
REFILL_S = 14.0
RECHARGE_S = 25.0
DROWNING_PER_S = 0.1
SPRINT_AIR = 2.0
CARGO_DRAG = 0.08
VIEW_M = 35.0
VIEW_DEG = 110.0
HEARING_M = 60.0
CUTTER_GLOW = 0.4
BLEED_TICKS = 4 * TICK_HZ
RESERVE_S = 40.0
WARNING_MARGIN = 1.7
"""The gauge warns at this many times the air that the straight way back would take."""


@kernel
def nearest_air(arena: Arena, point: Vec3) -> int:
    stations, nearest = STATIONS.read(arena), POD
    for number in range(STATIONS.entry(arena).count):
        closer = distance(point, stations[number].position) < distance(point, stations[nearest].position)
        if closer and not stations[number].sealed:
            nearest = number
    return nearest


@kernel
def air_per_m(arena: Arena, diver: Diver) -> float:
    """At a steady swim, with what it carries, at its depth."""
    return (
        (1.0 + depth_m(arena, diver.position) / 120.0) * (1.0 + CARGO_DRAG * diver.cargo) / KIT.read(arena)[0].swim_m_s
    )


@kernel
def _swim(arena: Arena, diver: Diver, controls: Controls) -> None:
    kit = KIT.read(arena)[0]
    top_m_s = (kit.sprint_m_s if controls.buttons & Button.SPRINT else kit.swim_m_s) / (1.0 + CARGO_DRAG * diver.cargo)
    if all_finite(controls.swim):
        diver.velocity += (limited(controls.swim, 1.0) * top_m_s - diver.velocity) * 0.15
    if all_finite(controls.look) and dot(controls.look, controls.look) > 1e-6:
        diver.facing = unit(controls.look)
    drift = current_at(arena, diver.position) * (0.0 if diver.sheltered else 0.6)
    diver.position = move(arena, diver.position, (diver.velocity + drift) * TICK_S, kit.radius_m)
    if now(arena) % NOISE_TICKS == 0 and not diver.sheltered:
        effort = length(diver.velocity) / kit.swim_m_s
        give_off(arena, Sense.ACOUSTIC, min(1.0, 0.05 + 0.2 * effort * effort))
        if effort > 0.5:
            give_off(arena, Sense.PRESSURE, min(1.0, 0.5 * effort))


@kernel
def _breathe(arena: Arena, diver: Diver) -> None:
    kit, station = KIT.read(arena)[0], nearest_air(arena, diver.position)
    apart = distance(diver.position, STATIONS.read(arena)[station].position)
    if apart < STATION_M:
        if diver.air_warning:
            log(arena, Happening.REFILL, station, diver.air_s)
        diver.air_s, diver.air_warning = min(kit.air_s, diver.air_s + kit.air_s * TICK_S / REFILL_S), 0
        return
    rate = (1.0 + depth_m(arena, diver.position) / 120.0) * (1.0 + 0.25 * pressure_at(arena, diver.position))
    diver.air_s = max(0.0, diver.air_s - TICK_S * rate * (SPRINT_AIR if diver.held & Button.SPRINT else 1.0))
    if diver.air_warning == 0 and diver.air_s < RESERVE_S + WARNING_MARGIN * apart * air_per_m(arena, diver):
        diver.air_warning = now(arena)
        log(arena, Happening.AIR_WARNING, station, diver.air_s)
    if diver.air_s == 0.0 and now(arena) % TICK_HZ == 0:
        hurt(arena, Harm.DROWNING, DROWNING_PER_S)


@kernel
def _visit_pod(arena: Arena, diver: Diver, buttons: Button) -> None:
    inside = distance(diver.position, STATIONS.read(arena)[POD].position) < STATION_M
    if inside != (diver.sheltered != 0):
        log(arena, Happening.ENTER if inside else Happening.LEAVE, 0, 0.0)
    diver.sheltered = int(inside)
    if not inside:
        return
    diver.power, diver.decoys = min(1.0, diver.power + TICK_S / RECHARGE_S), KIT.read(arena)[0].decoys
    diver.cargo, left = 0, 0
    for number in range(OBJECTIVES.entry(arena).count):
        objective = OBJECTIVES.write(arena)[number]
        if objective.progress == Progress.CARRIED:
            objective.progress = Progress.DONE
            log(arena, Happening.DELIVER, number, 0.0)
        left += int(objective.progress != Progress.DONE)
    if left == 0 or buttons & Button.END:
        diver.outcome = Outcome.RETURNED
        log(arena, Happening.RETURN, left, 0.0)


@kernel
def _report_pose(arena: Arena, diver: Diver) -> None:
    pose = Command()
    pose.kind, pose.position, pose.direction = CommandKind.TARGET_POSE, diver.position, diver.facing
    pose.values[PoseValue.LAMP] = 1.0 if diver.held & Button.LAMP else CUTTER_GLOW if diver.held & Button.CUT else 0.0
    pose.values[PoseValue.RADIUS_M] = KIT.read(arena)[0].radius_m
    pose.values[PoseValue.VIEW_M] = VIEW_M
    pose.values[PoseValue.HEARING_M] = HEARING_M
    pose.values[PoseValue.VIEW_DEG] = VIEW_DEG
    pose.flag = diver.sheltered
    submit(arena, pose)


@kernel
def _report_vitals(arena: Arena, diver: Diver) -> None:
    vitals, reach_m = Command(), diver.air_s / air_per_m(arena, diver)
    air_m = distance(diver.position, STATIONS.read(arena)[nearest_air(arena, diver.position)].position)
    confined = 0.35 if in_wreck(arena, diver.position) else 1.0
    vitals.kind = CommandKind.TARGET_VITALS
    vitals.values[VitalsValue.HEALTH] = diver.health
    vitals.values[VitalsValue.OXYGEN] = saturate(diver.air_s / KIT.read(arena)[0].air_s)
    vitals.values[VitalsValue.POWER] = diver.power
    vitals.values[VitalsValue.CLARITY] = diver.clarity
    vitals.values[VitalsValue.ROUTE] = saturate(reach_m / (1.0 + air_m) - 1.0) * confined
    vitals.values[VitalsValue.REACH_M] = reach_m
    submit(arena, vitals)
    sprint_m_s = KIT.read(arena)[0].sprint_m_s / (1.0 + CARGO_DRAG * diver.cargo)
    if abs(TARGETS.read(arena)[0].speed_m_s - sprint_m_s) > 1e-3:
        send(arena, CommandKind.TARGET_SPEED, 0, 0, diver.position, sprint_m_s)


@kernel
def step_diver(arena: Arena) -> None:
    """Act on this tick's controls, and queue what the world needs to know."""
    diver, controls = DIVER.write(arena)[0], CONTROLS.read(arena)[0]
    if diver.hit_by:
        send(arena, CommandKind.CONFIRM_HIT, diver.hit_by, DIVER_PARTY, diver.position, diver.hit_amount)
        diver.hit_by = 0
    _swim(arena, diver, controls)
    use_tools(arena, diver, controls.buttons)
    step_hazards(arena)
    _breathe(arena, diver)
    _visit_pod(arena, diver, controls.buttons)
    left = diver.bleed_end - now(arena)
    if left > 0 and left % BLEED_TICKS == 0 and not diver.sheltered:
        give_off(arena, Sense.BLOOD, 0.6)
    _report_pose(arena, diver)
    if (left > 0 and left % BLEED_TICKS == 0) or now(arena) % NOISE_TICKS == 0:
        _report_vitals(arena, diver)
