"""Black-box dump files, and what `hecton inspect` says about dumps and saves."""

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from hecton.data.arena import Arena
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer
from hecton.data.container import Container, pack_container
from hecton.data.descriptions import element_hash, finite_rows, member_names, plain
from hecton.data.stored import SavedBuffer, buffer_sections, json_in, json_section, read_state
from hecton.files import InputError, write_atomic

DUMP_FORMAT = 1
CAUSE = "dump.cause"
MEANINGS = {
    "not_finite": "a value was NaN or infinite",
    "stale_handle": "a handle or a view was used after its buffer had moved or gone",
    "overflow": "work was shed on many ticks in a row",
    "lock": "a write lock or a guard was held past its phase",
}
_LARGEST_BOX = 1 << 16


def black_boxes(buffers: Iterable[Buffer[Any]]) -> list[Buffer[Any]]:
    return [buffer for buffer in buffers if buffer.label.endswith(".black_box")]


def pack_dump(arena: Arena, faults: int, tick: int, detail: str = "") -> bytes:
    cause = {"tick": int(tick), "faults": member_names(Fault, Fault(int(faults))), "detail": detail}
    sections = [*buffer_sections(arena, black_boxes(arena.buffers)), json_section(CAUSE, cause)]
    return pack_container("black box", DUMP_FORMAT, sections)


def write_dump(folder: Path, arena: Arena, faults: int, tick: int, detail: str = "") -> Path:
    """Write every black box to a new file in `folder`, named for the tick and the faults, and return its path."""
    stem = "-".join([f"tick{int(tick):08d}", *member_names(Fault, Fault(int(faults)))])
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.hdump" for number in itertools.count(1))
    path = next(path for path in paths if not path.exists())
    write_atomic(path, pack_dump(arena, faults, tick, detail))
    return path


def _explain_box(label: str, box: SavedBuffer) -> dict[str, Any]:
    assert box.type
    total, capacity = box.counts["total"], len(box.records)
    records = [plain(box.records[number % capacity], box.type) for number in range(max(0, total - capacity), total)]
    faulty = [record for record in records if isinstance(record, dict) and record.get("faults")]
    return {
        "owner": label.removesuffix(".black_box"),
        "recorded": total,
        "faulty": len(faulty),
        "first_fault": faulty[0] if faulty else None,
        "records": records,
    }


def explain_dump(container: Container) -> dict[str, Any]:
    """Why a dump was written, and each owner's records, oldest first."""
    state, cause = read_state(container, 64 << 20), json_in(container, CAUSE)
    faults = cause.get("faults")
    if not isinstance(faults, list) or any(len(box.records) > _LARGEST_BOX for box in state.buffers.values()):
        raise InputError(f"{container.source}: is damaged: it does not hold black boxes and a cause")
    meanings = [MEANINGS.get(str(fault), str(fault)) for fault in faults] or ["it was asked for"]
    detail = f" ({cause['detail']})" if cause.get("detail") else ""
    return {
        "kind": container.kind,
        "format": container.version,
        "tick": cause.get("tick"),
        "faults": faults,
        "summary": f"Dumped at tick {cause.get('tick')} because {' and '.join(meanings)}{detail}.",
        "boxes": [_explain_box(label, box) for label, box in state.buffers.items()],
    }


def _explain_buffer(label: str, saved: SavedBuffer, stored_bytes: int) -> dict[str, Any]:
    assert saved.type
    explained = {
        "label": label,
        "record": saved.type.name,
        "layout_hash": f"{element_hash(saved.type):016x}",
        "elements": len(saved.records),
        "count": saved.counts["count"],
        "bytes": stored_bytes,
        "not_finite": int(np.count_nonzero(~finite_rows(saved.records))),
    }
    if len(saved.records) == 1 and saved.records.nbytes <= 1024:
        explained["value"] = plain(saved.records[0], saved.type)
    return explained


def explain_save(container: Container) -> dict[str, Any]:
    """What a save, or the start of a capture, holds. A buffer of one small record is shown whole, as `value`."""
    state = read_state(container)
    others = [name for name in container.sections if name not in state.buffers and not name.startswith("arena.")]
    return {
        "kind": container.kind,
        "format": container.version,
        "version": state.version,
        "dimensions": state.dimensions,
        "buffers": [_explain_buffer(name, saved, len(container.data(name))) for name, saved in state.buffers.items()],
        "extras": [{"name": name, "bytes": len(container.data(name))} for name in others],
    }
