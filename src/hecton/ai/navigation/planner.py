"""One budgeted step of planning: straight lines first, then the running search and the flow fields."""

import numpy as np

from hecton.ai.navigation.costs import FADE_STEPS, FLOW_SNAPSHOT, LIVE, SEARCH_SNAPSHOT, fade, line_cost
from hecton.ai.navigation.flow import extend_field, field_for, trace_field
from hecton.ai.navigation.grid import cell_of, centre, half_width, pack, room_needed, to_metres, to_voxels
from hecton.ai.navigation.motion import anchor
from hecton.ai.navigation.pool import EXHAUSTED, REACHED, RUNNING
from hecton.ai.navigation.regions import region_at
from hecton.ai.navigation.routes import CHECK_STEPS, conclude, enqueue, route_weights, send_to_flow, withdraw
from hecton.ai.navigation.search import begin_search, continue_search, trace_search
from hecton.ai.navigation.smoothing import pull_string
from hecton.ai.navigation.state import (
    COUNTERS,
    FAR,
    FLOWING,
    FOUND,
    INFO,
    MAX_WAYPOINTS,
    NEAR,
    NEW,
    PARTIAL,
    PLANNER,
    QUEUE,
    RING,
    ROUTES,
    SEARCHING,
    SHED,
    TRAIL,
    UNREACHABLE,
    WAITING,
    WAYPOINTS,
)
from hecton.ai.navigation.sweep import CLEAR, STUCK, obstacle_contact, passable, sweep
from hecton.data.arena import Arena
from hecton.kernel import kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.vector import distance

DEFAULT_BUDGET = 400
MID_GREED = 1.5
_STRAIGHT_ENOUGH = np.array([1.05, 1.25, 1.5])
"""For each tier, the cost per metre up to which a clear straight line is taken without a search."""
_WORK_PER_SWEEP = 3
_AT_HEAD = 2
"""`in_ring` of an agent whose field is being built, and must not be dropped for its age."""


@kernel
def _anchors(arena: Arena, agent: int) -> tuple[int, int]:
    """The voxels between which to plan. If they are not joined, the request is failed and the first is -1."""
    route = ROUTES.read(arena)[agent]
    half = half_width(arena, route.radius)
    start, goal = (
        anchor(arena, to_voxels(arena, route.position), half),
        anchor(arena, to_voxels(arena, route.goal), half),
    )
    if start < 0 or goal < 0 or region_at(arena, centre(start)) != region_at(arena, centre(goal)):
        conclude(arena, agent, UNREACHABLE)
        return -1, -1
    return start, goal


@kernel
def _adopt(arena: Arena, agent: int, copy: int, count: int, whole: bool) -> int:
    """Smooth the trail, whose first point is yet to be filled in, and make it the agent's route. Returns the work."""
    route, trail, info = ROUTES.write(arena)[agent], TRAIL.write(arena), INFO.read(arena)[0]
    half, weights, goal = half_width(arena, route.radius), route_weights(arena, agent), to_voxels(arena, route.goal)
    trail[0].point = to_voxels(arena, route.position)
    exact = whole and sweep(arena, trail[count - 1].point, goal - trail[count - 1].point, half)[1] == CLEAR
    trail[count].point = goal
    count, sweeps = pull_string(arena, copy, count + exact, half, weights)
    if CLEAR < sweep(arena, trail[0].point, trail[1].point - trail[0].point, half)[1] < STUCK:
        # The agent swam round a corner during the search. It must stop until it has a route from where it is.
        route.count, route.next = 0, 0
        enqueue(arena, agent)
        return _WORK_PER_SWEEP * sweeps
    whole &= count <= MAX_WAYPOINTS + 1
    cost, kept = 0.0, 0
    for index in range(1, min(count, MAX_WAYPOINTS + 1)):
        a, b = trail[index - 1].point, trail[index].point
        share, obstacle = obstacle_contact(arena, 0, info.obstacles, a, b - a, half)
        if obstacle >= 0:
            b, whole = a + (b - a) * (0.9 * share), False
        x, y, z = cell_of(b)
        WAYPOINTS.write(arena)[agent * MAX_WAYPOINTS + kept] = pack(x, y, z)
        route.end = to_metres(arena, b)
        cost += line_cost(arena, copy, a, b, weights)
        kept += 1
        if obstacle >= 0:
            break
    if whole and exact:
        route.end = route.goal
    _publish(arena, agent, kept, cost, PARTIAL if not whole else SHED if copy == FLOW_SNAPSHOT else FOUND)
    return _WORK_PER_SWEEP * (sweeps + count)


