"""The owner table is true: no phase of the tick touches a buffer that does not name it."""

import dis
import inspect

import pytest
from numba.core.dispatcher import Dispatcher

from hecton.ai import crew, tick
from hecton.data import Buffer, Phase

LANES = {
    Phase.MAINTENANCE: [tick.maintenance.maintain],
    Phase.INPUTS: [tick.take_inputs],
    Phase.DIRECTOR: [tick.step_director],
    Phase.COGNITION: [tick.thinking.begin_cognition, crew.think_share, tick.thinking.end_cognition],
    Phase.NAVIGATION: [tick.planner.step],
    Phase.MOTION: [crew.steer_share, crew.move_share, tick.run_motion_errands],
    Phase.SCHOOLS: [tick.step_schools],
    Phase.SWAP: [tick.views.publish_views],
    Phase.TELEMETRY: [tick.telemetry.record_telemetry],
}


def uses(kernel, seen):
    """Each buffer that a kernel or its callees name, with the method that they call on it."""
    seen.add(kernel)
    value = None
    for step in dis.get_instructions(kernel.py_func):
        is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
        if is_attribute and isinstance(value, Buffer):
            yield value, step.argval
        if step.opname == "LOAD_GLOBAL":
            value = kernel.py_func.__globals__.get(step.argval)
        else:
            value = getattr(value, step.argval) if is_attribute and inspect.ismodule(value) else None
        if isinstance(value, Dispatcher) and value not in seen:
            yield from uses(value, seen)


@pytest.mark.parametrize("phase", LANES, ids=lambda phase: phase.name)
def test_a_phase_reads_and_writes_only_what_is_declared(phase):
    used = {use for kernel in LANES[phase] for use in uses(kernel, set())}
    written = {buffer for buffer, method in used if method == "write"}
    allowed = {buffer for buffer in tick.BUFFERS if phase in (buffer.writer, *buffer.lent_to)}
    assert written
    assert not {buffer.label for buffer in written - allowed}
    assert not {buffer.label for buffer in allowed - written if phase in buffer.lent_to}, "lent for nothing"
    read = {buffer for buffer, method in used if method == "read"} - allowed
    assert not {buffer.label for buffer in read if buffer.readers and phase not in buffer.readers}


@pytest.mark.parametrize("stage", [crew.think_share, crew.steer_share, crew.move_share, crew.describe_share])
def test_a_stage_that_threads_share_writes_only_buffers_with_a_row_for_each_creature_or_share(stage):
    written = {buffer.label for buffer, method in uses(stage, set()) if method == "write"}
    own_rows = {"cognition.creatures", "cognition.memories", "cognition.lives", "motion.bodies", "entities.hot"}
    assert written <= own_rows | {"navigation.routes", "views.creatures", "shares.tallies", "shares.errands"}
