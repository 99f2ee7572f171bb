"""Running a dive in a tiled level, which loads the tiles round the diver as any host would."""

import warnings

from hecton.ai.tile_supply import is_tiled
from hecton.ai.vocabulary import TICK_HZ
from hecton.ai.world import World
from hecton.data.arena import Arena
from hecton.dive.tick import run_dive
from hecton.files import InputError
from hecton.review.recording import tick_of


def stream(arena: Arena) -> None:
    try:
        World._over(arena).stream()
    except InputError as error:
        warnings.warn(f"{error}; the dive goes on without it", stacklevel=1)


def advance(arena: Arena, ticks: int) -> None:
    """Tiles are chosen on whole seconds, so that the dive is the same however it is cut into runs."""
    if not is_tiled(arena):
        run_dive(arena, ticks)
        return
    end, before = tick_of(arena) + ticks, -1
    while before < (before := tick_of(arena)) < end:  # a dive that is over stands still
        if before % TICK_HZ == 0:
            stream(arena)
        run_dive(arena, min(end - before, TICK_HZ - before % TICK_HZ))
