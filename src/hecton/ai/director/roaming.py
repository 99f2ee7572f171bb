"""Creatures where a tiled level is not loaded. They have no body, and live their rounds along the coarse graph."""

from hecton.ai.body.spine import put_body
from hecton.ai.cognition.creatures import CREATURES, MindFlags, creature_end, is_alive, position_of, species_of
from hecton.ai.cognition.far import live_far
from hecton.ai.cognition.rounds import PACE
from hecton.ai.director.state import STAGING, StagingFlags
from hecton.ai.navigation import routes
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.gates import block_of, gate_at, gate_cell, gates_of, run_near, square_between, width_of
from hecton.ai.navigation.grid import cell_of, centre, half_width, is_loaded, pack, room_needed, to_metres, to_voxels
from hecton.ai.navigation.motion import anchor, snap
from hecton.ai.navigation.state import BLOCK, COARSE, FAR, PENDING, PLANNER, QUEUE_LENGTH, ROUTES, UNREACHABLE, is_tiled
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.state import WORLD
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.kernel import Vec3, kernel
from hecton.kernel.vector import distance, unit

ROAM_S = 1.0
"""The Director runs this once in that time."""
_THERE_M, _GOAL_MOVED_M = 4.0, 16.0
_BLOCKS_UP = _HALVINGS = 4


@kernel
def is_away(arena: Arena, index: int) -> bool:
    """Whether it is in a tile that is not loaded, or on its way into one. One that the host moves never is."""
    if not is_tiled(arena) or CREATURES.read(arena)[index].flags & MindFlags.HOST_MOVES:
        return False
    return routes.status(arena, index) == COARSE or not is_loaded(arena, position_of(arena, index))


@kernel
def _landing(arena: Arena, point: Vec3, radius_m: float, home: Vec3) -> Vec3:
    """Where one that has come by dead reckoning gets its body: in water that is joined to the rest of the sea."""
    at, half = to_voxels(arena, point), half_width(arena, radius_m)
    cell, need = anchor(arena, at, half), room_needed(half)
    if cell >= 0:
        first, end = run_near(arena, cell, need)
        if first < end or distance(point, home) < _THERE_M:
            return snap(arena, point, radius_m)
    for rise in range(_BLOCKS_UP):
        here = pack(*cell_of(at + Vec3(0.0, BLOCK * rise, 0.0)))
        (first, end), best, least = gates_of(arena, block_of(arena, here)), -1, 1 << 62
        for number in range(first, end):
            gate = gate_cell(here, gate_at(arena, number))
            if width_of(gate_at(arena, number)) >= need and square_between(here, gate) < least:
                best, least = gate, square_between(here, gate)
        if best >= 0:
            return to_metres(arena, centre(best))
    return home


@kernel
def _drawn_in(arena: Arena, index: int, wanted: Vec3) -> Vec3:
    """A goal in rock, or off the level, is drawn halfway home each time that it proves to be out of reach."""
    goal, home = wanted, CREATURES.read(arena)[index].home
    for _ in range(_HALVINGS):
        nearer = (goal + home) * 0.5
        if distance(ROUTES.read(arena)[index].goal, goal) < 0.5:
            return nearer if routes.status(arena, index) == UNREACHABLE else goal
        goal = nearer
    return wanted


@kernel
def _travel(arena: Arena, index: int) -> Vec3:
    species, here = species_of(arena, index), position_of(arena, index)
    goal = _drawn_in(arena, index, live_far(arena, index, ROAM_S))
    status, route = routes.status(arena, index), ROUTES.read(arena)[index]
    is_on_its_way = status == PENDING or (status == COARSE and distance(route.goal, goal) < _GOAL_MOVED_M)
    # Those with a body come first, so only half of the planner's queue is for these.
    may_ask = not is_loaded(arena, here) and PLANNER.read(arena)[0].queued < QUEUE_LENGTH // 2
    if may_ask and not is_on_its_way and distance(here, goal) > _THERE_M:
        routes.cancel(arena, index)
        routes.request(arena, index, here, goal, species.berth_m, 0, FAR, Weights(0.0, 0.0, 0.0, 0.0, 0.0))
    here = routes.travel(arena, index, here, PACE * species.cruise_m_s * ROAM_S)
    if routes.status(arena, index) == COARSE and is_loaded(arena, here):
        if segment_clear(arena, here, routes.waypoint(arena, index, 0), species.berth_m):
            routes.cancel(arena, index)
    return here


@kernel
def roam(arena: Arena) -> None:
    """Move each creature that is away, and set down in water each that has just ceased to be."""
    for index in range(creature_end(arena) if is_tiled(arena) else 0):
        creature, before = CREATURES.write(arena)[index], position_of(arena, index)
        is_dormant = creature.flags & (MindFlags.UNBORN | MindFlags.HOST_MOVES) or not is_alive(arena, index)
        if is_dormant or creature.from_quality > WORLD.read(arena)[0].quality:
            continue
        heading = HOT_ENTITIES.read(arena)[index].heading
        if is_away(arena, index):
            creature.flags &= ~MindFlags.ROUTED
            here = _travel(arena, index)
            put_body(arena, index, here, unit(here - before) if distance(here, before) > 0.01 else heading)
        elif STAGING.read(arena)[index].flags & StagingFlags.AWAKE:
            continue
        if not is_away(arena, index):
            here, radius_m = position_of(arena, index), species_of(arena, index).radius_m
            put_body(
                arena, index, _landing(arena, here, radius_m, creature.home), HOT_ENTITIES.read(arena)[index].heading
            )
