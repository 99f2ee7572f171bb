"""Sending a buffer to the GPU: only its dirty pages, merged into ranges, within a byte budget."""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer
from hecton.data.descriptions import leaves
from hecton.data.law import LayoutError
from hecton.data.layouts import Boundary, Layout
from hecton.data.records import U32, U64, Record, rows
from hecton.data.vault import Vault
from hecton.files import InputError
from hecton.kernel import kernel
from hecton.kernel.enums import Choice

SLOWEST_CADENCE = 4
_EXPONENT = 0x7F800000


class Fallback(Choice):
    DEFER = 0
    """Send what fits, and take the rest in turn on later uploads."""
    HOLD = 1
    """Send nothing until the unused budget has added up to all of it, so that the target is never half new."""


class UploadRecord(Record):
    """One range that was sent."""

    dirty_start: U64
    """A byte offset, the same in the source and the target."""
    byte_count: U64
    source: U32
    """The buffer's slot."""
    target: U32
    """CRC-32 of the target's name."""
    render_owner: U32
    """CRC-32 of the render owner's name."""
    cadence: U32
    """Frames from one upload to the next."""
    fallback: Fallback
    not_finite: U32
    """Elements in the range that failed validation, and kept their last good value."""


@kernel
def _find_dirty(source: Any, staging: Any, dirty: Any, page_words: int) -> None:
    for page in range(len(dirty)):
        if not dirty[page]:
            new, old = source[page * page_words :][:page_words], staging[page * page_words :][:page_words]
            differs = 0
            for word in range(len(new)):
                differs |= new[word] ^ old[word]
            dirty[page] = differs != 0


