"""The vault's side of the black boxes: notes, faults, and the dumps that faults ask for."""

import contextlib
import zlib
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from hecton.data.arena import Arena
from hecton.data.black_box import BLACK_BOX_ENTRIES, Fault, black_box
from hecton.data.buffers import Buffer, Phase
from hecton.data.contract import RESERVED_SLOTS
from hecton.data.dumps import write_dump
from hecton.data.law import LayoutError
from hecton.data.maintenance import VAULT_BOX
from hecton.data.records import rows
from hecton.files import InputError
from hecton.kernel.arena import SLOTS

OVERFLOW_FRAMES = 30
"""Shedding on this many frames in a row is a fault."""
_DIGESTED = 64


def missing_boxes(buffers: list[Buffer[Any]]) -> list[Buffer[Any]]:
    """A black box for each owner that declared none, in the highest free slots."""
    labels, taken = {buffer.label for buffer in buffers}, {buffer.slot for buffer in buffers}
    owners = {b.owner: b.writer for b in buffers if f"{b.owner}.black_box" not in labels}
    free = [slot for slot in reversed(range(len(RESERVED_SLOTS), SLOTS)) if slot not in taken]
    if len(free) < len(owners):
        raise LayoutError(f"a vault has {SLOTS} slots, and each of its owners needs one for a black box")
    return [black_box(slot, owner, phase) for slot, (owner, phase) in zip(free, owners.items(), strict=False)]


def push_records(arena: Arena, ring: Buffer[Any], records: NDArray[Any]) -> None:
    entry, view = arena.entry(ring), arena.view(ring)
    for record in records:
        view[entry["total"] % len(view)] = record
        entry["total"] += 1
    entry["count"] = min(entry["total"], len(view))


def digest_of(buffer: Buffer[Any], records: NDArray[Any]) -> int:
    """CRC-32 of the first few elements: of their black-box fields, if the buffer names any."""
    first = records[:_DIGESTED]
    return zlib.crc32(b"".join(first[name].tobytes() for name in buffer.black_box) or first.tobytes())


class Recorder:
    def __init__(self, folder: Path | None, quality: float) -> None:
        self.folder, self.quality = folder, quality
        self.tick, self.phase = 0, Phase.SETUP
        self.faults = Fault(0)
        self.dumps: list[Path] = []
        self._dumped_at: dict[Fault, int] = {}

    @property
    def samples_now(self) -> bool:
        """Routine notes are optional: every frame at quality 1, and every eighth at 0."""
        return self.tick % round(8 - 7 * self.quality) == 0

    def note(self, arena: Arena, owner: str, subject: int, digest: int = 0, faults: int = 0, shed: int = 0) -> None:
        box = next((buffer for buffer in arena.buffers if buffer.label == f"{owner}.black_box"), VAULT_BOX)
        values = {"tick": self.tick, "owner": self.phase, "subject": subject, "digest": digest, "faults": faults}
        wrapped = {name: int(value) % 2**32 for name, value in {**values, "shed": shed}.items()}
        push_records(arena, box, rows(box.element, quality=self.quality, **wrapped))

    def fault(self, arena: Arena, fault: Fault, buffer: Buffer[Any], detail: str) -> str:
        """Record it, and dump unless the last dump for such a fault is still recent. Returns the message to raise."""
        for owner in dict.fromkeys(("vault", buffer.owner)):
            self.note(arena, owner, buffer.slot, faults=fault)
        self.faults |= fault
        message = f"{buffer.label}: {detail}"
        if self.folder and self.tick - self._dumped_at.get(fault, -BLACK_BOX_ENTRIES) >= BLACK_BOX_ENTRIES:
            self._dumped_at[fault] = self.tick
            with contextlib.suppress(InputError):  # a full disk must not hide the fault itself
                self.dumps.append(write_dump(self.folder, arena, fault, self.tick, message))
                return f"{message} (black box: {self.dumps[-1]})"
        return message
