"""The dive's loop: the bot plays, the diver acts, the world steps and the diver perceives, all without Python."""

from typing import Any

from hecton.ai.events import EVENTS
from hecton.ai.integrity import all_records_finite
from hecton.ai.tick import step
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.dive import state
from hecton.dive.bots import PLAN, play
from hecton.dive.diver import step_diver
from hecton.dive.perception import IMPRESSIONS, perceive
from hecton.dive.state import DIVER, OBJECTIVES, STATIONS, VENTS, Outcome
from hecton.dive.styles import STYLE
from hecton.kernel import kernel

BUFFERS: tuple[Buffer[Any], ...] = (
    *(value for value in vars(state).values() if isinstance(value, Buffer)),
    IMPRESSIONS,
    STYLE,
    PLAN,
)


@kernel
def run_dive(arena: Arena, count: int) -> None:
    """Run `count` ticks, or until the dive ends."""
    for _ in range(count):
        if DIVER.read(arena)[0].outcome != Outcome.STOPPED:
            return
        play(arena)
        step_diver(arena)
        first_event = EVENTS.entry(arena).total
        step(arena)
        perceive(arena, first_event)


@kernel
def dive_is_sound(arena: Arena) -> bool:
    """Whether the game's own part of a loaded arena can be run."""
    return (
        1 <= STATIONS.entry(arena).count <= len(STATIONS.read(arena))
        and OBJECTIVES.entry(arena).count <= len(OBJECTIVES.read(arena))
        and VENTS.entry(arena).count <= len(VENTS.read(arena))
        and PLAN.read(arena)[0].destination < state.DESTINATIONS
        and DIVER.read(arena)[0].outcome <= Outcome.DIED
        and DIVER.read(arena)[0].harm <= state.Harm.TORN_HULL
        and all_records_finite(arena, DIVER)
        and all_records_finite(arena, state.KIT)
        and all_records_finite(arena, state.BREACH)
        and all_records_finite(arena, OBJECTIVES)
        and all_records_finite(arena, STATIONS)
        and all_records_finite(arena, IMPRESSIONS)
        and all_records_finite(arena, STYLE)
        and all_records_finite(arena, PLAN)
    )