@kernel
def _stage(source: Any, staging: Any, floats: Any, first: int, end: int) -> int:
    """Copy the finite elements among words `first` to `end`, and count the others."""
    words, refused = len(floats), 0
    for element in range(first // words, end // words):
        new, old, broken = source[element * words :], staging[element * words :], False
        for word in range(words):
            broken |= new[word] & floats[word] == _EXPONENT
        refused += broken
        for word in range(0 if broken else words):
            old[word] = new[word]
    return refused


@kernel
def _stage_ranges(
    source: Any, staging: Any, floats: Any, dirty: Any, page_words: int, start: int, budget: int, ranges: Any
) -> tuple[int, int]:
    """Stage up to `budget` dirty pages, round from `start`. Returns the number of ranges, and the next start."""
    count, resume = 0, start
    for step in range(len(dirty)):
        page = (start + step) % len(dirty)
        if not dirty[page] or budget == 0:
            continue
        first, end = page * page_words, min(len(source), (page + 1) * page_words)
        if count == 0 or ranges[count - 1, 1] != 4 * first:
            ranges[count, 0], ranges[count, 2] = 4 * first, 0
            count += 1
        ranges[count - 1, 1] = 4 * end
        ranges[count - 1, 2] += _stage(source, staging, floats, first, end)
        dirty[page], budget, resume = 0, budget - 1, page + 1
    return count, resume if budget == 0 else 0


def _float_words(buffer: Buffer[Any]) -> NDArray[np.uint32]:
    """For each word of an element, the exponent's bits where it is a float."""
    probe = np.zeros(1, buffer.type.dtype)
    for _, column in leaves(probe):
        if column.dtype.kind == "f":
            column[...] = np.inf
    return probe.reshape(-1).view(np.uint32)


class Uploader:
    """Keeps a GPU buffer in step with a vault buffer. Its one staging block mirrors what the GPU holds."""

    def __init__(
        self,
        vault: Vault,
        source: Buffer[Any],
        send: Callable[[int, memoryview], object],
        *,
        target: str,
        render_owner: str,
        budget_bytes: int | None = None,
        fallback: Fallback = Fallback.DEFER,
        page_bytes: int = 4096,
        compare: bool = True,
    ) -> None:
        """`send(offset, data)` writes to the GPU. Without `compare`, only what is given to `mark` is dirty."""
        kind = source.type
        if Boundary.GPU not in kind.base.boundaries if isinstance(kind.base, Layout) else kind.alignment != 4:
            raise LayoutError(f"buffer {source.label}: {kind.name} is not declared for the GPU")
        self._vault, self._source, self._send, self._compare = vault, source, send, compare
        self._per_page = max(1, min(page_bytes, budget_bytes or page_bytes) // kind.size)
        self._page_bytes = self._per_page * kind.size
        if budget_bytes is not None and budget_bytes < kind.size:
            raise InputError(f"a budget of {budget_bytes} bytes is less than one element of {source.label}")
        capacity = int(vault._keeper.arena.entry(vault.handle(source).buffer)["capacity"])
        self.size_bytes = capacity * kind.size
        """How large the target must be."""
        pages = -(-capacity // self._per_page)
        self._budget = pages if budget_bytes is None else budget_bytes // self._page_bytes
        self._staging, self._floats = np.zeros(self.size_bytes // 4, np.uint32), _float_words(source)
        self._bytes = self._staging.view(np.uint8).data.toreadonly()
        self._dirty, self._ranges = np.ones(pages, np.uint8), np.zeros((pages, 3), np.int64)
        names = {"target": zlib.crc32(target.encode()), "render_owner": zlib.crc32(render_owner.encode())}
        self._records = rows(UploadRecord, pages, source=source.slot, fallback=fallback, **names)
        self._fallback, self._cursor, self._credit = fallback, 0, 0
        self._last_tick: int | None = None
        self.waiting_bytes = 0
        """What the budget held back at the last upload."""

    @property
    def cadence(self) -> int:
        """Frames from one upload to the next: 1 at quality 1, and 4 at 0."""
        return round(SLOWEST_CADENCE - (SLOWEST_CADENCE - 1) * self._vault.quality)

    def mark(self, start: int, stop: int) -> None:
        """Say that elements `start` up to `stop` have changed."""
        if stop > max(0, start):
            self._dirty[max(0, start) // self._per_page : -(-stop // self._per_page)] = 1

    def flush(self) -> NDArray[Any]:
        """Call once a frame. Returns an `UploadRecord` for each range sent, good until the next call."""
        keeper, tick, page_words = self._vault._keeper, self._vault.tick, self._page_bytes // 4
        if self._last_tick is not None and tick - self._last_tick < self.cadence:
            return self._records[:0]
        with keeper.reading(keeper.handle(self._source)):
            words = keeper.whole(self._source, False).reshape(-1).view(np.uint32)
            if len(words) != len(self._staging):
                raise keeper.stale(self._source, "it has grown, so it needs a new target and a new uploader")
            dirty = self._dirty[: -(-int(keeper.arena.entry(self._source)["count"]) // self._per_page)]
            if self._compare:
                _find_dirty(words, self._staging, dirty, page_words)
            budget = self._allowance(int(np.count_nonzero(dirty)))
            count, self._cursor = _stage_ranges(
                words, self._staging, self._floats, dirty, page_words, self._cursor, budget, self._ranges
            )
        self._last_tick, self.waiting_bytes = tick, int(np.count_nonzero(dirty)) * self._page_bytes
        return self._send_ranges(self._ranges[:count])

    def _allowance(self, wanted: int) -> int:
        if self._fallback == Fallback.DEFER:
            return self._budget
        self._credit += self._budget
        if self._credit < wanted:
            return 0
        self._credit = 0
        return wanted

    def _send_ranges(self, ranges: NDArray[np.int64]) -> NDArray[Any]:
        records = self._records[: len(ranges)]
        records["dirty_start"], records["byte_count"] = ranges[:, 0], ranges[:, 1] - ranges[:, 0]
        records["not_finite"], records["cadence"] = ranges[:, 2], self.cadence
        if ranges[:, 2].any():
            self._vault._keeper.fault(Fault.NOT_FINITE, self._source, "a value that is not finite was not uploaded")
        try:
            for start, end, _ in ranges:
                self._send(int(start), self._bytes[start:end])
        except BaseException:  # the mirror is now ahead of the GPU
            for start, end, _ in ranges:
                self.mark(start // self._source.type.size, end // self._source.type.size)
            raise
        return records
