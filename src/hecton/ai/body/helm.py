"""Turning a wanted way and speed into a rate of turn and an acceleration, held until the creature steers again."""

import math

import numpy as np

from hecton.ai.body.state import Body
from hecton.ai.cognition.creatures import Creature
from hecton.ai.cognition.species import Species, Swim, is_stiff
from hecton.ai.vocabulary import TICK_HZ, TICK_S, Action, is_creature
from hecton.data.entities import HotEntity
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import PI, clamp
from hecton.kernel.vector import dot, is_within, length, limited, unit

CURRENT_SHARE = 0.3
"""How much of the current carries a swimming creature along."""
PIVOT_SHARE = 0.3
"""Below this share of its cruising speed, any body can work itself round on the spot."""
STEERAGE = 0.4
"""Of its cruising speed: the least at which one that has to keep swimming does so, with room to."""
FASTEST_BEAT_HZ = 6.0
_MOST_BANK = np.array([0.0, 0.7, 0.25, 0.3, 1.0])
_BEATS_A_LENGTH = np.array([0.0, 1.3, 1.6, 1.8, 0.8])
"""For each `Swim`."""


@inline_kernel
def _turn(
    heading: Vec3, creature: Creature, body: Body, species: Species, speed_m_s: float, push: float, held_s: float
) -> None:
    """Its rate of turn builds up and dies away, and pulls no harder sideways than `push`."""
    way, fastest = creature.way, species.turn_deg_s * (PI / 180.0)
    flat = math.sqrt(heading.x * heading.x + heading.z * heading.z)
    level = Vec3(heading.x, 0.0, heading.z) * (1.0 / flat) if flat > 1e-6 else Vec3(0.0, 0.0, 1.0)
    most = fastest
    if creature.action in (Action.NONE, Action.RECOVERY):
        pivot = (
            1.0
            if species.swim == Swim.HOVERER
            else 0.5 * max(0.0, 1.0 - speed_m_s / (PIVOT_SHARE * species.cruise_m_s))
        )
        most = min(fastest, speed_m_s * flat / species.turn_radius_m + pivot * fastest, push / (speed_m_s + 1e-6))
    left, ahead = way.x * level.z - way.z * level.x, way.x * level.x + way.z * level.z
    if ahead < 0.0:
        left = math.copysign(abs(left) - ahead, body.yaw_rad_s if abs(left) < 0.1 else left)
    gain = clamp(2.0 * fastest, 1.0, min(10.0, 0.6 / held_s))
    yaw = body.yaw_rad_s + (clamp(gain * left, -most, most) - body.yaw_rad_s) * min(1.0, 1.5 * gain * held_s)
    body.yaw_rad_s = yaw = clamp(yaw, -most, most)
    rise = clamp(gain * (clamp(way.y, -species.pitch_sine, species.pitch_sine) - heading.y), -0.6 * most, 0.6 * most)
    upward = Vec3(-level.x * heading.y, flat, -level.z * heading.y)
    inward = level * (-0.5 * yaw * yaw * flat * held_s)  # a chord of the turn, or it would level out as it turned
    body.spin = (Vec3(level.z, 0.0, -level.x) * (yaw * flat) + upward * rise + inward) * TICK_S


@inline_kernel
def show_effort(body: Body, species: Species, speed_m_s: float, gain_m_s2: float) -> None:
    """The bank, effort and beat that go with how it swims. Nothing else depends on them."""
    pull = speed_m_s * body.yaw_rad_s * species.turn_radius_m
    body.wanted_bank = _MOST_BANK[species.swim] * pull / (0.5 * species.cruise_m_s * species.cruise_m_s + abs(pull))
    body.wanted_effort = min(1.0, (speed_m_s + 0.4 * max(0.0, gain_m_s2)) / species.burst_m_s)
    beats = _BEATS_A_LENGTH[species.swim] * body.effort * species.burst_m_s / species.length_m
    body.tail_hz = min(FASTEST_BEAT_HZ, 0.2 * species.nimbleness + beats)


@kernel
def set_helm(entity: HotEntity, creature: Creature, body: Body, species: Species, slip: Vec3, held_s: float) -> None:
    """`slip` is a velocity to add to its swimming: sideways, or straight up or down."""
    heading, velocity, wanted_m_s, action = entity.heading, entity.velocity, creature.way_m_s, creature.action
    speed_m_s = length(velocity)
    push = min(species.accel_m_s2, species.nimbleness * max(species.cruise_m_s, wanted_m_s, speed_m_s))
    _turn(heading, creature, body, species, speed_m_s, push, held_s)
    if action == Action.STRIKE:
        body.thrust = limited(creature.way * wanted_m_s - velocity, species.accel_m_s2 * TICK_S)
    else:
        pace_m_s = wanted_m_s * max(0.6 if is_stiff(species) else 0.15, dot(heading, creature.way))
        pace_m_s = max(pace_m_s, min(wanted_m_s, STEERAGE * species.cruise_m_s)) if is_stiff(species) else pace_m_s
        wanted = (heading + body.spin * (held_s * TICK_HZ)) * pace_m_s + slip
        wanted += creature.current * (CURRENT_SHARE * min(1.0, wanted_m_s))
        push = min(species.accel_m_s2, 1.3 * push if action == Action.NONE else max(push, 0.5 * species.accel_m_s2))
        body.thrust = limited((wanted - velocity) * 0.3, push * TICK_S)
    show_effort(body, species, speed_m_s, dot(body.thrust, heading) * TICK_HZ)


@kernel
def take_aim(creature: Creature, species: Species, here: Vec3, speed_m_s: float) -> None:
    """In an attack it steers on every tick. It checks before a target, but runs other creatures down."""
    if creature.action == Action.WIND_UP:
        chases = is_creature(creature.subject) and not is_within(creature.regard, here, 3.0 * species.radius_m)
        creature.way, creature.way_m_s = (
            unit(creature.regard - here),
            creature.wanted_m_s if chases else 0.2 * species.cruise_m_s,
        )
        return
    line = unit(creature.goal - creature.lunge_from)
    left_m = max(0.0, dot(creature.goal - here, line))
    creature.way = unit(creature.goal - here) if left_m > 0.1 else line
    creature.way_m_s = min(speed_m_s + species.accel_m_s2 * TICK_S, math.sqrt(2.0 * species.accel_m_s2 * left_m))
