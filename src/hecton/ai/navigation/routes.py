"""Each agent's route: asking for one, following it, and losing it to an edit. `planner.step` does the planning."""

from hecton.ai.navigation.costs import MAX_AMOUNT, Weights
from hecton.ai.navigation.grid import centre, half_width, inside, to_metres, to_voxels
from hecton.ai.navigation.regions import region_at
from hecton.ai.navigation.state import (
    ARRIVED,
    AT_REST,
    BLOCK,
    COARSE,
    COUNTERS,
    FAR,
    FLOWING,
    FOUND,
    IDLE,
    INFO,
    LEGS,
    MAX_WAYPOINTS,
    MID,
    NEAR,
    NEW,
    PARTIAL,
    PENDING,
    PLANNER,
    QUEUE,
    QUEUE_LENGTH,
    RING,
    ROUTES,
    SEARCHING,
    SHED,
    TILING,
    UNREACHABLE,
    WAITING,
    WAYPOINTS,
    is_tiled,
)
from hecton.ai.navigation.sweep import box_span, segment_clear
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel
from hecton.kernel.maths import clamp, is_finite
from hecton.kernel.vector import distance, dot, limited

CHECK_STEPS = 24
"""How often a follower looks ahead, and so the most often that it replans by itself."""
_LOOK_AHEAD = 16.0  # voxels, as are the next two
_TURN_WITHIN = 2.0
_ARRIVE_WITHIN = 0.5
_REFUSED = -1.0
"""The radius of a request with a bad argument, which is never retried."""


@kernel
def status(arena: Arena, agent: int) -> int:
    return ROUTES.read(arena)[agent].status


@kernel
def waypoint_count(arena: Arena, agent: int) -> int:
    """How many waypoints are still ahead."""
    route = ROUTES.read(arena)[agent]
    return route.count - route.next


@inline_kernel
def waypoint(arena: Arena, agent: int, ahead: int) -> Vec3:
    """The next waypoint for `ahead` 0, the one after it for 1, and so on up to the last."""
    route = ROUTES.read(arena)[agent]
    if route.next + ahead >= route.count - 1:
        return route.end
    return to_metres(arena, centre(WAYPOINTS.read(arena)[agent * MAX_WAYPOINTS + route.next + ahead]))


@kernel
def route_weights(arena: Arena, agent: int) -> Weights:
    route = ROUTES.read(arena)[agent]
    return Weights(route.threat, route.light, route.noise, route.current, route.pressure)


@inline_kernel
def is_cut_short(arena: Arena, agent: int) -> bool:
    """Whether it is being planned for one leg of a long way."""
    return is_tiled(arena) and LEGS.read(arena)[agent] > 0


@kernel
def withdraw(arena: Arena, agent: int) -> None:
    """Stop planning for the agent. An entry in the ring stays, and is skipped when its turn comes."""
    route, planner, queue = ROUTES.write(arena)[agent], PLANNER.write(arena)[0], QUEUE.write(arena)
    if route.stage == SEARCHING:
        planner.searcher = TILING.write(arena)[0].journey = 0
    elif route.stage == NEW or route.stage == WAITING:
        kept = 0
        for place in range(planner.queued):
            queue[kept] = queue[place]
            kept += queue[place] != agent
        planner.queued = kept
    route.stage = AT_REST


@kernel
def conclude(arena: Arena, agent: int, outcome: int) -> None:
    """End the agent's request with no waypoints."""
    withdraw(arena, agent)
    route = ROUTES.write(arena)[agent]
    route.status, route.count, route.next = outcome, 0, 0
    route.check_at = PLANNER.read(arena)[0].steps + CHECK_STEPS
    COUNTERS.write(arena)[0].failures += outcome != IDLE


