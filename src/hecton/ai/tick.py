"""The dispatcher: one tick, in its named phases. It is the only loop that truth has."""

from typing import Any

from hecton.ai import commands, crew, events, shares, state, telemetry, views
from hecton.ai.body import state as bodies
from hecton.ai.cognition import creatures, lives, memory, neighbours, species, stimuli, thinking
from hecton.ai.crew import Stage, run_stage
from hecton.ai.director import state as director
from hecton.ai.director.pacing import step_director
from hecton.ai.intake import take_inputs
from hecton.ai.motion import run_motion_errands
from hecton.ai.navigation import planner
from hecton.ai.navigation import state as navigation
from hecton.ai.swarm import fish, schools
from hecton.ai.swarm.schooling import step_schools
from hecton.data import contract, maintenance
from hecton.data.arena import Arena
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Phase
from hecton.data.signals import swap
from hecton.kernel import kernel

HELP = -1
"""As a count, it has `run_phases` help another thread, so that the two are compiled as one program."""
_OWNERS = (
    state,
    events,
    commands,
    species,
    creatures,
    stimuli,
    memory,
    neighbours,
    thinking,
    lives,
    bodies,
    shares,
    crew,
    director,
    schools,
    fish,
    views,
    telemetry,
)
BUFFERS: tuple[Buffer[Any], ...] = tuple(
    dict.fromkeys(
        [
            *(value for module in _OWNERS for value in vars(module).values() if isinstance(value, Buffer)),
            *navigation.BUFFERS,
            *contract.VAULT_BUFFERS,
            *contract.ENTITY_BUFFERS,
        ]
    )
)


@kernel
def run_phase(arena: Arena, phase: int) -> None:
    if phase == Phase.MAINTENANCE:
        world = state.WORLD.write(arena)[0]
        world.tick += 1
        if not maintenance.maintain(arena, world.tick, world.quality):
            telemetry.HEALTH.write(arena)[0].faults |= Fault.NOT_FINITE
    elif phase == Phase.INPUTS:
        take_inputs(arena)
    elif phase == Phase.DIRECTOR:
        step_director(arena)
    elif phase == Phase.COGNITION:
        thinking.begin_cognition(arena)
        run_stage(arena, Stage.THINK)
        thinking.end_cognition(arena)
    elif phase == Phase.NAVIGATION:
        planner.step(arena, int(state.by_quality(arena, 0.5, 1.5) * planner.DEFAULT_BUDGET))
    elif phase == Phase.MOTION:
        run_stage(arena, Stage.STEER)
        run_motion_errands(arena)
        run_stage(arena, Stage.MOVE)
        run_motion_errands(arena)
    elif phase == Phase.SCHOOLS:
        step_schools(arena)
    elif phase == Phase.SWAP:
        swap(arena, thinking.CALLS)
        views.begin_views(arena)
        run_stage(arena, Stage.DESCRIBE)
        telemetry.HEALTH.write(arena)[0].not_finite = int(not views.end_views(arena))
    else:
        telemetry.record_telemetry(arena)


@kernel
def run_phases(arena: Arena, count: int, first: int, last: int) -> None:
    """Run phases `first` to `last`, `count` times over. Asking for one phase at a time is how lanes are timed."""
    if count == HELP:
        crew.help_step(arena)
        return
    crew.set_stepping(arena, True)
    for _ in range(count):
        for phase in range(first, last + 1):
            run_phase(arena, phase)
    crew.set_stepping(arena, False)


@kernel
def step(arena: Arena) -> None:
    run_phases(arena, 1, Phase.MAINTENANCE, Phase.TELEMETRY)
