"""When everything collapses at once, the Director opens a way out that can be reached, or says that there is none."""

from hecton.ai.director.state import GROUPS, RULES, WATCHES, DirectorFlags, PacingRules, Watch, leader_of
from hecton.ai.events import EventKind, announce
from hecton.ai.navigation import routes
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.state import FOUND, MID, PENDING, SHED
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.state import SITES, TARGETS, Target, is_exposed, now, speed_of, target_end
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, Reason, SiteKind, ticks
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.kernel import kernel
from hecton.kernel.vector import distance

LONGEST_SWIM_S = 120.0


@kernel
def is_collapsing(target: Target, watch: Watch, rules: PacingRules) -> bool:
    """Air is short, and at least three of power, clarity, route and enemies have gone wrong too."""
    others = int(target.power < 0.15) + int(target.clarity < 0.5) + int(target.route < 0.4) + int(watch.enemy > 0.3)
    return is_exposed(target) and target.oxygen < rules.low_oxygen and others >= 3


@kernel
def _next_refuge(arena: Arena, target: Target, tried: int) -> int:
    """The first refuge from site `tried` on that might be in reach, or -1."""
    sites = SITES.read(arena)
    for number in range(tried, SITES.entry(arena).count):
        if (
            sites[number].kind == SiteKind.REFUGE
            and distance(sites[number].position, target.position) <= target.reach_m
        ):
            return number
    return -1


@kernel
def _route_length_m(arena: Arena, agent: int, target: Target) -> float:
    total, last = 0.0, target.position
    for index in range(routes.waypoint_count(arena, agent)):
        point = routes.waypoint(arena, agent, index)
        total, last = total + distance(last, point), point
    return total


@kernel
def _open(arena: Arena, number: int, site: int, length_m: float) -> None:
    group, swim_s = GROUPS.write(arena)[leader_of(arena, number)], length_m / speed_of(TARGETS.read(arena)[number])
    group.flags, group.refuge = DirectorFlags.WAY_OUT_OPEN, 0
    group.answer_end = now(arena) + ticks(RULES.read(arena)[0].way_out_s + min(swim_s, LONGEST_SWIM_S))
    event = announce(arena, EventKind.WAY_OUT, NOBODY, TARGET_PARTY + number, SITES.read(arena)[site].position)
    event.value, event.detail, event.cause = length_m, site, Reason.COLLAPSE


@kernel
def _declare(arena: Arena, number: int, reason: Reason) -> None:
    group, place = GROUPS.write(arena)[leader_of(arena, number)], TARGETS.read(arena)[number].position
    group.flags, group.answer_end = DirectorFlags.CATASTROPHIC, now(arena) + ticks(RULES.read(arena)[0].way_out_s)
    announce(arena, EventKind.CATASTROPHE, NOBODY, TARGET_PARTY + number, place).cause = reason


@kernel
def _agent_is_taken(arena: Arena, leader: int) -> bool:
    """The Director has one navigation agent, which serves one group at a time."""
    for other in range(target_end(arena)):
        if other != leader and leader_of(arena, other) == other and GROUPS.read(arena)[other].refuge:
            return True
    return False


@kernel
def _seek_way_out(arena: Arena, target: Target, number: int) -> None:
    """Take the nearest refuge in plain view. Failing that, try each by a real route, one a second."""
    leader, sites, agent = leader_of(arena, number), SITES.read(arena), len(HOT_ENTITIES.read(arena))
    group, nearest, nearest_m = GROUPS.write(arena)[leader], -1, target.reach_m
    for site in range(SITES.entry(arena).count):
        apart = distance(sites[site].position, target.position)
        if sites[site].kind == SiteKind.REFUGE and apart <= nearest_m:
            if segment_clear(arena, target.position, sites[site].position, target.radius_m):
                nearest, nearest_m = site, apart
    if nearest >= 0:
        _open(arena, number, nearest, nearest_m)
        return
    if group.refuge:
        status = routes.status(arena, agent)
        if status == PENDING:
            return
        if status in (FOUND, SHED) and _route_length_m(arena, agent, target) <= target.reach_m:
            _open(arena, number, group.refuge - 1, _route_length_m(arena, agent, target))
            return
    elif _agent_is_taken(arena, leader):
        return
    group.refuge = _next_refuge(arena, target, group.refuge) + 1
    if group.refuge:
        goal, plain = sites[group.refuge - 1].position, Weights(0.0, 0.0, 0.0, 0.0, 0.0)
        routes.cancel(arena, agent)
        routes.request(arena, agent, target.position, goal, target.radius_m, 9, MID, plain)
    else:
        _declare(arena, number, Reason.NO_WAY_OUT)


@kernel
def guard_against_collapse(arena: Arena, leader: int) -> None:
    """An answer lasts until the group has air again, or its time is up. A way out that is not taken is not renewed."""
    group, rules, short_of_air, collapsing = GROUPS.write(arena)[leader], RULES.read(arena)[0], False, -1
    for number in range(leader, target_end(arena)):
        target = TARGETS.read(arena)[number]
        if leader_of(arena, number) == leader:
            short_of_air = short_of_air or (is_exposed(target) and target.oxygen < rules.recovered_oxygen)
            if collapsing < 0 and is_collapsing(target, WATCHES.read(arena)[number], rules):
                collapsing = number
    if not short_of_air or now(arena) >= group.answer_end:
        group.flags, group.answer_end = DirectorFlags.NONE, group.answer_end * short_of_air
    if group.flags or collapsing < 0:
        group.refuge = 0
    elif group.answer_end:
        _declare(arena, collapsing, Reason.RAN_ITS_COURSE)
    else:
        _seek_way_out(arena, TARGETS.read(arena)[collapsing], collapsing)
