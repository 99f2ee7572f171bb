"""One budgeted step of planning: straight lines first, then the running search and the flow fields."""

import numpy as np

from hecton.ai.navigation.costs import FADE_STEPS, FLOW_SNAPSHOT, LIVE, SEARCH_SNAPSHOT, fade, line_cost
from hecton.ai.navigation.flow import extend_field, field_for, trace_field
from hecton.ai.navigation.grid import (
    cell_of,
    centre,
    half_width,
    is_known,
    is_loaded,
    pack,
    room_needed,
    to_metres,
    to_voxels,
)
from hecton.ai.navigation.journeys import (
    FROM_GOAL,
    FROM_START,
    begin_journey,
    continue_journey,
    journey_end,
    trace_journey,
)
from hecton.ai.navigation.mending import mend_one
from hecton.ai.navigation.motion import anchor
from hecton.ai.navigation.pool import EXHAUSTED, OVERFLOWED, REACHED, RUNNING
from hecton.ai.navigation.regions import region_at
from hecton.ai.navigation.routes import (
    CHECK_STEPS,
    conclude,
    enqueue,
    is_cut_short,
    retry_unreachable,
    route_weights,
    send_to_flow,
    withdraw,
)
from hecton.ai.navigation.search import begin_search, continue_search, trace_search
from hecton.ai.navigation.smoothing import pull_string
from hecton.ai.navigation.state import (
    BLOCK_STATES,
    COARSE,
    COUNTERS,
    FAR,
    FLOWING,
    FOUND,
    INFO,
    LEGS,
    MAX_WAYPOINTS,
    NEAR,
    NEW,
    PARTIAL,
    PLANNER,
    POOLS,
    QUEUE,
    RING,
    ROUTES,
    SEARCH_NODES,
    SEARCH_POOL,
    SEARCHING,
    SHED,
    STALE,
    TILING,
    TRAIL,
    UNREACHABLE,
    WAITING,
    WAYPOINTS,
    WHOLE_WAY,
    is_tiled,
)
from hecton.ai.navigation.sweep import CLEAR, STUCK, obstacle_contact, passable, sweep
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import floor_int
from hecton.kernel.vector import distance

DEFAULT_BUDGET = 400
MID_GREED = 1.5
_STRAIGHT_ENOUGH = np.array([1.05, 1.25, 1.5])
"""For each tier, the cost per metre up to which a clear straight line is taken without a search."""
_WORK_PER_SWEEP = 3
JOURNEY_GREED = 1.3
"""The way through the middles of gates is up to a fifth longer than a straight line, so less would search widely."""
_WORK_PER_JOURNEY = 60
_LONGEST_LEG, _SHORTEST_LEG = 128.0, 4.0
"""In voxels."""
_AT_HEAD = 2
"""`in_ring` of an agent whose field is being built, and must not be dropped for its age."""


@kernel
def _destination(arena: Arena, agent: int) -> Vec3:
    """In voxel space: the goal, or the end of this leg of the way to it."""
    if is_cut_short(arena, agent):
        return centre(LEGS.read(arena)[agent] - 1)
    return to_voxels(arena, ROUTES.read(arena)[agent].goal)


@kernel
def _fail(arena: Arena, agent: int) -> None:
    """The loaded voxels have no way. Unless the gates were searched first, there may be one through others."""
    conclude(arena, agent, PARTIAL if is_tiled(arena) and LEGS.read(arena)[agent] == 0 else UNREACHABLE)


@kernel
def _anchors(arena: Arena, agent: int) -> tuple[int, int]:
    """The voxels between which to plan. If they are not joined, the request is failed and the first is -1."""
    route = ROUTES.read(arena)[agent]
    half = half_width(arena, route.radius)
    start, goal = (
        anchor(arena, to_voxels(arena, route.position), half),
        anchor(arena, _destination(arena, agent), half),
    )
    if start < 0 or goal < 0 or region_at(arena, centre(start)) != region_at(arena, centre(goal)):
        _fail(arena, agent)
        return -1, -1
    return start, goal


