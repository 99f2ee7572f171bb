"""A creature's round: the stations on the rim of its territory, which it visits in order, by the clock.

Where it should be is a function of the time, so a creature that does not think, or is far away, keeps its round too.
"""

from hecton.ai.bodies import ceiling_y
from hecton.ai.body.feelers import feel
from hecton.ai.cognition.creatures import CREATURES, id_of, species_of
from hecton.ai.cognition.lives import LIVES
from hecton.ai.cognition.species import Species
from hecton.ai.intent_table import Intent
from hecton.ai.state import now
from hecton.ai.vocabulary import ticks
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import TAU, cos, sin
from hecton.kernel.random import mix, uniform

STATIONS = 6
RIM_SHARE = 0.45
"""Of `territory_m`."""
HOMEBODY_M = 6.0
"""The rim of one that has no intent to tour."""
PACE = 0.55
"""Of its cruising speed."""
LEAST_LEG_S = 8.0


@kernel
def _rim_m(species: Species) -> float:
    rim_m = RIM_SHARE * species.territory_m
    return max(rim_m if species.known >> Intent.TOUR & 1 else min(rim_m, HOMEBODY_M), 3.0 * species.turn_radius_m)


@kernel
def _leg(arena: Arena, index: int) -> tuple[int, int, int]:
    """The key of its round, which all of a sociable kind share; the leg that it is on; and the ticks left of that."""
    species = species_of(arena, index)
    key = mix(species.id, 0 if species.company_m > 0.0 else id_of(arena, index))
    leg_ticks = ticks(max(LEAST_LEG_S, _rim_m(species) / (PACE * species.cruise_m_s)))
    clock = now(arena) + (key & 0xFFFF)
    return key, clock // leg_ticks, leg_ticks - clock % leg_ticks


@kernel
def open_station(arena: Arena, index: int) -> Vec3:
    """The station that it is making for, were there no rock."""
    species, home, (key, leg, _) = species_of(arena, index), CREATURES.read(arena)[index].home, _leg(arena, index)
    angle = TAU * (uniform(key) + (leg % STATIONS) / STATIONS * (1.0 if key >> 20 & 1 else -1.0))
    reach_m = _rim_m(species) * (0.8 + 0.3 * uniform(mix(key, leg % STATIONS)))
    height = min(
        home.y + 0.06 * reach_m * (1.0 + cos(2.0 * angle)), max(home.y, ceiling_y(arena, species) - species.berth_m)
    )
    return Vec3(home.x + reach_m * cos(angle), height, home.z + reach_m * sin(angle))


@kernel
def station_of(arena: Arena, index: int) -> tuple[Vec3, int]:
    """The station that it is making for, drawn in to where it can be seen from home; and the ticks left."""
    life, (_, leg, left) = LIVES.write(arena)[index], _leg(arena, index)
    if life.leg != leg + 1:
        home, species = CREATURES.read(arena)[index].home, species_of(arena, index)
        out = open_station(arena, index) - home
        share = feel(arena, home, out, species.radius_m)[0]
        for lift in range(1, 3 if share < 1.0 else 0):  # the seabed may only be rising
            higher = Vec3(out.x, min(out.y + 0.2 * lift * _rim_m(species), ceiling_y(arena, species) - home.y), out.z)
            higher_share = feel(arena, home, higher, species.radius_m)[0]
            out, share = (higher, higher_share) if higher_share > share + 0.2 else (out, share)
        life.station, life.leg = home + out * (1.0 if share == 1.0 else 0.75 * share), leg + 1
    return life.station, left
