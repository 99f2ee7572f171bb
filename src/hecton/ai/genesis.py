"""Setting up a world whose level, species and pacing rules are already in its arena."""

from hecton.ai.director.state import GROUPS, RULES
from hecton.ai.navigation.state import INFO
from hecton.ai.navigation.zones import den_count, den_position
from hecton.ai.state import SITES, WORLD
from hecton.ai.views import publish_views
from hecton.ai.vocabulary import Reason, SiteKind
from hecton.data.arena import Arena
from hecton.data.maintenance import prewarm
from hecton.kernel import kernel

VISIBILITY_M = 45.0
TWILIGHT_M = 35.0


@kernel
def begin(arena: Arena, seed: int, quality: float) -> None:
    """The surface starts at the top of the level. Its dens become the lairs at the end of the site table."""
    world, level, group = WORLD.write(arena)[0], INFO.read(arena)[0], GROUPS.write(arena)[0]
    world.seed, world.quality = seed, quality
    world.surface_y = level.origin.y + level.size_y * level.voxel_m
    world.visibility_m, world.twilight_m = VISIBILITY_M, TWILIGHT_M
    group.tokens, group.reason = 0.5 * RULES.read(arena)[0].token_budget, Reason.QUIET
    sites = SITES.write(arena)
    for den in range(den_count(arena)):
        site = sites[len(sites) - 1 - den]
        site.position, site.kind = den_position(arena, den), SiteKind.LAIR
        SITES.entry(arena).count = len(sites)
    prewarm(arena, quality)
    publish_views(arena)
