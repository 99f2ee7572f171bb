"""The owner record and the route card of a buffer, from its declaration and the rules that the vault holds it to."""

from typing import Any

from hecton.data.buffers import Buffer, Lane, Per, Phase, Ring
from hecton.data.directory import Role

_LIFETIMES = {Role.TRUTH: "world, saved", Role.PRESENTATION: "world, not saved", Role.SCRATCH: "one phase"}


def kind_of(buffer: Buffer[Any]) -> str:
    if isinstance(buffer, Lane | Ring):
        return "lane" if isinstance(buffer, Lane) else "ring"
    return "double" if buffer.doubled else "array"


def _formula(capacity: int | Per) -> int | str:
    if isinstance(capacity, int):
        return capacity
    products = [
        " x ".join(str(factor) for factor in (term.times, term.dimension, term.by) if factor not in (1, None))
        for term in capacity.terms
    ]
    plus = sum(term.plus for term in capacity.terms)
    return " + ".join(products + [str(plus)] * (plus != 0))


def route_card(buffer: Buffer[Any]) -> dict[str, str]:
    fences = {
        "lane": "publishing never waits; the end of the frame waits for jobs on either half",
        "double": "a write waits for jobs on the back half; the swap waits for jobs on either",
    }
    phase = "set-up" if buffer.writer == Phase.SETUP else buffer.writer.name.lower()
    return {
        "owner": buffer.owner,
        "acquire": phase,
        "release": f"before {phase} ends",
        "fence": fences.get(kind_of(buffer), "a write waits for every earlier job on the buffer"),
        "stale_handle": "refused, recorded and dumped",
        "failure_telemetry": "vault.black_box",
    }


def owner_record(buffer: Buffer[Any], capacity: int | None = None, count: int = 0) -> dict[str, Any]:
    """Without `capacity`, one that follows a dimension is given as a formula."""
    return {
        "label": buffer.label,
        "slot": buffer.slot,
        "kind": kind_of(buffer),
        "record": buffer.type.name,
        "stride": buffer.type.size,
        "owner": buffer.owner,
        "allocator": "arena",
        "capacity": _formula(buffer.capacity) if capacity is None else capacity,
        "count": count,
        "lifetime": _LIFETIMES[buffer.role],
        "writer_phase": buffer.writer.name.lower(),
        "lent_to_phases": [phase.name.lower() for phase in buffer.lent_to],
        "reader_phases": [phase.name.lower() for phase in buffer.readers] or ["any"],
        "disposal": "owner or close",
        "black_box_fields": list(buffer.black_box),
        "route_card": route_card(buffer),
    }
