"""Capture files: a world's first state, every command that it was given, and all that came of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai import tick
from hecton.ai.commands import Command
from hecton.ai.events import Event
from hecton.ai.persistence import restore_world
from hecton.ai.released import STATE_VERSION
from hecton.ai.state import TARGETS
from hecton.ai.telemetry import TrackPoint
from hecton.ai.views import DirectorView
from hecton.ai.vocabulary import TARGET_PARTY, TICK_HZ
from hecton.data.arena import Arena
from hecton.data.container import Container, Section, pack_container
from hecton.data.descriptions import copy_fields, leaves, type_from
from hecton.data.directory import FIRST_HOST_SLOT
from hecton.data.hashing import truth_hash
from hecton.data.layouts import Boundary, FieldType
from hecton.data.records import I64, Record, rows
from hecton.data.saves import state_sections
from hecton.data.stored import describe_types, json_in
from hecton.files import InputError
from hecton.kernel.sources import revision_of
from hecton.review.figures import Figures
from hecton.review.recording import Recording, tick_of

CAPTURE_FORMAT = 2
LONGEST_TICKS = 24 * 3600 * TICK_HZ
AI_REVISION = revision_of(tick)
"""A digest of the source of the tick. Two builds that share it must give the same hashes."""
LAYOUTS = "capture.layouts"


class Checkpoint(Record, boundaries=Boundary.COLD | Boundary.FILE):
    """The last one is where a capture ends."""

    tick: I64
    hash: I64
    """The world's, once that tick has run, with nothing queued."""


class Provenance(Record, boundaries=Boundary.COLD | Boundary.FILE):
    revision: I64
    """The `AI_REVISION` that ran."""
    first_tick: I64
    """Events, tracks and pressure are whole from the tick after this one."""


SECTIONS: dict[str, type[Record]] = {
    "commands": Command,
    "checkpoints": Checkpoint,
    "provenance": Provenance,
    "events": Event,
    "tracks": TrackPoint,
    "pressure": DirectorView,
    "figures": Figures,
}
"""Version 1 has the first two."""
DESCRIBED = describe_types({name: FieldType(record.layout) for name, record in SECTIONS.items()})


@dataclass(frozen=True)
class Capture:
    source: str
    recording: Recording
    checkpoints: NDArray[Any]
    revision: int | None
    """None in version 1, which also has no events, tracks, pressure or figures."""


def checkpoint(arena: Arena) -> tuple[int, int]:
    return tick_of(arena), truth_hash(arena, 0, FIRST_HOST_SLOT)


def pack_capture(start: Arena, records: Mapping[str, NDArray[Any]]) -> bytes:
    """`records` has each of `SECTIONS`, with positions as the world published them."""
    own = [Section(LAYOUTS, DESCRIBED), *(Section(name, records[name].view(np.uint8).data) for name in SECTIONS)]
    return pack_container("capture", CAPTURE_FORMAT, [*state_sections(start, STATE_VERSION, FIRST_HOST_SLOT), *own])


def _records(file: Container, name: str) -> NDArray[Any]:
    """A section in today's layout, from the one that the file describes."""
    record = SECTIONS[name]
    if file.version == 1:
        return file.array(name, record.layout.dtype) if name in ("commands", "checkpoints") else rows(record, 0)
    try:
        stored = file.array(name, type_from(json_in(file, LAYOUTS).get(name)).dtype)
        if stored.dtype == record.layout.dtype:
            return stored
        copy_fields(stored, present := rows(record, len(stored)))
    except ValueError as error:
        raise InputError(f"{file.source}: its {name} are damaged, or from a newer Hecton: {error}") from None
    return present


def _fault(start: Arena, records: Mapping[str, NDArray[Any]], version: int) -> str | None:
    first, marks = tick_of(start), records["checkpoints"]["tick"]
    if not len(marks) or (np.diff(marks, prepend=first) < 0).any() or marks[-1] > first + LONGEST_TICKS:
        return "its checkpoints are missing, out of order or over 24 hours apart"
    for name in ("commands", "events", "tracks", "pressure"):
        ticks = records[name]["tick"]
        if len(ticks) and ((ticks[1:] < ticks[:-1]).any() or ticks[0] <= first or ticks[-1] > marks[-1]):
            return f"its {name} are out of order"
    for name in ("commands", "events", "tracks", "pressure", "figures"):
        if not all(np.isfinite(column).all() for _, column in leaves(records[name]) if column.dtype.kind == "f"):
            return f"its {name} hold a number that is not finite"
    if version > 1 and not len(records["provenance"]) == len(records["figures"]) == 1:
        return "it does not say what made it"
    if version > 1 and not first <= records["provenance"]["first_tick"][0] <= marks[-1]:
        return "its evidence begins outside it"
    if (records["events"]["party"] >= TARGET_PARTY + len(start.view(TARGETS))).any():
        return "an event names a target that the world has no room for"
    return None


def open_capture(file: Container) -> Capture:
    """What a capture of any release holds. Nothing is run."""
    start, records = restore_world(file), {name: _records(file, name) for name in SECTIONS}
    if fault := _fault(start, records, file.version):
        raise InputError(f"{file.source}: is damaged: {fault}")
    commands, last = records["commands"], int(records["checkpoints"]["tick"][-1])
    revision, first = records["provenance"][0].tolist() if file.version > 1 else (None, last)
    events, tracks = records["events"], records["tracks"]
    figures = records["figures"][0] if file.version > 1 else None
    recording = Recording(start, commands, events, tracks, records["pressure"], figures, first, last).with_events(
        events
    )
    return Capture(file.source, recording, records["checkpoints"], revision)
