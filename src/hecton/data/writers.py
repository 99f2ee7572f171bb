"""The view that an owner writes through, which can also add and remove elements."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.data.buffers import Buffer, Ring
from hecton.data.descriptions import finite_rows
from hecton.data.fences import VaultError
from hecton.data.keeper import Handle, Keeper, count_field
from hecton.data.recorder import push_records
from hecton.data.relocation import ShiftKind, element_shifts
from hecton.data.views import View


def elements_for(buffer: Buffer[Any], given: Any) -> NDArray[Any]:
    """A copy of one element or several, as an array of the buffer's type."""
    dtype = buffer.type.dtype
    if dtype.names and getattr(given, "dtype", dtype) != dtype:
        raise VaultError(f"{buffer.label} holds {buffer.type.name} records; make them with rows({buffer.type.name})")
    with np.errstate(over="ignore"):
        return np.array(given, dtype.base).reshape(-1, *dtype.shape).copy()


class Writer(View):
    """The elements in use, writable. In a double buffer they are those of the back half, which starts empty."""

    def __init__(self, keeper: Keeper, handle: Handle, using: Callable[[], Any]) -> None:
        super().__init__(keeper.permit(handle, using, True))
        self._keeper, self._buffer = keeper, handle.buffer

    def _set_count(self, old: int, new: int) -> NDArray[Any]:
        buffer, whole = self._buffer, self._keeper.whole(self._buffer, True)
        if isinstance(buffer, Ring):
            raise VaultError(f"{buffer.label} is a ring, which can only be appended to")
        if not 0 <= new <= len(whole):
            raise VaultError(f"{buffer.label} has room for {len(whole):,}, not {new:,}; it can grow only in set-up")
        whole[min(old, new) : max(old, new)].view(np.uint8)[...] = 0
        self._keeper.arena.entry(buffer)[count_field(buffer, True)] = new
        if new < old:
            self._keeper.moves[buffer.slot] += 1
        return whole

    def resize(self, count: int) -> None:
        """Set how many elements are in use. New ones are zero."""
        self._use(lambda used: self._set_count(len(used), operator.index(count)))

    def append(self, elements: Any) -> None:
        added = elements_for(self._buffer, elements)

        def add(used: NDArray[Any]) -> None:
            if not finite_rows(added).all():
                raise self._keeper.not_finite(self._buffer)
            if isinstance(self._buffer, Ring):
                push_records(self._keeper.arena, self._buffer, added)
            else:
                self._set_count(len(used), len(used) + len(added))[len(used) : len(used) + len(added)] = added

        self._use(add)

    def _shifted(self, kind: ShiftKind, old: Any, new: Any, count: Any) -> NDArray[Any]:
        shifts = element_shifts(self._keeper.arena, self._buffer, kind, old, new, count)
        # No reader has seen a back half, so none needs telling.
        return shifts if self._buffer.doubled else self._keeper.announce(shifts)

    def swap_pop(self, index: int) -> NDArray[Any]:
        """Remove an element by moving the last into its place. Returns the address shift, if there was one."""

        def remove(used: NDArray[Any]) -> NDArray[Any]:
            gone, last = range(len(used))[index], len(used) - 1
            moved = used[last:].copy()
            self._set_count(len(used), last)[gone : min(gone + 1, last)] = moved[: last - gone]
            return self._shifted(ShiftKind.SWAP_POP, [last][: last - gone], [gone][: last - gone], 1)

        shifts: NDArray[Any] = self._use(remove)
        return shifts

    def keep(self, wanted: ArrayLike) -> NDArray[Any]:
        """Compact to the elements where `wanted` is true, in order. Returns a shift for each run that moved."""
        mask = np.asarray(wanted, np.bool_)

        def pack(used: NDArray[Any]) -> NDArray[Any]:
            kept, old = used[mask], np.flatnonzero(mask)
            self._set_count(len(used), len(kept))[: len(kept)] = kept
            starts = np.flatnonzero(np.diff(old, prepend=-1) > 1)
            return self._shifted(ShiftKind.PACKED, old[starts], starts, np.diff(starts, append=len(old)))

        shifts: NDArray[Any] = self._use(pack)
        return shifts