@kernel
def _adopt(arena: Arena, agent: int, copy: int, count: int, whole: bool) -> int:
    """Smooth the trail, whose first point is yet to be filled in, and make it the agent's route. Returns the work."""
    route, trail, info = ROUTES.write(arena)[agent], TRAIL.write(arena), INFO.read(arena)[0]
    half, weights, goal = half_width(arena, route.radius), route_weights(arena, agent), _destination(arena, agent)
    trail[0].point = to_voxels(arena, route.position)
    exact = whole and sweep(arena, trail[count - 1].point, goal - trail[count - 1].point, half)[1] == CLEAR
    trail[count].point = goal
    count, sweeps = pull_string(arena, copy, count + exact, half, weights)
    if CLEAR < sweep(arena, trail[0].point, trail[1].point - trail[0].point, half)[1] < STUCK:
        # The agent swam round a corner during the search. It must stop until it has a route from where it is.
        route.count, route.next = 0, 0
        enqueue(arena, agent)
        return _WORK_PER_SWEEP * sweeps
    whole &= count <= MAX_WAYPOINTS + 1 and not is_cut_short(arena, agent)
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
    start, goal, is_leg = to_voxels(arena, route.position), _destination(arena, agent), is_cut_short(arena, agent)
    if not passable(arena, start, goal, half_width(arena, route.radius)):
        return _WORK_PER_SWEEP
    cost, span = line_cost(arena, LIVE, start, goal, route_weights(arena, agent)), distance(start, goal)
    if cost <= span * _STRAIGHT_ENOUGH[route.tier]:
        route.end = to_metres(arena, goal) if is_leg else route.goal
        _publish(arena, agent, 1, cost, PARTIAL if is_leg else SHED if route.stage == FLOWING else FOUND)
    return 1 + floor_int(span / 32.0)


@kernel
def _search_voxels(arena: Arena, agent: int) -> None:
    route, (start, goal) = ROUTES.write(arena)[agent], _anchors(arena, agent)
    if start >= 0:
        half, greed = half_width(arena, route.radius), 1.0 if route.tier == NEAR else MID_GREED
        begin_search(arena, start, goal, half, room_needed(half), greed, route_weights(arena, agent))
        withdraw(arena, agent)
        route.stage, PLANNER.write(arena)[0].searcher = SEARCHING, agent + 1


@kernel
def _publish_gates(arena: Arena, agent: int, gates: int) -> None:
    route, trail, cost = ROUTES.write(arena)[agent], TRAIL.write(arena), 0.0
    trail[gates].point, at = to_voxels(arena, route.goal), to_voxels(arena, route.position)
    for index in range(gates + 1):
        cost, at = cost + distance(at, trail[index].point), trail[index].point
        if index < min(gates, MAX_WAYPOINTS):
            WAYPOINTS.write(arena)[agent * MAX_WAYPOINTS + index] = pack(*cell_of(at))
    route.end = route.goal if gates < MAX_WAYPOINTS else to_metres(arena, trail[MAX_WAYPOINTS - 1].point)
    _publish(arena, agent, min(gates + 1, MAX_WAYPOINTS), cost, COARSE)


@kernel
def _follow_gates(arena: Arena, agent: int, gates: int) -> None:
    """The trail has the gates on the way. Plan through the voxels as far as they are loaded, or give the gates."""
    route, trail, legs = ROUTES.read(arena)[agent], TRAIL.read(arena), LEGS.write(arena)
    at, known, gone, is_here = to_voxels(arena, route.position), 0, 0.0, is_loaded(arena, route.position)
    while is_here and known < gates and gone < _LONGEST_LEG:
        x, _, z = cell_of(trail[known].point)
        if not is_known(arena, x, z):
            break
        gone, at, known = gone + distance(at, trail[known].point), trail[known].point, known + 1
    if is_here and known == gates and is_loaded(arena, route.goal):
        legs[agent] = WHOLE_WAY
    elif gone >= _SHORTEST_LEG:
        legs[agent] = pack(*cell_of(at)) + 1
    else:
        _publish_gates(arena, agent, gates)
        return
    withdraw(arena, agent)
    if route.tier == FAR or legs[agent] != WHOLE_WAY:
        send_to_flow(arena, agent)
    else:
        _search_voxels(arena, agent)