@kernel
def send_to_flow(arena: Arena, agent: int) -> None:
    """Have a flow field serve the agent. Unless that is what it asked for, it counts as shed."""
    withdraw(arena, agent)
    route, planner, ring = ROUTES.write(arena)[agent], PLANNER.write(arena)[0], RING.write(arena)
    COUNTERS.write(arena)[0].shed += route.tier != FAR and not is_cut_short(arena, agent)
    route.stage = FLOWING
    if not route.in_ring:
        route.in_ring = 1
        ring[(planner.ring_head + planner.ring_count) % len(ring)] = agent
        planner.ring_count += 1


@kernel
def enqueue(arena: Arena, agent: int) -> None:
    """Queue the agent behind all of equal or higher priority. A full queue sheds its last."""
    withdraw(arena, agent)
    routes, planner, queue = ROUTES.write(arena), PLANNER.write(arena)[0], QUEUE.write(arena)
    route = routes[agent]
    route.status = PENDING
    full = planner.queued == QUEUE_LENGTH
    if is_tiled(arena):
        LEGS.write(arena)[agent] = 0
    if (route.tier == FAR and not is_tiled(arena)) or (
        full and routes[queue[QUEUE_LENGTH - 1]].priority >= route.priority
    ):
        send_to_flow(arena, agent)
        return
    if full:
        send_to_flow(arena, queue[QUEUE_LENGTH - 1])
    place = planner.queued
    while place > 0 and routes[queue[place - 1]].priority < route.priority:
        queue[place] = queue[place - 1]
        place -= 1
    queue[place] = agent
    planner.queued += 1
    route.stage = NEW


@kernel
def _sealed_off(arena: Arena, agent: int) -> bool:
    route = ROUTES.read(arena)[agent]
    here, there = region_at(arena, to_voxels(arena, route.position)), region_at(arena, to_voxels(arena, route.goal))
    return here >= 0 and there >= 0 and here != there


@kernel
def request(
    arena: Arena, agent: int, start: Vec3, goal: Vec3, radius: float, priority: int, tier: int, weights: Weights
) -> int:
    """Ask for a route, and get PENDING, or UNREACHABLE at once if the goal is sealed off or an argument is NaN.

    Asking again for a goal within a voxel of the one in hand changes nothing, and gives that route's status.
    """
    route = ROUTES.write(arena)[agent]
    just_failed = route.status == UNREACHABLE and PLANNER.read(arena)[0].steps < route.check_at
    in_hand = just_failed or PENDING <= route.status <= SHED or route.status == COARSE
    if in_hand and route.radius == radius and distance(route.goal, goal) < INFO.read(arena)[0].voxel_m:
        return route.status
    COUNTERS.write(arena)[0].requests += 1
    if not (inside(arena, start) and is_finite(radius + dot(goal, goal)) and radius >= 0.0):
        route.radius = _REFUSED
        conclude(arena, agent, UNREACHABLE)
        return UNREACHABLE
    route.position, route.goal, route.radius = start, goal, radius
    route.priority, route.tier = priority, min(max(tier, NEAR), FAR)
    route.threat, route.light = clamp(weights.threat, 0.0, MAX_AMOUNT), clamp(weights.light, 0.0, MAX_AMOUNT)
    route.noise, route.pressure = clamp(weights.noise, 0.0, MAX_AMOUNT), clamp(weights.pressure, 0.0, MAX_AMOUNT)
    route.current = clamp(weights.current, 0.0, 1.0)
    if _sealed_off(arena, agent):
        conclude(arena, agent, UNREACHABLE)
    else:
        enqueue(arena, agent)
    return route.status


@kernel
def cancel(arena: Arena, agent: int) -> None:
    conclude(arena, agent, IDLE)


@kernel
def _invalidate(arena: Arena, agent: int) -> None:
    route = ROUTES.write(arena)[agent]
    route.count, route.next = 0, 0
    if route.status != PENDING:
        COUNTERS.write(arena)[0].invalidated += 1
        enqueue(arena, agent)