@kernel
def _publish(arena: Arena, agent: int, count: int, cost: float, outcome: int) -> None:
    withdraw(arena, agent)
    route = ROUTES.write(arena)[agent]
    route.count, route.next, route.cost = count, 0, cost * INFO.read(arena)[0].voxel_m
    route.status = FOUND if outcome == SHED and route.tier == FAR else outcome
    route.check_at = PLANNER.read(arena)[0].steps + CHECK_STEPS + agent % CHECK_STEPS
    COUNTERS.write(arena)[0].path_cost += route.cost


@kernel
def _try_straight(arena: Arena, agent: int) -> int:
    """Finish the request if a straight line will do. Returns the work."""
    route = ROUTES.write(arena)[agent]
    start, goal = to_voxels(arena, route.position), to_voxels(arena, route.goal)
    if not passable(arena, start, goal, half_width(arena, route.radius)):
        return _WORK_PER_SWEEP
    cost, span = line_cost(arena, LIVE, start, goal, route_weights(arena, agent)), distance(start, goal)
    if cost <= span * _STRAIGHT_ENOUGH[route.tier]:
        route.end = route.goal
        _publish(arena, agent, 1, cost, SHED if route.stage == FLOWING else FOUND)
    return 1 + floor_int(span / 32.0)


@kernel
def _serve_queue(arena: Arena, budget: int) -> int:
    planner, queue, routes = PLANNER.write(arena)[0], QUEUE.read(arena), ROUTES.write(arena)
    work = place = 0
    while place < planner.queued and work < budget:  # no straight line waits behind a long search
        agent = queue[place]
        if routes[agent].stage == NEW:
            routes[agent].stage = WAITING
            work += _try_straight(arena, agent)
        place += routes[agent].stage == WAITING
    while work < budget and (planner.searcher or planner.queued):
        agent = planner.searcher - 1 if planner.searcher else queue[0]
        route = routes[agent]
        if not planner.searcher:
            work += _WORK_PER_SWEEP
            start, goal = _anchors(arena, agent)
            if start < 0:
                continue
            half, greed = half_width(arena, route.radius), 1.0 if route.tier == NEAR else MID_GREED
            begin_search(arena, start, goal, half, room_needed(half), greed, route_weights(arena, agent))
            withdraw(arena, agent)
            route.stage, planner.searcher = SEARCHING, agent + 1
        outcome, node, done = continue_search(arena, max(budget - work, 1))
        work += done
        if outcome == REACHED:
            count, whole = trace_search(arena, node, 1)
            work += _adopt(arena, agent, SEARCH_SNAPSHOT, count, whole)
        elif outcome == EXHAUSTED and INFO.read(arena)[0].obstacles == 0:
            conclude(arena, agent, UNREACHABLE)
        elif outcome != RUNNING:
            send_to_flow(arena, agent)
    return work


@kernel
def _serve_by_field(arena: Arena, agent: int, budget: int) -> int:
    route = ROUTES.write(arena)[agent]
    work = _try_straight(arena, agent)
    if route.stage != FLOWING:
        return work
    start, goal = _anchors(arena, agent)
    if start < 0:
        return work
    need = room_needed(half_width(arena, route.radius))
    wary = route.tier != FAR and INFO.read(arena)[0].obstacles > 0
    field = field_for(arena, start, goal, need, route_weights(arena, agent), wary, route.in_ring == _AT_HEAD)
    route.in_ring = _AT_HEAD
    outcome, node, done = extend_field(arena, field, start, budget - work)
    if outcome == REACHED:
        count, whole = trace_field(arena, field, node, start, goal, 1)
        done += count + _adopt(arena, agent, FLOW_SNAPSHOT, count, whole)
    elif outcome != RUNNING:
        conclude(arena, agent, UNREACHABLE if outcome == EXHAUSTED else PARTIAL)
    return work + done


@kernel
def _serve_ring(arena: Arena, budget: int) -> int:
    planner, ring, routes = PLANNER.write(arena)[0], RING.read(arena), ROUTES.write(arena)
    work = 0
    while planner.ring_count and work < budget:
        agent = ring[planner.ring_head]
        if routes[agent].stage == FLOWING:
            work += _serve_by_field(arena, agent, budget - work)
        if routes[agent].stage != FLOWING:
            routes[agent].in_ring = 0
            planner.ring_head = (planner.ring_head + 1) % len(ring)
            planner.ring_count -= 1
    return work


@kernel
def step(arena: Arena, budget: int) -> None:
    """Plan for one tick. A unit of `budget` is the work of expanding one voxel; an overrun is repaid next tick."""
    planner = PLANNER.write(arena)[0]
    planner.steps += 1
    if planner.warm and planner.steps % FADE_STEPS == 0:
        fade(arena)
    left, work = budget - planner.debt, 0
    if planner.queued or planner.searcher:
        work = _serve_queue(arena, left - left // 2 if planner.ring_count else left)
    if planner.ring_count:
        work += _serve_ring(arena, left - work)
    planner.debt = max(work - left, 0)
    COUNTERS.write(arena)[0].work += work
