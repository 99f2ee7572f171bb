"""When everything collapses at once, the Director opens a way out that can be reached, or says that there is none."""

from hecton.ai.director.state import DIRECTOR, RULES, WATCHES, DirectorFlags, PacingRules, Watch
from hecton.ai.events import EventKind, announce
from hecton.ai.navigation import routes
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.state import FOUND, MID, PENDING, SHED
from hecton.ai.navigation.sweep import segment_clear
from hecton.ai.state import SITES, TARGETS, Target, is_exposed, target_room
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, Reason, SiteKind
from hecton.data.arena import Arena
from hecton.data.entities import HOT_ENTITIES
from hecton.kernel import kernel
from hecton.kernel.vector import distance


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
    director = DIRECTOR.write(arena)[0]
    director.flags |= DirectorFlags.WAY_OUT_OPEN
    director.refuge = 0
    event = announce(arena, EventKind.WAY_OUT, NOBODY, TARGET_PARTY + number, SITES.read(arena)[site].position)
    event.value, event.detail, event.cause = length_m, site, Reason.COLLAPSE


@kernel
def _seek_way_out(arena: Arena, target: Target, number: int) -> None:
    """Take the nearest refuge in plain view. Failing that, try each by a real route, one a second."""
    director, sites, agent = DIRECTOR.write(arena)[0], SITES.read(arena), len(HOT_ENTITIES.read(arena))
    nearest, nearest_m = -1, target.reach_m
    for site in range(SITES.entry(arena).count):
        apart = distance(sites[site].position, target.position)
        if sites[site].kind == SiteKind.REFUGE and apart <= nearest_m:
            if segment_clear(arena, target.position, sites[site].position, target.radius_m):
                nearest, nearest_m = site, apart
    if nearest >= 0:
        _open(arena, number, nearest, nearest_m)
        return
    if director.refuge:
        status = routes.status(arena, agent)
        if status == PENDING:
            return
        if status in (FOUND, SHED) and _route_length_m(arena, agent, target) <= target.reach_m:
            _open(arena, number, director.refuge - 1, _route_length_m(arena, agent, target))
            return
    director.refuge = _next_refuge(arena, target, director.refuge) + 1
    if director.refuge:
        goal, plain = sites[director.refuge - 1].position, Weights(0.0, 0.0, 0.0, 0.0, 0.0)
        routes.request(arena, agent, target.position, goal, target.radius_m, 9, MID, plain)
    else:
        director.flags |= DirectorFlags.CATASTROPHIC
        announce(arena, EventKind.CATASTROPHE, NOBODY, TARGET_PARTY + number, target.position).cause = Reason.NO_WAY_OUT


@kernel
def guard_against_collapse(arena: Arena) -> None:
    director, rules, short_of_air = DIRECTOR.write(arena)[0], RULES.read(arena)[0], False
    answered = DirectorFlags.WAY_OUT_OPEN | DirectorFlags.CATASTROPHIC
    for number in range(target_room(arena)):
        target = TARGETS.read(arena)[number]
        short_of_air = short_of_air or (is_exposed(target) and target.oxygen < rules.recovered_oxygen)
        if not director.flags & answered and is_collapsing(target, WATCHES.read(arena)[number], rules):
            _seek_way_out(arena, target, number)
            return
    director.refuge = 0
    if not short_of_air:
        director.flags &= ~answered
