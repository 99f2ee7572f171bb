"""What the library knows of the world's buffers, as constant arrays that are compiled into it."""

import json
import zlib
from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from hecton.ai import tick
from hecton.ai.navigation.state import LEVEL_BUFFERS
from hecton.ai.persistence import MIGRATIONS
from hecton.data import dumps, stored
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Per
from hecton.data.container import KINDS
from hecton.data.container import MAGIC as MAGIC_BYTES
from hecton.data.descriptions import element_hash, member_names
from hecton.data.directory import Role
from hecton.kernel.enums import Choice
from hecton.native.records import CHECKPOINTS

BUFFERS = sorted((*tick.BUFFERS, CHECKPOINTS), key=lambda buffer: (buffer.role, buffer.slot))
BUFFER_COUNT = len(BUFFERS)
DIMENSION_NAMES = sorted({buffer.capacity.dimension for buffer in BUFFERS if isinstance(buffer.capacity, Per)})
DIMENSION_COUNT = len(DIMENSION_NAMES)
Dimension: Any = cast(Any, Choice)("Dimension", {name.upper(): index for index, name in enumerate(DIMENSION_NAMES)})
STATE_VERSION = len(MIGRATIONS) + 1
MAGIC = int.from_bytes(MAGIC_BYTES, "little")
SAVE, LEVEL, SPECIES_FILE, CAPTURE, DUMP = (
    int.from_bytes(KINDS[kind], "little") for kind in ("save", "level", "species", "capture", "black box")
)


class Group(Choice):
    """Bits of `GROUPS`."""

    TRUTH = 1
    BOXES = 2
    LEVEL = 4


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
    FIRST_BUFFER = 9


FIRST_DIMENSION = Name.FIRST_BUFFER + BUFFER_COUNT
NAME_BYTES = stored.NAME_BYTES


def _column(values: Iterable[int]) -> NDArray[np.int64]:
    return np.array(list(values), np.int64)


def _bytes(text: bytes | memoryview) -> NDArray[np.uint8]:
    return np.frombuffer(text, np.uint8).copy()


def _per(buffer: Buffer[Any]) -> Per:
    return buffer.capacity if isinstance(buffer.capacity, Per) else Per(DIMENSION_NAMES[0], 0, buffer.capacity)


_TRUTH, _BOXES = [buffer for buffer in BUFFERS if buffer.role == Role.TRUTH], dumps.black_boxes(BUFFERS)
_SECTIONS = (stored.HEADER, stored.DIMENSIONS, stored.BUFFERS, stored.LAYOUTS, "commands", "checkpoints", dumps.CAUSE)
_NAMES = (*_SECTIONS, "species", "pacing", *(buffer.label for buffer in BUFFERS), *DIMENSION_NAMES)
NAMES = _bytes(b"".join(name.encode().ljust(NAME_BYTES, b"\0") for name in _NAMES))

SLOT = _column(buffer.slot for buffer in BUFFERS)
STRIDE = _column(buffer.type.size for buffer in BUFFERS)
HALVES = _column(1 + buffer.doubled for buffer in BUFFERS)
ROLE = _column(buffer.role for buffer in BUFFERS)
LAYOUT_HASH = _column(element_hash(buffer.type) for buffer in BUFFERS)
DIMENSION = _column(DIMENSION_NAMES.index(_per(buffer).dimension) for buffer in BUFFERS)
TIMES = _column(_per(buffer).times for buffer in BUFFERS)
PLUS = _column(_per(buffer).plus for buffer in BUFFERS)
GROUPS = _column(
    Group.TRUTH * (buffer in _TRUTH) + Group.BOXES * (buffer in _BOXES) + Group.LEVEL * (buffer in LEVEL_BUFFERS)
    for buffer in BUFFERS
)
TRUTH_COUNT, BOX_COUNT = len(_TRUTH), len(_BOXES)
TRUTH_LAYOUTS, BOX_LAYOUTS = (_bytes(stored.layouts_section(group).data) for group in (_TRUTH, _BOXES))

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