@kernel
def _give_up(arena: Arena, agent: int) -> None:
    """No gates lead there. While some are stale that is not yet sure, and the request waits."""
    if TILING.read(arena)[0].mending:
        enqueue(arena, agent)
    else:
        conclude(arena, agent, UNREACHABLE)


@kernel
def _search_gates(arena: Arena, agent: int, way: int) -> None:
    route = ROUTES.write(arena)[agent]
    half = half_width(arena, route.radius)
    start, goal = (
        journey_end(arena, to_voxels(arena, route.position), half),
        journey_end(arena, to_voxels(arena, route.goal), half),
    )
    withdraw(arena, agent)
    outcome = (
        EXHAUSTED if min(start, goal) < 0 else begin_journey(arena, start, goal, room_needed(half), JOURNEY_GREED, way)
    )
    if outcome == RUNNING:
        route.stage, PLANNER.write(arena)[0].searcher = SEARCHING, agent + 1
    elif outcome == REACHED:
        _follow_gates(arena, agent, 0)
    else:
        _give_up(arena, agent)


@kernel
def _serve_journey(arena: Arena, agent: int, budget: int) -> int:
    outcome, node, work = continue_journey(arena, budget)
    if outcome == REACHED:
        _follow_gates(arena, agent, trace_journey(arena, node))
    elif outcome == OVERFLOWED and TILING.read(arena)[0].journey == FROM_GOAL:
        _search_gates(arena, agent, FROM_START)  # the start may be shut in, which only a search from there shows
    elif outcome == EXHAUSTED:
        _give_up(arena, agent)
    elif outcome != RUNNING:
        conclude(arena, agent, PARTIAL)
    return work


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
        if not planner.searcher:
            work += _WORK_PER_JOURNEY if is_tiled(arena) else _WORK_PER_SWEEP
            if is_tiled(arena):
                _search_gates(arena, agent, FROM_GOAL)
            else:
                _search_voxels(arena, agent)
            if not planner.searcher:
                continue
        if TILING.read(arena)[0].journey:
            work += _serve_journey(arena, agent, max(budget - work, 1))
            continue
        outcome, node, done = continue_search(arena, max(budget - work, 1))
        work += done
        if outcome == REACHED:
            count, whole = trace_search(arena, node, 1)
            work += _adopt(arena, agent, SEARCH_SNAPSHOT, count, whole)
        elif outcome == EXHAUSTED and INFO.read(arena)[0].obstacles == 0:
            conclude(arena, agent, UNREACHABLE)
        elif outcome != RUNNING or (is_tiled(arena) and POOLS.read(arena)[SEARCH_POOL].count > SEARCH_NODES):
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
    elif outcome == EXHAUSTED:
        _fail(arena, agent)
    elif outcome != RUNNING:
        conclude(arena, agent, PARTIAL)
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
def _mend(arena: Arena) -> None:
    tiling = TILING.read(arena)[0]
    is_stale = BLOCK_STATES.read(arena)[tiling.sought_block] & STALE
    if not mend_one(arena):
        retry_unreachable(arena)
    elif tiling.journey and is_stale and not BLOCK_STATES.read(arena)[tiling.sought_block] & STALE:
        enqueue(arena, PLANNER.read(arena)[0].searcher - 1)  # the gates that it was looking for are new


@kernel
def step(arena: Arena, budget: int) -> None:
    """Plan for one tick. A unit of `budget` is the work of expanding one voxel; an overrun is repaid next tick."""
    planner = PLANNER.write(arena)[0]
    planner.steps += 1
    if planner.warm and planner.steps % FADE_STEPS == 0:
        fade(arena)
    left, work = budget - planner.debt, 0
    if TILING.read(arena)[0].mending:
        _mend(arena)
    if planner.queued or planner.searcher:
        work = _serve_queue(arena, left - left // 2 if planner.ring_count else left)
    if planner.ring_count:
        work += _serve_ring(arena, left - work)
    planner.debt = max(work - left, 0)
    COUNTERS.write(arena)[0].work += work