@kernel
def _review(arena: Arena, agent: int, position: Vec3) -> Vec3:
    """The slow part of steering: turn a corner, arrive, or notice that the way ahead is no longer clear."""
    route, voxel_m, now = ROUTES.write(arena)[agent], INFO.read(arena)[0].voxel_m, PLANNER.read(arena)[0].steps
    left = distance(position, waypoint(arena, agent, 0)) / voxel_m
    if route.next + 1 < route.count:
        if left < 0.01 or (
            left < _TURN_WITHIN and segment_clear(arena, position, waypoint(arena, agent, 1), route.radius)
        ):
            route.next += 1
    elif route.next < route.count and left < _ARRIVE_WITHIN:
        route.next = route.count
        if route.status == FOUND or route.status == SHED:
            route.status = ARRIVED
        elif is_cut_short(arena, agent):
            route.check_at = now
    if now >= route.check_at:
        route.check_at = now + CHECK_STEPS
        ahead = limited(waypoint(arena, agent, 0) - position, _LOOK_AHEAD * voxel_m)
        if route.next == route.count:
            if route.status == PARTIAL:
                if not is_cut_short(arena, agent):
                    route.tier = min(route.tier, MID)  # FAR does not see the obstacle that may have stopped it
                enqueue(arena, agent)
        elif not segment_clear(arena, position, position + ahead, route.radius):
            _invalidate(arena, agent)
    return waypoint(arena, agent, 0) if route.next < route.count else position


@inline_kernel
def steer(arena: Arena, agent: int, position: Vec3) -> Vec3:
    """The point to swim at, or `position` if there is none. Call it every tick that the agent follows its route."""
    route = ROUTES.write(arena)[agent]
    route.position = position
    if route.next == route.count or route.status == COARSE:
        return _review(arena, agent, position) if route.status == PARTIAL else position
    target, turn = waypoint(arena, agent, 0), _TURN_WITHIN * INFO.read(arena)[0].voxel_m
    if dot(target - position, target - position) > turn * turn and PLANNER.read(arena)[0].steps < route.check_at:
        return target
    return _review(arena, agent, position)


@kernel
def travel(arena: Arena, agent: int, position: Vec3, metres: float) -> Vec3:
    """Where an agent gets to along its COARSE route, with no thought for rock. It stops at each waypoint."""
    route = ROUTES.write(arena)[agent]
    if route.status == COARSE and route.next < route.count:
        target = waypoint(arena, agent, 0)
        is_there = distance(position, target) <= metres
        position, route.next = (
            target if is_there else position + limited(target - position, metres),
            route.next + is_there,
        )
        if route.next == route.count:
            route.status = ARRIVED
    route.position = position
    return position


@kernel
def invalidate_crossing(arena: Arena, low: Vec3, high: Vec3, coarse_too: bool) -> None:
    """Replan each route on which the body would touch the box, which is in voxel space."""
    routes = ROUTES.read(arena)
    for agent in range(len(routes)):
        half, at = half_width(arena, routes[agent].radius), to_voxels(arena, routes[agent].position)
        is_coarse = routes[agent].status == COARSE  # its true way may be anywhere in the blocks that it crosses
        margin = Vec3(1.0, 1.0, 1.0) * (half + BLOCK * is_coarse)
        for ahead in range(waypoint_count(arena, agent) if coarse_too or not is_coarse else 0):
            to = to_voxels(arena, waypoint(arena, agent, ahead))
            enter, leave, _ = box_span(at, to - at, low - margin, high + margin)
            if max(enter, 0.0) < min(leave, 1.0):
                _invalidate(arena, agent)
                break
            at = to


@kernel
def retry_unreachable(arena: Arena) -> None:
    """After water has opened, replan each failed request whose ends may now be joined."""
    routes = ROUTES.read(arena)
    for agent in range(len(routes)):
        route = routes[agent]
        if route.status == UNREACHABLE and route.radius != _REFUSED and not _sealed_off(arena, agent):
            _invalidate(arena, agent)
