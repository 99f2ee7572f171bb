"""What the library knows of the world's buffers, as constant arrays that are compiled into it."""

import json
import zlib
from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from hecton.ai import tick
from hecton.ai.capacities import CAPACITIES, DEFAULT_ROOM
from hecton.ai.navigation.state import INDEX_BUFFERS, LEVEL_BUFFERS
from hecton.ai.released import ADDED_IN
from hecton.data import dumps, stored
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Per
from hecton.data.container import KINDS
from hecton.data.container import MAGIC as MAGIC_BYTES
from hecton.data.descriptions import element_hash, member_names
from hecton.data.directory import Role
from hecton.kernel.enums import Choice
from hecton.native.records import CHECKPOINTS, SIZES
from hecton.review import capture

BUFFERS = sorted((*tick.BUFFERS, CHECKPOINTS, SIZES), key=lambda buffer: (buffer.role, buffer.slot))
BUFFER_COUNT = len(BUFFERS)
DIMENSION_NAMES = sorted({name for buffer in BUFFERS for name in buffer.dimensions})
DIMENSION_COUNT = len(DIMENSION_NAMES)
Dimension: Any = cast(Any, Choice)("Dimension", {name.upper(): index for index, name in enumerate(DIMENSION_NAMES)})
assert SIZES.capacity_in({}) >= DIMENSION_COUNT
MAGIC = int.from_bytes(MAGIC_BYTES, "little")
SAVE, LEVEL, SPECIES_FILE, CAPTURE, DUMP = (
    int.from_bytes(KINDS[kind], "little") for kind in ("save", "level", "species", "capture", "black box")
)


class Group(Choice):
    """Bits of `GROUPS`."""

    TRUTH = 1
    BOXES = 2
    LEVEL = 4
    TILED_LEVEL = 8


class Name(Choice):
    """Rows of `NAMES`. The buffers' labels come after these, and then the dimensions."""

    HEADER = 0
    DIMENSIONS = 1
    BUFFERS = 2
    LAYOUTS = 3
    COMMANDS = 4
    CHECKPOINTS = 5
    CAUSE = 6
    SPECIES = 7
    PACING = 8
    PROVENANCE = 9
    EVENTS = 10
    TRACKS = 11
    PRESSURE = 12
    FIGURES = 13
    CAPTURE_LAYOUTS = 14
    FEATURE_NAMES = 15
    FIRST_BUFFER = 16


FIRST_DIMENSION = Name.FIRST_BUFFER + BUFFER_COUNT
NAME_BYTES = stored.NAME_BYTES


def _column(values: Iterable[int]) -> NDArray[np.int64]:
    return np.array(list(values), np.int64)


def _bytes(text: bytes | memoryview) -> NDArray[np.uint8]:
    return np.frombuffer(text, np.uint8).copy()


def _terms(buffer: Buffer[Any]) -> tuple[Per, ...]:
    return buffer.capacity.terms if isinstance(buffer.capacity, Per) else (Per(DIMENSION_NAMES[0], 0, buffer.capacity),)


_TRUTH, _BOXES = [buffer for buffer in BUFFERS if buffer.role == Role.TRUTH], dumps.black_boxes(BUFFERS)
_SECTIONS = (stored.HEADER, stored.DIMENSIONS, stored.BUFFERS, stored.LAYOUTS, "commands", "checkpoints", dumps.CAUSE)
_EVIDENCE = ("provenance", "events", "tracks", "pressure", "figures", capture.LAYOUTS)
_NAMES = (*_SECTIONS, "species", "pacing", *_EVIDENCE, "names", *(buffer.label for buffer in BUFFERS), *DIMENSION_NAMES)
NAMES = _bytes(b"".join(name.encode().ljust(NAME_BYTES, b"\0") for name in _NAMES))

SLOT = _column(buffer.slot for buffer in BUFFERS)
STRIDE = _column(buffer.type.size for buffer in BUFFERS)
HALVES = _column(1 + buffer.doubled for buffer in BUFFERS)
ROLE = _column(buffer.role for buffer in BUFFERS)
LAYOUT_HASH = _column(element_hash(buffer.type) for buffer in BUFFERS)
_TERMS = [term for buffer in BUFFERS for term in _terms(buffer)]
FIRST_TERM = _column(np.cumsum([0, *(len(_terms(buffer)) for buffer in BUFFERS)]))
"""A buffer's capacity is the sum of its rows in the next four columns. `BY` is -1 with no second dimension."""
DIMENSION = _column(DIMENSION_NAMES.index(term.dimension) for term in _TERMS)
BY = _column(DIMENSION_NAMES.index(term.by) if term.by else -1 for term in _TERMS)
TIMES = _column(term.times for term in _TERMS)
PLUS = _column(term.plus for term in _TERMS)
GROUPS = _column(
    Group.TRUTH * (buffer in _TRUTH)
    + Group.BOXES * (buffer in _BOXES)
    + Group.LEVEL * (buffer in LEVEL_BUFFERS)
    + Group.TILED_LEVEL * (buffer in INDEX_BUFFERS)
    for buffer in BUFFERS
)
FIRST_VERSION = _column(ADDED_IN.get(buffer, 1) for buffer in BUFFERS)
TRUTH_COUNT, BOX_COUNT = len(_TRUTH), len(_BOXES)
TRUTH_LAYOUTS, BOX_LAYOUTS = (_bytes(stored.layouts_section(group).data) for group in (_TRUTH, _BOXES))
CAPTURE_LAYOUTS = _bytes(capture.DESCRIBED)

DEFAULT_SIZE = _column(DEFAULT_ROOM.get(name, 0) for name in DIMENSION_NAMES)
LARGEST_SIZE = _column({each.name: each.most for each in CAPACITIES}.get(name, 1 << 26) for name in DIMENSION_NAMES)

CAUSE_BYTES, TICK_END = 128, len('{"tick": ') + 10
CAUSES = _bytes(
    b"".join(
        f'{{"tick": {0:10}, "faults": {json.dumps(member_names(Fault, Fault(bits)))}, "detail": ""}}'.ljust(
            CAUSE_BYTES
        ).encode()
        for bits in range(1 << len(Fault))
    )
)
"""A dump's `dump.cause` for each set of faults, with room for the tick's digits before `TICK_END`."""
CRC = _column(zlib.crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256))
