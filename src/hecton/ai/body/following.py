"""Following a route with a body that cannot turn on the spot: it starts each turn early, and slows for it."""

from hecton.ai.cognition.species import Species, is_stiff
from hecton.ai.navigation import routes
from hecton.ai.navigation.state import INFO, PARTIAL, PLANNER, ROUTES
from hecton.ai.navigation.sweep import segment_clear
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import lerp, saturate
from hecton.kernel.vector import distance, dot, unit

CORNER_SHARE = 0.4
"""Of its speed, into a right angle or worse."""
ANTICIPATION_S = 0.5
APPROACH = 3.0
"""It minds a corner from this many times the distance at which it would cut it."""


@kernel
def follow_route(arena: Arena, index: int, species: Species, here: Vec3, speed_m_s: float) -> tuple[Vec3, float, bool]:
    """The point to swim at, or `here` for none; a share of its speed; and whether `routes.steer` must review it."""
    route = ROUTES.write(arena)[index]
    route.position, due = here, PLANNER.read(arena)[0].steps >= route.check_at
    if routes.waypoint_count(arena, index) == 0:
        return here, 1.0, due and route.status == PARTIAL
    corner = routes.waypoint(arena, index, 0)
    left_m, early_m = distance(here, corner), species.turn_radius_m + ANTICIPATION_S * speed_m_s
    due = due or left_m < INFO.read(arena)[0].voxel_m
    if routes.waypoint_count(arena, index) == 1 or left_m > APPROACH * early_m:
        return corner, 1.0, due
    onward = routes.waypoint(arena, index, 1)
    inward, outward = unit(corner - here), unit(onward - corner)
    straightness = saturate(dot(inward, outward))
    pace = lerp(lerp(CORNER_SHARE, 1.0, straightness), 1.0, saturate(left_m / early_m - 1.0))
    if left_m < early_m and segment_clear(arena, here, onward, route.radius):
        route.next += 1
        return onward, pace, due
    if is_stiff(species) and straightness < 0.8 and left_m > 1.8 * species.turn_radius_m:
        # A route hugs its corners, so it swings wide, and is already turning when it gets there.
        entry = corner - (inward + outward - inward * dot(inward, outward)) * species.turn_radius_m
        if segment_clear(arena, here, entry, species.radius_m):
            return entry, pace, due
    return corner, pace, due
